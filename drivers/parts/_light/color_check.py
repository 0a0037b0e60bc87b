"""A light shows each colour in a random order, and the operator names them."""

from collections.abc import Callable, Mapping, Sequence

from tablewire import Color, Probe, Question, Steps, tr

COLORS: dict[str, Color] = {
    tr("red"): Color((128, 0, 0)),
    tr("green"): Color((0, 128, 0)),
    tr("blue"): Color((0, 0, 128)),
    tr("white"): Color((128, 128, 128)),
}
DARK, MIXED = tr("It is dark"), tr("Another colour, or several")
_SHOWS = {
    "red": tr("shows red"),
    "green": tr("shows green"),
    "blue": tr("shows blue"),
    "white": tr("shows white"),
}
_SETTLE_US = 200_000


def name_colors(
    probe: Probe,
    show: Callable[[Color], object],
    names: Sequence[str],
    causes: Mapping[str, str],
    other_cause: str,
) -> Steps:
    """`causes` has the cause for each wrong answer that has one of its own."""
    try:
        for name in probe.random.sample(names, len(names)):
            show(COLORS[name])
            yield _SETTLE_US
            question = tr("What colour is all of {part}?", part=probe.part)
            seen = yield Question(question, (*COLORS, DARK, MIXED), ("color",))
            cause = causes.get(seen, other_cause)
            if not probe.expect(_SHOWS[name], seen == name, seen.lower(), cause):
                break
    finally:
        show(Color((0, 0, 0)))


def color_name(rgb: bytes) -> str:
    """What a person calls the light of one or more LEDs, of three bytes each."""
    names = {tuple(map(bool, color)): name for name, color in COLORS.items()}
    names[False, False, False] = DARK
    seen = {names.get(tuple(map(bool, rgb[at : at + 3])), MIXED) for at in range(0, len(rgb), 3)}
    return seen.pop() if len(seen) == 1 else MIXED

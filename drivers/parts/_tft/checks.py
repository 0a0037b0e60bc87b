"""The operator names the colour and corner of a patch, and sees the control pins blank it."""

from collections.abc import Iterable
from functools import partial

from PIL import Image

from tablewire import OutputPin, Probe, Question, Step, Steps, tr, tr_cause

from . import BAD_PICTURE, CORNERS, TftModule
from .driver import TftDriver

_COLORS = "Red", "Blue"  # the two that a wrong order swaps
_CHOICES = (
    tr("Red, top left"),
    tr("Red, top right"),
    tr("Red, bottom left"),
    tr("Red, bottom right"),
    tr("Blue, top left"),
    tr("Blue, top right"),
    tr("Blue, bottom left"),
    tr("Blue, bottom right"),
    BAD_PICTURE,
)
_FAILURES: dict[str, list[str]] = {
    BAD_PICTURE: [
        tr_cause(
            "tft.blank", "If it is blank or blinks, check its supply, its wires and its ribbon."
        ),
        tr_cause(
            "tft.invert_or_offsets",
            "If it is black for white, change invert. If an edge is noisy, change the offsets.",
        ),
    ]
}
_WRONG = tr_cause(
    "tft.order_or_rotate",
    "If red and blue are swapped, change order. If the corner is wrong, change rotate.",
)
_BACKLIGHT = tr_cause("tft.backlight_wire", "Its backlight wire is open, or shorted to a supply.")
_RESET = tr_cause("tft.reset_wire", "Its reset wire is open, or shorted to a supply.")
_POLL_INTERVAL_US, _MAX_POLLS = 50_000, 60


def checks(part: TftModule) -> Iterable[Step]:
    yield Step(part.name, tr("shows colours"), "hands", partial(_show_colors, part))


def _show_colors(part: TftModule, probe: Probe) -> Steps:
    screen = probe.driver(TftDriver)
    ask = partial(_ask, part, probe, screen)
    try:
        good = yield from probe.quiz(tr("shows a patch"), ask, _FAILURES, _WRONG)
        if good and screen.backlight_pin:
            good = yield from _blanks(
                probe, tr("obeys its backlight pin"), screen.backlight_pin, _BACKLIGHT
            )
            # If the two pins are swapped or shorted, the chip has just been reset.
            good = good and (yield from probe.quiz(tr("lights again"), ask, _FAILURES, _WRONG))
        if good and screen.reset_pin:
            yield from _blanks(probe, tr("obeys its reset pin"), screen.reset_pin, _RESET)
    finally:
        screen.fill()
        screen.start()  # its settings may be lost


def _ask(part: TftModule, probe: Probe, screen: TftDriver) -> Steps:
    color, corner = probe.random.choice(_COLORS), probe.random.choice(CORNERS)
    (width, height), image = part.size, Image.new("RGB", part.size, "white")
    x, y = width // 2 * ("right" in corner), height // 2 * ("bottom" in corner)
    image.paste(color, (x, y, x + (width + 1) // 2, y + (height + 1) // 2))
    screen.draw(image)
    for _ in range(_MAX_POLLS):
        if screen.busy:
            yield _POLL_INTERVAL_US
    text = tr(
        "{part} should be steady and white to its edges, with one patch. Which is it?",
        part=part.name,
    )
    return f"{color}, {corner}", (yield Question(text, _CHOICES, ("patch",)))


def _blanks(probe: Probe, name: str, pin: OutputPin, cause: str) -> Steps:
    pin.write(False)
    try:
        yield _POLL_INTERVAL_US
        answer = yield Question(
            tr("Has {part} gone blank or dark?", part=probe.part), (tr("Yes"), tr("No")), ("blank",)
        )
    finally:
        pin.write(True)
    yield _POLL_INTERVAL_US
    return probe.expect(name, answer == "Yes", tr("the picture stays"), cause)

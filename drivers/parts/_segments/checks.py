"""The operator reads a random code, and then a pattern that lights every LED."""

from functools import partial

from tablewire import Probe, Question, Step, Steps, tr, tr_cause

_LEDS = tr_cause("segments.led_dead", "One of its LEDs is dead, or has a bad joint.")
_FAILURES: dict[str, str | list[str]] = {
    tr("dark"): tr_cause(
        "segments.no_power", "Its LEDs have no power, or are not soldered to the board."
    ),
    tr("broken"): [
        _LEDS,
        tr_cause(
            "segments.keeps_resetting", "If it flickers, it keeps resetting: check its supply."
        ),
    ],
}
_DRAW_US = 200_000
_DIGITS, _WORDS = r"(?:[0-9][.:\s]*){4}", f"(?i:{'|'.join(_FAILURES)})"


def reading_step(part: str, all_lit: str) -> Step:
    """`all_lit` is the text that lights every LED of the module."""
    return Step(part, tr("read a code"), "hands", partial(_read, all_lit))


def _read(all_lit: str, probe: Probe) -> Steps:
    display = probe.toy.part(probe.part)

    def ask(text: str, pattern: str) -> Steps:
        display.show(text)
        yield _DRAW_US
        question = tr(
            "Type what {part} shows, with any points and colon. Type dark if it shows nothing, "
            "or broken if it flickers or a digit is not whole.",
            part=probe.part,
        )
        typed = yield Question(question, action=("read",), pattern=f"{pattern}|{_WORDS}")
        return text, "".join(typed.lower().split())

    def ask_code() -> Steps:
        return ask("".join(probe.random.sample("0123456789", 4)), _DIGITS)

    try:
        if (yield from probe.quiz(tr("shows a code"), ask_code, _FAILURES, _LEDS)):
            yield from probe.quiz(
                tr("lights every LED"), partial(ask, all_lit, f"(?=.*8){_DIGITS}"), _FAILURES, _LEDS
            )
    finally:
        display.clear()

"""Every LED lights, and then the operator types a random digit from each module."""

from collections.abc import Iterable
from functools import partial

from tablewire import Probe, Question, Step, Steps, text_columns, tr, tr_cause

from . import Max7219

_DIGITS = "347"  # none of these looks like a digit when it is turned
_SETTLE_US = 200_000
_CAUSES = {
    tr("All"): "",
    tr("Some"): tr_cause(
        "max7219.some_dark",
        "A matrix is broken or badly seated, or the chain is open before a dark module.",
    ),
    tr("None"): tr_cause(
        "max7219.all_dark", "It has no power, or its DIN, CS or CLK wire is open."
    ),
}
_MISREAD = tr_cause(
    "max7219.mounting", "Its modules are not mounted as `rotate` and `reverse` say."
)


def checks(part: Max7219) -> Iterable[Step]:
    yield Step(part.name, tr("shows digits"), "hands", partial(_show_digits, part))


def _show_digits(part: Max7219, probe: Probe) -> Steps:
    matrix = probe.toy.part(part.name)

    def ask() -> Steps:
        first, last = probe.random.sample(_DIGITS, 2)  # they differ, so a reversed chain shows
        middle = probe.random.choices(_DIGITS, k=max(0, part.modules - 2))
        code = "".join([first, *middle, last][: part.modules])
        columns = b"".join(text_columns(digit).center(8, b"\0") for digit in code)
        matrix.show(["".join(".#"[column >> y & 1] for column in columns) for y in range(8)])
        yield _SETTLE_US
        question = tr(
            "Type the digits on {part}, with ? for any that is not upright.", part=part.name
        )
        pattern = rf"(?:[1-9?]\s*){{{len(code)}}}"  # none of them is like a 0, however it is turned
        return code, "".join((yield Question(question, action=("read",), pattern=pattern)).split())

    try:
        matrix.brightness(part.brightness or 0.5)
        matrix.fill()
        yield _SETTLE_US
        question = tr("How many of {part}'s LEDs are lit?", part=part.name)
        seen = yield Question(question, tuple(_CAUSES), ("lit", *_CAUSES))
        if probe.expect(tr("lights every LED"), seen == "All", seen.lower(), _CAUSES[seen]):
            yield from probe.quiz(tr("can be read"), ask, {}, _MISREAD)
    finally:
        matrix.clear()
        matrix.brightness(part.brightness)

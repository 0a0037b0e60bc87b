"""The operator reads a random code off the LCD, whose other cells are all black."""

from collections.abc import Iterable
from functools import partial

from tablewire import Probe, Question, Step, Steps, tr, tr_cause

from . import Hd44780

_WIRES = tr_cause("hd44780.wire_fault", "One of its wires is open, shorted or swapped.")
_FAILURES: dict[str, list[str]] = {
    tr("blank"): [
        tr_cause("hd44780.blank", "Its contrast is not set, or it has no power."),
        _WIRES,
    ],
    tr("garbled"): [
        tr_cause("hd44780.garbled", "Its glass is damaged, or it keeps resetting."),
        _WIRES,
    ],
    tr("unlit"): [tr_cause("hd44780.backlight_dead", "Its backlight is dead or not connected.")],
}
_DRAW_US = 300_000


def checks(part: Hd44780) -> Iterable[Step]:
    if not part.pins:
        yield Step(part.name, tr("keeps its settings"), "chips", Probe.keeps_settings)
    yield Step(part.name, tr("read a code"), "hands", partial(_read_code, part))


def _read_code(part: Hd44780, probe: Probe) -> Steps:
    lcd = probe.toy.part(part.name)

    def ask() -> Steps:
        length = max(2, 4 // part.rows)
        rows = ["".join(probe.random.choices("0123456789", k=length)) for _ in range(part.rows)]
        lcd.show("\n".join(row.center(part.columns, "█") for row in rows))
        yield _DRAW_US
        text = tr(
            "Type the digits between the blocks on {part}, from the top. Type blank if it shows "
            "nothing, garbled if it has gaps or other signs, or unlit if it has no light.",
            part=part.name,
        )
        pattern = rf"(?:[0-9]\s*){{{length * part.rows}}}|(?i:{'|'.join(_FAILURES)})"
        typed = yield Question(text, action=("read",), pattern=pattern)
        return "".join(rows), "".join(typed.lower().split())

    try:
        yield from probe.quiz(tr("shows a code"), ask, _FAILURES, _WIRES)
    finally:
        lcd.clear()

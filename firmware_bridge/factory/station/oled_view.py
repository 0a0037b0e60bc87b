"""Shows the station on the toy's own screen, for a bench that has no monitor."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import NamedTuple

from tablewire.drivers.core.calibration import Instruction
from tablewire.drivers.core.driver import ScreenDriver
from tablewire.drivers.core.font import CELL_PX, PLACEHOLDER, plain, wrap
from tablewire.drivers.core.framebuffer import BLANK_ROW, COLUMNS, lettering, row
from tablewire.drivers.core.qa.messages import Message, tr
from tablewire.drivers.core.qa.steps import Question
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.core.unit import Unit
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.factory.console import repair_lines, verdict_word
from tablewire.firmware_bridge.factory.station.view import StationView, keyed
from tablewire.firmware_bridge.factory.translation import Translator
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.runtime.selftest.runner import Operator, PlanRunner

_ROLE = "screen"
_GAP_PX = 6  # between a picture and its caption
_INVERTED_MARKS = str.maketrans("", "", "¿¡")  # the font lacks them, and Spanish reads without
_UNIT_CHARS = "µΩ"
_VERDICT_PICTURES = {"pass": "tick", "fail": "cross"}
_ACTION_PICTURES = {
    "hold": "press",
    "flick": "clockwise",
    "round": "clockwise",
    "aim": "aim",
    "fetch": "put in",
    "place": "put in",
    "empty": "take out",
    "lift": "take out",
}


class Card(NamedTuple):
    """One screenful. If the font lacks letters of `text`, `picture` and `caption` stand in."""

    text: str  # translated
    picture: str
    caption: str = ""  # serial numbers and the names of parts
    hint: str = ""  # the keys that answer, translated
    keys: str = ""  # the same for the picture


class OledView(Operator):
    """Nothing depends on it, since the screen may be the broken part.

    Between tests it holds the toy open, so close it before each.
    """

    def __init__(self, unit: Unit, translate: Translator) -> None:
        self._unit = unit
        self._translate = translate
        self._held = ExitStack()
        self._toy: Toy | None = None

    def on_request(self, run: PlanRunner, part: str, request: Instruction | Question) -> None:
        screen = self._unit.playing(_ROLE)
        if screen and screen.name != part:  # its own step has a code on it
            _draw(run.toy, request_card(request, self._translate))

    def show(self, card: Card) -> None:
        if self._toy is None and self._unit.playing(_ROLE):
            with suppress(TablewireError, OSError):  # the test will say what is wrong
                self._toy = self._held.enter_context(open_unit(self._unit, calibrated=False)).toy
                self._toy.sense_in_background(lambda error: None)
        if self._toy:
            _draw(self._toy, card)

    def close(self) -> None:
        self._toy = None
        self._held.close()


def request_card(request: Instruction | Question, translate: Translator) -> Card:
    text, caption = translate(request.text), " ".join(_names_in(request.text))
    if isinstance(request, Question):
        return Card(text, "question", caption, *_hints(keyed(request.choices), translate))
    hints = (translate(tr("Then OK.")), "OK") if request.confirm else ()
    return Card(text, _picture_of(request), caption, *hints)


def idle_card(view: StationView, translate: Translator) -> Card:
    """Return what the screen shows for a station that is between tests."""
    if view.phase == "retest" and view.ask:
        text = translate(tr("{serial} has already passed. Check its label.", serial=view.serial))
        return Card(text, "question", view.serial, *_hints(view.ask.choices, translate))
    if view.phase == "done":
        findings = translate.findings(view.verdict) if view.verdict else ()
        head = f"{translate(verdict_word(str(view.outcome), view.text))} {view.serial}"
        lines = head, translate(view.text), *repair_lines(findings, translate)
        parts = dict.fromkeys(each.suspects[0].part for each in findings)
        picture = _VERDICT_PICTURES.get(str(view.outcome), "warning")
        return Card("\n".join(filter(None, lines)), picture, f"{view.serial}\n{' '.join(parts)}")
    if view.notice:
        return Card(translate(view.notice), "warning", " ".join(_names_in(view.notice)))
    return Card(
        f"{translate(tr('UNTESTED'))}\n{translate(tr('Scan the serial number.'))}", "barcode"
    )


def frame_of(card: Card, rows: int) -> bytes:
    """What does not fit is cut from the text's end."""
    text, hint = (each.translate(_INVERTED_MARKS) for each in (card.text, card.hint))
    if not _lacks_letters(text + hint):
        lines = _fitted(text, hint, rows, COLUMNS)
        return b"".join(row(lettering(each)) for each in lines).ljust(rows * len(BLANK_ROW), b"\0")
    from tablewire.firmware_bridge.factory.station import pictograms  # noqa: PLC0415

    width_px = pictograms.SIZE_PX + _GAP_PX
    lines = _fitted(card.caption, card.keys, rows, (len(BLANK_ROW) - width_px) // CELL_PX)
    left = _centred(pictograms.rows_of(card.picture), rows)
    right = _centred([lettering(each) for each in lines], rows)
    return b"".join(row(a.ljust(width_px, b"\0") + b) for a, b in zip(left, right, strict=True))


def _draw(toy: Toy, card: Card) -> None:
    if screen := toy.driver(_ROLE, ScreenDriver):
        screen.show(frame_of(card, screen.rows))


def _lacks_letters(text: str) -> bool:
    """A stray one, such as the µ of a unit, is no reason to give up the words."""
    letters = [plain(each) for each in text if each.isalpha() and each not in _UNIT_CHARS]
    return PLACEHOLDER in letters


def _hints(choices: dict[str, str], translate: Translator) -> tuple[str, str]:
    """The keys with their choices: translated, and in English."""
    translated, english = (
        [key if key == each else f"{key}:{word(each)}" for key, each in choices.items()]
        for word in (translate, Translator())
    )
    return " ".join(translated), ("\n" if len(english) == 2 else " ").join(english)


def _picture_of(instruction: Instruction) -> str:
    match instruction.action:
        case ("turn", step):
            return "anticlockwise" if step == -1 else "clockwise"
        case ("touch", float(x), float(y)) if 0 <= x < 1 and 0 <= y < 1:
            return f"mark {int(3 * x)} {int(3 * y)}"
        case (str(verb), *_):
            return _ACTION_PICTURES.get(verb, "attention")
    return "release" if instruction.text.startswith(("Let go", "Put the pen down")) else "attention"


def _names_in(text: str) -> Iterator[str]:
    """The values of a message, which are the same in every language."""
    values = text.values if isinstance(text, Message) else {}
    for name, value in values.items():
        if name == "other" and "part" in values:  # the part that was pressed by mistake
            continue
        if isinstance(value, Message):
            yield from _names_in(value)
        elif not name.endswith("_text"):
            yield str(value)


def _fitted(text: str, hint: str, rows: int, columns: int) -> list[str]:
    below = _lines(hint, columns)[: rows - 1]
    return _lines(text, columns)[: rows - len(below)] + below


def _lines(text: str, columns: int) -> list[str]:
    return [line for each in text.splitlines() for line in wrap(plain(each.strip()), columns)]


def _centred(rows: list[bytes], count: int) -> list[bytes]:
    above = max(0, count - len(rows)) // 2
    return ([b""] * above + rows + [b""] * count)[:count]

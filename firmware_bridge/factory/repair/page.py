"""The repair bench's browser front end. Each open page has a unit of its own."""

from collections.abc import Callable

import msgspec

from tablewire.drivers.core.qa.messages import error_text, tr
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.records.repairs import Repair
from tablewire.firmware_bridge.factory.repair.bench import MAX_NOTE_CHARS, RepairBench
from tablewire.firmware_bridge.factory.repair.view import confirmation, view_of
from tablewire.firmware_bridge.factory.translation import Translator
from tablewire.firmware_bridge.ui.web.feed import Feed, Message, Page

TOPIC = "repair"
_LABELS = {
    "title": tr("Repair bench"),
    "simulated": tr("SIMULATED"),
    "scan": tr("Scan a failed unit."),
    "question": tr("What was really wrong?"),
    "entry": tr("Scan a unit, or type +1 and Enter"),
    "note": tr("Note (write it before you answer)"),
    "no_fault": tr("No fault found"),
    "other": tr("Another part"),
    "history": tr("History"),
    "undo": tr("Undo"),
    "next": tr("Record another part, or scan the next unit."),
    "offline": tr("The page is not connected, so nothing is being recorded."),
}


class RepairFeed(Feed):
    """There is no toy to hold up, so it looks units up on the link's own thread."""

    def __init__(
        self,
        records: Records,
        repairer: str,
        simulated: bool,
        translate: Translator,
        send: Callable[[str | Page, Message], None],
    ) -> None:
        self._records = records
        self._repairer = repairer
        self._simulated = simulated
        self._translate = translate
        self._send = send
        self._benches: dict[Page, RepairBench] = {}
        self._status: Message = {}

    def serves(self, topic: str) -> bool:
        return topic == TOPIC

    def join(self, page: Page) -> None:
        self._benches.setdefault(page, RepairBench(self._records, self._repairer, self._simulated))
        setting = {
            "labels": {key: self._translate(text) for key, text in _LABELS.items()},
            "language": self._translate.tag,
            "repairer": self._repairer,
            "simulated": self._simulated,
            "max_note_chars": MAX_NOTE_CHARS,
        }
        self._send(page, {"type": "setting", **setting})
        self._send(page, self._read_status())
        self._show(page)

    def leave(self, page: Page) -> None:
        self._benches.pop(page, None)

    def handle_message(self, page: Page, message: Message) -> None:
        try:
            entries = _act(self._benches[page], message)
        except TablewireError as error:
            self._show(page, notice=self._translate(error_text(error)))
            return
        if entries is not None:
            self._show(page, " ".join(confirmation(each, self._translate) for each in entries))

    def poll(self) -> None:
        """Tell the pages when the number of unsent entries changes."""
        if (status := self._read_status()) != self._status:
            self._status = status
            self._send(TOPIC, status)

    def _read_status(self) -> Message:
        try:
            count = self._records.unsent()
            text = tr("{count} unsent", count=count) if count else ""
            reason = self._records.last_error
        except TablewireError as error:
            text, reason = "", str(error)
        return {"type": "status", "text": ". ".join(filter(None, (self._translate(text), reason)))}

    def _show(self, page: Page, confirmed: str = "", notice: str = "") -> None:
        unit = self._benches[page].unit
        view = unit and msgspec.to_builtins(view_of(unit, self._translate))
        self._send(page, {"type": "view", "unit": view, "confirmed": confirmed, "notice": notice})


def _act(bench: RepairBench, message: Message) -> list[Repair] | None:
    """Return the new entries, or None if the message changes nothing."""
    match message:
        case {"type": "enter", "text": str(text), "record": str(shown), "note": str(note)}:
            return bench.enter(text, shown, note)
        case {"type": "found", "part": str(part), "record": str(shown), "note": str(note)}:
            return bench.record(shown, [part], note)
        case {"type": "undo", "repair": str(repair), "record": str(shown)}:
            return bench.undo(shown, repair)
        case {"type": "note", "note": str(note)} if bench.is_serial(note):
            bench.scan(note)  # the scanner typed into the wrong field
            return []
    return None

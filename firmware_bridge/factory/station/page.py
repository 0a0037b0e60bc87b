"""The station's browser front end. A page keeps nothing, and gets all of its text translated."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.qa.results import Measurement, QaRecord, Verdict
from tablewire.firmware_bridge.factory.console import (
    NO_DATABASE,
    STATUS_WORDS,
    duplicates_unchecked,
    repair_advice,
    verdict_word,
)
from tablewire.firmware_bridge.factory.station.picture import Picture
from tablewire.firmware_bridge.factory.station.station import Station
from tablewire.firmware_bridge.factory.station.view import StationView, StepRow, rows_of
from tablewire.firmware_bridge.factory.text import local_time
from tablewire.firmware_bridge.factory.translation import LANGUAGES, Translator
from tablewire.firmware_bridge.ui.web.feed import Feed, Message, Page

TOPIC = "station"
_LABELS = {
    "simulated": tr("SIMULATED"),
    "scan": tr("Scan a serial number."),
    "next": tr("Scan the next unit"),
    "entry": tr("Serial number or answer"),
    "choose": tr("Type a key, then Enter"),
    "type": tr("Type it, then Enter"),
    "confirm": tr("Enter when done"),
    "done": tr("Done"),
    "abort": tr("Abort"),
    "perform": tr("Do it for me"),
    "more": tr("More below"),
    "offline": tr("There is no link to the station, so this page is out of date. Reconnecting..."),
    "refused": tr("This address is no station. Use the one that the command printed."),
    "operator": tr("Operator"),
    "lot": tr("Lot"),
    "station": tr("Station"),
    "started": tr("Started"),
    "attempt": tr("Attempt"),
    "language": tr("Language"),
    "save": tr("Save"),
    "close": tr("Close"),
    "tests": tr("Tests"),
    "yield": tr("First-pass yield"),
    "cycle": tr("Cycle time"),
    "steps": tr("Steps"),
    "recent": tr("Recent units"),
    "earlier": tr("An earlier test"),
    "mute": tr("Mute"),
    "print": tr("Print ticket"),
    "ticket": tr("Repair ticket"),
    "found": tr("Fault found, and by whom:"),
    "translated": tr("Machine-translated"),
    "waiting": tr("waiting"),
    "running": tr("running"),
    **STATUS_WORDS,
}


class StationFeed(Feed):
    """It has no `FeedContext`, because each test opens a toy of its own."""

    def __init__(
        self,
        station: Station,
        unit_name: str,
        picture: Picture,
        translate: Translator,
        send: Callable[[str | Page, Message], None],
    ) -> None:
        self.translate = translate
        self._station = station
        self._unit_name = unit_name
        self._picture = picture
        self._send = send
        self._last = station.view
        station.observers.append(self._on_change)

    def serves(self, topic: str) -> bool:
        return topic == TOPIC

    def join(self, page: Page) -> None:
        self._send_all(page)

    def handle_message(self, page: Page, message: Message) -> None:
        station = self._station
        match message:
            case {"type": "enter", "text": str(text), "mixed": True}:
                station.refuse_mixed_line(text)
            case {"type": "enter", "text": str(text), "asked": int() | None as asked}:
                station.enter(text, asked, message.get("begun_in_test") is True)
            case {"type": "choose", "key": str(key), "asked": int(asked)}:
                station.choose(key, asked)
            case {"type": "confirm", "asked": int(asked)}:
                station.confirm(asked)
            case {"type": "abort"}:
                station.abort()
            case {"type": "labels", "operator": str(operator), "lot": str(lot)}:
                station.set_labels(operator.strip(), lot.strip())
            case {"type": "language", "language": str(language)} if language in LANGUAGES:
                self.translate = Translator(language)
                self._send_all(TOPIC)
            case {"type": "open", "id": str(wanted), "print": bool(prints)}:
                with station.paused():
                    records = [each for each in station.shift.recent if each.id == wanted]
                for record in records[:1]:
                    self._send(page, {**self._record(record), "print": prints})

    def _send_all(self, to: str | Page) -> None:
        with self._station.paused() as view:
            for message in self._setting(), self._shift(), self._steps(view, ()), self._view(view):
                self._send(to, message)

    def _on_change(self, view: StationView) -> None:
        last, self._last = self._last, view
        if (view.phase, view.line.operator) != (last.phase, last.line.operator):
            self._send(TOPIC, self._shift())
        if view.rows is not last.rows:
            self._send(TOPIC, self._steps(view, last.rows))
        self._send(TOPIC, self._view(view))

    def _setting(self) -> Message:
        options, translate = self._station.options, self.translate
        title = tr("{unit} at {station}", unit=self._unit_name, station=options.name)
        return {
            "type": "setting",
            "title": translate(title),
            "simulated": options.simulated,
            "database": "" if self._station.has_database else translate(NO_DATABASE),
            "labels": {key: translate(text) for key, text in _LABELS.items()},
            "language": translate.language,
            "languages": LANGUAGES,
            "tag": translate.tag,
            "translated": translate.is_machine_translated,
            **self._picture._asdict(),
        }

    def _view(self, view: StationView) -> Message:
        translate, line, ask = self.translate, view.line, view.ask
        texts = {
            "text": view.text,
            "word": view.outcome and verdict_word(view.outcome, view.text),
            "notice": view.notice,
            "history": view.history,
            "ignored": view.ignored,
            "fixture": line.fixture,
            "unchecked": _unchecked(view),
            "send_error": line.send_error,
            "progress": tr("Step {step} of {steps}", step=view.step, steps=view.steps),
            "unsent_text": tr("{count} unsent", count=line.unsent),
        }
        plain = "phase", "serial", "parts", "step", "steps", "outcome"
        recent = self._station.shift.recent
        return {
            "type": "view",
            **{key: getattr(view, key) for key in plain},
            **{key: getattr(line, key) for key in ("operator", "lot", "unsent")},
            **{key: translate(text or "") for key, text in texts.items()},
            "ask": ask
            and {
                "number": ask.number,
                "how": ask.how,
                "choices": [(key, translate(each)) for key, each in ask.choices.items()],
            },
            "repairs": self._repairs(view.verdict),
            "record": next((each.id for each in recent if each.verdict == view.verdict), None),
        }

    def _steps(self, view: StationView, shown: tuple[StepRow, ...]) -> Message:
        """Only the rows that differ from those shown, since a test can have hundreds."""
        rows = {
            str(at): self._row(row)
            for at, row in enumerate(view.rows)
            if at >= len(shown) or row != shown[at]
        }
        return {"type": "steps", "count": len(view.rows), "rows": rows}

    def _row(self, row: StepRow) -> Message:
        return {
            "part": str(row.part),
            "name": self.translate(row.name),
            "status": row.status,
            "measurements": [self._measurement(each) for each in _shown(row.measurements)],
        }

    def _measurement(self, measurement: Measurement) -> Message:
        value = measurement.value
        if measurement.passed and isinstance(value, float):  # one that failed keeps every digit
            short = float(f"{value:.4g}") if abs(value) < 1 else round(value, 3)
            measurement = replace(measurement, value=short)
        return {"text": self.translate.measurement(measurement), "passed": measurement.passed}

    def _shift(self) -> Message:
        shift = self._station.shift
        recent = [
            {"id": each.id, "serial": each.serial, "outcome": each.verdict.outcome}
            for each in shift.recent
        ]
        figures = "tests", "units", "passed_first", "cycle_s"
        return {"type": "shift", "recent": recent, **{key: getattr(shift, key) for key in figures}}

    def _record(self, record: QaRecord) -> Message:
        verdict = record.verdict
        return {
            "type": "record",
            "id": record.id,
            "serial": record.serial,
            "outcome": verdict.outcome,
            "word": self.translate(verdict_word(verdict.outcome, verdict.reason)),
            "text": self.translate(verdict.reason),
            "facts": {
                "started": local_time(record.started),
                "attempt": str(record.attempt or ""),
                **{key: getattr(record, key) for key in ("station", "operator", "lot")},
            },
            "repairs": self._repairs(verdict),
            "rows": [self._row(each) for each in rows_of(verdict)],
        }

    def _repairs(self, verdict: Verdict | None) -> list[list[str]]:
        findings = self.translate.findings(verdict) if verdict else ()
        return [repair_advice(each, self.translate) for each in findings]


def _unchecked(view: StationView) -> str:
    if error := view.line.database_error:
        return duplicates_unchecked(error)
    return view.lookup_error and tr(
        "{serial} was not checked against the other stations' records.", serial=view.serial
    )


def _shown(measurements: Iterable[Measurement]) -> list[Measurement]:
    """A yes that was expected says no more than the step's own status."""
    return [each for each in measurements if not (isinstance(each.value, bool) and each.passed)]

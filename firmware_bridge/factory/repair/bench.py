"""Finds a unit's latest failure, and records repairs against it."""

import json
from collections.abc import Sequence

from tablewire.drivers.core.diagnostics.suggestions import closest
from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.qa.results import QaRecord
from tablewire.errors import InputError, TablewireError
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.records.history import UnitHistory
from tablewire.firmware_bridge.factory.records.repairs import Repair, repair_of, withdrawal_of
from tablewire.firmware_bridge.factory.records.serials import trimmed
from tablewire.firmware_bridge.factory.testing import MAX_CHARS, clean_label
from tablewire.firmware_bridge.util.text import half_width

NO_FAULT = ""  # in place of a part's name
MAX_NOTE_CHARS = 500
# A typed answer has a mark, since a serial can be a bare number or look like a part's name.
MARK, NO_FAULT_KEY, UNDO_KEY = "+", "0", "-"


class FailedUnit:
    """A unit's latest failed test, and the repairs of that test."""

    def __init__(self, test: QaRecord, history: UnitHistory) -> None:
        self.test = test
        self.history = history
        self.serial = trimmed(test.serial)
        self.repairs = [each for each in history.repairs if each.record == test.id]
        named = dict.fromkeys(s.part for f in test.verdict.findings for s in f.suspects if s.part)
        self.keys = {part: str(number) for number, part in enumerate(named, 1)}  # the suspects'
        fitted = json.loads(test.unit_file).get("parts", ())
        tested = (step.part for step in test.verdict.steps if step.part)
        self.parts = list(dict.fromkeys([*fitted, *tested, *named]))


class RepairBench:
    """One repairer's place. A refusal is a `TablewireError` whose text can be translated."""

    def __init__(self, records: Records, repairer: str, simulated: bool) -> None:
        self.records = records
        self.repairer = repairer
        self.simulated = simulated
        self.unit: FailedUnit | None = None

    def scan(self, serial: str) -> FailedUnit:
        self.unit = None  # after a scan that fails, no answer may reach the unit before
        if not (serial := clean_label(trimmed(serial), "serial number")):
            raise InputError(tr("Scan a failed unit."))
        history = self.records.history(serial, simulated=self.simulated)
        if not (failures := _failures(history)):
            raise self._no_failure(serial, history)
        self.unit = FailedUnit(failures[-1], history)
        return self.unit

    def is_serial(self, text: str) -> bool:
        """Whether a unit has been tested under this serial."""
        text = trimmed(text)
        if not (0 < len(text) <= MAX_CHARS and text.isprintable()):
            return False
        return bool(self.records.history(text, simulated=self.simulated).tests)

    def enter(self, line: str, shown: str, note: str = "") -> list[Repair]:
        """Take a whole line, which is a serial or an answer about the test with the ID `shown`."""
        line = trimmed(line)
        if self.is_serial(line):
            self.scan(line)
            return []
        keys = half_width(line)
        if not keys.startswith(MARK) or (keys != line and self.is_serial(keys)):
            self.scan(keys)
            return []
        unit = self._unit(shown)
        key = keys.removeprefix(MARK).partition(" ")[0]
        typed_note = line[len(MARK + key) + 1 :]  # with its own punctuation
        note = " ".join(filter(None, (note, typed_note)))
        if key == UNDO_KEY:
            return self.undo(shown, note=note)
        if not key:  # an empty name would mean that no fault was found
            raise InputError(tr("Type a number or a part's name straight after +."))
        parts = {number: part for part, number in unit.keys.items()} | {NO_FAULT_KEY: NO_FAULT}
        return self.record(shown, [parts.get(key, key)], note)

    def record(self, shown: str, parts: Sequence[str], note: str = "") -> list[Repair]:
        """Record all of the parts or none, and return the new entries."""
        unit, note = self._unit(shown), _clean_note(note)
        # The unit may have been tested again while its last failure stayed on show.
        tests = _failures(self.records.history(unit.serial, simulated=self.simulated))
        if unit.test.id in [each.id for each in tests[:-1]]:
            self.scan(unit.serial)
            raise InputError(
                tr(
                    "Nothing was recorded, because {serial} has failed again. "
                    "Check its new findings.",
                    serial=unit.serial,
                )
            )
        for part in parts:
            _check_part(unit, part)
        added = [repair_of(unit.test, part, note, self.repairer) for part in dict.fromkeys(parts)]
        self.records.add_repairs(added)
        unit.repairs += added
        return added

    def undo(self, shown: str, repair_id: str | None = None, note: str = "") -> list[Repair]:
        """Withdraw a repair of this test, by default the latest, and return the new entry."""
        unit = self._unit(shown)
        if not (matches := [each for each in unit.repairs if repair_id in (None, each.id)]):
            raise InputError(tr("There is no repair of {serial} to undo.", serial=unit.serial))
        added = [withdrawal_of(matches[-1], _clean_note(note), self.repairer)]
        self.records.add_repairs(added)
        unit.repairs.remove(matches[-1])
        return added

    def _unit(self, shown: str) -> FailedUnit:
        if self.unit is None:
            raise InputError(tr("Nothing was recorded. Scan a failed unit first."))
        if self.unit.test.id != shown:
            raise InputError(tr("Nothing was recorded, because another unit was scanned."))
        return self.unit

    def _no_failure(self, serial: str, history: UnitHistory) -> TablewireError:
        if history.error:
            return TablewireError(
                tr("Cannot look up {serial}. {error}", serial=serial, error=history.error)
            )
        if _failures(self.records.history(serial, simulated=not self.simulated)):
            if self.simulated:
                text = tr("{serial} failed a real test. Leave out --simulated.", serial=serial)
            else:
                text = tr("{serial} failed only a simulated test. Add --simulated.", serial=serial)
        elif history.tests:
            text = tr("No test of {serial} found a fault. Check its label.", serial=serial)
        elif self.records.is_shared:
            text = tr("There is no test of {serial}. Check its label.", serial=serial)
        else:
            text = tr(
                "There is no test of {serial} on this machine. Check its label, or use --database.",
                serial=serial,
            )
        return InputError(text)


def _failures(history: UnitHistory) -> list[QaRecord]:
    return [each for each in history.attempts if each.verdict.outcome != "pass"]


def _check_part(unit: FailedUnit, part: str) -> None:
    if part != NO_FAULT and part not in unit.parts:
        wrong = part[:MAX_CHARS]
        if close := closest(wrong, unit.parts):
            hint = tr("Did you mean {part}?", part=close[0])
        else:
            hint = tr("Its parts are {parts}.", parts=", ".join(unit.parts))
        raise InputError(
            tr("{serial} has no part '{part}'. {hint}", serial=unit.serial, part=wrong, hint=hint)
        )
    recorded = {each.part for each in unit.repairs}
    if part in recorded:
        raise InputError(tr("That is already recorded for {serial}.", serial=unit.serial))
    if recorded and NO_FAULT in {part, *recorded}:
        raise InputError(
            tr("That contradicts the entry for {serial}. Undo the entry first.", serial=unit.serial)
        )


def _clean_note(note: str) -> str:
    note = " ".join(note.split())
    if len(note) > MAX_NOTE_CHARS or not note.isprintable():
        raise InputError(
            tr("A note can have at most {count} characters, all printable.", count=MAX_NOTE_CHARS)
        )
    return note

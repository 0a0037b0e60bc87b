"""What the repairer reads about a unit, in the repairer's language."""

from collections.abc import Iterator

from msgspec import Struct

from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.qa.results import Finding, QaRecord
from tablewire.firmware_bridge.factory.console import verdict_word
from tablewire.firmware_bridge.factory.records.repairs import Repair
from tablewire.firmware_bridge.factory.repair.bench import FailedUnit
from tablewire.firmware_bridge.factory.text import local_time
from tablewire.firmware_bridge.factory.translation import Translator


class SuspectView(Struct, frozen=True):
    key: str  # its number, or empty for a cause that names no part
    part: str
    where: str
    causes: list[str]


class FindingView(Struct, frozen=True):
    measured: list[str]
    suspects: list[SuspectView]


class UnitView(Struct, frozen=True):
    record: str  # the failed test's ID, which an answer must quote
    serial: str
    summary: str
    warnings: list[str]
    findings: list[FindingView]
    other_parts: list[str]
    history: list[str]  # oldest first, with the repairs of earlier tests
    repairs: dict[str, str]  # of this test, by their IDs
    found: list[str]  # the parts that those name


def view_of(unit: FailedUnit, translate: Translator) -> UnitView:
    test = unit.test
    summary = tr(
        "{unit}, failed at {station} on {time}",
        unit=test.unit,
        station=test.station or tr("an unnamed station"),
        time=local_time(test.started),
    )
    return UnitView(
        record=test.id,
        serial=unit.serial,
        summary=translate(summary),
        warnings=list(map(translate, _warnings(unit))),
        findings=[_finding(each, unit) for each in translate.findings(test.verdict)],
        other_parts=[part for part in unit.parts if part not in unit.keys],
        history=list(_history(unit, translate)),
        repairs={each.id: _repair_line(each, translate) for each in unit.repairs},
        found=[each.part for each in unit.repairs],
    )


def confirmation(entry: Repair, translate: Translator) -> str:
    what = entry.part or tr("No fault found")
    if entry.withdraws:
        return translate(tr("Withdrawn from {serial}: {what}.", serial=entry.serial, what=what))
    return translate(tr("Recorded for {serial}: {what}.", serial=entry.serial, what=what))


def _warnings(unit: FailedUnit) -> Iterator[str]:
    if unit.history.attempts[-1].verdict.outcome == "pass":
        yield tr("This unit has passed since that test.")
    if error := unit.history.error:
        yield tr("Later tests and repairs may be missing. {error}", error=error)


def _finding(finding: Finding, unit: FailedUnit) -> FindingView:
    suspects: dict[str, SuspectView] = {}
    for each in finding.suspects:
        new = SuspectView(unit.keys.get(each.part, ""), each.part, str(each.where), [])
        suspects.setdefault(each.part, new).causes.append(str(each.cause))
    return FindingView(list(map(str, finding.measured)), list(suspects.values()))


def _history(unit: FailedUnit, translate: Translator) -> Iterator[str]:
    for test in unit.history.tests:
        yield _test_line(test, translate)
        if test.id != unit.test.id:
            repairs = (each for each in unit.history.repairs if each.record == test.id)
            yield from (_repair_line(each, translate) for each in repairs)


def _test_line(test: QaRecord, translate: Translator) -> str:
    parts = dict.fromkeys(each.suspects[0].part for each in test.verdict.findings if each.suspects)
    outcome = translate(verdict_word(test.verdict.outcome, test.verdict.reason))
    return _line(test.started, outcome, ", ".join(parts), test.station)


def _repair_line(repair: Repair, translate: Translator) -> str:
    what = tr("Repaired {part}", part=repair.part) if repair.part else tr("No fault found")
    return _line(repair.at, translate(what), repair.note, repair.repairer)


def _line(time: str, what: str, detail: str, who: str) -> str:
    return "  ".join(filter(None, (local_time(time), what, detail, who and f"({who})")))

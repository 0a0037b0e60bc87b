"""Words test results for the operator, and prints them."""

from collections.abc import Iterable, Iterator

import click

from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.qa.results import Finding, StepResult, Verdict
from tablewire.firmware_bridge.factory.records.history import UnitHistory
from tablewire.firmware_bridge.factory.records.serials import trimmed
from tablewire.firmware_bridge.factory.text import with_place
from tablewire.firmware_bridge.factory.translation import Translator
from tablewire.firmware_bridge.util.text import plain

NO_DATABASE = tr("No shared database: duplicates are checked at this station only.")
KILLED = tr("The test was interrupted: its station was killed or lost power. Test the unit again.")
STATUS_WORDS = {
    "pass": tr("passed"),
    "fail": tr("failed"),
    "not run": tr("not run"),
    "aborted": tr("aborted"),
    "timeout": tr("timed out"),
    "error": tr("error"),
}
_VERDICTS = {"pass": tr("PASS"), "fail": tr("FAIL"), "aborted": tr("ABORTED"), "error": tr("ERROR")}
_ENGLISH = Translator()
_MAX_MEASURED = 3


def say(text: str, fg: str | None = None, bold: bool = False, err: bool = False) -> None:
    click.secho(plain(text), fg=fg, bold=bold, err=err)


def step_line(result: StepResult) -> str:
    return " ".join(filter(None, (f"{result.status:<7}", result.part, result.name)))


def passed_before(history: UnitHistory) -> str:
    """The warning about a serial number that has ever passed."""
    latest = history.attempts[-1]
    serial, station = trimmed(latest.serial), latest.station or tr("an unnamed station")
    if latest.verdict.outcome != "pass":
        return tr(
            "{serial} has already passed, but its latest test at {station} FAILED.",
            serial=serial,
            station=station,
        )
    return tr(
        "{serial} has already passed at {station}, on {date}. Check its label.",
        serial=serial,
        station=station,
        date=latest.started[:10],
    )


def failed_before(history: UnitHistory) -> str:
    """The notice about a unit whose last attempt failed, or an empty string."""
    if not (attempts := history.attempts) or attempts[-1].verdict.outcome == "pass":
        return ""
    parts = dict.fromkeys(each.suspects[0].part for each in attempts[-1].verdict.findings)
    return tr(
        "Failed before: {parts}. Attempt {number}", parts=", ".join(parts), number=len(attempts) + 1
    )


def duplicates_unchecked(error: str) -> str:
    return tr("Duplicates at other stations are not being checked. {error}", error=error)


def verdict_word(outcome: str, reason: str) -> str:
    return tr("INTERRUPTED") if reason == KILLED else _VERDICTS[outcome]


def verdict_lines(serial: str, verdict: Verdict, translate: Translator = _ENGLISH) -> Iterator[str]:
    word = translate(verdict_word(verdict.outcome, verdict.reason))
    yield f"{word}  {serial}  ({verdict.length_s:.0f} s) {translate(verdict.reason)}".rstrip()
    if parts := ", ".join(verdict.untested):
        yield translate(tr("Untested, because no step covers them: {parts}.", parts=parts))
    yield from repair_lines(translate.findings(verdict), translate)


def repair_lines(findings: Iterable[Finding], translate: Translator = _ENGLISH) -> Iterator[str]:
    """The findings must be translated already."""
    for number, finding in enumerate(findings, 1):
        title, *details = repair_advice(finding, translate)
        yield f"{number}. {title}"
        yield from (f"   {each}" for each in details)


def repair_advice(finding: Finding, translate: Translator) -> list[str]:
    """What to repair, and then what was measured and the causes, the likeliest first."""
    first = finding.suspects[0]
    failed = {each.partition(" ")[0] for each in finding.measured} - {first.part, "bus"}
    if also := ", ".join(sorted(failed & {each.part for each in finding.suspects})):
        lines = [tr("Repair {part} and {others}.", part=with_place(first), others=also)]
    else:
        lines = [tr("Repair {part}.", part=with_place(first))]
    lines += [tr("Measured: {value}", value=each) for each in finding.measured[:_MAX_MEASURED]]
    for rank, each in enumerate(finding.suspects):
        cause = each.cause if each.part == first.part else f"{with_place(each)}: {each.cause}"
        lines.append(tr("Or: {cause}", cause=cause) if rank else tr("Likely: {cause}", cause=cause))
    return [translate(each) for each in lines]

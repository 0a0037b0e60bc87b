"""The state that a station shows on every front end. Its texts are not translated yet."""

from typing import Literal

from msgspec import Struct

from tablewire.drivers.core.qa.results import Finding, Measurement, Outcome, Status, Verdict

Phase = Literal["ready", "retest", "testing", "done"]


class StationPrompt(Struct, frozen=True):
    """An answer includes the `number`, so that a late one never fits the next question."""

    number: int
    how: Literal["choose", "type", "confirm"]
    choices: dict[str, str] = {}  # by key
    pattern: str = ""  # of a typed answer


class StepRow(Struct, frozen=True):
    part: str
    name: str
    status: Status | Literal["waiting", "running"] = "waiting"
    measurements: tuple[Measurement, ...] = ()


class LineStatus(Struct, frozen=True):
    """What stays on show from one unit to the next."""

    operator: str = ""
    lot: str = ""
    unsent: int = 0
    database_error: str = ""  # why the shared database cannot be reached
    send_error: str = ""  # why a record cannot be sent, though it can be reached
    fixture: str = ""  # why the station suspects itself


class StationView(Struct, frozen=True):
    line: LineStatus = LineStatus()
    phase: Phase = "ready"
    serial: str = ""
    attempt: int = 0
    text: str = ""  # the one instruction or question, or why a test did not finish
    parts: tuple[str, ...] = ()  # to mark in the picture
    ask: StationPrompt | None = None
    step: int = 0  # of those that need hands, from 1
    steps: int = 0
    rows: tuple[StepRow, ...] = ()
    outcome: Outcome | None = None
    verdict: Verdict | None = None
    notice: str = ""  # about what was last entered
    # These three last from the scan until the next one.
    history: str = ""  # that the unit has failed before
    ignored: str = ""  # that another serial number was scanned meanwhile
    lookup_error: str = ""  # why its tests at other stations were not looked up

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.verdict.findings if self.verdict else ()


def rows_of(verdict: Verdict) -> tuple[StepRow, ...]:
    counted = (each for each in verdict.steps if not each.repeated)
    return tuple(StepRow(each.part, each.name, each.status, each.measurements) for each in counted)


def keyed(choices: tuple[str, ...]) -> dict[str, str]:
    """Each choice's first character where those differ, and else its number."""
    initials = {choice[:1].lower(): choice for choice in choices}
    if len(initials) == len(choices) and all(key.isalnum() and key.isascii() for key in initials):
        return initials
    if all(choice.isdigit() for choice in choices):
        return {choice: choice for choice in choices}
    return {str(number): choice for number, choice in enumerate(choices, 1)}

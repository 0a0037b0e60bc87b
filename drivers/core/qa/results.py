"""The results of a factory test. They are stored as JSON, so a new field needs a default."""

from typing import Any, Literal

from msgspec import Struct

from tablewire.drivers.core.qa.step_values import number_text

FORMAT = 1

Outcome = Literal["pass", "fail", "aborted", "error"]
Status = Literal["pass", "fail", "not run", "aborted", "timeout", "error"]


class Suspect(Struct, frozen=True, omit_defaults=True):
    part: str
    where: str  # its pins or its address
    cause: str  # in English
    code: str = ""  # such as "switch.jammed"; it stays the same if the cause is reworded
    values: tuple[tuple[str, str], ...] = ()  # the cause's placeholders, by name


class Measurement(Struct, frozen=True, omit_defaults=True, gc=False):
    """A number with its limits, or a yes or no with what was `found`. Likeliest suspect first."""

    name: str
    value: int | float | bool  # an int only where a float would lose digits
    passed: bool
    low: int | float | None = None
    high: int | float | None = None
    unit: str = ""
    found: str = ""
    suspects: tuple[Suspect, ...] = ()

    def __str__(self) -> str:
        if isinstance(self.value, bool):
            return f"{self.name}: {self.found or ('yes' if self.value else 'no')}"
        ends = ("at least", self.low), ("at most", self.high)
        limits = ", ".join(f"{word} {number_text(end)}" for word, end in ends if end is not None)
        measured = f"{self.name} {number_text(self.value)} {self.unit}".rstrip()
        return measured + f" ({limits})" * bool(limits)


class StepResult(Struct, frozen=True, omit_defaults=True, gc=False):
    part: str
    name: str
    status: Status
    start_s: float = 0  # from the start of the test
    length_s: float = 0
    measurements: tuple[Measurement, ...] = ()
    note: str = ""
    repeated: bool = False  # the next result is this step's second try, which alone counts


class Finding(Struct, frozen=True):
    """One thing to repair."""

    measured: tuple[str, ...]
    suspects: tuple[Suspect, ...]


class Verdict(Struct, frozen=True):
    outcome: Outcome
    steps: tuple[StepResult, ...]
    findings: tuple[Finding, ...]
    length_s: float
    reason: str = ""  # why it was aborted, or the station's error
    calibrations: dict[str, Any] = {}  # by part, and only of a unit that passed
    calibrated_for: dict[str, Any] = {}  # the geometry that each of those holds for
    untested: tuple[str, ...] = ()  # parts that have no step of their own

    @property
    def is_conclusive(self) -> bool:
        """Whether it passed the unit or found a fault. An abort does not undo a failed step."""
        return self.outcome in ("pass", "fail") or bool(self.findings)

    @property
    def suspects(self) -> list[str]:
        """Each finding's likeliest part, and then the less likely ones."""
        ranked = [(rank, each.part) for f in self.findings for rank, each in enumerate(f.suspects)]
        return list(dict.fromkeys(part for _, part in sorted(ranked, key=lambda each: each[0])))


class QaRecord(Struct, frozen=True):
    """One test of one unit."""

    id: str  # random, so that cloned SD cards never make the same
    serial: str
    lot: str
    station: str
    operator: str
    started: str  # UTC, as in 2026-01-31T09:30:00.000Z
    ended: str
    clock_synchronised: bool | None  # None where the system cannot say
    software: str
    unit: str  # its name
    unit_file: str  # resolved, as JSON, with every default
    simulated: bool
    verdict: Verdict
    format: int = FORMAT
    board: str = ""  # the computer that ran the test
    attempt: int = 0  # 1 + the conclusive tests that its station knew of, or 0 if not recorded

"""How the station, the repair bench, the overview and the reports write the same things."""

from datetime import datetime

from tablewire.drivers.core.qa.results import Finding, Measurement, StepResult, Suspect


def step_title(step: StepResult) -> str:
    return f"{step.part}: {step.name}" if step.part else step.name


def with_place(suspect: Suspect) -> str:
    return f"{suspect.part} ({suspect.where})" if suspect.where else suspect.part


def likely_cause(found: Finding | Measurement) -> str:
    return next((f"{with_place(each)}: {each.cause}" for each in found.suspects), "")


def yield_text(passed: int, units: int, places: int = 2) -> str:
    """A percentage that is rounded down, so that 100% means all."""
    scale = 10**places
    return f"{passed * 100 * scale // units / scale:.{places}f}%" if units else "-"


def local_time(moment: datetime | str, pattern: str = "%Y-%m-%d %H:%M %Z") -> str:
    """A moment, or a record's timestamp, in the system's zone."""
    if isinstance(moment, str):
        moment = datetime.fromisoformat(moment)
    return moment.astimezone().strftime(pattern)

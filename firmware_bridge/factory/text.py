"""Text formatting that the export formats and the report share."""

from tablewire.drivers.core.qa.results import Finding, Measurement, StepResult


def step_title(step: StepResult) -> str:
    return f"{step.part}: {step.name}" if step.part else step.name


def likely_cause(found: Finding | Measurement) -> str:
    for suspect in found.suspects:
        where = f" ({suspect.where})" if suspect.where else ""
        return f"{suspect.part}{where}: {suspect.cause}"
    return ""

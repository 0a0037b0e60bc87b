"""The steps for a unit: those of its parts, and a factory's own from the files in `[qa]`."""

from collections.abc import Container, Sequence
from functools import partial

from tablewire.drivers.core.part import AddressClaim
from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.qa.steps import BUS, STAGES, Step
from tablewire.drivers.core.unit import Unit, hosts_of
from tablewire.errors import InputError
from tablewire.firmware_bridge.runtime.selftest import common_checks
from tablewire.firmware_bridge.util.plugins import PluginRegistry

_FILES = PluginRegistry("factory step", "", "")
_EXAMPLE = 'STEPS = [Step("label", "is straight", "hands", check_label)]'


def plan_for(unit: Unit, hands_off: Container[str] = ()) -> list[Step]:
    """Automatic steps come first. Within a stage, hosts are first and custom steps last.

    The parts in `hands_off` get none of their kinds' steps that need an operator.
    """
    steps = [Step("", tr("settles"), "bus", common_checks.settle)]
    if chips := [name for name in unit.parts if BUS in dependencies_of(unit, name)]:
        steps.append(
            Step(BUS, tr("chips answer"), "bus", partial(common_checks.check_chips_answer, chips))
        )
        steps.append(Step(BUS, tr("stays clean"), "after", common_checks.errors))
    for part in unit.hosts_first():
        own = (validated_step(step, part.kind) for step in part.checks())
        steps += [step for step in own if step.stage != "hands" or part.name not in hands_off]
        steps.append(Step(part.name, tr("stays up"), "after", common_checks.no_faults))
    steps += custom_steps(unit)
    return sorted(steps, key=lambda step: STAGES.index(step.stage))


def untested(unit: Unit, plan: Sequence[Step]) -> tuple[str, ...]:
    """The parts whose only check is that their drivers report no fault.

    A host is tested through the parts on its pins.
    """
    tested = {step.part for step in plan if step.run is not common_checks.no_faults}
    for part in reversed(list(unit.hosts_first())):
        if part.name in tested:
            tested |= hosts_of(part)
    return tuple(name for name in unit.parts if name not in tested)


def dependencies_of(unit: Unit, name: str) -> set[str]:
    """What a part is reached through: the bus, or the hosts of its pins."""
    if not (part := unit.parts.get(name)):
        return set()
    return hosts_of(part) | {BUS for claim in part.claims() if isinstance(claim, AddressClaim)}


def custom_steps(unit: Unit) -> list[Step]:
    return [step for path in dict.fromkeys(unit.qa.steps) for step in _steps_in(path)]


def _steps_in(path: str) -> list[Step]:
    steps = getattr(_FILES.find(path), "STEPS", None)
    if not isinstance(steps, list | tuple):
        raise InputError(f"{path} has no list of steps: end it like `{_EXAMPLE}`.")
    return [validated_step(step, path) for step in steps]


def validated_step(step: object, source: str) -> Step:
    """A step that came from a user's code."""
    if not (
        isinstance(step, Step)
        and isinstance(step.part, str)
        and isinstance(step.name, str)
        and callable(step.run)
    ):
        raise InputError(
            f"{source} gives {step!r:.60} as a step. Write Step(part, name, stage, function)."
        )
    if step.stage not in STAGES[1:]:
        raise InputError(
            f"{source}: the step '{step.name}' has the stage {step.stage!r}. "
            f"Choose from: {', '.join(STAGES[1:])}."
        )
    return step

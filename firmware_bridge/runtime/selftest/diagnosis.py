"""From failed measurements to a short list of repairs. It sees only the results and the wiring."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tablewire.drivers.core.part import Pin
from tablewire.drivers.core.pinout import ends_of, neighbours
from tablewire.drivers.core.qa.messages import tr_cause
from tablewire.drivers.core.qa.results import Finding, StepResult, Suspect
from tablewire.drivers.core.qa.steps import BUS, suspect_in
from tablewire.drivers.core.unit import Unit
from tablewire.firmware_bridge.runtime.selftest.plan import dependencies_of

_MIN_COMMON_FAILURES = 3  # parts on one host, to have all failed each for a reason of its own
_COMMON = tr_cause(
    "chip.all_parts_fail",
    "Every part on it fails: check their connector and common wire, and then the chip.",
)


@dataclass
class _Case:
    measured: list[str] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)

    def names(self, part: str) -> bool:
        return any(each.part == part for each in self.suspects)

    def take(self, other: "_Case") -> None:
        self.measured += other.measured
        self.suspects += other.suspects


def diagnose(steps: Iterable[StepResult], unit: Unit) -> tuple[Finding, ...]:
    """One finding a part, in the order of the test, which goes from the bus outwards."""
    cases: dict[str, _Case] = {}
    for step in steps:
        for each in step.measurements:
            if not each.passed:
                case = _Case([f"{step.part} {each}"], list(each.suspects))
                cases.setdefault(_owner(case, cases, unit), _Case()).take(case)
    if len(cases) > 1:
        _gather_by_host(cases, unit)
        _suspect_swaps(cases, unit)
    return tuple(
        Finding(tuple(case.measured), tuple(dict.fromkeys(case.suspects)))
        for case in cases.values()
    )


def _owner(case: _Case, cases: dict[str, _Case], unit: Unit) -> str:
    """A failure joins the finding of a suspect that names it too, or that it is wired to.

    The bus is a suspect in so much that, if it took its share, it would hide any second fault.
    """
    first = case.suspects[0].part
    if first in cases:
        return first
    for other in (each.part for each in case.suspects if each.part in cases and each.part != BUS):
        wired = other in dependencies_of(unit, first) or _pins(unit, other) & _pins(unit, first)
        if wired or cases[other].names(first):
            return other
    return first


def _pins(unit: Unit, name: str) -> set[Pin]:
    return {end.claim.pin for end in ends_of(unit.parts[name])} if name in unit.parts else set()


def _gather_by_host(cases: dict[str, _Case], unit: Unit) -> None:
    for host in unit.parts:
        guests = [name for name in unit.parts if host in dependencies_of(unit, name)]
        if len(guests) >= _MIN_COMMON_FAILURES and all(name in cases for name in guests):
            case = cases.setdefault(host, _Case())
            case.suspects.append(suspect_in(unit, host, _COMMON))
            case.measured += [each for name in guests for each in cases.pop(name).measured]


def _suspect_swaps(cases: dict[str, _Case], unit: Unit) -> None:
    """Unlike parts on each other's pins both seem dead, just as with two faults."""
    for pair in neighbours(unit):
        one, other = (unit.parts[end.part] for end in pair)
        if one.kind != other.kind and one.name in cases and other.name in cases:
            cause = tr_cause(
                "pin.both_fail",
                "Both fail, so {one_text} may be swapped with or shorted to {other_text}.",
                one_text=pair[0],
                other_text=pair[1],
            )
            cases[one.name].suspects.append(suspect_in(unit, other.name, cause))
            cases[other.name].suspects.append(suspect_in(unit, one.name, cause))

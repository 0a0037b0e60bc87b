"""Tries each outcome's sequence on a twin, for the mistakes that only a driver can find.

Only `unit check` does this. It is too slow for the loader, which runs at every start.
"""

from collections.abc import Iterator, Mapping, Sequence

from tablewire.drivers.core.diagnostics.plugin_errors import describe, explain
from tablewire.drivers.core.events import Event, PartFault
from tablewire.drivers.core.sequences import Call, SequenceStep, parse_sequence
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.core.unit import Unit
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.config.includes import MergedTable
from tablewire.firmware_bridge.config.problems import Problem
from tablewire.firmware_bridge.runtime.opening import open_unit

MAX_PAUSE_US = 5_000_000  # a longer pause is cut short
_START_US = 100_000
_SETTLE_US = 1000  # for a fault that a command causes


def try_outcomes(unit: Unit, tables: Mapping[str, MergedTable]) -> Iterator[Problem]:
    """Each cue gets a new twin. A unit that has no working twin gets only a warning."""
    for cue, outcome in unit.outcomes.items():
        if not outcome.do:
            continue
        failures: dict[int, str] = {}
        try:
            _try_sequence(unit, parse_sequence(outcome.do, unit, cue), failures)
        except Exception as error:
            text = f"{cue}'s steps could not all be tried on the twin. {_cause(error)}"
            yield Problem(tables[cue].place("do"), text, warning=True)
        for index, text in failures.items():
            yield Problem(tables[cue].place("do", index), text)


def _try_sequence(unit: Unit, steps: Sequence[SequenceStep], failures: dict[int, str]) -> None:
    calibrated = any(unit.parts[each.part].CALIBRATION for each in steps if isinstance(each, Call))
    with open_unit(unit, sim=True, calibrated=calibrated) as opened:
        task = opened.toy.loop.spawn(_run_steps(opened.toy, steps, failures))
        opened.toy.loop.run(lambda: not task.running)


def _run_steps(toy: Toy, steps: Sequence[SequenceStep], failures: dict[int, str]) -> Iterator[int]:
    events: list[Event] = []
    toy.listen(events.append)
    yield _START_US
    for index, step in enumerate(steps):
        if not isinstance(step, Call):
            yield min(step, MAX_PAUSE_US)
            continue
        events.clear()
        try:
            step.run(toy)
        except Exception as error:
            failures[index] = f"{step.title}: {_cause(error)}"
        yield _SETTLE_US
        for event in events:
            if isinstance(event, PartFault) and event.part == step.part:
                failures.setdefault(index, f"{step.title}: {event.text} {event.hint}")


def _cause(error: Exception) -> str:
    if isinstance(error, TablewireError):
        return str(error)
    return explain(error) or f"It raised {describe(error)}."

"""Measures what the factory test finds, by running it against each fault of the twin in turn."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from functools import lru_cache, partial
from random import Random
from typing import NamedTuple, TypeVar

from tablewire.drivers.core.qa.results import Verdict
from tablewire.drivers.core.qa.steps import BUS
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.core.unit import Unit
from tablewire.drivers.sim.faults import Fault, FaultClass, declared_class
from tablewire.drivers.sim.twin import Twin
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.simulated.reach import Reach
from tablewire.firmware_bridge.factory.simulated.testing import try_twin
from tablewire.firmware_bridge.util.processes import MAX_JOBS, process_pool

# For the faults of wires, and those of a plug-in that declares no class. The first match decides.
_CLASS_WORDS = {
    FaultClass.SHORTED: "shorted-to",
    FaultClass.SWAPPED: "swapped-with",
    FaultClass.INTERRUPT: "interrupt",
    FaultClass.MAGNET: "magnet|off-centre",
    FaultClass.OPTICAL: "(dead|dim|weak)-(emitter|sensor)|-(dead|dim|covered)$|faded",
    FaultClass.OPEN: "^open",
    FaultClass.STUCK: "^stuck|hung",
    FaultClass.WORN: "worn",
    FaultClass.INTERMITTENT: "intermittent|reset|stopped",
    FaultClass.NOISE: "noisy|spikes|false-readings|sun",
    FaultClass.MISSING: "missing|unplugged",
    FaultClass.WRONG_ADDRESS: "wrong-address",
    FaultClass.WRONG_CHIP: "wrong|firmware|slow",
    FaultClass.DEAD: "dead|silent",
}

NOT_MODELLED = (
    "shorts to a supply, to SDA or SCL, or between pins that are not neighbours",
    "resistive joints and leakage",
    "wrong values of resistors and capacitors",
    "a sagging supply",
    "heat, damp and ageing",
    "mechanical fit and looks",
)
T = TypeVar("T")
R = TypeVar("R")

_load_once = lru_cache(maxsize=1)(load_unit)
MAX_SEEDS = 3  # for one fault, while they fail without it
WHOLE_GOOD_UNITS = 3  # that must pass the whole test before any test is shortened


def class_of(twin: Twin, fault: Fault) -> FaultClass:
    """The class that the part's model declares, or else a guess from the fault's name."""
    holder = twin.holder(fault.part, fault.name)
    if holder and (declared := declared_class(holder, fault.name)):
        return declared
    guesses = (each for each, words in _CLASS_WORDS.items() if re.search(words, fault.name))
    return next(guesses, FaultClass.OTHER)


def on_cores(
    work: Callable[[Unit, T], R], unit: Unit, tasks: Sequence[T], jobs: int | None
) -> Iterator[R]:
    """Each process reads the unit file itself, as a kind from a `.py` file cannot be pickled."""
    jobs = min(jobs or os.cpu_count() or 1, MAX_JOBS, len(tasks))
    if jobs <= 1:
        yield from (work(unit, task) for task in tasks)
        return
    pool = process_pool(jobs)
    try:
        yield from pool.map(partial(_work_there, work, unit.source), tasks)
    except BrokenExecutor as error:
        raise TablewireError(
            "A process that ran tests was ended, perhaps for lack of memory. Try --jobs 1."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _work_there(work: Callable[[Unit, T], R], source: str, task: T) -> R:
    return work(_load_once(source), task)


class Case(NamedTuple):
    fault: Fault
    parts: tuple[str, ...]  # the fault's, or both of a pair
    seeds: tuple[int, ...]
    untouched: frozenset[str] = frozenset()  # the parts that a short test does not operate


class Attempt(NamedTuple):
    fault: Fault
    seed: int
    detected: bool
    located: bool
    false_failures: int  # seeds that were passed over, as their good unit failed
    got: str  # the first suspect, or else the outcome


def cases_of(unit: Unit, seed: int) -> list[Case]:
    twin = build_twin(unit)
    faults = twin.faults()
    seeds = iter(Random(seed).sample(range(2**31), MAX_SEEDS * len(faults)))
    cases = []
    for fault in faults:
        joints = twin.harness.joints.get(fault.part)
        wiring = joints.wiring_faults.get(fault.name) if joints else None
        parts = (fault.part, wiring.other_part) if wiring and wiring.other_part else (fault.part,)
        cases.append(Case(fault, parts, tuple(next(seeds) for _ in range(MAX_SEEDS))))
    return cases


def shortened(unit: Unit, cases: Sequence[Case]) -> list[Case]:
    """The same cases, each with the parts that its fault cannot touch."""
    reach = Reach(unit)
    return [case._replace(untouched=reach.untouched(case.parts)) for case in cases]


def attempt(unit: Unit, case: Case, room: str | None = None) -> Attempt:
    """A failure counts only on a unit and with an operator that pass without the fault.

    Whatever a short test does not settle is left to the whole one, which `qa run` can repeat.
    """
    if case.untouched and (settled := short_attempt(unit, case, room)):
        return settled
    for failures, seed in enumerate(case.seeds):
        if try_twin(unit, seed, room=room).outcome == "pass":
            verdict = try_twin(unit, seed, [case.fault.spec], room=room)
            return _judge(case, seed, verdict, failures)
    return Attempt(case.fault, case.seeds[0], False, False, MAX_SEEDS, "good units fail")


def short_attempt(unit: Unit, case: Case, room: str | None = None) -> Attempt | None:
    """The attempt, if the good unit passes, and the faulty one fails in the faulty parts alone.

    Another part's failure shows that the fault spreads, perhaps to parts that were left out.
    """
    seed = case.seeds[0]
    test = partial(try_twin, unit, seed, room=room, hands_off=case.untouched)
    if test().outcome != "pass":
        return None
    verdict = test([case.fault.spec])
    result = _judge(case, seed, verdict, 0)
    failed = {step.part for step in verdict.steps if step.status == "fail" and not step.repeated}
    return result if result.located and failed <= {*case.parts, BUS} else None


def _judge(case: Case, seed: int, verdict: Verdict, false_failures: int) -> Attempt:
    detected = verdict.outcome == "fail"
    got = verdict.suspects[0] if detected and verdict.suspects else verdict.outcome
    return Attempt(case.fault, seed, detected, detected and got in case.parts, false_failures, got)


def measure_coverage(
    unit: Unit, seed: int, jobs: int | None = None, room: str | None = None, full: bool = False
) -> Iterator[Attempt]:
    """The attempts, in the order of the faults. The number of jobs changes none of them.

    A step that fails good units spoils every fault's test, so such a unit is measured in full.
    """
    cases = cases_of(unit, seed)
    short = cases if full else shortened(unit, cases)
    seeds = [case.seeds[0] for case in short if case.untouched][:WHOLE_GOOD_UNITS]
    if all(try_twin(unit, each, room=room).outcome == "pass" for each in seeds):
        cases = short
    return on_cores(partial(attempt, room=room), unit, cases, jobs)

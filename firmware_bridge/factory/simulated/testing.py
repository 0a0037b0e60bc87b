"""One factory test of one simulated unit."""

from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import AbstractContextManager
from random import Random

from tablewire.drivers.core.diagnostics.hangs import watching_for_hangs
from tablewire.drivers.core.qa.results import Verdict
from tablewire.drivers.core.qa.steps import Step
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.core.unit import Unit
from tablewire.drivers.sim.faults import Fault
from tablewire.drivers.sim.twin import Twin
from tablewire.firmware_bridge.factory.simulated.operator import SimOperator
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.runtime.selftest.plan import plan_for
from tablewire.firmware_bridge.runtime.selftest.runner import Operator, PlanRunner

# Shows a twin to a person for the length of its test, in place of the simulated operator.
Practice = Callable[[Toy, Twin], AbstractContextManager[Operator]]


def try_twin(
    unit: Unit,
    seed: int,
    faults: Iterable[str] = (),
    observers: Sequence[Operator] = (),
    speed: float | None = None,
    room: str | None = None,
    practice: Practice | None = None,
    hands_off: Container[str] = (),
) -> Verdict:
    """Test a twin with these faults. It watches for hangs itself, as it may run in a pool."""
    twin = build_twin(unit, seed, faults, room=room, speed=speed)
    with watching_for_hangs(), open_unit(unit, sim=twin, calibrated=False).toy as toy:
        plan = plan_for(unit, hands_off)
        if practice:  # a person could learn seeded codes
            with practice(toy, twin) as person:
                return PlanRunner(toy, plan, [*observers, person]).run()
        operator, codes = SimOperator(toy, twin), twin.random("codes")
        seeds = _StepSeeds(seed, operator=operator.random, codes=codes)
        return PlanRunner(toy, plan, [*observers, seeds, operator], codes).run()


class _StepSeeds(Operator):
    """Seeds each manual step afresh, so that its codes and slips do not depend on other steps."""

    def __init__(self, seed: int, **randoms: Random) -> None:
        self._seed = seed
        self._randoms = randoms

    def begin(self, run: PlanRunner, number: int, step: Step) -> None:
        if step.stage == "hands":
            for purpose, random in self._randoms.items():
                random.seed(ascii(f"{self._seed}/{purpose}/{step.part}/{step.name}"))


class Batch:
    """A simulated production batch, in which a percentage of the units has a random fault."""

    def __init__(self, faults: Sequence[Fault], bad_percent: float, seed: int) -> None:
        self.injected: dict[str, str] = {}  # each bad unit's fault, by serial
        self._faults, self._bad_percent, self._seed = faults, bad_percent, seed

    def faults_of(self, serial: str) -> list[str]:
        """Return the faults for one test. A bad unit that is tested again has been repaired."""
        random = Random(f"batch/{self._seed}/{serial}")
        if serial in self.injected or random.random() * 100 >= self._bad_percent:
            return []
        self.injected[serial] = random.choice(self._faults).spec
        return [self.injected[serial]]

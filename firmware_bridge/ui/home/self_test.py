"""The test of the parts: the factory's steps that a parent can do, with nothing stored."""

import dataclasses
import re
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from functools import partial

from tablewire.drivers.core.calibration import Instruction
from tablewire.drivers.core.color import Color
from tablewire.drivers.core.driver import Driver, ScreenDriver
from tablewire.drivers.core.events import Event, Gap, PartFault, Recovered
from tablewire.drivers.core.qa.results import StepResult, Verdict
from tablewire.drivers.core.qa.steps import BUS, Probe, Question, Step, Steps
from tablewire.drivers.core.unit import QaSettings, Unit
from tablewire.firmware_bridge.play.input.menus import Item
from tablewire.firmware_bridge.play.input.roles import SCREEN
from tablewire.firmware_bridge.runtime.selftest.plan import plan_for
from tablewire.firmware_bridge.runtime.selftest.runner import OFFER_REPEAT, Operator, PlanRunner
from tablewire.firmware_bridge.ui.home.panel import Panel

_TIMEOUT_US = 20_000_000
_DISPLAY_US, _SETTLE_US = 2_500_000, 1_000_000


def check_parts(panel: Panel, only: str | None) -> list[str]:
    """Test every part, or `only` one, on a newly opened toy. Returns the messages to show."""
    unit, operator = panel.toy.unit, _PanelOperator(panel)
    run = PlanRunner(panel.toy, _plan(unit, only, operator.needs_keys), [operator])
    panel.on_leave = partial(run.abort, "Stopped.")
    verdict = run.run()
    timed_out = any(step.status == "timeout" for step in verdict.steps)
    if verdict.outcome == "aborted" and verdict.reason != "Stopped." and not timed_out:
        raise KeyboardInterrupt  # the run took it for its own
    names = [only] if only else list(unit.parts)
    return list(_report(verdict, run, names, operator.needs_keys))


class _PanelOperator(Operator):
    def __init__(self, panel: Panel) -> None:
        self.needs_keys: set[str] = set()  # parts with a step that only a keyboard can answer
        self._panel = panel
        self._title = self._part = ""

    def begin(self, run: PlanRunner, number: int, step: Step) -> None:
        by_hand = [at for at, each in enumerate(run.plan) if each.stage == "hands"]
        self._title, self._part = "Test", step.part
        if number in by_hand:
            self._title += f" {by_hand.index(number) + 1}/{len(by_hand)}"
        elif step.stage != "after":
            self._panel.show(self._title, "Hands off! The toy is checking itself.")

    def on_request(self, run: PlanRunner, part: str, request: Instruction | Question) -> None:
        panel, text = self._panel, request.text
        items: list[Item] = []
        if isinstance(request, Question):
            items = [(choice, partial(run.answer, choice)) for choice in request.choices]
            if request.action == OFFER_REPEAT:
                text = f"{self._part} did not seem to work."
        elif request.confirm:
            items = [("Done", run.answer)]
        panel.ignored = () if items else {part, *re.findall(r"[\w-]+", text)}
        panel.show(self._title, text, items)

    def end(self, run: PlanRunner, result: StepResult) -> None:
        self._panel.ignored = ()


def _plan(unit: Unit, only: str | None, needs_keys: set[str]) -> list[Step]:
    """A maker's own steps may need the factory's fixture, and a calibration has its own menu."""
    steps: dict[object, Step] = {}
    for at, step in enumerate(plan_for(dataclasses.replace(unit, qa=QaSettings()))):
        if step.stage != "hands":
            steps[at] = step
        elif only not in (None, step.part):
            continue
        elif unit.parts[step.part].role == SCREEN:
            steps[step.part] = step._replace(run=_lights_up)
        elif unit.parts[step.part].CALIBRATION:
            steps[step.part] = step._replace(run=_senses)
        else:
            steps[at] = step._replace(run=partial(_without_keys, step, needs_keys))
    return list(steps.values())


def _lights_up(probe: Probe) -> Steps:
    screen = probe.toy.driver(SCREEN, ScreenDriver)
    assert screen
    yield Instruction("Watch the screen light up.", confirm=False)
    yield _DISPLAY_US
    screen.fill(Color((255, 255, 255)))
    yield _DISPLAY_US
    answer = yield Question("Was all of it lit?", ("Yes", "No"))
    probe.expect("lights up", answer == "Yes", causes=["Its glass or its ribbon is damaged."])


def _senses(probe: Probe) -> Steps:
    def is_sensed(event: Event) -> bool:
        return event.part == probe.part and not isinstance(event, PartFault | Recovered | Gap)

    driver = probe.toy.driver(probe.toy.unit.parts[probe.part].role, Driver)
    assert driver
    driver.want(True)
    try:
        yield _SETTLE_US  # how it lies at first is no sign of life
        yield Instruction(f"Use the {probe.part} as you would in a game.", confirm=False)
        sensed = yield from probe.wait_for(is_sensed, _TIMEOUT_US)
    finally:
        driver.want(False)
    probe.expect("senses", bool(sensed), causes=["Nothing was sensed. Try Calibrate."])


def _without_keys(step: Step, needs_keys: set[str], probe: Probe) -> Steps:
    if not isinstance(steps := step.run(probe), Generator):
        return
    with closing(steps), suppress(StopIteration):
        request = next(steps)
        while not isinstance(request, Question) or request.choices:
            request = steps.send((yield request))
        needs_keys.add(step.part)


def _report(
    verdict: Verdict, run: PlanRunner, names: list[str], needs_keys: set[str]
) -> Iterator[str]:
    causes = {each.suspects[0].part: each.suspects[0].cause for each in verdict.findings}
    results = [each for each in verdict.steps if not each.repeated]
    for each in results:
        if each.status == "fail" and each.part != BUS:
            causes.setdefault(each.part, "")
    closing_steps = {step[:2] for step in run.plan if step.stage == "after"}
    undone = {
        e.part for e in results if e.status != "pass" and (e.part, e.name) not in closing_steps
    }
    undone |= {*verdict.untested, *needs_keys}
    untested = [name for name in names if name in undone and name not in causes]
    working = [name for name in names if name not in undone and name not in causes]
    if not causes and not untested:
        yield f"✓ {names[0]} works." if len(names) == 1 else "✓ Every part works."
        return
    for name, cause in causes.items():
        yield f"✗ {'The wiring' if name == BUS else name} does not work. {cause}"
    if any(each.name == "at rest" and each.status == "fail" for each in results):
        yield "If anything rests on the toy, lift it off and test again."
    if verdict.reason:
        yield verdict.reason if verdict.outcome == "error" else "The test stopped early."
    if working:
        yield f"✓ Working: {', '.join(working)}."
    if untested:
        yield f"Not tested: {', '.join(untested)}."

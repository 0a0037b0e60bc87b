"""A simulated operator, who knows only the station's prompts and the twin's visible outputs."""

import reprlib
from collections.abc import Callable, Generator, Iterable, Iterator
from numbers import Real
from typing import Any, cast

from tablewire.drivers.core.calibration import Instruction, until_bare_yield
from tablewire.drivers.core.diagnostics.plugin_errors import definition_of_function
from tablewire.drivers.core.loop import Task
from tablewire.drivers.core.part import Part
from tablewire.drivers.core.qa.steps import Question, Step
from tablewire.drivers.core.renamed import hook
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.sim.twin import Twin
from tablewire.firmware_bridge.runtime.selftest.runner import (
    OFFER_REPEAT,
    REPEAT,
    Operator,
    PlanRunner,
    describe,
)

# The stated human pace, of someone who has done the test before.
REACH_US = 500_000, 900_000  # to take in an instruction and bring a hand to the part
ANSWER_US = 700_000, 1_200_000  # to give an answer, and then for each further character:
KEY_US = 300_000
CONFIRM_US = 300_000
SLOW_RATE, SLOW_US = 0.04, (1_000_000, 4_000_000)
MISTAKE_RATE = 0.03  # of instructions, where there is a similar part to mistake for the right one


class _WrongResult(Exception):
    """A hook that has returned leaves no frame, so the message names its definition."""

    def __init__(self, function: Callable[..., Any], what: str, value: object, fix: str) -> None:
        super().__init__(f"{definition_of_function(function)}: {what} {reprlib.repr(value)}{fix}.")


class SimOperator(Operator):
    def __init__(self, toy: Toy, twin: Twin) -> None:
        self._parts = toy.unit.parts
        self._twin = twin
        self.random = twin.random("operator")
        self._actions: Generator[int, None, None] | None = None
        self._step: Step | None = None
        self._task = Task(toy.loop)

    def begin(self, run: PlanRunner, number: int, step: Step) -> None:
        self._step = step

    def on_request(self, run: PlanRunner, part: str, request: Instruction | Question) -> None:
        self._start(run, part, request)

    def _let_go(self) -> None:
        if self._actions:
            self._actions.close()  # which lets go of whatever is held

    def _start(self, run: PlanRunner, part: str, request: Instruction | Question) -> None:
        self._let_go()
        self._actions = self._try_to_follow(run, part, request)
        self._task.start(until_bare_yield(self._actions))

    def _try_to_follow(
        self, run: PlanRunner, name: str, request: Instruction | Question
    ) -> Generator[int, None, None]:
        """A hook may be a user's code, and may be missing."""
        try:
            yield from self._follow(run, name, request)
        except NotImplementedError:
            hook = "observe" if isinstance(request, Question) else "perform"
            reason = (
                f"The simulated operator cannot follow '{request.text}': give the step `{hook}`."
            )
            run.toy.loop.post(run.abort_with_error, reason)
        except _WrongResult as error:
            run.toy.loop.post(run.abort_with_error, str(error))
        except Exception as error:
            run.toy.loop.post(run.abort_with_error, describe(error))

    def _follow(
        self, run: PlanRunner, name: str, request: Instruction | Question
    ) -> Generator[int, None, None]:
        random, part, answer = self.random, self._parts.get(name), ""
        yield random.randint(*SLOW_US) if random.random() < SLOW_RATE else 0
        if isinstance(request, Question):
            if request.action == OFFER_REPEAT:
                answer = REPEAT
            else:
                observe = (self._step and self._step.observe) or (part and part.observe)
                if not observe:
                    raise NotImplementedError
                seen = observe(self._twin, request.action, random)
                if isinstance(seen, Generator):
                    seen = yield from _waits(observe, seen)
                if not isinstance(seen, str):
                    fix = ", but the answer must be text"
                    raise _WrongResult(observe, "`observe` answered", seen, fix)
                if request.choices and seen not in request.choices:
                    fix = f", which is not a choice. Answer one of: {', '.join(request.choices)}"
                    raise _WrongResult(observe, "`observe` answered", seen, fix)
                answer = seen
            typed = 0 if request.choices else len(answer)
            yield random.randint(*ANSWER_US) + KEY_US * typed
        else:
            yield random.randint(*REACH_US)
            yield from self._perform(name, request)
            if not request.confirm:
                return
            yield CONFIRM_US
        run.toy.loop.post(run.answer, answer)

    def _perform(self, name: str, instruction: Instruction) -> Iterator[int]:
        if self._step and self._step.perform:
            perform = self._step.perform
            yield from _waits(perform, perform(self._twin, instruction.action) or ())
        elif name in self._parts and instruction.action:
            yield from self._make_mistake(self._parts[name], instruction)
            perform_on_part = hook(self._parts[name], Part.perform)
            yield from _waits(perform_on_part, perform_on_part(self._twin, instruction.action))

    def _make_mistake(self, part: Part, instruction: Instruction) -> Iterator[int]:
        """Now and then, operate a similar part first."""
        alike = [each for each in self._parts.values() if each.kind == part.kind]
        if len(alike) > 1 and not instruction.confirm and self.random.random() < MISTAKE_RATE:
            part = alike[(alike.index(part) + self.random.choice((-1, 1))) % len(alike)]
            yield from _limit_duration(hook(part, Part.perform)(self._twin, instruction.action))
            yield self.random.randint(*REACH_US)


class SimHands(SimOperator):
    """Carries out an instruction when a person asks for it. It never answers or confirms."""

    def __init__(self, toy: Toy, twin: Twin, changed: Callable[[], None]) -> None:
        super().__init__(toy, twin)
        self.part = ""  # that the operator is to attend to
        self._changed = changed
        self._waiting: tuple[PlanRunner, str, Instruction] | None = None

    @property
    def can_perform(self) -> bool:
        return self._waiting is not None

    def perform(self) -> None:
        """On the loop. It acts once for each instruction, since a second go would spoil a hold."""
        if waiting := self._waiting:
            self._waiting = None
            self._start(*waiting)
            self._changed()

    def begin(self, run: PlanRunner, number: int, step: Step) -> None:
        super().begin(run, number, step)
        self.part, self._waiting = step.part if step.stage == "hands" else "", None
        self._changed()

    def on_request(self, run: PlanRunner, part: str, request: Instruction | Question) -> None:
        self._let_go()
        self.part, self._waiting = part or self.part, None
        has_hook = self._step and self._step.perform
        if isinstance(request, Instruction) and (has_hook or (part and request.action)):
            self._waiting = run, part, request
        self._changed()

    def _follow(
        self, run: PlanRunner, name: str, request: Instruction | Question
    ) -> Generator[int, None, None]:
        assert isinstance(request, Instruction)
        yield from self._perform(name, request)

    def _make_mistake(self, part: Part, instruction: Instruction) -> Iterator[int]:
        return iter(())


def _waits(function: Callable[..., Any], waits: object) -> Generator[int, None, Any]:
    """Yield the waits that a hook gave, and return its result."""
    fix = ", but it must yield microseconds to wait"
    if not isinstance(waits, Iterable):
        raise _WrongResult(function, "the hook returned", waits, fix)
    steps = iter(waits)
    try:
        while isinstance(wait_us := next(steps), Real):
            yield cast(int, wait_us)
        raise _WrongResult(function, "the hook yielded", wait_us, fix)
    except StopIteration as end:
        return end.value
    finally:
        if isinstance(steps, Generator):
            steps.close()


def _limit_duration(actions: Iterator[int], max_us: int = 1_000_000) -> Iterator[int]:
    """Stop after `max_us`, since an operator notices a mistake even without a prompt."""
    try:
        for wait_us in actions:
            yield min(wait_us, max_us)
            if (max_us := max_us - wait_us) <= 0:
                return
    finally:
        if isinstance(actions, Generator):
            actions.close()

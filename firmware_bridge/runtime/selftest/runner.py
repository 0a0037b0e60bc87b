"""Runs a test plan on a toy's loop, with an operator."""

import traceback
from collections.abc import AsyncGenerator, Coroutine, Generator, Sequence
from contextlib import suppress
from numbers import Integral
from pathlib import Path
from random import Random, SystemRandom
from typing import Any

import msgspec

from tablewire.drivers.core.calibration import Instruction
from tablewire.drivers.core.diagnostics.hangs import report_interrupt
from tablewire.drivers.core.diagnostics.plugin_errors import safe_repr
from tablewire.drivers.core.events import Event
from tablewire.drivers.core.loop import Task
from tablewire.drivers.core.qa.instrument_calls import Call, InstrumentCalls
from tablewire.drivers.core.qa.messages import error_cause, tr
from tablewire.drivers.core.qa.results import Outcome, Status, StepResult, Verdict
from tablewire.drivers.core.qa.step_values import ProbeError, as_text
from tablewire.drivers.core.qa.steps import Probe, Question, Step, Steps, UntilEvent
from tablewire.drivers.core.sensors import Sample
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.hal.interfaces import PlatformError
from tablewire.errors import HardwareError
from tablewire.firmware_bridge.runtime.selftest.diagnosis import diagnose
from tablewire.firmware_bridge.runtime.selftest.plan import dependencies_of, untested
from tablewire.firmware_bridge.util.plugins import place_of

ANSWER_TIMEOUT_US = 120_000_000  # after this, the operator has walked away
SIMULATED_CALL_US = 10_000  # not zero, or a step that polls a meter for a while would never end
REPEAT, GO_ON = tr("Repeat"), tr("Go on")
OFFER_REPEAT = ("repeat",)
_ABORTED = tr("The operator aborted it.")
_UNANSWERED = tr("The operator did not answer.")
_INTERRUPTED = tr("It was interrupted.")


class Operator:
    """Whoever performs the steps. Its methods run on the loop, as must its `run.answer`."""

    def begin(self, run: "PlanRunner", number: int, step: Step) -> None:
        """The step with this index in `run.plan` starts."""

    def on_request(self, run: "PlanRunner", part: str, request: Instruction | Question) -> None:
        """A question, and an instruction with `confirm`, wait for an answer."""

    def end(self, run: "PlanRunner", result: StepResult) -> None:
        """A step, or one try of it, is over."""


class _Stop(Exception):
    def __init__(self, status: Status, reason: str) -> None:
        self.status = status
        self.reason = as_text(reason)


class _Abandoned(BaseException):
    """The run was dropped in mid-step, as opposed to a step that raises GeneratorExit itself."""


class PlanRunner(Task):
    """The toy must be freshly opened, with no calibration."""

    def __init__(
        self,
        toy: Toy,
        plan: Sequence[Step],
        operators: Sequence[Operator],
        random: Random | None = None,
    ) -> None:
        super().__init__(toy.loop)
        self.toy = toy
        self.plan = plan
        self._operators = operators
        self._random = random or SystemRandom()  # no operator can learn a real unit's codes
        self._clock = toy.loop.clock
        self._start_us = self._clock.now_us()
        self._events: list[Event] = []
        self._samples: list[Sample] = []
        self._results: list[StepResult] = []
        self._unusable: set[str] = set()
        self._calibrations: dict[str, Any] = {}
        self._calls = InstrumentCalls(self._wake_for_call)
        self._awaited: object = None
        self._verdict: Verdict | None = None
        self._stop: _Stop | None = None  # kept here, since a step's `finally` can replace it
        self.steps = self._all_steps()
        toy.listen(self._on_event)
        toy.sample_listeners += (self._samples.append,)

    def run(self) -> Verdict:
        """Run the loop on this thread to the end. Ctrl-C aborts."""
        try:
            self._verdict = verdict = self._run_steps()
        finally:
            failures = self._calls.end_test(self._wait_at_end)
        if not failures:
            return verdict
        reason = as_text(" ".join([verdict.reason, *failures]).strip())
        return msgspec.structs.replace(
            verdict, outcome="error", reason=reason, calibrations={}, calibrated_for={}
        )

    def _run_steps(self) -> Verdict:
        self.timer.after(0)
        stop = _Stop("aborted", _INTERRUPTED)
        try:
            self.toy.loop.run(lambda: self._verdict is not None)
        except KeyboardInterrupt:
            pass
        except BaseException as error:  # in a driver or an operator; a step's is caught in `_try`
            stop = _Stop("error", describe(error))
        with suppress(Exception):  # an operator that has just failed may fail again
            self._resume(stop=stop)
        self.timer.at(None)
        return self._verdict or self._judge(stop)

    def answer(self, text: str = "") -> None:
        """On the loop: the answer to the question, or that the instruction is carried out."""
        request = self._awaited
        if isinstance(request, Question) and request.choices and text not in request.choices:
            return
        if isinstance(request, Instruction | Question):
            self._resume(text)

    def abort(self, reason: str = _ABORTED) -> None:
        """On the loop."""
        self._resume(stop=_Stop("aborted", reason))

    def abort_with_error(self, reason: str) -> None:
        """On the loop: end the test with an error of the station's own."""
        self._resume(stop=_Stop("error", reason))

    def verdict_if_aborted(self, reason: str) -> Verdict:
        """On the loop: what the test has found so far."""
        return self._judge(_Stop("aborted", reason))

    def _on_event(self, event: Event) -> None:
        self._events.append(event)
        if isinstance(self._awaited, UntilEvent):
            self.timer.after(0)

    def _start_call(self, call: Call) -> None:
        if self._clock.REAL_TIME:
            self.timer.after(round(call.timeout_s * 1e6))
            self._calls.start(call)
        else:  # The virtual clock stands still meanwhile, so that a seed repeats exactly.
            self.timer.after(SIMULATED_CALL_US)
            self._calls.start(call)
            call.ended.wait(call.left_s())

    def _wake_for_call(self) -> None:
        """On the worker thread."""
        if self._clock.REAL_TIME:
            self.toy.loop.post(self._on_call_end)

    def _on_call_end(self) -> None:
        if isinstance(self._awaited, Call) and self._awaited.ended.is_set():
            self.timer.after(0)

    def _wait_at_end(self, call: Call) -> None:
        """The loop goes on after the last step, so that an output's time limit still holds."""
        while left_s := call.left_s():
            # Neither a second Ctrl-C nor a failing driver may leave a supply on.
            with suppress(BaseException):
                if self._clock.REAL_TIME:
                    self.toy.loop.run(call.ended.is_set, self.toy.now_us + round(left_s * 1e6))
                else:
                    call.ended.wait(left_s)

    def _on_due(self) -> None:
        if isinstance(self._awaited, Call) and (failure := self._calls.settle()):
            self.abort_with_error(failure)
            return
        unanswered = isinstance(self._awaited, Instruction | Question)
        self._resume(stop=_Stop("timeout", _UNANSWERED) if unanswered else None)

    def _resume(self, answer: str | None = None, stop: _Stop | None = None) -> None:
        if self._verdict:
            return
        self._awaited, self._stop = None, stop
        self._calls.stopping = stop is not None
        try:
            self.advance(answer, stop)
        except _Stop as stopped:
            self._verdict = self._judge(stopped)

    def _on_return(self, result: None) -> None:
        self._verdict = self._judge(None)

    def _on_yield(self, part_and_request: tuple[str, Any]) -> None:
        part, request = part_and_request
        if isinstance(request, Instruction | Question):
            waits = isinstance(request, Question) or request.confirm
            self._awaited = request if waits else None
            self.timer.after(ANSWER_TIMEOUT_US if waits else 0)
            for operator in self._operators:
                operator.on_request(self, part, request)
        elif isinstance(request, Call):
            self._awaited = request
            self._start_call(request)
        else:
            self._awaited = request
            self.timer.after(request if isinstance(request, int) else request.at_most_us)

    def _all_steps(self) -> Generator[tuple[str, Any], Any, None]:
        for number, step in enumerate(self.plan):
            if self._unusable and (blockers := self._blockers(step.part)):
                note = tr("{part} failed before it.", part=min(blockers))
                self._keep(StepResult(*_names(step), "not run", note=as_text(note)))
                continue
            for operator in self._operators:
                operator.begin(self, number, step)
            probe = yield from self._try(step)
            if step.stage == "hands" and self._results[-1].status == "fail":
                text = tr(
                    "{part} failed: {step_text}. Repeat it once?",
                    part=step.part,
                    step_text=step.name,
                )
                if (yield "", Question(text, (REPEAT, GO_ON), OFFER_REPEAT)) == REPEAT:
                    self._results[-1] = msgspec.structs.replace(self._results[-1], repeated=True)
                    probe = yield from self._try(step)
            self._unusable |= probe.unusable
            if probe.calibration is not None:
                self._calibrations[step.part] = msgspec.to_builtins(probe.calibration)

    def _try(self, step: Step) -> Generator[tuple[str, Any], Any, Probe]:
        probe = Probe(self.toy, step.part, self._events, self._samples, self._random, self._calls)
        start_us = self._elapsed_us()
        stop = None
        try:
            yield from self._run_step(step, probe)
        except _Stop as stopped:
            stop = stopped
        except KeyboardInterrupt as interrupt:
            report_interrupt(interrupt)
            stop = _Stop("aborted", _INTERRUPTED)
        except PlatformError as error:
            stop = _Stop("error", str(error))
        except _Abandoned:
            raise GeneratorExit from None
        except BaseException as error:  # sys.exit() too
            stop = _Stop("error", f"{step.name}: {describe(error)}")
        stop = stop or self._stop
        passed = all(each.passed for each in probe.measurements)
        status = stop.status if stop else "pass" if passed else "fail"
        times_s = start_us / 1e6, (self._elapsed_us() - start_us) / 1e6
        note = stop.reason if stop else ""
        self._keep(StepResult(*_names(step), status, *times_s, tuple(probe.measurements), note))
        if stop:
            raise stop
        return probe

    def _run_step(self, step: Step, probe: Probe) -> Generator[tuple[str, Any], Any, None]:
        try:
            try:
                yield from _as_part(step.part, _start(step, probe))
            except HardwareError as error:  # a chip that stops answering, or a refused calibration
                if isinstance(error, PlatformError) or self._calls.failure_of(error):
                    raise
                probe.expect(tr("works"), False, tr("no"), causes=[error_cause(error)])
            if not self._stop:
                yield from _as_part(step.part, self._calls.end_step())
        except BaseException as error:
            if failure := self._calls.failure_of(error):
                raise _Stop("error", failure) from None
            raise

    def _blockers(self, part: str) -> set[str]:
        deeper = (self._blockers(each) for each in dependencies_of(self.toy.unit, part))
        return (self._unusable & {part}).union(*deeper)

    def _keep(self, result: StepResult) -> None:
        self._results.append(result)
        for operator in self._operators:
            operator.end(self, result)

    def _elapsed_us(self) -> int:
        return self._clock.now_us() - self._start_us

    def _judge(self, stop: _Stop | None) -> Verdict:
        match self._results:
            case [*_, first, second] if first.repeated and second.status not in ("pass", "fail"):
                # A repeat that was cut short does not clear the failure that led to it.
                self._results[-2] = msgspec.structs.replace(first, repeated=False)
        done = {(each.part, each.name) for each in self._results}
        left = [StepResult(*each, "not run") for each in map(_names, self.plan) if each not in done]
        steps = (*self._results, *left)
        counted = [each for each in steps if not each.repeated]
        outcome: Outcome = "pass" if all(each.status == "pass" for each in counted) else "fail"
        if stop:
            outcome = "error" if stop.status == "error" else "aborted"
        calibrations = self._calibrations if outcome == "pass" else {}
        return Verdict(
            outcome,
            steps,
            diagnose(counted, self.toy.unit),
            self._elapsed_us() / 1e6,
            stop.reason if stop else "",
            calibrations,
            {name: dict(self.toy.unit.parts[name].calibrated_for()) for name in calibrations},
            untested(self.toy.unit, self.plan),
        )


def describe(error: BaseException) -> str:
    """An exception's place and cause, as one sentence."""
    if isinstance(error, ProbeError):
        return as_text(f"{_caller(error)}{error}.")
    return as_text(f"{place_of(error)}: {safe_repr(error)}.")


def _caller(error: ProbeError) -> str:
    """The line that called the probe, since the probe's own lines would help nobody."""
    places = [
        f"{Path(frame.f_code.co_filename).name}, line {line}: "
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith(
            (f"{__package__}.", "tablewire.drivers.core.")
        )
    ]
    return places[-1] if places else ""


def _names(step: Step) -> tuple[str, str]:
    return as_text(step.part), as_text(step.name)


def _start(step: Step, probe: Probe) -> Steps | None:
    """A plain function has run to its end when this returns."""
    steps: object = step.run(probe)
    if isinstance(steps, Coroutine):
        steps.close()
    if isinstance(steps, Coroutine | AsyncGenerator):  # it would pass without having run
        raise ProbeError("A step cannot be `async`. Use `yield` to wait")
    return steps if isinstance(steps, Generator) else None


def _as_part(part: str, steps: Steps | None) -> Generator[tuple[str, Any], Any, None]:
    """The step's requests, each with the part that it is about."""
    if steps is None:
        return
    answer = None
    try:
        while True:
            request = steps.send(answer)
            while not isinstance(request, Integral | UntilEvent | Call | Instruction | Question):
                wrong = TypeError("yield whole microseconds, an Instruction or a Question")
                request = steps.throw(wrong)
            try:
                answer = yield part, int(request) if isinstance(request, Integral) else request
            except GeneratorExit:
                raise _Abandoned from None
    except StopIteration:
        return
    finally:
        steps.close()

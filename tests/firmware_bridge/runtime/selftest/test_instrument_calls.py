"""Blocking calls in steps, on the virtual clock and in real time."""

import dataclasses
import signal
import subprocess
import sys
import threading
from functools import partial
from random import Random

import pytest

from support.factory import verdict_of, write_step
from tablewire import HardwareError, Press, Question, Step
from tablewire.drivers.core.diagnostics import hangs
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.hal.real import RealBackend
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.runtime.selftest.runner import REPEAT, Operator, PlanRunner

WAIT_S = 20  # for what must happen, however busy the machine is
UNIT = """
[parts.left]
kind = "switch"
pin = "GPIO17"
[parts.right]
kind = "switch"
pin = "GPIO27"
[parts.latch]
kind = "output"
pin = "GPIO5"
longest_on_ms = 30
"""


class Bench(Operator):
    """Runs steps on a twin, and logs what the instruments are told."""

    def __init__(self, unit, live):
        self.unit, self.live, self.log = unit, live, []
        self.release = threading.Event()

    def test(self, *steps, stage="rest"):
        plan = [Step("left", f"step {at}", stage, step) for at, step in enumerate(steps)]
        self.twin = build_twin(self.unit, live=self.live)
        with Toy(self.unit, self.twin) as self.toy:
            self.run = PlanRunner(self.toy, plan, [self], Random(0))
            return self.run.run()

    def on_request(self, run, part, request):
        if REPEAT in request.choices:
            run.toy.loop.post(run.answer, REPEAT)

    def send(self, command):
        self.log.append(command)

    def hang(self):
        self.release.wait(WAIT_S)

    def abort(self):
        self.toy.loop.post(self.run.abort)

    def power_up(self, probe):
        probe.after_test(self.send, "off")
        yield from probe.call(self.send, "on")

    def recover(self):
        """Let a hung call return, and wait for its thread to end."""
        hung = [each for each in threading.enumerate() if each.name == "instruments"][:-1]
        self.release.set()
        for thread in hung:
            thread.join(WAIT_S)


@pytest.fixture(scope="module")
def unit(tmp_path_factory):
    path = tmp_path_factory.mktemp("instruments") / "unit.toml"
    path.write_text(UNIT)
    return load_unit(str(path))


@pytest.fixture(params=["virtual", "real time"])
def bench(request, unit):
    yield (bench := Bench(unit, live=request.param == "real time"))
    bench.recover()


in_real_time = pytest.mark.parametrize("bench", ["real time"], indirect=True)
on_the_virtual_clock = pytest.mark.parametrize("bench", ["virtual"], indirect=True)


def throw(error):
    raise error


def test_calls_give_their_results_from_one_thread_that_is_not_the_loops(bench):
    threads = set()

    def step(probe):
        threads.add((yield from probe.call(threading.current_thread)))
        probe.after_test(lambda: threads.add(threading.current_thread()))
        probe.measure("volts", (yield from probe.call(float, "3.3")), low=3)

    verdicts = [bench.test(step, step) for _ in range(2)]

    assert [each.steps[1].measurements[0].value for each in verdicts] == [3.3, 3.3]
    assert len(threads) == 1 and threading.current_thread() not in threads


@pytest.mark.parametrize("error", [OSError("gone"), HardwareError("gone"), SystemExit(0)])
def test_an_instruments_exception_is_the_stations_error_at_the_steps_line(bench, error):
    def step(probe):
        yield from probe.call(throw, error)

    verdict = bench.test(step)

    assert (verdict.outcome, verdict.findings) == ("error", ())
    line = step.__code__.co_firstlineno + 1
    assert f"test_instrument_calls.py, line {line}: the call raised {error!r}" in verdict.reason


def test_a_step_may_catch_the_exception_and_try_again(bench):
    def step(probe):
        try:
            yield from probe.call(float, "busy")
        except ValueError:
            yield from probe.call(bench.send, "again")

    assert (bench.test(step).outcome, bench.log) == ("pass", ["again"])


def test_clean_ups_run_latest_first_at_the_end_of_their_step_or_test(bench):
    def first(probe):
        yield from bench.power_up(probe)
        probe.after_step(bench.send, "open relay 1")
        probe.after_step(bench.send, "open relay 2")

    verdict = bench.test(first, lambda probe: probe.call(bench.send, "read"))

    assert verdict.outcome == "pass"
    assert bench.log == ["on", "open relay 2", "open relay 1", "read", "off"]


def test_a_step_is_cleaned_up_before_it_is_repeated(bench):
    def step(probe):
        probe.after_step(bench.send, "off")
        yield from probe.call(bench.send, "on")
        raise HardwareError("The chip is silent.")

    assert bench.test(step, stage="hands").outcome == "fail"
    assert bench.log == ["on", "off", "on", "off"]


@on_the_virtual_clock
@pytest.mark.parametrize(
    ("ending", "outcome"),
    [
        (lambda bench, probe: [probe.expect("works", False)][:0], "fail"),
        (lambda bench, probe: bench.abort() or [1000], "aborted"),
        (lambda bench, probe: [Question("Is anybody there?")], "aborted"),
        (lambda bench, probe: throw(KeyboardInterrupt()), "aborted"),
        (lambda bench, probe: 1 / 0, "error"),
        (lambda bench, probe: probe.toy.loop.post(throw, OSError("a driver")) or [1000], "error"),
        (lambda bench, probe: probe.call(throw, OSError()), "error"),
    ],
)
def test_however_a_test_ends_it_is_cleaned_up(bench, ending, outcome):
    def step(probe):
        probe.after_step(bench.send, "open relay")
        yield from ending(bench, probe)

    assert bench.test(bench.power_up, step).outcome == outcome
    assert bench.log == ["on", "open relay", "off"]


@in_real_time
def test_an_abort_while_the_supply_is_being_switched_on_switches_it_off_afterwards(bench):
    def switch_on():
        bench.abort()
        bench.hang()
        bench.send("on")

    def step(probe):
        probe.after_test(bench.send, "off")
        try:
            yield from probe.call(switch_on, timeout_s=WAIT_S)
        finally:
            bench.release.set()

    assert (bench.test(step).outcome, bench.log) == ("aborted", ["on", "off"])


@pytest.mark.slow
def test_ctrl_c_during_a_call_and_again_during_the_clean_up_skips_nothing(bench):
    def interrupt():
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    def step(probe):
        probe.after_test(lambda: bench.release.clear() or interrupt() or bench.release.wait(0.05))
        try:
            yield from probe.call(lambda: bench.release.wait(0.05) or interrupt() or bench.hang())
        finally:
            bench.release.set()

    assert (bench.test(bench.power_up, step).outcome, bench.log) == ("aborted", ["on", "off"])


def test_a_hung_call_is_an_error_and_is_named_to_later_tests_until_it_returns(bench):
    def stuck(probe):
        yield from probe.call(lambda: bench.hang() or bench.send("late on"), timeout_s=0.05)

    place = f"test_instrument_calls.py, line {stuck.__code__.co_firstlineno + 1}"
    first = bench.test(bench.power_up, stuck)
    assert (first.outcome, first.findings, bench.log) == ("error", (), ["on", "off"])
    assert f"{place}: the call did not return within 0.05 s" in first.reason

    second = bench.test(bench.power_up)
    assert (second.outcome, bench.log[2:]) == ("error", ["off"])
    assert f"an earlier call, at {place}, has still not returned" in second.reason

    bench.recover()
    assert bench.test(bench.power_up).outcome == "pass"
    assert bench.log[3:] == ["late on", "off", "on", "off"]


@pytest.mark.parametrize("when", ["after_step", "after_test"])
@pytest.mark.parametrize("hangs", [False, True])
def test_a_clean_up_that_fails_is_never_a_pass_and_the_others_still_run(bench, when, hangs):
    def step(probe):
        probe.calibration = {"offset": 1}
        clean_up = bench.hang if hangs else partial(throw, OSError())
        getattr(probe, when)(clean_up, timeout_s=0.05 if hangs else WAIT_S)

    verdict = bench.test(bench.power_up, step)

    assert (verdict.outcome, verdict.calibrations, bench.log) == ("error", {}, ["on", "off"])
    assert "the clean-up" in verdict.reason and "Check that the supplies are off" in verdict.reason


def test_a_call_in_finally_is_still_made_at_an_abort_and_the_step_is_told_the_right_way(bench):
    def step(probe):
        try:
            bench.abort()
            yield WAIT_S * 1_000_000
        finally:
            yield from probe.call(bench.send, "off")

    verdict = bench.test(step)

    assert (verdict.outcome, bench.log) == ("error", ["off"])
    assert "probe.after_step" in verdict.reason


@on_the_virtual_clock
@pytest.mark.parametrize(
    ("mistake", "fix"),
    [
        (lambda probe: [probe.call(print)][:0], "Put `yield from` before it"),
        (lambda probe: probe.call("3.3"), "'3.3' is not a function"),
        (lambda probe: probe.after_test(None), "None is not a function"),
        (lambda probe: probe.call(lambda: (yield)), "Give a plain one"),
        (lambda probe: probe.call(print, timeout_s=0), "Give more than 0"),
        (lambda probe: probe.call(print, timeout_s=float("nan")), "Give more than 0"),
        (lambda probe: probe.call(print, timeout_s=None), "Give one real number"),
    ],
)
def test_a_mistaken_call_names_its_line_and_the_fix(bench, mistake, fix):
    verdict = bench.test(mistake)

    assert verdict.outcome == "error" and fix in verdict.reason
    assert f"test_instrument_calls.py, line {mistake.__code__.co_firstlineno}" in verdict.reason


@in_real_time
@pytest.mark.slow
def test_every_press_during_a_slow_call_is_sensed_in_order_before_it_returns(bench):
    parts, sensed = ["left", "right", "right", "left"], threading.Semaphore(0)

    def slow_reading():
        for part in parts:
            for move in bench.twin.parts[part].press, bench.twin.parts[part].release:
                bench.toy.loop.post(bench.twin.after, 100_000, move)
                assert sensed.acquire(timeout=WAIT_S)

    def step(probe):
        yield 100_000
        probe.toy.listen(lambda e: type(e).__name__ in ("Press", "Release") and sensed.release())
        yield from probe.call(slow_reading, timeout_s=WAIT_S)
        bench.log += [event.part for event in probe.events if isinstance(event, Press)]

    assert (bench.test(step).outcome, bench.log) == ("pass", parts)


@in_real_time
def test_an_outputs_time_limit_holds_during_the_last_clean_up(bench):
    def step(probe):
        probe.toy.part("latch").on()
        bench.twin.wire("GPIO5").watch(lambda *_: bench.release.set())
        probe.after_test(bench.hang, timeout_s=WAIT_S / 2)

    assert bench.test(step).outcome == "pass"


@pytest.mark.slow
def test_a_slow_call_changes_no_simulated_record_and_is_no_hang(tmp_path, mocker):
    mocker.patch.object(hangs, "HANG_S", 0.3)
    warn = mocker.patch.object(hangs, "_warn")
    lines = "until_us = probe.now_us + 20_000", "while probe.now_us < until_us:"
    verdicts = []
    for seconds in 0, 0.5:
        (folder := tmp_path / str(seconds)).mkdir()
        call = f"    yield from probe.call(time.sleep, {seconds})"
        verdicts.append(verdict_of(write_step(folder, *lines, call, top="import time")))

    assert verdicts[0] == verdicts[1] and verdicts[0].steps[-1].length_s == 0.02
    warn.assert_not_called()


def test_only_the_twin_is_simulated(bench):
    def step(probe):
        bench.send(probe.simulated)

    bench.test(step)
    with Toy(dataclasses.replace(bench.unit, parts={}), RealBackend("auto")) as toy:
        PlanRunner(toy, [Step("", "asks", "rest", step)], []).run()

    assert bench.log == [True, False]


@pytest.mark.slow
def test_a_call_that_never_returns_does_not_keep_the_process_from_exiting(tmp_path):
    call = "yield from probe.call(threading.Event().wait, timeout_s=0.1)"
    unit = write_step(tmp_path, "probe.after_test(print, 'off')", call, top="import threading")
    command = "qa", "run", "--unit", unit, "--serial", "1", "--sim", "--data-dir", tmp_path
    done = subprocess.run(
        [sys.executable, "-m", "tablewire", *command], capture_output=True, text=True, timeout=60
    )

    assert (done.returncode, done.stderr) == (1, "")
    assert "off\n" in done.stdout and "my_steps.py, line 6: the call did not return" in done.stdout

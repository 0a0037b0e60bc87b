"""Whatever a step hands over, and however it ends, there is a verdict and a readable record."""

import csv
import io
import json
import sys
from contextlib import closing
from decimal import Decimal
from enum import Enum, IntFlag
from fractions import Fraction
from math import inf, nan

import numpy as np
import pytest
from hypothesis import example, given, strategies as st

from support.factory import write_step
from support.records import a_record
from tablewire.drivers.core.qa.results import Measurement, StepResult, Verdict
from tablewire.drivers.core.qa.steps import Question, Step
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.core.toy import Toy
from tablewire.errors import HardwareError
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.records import Records, codec
from tablewire.firmware_bridge.factory.testing import save_record
from tablewire.firmware_bridge.runtime.selftest.runner import Operator, PlanRunner

UNIT = load_unit("console")
Status = IntFlag("Status", {"READY": 4})
Symbol = Enum("Symbol", {"VOLT": "V"})


def stored_verdict(step, *operators):
    with Toy(UNIT, build_twin(UNIT)) as toy:
        verdict = PlanRunner(toy, [Step("chip", "check", "after", step)], operators).run()
    return codec.decode(codec.encode(a_record(verdict=verdict))).verdict


def measured(step):
    [measurement] = stored_verdict(step).steps[0].measurements
    return measurement


@pytest.mark.parametrize(
    ("value", "text", "passed"),
    [
        (16000123, "16000123", False),
        (10.000000001, "10.000000001", False),
        (inf, "inf", False),
        (nan, "nan", False),
        (-1e308, "-1e+308", False),
        (2**53 + 1, "9007199254740993", False),
        (10**400, "1" + "0" * 400, False),
        (np.float32(0.5), "0.5", True),
        (np.uint64(2**64 - 1), "18446744073709551615", False),
        (np.array(2.5), "2.5", True),
        (np.True_, "1", True),
        (Decimal("3.3"), "3.3", True),
        (Fraction(1, 4), "0.25", True),
        (Status.READY, "4", True),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_number_is_stored_as_it_was_judged(value, text, passed):
    found = measured(lambda probe: probe.measure("v", value, np.int8(0), Decimal(10), Symbol.VOLT))
    assert (str(found), found.passed) == (f"v {text} V (at least 0, at most 10)", passed)


@given(st.floats() | st.integers(-(2**1100), 2**1100), st.none() | st.integers(-(2**70), 2**70))
@example(9.9e37, None)
@example(2**63 + 1, 2**63 + 1)
def test_any_number_and_limit_come_back_exactly(value, high):
    found = measured(lambda probe: probe.measure("v", value, -inf, high))
    assert found.value == value or (found.value != found.value and value != value)
    assert (found.low, found.high, found.found) == (None, high, "")


@pytest.mark.parametrize(
    ("holds", "passed"),
    [(4, True), (0, False), (None, False), (np.False_, False), ([object()], True), (b"", False)],
)
def test_a_condition_is_stored_as_a_yes_or_no(holds, passed):
    found = measured(lambda probe: probe.expect("ready", holds))
    assert found.value is found.passed is passed


@pytest.mark.parametrize(
    ("thing", "text"),
    [(0x58, "88"), (b"\xff", r"b'\xff'"), ("a\0\udcff", r"a\x00\udcff"), (np.str_("é"), "é")],
)
def test_words_are_stored_as_text_and_one_cause_needs_no_list(thing, text):
    found = measured(lambda probe: probe.expect(thing, False, thing, thing))
    assert [found.name, found.found, *(each.cause for each in found.suspects)] == [text] * 3


@pytest.mark.parametrize(
    "step",
    [
        lambda probe: probe.measure("v", None),
        lambda probe: probe.measure("v", "3.3"),
        lambda probe: probe.measure("v", b"3"),
        lambda probe: probe.measure("v", np.complex128(1j)),
        lambda probe: probe.measure("v", np.zeros(2)),
        lambda probe: probe.measure("v", Symbol.VOLT),
        lambda probe: probe.measure("v", 10**5000),
        lambda probe: probe.measure("v", 1, high=nan),
        lambda probe: probe.measure("v", 1, high=10**400),
        lambda probe: probe.measure("v", 1, low=2, high=0),
        lambda probe: probe.expect("v", np.zeros(2)),
        lambda probe: probe.expect("v", probe.wait_for(bool, 1000)),
    ],
)
def test_what_cannot_be_judged_is_an_error_at_the_steps_own_line(step):
    verdict = stored_verdict(step)
    assert verdict.outcome == "error"
    assert f"test_step_values.py, line {step.__code__.co_firstlineno}: The" in verdict.reason
    assert "'v'" in verdict.reason


class Unprintable(Exception):
    def __repr__(self):
        raise ValueError


ENDINGS = [
    (SystemExit(0), "error"),
    (GeneratorExit(), "error"),
    (BaseException("\udcff"), "error"),
    (StopIteration(), "error"),
    (Unprintable(), "error"),
    (KeyboardInterrupt(), "aborted"),
    (HardwareError("This user may not open \0\udcff"), "fail"),
]


@pytest.mark.parametrize(("error", "outcome"), ENDINGS, ids=lambda each: type(each).__name__)
@pytest.mark.parametrize("waits", [False, True])
def test_a_step_that_raises_keeps_what_it_measured(error, outcome, waits):
    def at_once(probe):
        probe.measure("v", 1)
        raise error

    def later(probe):
        yield np.int64(1000)
        at_once(probe)

    verdict = stored_verdict(later if waits else at_once)
    assert (verdict.outcome, verdict.steps[0].measurements[0].value) == (outcome, 1)


class Aborts(Operator):
    def on_request(self, run, part, request):
        run.toy.loop.post(run.abort)


@pytest.mark.parametrize(
    ("error", "outcome"),
    [(SystemExit(0), "error"), (GeneratorExit(), "aborted"), (HardwareError("gone"), "aborted")],
)
def test_an_error_while_a_step_cleans_up_does_not_undo_an_abort(error, outcome):
    def step(probe):
        try:
            yield Question("Colour?")
        finally:
            raise error

    assert stored_verdict(step, Aborts()).outcome == outcome


def test_a_crash_outside_the_step_lets_it_clean_up_and_keeps_what_it_measured():
    def step(probe):
        try:
            probe.toy.loop.post(sys.exit, 0)
            yield 1000
        finally:
            probe.expect("cleans up", True)

    verdict = stored_verdict(step)
    assert (verdict.outcome, verdict.steps[0].measurements[0].name) == ("error", "cleans up")


def test_an_async_step_does_not_pass_without_running():
    async def step(probe):
        probe.expect("works", False)

    assert "async" in stored_verdict(step).reason


def test_results_that_cannot_be_stored_leave_a_record_of_the_error(tmp_path):
    step = StepResult("chip", "check", "pass", measurements=(Measurement("v", 4, 4),))
    with closing(Records(tmp_path)) as records:
        shown = save_record(a_record(verdict=Verdict("pass", (step,), (), 1)), records)
        assert (shown.verdict.outcome, list(records.find())) == ("error", [shown])


def test_a_station_goes_on_after_a_step_exits(cli, tmp_path):
    words = "qa", "station", "--sim", "--unit", write_step(tmp_path, "sys.exit(0)")
    lines = cli.json(*words, typed="A1\nA2\n", status=1)
    assert [each["outcome"] for each in lines] == ["error", "error"]
    assert cli("qa", "export", "--simulated", "--format", "openhtf").stdout.count("\n") == 2


@pytest.mark.parametrize("ending", ["sys.exit(0)", "raise GeneratorExit", "raise BaseException"])
def test_a_file_of_steps_that_exits_as_it_loads_is_refused_every_time(cli, tmp_path, ending):
    unit = write_step(tmp_path, "pass", top=ending)
    for _ in range(2):
        result = cli("qa", "run", "--sim", "--serial", "A1", "--unit", unit)
        assert (result.exit_code, "my_steps.py, line 3" in result.stderr) == (2, True)


@pytest.mark.slow
def test_every_format_shows_the_value_that_was_judged(cli, tmp_path):
    values = ["inf", "-inf", "nan", "16000123", "9007199254740993", "1e+308", "1e+30", "9" * 400]
    lines = [f"probe.measure('v{n}', {each}, 15999901, 16000101)" for n, each in enumerate(values)]
    unit = write_step(tmp_path, *lines, "probe.measure('open', inf, 1, sys.float_info.max)")
    printed = cli("qa", "run", "--sim", "--serial", "A1", "--unit", unit, "--json").stdout
    for line in printed.splitlines():
        json.loads(line, parse_constant=pytest.fail)

    def export(form):
        return cli("qa", "export", "--simulated", "--format", form).stdout

    rows = {row["measurement"]: row["value"] for row in csv.DictReader(io.StringIO(export("csv")))}
    phase = json.loads(export("openhtf"), parse_constant=pytest.fail)["phases"][-1]
    cli("qa", "report", "--simulated", "--serial", "A1", "--out", tmp_path / "report.html")
    junit, page = export("junit"), (tmp_path / "report.html").read_text(encoding="utf-8")
    for n, text in enumerate(values):
        assert rows[f"v{n}"].removesuffix(".0") == text
        assert str(phase["measurements"][f"v{n}"]["measured_value"]).removesuffix(".0") == text
        words = f"v{n} {text} (at least 15999901, at most 16000101)"
        assert words in junit and words in page
    assert "≥ 15999901, ≤ 16000101" in page

import pytest

from support.factory import told, verdict_of
from tablewire.drivers.core.qa.steps import Question, Step
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.core.toy import Toy
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.runtime.selftest.runner import GO_ON, REPEAT, Operator, PlanRunner

UNIT = "watch-your-step"


@pytest.mark.parametrize("seed", range(3))
def test_a_good_unit_passes_within_a_minute(seed):
    verdict = verdict_of(UNIT, seed=seed)
    assert (verdict.outcome, verdict.findings) == ("pass", ())
    assert verdict.length_s < 60


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("tile3a:open", "joint is open"),
        ("tile3a:stuck", "jammed"),
        ("tile3a:worn", "worn"),
        ("select:intermittent", "loose"),
        ("select:spikes", "interference"),
        ("far:missing", "no power"),
        ("far:wrong-address", "0x25"),
        ("bus:hung", "held low"),
        ("bus:noisy", "pull-ups"),
    ],
)
def test_one_fault_is_one_finding_that_names_its_part_and_cause(fault, words):
    verdict = verdict_of(UNIT, fault)
    assert (verdict.outcome, len(verdict.findings)) == ("fail", 1)
    assert verdict.suspects[0] == fault.split(":")[0]
    assert words in told(verdict)


def test_two_faults_at_once_are_both_found():
    assert verdict_of(UNIT, "near:missing", "tile9b:worn").suspects[:2] == ["near", "tile9b"]


def run_with(react, step):
    class Person(Operator):
        def on_request(self, run, part, request):
            run.toy.loop.post(react, run, request)

    unit = load_unit("console")
    plan = [Step("look", "asks", "hands", step), Step("look", "later", "after", lambda probe: None)]
    with Toy(unit, build_twin(unit)) as toy:
        return PlanRunner(toy, plan, [Person()]).run()


def ask(probe):
    probe.expect("is blue", (yield Question("Colour?")) == "blue")


@pytest.mark.parametrize(
    ("react", "status"), [(lambda run, _: run.abort(), "aborted"), (lambda *_: None, "timeout")]
)
def test_an_abort_or_a_timeout_is_never_a_pass_and_is_recorded_as_what_it_was(react, status):
    verdict = run_with(react, ask)
    assert verdict.outcome == "aborted"
    assert [each.status for each in verdict.steps] == [status, "not run"]


def test_a_mistake_in_a_step_is_the_stations_error():
    verdict = run_with(lambda *_: None, lambda probe: 1 / 0)
    assert (verdict.outcome, "test_runner.py, line" in verdict.reason) == ("error", True)


@pytest.mark.parametrize(
    ("answers", "outcome", "tries"),
    [
        (["red", REPEAT, "blue"], "pass", [("fail", True), ("pass", False)]),
        (["red", REPEAT, "red"], "fail", [("fail", True), ("fail", False)]),
        (["red", GO_ON], "fail", [("fail", False)]),
    ],
)
def test_a_failed_step_can_be_repeated_once_on_the_record(answers, outcome, tries):
    verdict = run_with(lambda run, _: run.answer(answers.pop(0)), ask)
    assert verdict.outcome == outcome
    assert [(each.status, each.repeated) for each in verdict.steps[:-1]] == tries


@pytest.mark.parametrize("when", ["5s", "10s"])
def test_a_switch_that_jams_during_the_test_is_named_as_jammed(when):
    verdict = verdict_of("console", f"select:stuck@{when}", seed=1)
    assert (verdict.outcome, "select" in verdict.suspects) == ("fail", True)
    assert "jammed" in told(verdict)


def test_a_unit_that_failed_after_its_pass_is_said_to_have_failed(cli):
    run = "qa", "run", "--unit", "console", "--serial", "A1", "--sim"
    cli(*run)
    assert "already passed" in cli(*run, "--fault", "menu:open").stderr
    assert "FAILED" in cli(*run).stderr

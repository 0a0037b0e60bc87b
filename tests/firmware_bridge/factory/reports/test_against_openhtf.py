"""Our records beside those that the real OpenHTF writes for like tests."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from support.reported import bounce, record
from tablewire.drivers.core.qa.results import Measurement, StepResult
from tablewire.firmware_bridge.factory.reports import to_openhtf

pytestmark = pytest.mark.slow

UNITS = "s", "µs", "µA", "%", "mm", "mV", "deg"
VARIOUS = (
    Measurement("closes", True, True, found="found"),
    Measurement("free", 1.0, True),
    *(Measurement(unit, 1.0, True, 0.5, 2.0, unit) for unit in UNITS),
)
LIKE = {
    "good": record(
        "good",
        bounce(9.0, repeated=True),
        bounce(1.0),
        StepResult("", "various", "pass", measurements=VARIOUS),
    ),
    "worn": record(
        "worn", bounce(9.0), StepResult("", "later", "not run"), StepResult("", "last", "pass")
    ),
    "left": record("left", StepResult("", "left", "timeout"), outcome="aborted"),
}


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    if not (python := os.environ.get("TABLEWIRE_OPENHTF")):
        pytest.skip("run: export TABLEWIRE_OPENHTF=$(.ci/openhtf)")
    folder = tmp_path_factory.mktemp("openhtf")
    subprocess.run([python, Path(__file__).with_name("openhtf_tests.py"), folder], check=True)
    return folder


def exported(tested):
    [line] = to_openhtf.export([tested])
    return json.loads(line)


def types(fields):
    return {key: type(value) for key, value in fields.items()}


@pytest.mark.parametrize("serial", LIKE)
def test_a_like_test_has_the_same_keys_types_and_outcomes(theirs, serial):
    ours, real = exported(LIKE[serial]), json.loads((theirs / f"{serial}.json").read_text())
    for each in ours, real, *ours["phases"], *real["phases"]:
        assert each.pop("marginal") in (None, False)  # OpenHTF writes either
    assert types(ours) == types(real)
    assert types(ours["metadata"]).items() >= types(real["metadata"]).items()
    for key in "dut_id", "outcome", "code_info":
        assert ours[key] == real[key]
    if serial == "worn":
        assert [*map(types, ours["outcome_details"])] == [*map(types, real["outcome_details"])]
    _trigger, *phases = real["phases"]
    for our_phase, phase in zip(ours["phases"], phases, strict=True):
        assert types(our_phase) == types(phase)
        assert our_phase["options"] == phase["options"] | {"timeout_s": None}
        for key in "outcome", "result", "measurements", "codeinfo":
            assert our_phase[key] == phase[key]


@pytest.mark.parametrize("ending", ["aborted", "error"])
def test_a_stopped_test_has_outcomes_that_openhtf_knows(theirs, ending):
    tests, phases, results = map(str.split, (theirs / "outcomes.txt").read_text().splitlines())
    ours = exported(record("1", StepResult("tile", "press", ending), outcome=ending))
    assert ours["outcome"] in set(tests) - {"PASS", "FAIL"}
    assert ours["phases"][0]["outcome"] in set(phases) - {"PASS", "FAIL"}
    assert ours["phases"][0]["result"]["phase_result"] in results

"""The example on PyVISA, against pyvisa-sim."""

import sys

import pytest

from support.package import ROOT
from tablewire.drivers.core.diagnostics.plugin_errors import path_of_module
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.runtime.selftest.plan import custom_steps

pytestmark = pytest.mark.slow
UNIT = ROOT / "examples" / "instruments" / "night_light.toml"


@pytest.fixture
def steps():
    name = custom_steps(load_unit(str(UNIT)))[0].run.__module__
    assert path_of_module(name).endswith("current_steps.py")
    return sys.modules[name]


@pytest.mark.parametrize(
    ("meter", "outcome", "words"),
    [
        (22, "pass", ""),
        (23, "fail", "lit current 120 mA"),
        (24, "error", "current_steps.py, line 44: the call raised VisaIOError('VI_ERROR_TMO"),
    ],
)
def test_the_reading_decides_and_the_simulated_supply_ends_off(
    cli, steps, mocker, meter, outcome, words
):
    mocker.patch.object(steps, "METER", f"GPIB0::{meter}::INSTR")
    managers = mocker.spy(steps.pyvisa, "ResourceManager")
    queries = mocker.spy(steps, "query")
    run = "qa", "run", "--unit", UNIT, "--serial", "1", "--sim"

    *_, verdict = cli.json(*run, status=int(outcome != "pass"))

    assert verdict["outcome"] == outcome and words in str(verdict["findings"] or verdict["reason"])
    assert queries.spy_return_list[0] == "1"
    assert steps.query(True, steps.SUPPLY, "OUTP?") == "0"
    assert {call.args for call in managers.call_args_list} == {(steps.SIMULATED_BENCH,)}


def test_coverage_runs_the_steps_in_other_processes(cli, steps):
    [report] = cli.json("qa", "coverage", "--unit", UNIT, "--seed", "1", "--jobs", "2")

    assert (report["missed"], report["false_failures"]) == ([], 0)

import json

import pytest

from tablewire.drivers.core.qa.steps import Step
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.simulated import coverage, trial

UNITS = "console", "watch-your-step", "woodpecker", "sealed-with-a-kiss", "trace"
UNCHECKED = """
from tablewire.drivers.parts.switch import Switch

class Unchecked(Switch, frozen=True, kw_only=True):
    def checks(self):
        return ()

KIND = Unchecked
"""


def unit_of(folder, *parts):
    (folder / "unchecked.py").write_text(UNCHECKED)
    path = folder / "toy.toml"
    path.write_text("\n".join(['parts.key = {kind = "switch", pin = 5}', *parts]))
    return path


def test_a_part_with_no_steps_is_missed_alike_on_one_core_and_on_two(cli, tmp_path):
    unit = unit_of(tmp_path, 'parts.spare = {kind = "unchecked.py", pin = 26}')
    command = "qa", "coverage", "--unit", unit, "--seed", 3, "--json", "--jobs"
    alone, together = (cli(*command, jobs) for jobs in (1, 2))
    assert (alone.exit_code, alone.stdout) == (1, together.stdout)
    line = json.loads(alone.stdout)
    assert (line["faults"], line["detected"], line["located"]) == (10, 5, 5)
    assert {spec.split(":")[0] for spec in line["missed"]} == {"spare"}
    assert line["classes"]["worn"] == {"faults": 2, "detected": 1, "located": 1}


def test_people_get_the_seed_the_classes_the_misses_and_what_is_not_modelled(cli, tmp_path):
    unit = unit_of(tmp_path, 'parts.spare = {kind = "unchecked.py", pin = 26}')
    text = cli("qa", "coverage", "--unit", unit, "--jobs", 1).stdout
    assert "--seed" in text.splitlines()[0]
    for words in "intermittent", "Missed: spare:open with --seed", "does not model":
        assert words in text


def test_a_test_that_fails_every_unit_detects_nothing(tmp_path, mocker):
    def fail(probe):
        probe.expect("is perfect", False)

    mocker.patch.object(trial, "plan_for", return_value=[Step("key", "looks", "rest", fail)])
    attempts = coverage.measure_coverage(load_unit(str(unit_of(tmp_path))), 0, jobs=1)
    assert [(each.detected, each.false_failures) for each in attempts] == [(False, 3)] * 5


def test_each_fault_has_seeds_of_its_own():
    unit = load_unit("console")
    seeds = [seed for n in (1, 2) for case in coverage.cases_of(unit, n) for seed in case.seeds]
    assert len(seeds) == len(set(seeds))


@pytest.mark.slow
@pytest.mark.parametrize("unit", UNITS)
def test_a_reference_unit_has_no_misses_and_nearly_all_faults_located(cli, unit):
    line = json.loads(cli("qa", "coverage", "--unit", unit, "--seed", 1, "--json").stdout)
    assert not line["missed"]
    assert line["detected"] + len(line["missed"]) == line["faults"] == len(cli.json("faults", unit))
    assert line["located"] >= 0.95 * line["faults"]

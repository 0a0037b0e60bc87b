import json

import pytest

from tablewire.drivers.core.qa.steps import Step
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.simulated import coverage, testing
from tablewire.firmware_bridge.factory.simulated.reach import Reach
from tablewire.firmware_bridge.runtime.selftest.plan import plan_for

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

    mocker.patch.object(testing, "plan_for", return_value=[Step("key", "looks", "rest", fail)])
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


WIDE = (
    'parts.chip = {kind = "mcp23017", address = 0x20, interrupt = "GPIO25"}',
    *(f'parts.a{n} = {{kind = "switch", pin = "chip.GPA{n}"}}' for n in (0, 1, 2, 3, 6)),
    'parts.lamp = {kind = "led", pin = 6}',
)
SWITCHES = {"a0", "a1", "a2", "a3", "a6"}


@pytest.mark.parametrize(
    ("faulty", "untouched"),
    [
        (["a0"], {"a2", "a3", "a6", "key", "lamp"}),
        (["a1", "a2"], {"a3", "a6", "key", "lamp"}),
        (["a6"], {"a1", "a2", "a3", "key", "lamp"}),  # a0 shows that the chip's other pins work
        (["chip"], {"key", "lamp"}),
        (["bus"], {"key", "lamp"}),
        (["key"], {"chip", *SWITCHES}),
    ],
)
def test_a_fault_touches_what_is_wired_to_its_part_or_beside_it(tmp_path, faulty, untouched):
    assert Reach(load_unit(str(unit_of(tmp_path, *WIDE)))).untouched(faulty) == untouched


def test_an_unlike_part_on_a_hosts_next_pin_is_tested_too(tmp_path):
    unit = unit_of(tmp_path, *WIDE, 'parts.beside = {kind = "led", pin = "chip.GPA4"}')
    reach = Reach(load_unit(str(unit)))
    assert ["beside" in reach.untouched([name]) for name in ("a2", "a3")] == [True, False]


def test_a_plugin_is_always_tested_and_its_faults_touch_every_part(tmp_path):
    unit = unit_of(tmp_path, *WIDE, 'parts.spare = {kind = "unchecked.py", pin = 26}')
    reach = Reach(load_unit(str(unit)))
    assert (reach.untouched(["spare"]), reach.untouched(["a1"])) == (
        set(),
        {"a2", "a3", "a6", "key", "lamp"},
    )


def test_a_short_test_keeps_automatic_and_custom_steps(tmp_path):
    (tmp_path / "own.py").write_text(
        'from tablewire import Step\nSTEPS = [Step("key", "has a cap", "hands", print)]'
    )
    unit = load_unit(str(unit_of(tmp_path, 'qa.steps = ["own.py"]')))
    names = [step.name for step in plan_for(unit, hands_off={"key"}) if step.part == "key"]
    assert names == ["at rest", "has a cap", "lets go", "stays up"]


def test_a_step_goes_the_same_way_whichever_steps_came_before_it(tmp_path):
    unit = load_unit(str(unit_of(tmp_path, 'parts.lamp = {kind = "led", pin = 26}')))
    whole, short = (testing.try_twin(unit, 1, hands_off=off).steps for off in ((), {"key"}))
    flashes = [step for step in (*whole, *short) if step.name == "flashes"]
    assert flashes[0].start_s > flashes[1].start_s
    assert flashes[0].length_s == flashes[1].length_s


def test_a_step_that_fails_good_units_spoils_faults_that_cannot_touch_it(tmp_path, mocker):
    def fail(part, probe):
        probe.expect("is perfect", False)

    mocker.patch("tablewire.drivers.parts.led.checks._flash", fail)
    unit = unit_of(tmp_path, 'parts.lamp = {kind = "led", pin = 26}')
    first = next(coverage.measure_coverage(load_unit(str(unit)), 0, jobs=1))
    assert (first.fault.part, first.detected, first.false_failures) == ("key", False, 3)


def test_a_miss_in_the_short_test_is_decided_by_the_whole_one(tmp_path):
    unit = load_unit(str(unit_of(tmp_path)))
    case = coverage.cases_of(unit, 0)[0]._replace(untouched=frozenset({"key"}))
    assert (case.fault.spec, coverage.short_attempt(unit, case)) == ("key:open", None)
    assert coverage.attempt(unit, case).located


@pytest.mark.slow
def test_the_short_tests_agree_with_the_full_ones_on_every_fault(tmp_path):
    unit = load_unit(str(unit_of(tmp_path, *WIDE)))
    cases = coverage.cases_of(unit, 1)
    short = [coverage.short_attempt(unit, case) for case in coverage.shortened(unit, cases)]
    settled = {result: case for result, case in zip(short, cases, strict=True) if result}
    assert len(settled) > 0.75 * len(cases)
    assert list(settled) == [coverage.attempt(unit, case) for case in settled.values()]


def test_the_full_flag_shortens_no_test(cli, tmp_path, mocker):
    unit = unit_of(tmp_path, 'parts.other = {kind = "switch", pin = 26}')
    short_attempt = mocker.spy(coverage, "short_attempt")
    command = "qa", "coverage", "--unit", unit, "--seed", 3, "--jobs", 1
    full = cli.json(*command, "--full")
    assert short_attempt.call_count == 0
    assert (cli.json(*command), short_attempt.call_count) == (full, 10)

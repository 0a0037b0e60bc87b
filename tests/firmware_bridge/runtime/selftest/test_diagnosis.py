from random import Random

import pytest

from support.factory import told, verdict_of
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.simulated.coverage import cases_of
from tablewire.firmware_bridge.runtime.selftest.plan import dependencies_of

UNIT = "watch-your-step"


def repairs(verdict):
    return [finding.suspects[0].part for finding in verdict.findings]


@pytest.mark.parametrize("fault", ["open", "stuck"])
def test_all_the_switches_of_one_host_failing_are_one_finding(fault):
    tiles = [f"tile{number}{side}:{fault}" for number in range(6, 11) for side in "ab"]
    verdict = verdict_of(UNIT, *tiles)
    assert repairs(verdict) == ["far"]
    assert "common wire" in told(verdict)


def test_a_bus_on_which_no_chip_answers_is_one_finding():
    assert repairs(verdict_of(UNIT, "screen:missing", "near:missing", "far:missing")) == ["bus"]


@pytest.mark.parametrize(
    ("fault", "parts"),
    [
        ("tile1a:shorted-to-tile1b", {"tile1a", "tile1b"}),
        ("tile1a:swapped-with-tile1b", {"tile1a", "tile1b"}),
        ("knob:b-swapped-with-select", {"knob", "select"}),
        ("knob:a-shorted-to-buzzer", {"knob", "buzzer"}),
        ("knob:a-swapped-with-buzzer", {"knob", "buzzer"}),
    ],
)
def test_a_short_or_a_swap_names_both_parts(fault, parts):
    findings = verdict_of(UNIT, fault).findings
    assert {frozenset(each.part for each in f.suspects) for f in findings} == {frozenset(parts)}


@pytest.mark.parametrize("fault", ["screen:dead", "far:missing", "near:reset", "tile4a:open"])
def test_a_noisy_bus_does_not_hide_a_second_fault(fault):
    found = repairs(verdict_of(UNIT, "bus:noisy", fault))
    assert sorted(found) == ["bus", fault.split(":")[0]]


@pytest.mark.slow
def test_an_operator_who_slips_onto_the_swapped_neighbour_does_not_pass_a_swap(tmp_path, mocker):
    mocker.patch("tablewire.firmware_bridge.factory.simulated.operator.MISTAKE_RATE", 0.1)
    unit = tmp_path / "toy.toml"
    unit.write_text('parts.a = {kind = "switch", pin = 5}\nparts.b = {kind = "switch", pin = 6}')
    outcomes = [verdict_of(unit, "a:swapped-with-b", seed=seed).outcome for seed in range(400)]
    assert outcomes.count("pass") <= 12  # 4 are expected to slip on both switches at first go


@pytest.mark.parametrize("seed", range(20))
def test_two_faults_are_both_found_unless_one_part_is_reached_through_the_other(seed):
    unit, random = load_unit(UNIT), Random(seed)
    cases = [case for case in cases_of(unit, seed) if case.fault.spec != "bus:hung"]

    def chain(case):
        return set(case.parts).union(
            *(dependencies_of(unit, part) - {"bus"} for part in case.parts)
        )

    one = random.choice(cases)
    other = random.choice(
        [c for c in cases if not chain(one) & set(c.parts) and not chain(c) & set(one.parts)]
    )
    found = set(repairs(verdict_of(UNIT, one.fault.spec, other.fault.spec, seed=seed)))
    assert found & set(one.parts)
    assert found & set(other.parts)

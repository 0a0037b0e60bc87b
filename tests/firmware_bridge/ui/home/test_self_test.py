import re

import pytest

from tablewire.drivers.core.qa.steps import Question, Step
from tablewire.drivers.parts.buzzer import KIND as BUZZER

ACTIONS = {
    "spinner": ("spin", "red"),
    "tray": ("roll", 3, None),
    "pen": ("hold", 0.5, 0.5),
}


def follow(toy, lazy=False):
    """Do as the screen says, and give the closing words."""
    from_us = 0
    for _ in range(400):
        said = toy.screen
        if said.startswith("Note"):
            return toy.read()
        if found := re.search(r"ress and hold (\w+)", said):
            toy.tap(found[1], 700)
        elif "clockwise" in said:
            toy.turn(-4 if "anti" in said else 4).wait(200)
        elif "Count the beeps" in said:
            from_us = from_us or toy.now_us - 400_000
            toy.wait(200)
        elif "How many beeps" in said:
            beeps = sum(t_us > from_us for t_us, hz in toy.parts["buzzer"].heard if hz)
            place = int(re.findall(r"(\d)/7", said)[-1])
            toy.turn((beeps or 6) - place).push()
        elif "did not seem" in said:
            toy.turn(1).push()
        elif "Was all" in said:
            toy.push()
        elif (found := re.search(r"Use the (\w+)", said)) and not lazy:
            for wait_us in toy.unit.parts[found[1]].perform(toy.twin, ACTIONS[found[1]]):
                toy.wait(wait_us / 1000)
            toy.wait(1000)
        else:
            toy.wait(300)
    raise AssertionError(toy.screen)


def test_a_sound_toy_passes_and_no_record_is_kept(power_on, tmp_path):
    toy = power_on("woodpecker").choose("Test", "Every part")
    assert follow(toy) == "✓ Every part works."
    assert toy.chosen == "Play"
    assert list(tmp_path.glob("data/*")) == []


@pytest.mark.parametrize("fault", ["look:open", "buzzer:silent"])
def test_the_broken_part_is_named_and_so_are_the_sound_ones(power_on, fault):
    said = follow(power_on("console", "switch", [fault]).choose("Test", "Every part"))
    assert re.findall(r"✗ (\w+) does not work", said) == [fault.partition(":")[0]]
    assert "Working: screen, knob, select, menu" in said


@pytest.mark.slow
@pytest.mark.parametrize(
    ("unit", "part"), [("woodpecker", "spinner"), ("sealed-with-a-kiss", "tray"), ("trace", "pen")]
)
def test_a_sensor_passes_only_if_it_senses(power_on, unit, part):
    toy = power_on(unit)
    assert f"✗ {part} does not work" in follow(toy.choose("Test", part), lazy=True)
    assert follow(toy.choose("Test", part)) == f"✓ {part} works."


def test_a_missing_chip_is_named_and_its_switches_are_not_blamed(power_on):
    said = follow(power_on(faults=["near:missing"]).choose("Test", "tile1a"))
    assert re.findall(r"✗ (\w+) does not work", said) == ["near"]
    assert "Not tested: tile1a" in said


def test_a_bird_that_was_left_on_its_stop_is_thought_of(power_on):
    toy = power_on("woodpecker")
    toy.parts["landing"].press()
    assert "lift it off" in follow(toy.choose("Test", "landing"))


def test_it_is_left_by_the_menu_button_a_long_push_or_walking_away(power_on):
    toy = power_on("console", "switch")
    assert "stopped early" in toy.choose("Test", "Every part").tap("menu").read()
    assert "stopped early" in toy.choose("Test", "menu").wait(2000).tap("select", 1000).read()
    assert "stopped early" in toy.choose("Test", "screen").wait(130_000).read()


def test_a_stop_from_outside_ends_the_toy_and_not_just_the_test(power_on):
    toy = power_on("console", "switch").choose("Test", "Every part")
    toy.home.stop()
    assert toy.wait(100).ended
    assert not any("stopped early" in each for each in toy.log)


def test_a_step_that_needs_a_keyboard_is_left_out(power_on, mocker):
    def typed(probe):
        yield Question("Type its number.")

    mocker.patch.object(BUZZER, "checks", lambda part: [Step(part.name, "number", "hands", typed)])
    assert follow(power_on("console", "switch").choose("Test", "buzzer")) == "Not tested: buzzer."

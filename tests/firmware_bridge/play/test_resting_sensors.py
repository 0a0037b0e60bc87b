"""A resting toy only glances at its sensors, and the gesture that wakes it is never misread."""

import pytest

from support.toys import SimTable
from tablewire.drivers.parts.die_reader.model import simulated_die
from tablewire.drivers.parts.spinner.model import disc_of
from tablewire.firmware_bridge.play.strokes.tracing import tracings_in
from tablewire.games.core.turns import mover

LINE = [(0.25, 0.3, 0), (0.25, 0.7, 600_000)]


def sleepy(tmp_path, game, unit=None, **options):
    path = tmp_path / "sleepy.toml"
    path.write_text(
        f'format = 1\nname = "sleepy"\ninclude = "{unit or game}"\n'
        "[parts.screen]\nrest_after_s = 1\n"
    )
    return SimTable(tmp_path, game, path, **options)


def samples_a_second(toy, part):
    samples = []
    toy.toy.sample_listeners += (samples.append,)
    toy.wait(1000)
    return sum(each.part == part and each.call != "lift" for each in samples)


def rested(toy, ms=0):
    while toy.wait(500).parts["screen"].on:
        pass
    return toy.wait(ms)


def told(toy, mocker):
    notice = mocker.spy(toy.table.notifications, "notice")
    return lambda: " ".join(call.args[0] for call in notice.call_args_list)


def chance(toy):
    return [each["move"] for each in toy.lines if each["type"] == "move"]


def test_a_resting_spinner_is_glanced_at_until_a_press_or_an_onlooker(tmp_path):
    toy = rested(sleepy(tmp_path, "woodpecker"))
    assert samples_a_second(toy, "spinner") <= 5
    toy.toy.sampling_requests["spinner"].watch(True)
    assert samples_a_second(toy, "spinner") > 90
    toy.toy.sampling_requests["spinner"].watch(False)
    assert samples_a_second(toy, "spinner") <= 5
    assert samples_a_second(toy.turn(1), "spinner") > 80


def test_a_toy_with_no_screen_rests_too_and_loses_no_press(tmp_path, mocker):
    mocker.patch("tablewire.firmware_bridge.play.input.controls.REST_AFTER_US", 1_000_000)
    path = tmp_path / "blind.toml"
    path.write_text(
        'format = 1\nname = "blind"\n[parts.menu]\nkind = "switch"\npin = "GPIO5"\n'
        '[parts.spinner]\nkind = "spinner"\nsections = ["red", "yellow", "green", "blue"]\n'
    )
    toy = SimTable(tmp_path, "woodpecker", path).wait(1500)
    assert samples_a_second(toy, "spinner") <= 5
    assert toy.tap("menu").table.controls.menus


@pytest.mark.parametrize("turns", [1, 2, 6])
def test_the_spin_that_wakes_the_toy_counts(tmp_path, turns):
    toy = rested(sleepy(tmp_path, "woodpecker", seed=turns), ms=70 * turns)
    toy.toy.driver("screen", object).rest_after_us = 60_000_000
    disc = disc_of(toy.unit.parts["spinner"], toy.twin)
    disc.flick_by(360 * turns + (disc.place_in(2, 0.5) - disc.angle_deg(toy.now_us)) % 360)
    assert toy.wait(400).parts["screen"].on
    toy.tap("landing").wait((disc.rests_us - toy.now_us) / 1000 + 500)
    assert chance(toy)[0] == "green"


def test_a_nudge_wakes_the_toy_and_is_no_spin(tmp_path):
    toy = rested(sleepy(tmp_path, "woodpecker"))
    disc_of(toy.unit.parts["spinner"], toy.twin).push(100, 150_000)
    assert "nudge" in toy.wait(900).screen and toy.parts["screen"].on and not chance(toy)


def test_a_throw_at_a_resting_toy_counts_or_is_asked_for_again(tmp_path, mocker):
    toy = sleepy(tmp_path, "sealed-with-a-kiss")
    die, said, counted = simulated_die(toy.unit.parts["tray"], "number"), told(toy, mocker), 0
    for throw in range(8):
        while getattr(toy.table.match.turn, "text", "") != "Roll the number die":
            turn, move = toy.table.bots.suggestion(toy.table.turns(of_people=True))
            toy.table.play(mover(turn), move)
        rested(toy, ms=31 * throw)
        assert 0 < samples_a_second(toy, "tray") <= 5
        moves, asked = len(chance(toy)), said().count("roll it")
        toy.wait((toy.parts["tray"].throw(die, 0) - toy.now_us) / 1000 + 400)
        if chance(toy)[moves:]:
            assert chance(toy)[moves] == die.names[0]
            counted += 1
        else:
            assert said().count("roll it") > asked and toy.parts["screen"].on
    assert counted >= 4


@pytest.mark.slow
def test_the_stroke_that_wakes_the_toy_is_asked_for_again(tmp_path, mocker):
    toy = rested(sleepy(tmp_path, "trace", seed=3))
    said = told(toy, mocker)
    assert 0 < samples_a_second(toy, "pen") <= 5
    toy.parts["pen"].trace([LINE])
    assert toy.wait(700).parts["screen"].on and "Draw that again" in said()
    assert toy.table.match.state.step == "look"
    toy.parts["pen"].trace([LINE])
    (tracing,) = tracings_in(toy.wait(800).table.record.notes)
    (stroke,) = tracing.strokes
    assert (stroke[0].y, stroke[-1].y) == pytest.approx((0.3, 0.7), abs=0.05)

"""The twin's verbs, as a user's test has them."""

import threading

import pytest

import tablewire
from tablewire import Click, InputError, LongPress, Press, Release, ShortPress


def kinds(toy):
    return [type(event) for event in toy.seen()]


def test_a_tap_is_a_short_press_and_needs_no_thread(open_twin):
    threads = set(threading.enumerate())  # an earlier test's may end at any moment
    toy = open_twin("console")
    toy.twin.tap("select")
    toy.wait(3600)

    assert kinds(toy) == [Press, Release, ShortPress]
    assert set(threading.enumerate()) <= threads


def test_a_long_press_is_told_while_the_switch_is_still_down(open_twin):
    toy = open_twin("console", long_press_s=2)
    toy.twin.press("select")
    toy.wait(1.8)
    assert kinds(toy) == [Press]

    toy.wait(0.2)
    press, long_press = toy.seen()
    assert long_press == LongPress("select", pytest.approx(press.t_us + 2_000_000, abs=1000))
    assert toy.twin.is_on("select")

    toy.twin.release("select")
    assert kinds(toy) == [Press, LongPress, Release]


def test_two_switches_are_timed_apart(open_twin):
    toy = open_twin("console")
    toy.twin.press("menu")
    toy.twin.tap("select", 0.5)
    toy.wait(0.5)

    assert [event.part for event in toy.seen(ShortPress)] == ["select"]
    assert [event.part for event in toy.seen(LongPress)] == ["menu"]


def test_a_switch_that_is_stuck_from_the_start_gives_no_press_of_any_length(open_twin):
    toy = open_twin("console", faults=["select:stuck"])
    toy.wait(5)
    toy.twin.clear_fault("select:stuck")
    toy.wait(1)

    assert kinds(toy) == [tablewire.Held, Release]


def test_the_knob_turns_both_ways(open_twin):
    toy = open_twin("console")
    toy.twin.turn(3)
    toy.twin.turn(-2)

    assert [event.step for event in toy.seen(Click)] == [1, 1, 1, -1, -1]


@pytest.mark.parametrize("seed", range(2))
def test_the_spinner_stops_where_it_is_told(open_twin, seed):
    toy = open_twin("woodpecker", seed=seed)
    sections = ["green", "green", "red", "blue", "yellow"]
    for section in sections:
        toy.twin.spin(section)

    assert [event.section for event in toy.seen(tablewire.Stopped)] == sections


def test_the_die_lands_as_it_is_told(open_twin):
    toy = open_twin("sealed-with-a-kiss")
    faces = ["4", "4", "Loves Me", "X", "1"]
    for face in faces:
        toy.twin.roll(face)

    assert [event.face for event in toy.seen(tablewire.Rolled)] == faces


def test_the_pen_draws_two_strokes_where_it_is_told(open_twin):
    toy = open_twin("trace")
    toy.twin.draw([[(0.3, 0.3), (0.7, 0.3)], [(0.5, 0.6)]])

    moves = toy.seen(tablewire.PenMove)
    assert (moves[0].x, moves[0].y) == pytest.approx((0.3, 0.3), abs=0.03)
    assert max(move.x for move in moves) == pytest.approx(0.7, abs=0.03)
    assert (moves[-1].x, moves[-1].y) == pytest.approx((0.5, 0.6), abs=0.03)
    assert len(toy.seen(tablewire.PenLift)) == 2
    with pytest.raises(InputError, match="from 0 to 1"):
        toy.twin.draw([(10, 20), (30, 40)])


def test_a_broken_screen_is_trouble_until_it_is_fixed(open_twin):
    toy = open_twin("console")
    toy.twin.fault("screen:missing")
    toy.show("Back again")
    toy.wait(1)
    assert kinds(toy) == [tablewire.PartFault]

    toy.twin.clear_fault("screen:missing")
    toy.wait(1)
    assert kinds(toy) == [tablewire.PartFault, tablewire.Recovered]
    assert toy.twin.screen_text == "Back again"


def test_a_plug_in_kind_is_worked_by_its_own_deeds(open_twin, tmp_path):
    (tmp_path / "knocker.py").write_text(
        "from tablewire.drivers.parts.switch import Switch\n"
        "class Knocker(Switch, frozen=True, kw_only=True):\n"
        "    def obey(self, twin, deed):\n"
        "        for _ in range(deed[1]):\n"
        "            twin.parts[self.name].tap(30_000)\n"
        "            yield 100_000\n"
        "KIND = Knocker\n"
    )
    unit = tmp_path / "door.toml"
    unit.write_text('format = 1\nname = "door"\n[parts.door]\nkind = "knocker.py"\npin = 17\n')
    toy = open_twin(unit)
    toy.twin.do("door", "knock", 3)

    assert len(toy.seen(Press, part="door")) == 3


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda twin: twin.tap("selekt"), "Did you mean 'select'"),
        (lambda twin: twin.tap("knob"), "left, right"),
        (lambda twin: twin.press("screen"), "has no actions"),
        (lambda twin: twin.tap("select", -1), "from 0 to"),
        (lambda twin: twin.turn(1.5), "whole number"),
        (lambda twin: twin.roll(3), "nothing to roll"),
        (lambda twin: twin.spin("nowhere"), "no section 'nowhere'"),
        (lambda twin: twin.fault("select:stuk"), "select:stuck"),
        (lambda twin: twin.clear_fault("select:stuck"), "not set"),
    ],
)
def test_a_slip_is_refused_with_its_fix_and_the_toy_goes_on(open_twin, slip, words):
    toy = open_twin("woodpecker")
    with pytest.raises(InputError, match=words):
        slip(toy.twin)

    toy.twin.tap("select")
    assert toy.seen(Press)


def test_overlapping_presses_each_get_their_own_length_for_a_late_subscriber():
    with tablewire.open_toy("console", sim=True, long_press_s=1) as toy:
        heard = []
        for part in "select", "menu", "look":
            toy.twin.press(part)
            toy.wait(0.1)
        toy.twin.release("select")
        toy.on(LongPress, heard.append)
        toy.wait(2)
        assert heard == [
            LongPress(press.part, pytest.approx(press.t_us + 1_000_000, abs=30_000))
            for press in toy.seen(Press)[1:]
        ]
        assert [event.part for event in toy.seen(ShortPress)] == ["select"]

"""The die reader on its twin, from the light in the pocket to the events."""

from functools import partial

import pytest

from support.toys import SimToy
from tablewire.drivers.core.events import PartFault, Recovered
from tablewire.drivers.parts.die_reader.driver import Tray
from tablewire.drivers.parts.die_reader.model import BLANK, simulated_die
from tablewire.drivers.parts.die_reader.sensor import (
    Empty,
    Lying,
    Moving,
    Placed,
    Rolled,
    Unreadable,
)
from tablewire.drivers.sim.room import parse_room


class Bench(SimToy):
    def __init__(self, seed=0, faults=()):
        super().__init__("sealed-with-a-kiss", seed, faults)
        self.tray, self.driver = self.parts["tray"], self.toy.driver("tray", Tray)
        self.die = partial(simulated_die, self.unit.parts["tray"])
        self.driver.want(True)

    def throw(self, face, die="number", tilt_deg=0):
        die = self.die(die)
        rest_us = self.tray.throw(die, die.names.index(face), tilt_deg)
        return self.wait((rest_us - self.now_us) / 1000 + 300)

    @property
    def rolls(self):
        return [event.face for event in self.seen(Rolled)]


def test_every_face_is_read_in_every_rotation_beside_a_sunny_window():
    bench, expected = Bench(), []
    bench.twin.room = parse_room("window")
    for name in "number", "Loves Me", "X/O":
        die = bench.die(name)
        for face in dict.fromkeys(die.names):
            for quarters in range(4):
                bench.tray.lift()
                bench.wait(130).tray.place(die, die.names.index(face), quarters=quarters)
                bench.wait(300)
                expected.append((face, (name,)))
    assert [(event.face, event.dice) for event in bench.seen(Rolled)] == expected


def test_the_cells_follow_the_room_at_each_instant():
    bench = Bench()
    bench.twin.room = parse_room("lamp,flicker=30%")
    mean, crest, trough = (bench.tray.volts(0, False, t_us) for t_us in (0, 2500, 7500))
    assert (crest / mean, trough / mean) == pytest.approx((1.3, 0.7))
    bench.twin.room = parse_room("dark")
    assert bench.tray.volts(0, False, 2500) == 0


@pytest.mark.parametrize("hz", [100, 120])
@pytest.mark.parametrize(("light", "allowed"), [("lamp", ()), ("window", (Moving, Empty))])
def test_flicker_makes_no_roll_and_spoils_none(hz, light, allowed):
    """Only in a window's light may it look like movement in an empty tray."""
    bench = Bench()
    bench.twin.room = parse_room(f"{light},flicker=30%,hz={hz}")
    bench.wait(400).events.clear()
    assert [each for each in bench.wait(3000).events if not isinstance(each, allowed)] == []
    assert bench.throw("2").throw("5").rolls == ["2", "5"]


def test_a_die_that_is_put_down_is_told_from_a_throw_and_still_counts():
    bench = Bench().throw("1")
    for _ in range(3):
        bench.toy.loop.run(until_us=bench.tray.put_down(bench.die("number"), 5) + 300_000)
    assert {event.face for event in bench.seen(Placed)} == {"6"}
    assert bench.rolls == ["1", "6", "6", "6"]


def test_a_throw_is_empty_then_moving_then_one_roll():
    bench = Bench().wait(300).throw("5").wait(1000)
    assert [type(event) for event in bench.events] == [Empty, Moving, Rolled]


def test_the_same_number_twice_is_two_rolls():
    assert Bench().throw("3").throw("3").rolls == ["3", "3"]


def test_a_die_that_was_there_before_is_no_roll():
    bench = Bench()
    bench.tray.place(bench.die("number"), 0)
    assert [event.face for event in bench.wait(500).seen(Lying, Rolled)] == ["1"]
    assert bench.rolls == []


def test_a_knock_and_a_passing_shadow_are_no_second_roll():
    bench = Bench().throw("1")
    bench.twin.room = parse_room("dark")
    bench.wait(300).tray.place(bench.die("number"), 0, tilt_deg=12)
    bench.wait(400).tray.place(bench.die("number"), 0)
    assert bench.wait(400).rolls == ["1"]
    assert bench.seen(Lying)


def test_a_cocked_die_is_refused_and_counts_once_it_falls_flat():
    bench = Bench().throw("1", tilt_deg=15)
    assert ([event.why for event in bench.seen(Unreadable)], bench.rolls) == (["cocked"], [])
    bench.tray.place(bench.die("number"), 0)
    assert bench.wait(300).rolls == ["1"]


def test_strange_marks_are_unknown():
    bench = Bench().wait(200)
    bench.tray.place(BLANK, 0)
    assert [event.why for event in bench.wait(300).seen(Unreadable, Rolled)] == ["unknown"]


def test_a_dead_cell_is_never_corrected_and_is_named():
    bench = Bench(faults=["tray:dead-sensor-b2"]).throw("1").throw("1").throw("1")
    assert bench.rolls == []
    assert [event.text for event in bench.seen(PartFault)] == ["tray's cell b2 reads dark."]
    bench.tray.set_fault("dead-sensor-b2", False)
    assert bench.throw("1").rolls == ["1"]
    assert bench.seen(Recovered)


@pytest.mark.parametrize(
    ("fault", "text"),
    [
        ("tray:dead-emitters", "tray's emitters do not switch."),
        ("tray:stuck-emitters", "tray's emitters do not switch."),
        ("row_b:missing", "row_b does not answer."),
        ("row_c:ads1115", "row_c is too slow."),
        ("bus:hung", "The I2C bus is hung."),
    ],
)
def test_a_spell_of_trouble_is_named_and_is_no_second_roll(fault, text):
    bench = Bench().throw("4")
    bench.twin.inject(f"{fault}+1s")
    assert text in [event.text for event in bench.wait(2000).seen(PartFault)]
    assert bench.seen(Recovered)
    assert bench.throw("2").rolls == ["4", "2"]


def test_direct_sun_dazzles():
    bench = Bench(faults=["tray:sun"]).throw("4")
    assert {event.why for event in bench.seen(Unreadable, Rolled)} == {"dazzled"}


@pytest.mark.parametrize("way_out", ["unwanted", "closed", "row_a:missing", "bus:hung"])
def test_the_emitters_end_off_whatever_ends_a_scan(way_out):
    """Freenove/Freenove_4WD_Smart_Car_Kit_for_Raspberry_Pi#11"""
    bench = Bench().wait(100)
    gate = bench.twin.wire("GPIO12")
    bench.toy.loop.run(lambda: gate.high)
    if way_out == "closed":
        bench.driver.close()
    elif way_out == "unwanted":
        bench.driver.want(False)
    else:
        bench.twin.inject(way_out)
    changes = []
    gate.watch(changes.append)
    bench.wait(1000)
    assert not gate.high
    assert True not in changes

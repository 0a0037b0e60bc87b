import itertools
from random import Random

import pytest
from hypothesis import given, strategies as st

from support.toys import SimToy
from tablewire.drivers.core.events import PartFault, Press, Recovered
from tablewire.drivers.parts._oled.driver import Screen

FRAME, OTHER = Random(1).randbytes(1024), Random(2).randbytes(1024)


def showing(frame, **twin):
    toy = SimToy(**twin)
    toy.show = toy.toy.driver("screen", Screen).show
    toy.glass = toy.parts["screen"].frame
    toy.show(frame)
    return toy.wait(60)


def test_only_what_changed_is_sent():
    toy = showing(FRAME, unit="console")
    before = toy.twin.bus.bytes_moved
    changed = FRAME[:300] + bytes(value ^ 1 for value in FRAME[300:305]) + FRAME[305:]
    toy.show(changed)
    toy.wait(10).show(changed)
    assert toy.wait(10).glass() == changed
    assert toy.twin.bus.bytes_moved - before == 8 + 2 + 5  # a window, and one short block


@pytest.mark.parametrize(("apart", "cost"), [(7, 8 + 2 + 8), (9, 8 + 2 + 1 + 5 + 2 + 1)])
def test_a_gap_is_skipped_only_where_that_is_cheaper(apart, cost):
    toy, frame = showing(bytes(1024), unit="console"), bytearray(1024)
    frame[300] = frame[300 + apart] = 1
    before = toy.twin.bus.bytes_moved
    toy.show(bytes(frame))
    assert toy.wait(10).glass() == frame
    assert toy.twin.bus.bytes_moved - before == cost


def test_a_whole_new_picture_takes_one_window_and_under_30_ms():
    toy = showing(bytes(1024), unit="console")
    before = toy.twin.bus.bytes_moved
    toy.show(b"\xff" * 1024)
    assert toy.wait(30).glass() == b"\xff" * 1024
    assert toy.twin.bus.bytes_moved - before == 8 + 32 * (2 + 32)


@given(st.lists(st.tuples(st.integers(0, 1023), st.binary(max_size=200), st.floats(0, 9))))
def test_however_frames_interrupt_each_other_the_last_one_is_shown(edits):
    toy, frame = showing(FRAME, unit="console"), FRAME
    for at, data, pause_ms in edits:
        frame = (frame[:at] + data + frame[at + len(data) :])[:1024]
        toy.show(frame)
        toy.wait(pause_ms)
    assert toy.wait(40).glass() == frame


@pytest.mark.parametrize("refreshing", [False, True])
def test_any_one_transfer_of_a_redraw_may_break_off(refreshing):
    """rbenamotz/LEMPA#20"""
    for failing in range(35 if refreshing else 33):
        toy, count = showing(FRAME, seed=failing), itertools.count()
        toy.wait(4800 - toy.now_us / 1000 if refreshing else 0)
        toy.twin.bus.breaks_off = lambda at, c=count, f=failing: at == 0x3C and next(c) == f
        toy.show(OTHER)
        toy.wait(failing * 0.6).tap("tile1a", 20, then_ms=60)
        assert next(count) > failing
        assert toy.glass() == OTHER
        assert len(toy.seen(Press, PartFault)) == 1


def test_a_reset_is_undone_while_the_picture_never_stops_changing():
    toy = showing(FRAME, faults=["screen:reset@4700ms+1ms"]).wait(4650)
    for frame in [FRAME, OTHER] * 20:
        toy.show(frame)
        toy.wait(5)
    assert toy.parts["screen"].on


def test_an_unplugged_screen_is_named_and_shows_the_newest_picture_on_its_return():
    toy = showing(FRAME, faults=["screen:missing@1s+1s"]).wait(1000)
    toy.show(OTHER)
    assert toy.wait(1300).glass() == OTHER
    assert [type(event) for event in toy.events] == [PartFault, Recovered]


def test_closing_the_toy_blanks_it():
    toy = showing(FRAME)
    assert toy.glass() == FRAME
    toy.toy.close()
    assert not any(toy.glass())

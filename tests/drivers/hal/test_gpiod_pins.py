"""What gpiod's backend does beyond the contract: the loop itself reads its edges."""

import threading
from contextlib import closing

import pytest

from tablewire.drivers.core.debounce import RELEASE_US, SwitchSensor
from tablewire.drivers.core.events import Press, Release
from tablewire.drivers.core.header import Header
from tablewire.drivers.core.loop import MAX_QUEUED, Loop
from tablewire.errors import HardwareError

TIMEOUT_US = 20_000_000


@pytest.fixture
def loop(gpiod_rig):
    return Loop(gpiod_rig.backend.clock)


@pytest.fixture
def header(gpiod_rig, loop):
    with closing(Header(gpiod_rig.backend.open_pins(), loop)) as header:
        yield header


def run(loop, done):
    loop.run(done, loop.clock.now_us() + TIMEOUT_US)
    assert done()


def switch(header, **thresholds):
    events = []
    header.switch("GPIO17", False, SwitchSensor("go", events.append, **thresholds)).start()
    return events


def test_edges_of_several_pins_reach_the_loop_in_order_with_no_thread(gpiod_rig, loop):
    threads, heard = set(threading.enumerate()), []
    with closing(Header(gpiod_rig.backend.open_pins(), loop)) as header:
        for gpio in 17, 27:
            header.edges(f"GPIO{gpio}", "up", lambda *edge, g=gpio: heard.append((g, *edge)))
        made = [(27, 1, False), (17, 2, False), (17, 3, True), (27, 4, True)]
        for gpio, t_us, high in made:
            gpiod_rig.lines[gpio].drive(high, t_us)
        run(loop, lambda: len(heard) == 4)
        assert heard == made
        assert set(threading.enumerate()) <= threads


@pytest.mark.parametrize(("count", "lost"), [(1024, []), (1025, ["lost"])])
def test_a_gap_in_the_sequence_numbers_is_reported_first(gpiod_rig, loop, header, count, lost):
    heard = []
    loop.on_overflow = lambda: heard.append("lost")
    header.edges("GPIO17", "up", lambda t_us, high: heard.append(t_us))
    for t_us in range(count):
        gpiod_rig.lines[17].drive(t_us % 2 == 1, t_us)
    run(loop, lambda: count - 1 in heard[-1:])
    assert heard == [*lost, *range(count - 1024, count)]


@pytest.mark.parametrize(("thresholds", "reads"), [({}, 0), ({"release_us": 500}, 1)])
def test_only_a_very_quick_release_reads_the_pin(gpiod_rig, loop, header, thresholds, reads):
    events, line = switch(header, **thresholds), gpiod_rig.lines[17]
    line.drive(False)
    run(loop, lambda: events)
    line.reads = 0
    line.drive(True)
    run(loop, lambda: len(events) == 2)
    assert ([type(each) for each in events], line.reads) == ([Press, Release], reads)


def test_a_spike_whose_end_is_not_yet_reported_is_no_press(gpiod_rig, loop, header):
    events = switch(header)
    gpiod_rig.lines[17].drive(False)
    gpiod_rig.lines[17].drive(True, reported=False)
    run(loop, lambda: gpiod_rig.lines[17].reads >= 3)
    assert events == []


def test_a_late_loop_takes_the_kernels_edges_before_it_decides(gpiod_rig, loop, header):
    events, line = switch(header), gpiod_rig.lines[17]
    start_us = loop.clock.now_us() + 1000
    line.drive(False, start_us)
    run(loop, lambda: events)
    loop.clock.now_us = lambda now_us=loop.clock.now_us: now_us() + 1_000_000
    line.drive(True, start_us + 50_000)
    loop.poll()
    line.drive(False, start_us + 55_000)  # a dropout, whose end the loop has not yet read
    run(loop, lambda: loop.next_due_us() is None and not line.wait_edge_events(0))
    assert [type(each) for each in events] == [Press]


def test_the_last_edge_of_a_backlog_is_decided_at_its_own_time(gpiod_rig, loop, header):
    events, line, start_us = switch(header), gpiod_rig.lines[17], loop.clock.now_us()
    loop.clock.now_us = lambda now_us=loop.clock.now_us: now_us() + 1_000_000
    opened_us = loop.clock.now_us()
    line.drive(False, start_us)
    line.drive(True, opened_us)
    run(loop, lambda: len(events) == 2)
    assert events == [Press("go", start_us), Release("go", opened_us)]
    assert loop.clock.now_us() >= opened_us + RELEASE_US


@pytest.mark.parametrize("burst", [1, 2, 200])
def test_an_endless_flood_starves_no_timer_and_fills_no_queue(gpiod_rig, loop, header, burst):
    line, fired, handled = gpiod_rig.lines[17], [], []

    def chatter(t_us, high):
        handled.append(high)
        if len(handled) % burst == 1 % burst:
            for _ in range(burst):
                line.drive(not line.high)

    header.edges("GPIO17", "up", chatter)
    line.drive(False)
    loop.timer(lambda: fired.append(len(handled))).after(0)
    run(loop, lambda: fired)
    assert 0 < fired[0] < MAX_QUEUED


def test_a_loop_that_never_sleeps_still_hears_edges(gpiod_rig, loop, header):
    heard = []
    header.edges("GPIO17", "up", lambda t_us, high: heard.append(high))

    def spin():
        loop.post(spin)

    spin()
    gpiod_rig.drive(17, False)
    run(loop, lambda: heard)


def test_another_thread_wakes_a_wait_before_and_after_the_pins_close(gpiod_rig, loop):
    clock, pins = loop.clock, gpiod_rig.backend.open_pins()
    for _ in range(2):
        clock.wait(0)
        until_us, waker = clock.now_us() + TIMEOUT_US, threading.Timer(0.01, clock.wake)
        waker.start()
        clock.wait(until_us)
        waker.join()
        assert clock.now_us() < until_us
        pins.close()


def test_a_new_watcher_hears_no_edge_from_before(gpiod_rig, loop, header):
    pin, heard = header.loose("GPIO17"), []
    loop.on_overflow = lambda: heard.append("lost")
    pin.watch(pytest.fail)
    gpiod_rig.drive(17, False)
    pin.watch(None)
    pin.watch(lambda t_us, high: heard.append(high))
    gpiod_rig.drive(17, True)
    run(loop, lambda: heard)
    assert heard == [True]


@pytest.mark.parametrize("high", [False, True])
def test_an_output_never_has_the_other_level_and_is_released(gpiod_rig, header, high):
    header.output("GPIO12", high)
    header.close()
    assert (set(gpiod_rig.lines[12].levels), gpiod_rig.lines[12].fd) == ({high}, None)


def test_a_pin_that_cannot_be_claimed_is_named_and_left_free(gpiod_rig, header):
    with pytest.raises(HardwareError, match=r"^GPIO2 cannot be used: GPIO2 has a physical pull-up"):
        header.edges("GPIO2", "down", print)
    assert gpiod_rig.lines[2].fd is None
    with (
        gpiod_rig.lines[18].request(None, 16),
        pytest.raises(HardwareError, match=r"^GPIO18 is in use by another program"),
    ):
        header.tone("GPIO18")

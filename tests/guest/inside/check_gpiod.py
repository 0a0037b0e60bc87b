"""What the gpiod backend promises beyond the contract."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import gpiod
import pytest

from support import kernel
from support.rigs import KernelGpiodRig
from tablewire.drivers.hal.gpiochip import find_header, line_user
from tablewire.drivers.hal.gpiod_pins import MAX_QUEUED_EDGES
from tablewire.drivers.hal.real import RealBackend
from tablewire.errors import HardwareError
from tablewire.firmware_bridge.tools.doctor.measure.delays import edge_delay

HUMMING = """
import time
from tablewire.drivers.hal.real import RealBackend
pins = RealBackend("gpiod").open_pins()
pins.tone(18).play(440)
time.sleep(60)
"""


@pytest.fixture
def rig():
    return KernelGpiodRig(None, None)


@pytest.fixture
def pins(rig):
    rig.backend = RealBackend("auto")
    with closing(rig.backend.open_pins()) as pins:
        yield pins


def test_it_is_the_one_chosen_and_sleeps_while_no_edge_comes(rig, pins):
    pins.input(17, "up", print)
    assert line_user(find_header(), 17) == "tablewire"
    assert line_user(find_header(), 27) is None
    clock, thread_id = rig.backend.clock, threading.get_native_id()
    clock.wait(clock.now_us())
    before, until_us = kernel.wake_ups(thread_id), clock.now_us() + 1_000_000
    clock.wait(until_us)
    assert clock.now_us() >= until_us
    assert kernel.wake_ups(thread_id) - before <= 2


def test_edges_that_wait_for_a_busy_loop_all_come_in_the_order_that_they_happened(rig, pins):
    edges, made = [], []
    pins.on_lost = lambda: edges.append("lost")
    for gpio in 17, 27:
        pins.input(gpio, "up", lambda t_us, high, g=gpio: edges.append((g, high)))
    levels = {17: True, 27: True}
    for gpio in [17, 17, 17, 27] * 50:  # by default, a line's queue would hold 16
        levels[gpio] = not levels[gpio]
        made.append((gpio, levels[gpio]))
        kernel.drive(*made[-1])
        time.sleep(0.001)
    pins.poll()
    assert edges == made


def test_a_full_queue_loses_its_oldest_edges_and_says_so(rig, pins):
    edges = []
    pins.on_lost = lambda: edges.append("lost")
    pins.input(17, "up", lambda t_us, high: edges.append(high))
    for count in range(MAX_QUEUED_EDGES + 3):
        kernel.drive(17, count % 2 == 1)
        time.sleep(0.001)
    pins.poll()
    assert edges == ["lost", *[True, False] * (MAX_QUEUED_EDGES // 2)]


def test_a_pin_that_another_program_holds_is_named(pins):
    with (
        gpiod.request_lines(str(find_header()), {18: None}),
        pytest.raises(HardwareError, match="GPIO18 is in use by another program"),
    ):
        pins.tone(18)


def test_a_tone_ends_with_a_toy_that_is_killed(rig):
    with subprocess.Popen([sys.executable, "-c", HUMMING]) as toy:
        try:
            rig.until(lambda: rig.tone_hz(18) == 440)
        finally:
            toy.kill()
    rig.until(lambda: line_user(find_header(), 18) is None)
    assert not rig.is_high(18)


def test_the_next_tone_sounds_though_the_waves_process_was_killed(rig, pins):
    buzzer = pins.tone(18)
    [child] = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    os.kill(int(child), signal.SIGKILL)
    time.sleep(0.2)
    buzzer.play(440)
    rig.until(lambda: rig.tone_hz(18) == 440)


def test_switching_a_pull_makes_edges_for_the_doctor_to_time():
    figure = edge_delay(RealBackend("gpiod"), [26])
    assert figure.value is not None, figure.note

"""Prints how often a process wakes in a second while it watches 20 still pins: LIBRARY SECONDS."""

import sys
from pathlib import Path

from support import kernel
from tablewire.drivers.hal.real import RealBackend


def count():
    return sum(kernel.wake_ups(task.name) for task in Path("/proc/self/task").iterdir())


def sleep(seconds):
    """As the sensing loop does."""
    until_us = clock.now_us() + round(seconds * 1e6)
    while clock.now_us() < until_us:
        clock.wait(until_us)


backend, seconds = RealBackend(sys.argv[1]), float(sys.argv[2])
pins, clock = backend.open_pins(), backend.clock
for gpio in range(4, 24):
    pins.input(gpio, "up", print)
sleep(0.5)
before = count()
sleep(seconds)
print((count() - before - 1) / seconds)  # one is that sleep's own
pins.close()

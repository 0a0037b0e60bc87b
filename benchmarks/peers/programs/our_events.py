"""EDGES AT_ONCE [batched]: `open_toy` on gpiod, with a stand-in chip and a clock that skips.

With `batched`, the callbacks' thread is kept asleep until a batch of edges has been sensed.
"""

import itertools
import json
import os
import sys
import tempfile
import threading
import time
from pathlib import Path

import gpio_chip
import gpiod

import tablewire
from tablewire.drivers.core.debounce import MIN_TAP_US, RELEASE_US
from tablewire.drivers.hal import board, factories, real
from tablewire.drivers.hal.clock import SystemClock

EDGES, AT_ONCE, GPIOS = int(sys.argv[1]), int(sys.argv[2]), range(4, 24)
UNIT = 'format = 1\nname = "switches"\n' + "".join(
    f'[parts.s{gpio}]\nkind = "switch"\npin = {gpio}\n' for gpio in GPIOS
)
BATCHED = "batched" in sys.argv
BATCH = 1000  # edges, after which the handlers catch up, so that their queue cannot overflow
ZERO_2_W = 0x902120


class SkippingClock(SystemClock):
    """Where the sensing loop would sleep, its deadline comes at once, or else more edges."""

    def __init__(self):
        super().__init__()
        self.skipped_us = 0
        self.edges = iter(())

    def now_us(self):
        return time.monotonic_ns() // 1000 + self.skipped_us

    def wait(self, until_us):
        now_us = self.now_us()
        if until_us is not None and until_us - now_us <= MIN_TAP_US + RELEASE_US:
            if until_us > now_us:
                self.skipped_us += until_us - now_us
        else:
            queues, start_us = {}, now_us
            for high, line in itertools.islice(self.edges, AT_ONCE):
                now_us += MIN_TAP_US
                queues[line] = queues.get(line, b"") + line.edge(high, now_us * 1000)
            self.skipped_us += now_us - start_us
            for line, events in queues.items():
                os.write(line.far_end, events)
        SystemClock.wait(self, until_us)


def batches(lines):
    edges = itertools.cycle((high, line) for line in lines for high in (False, True))
    for _ in range(EDGES // BATCH):
        if BATCHED:
            toy.after(0, sensed.acquire)
        yield itertools.islice(edges, BATCH)
        sensed.release()
        if not caught_up.acquire(timeout=10):
            break
    finished.set()


def pressed(event):
    handled["presses"] += 1


def released(event):
    handled["releases"] += 1
    if not handled["releases"] % (BATCH // 2):
        caught_up.release()


handled = {"presses": 0, "releases": 0}
sensed, caught_up, finished = threading.Semaphore(0), threading.Semaphore(0), threading.Event()
clock = SkippingClock()
real.SystemClock, gpiod.Chip = lambda: clock, gpio_chip.Chip
board.require_pi, factories.find_header = lambda: ZERO_2_W, lambda: "gpiochip0"
with tempfile.TemporaryDirectory() as folder:
    os.environ["TABLEWIRE_RUN_DIR"] = folder
    Path(folder, "unit.toml").write_text(UNIT)
    with tablewire.open_toy(Path(folder, "unit.toml"), data_dir=folder) as toy:
        toy.on(tablewire.Press, pressed)
        toy.on(tablewire.Release, released)
        start_s = time.process_time()
        clock.edges = itertools.chain.from_iterable(batches(gpio_chip.lines.values()))
        clock.wake()
        finished.wait()
        seconds = time.process_time() - start_s
print(json.dumps({**handled, "seconds": seconds}))

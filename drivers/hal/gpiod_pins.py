"""The Pi's header on libgpiod 2. It has no thread: whoever waits on the clock reads the edges.

What Linux promises is in `edge_irq_thread` and `linereq_put_event`, in gpiolib-cdev.c. An edge's
level is read just after its interrupt, so two close edges may be reported as one. A full queue
drops its oldest edge, which leaves a gap in the sequence numbers. The last level is right in both
cases.
"""

import os
import select
import struct
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from heapq import merge
from operator import itemgetter
from pathlib import Path
from typing import Any

import gpiod
from gpiod.line import Bias, Direction, Edge, Value

from tablewire.drivers.hal.clock import SystemClock
from tablewire.drivers.hal.interfaces import (
    MAX_SOFTWARE_PWM_HZ,
    EdgeCall,
    EdgeHandler,
    Pull,
    check_pwm,
)
from tablewire.drivers.hal.pins import LibraryPins, explain, explained
from tablewire.drivers.hal.wave import Wave

CONSUMER = "tablewire"
MAX_QUEUED_EDGES = 1024  # for each line, which is the kernel's limit
_GPIOS = range(28)
_PULLED_UP = 2, 3  # by resistors on the board
_BIASES = {"up": Bias.PULL_UP, "down": Bias.PULL_DOWN, "floating": Bias.DISABLED}
# The timestamp_ns, id and line_seqno of linux/gpio.h's gpio_v2_line_event. They are unpacked here
# because gpiod takes ten times as long to make an object of each.
_EVENT = struct.Struct("QI8xI24x")
_RISING = 1
_QUEUE_BYTES = MAX_QUEUED_EDGES * _EVENT.size
_MAX_READY = len(_GPIOS) + 1


class _Line:
    """One line, in any of its uses. Errors name its pin."""

    is_hardware = False

    def __init__(self, gpio: int, chip: gpiod.Chip, pins: "GpiodPins") -> None:
        if gpio not in _GPIOS:
            raise ValueError(f"GPIO{gpio} is not a valid pin name")
        self._on_edge: EdgeHandler | None = None
        self._seqno: int = 0  # of the last edge that was read
        self._gpio = gpio
        self._pins = pins
        self._rests_high: bool | None = None  # None unless it is an output
        self._wave: Wave | None = None
        self._settings = gpiod.LineSettings()  # as it is, so that claiming it makes no glitch
        self._request = chip.request_lines({gpio: self._settings}, CONSUMER, MAX_QUEUED_EDGES)
        self.fd = self._request.fd

    def read(self) -> bool:
        try:  # before every press, so without the cost of `explained`
            return self._request.get_value(self._gpio) is Value.ACTIVE
        except Exception as error:
            raise explain(self._gpio, error) from error

    def set_pull(self, pull: Pull) -> None:
        with explained(self._gpio):
            if self._gpio in _PULLED_UP and pull != "up":
                raise ValueError(f"GPIO{self._gpio} has a physical pull-up resistor")
            self._configure(direction=Direction.INPUT, bias=_BIASES[pull])

    def let_go(self, pull: Pull) -> None:
        self.watch(None)
        self.set_pull(pull)

    def watch(self, on_edge: EdgeHandler | None) -> None:
        with explained(self._gpio):
            if self._on_edge:
                self._on_edge = None
                self._pins.unwatch(self)
                self._configure(edge_detection=Edge.NONE)
                self._discard_edges()
            if on_edge:
                self._configure(direction=Direction.INPUT, edge_detection=Edge.BOTH)
                self._pins.watch(self)
                self._on_edge = on_edge

    def follow_sequence(self, events: bytes) -> bool:
        """Note the events that were read, and return whether any were lost before them."""
        expected = (self._seqno + len(events) // _EVENT.size) % 2**32
        self._seqno = _EVENT.unpack_from(events, -_EVENT.size)[2]
        return bool(self._seqno != expected)

    def unpack(self, events: bytes) -> Iterator[EdgeCall]:
        """Lazily, so that full queues on every line cannot delay a cut-off."""
        for t_ns, kind, _ in _EVENT.iter_unpack(events):
            if self._on_edge:
                yield self._on_edge, (t_ns // 1000, kind == _RISING)

    def ground(self) -> None:
        self.watch(None)
        self._drive(False)

    def start_input(self, pull: Pull, on_edge: EdgeHandler) -> None:
        self.set_pull(pull)  # first, so that it is no edge
        self.watch(on_edge)

    def start_output(self, high: bool, pulsed: bool = False) -> None:
        self._drive(high)
        self._rests_high = high
        if pulsed and not high:
            self._wave = Wave(self.fd)  # now, so that the first tone starts at once

    def write(self, high: bool) -> None:
        with explained(self._gpio):
            if self._wave:
                self._wave.play(0, high)
            else:
                self._request.set_value(self._gpio, Value(bool(high)))

    def set(self, hz: float, duty: float) -> None:
        check_pwm(hz, duty)
        if 0 < duty < 1:
            self._pulse(min(hz, MAX_SOFTWARE_PWM_HZ), duty)
        else:
            self.write(bool(duty))

    def play(self, hz: int | None) -> None:
        if hz:
            self._pulse(hz, 0.5)
        else:
            self.write(False)

    def rest(self) -> None:
        if self._rests_high is None:
            self.let_go(self._resting_pull())
        else:
            self.write(self._rests_high)

    def release(self) -> None:
        with self._request:
            if self._wave:
                self._wave.close()
                self._wave = None
            self.let_go(self._resting_pull())

    def _resting_pull(self) -> Pull:
        return "up" if self._gpio in _PULLED_UP else "floating"

    def _drive(self, high: bool) -> None:
        """In one step, so the line never has the other level."""
        with explained(self._gpio):
            level = Value(bool(high))
            self._configure(direction=Direction.OUTPUT, bias=Bias.DISABLED, output_value=level)

    def _pulse(self, hz: float, duty: float) -> None:
        with explained(self._gpio):
            self._wave = self._wave or Wave(self.fd)
            self._wave.play(hz, duty)

    def _configure(self, **changes: Any) -> None:
        settings = replace(self._settings, **changes)
        self._request.reconfigure_lines({self._gpio: settings})
        self._settings = settings

    def _discard_edges(self) -> None:
        """Linux would keep them for the next watcher."""
        if self._request.wait_edge_events(0):
            self.follow_sequence(os.read(self.fd, _QUEUE_BYTES))


def _call_each(edges: Iterator[EdgeCall]) -> None:
    for on_edge, edge in edges:
        on_edge(*edge)


class GpiodPins(LibraryPins):
    """These are `PolledPins`. While they are open, the clock sleeps on their descriptors."""

    def __init__(self, chip: Path, clock: SystemClock) -> None:
        super().__init__()
        self.deliver: Callable[[Iterator[EdgeCall]], None] = _call_each
        self.on_lost: Callable[[], None] = lambda: None
        self._chip = gpiod.Chip(str(chip))
        self._releases.callback(self._chip.close)
        self._watched: dict[int, _Line] = {}  # by descriptor
        self._epoll = self._releases.enter_context(select.epoll())
        self._wake_fd = os.eventfd(0, os.EFD_CLOEXEC | os.EFD_NONBLOCK)
        self._epoll.register(self._wake_fd, select.EPOLLIN)
        self._sleeping = self._woken = False
        # Another thread may be about to wake it, so this descriptor must outlast `close`.
        weakref.finalize(self, os.close, self._wake_fd).atexit = False
        self._releases.callback(clock.sleep_on, None)
        clock.sleep_on(self)

    def input(self, gpio: int, pull: Pull, on_edge: EdgeHandler) -> _Line:
        return self._claim(gpio, lambda line: line.start_input(pull, on_edge))

    def output(self, gpio: int, high: bool) -> _Line:
        return self._claim(gpio, lambda line: line.start_output(high))

    def loose(self, gpio: int) -> _Line:
        return self._claim(gpio, lambda line: line.set_pull("up"))

    def watch(self, line: _Line) -> None:
        self._watched[line.fd] = line
        self._epoll.register(line.fd, select.EPOLLIN)

    def unwatch(self, line: _Line) -> None:
        self._epoll.unregister(line.fd)
        del self._watched[line.fd]

    def poll(self) -> None:
        if self._watched and (ready := self._epoll.poll(0, _MAX_READY)):
            self._read(ready)

    def sleep(self, timeout_s: float | None) -> None:
        epoll, ready = self._epoll, None
        self._sleeping = True
        if self._woken or timeout_s is None:
            ready = epoll.poll(0 if self._woken else None, _MAX_READY)
        elif select.select((epoll,), (), (), timeout_s)[0]:  # epoll would round up to a millisecond
            ready = epoll.poll(0, _MAX_READY)
        self._sleeping = self._woken = False
        if ready:
            self._read(ready)

    def wake(self) -> None:
        self._woken = True
        if self._sleeping:
            os.eventfd_write(self._wake_fd, 1)

    def _read(self, ready: list[tuple[int, int]]) -> None:
        queues = []
        for fd, _ in ready:
            if line := self._watched.get(fd):
                events = os.read(fd, _QUEUE_BYTES)
                if line.follow_sequence(events):
                    self.on_lost()
                queues.append(line.unpack(events))
            elif fd == self._wake_fd:
                os.eventfd_read(fd)
        if queues:
            self.deliver(queues[0] if len(queues) == 1 else merge(*queues, key=itemgetter(1)))

    def _software_pwm(self, gpio: int, high: bool) -> _Line:
        return self._claim(gpio, lambda line: line.start_output(high, pulsed=True))

    def _claim(self, gpio: int, set_up: Callable[[_Line], None]) -> _Line:
        self._refuse_if_taken(gpio)
        with explained(gpio), ExitStack() as undo:
            line = _Line(gpio, self._chip, self)
            undo.callback(line.release)
            set_up(line)
            self._releases.push(undo.pop_all())
        self._taken[gpio] = line
        return line

"""A stand-in for `gpiod.Chip`, whose lines behave as Linux's gpiolib-cdev.c describes."""

import errno
import os
import select
import struct
import time

from gpiod.line import Bias, Direction, Edge, Value

EVENT = struct.Struct("QIIII24x")  # timestamp_ns, id, offset, seqno, line_seqno


class FakeLine:
    def __init__(self, gpio):
        self.gpio = gpio
        self.fd = self.settings = self.driven = None
        self.written = False
        self.hz = self.duty = self.reads = 0
        self.levels = []  # each that it has been driven to, as an output

    @property
    def high(self):
        if self.settings and self.settings.direction is Direction.OUTPUT:
            return self.written
        pulled_up = self.gpio in (2, 3) or (self.settings and self.settings.bias is Bias.PULL_UP)
        return bool(pulled_up) if self.driven is None else self.driven

    def request(self, settings, queue_length):
        if self.fd is not None:
            raise OSError(errno.EBUSY, os.strerror(errno.EBUSY))
        self.fd, self._far_end = os.pipe()
        self._queue_length, self._seqno = queue_length, 0
        self.reconfigure_lines({self.gpio: settings})
        return self

    def drive(self, high, t_us=None, reported=True):
        before, self.driven = self.high, high
        if reported:
            self._report(before, t_us)

    def reconfigure_lines(self, config):
        before, watched = self.high, self._watched
        self.settings = config[self.gpio]
        if self.settings and self.settings.direction is Direction.OUTPUT:
            assert not self._watched, "Linux refuses edge detection on an output"
            self.set_value(self.gpio, self.settings.output_value)
        elif watched:
            self._report(before)

    def get_value(self, gpio):
        self.reads += 1
        return Value(self.high)

    def set_value(self, gpio, value):
        self.written = value is Value.ACTIVE
        self.levels.append(self.written)

    def wait_edge_events(self, timeout_s):
        return bool(select.select([self.fd], [], [], timeout_s)[0])

    def __enter__(self):
        return self

    def __exit__(self, *error):
        os.close(self.fd)
        os.close(self._far_end)
        self.fd = None

    @property
    def _watched(self):
        return self.settings and self.settings.edge_detection is Edge.BOTH

    def _report(self, before, t_us=None):
        import fcntl
        import termios

        if not self._watched or self.high == before:
            return
        (queued,) = struct.unpack("i", fcntl.ioctl(self.fd, termios.FIONREAD, bytes(4)))
        if queued == self._queue_length * EVENT.size:
            os.read(self.fd, EVENT.size)
        self._seqno += 1
        t_ns = time.monotonic_ns() if t_us is None else t_us * 1000
        event = t_ns, 1 if self.high else 2, self.gpio, self._seqno, self._seqno
        os.write(self._far_end, EVENT.pack(*event))


class FakeChip:
    def __init__(self, mocker):
        self.lines = {gpio: FakeLine(gpio) for gpio in range(54)}
        mocker.patch("gpiod.Chip", return_value=self)
        mocker.patch("tablewire.drivers.hal.factories.find_header")
        mocker.patch("tablewire.drivers.hal.gpiod_pins.Wave", self._wave)

    def request_lines(self, config, consumer, queue_length):
        [(gpio, settings)] = config.items()
        return self.lines[gpio].request(settings, queue_length)

    def close(self):
        pass

    def _wave(self, fd):
        [line] = [each for each in self.lines.values() if each.fd == fd]
        return FakeWave(line)


class FakeWave:
    """In place of the process that makes pulses, which needs a real line."""

    def __init__(self, line):
        self._line = line

    def play(self, hz, duty):
        self._line.hz, self._line.duty, self._line.written = hz, duty, duty > 0

    def close(self):
        self.play(0, 0)

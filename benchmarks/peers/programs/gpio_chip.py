"""For other programs to import: a stand-in for the kernel's GPIO chip, beneath gpiod's Python half.

Each line is a pipe of `gpio_v2_line_event`s, so an edge takes real system calls to read.
"""

import os
import struct
import time

import gpiod

EVENT = struct.Struct("QIIII24x")  # timestamp_ns, id, offset, seqno, line_seqno, from linux/gpio.h
RISING, FALLING = 1, 2

lines = {}


class Line:
    """In place of gpiod's C half of a request."""

    def __init__(self, gpio):
        self.fd, self.far_end = os.pipe()
        self._gpio, self._high, self._seqno = gpio, True, 0

    def drive(self, high):
        os.write(self.far_end, self.edge(high, time.monotonic_ns()))

    def edge(self, high, t_ns):
        """Change the level, and give the event that is to be written to `far_end`."""
        self._high = high
        self._seqno = seqno = self._seqno + 1
        return EVENT.pack(t_ns, RISING if high else FALLING, self._gpio, seqno, seqno)

    def get_values(self, offsets, values):
        os.get_blocking(self.fd)  # a system call, in place of the ioctl
        values[0] = gpiod.line.Value(self._high)

    def set_values(self, values):
        pass

    def reconfigure_lines(self, settings):
        pass

    def release(self):
        os.close(self.fd)
        os.close(self.far_end)


class Chip:
    """In place of `gpiod.Chip`."""

    def __init__(self, path):
        pass

    def request_lines(self, settings, *more):
        (gpio,) = settings
        lines[gpio] = Line(gpio)
        request = gpiod.LineRequest(lines[gpio])
        request._offsets = request._lines = [gpio]
        return request

    def close(self):
        pass

"""Stand-ins for the lowest calls under the hardware libraries: lgpio's C half, and i2c-dev."""

import errno
import os
import struct
import sys
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pytest

needs_lgpio = pytest.mark.skipif(not find_spec("_lgpio"), reason="needs lgpio, from the pi extra")

PI_3B = 0xA02082
PI_5 = 0xC04170

# lgpio's mode bits and error codes
KERNEL_OUTPUT, PULL_UP, PULLS = 0x02, 0x20, 0xE0
INPUT, OUTPUT, ALERT = 0x100, 0x200, 0x400
CANNOT_OPEN_CHIP, GPIO_BUSY, NOT_ALLOCATED, BAD_PWM_MICROS, BAD_PWM_FREQ = -78, -79, -80, -86, -102


@dataclass
class Line:
    mode: int = 0
    driven: bool | None = None  # from outside
    written: bool = False
    hz: float = 0
    duty: float = 0
    busy: bool = False  # held by another program

    @property
    def high(self):
        if self.mode & OUTPUT:
            return self.written
        return bool(self.mode & PULL_UP) if self.driven is None else self.driven


class FakeLgpio:
    """The calls of `_lgpio`. lgpio's Python half, its pipe and its thread stay real."""

    def __init__(self, labels):
        self.labels = labels
        self.forbidden = set()
        self.actions = {}
        self.lines = {(chip, gpio): Line() for chip in labels for gpio in range(54)}

    def calls(self):
        return {n: getattr(self, n) for n in dir(self) if n.startswith(("_gpio", "_tx_"))}

    def drive(self, chip, gpio, high):
        line = self.lines[chip, gpio]
        before, line.driven = line.high, high
        if line.mode & ALERT and high != before:
            self.report(chip, gpio, high, time.monotonic_ns())

    def report(self, chip, gpio, high, t_ns):
        pipe = sys.modules["lgpio"]._notify_thread._file.fileno()
        report = struct.pack("QBBBBI", t_ns, chip, gpio, high, 0, 0)
        Path(f"/proc/self/fd/{pipe}").write_bytes(report)

    def _line(self, handle, gpio):
        return self.lines[self.actions[handle], gpio]

    def _claim(self, handle, gpio, mode):
        line = self._line(handle, gpio)
        if line.busy:
            return GPIO_BUSY
        if not line.mode & mode & (INPUT | OUTPUT):  # claiming it the same way changes no flag
            line.mode, line.hz = mode, 0
        return 0

    def _gpiochip_open(self, chip):
        if chip not in self.labels or chip in self.forbidden:
            return CANNOT_OPEN_CHIP
        handle = max(self.actions, default=0) + 1
        self.actions[handle] = chip
        return handle

    def _gpiochip_close(self, handle):
        for gpio in range(54):
            self._gpio_free(handle, gpio)
        del self.actions[handle]
        return 0

    def label_of(self, path):
        chip = int(path.name.removeprefix("gpiochip"))
        if chip in self.forbidden:
            raise PermissionError
        return self.labels[chip]

    def _gpio_get_chip_info(self, handle):
        chip = self.actions[handle]
        return [0, 54, f"gpiochip{chip}", self.labels[chip]]

    def _gpio_get_mode(self, handle, gpio):
        return self._line(handle, gpio).mode

    def _gpio_claim_input(self, handle, flags, gpio):
        return self._claim(handle, gpio, INPUT | flags & PULLS)

    def _gpio_claim_alert(self, handle, flags, edges, gpio, notify):
        return self._claim(handle, gpio, ALERT | flags & PULLS)

    def _gpio_claim_output(self, handle, flags, gpio, level):
        self._line(handle, gpio).written = bool(level)
        return self._claim(handle, gpio, OUTPUT | KERNEL_OUTPUT)

    def _gpio_free(self, handle, gpio):
        line = self._line(handle, gpio)
        mode, line.mode, line.hz = line.mode, 0, 0
        return 0 if mode else NOT_ALLOCATED

    def _gpio_read(self, handle, gpio):
        return int(self._line(handle, gpio).high)

    def _gpio_write(self, handle, gpio, level):
        return self._gpio_claim_output(handle, 0, gpio, level)

    def _tx_pwm(self, handle, gpio, hz, duty, offset, cycles):
        line = self._line(handle, gpio)
        if hz > 10_000:
            return BAD_PWM_FREQ
        if not hz and not line.hz:
            return BAD_PWM_MICROS
        line.hz, line.duty = hz, duty
        line.written = True  # a wave stops where it is, and high is the worse place
        return 0


def fake_pi(mocker, devices, revision=PI_3B):
    """Make this computer pass for a Pi whose device files are in `devices`."""
    devices.mkdir(exist_ok=True)
    mocker.patch("tablewire.drivers.hal.board.DEVICES", devices)
    mocker.patch("tablewire.drivers.hal.board._read_revision", return_value=revision)
    mocker.patch("gpiozero.pins.local.get_pi_revision", return_value=revision)


def fake_gpio_chips(mocker, devices, labels):
    for chip in labels:
        (devices / f"gpiochip{chip}").touch()
    fake = FakeLgpio(labels)
    mocker.patch.multiple("_lgpio", **fake.calls())
    mocker.patch("tablewire.drivers.hal.gpiochip.label_of", fake.label_of)
    return fake


class FakeI2cDev:
    """The ioctls of linux/i2c-dev.h, with a Pi's error numbers, before chips that are plain RAM."""

    TIMEOUT, SLAVE, FUNCS, RDWR, SMBUS = 0x0702, 0x0703, 0x0705, 0x0707, 0x0720
    BYTE, I2C_BLOCK_DATA = 1, 8

    def __init__(self, mocker):
        self.chips = {}
        self.errno = None
        self.timeout_us = 1_000_000
        self._address = None
        self._pointers = {}
        mocker.patch("smbus2.smbus2.ioctl", self.ioctl)
        self._other_ioctl = sys.modules["fcntl"].ioctl
        mocker.patch("fcntl.ioctl", self.ioctl)

    def ioctl(self, fd, request, argument, *more):
        if request == self.TIMEOUT:
            self.timeout_us = argument * 10_000
        elif request == self.SLAVE:
            self._address = argument
        elif request == self.SMBUS:
            self._transfer(argument)
        elif request == self.RDWR:
            self._plain(argument.msgs[: argument.nmsgs])
        elif request != self.FUNCS:
            return self._other_ioctl(fd, request, argument, *more)
        return 0

    def _plain(self, messages):
        if not messages or any(message.len > 8192 for message in messages):
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        for message in messages:
            if code := self.errno or (None if message.addr in self.chips else errno.EREMOTEIO):
                raise OSError(code, os.strerror(code))
            chip, at = self.chips[message.addr], self._pointers.get(message.addr, 0)
            for index in range(message.len):
                if message.flags & 1:  # I2C_M_RD
                    message.buf[index], at = chip[at], (at + 1) % 256
                elif index:
                    chip[at], at = ord(message.buf[index]), (at + 1) % 256
                else:
                    at = ord(message.buf[0])
            self._pointers[message.addr] = at

    def _transfer(self, message):
        code = self.errno or (None if self._address in self.chips else errno.EREMOTEIO)
        if code:
            raise OSError(code, os.strerror(code))
        if message.size == self.BYTE:
            if message.read_write:
                at = self._pointers.get(self._address, 0)
                message.data.contents.byte = self.chips[self._address][at]
            self._pointers[self._address] = at + 1 if message.read_write else message.command
            return
        assert message.size == self.I2C_BLOCK_DATA
        block = message.data.contents.block
        registers = slice(message.command, message.command + block[0])
        if message.read_write:
            block[1 : 1 + block[0]] = self.chips[self._address][registers]
        else:
            self.chips[self._address][registers] = block[1 : 1 + block[0]]

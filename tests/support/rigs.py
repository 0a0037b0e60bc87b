"""Rigs for the contract suite. A rig is a backend, and a hand on the far side of its wires.

Every rig is made from (mocker, folder), with `backend`, `until(condition)` and a `cleanup` stack.
pins    drive(gpio, high), is_high(gpio), tone_hz(gpio), duty(gpio)
PWM     hardware_pwm(), which gives GPIO18's hertz and duty; a steady level is 0 Hz
SPI     last_spi(), which gives the chip select, hertz and mode; bus 0's chips invert each byte
I2C     add_chip(address), which gives the chip's registers; hang_bus(); blocked_us(call)
        plug_memory(), which gives the number of a bus with 256 bytes of RAM at 0x50
serial  pattern; plug(number), which gives a device with send(data), received and unplug()
"""

import contextlib
import errno
import functools
import os
import time
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from support import kernel
from support.fake_linux import FakeI2cDev, fake_gpio_chips, fake_pi
from support.fake_peripherals import PI_3_PWM, FakePwmSysfs, FakeSpidev, load_pwm_overlay
from tablewire.drivers.hal.pins import GpiozeroPins
from tablewire.drivers.hal.real import RealBackend
from tablewire.drivers.sim.bus import SimChip
from tablewire.drivers.sim.spi import SimSpiChip
from tablewire.drivers.sim.twin import Twin

TIMEOUT_S = 60


class RamChip(SimChip):
    def __init__(self, address):
        super().__init__(address)
        self.registers = bytearray(256)
        self._pointer = 0

    def write(self, message):
        self._pointer, *data = message
        for at, byte in enumerate(data, self._pointer):
            self.registers[at % 256] = byte

    def read_byte(self):
        self._pointer += 1
        return self.registers[(self._pointer - 1) % 256]


class Inverter(SimSpiChip):
    MODES = (0, 1, 2, 3)

    def transfer(self, data):
        return bytes(byte ^ 0xFF for byte in data)


def as_pwm(period_ns, high_ns):
    return (1e9 / period_ns if 0 < high_ns < period_ns else 0), high_ns / (period_ns or 1)


class TwinRig:
    pattern = "/dev/ttyACM*"

    def __init__(self, mocker, folder):
        self.backend = Twin()
        self.cleanup = contextlib.ExitStack()
        self._tones = {}
        for gpio in (12, 18):  # loads, which pull a released output low
            self._wire(gpio).pull(self, False)
            self._wire(gpio).on_tone = functools.partial(self._tones.__setitem__, gpio)
        for cs in 0, 1:
            self.backend.spi.attach(Inverter(0, cs))
        self.backend.spi._deliver = Mock(wraps=self.backend.spi._deliver)

    def until(self, condition):
        clock = self.backend.clock
        deadline_us = clock.now_us() + TIMEOUT_S * 1_000_000
        while not condition():
            assert clock.now_us() < deadline_us, "it never happened"
            clock.wait(clock.now_us() + 1000)

    def drive(self, gpio, high):
        self._wire(gpio).drive(self, high)

    def is_high(self, gpio):
        return self._wire(gpio).high

    def tone_hz(self, gpio):
        return self._tones.get(gpio)

    def duty(self, gpio):
        return self._wire(gpio).pwm[1]

    def hardware_pwm(self):
        return self._wire(18).pwm

    def last_spi(self):
        return self.backend.spi._deliver.call_args.args[1:4]

    def plug_memory(self):
        self.add_chip(0x50)
        return 1

    def add_chip(self, address):
        return self.backend.bus.attach(RamChip(address)).registers

    def hang_bus(self):
        self.backend.inject("bus:hung")

    def blocked_us(self, call):
        start_us = self.backend.clock.now_us()
        call()
        return self.backend.clock.now_us() - start_us

    def plug(self, number):
        received = bytearray()
        device = self.backend.serial.plug(f"/dev/ttyACM{number}", received.extend)
        return SimpleNamespace(send=device.send, unplug=device.unplug, received=received)

    def _wire(self, gpio):
        return self.backend.wire(f"GPIO{gpio}")


class RealRig:
    library = "lgpio"

    def __init__(self, mocker, folder):
        self.backend = RealBackend(self.library)
        self.cleanup = contextlib.ExitStack()

    def until(self, condition):
        deadline_s = time.monotonic() + TIMEOUT_S
        while not condition():
            assert time.monotonic() < deadline_s, "it never happened"
            self.backend.clock.wait(self.backend.clock.now_us() + 1000)


class MockFactoryRig(RealRig):
    """gpiozero's mock pins, which need no Pi library."""

    def __init__(self, mocker, folder):
        super().__init__(mocker, folder)
        mocker.patch("tablewire.drivers.hal.real.open_library", self._open_library)

    def _open_library(self, library, clock):
        from gpiozero.pins.mock import MockFactory, MockPWMPin

        factory = MockFactory(pin_class=MockPWMPin)
        self.pins = {gpio: factory.pin(gpio) for gpio in range(28)}
        return GpiozeroPins(factory)

    def drive(self, gpio, high):
        (self.pins[gpio].drive_high if high else self.pins[gpio].drive_low)()

    def is_high(self, gpio):
        return bool(self.pins[gpio].state)

    def tone_hz(self, gpio):
        return self.pins[gpio].frequency if self.pins[gpio].state == 0.5 else None

    def duty(self, gpio):
        return self.pins[gpio].state


class PwmSysfsRig(MockFactoryRig):
    def __init__(self, mocker, folder):
        super().__init__(mocker, folder)
        self.sysfs = FakePwmSysfs(mocker, folder)
        self.sysfs.add_chip(0, PI_3_PWM, [18])

    def hardware_pwm(self):
        return as_pwm(*self.sysfs.times_ns(0, 0))


class SpidevRig(RealRig):
    def __init__(self, mocker, folder):
        super().__init__(mocker, folder)
        fake_pi(mocker, folder)
        self.kernel = FakeSpidev(mocker, folder)

    def last_spi(self):
        return self.kernel.last


class LgpioRig(RealRig):
    """gpiozero's real factory and lgpio's Python half. The header is not the first chip."""

    HEADER = 2

    def __init__(self, mocker, folder):
        super().__init__(mocker, folder)
        fake_pi(mocker, folder)
        labels = {0: "raspberrypi-exp-gpio", self.HEADER: "pinctrl-bcm2835"}
        self.lgpio = fake_gpio_chips(mocker, folder, labels)

    def line(self, gpio):
        return self.lgpio.lines[self.HEADER, gpio]

    def drive(self, gpio, high):
        self.lgpio.drive(self.HEADER, gpio, high)

    def is_high(self, gpio):
        return self.line(gpio).high

    def tone_hz(self, gpio):
        return self.line(gpio).hz or None if self.line(gpio).duty == 50 else None

    def duty(self, gpio):
        return self.line(gpio).duty / 100


class RpiGpioRig(LgpioRig):
    """The same, with the real rpi-lgpio between them."""

    library = "rpigpio"


class GpiodRig(RealRig):
    """gpiod's backend, on a stand-in for the kernel's chip."""

    library = "gpiod"

    def __init__(self, mocker, folder):
        from support.fake_gpiod import FakeChip

        super().__init__(mocker, folder)
        fake_pi(mocker, folder)
        self.lines = FakeChip(mocker).lines

    def drive(self, gpio, high):
        self.lines[gpio].drive(high)

    def is_high(self, gpio):
        return self.lines[gpio].high

    def tone_hz(self, gpio):
        return self.lines[gpio].hz if self.lines[gpio].duty == 0.5 else None

    def duty(self, gpio):
        return self.lines[gpio].duty


class GpiodPwmRig(GpiodRig):
    hardware_pwm = PwmSysfsRig.hardware_pwm

    def __init__(self, mocker, folder):
        super().__init__(mocker, folder)
        self.sysfs = FakePwmSysfs(mocker, folder)
        self.sysfs.add_chip(0, PI_3_PWM, [18])


class Smbus2Rig(RealRig):
    def __init__(self, mocker, folder):
        super().__init__(mocker, folder)
        fake_pi(mocker, folder)
        (folder / "i2c-1").touch()
        self.kernel = FakeI2cDev(mocker)

    def add_chip(self, address):
        return self.kernel.chips.setdefault(address, bytearray(256))

    def plug_memory(self):
        self.add_chip(0x50)
        return 1

    def hang_bus(self):
        self.kernel.errno = errno.ETIMEDOUT

    def blocked_us(self, call):
        call()
        return self.kernel.timeout_us


class KernelGpiodRig(RealRig):
    """Inside the QEMU guest, where nothing is faked but the Pi's revision."""

    library = "gpiod"
    drive, is_high = staticmethod(kernel.drive), staticmethod(kernel.is_high)

    def __init__(self, mocker, folder):
        super().__init__(mocker, folder)
        for gpio in range(28):
            kernel.drive(gpio, False)

    def tone_hz(self, gpio):
        hz = kernel.pitch_hz()
        return hz and pytest.approx(hz, rel=0.03)

    def duty(self, gpio):
        return pytest.approx(kernel.duty() or 0, abs=0.03)

    def add_chip(self, address):
        from smbus2 import SMBus

        return kernel.StubChip(self.cleanup.enter_context(SMBus(1)), address)


class KernelLoopbackRig(RealRig):
    """The controllers of .ci/guest/loopback.c. A PC has no device tree, so that is faked."""

    library = "gpiod"

    def __init__(self, mocker, folder):
        super().__init__(mocker, folder)
        load_pwm_overlay(mocker, folder, PI_3_PWM, [18])

    def hardware_pwm(self):
        return as_pwm(kernel.loopback("period_ns")[0], kernel.loopback("high_ns")[0])

    def last_spi(self):
        return kernel.loopback("spi_last")

    def plug_memory(self):
        return 9


class KernelLgpioRig(KernelGpiodRig):
    library = "lgpio"


class KernelRpiGpioRig(KernelGpiodRig):
    library = "rpigpio"


class PtyDevice:
    def __init__(self, link):
        import tty

        self._link = link
        self._received = bytearray()
        self._master, slave = os.openpty()
        tty.setraw(slave)
        link.symlink_to(os.ttyname(slave))
        os.close(slave)
        os.set_blocking(self._master, False)

    def send(self, data):
        assert os.write(self._master, data) == len(data)

    @property
    def received(self):
        with contextlib.suppress(OSError):
            while data := os.read(self._master, 65536):
                self._received += data
        return self._received

    def unplug(self):
        if self._link.is_symlink():
            self._link.unlink()
            os.close(self._master)


class PtyRig(RealRig):
    """Real pyserial on a pseudo-terminal."""

    def __init__(self, mocker, folder):
        super().__init__(mocker, folder)
        self.pattern = str(folder / "ttyACM*")
        self._folder = folder

    def plug(self, number):
        device = PtyDevice(self._folder / f"ttyACM{number}")
        self.cleanup.callback(device.unplug)
        return device


class Host:
    """Opens a rig's serial port, and keeps all that it hears."""

    def __init__(self, rig):
        self.received, self.times_us, self.losses = bytearray(), [], []
        self._clock = rig.backend.clock
        self.port = rig.backend.open_serial(rig.pattern, self._hear, self.losses.append)
        rig.cleanup.callback(self.port.close)

    def _hear(self, data):
        self.times_us.append(self._clock.now_us())
        self.received += data

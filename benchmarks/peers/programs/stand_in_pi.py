"""For other programs to import: Watch Your Step's Pi, from the kernel's devices down.

tablewire and smbus2 run whole. This imports nothing that the toy would not, and no twin. The
program's second argument is a folder for the devices' files.
"""

import errno
import fcntl
import os
import struct
import sys
import time
from pathlib import Path

import gpiod
from gpio_chip import Chip, lines

from tablewire.drivers.hal import board, gpiochip, pwm

ZERO_2_W = 0x902120
BUZZER, INTERRUPT = 18, 25
BYTE_S = 9 / 400_000
I2C_SLAVE, I2C_RDWR, I2C_SMBUS = 0x0703, 0x0707, 0x0720  # from linux/i2c-dev.h
INTF, INTCAP, GPIO = 0x0E, 0x10, 0x12  # port A's, from the MCP23017's datasheet


class Expander:
    def __init__(self):
        self._registers = bytearray(INTCAP) + b"\xff" * 4 + bytes(2)
        self._at = 0

    def press_gpa0(self):
        """Step on tile 1's circle A."""
        self._registers[INTF] = 0x01
        self._registers[INTCAP] = self._registers[GPIO] = 0xFE
        lines[INTERRUPT].drive(False)

    def write(self, message):
        self._at = message[0]
        self._registers[self._at : self._at + len(message) - 1] = message[1:]

    def read(self, count):
        data = bytes(self._registers[self._at : self._at + count])
        if self._registers[INTF] and self._at + count > INTCAP:
            self._registers[INTF] = 0
            lines[INTERRUPT].drive(True)
        return data


class Screen:
    """An SSD1306 whose status byte follows the off and on commands."""

    def __init__(self):
        self._on = self._has_pixels = False
        self.shown_s = None  # when the last part of the picture appeared, if it shows one

    def write(self, message):
        control, data = message[0], message[1:]
        if control & 0x40:
            if any(data):
                self._has_pixels = True
                self._changed()
        elif switches := [byte for byte in data if byte in (0xAE, 0xAF)]:
            self._on = switches[-1] == 0xAF
            self._changed()

    def read(self, count):
        return bytes([0x00 if self._on else 0x40] * count)

    def _changed(self):
        self.shown_s = time.monotonic() if self._on and self._has_pixels else None


class Bus:
    """Each message takes its time on the wire, at 400 kHz."""

    def __init__(self, chips):
        self._chips = chips
        self.address = None

    def smbus(self, call):
        block = call.data.contents.block
        if call.size == 1 and call.read_write:  # I2C_SMBUS_BYTE
            (call.data.contents.byte,) = self._chip(self.address, 1).read(1)
        elif call.read_write:
            self._chip(self.address, 1).write(bytes([call.command]))
            block[1 : 1 + block[0]] = self._chip(self.address, block[0]).read(block[0])
        else:
            message = bytes([call.command, *block[1 : 1 + block[0]]])
            self._chip(self.address, len(message)).write(message)

    def plain(self, call):
        for message in call.msgs[: call.nmsgs]:
            chip = self._chip(message.addr, message.len)
            if message.flags & 1:  # I2C_M_RD
                for index, byte in enumerate(chip.read(message.len)):
                    message.buf[index] = byte
            else:
                chip.write(bytes(message))

    def _chip(self, address, length):
        if address not in self._chips:
            raise OSError(errno.EREMOTEIO, os.strerror(errno.EREMOTEIO))
        time.sleep((1 + length) * BYTE_S)
        return self._chips[address]


def ioctl(file, request, argument):
    if request == gpiochip.GPIO_GET_CHIPINFO_IOCTL:
        return struct.pack("32s32sI", b"gpiochip0", b"pinctrl-bcm2835", 54)
    if request == I2C_SLAVE:
        bus.address = argument
    elif request == I2C_SMBUS:
        bus.smbus(argument)
    elif request == I2C_RDWR:
        bus.plain(argument)
    return 0


def lay_out_files():
    """The board's revision, its devices, and the PWM channel that the installer sets up."""
    files = {
        "proc/device-tree/system/linux,revision": struct.pack(">I", ZERO_2_W),
        "dev/gpiochip0": b"",
        "dev/i2c-1": b"",
        "tree/pwm@7e20c000/pinctrl-0": struct.pack(">I", 1),
        "tree/pwm_pins/phandle": struct.pack(">I", 1),
        "tree/pwm_pins/brcm,pins": struct.pack(">I", BUZZER),
        "pwm/pwmchip0/pwm0/period": b"0",
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    (folder / "pwm/pwmchip0/device").symlink_to("3f20c000.pwm")


near, screen = Expander(), Screen()
bus = Bus({0x20: near, 0x21: Expander(), 0x3C: screen})

folder = Path(sys.argv[2])
if not (folder / "dev").exists():
    lay_out_files()
os.environ["TABLEWIRE_RUN_DIR"] = str(folder)
board.DEVICES, board.PROC = folder / "dev", folder / "proc"
pwm.CHIPS, pwm.DEVICE_TREE = folder / "pwm", folder / "tree"
gpiod.Chip, fcntl.ioctl = Chip, ioctl

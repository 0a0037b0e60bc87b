"""Polls an MFRC522 for the id of an ISO 14443 A tag.

A tag that has answered ignores the next request. So the field is on only during a poll, and each
poll meets a tag that has just powered up. A failed exchange is never repeated: the next poll
starts afresh, with an empty FIFO.
"""

from functools import reduce
from operator import xor

from tablewire import ChipDriver, HardwareError, Toy, Waits, command, tr

from . import Mfrc522
from .sensor import TagSensor

COMMAND, COM_IRQ, ERROR, FIFO_DATA, FIFO_LEVEL, BIT_FRAMING = 0x01, 0x04, 0x06, 0x09, 0x0A, 0x0D
TX_CONTROL, TX_ASK, VERSION = 0x14, 0x15, 0x37
IDLE, TRANSCEIVE = 0x00, 0x0C
FIELD_OFF, FIELD_ON, FULL_ASK = 0x80, 0x83, 0x40
RECEIVED, COLLISION, ERRORS = 0x20, 0x08, 0x1B
REQA, CASCADE_LEVELS, ID_INCOMPLETE = b"\x26", (0x93, 0x95, 0x97), 0x04

START_US = 50_000  # for the crystal
POWER_UP_US = 5100  # a tag must be ready after 5 ms in the field
BYTE_US, TURNAROUND_US = 85, 400  # nine bits at 106 kbit/s; a tag answers after about 90 µs


class _Collision(Exception):
    """Several tags answered."""


class Mfrc522Driver(ChipDriver):
    check_interval_us = 50_000

    def __init__(self, part: Mfrc522, toy: Toy) -> None:
        super().__init__(toy, part.name)
        self.obeys_reset = False
        self._spi = toy.spi(part.spi, part.cs, 1_000_000)
        self._awake = toy.output(part.reset)
        self._sensor = toy.sense(part.name, TagSensor(part.name, toy.emit, part.names()))

    @command
    def tag(self) -> str | None:
        """The name of the tag on the reader, or its id if it has no name, or None."""
        return self._sensor.name

    def set_up(self) -> Waits:
        self._awake.write(True)
        yield START_US
        self._write(TX_ASK, FULL_ASK)  # for the reset to clear
        self._awake.write(False)
        yield 1000
        self._awake.write(True)
        yield START_US
        if self._read(VERSION)[0] in (0x00, 0xFF):  # clones have versions of their own
            raise HardwareError(tr("It does not answer. Check its power, RST and SPI wires."))
        self.obeys_reset = self._read(TX_ASK)[0] != FULL_ASK
        self._write(COMMAND, IDLE)  # which also switches the receiver on
        self._write(TX_ASK, FULL_ASK)

    def check(self) -> Waits:
        self._write(TX_CONTROL, FIELD_ON)
        yield POWER_UP_US
        try:
            tag_id = yield from self._read_id()
        except _Collision:
            tag_id = None
        self._write(TX_CONTROL, FIELD_OFF)
        if self._read(TX_ASK)[0] != FULL_ASK:
            return False
        if tag_id is not None:
            self._sensor.poll(self.toy.now_us, tag_id.hex().upper())
        return True

    def make_safe(self) -> None:
        self._write(TX_CONTROL, FIELD_OFF)
        self._awake.write(False)

    def _read_id(self) -> Waits:
        """Empty unless a tag gives its whole id, and then confirms it."""
        tag_id = b""
        if not (yield from self._exchange(REQA, 2, last_bits=7)):
            return b""
        for level in CASCADE_LEVELS:
            piece = yield from self._exchange(bytes([level, 0x20]), 5)
            if not piece or reduce(xor, piece):
                break
            answer = yield from self._exchange(with_crc(bytes([level, 0x70]) + piece), 3)
            if not answer or answer != with_crc(answer[:1]):
                break
            if not answer[0] & ID_INCOMPLETE:
                return tag_id + piece[:4]
            tag_id += piece[1:4]
        return b""

    def _exchange(self, frame: bytes, length: int, last_bits: int = 0) -> Waits:
        """The tag's answer, which is empty unless it is sound and of this length."""
        self._write(COMMAND, IDLE)
        self._write(COM_IRQ, 0x7F)
        self._write(FIFO_LEVEL, 0x80)
        self._write(FIFO_DATA, *frame)
        self._write(COMMAND, TRANSCEIVE)
        self._write(BIT_FRAMING, 0x80 | last_bits)
        yield (len(frame) + length) * BYTE_US + TURNAROUND_US
        self._write(BIT_FRAMING, 0)
        flags, errors, level = self._read(COM_IRQ, ERROR, FIFO_LEVEL)
        if errors & COLLISION:
            raise _Collision
        if not flags & RECEIVED or errors & ERRORS or level != length:
            return b""
        return self._read(*[FIFO_DATA] * length)

    def _write(self, register: int, *values: int) -> None:
        self._spi.transfer(bytes([register << 1, *values]))

    def _read(self, *registers: int) -> bytes:
        return self._spi.transfer(bytes([*(0x80 | each << 1 for each in registers), 0]))[1:]


def with_crc(frame: bytes) -> bytes:
    """The frame and its CRC_A."""
    crc = 0x6363
    for byte in frame:
        mixed = (byte ^ crc) & 0xFF
        mixed ^= mixed << 4 & 0xFF
        crc = crc >> 8 ^ mixed << 8 ^ mixed << 3 ^ mixed >> 4
    return frame + crc.to_bytes(2, "little")


DRIVER = Mfrc522Driver

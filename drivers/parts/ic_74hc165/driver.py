"""Polls a chain of 74HC165s. A bit's number here is its place in the stream: D7 comes first."""

from tablewire import (
    ChipDriver,
    Driver,
    HardwareError,
    Host,
    PolledSwitches,
    SwitchSensor,
    Toy,
    tr_cause,
)

from . import Hc165

VERIFY_US = 250_000
NO_END_BIT = tr_cause(
    "74hc165.no_end_bit",
    "Check its power, data, clock and load wires, and that the last chip's SER is grounded.",
)


class Hc165Driver(ChipDriver, Host):
    def __init__(self, part: Hc165, toy: Toy) -> None:
        super().__init__(toy, part.name)
        self.switches = PolledSwitches(toy, part.name)
        self.levels = 0  # of every input, when the whole chain was last read
        self._data, self._clock = toy.input(part.data), toy.output(part.clock)
        self._load = toy.output(part.load, True)
        self._count = 8 * part.chips
        self._verify_us: int | None = None

    def switch(self, label: str, active_high: bool, sensor: SwitchSensor) -> Driver:
        return self.switches.add(int(label.removeprefix("D")) ^ 7, active_high, sensor)

    def set_up(self) -> None:
        self._verify_us = None

    def check(self) -> None:
        """It stops at the last switch, unless there is a change that the end bit must confirm."""
        start_us, used = self.toy.now_us, self.switches.used
        self._load.write(False)
        self._load.write(True)
        needed = max(1, used.bit_length())
        levels = self._data.read() | self._shift(1, needed)
        if start_us >= (self._verify_us or 0) or (levels ^ self.levels) & used:
            levels |= self._shift(needed, self._count + 1)
            if levels >> self._count:
                raise HardwareError(NO_END_BIT)
            if self._verify_us is None:
                self.switches.report_gap()
            self.levels, self._verify_us = levels, start_us + VERIFY_US
        self.switches.feed(levels, start_us)
        self.check_interval_us = self.switches.next_read_us(self.timing_bounce) - start_us

    def _shift(self, start: int, stop: int) -> int:
        write, read, levels = self._clock.write, self._data.read, 0
        for bit in range(start, stop):
            write(True)
            write(False)
            levels |= read() << bit
        return levels


DRIVER = Hc165Driver

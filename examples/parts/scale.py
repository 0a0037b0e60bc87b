"""An imaginary scale. Register 0 holds its weight, plus an offset that differs between units."""

from dataclasses import dataclass

from tablewire import (
    AddressClaim,
    ChipDriver,
    Instruction,
    Part,
    SimChip,
    SimControls,
    Slider,
    command,
)


@dataclass
class Tare:
    counts: int


class ScaleDriver(ChipDriver):
    check_interval_us = 50_000

    def __init__(self, part, toy):
        super().__init__(toy, part.name, 0x2A)
        self.counts, self.tare = 0, toy.calibration(part.name, Tare) or Tare(0)

    def check(self):
        self.counts = self.toy.bus.read(self.address, 0, 1)[0]

    @command
    def raw(self):
        return self.counts

    @command
    def grams(self):
        return self.counts - self.tare.counts


class SimScale(SimChip):
    def __init__(self, offset):
        super().__init__(0x2A)
        self.offset, self.grams = offset, 0

    def load(self, grams):
        self.grams = round(grams)

    def reset(self): ...

    def write(self, message): ...

    def read_byte(self):
        return self.offset + self.grams


class Scale(Part, frozen=True, kw_only=True):
    DRIVER, CALIBRATION = ScaleDriver, Tare

    def claims(self):
        yield AddressClaim("address", 0x2A, (0x2A,))

    def calibrate(self, toy):
        yield Instruction("Empty the scale.", ("empty",))
        yield 100_000
        return Tare(toy.part(self.name).raw())

    def simulate(self, twin):
        return twin.bus.attach(SimScale(twin.random(self.name).randint(5, 50)))

    def sim_controls(self, twin):
        scale = twin.part(self.name, SimScale)
        return SimControls(slider=Slider(0, 200, "g", lambda: scale.grams, scale.load))

    def perform(self, twin, action):
        twin.part(self.name, SimScale).load(0)
        yield 500_000


KIND = Scale

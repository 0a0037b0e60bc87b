"""Counts the coins that break a light beam. The beam sensor has an open-collector output."""

from dataclasses import dataclass

from tablewire import Component, Driver, Event, Part, Pin, PinClaim, SimAction, SimControls, SimPart


@dataclass(frozen=True)
class Coin(Event):
    count: int


class Counter:
    INPUTS = ("edge",)

    def __init__(self, name, emit):
        self.name, self.emit, self.count = name, emit, 0

    def edge(self, t_us: int, high: bool) -> None:
        if not high:
            self.count += 1
            self.emit(Coin(self.name, t_us, self.count))


class SimChute(SimPart):
    FAULTS = {"cut": "its wire is cut"}

    def __init__(self, twin, wire):
        super().__init__()
        self.twin, self.wire = twin, wire

    def drop(self):
        if "cut" not in self.faults:
            self.wire.drive(self, False)
            self.twin.after(20_000, lambda: self.wire.drive(self, None))


class Chute(Part, frozen=True, kw_only=True):
    pin: Pin

    def claims(self):
        yield PinClaim("pin", self.pin, "edges")

    def circuit(self, unit):
        leads = {"OUT": self.pin, "VCC": "3V3", "GND": "GND"}
        yield Component("", "slotted light gate", leads, draws_ma={"3V3": 20})

    def open(self, toy):
        counter = toy.sense(self.name, Counter(self.name, toy.emit))
        toy.edges(self.pin, "up", counter.edge)
        return Driver()

    def simulate(self, twin):
        return SimChute(twin, twin.wire(str(self.pin)))

    def sim_controls(self, twin):
        return SimControls((SimAction("", twin.part(self.name, SimChute).drop, 100_000),))


KIND = Chute

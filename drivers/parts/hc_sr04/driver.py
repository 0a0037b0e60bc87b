"""Triggers an HC-SR04, and times its echo by the kernel's stamps, so a busy loop adds no error."""

from tablewire import ChipDriver, Driver, HardwareError, Toy, Waits, command, tr

from . import HcSr04
from .sensor import DistanceSensor

CYCLE_US = 60_000  # for the last burst's echoes to die away
_TRIGGER_US = 20
_WAIT_US, _MAX_WAITS = 25_000, 10  # with nothing in range, some modules give a pulse of 200 ms


class Turns(Driver):
    """The sensors of a toy take turns, since each would hear the others."""

    free_us = 0


class HcSr04Driver(ChipDriver):
    check_interval_us = CYCLE_US

    def __init__(self, part: HcSr04, toy: Toy) -> None:
        super().__init__(toy, part.name)
        self._sensor = toy.sense(part.name, DistanceSensor(part.name, toy.emit, part.threshold_mm))
        self._turns = toy.shared("hc-sr04", Turns)
        self._edges: dict[bool, int] = {}  # the first rise since the trigger, and the next fall
        self._trigger = toy.output(part.trigger)
        toy.edges(part.echo, "down", self._on_edge)

    @command
    def distance_mm(self) -> int | None:
        """The latest distance, or None with nothing in range or before the first echo."""
        return self._sensor.distance_mm

    def check(self) -> Waits:
        start_us = max(self.toy.now_us, self._turns.free_us)
        self._turns.free_us = start_us + CYCLE_US
        yield max(0, start_us - self.toy.now_us)
        self._edges = {}
        self._trigger.write(True)
        yield _TRIGGER_US
        self._trigger.write(False)
        for _ in range(_MAX_WAITS):
            yield _WAIT_US
            if False in self._edges:
                return
        raise HardwareError(
            tr("It gives no echo pulse. Check its 5 V, Trig, Echo and the divider.")
        )

    def make_safe(self) -> None:
        self._trigger.write(False)

    def _on_edge(self, t_us: int, high: bool) -> None:
        if high:
            self._edges.setdefault(True, t_us)
        elif self._edges.keys() == {True}:
            self._edges[False] = t_us
            self._sensor.echo(self._edges[True], t_us)


DRIVER = HcSr04Driver

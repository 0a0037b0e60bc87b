"""Scans a die tray's cells through their converters, dark, lit and dark, while it is wanted."""

from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import zip_longest
from typing import TypeVar

from tablewire.drivers.core.driver import Driver, bus_fault
from tablewire.drivers.core.events import Emit, PartFault, Recovered
from tablewire.drivers.core.loop import Loop, Task
from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.sampling import IDLE_POLL_US, IdlePolling, Wake
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.hal.interfaces import BusError, OutputPin
from tablewire.drivers.parts.ads1015.driver import CONVERSION_US, INPUTS, Converter
from tablewire.drivers.parts.die_reader import DieReader
from tablewire.drivers.parts.die_reader.flicker import Bracket, FlickerFilter, Reading
from tablewire.drivers.parts.die_reader.sensor import REVISION, DieSensor, TrayCalibration, TrayScan

SCAN_US = 26_000  # seven scans span the sensor's stillness
SETTLED_SCAN_US = 65_000
RETRY_US = 200_000
_RISE_US = 200  # for the phototransistors to follow the emitters
_MAX_FAILURES = 3  # scans in a row, since a reset spoils one

T = TypeVar("T")


class _ScanError(Exception):
    """Its arguments are the part, and the text and hint of its fault."""


class Tray(IdlePolling):
    """The tray's driver. `cells` are converters with their channels.

    Without a sensor, scans go only to `on_scan`.
    """

    def __init__(
        self,
        cells: Sequence[tuple[Converter, int]],
        emitters: OutputPin,
        sensor: DieSensor | None,
        loop: Loop,
        emit: Emit,
    ) -> None:
        self.on_scan: Callable[[TrayScan], None] = sensor.scan if sensor else lambda scan: None
        self.fault: PartFault | None = None
        self._emitters = emitters
        self._sensor = sensor
        self._loop = loop
        self._emit = emit
        self._scanning = Task(loop)
        self._flicker = FlickerFilter()
        self._failures = 0
        self._resting = self._between_idle_polls = False
        queues: dict[Converter, list[tuple[int, Converter, int]]] = {}
        for cell, (converter, channel) in enumerate(cells):
            queues.setdefault(converter, []).append((cell, converter, channel))
        self._converters = sorted(queues, key=lambda converter: converter.chip.address)
        # In a round, every chip converts one of its cells.
        self._rounds = [list(filter(None, each)) for each in zip_longest(*queues.values())]

    def want(self, wanted: bool) -> None:
        self._loop.post(self._want, wanted)

    def rest(self, resting: bool) -> None:
        self._loop.post(self._rest, resting)

    def close(self) -> None:
        self._want(False)

    def _want(self, wanted: bool) -> None:
        if not wanted:
            self._emitters.write(False)
            self._between_idle_polls = False
            self._scanning.stop()
        elif self._scanning.steps is None:
            self._scanning.start(self._scan_for_ever())

    def _rest(self, resting: bool) -> None:
        self._resting = resting
        if self._between_idle_polls:
            self._scanning.timer.after(0)

    def _scan_for_ever(self) -> Iterator[int]:
        now_us, sensor = self._loop.clock.now_us, self._sensor
        if sensor:
            sensor.begin()
        yield CONVERSION_US  # a scan that was cut off may have left a chip busy
        while True:
            start_us = now_us()
            try:
                dark, lit = self._flicker.dark_and_lit((yield from self._read_in_turn()))
            except _ScanError as failure:
                self._emitters.write(False)
                self._fail(*failure.args)
                yield RETRY_US if self.fault else SCAN_US
                continue
            self._failures = 0
            if self.fault:
                self._emit(Recovered(self.fault.part, now_us()))
                self.fault = None
            period_us = self._deliver(TrayScan(start_us, dark, lit, REVISION))
            yield max(_RISE_US, start_us + period_us - now_us())
            self._between_idle_polls = False

    def _deliver(self, scan: TrayScan) -> int:
        """Pass a scan on, and return the time from it to the next."""
        sensor = self._sensor
        was_settled = sensor and sensor.settled
        self.on_scan(scan)
        if sensor and sensor.settled:
            self._between_idle_polls = self._resting
            return IDLE_POLL_US if self._resting else SETTLED_SCAN_US
        if sensor and was_settled and self._resting:
            self._resting = False
            self._emit(Wake(sensor.part, scan.t_us))
        return SCAN_US

    def _read_in_turn(self) -> Generator[int, None, list[Bracket]]:
        """Other parts on the converters wait for the whole scan, so its timing stays the same."""
        user = object()
        try:
            for converter in self._converters:
                yield from converter.acquire(user)
            return (yield from self._read_cells())
        finally:  # also when the scan is stopped, which drops this generator
            for converter in self._converters:
                converter.release(user)

    def _read_cells(self) -> Generator[int, None, list[Bracket]]:
        """A cell's three readings are as close together as the bus allows, because of flicker."""
        now_us = self._loop.clock.now_us
        readings: list[list[Reading]] = [[] for _ in range(9)]
        for cells in self._rounds:
            for phase in range(3):
                starts_us = []
                for _, converter, channel in cells:
                    _ask(converter, converter.chip.start, channel)
                    starts_us.append(now_us())
                yield CONVERSION_US
                if cells is self._rounds[0] and phase == 0:
                    for _, converter, _ in cells:
                        _check_speed(converter)
                if phase < 2:  # the sensors settle while the results are fetched
                    self._emitters.write(phase == 0)
                settled_us = now_us() + _RISE_US
                for (cell, converter, _), t_us in zip(cells, starts_us, strict=True):
                    readings[cell].append(Reading(t_us, _ask(converter, converter.chip.result)))
                if phase < 2 and (wait_us := settled_us - now_us()) > 0:
                    yield wait_us
        return [Bracket(*each) for each in readings]

    def _fail(self, part: str, text: str, hint: str) -> None:
        self._failures += 1
        if self._failures == _MAX_FAILURES:
            if self._sensor:
                self._sensor.begin()
            self.fault = PartFault(part, self._loop.clock.now_us(), text, hint)
            self._emit(self.fault)


def _check_speed(converter: Converter) -> None:
    """A slower chip would give each cell another's reading."""
    if not _ask(converter, converter.chip.finished):
        text = str(tr("{part} is too slow.", part=converter.part))
        raise _ScanError(converter.part, text, str(tr("Is it an ADS1115? Fit an ADS1015.")))


def _ask(converter: Converter, call: Callable[..., T], *args: int) -> T:
    try:
        return call(*args)
    except BusError as error:
        words = bus_fault(converter.part, converter.chip.address, error)
        raise _ScanError(converter.part, *words) from error


def open_driver(part: DieReader, toy: Toy) -> Driver:
    cells = []
    for pin in part.pins():
        host = toy.host(pin)
        assert isinstance(host, Converter)
        cells.append((host, INPUTS[pin.label]))
    calibration = toy.calibration(part.name, TrayCalibration)
    sensor = None
    if calibration:
        sensor = DieSensor(part.name, toy.emit, calibration, part.undersides(), part.refuse_placed)
        sensor = toy.sense(part.name, sensor)
    return Tray(cells, toy.header.output(part.emitters.label), sensor, toy.loop, toy.emit)

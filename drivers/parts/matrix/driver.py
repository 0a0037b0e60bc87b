"""Switches in rows and columns on the Pi or an expander."""

from collections.abc import Iterator
from contextlib import contextmanager

from tablewire.drivers.core.debounce import SwitchSensor
from tablewire.drivers.core.driver import Driver, Host
from tablewire.drivers.core.events import PartFault, Recovered
from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.sampled_switches import PortReading, SampledInput, SampledSwitches
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.parts.matrix import Matrix
from tablewire.drivers.parts.matrix.lines import MatrixLines, Unreadable
from tablewire.drivers.parts.matrix.sensor import GhostFilter

SCAN_US = 2000
HELD_SCAN_US = 4000  # while nothing changes; with 10 ms of bounce, a stamp is still within 15 ms
AWAKE_US = 12_000  # after a contact; longer than its bounce, which scans can miss
_TIMING_SCAN_US = 500  # at SCAN_US, a long bounce can look like a closed contact
POLL_US = 4000  # at rest, for columns on an expander
_WATCHING_POLL_US = 200
_RETRY_US = 50_000
_TIMED_ROW_US = 40_000  # longer than a worn contact's bounce
SHORTED_US = 100_000
_AMBIGUOUS = (
    str(tr("Too many keys at once.")),
    str(tr("Let go of one, or fit a diode to each key.")),
)


class MatrixHost(Host):
    """At rest every row is grounded, so any key pulls its column low, and that starts scans."""

    def __init__(self, part: Matrix, toy: Toy) -> None:
        self.wakes = 0  # times that a column fell while it rested
        self._fallen: set[int] | None = None  # columns, while a factory check watches rows
        self._part = part.name
        self._emit = toy.emit
        self._clock = toy.loop.clock
        self._timer = toy.timer(self._serve)
        self._height, self._width = len(part.rows), len(part.columns)
        self._places = part.places()
        fitted = [0] * self._height
        for row, column in self._places.values():
            fitted[row] |= 1 << column
        self._ghosts = None if part.diodes else GhostFilter(fitted)
        self._scanning: Iterator[None] | None = None
        self._begun = False
        self._timed_row = self._timed_until_us = 0
        self._switches = SampledSwitches()
        self.resting = False
        self._woke_us: int | None = None  # the edge that no key has been found for yet
        self._awake_until_us = 0
        self._last_rows: list[int] = []
        self._steady_from_us = 0
        self._no_short_us = 0  # when no column was last low without a row
        self._fault: tuple[str, str] | None = None
        self.lines = MatrixLines(part, toy, self._edge)
        self.polled = self.lines.polled

    def switch(self, label: str, active_high: bool, sensor: SwitchSensor) -> Driver:
        row, column = self._places[label]
        mask = 1 << (row * self._width + column)
        self._switches.inputs.append(SampledInput(mask, 0 if active_high else mask, sensor))
        return Driver()

    def start(self) -> None:
        self._serve()

    @contextmanager
    def watching(self, *rows: int) -> Iterator[set[int]]:
        """Ground these rows in place of scanning, and collect the columns that fall."""
        self._timer.at(self._clock.now_us() if self.polled else None)
        self.resting, self._fallen, self._scanning = False, set(), None
        self.lines.ground(rows)
        try:
            yield self._fallen
        finally:
            self._fallen = None
            self.lines.ground_alone(None)
            self._timer.after(0)

    def _edge(self, column: int, t_us: int, high: bool) -> None:
        if self._fallen is not None and not high:
            self._fallen.add(column)
        elif self.resting and not high:  # scans make edges of their own
            self.wakes += 1
            self.resting = False
            self._woke_us, self._no_short_us = t_us, t_us
            self._awake_until_us = t_us + AWAKE_US
            self.lines.ground(())
            self._timer.after(0)

    def _serve(self) -> None:
        """On an expander, each row is a step of its own, so that no step holds the loop long."""
        try:
            if self.resting or self._fallen is not None:
                self._poll()
                return
            self._scanning = self._scanning or self._scan()
            for _ in self._scanning:
                if self.lines.on_bus:
                    self._timer.after(0)
                    return
        except Unreadable:
            self.resting = False
            self._timer.after(_RETRY_US)
        self._scanning = None

    def _poll(self) -> None:
        now_us = self._clock.now_us()
        testing = self.timing_bounce or self._fallen is not None
        self._timer.at(now_us + (_WATCHING_POLL_US if testing else POLL_US))
        low = self.lines.low_columns()
        for column in range(low.bit_length()):
            if low >> column & 1:
                self._edge(column, now_us, False)

    def _scan(self) -> Iterator[None]:
        start_us = self._clock.now_us()
        if start_us < self._timed_until_us:  # a whole scan on the bus is too slow to time a bounce
            rows = list(self._last_rows)
            self.lines.ground((self._timed_row,))
            rows[self._timed_row] = self.lines.low_columns()
            self._take(start_us, rows, 0)
            return
        rows = []
        self.lines.ground(())
        grounded = self.lines.low_columns()
        for row in range(self._height):
            yield None
            self.lines.ground((row,))
            rows.append(self.lines.low_columns())
        yield None
        self.lines.ground(())
        grounded |= self.lines.low_columns()  # these would read as a key in every row
        rows = [closed & ~grounded for closed in rows]
        if self.timing_bounce and self.lines.on_bus and any(rows) and not any(self._last_rows):
            self._timed_row, self._timed_until_us = rows.index(max(rows)), start_us + _TIMED_ROW_US
        if self._begun:
            self._take(start_us, rows, grounded)
        else:
            self._begin(start_us, rows)

    def _begin(self, now_us: int, rows: list[int]) -> None:
        self._begun, self._no_short_us = True, now_us
        if self._ghosts:
            self._ghosts.filter(now_us, rows, rows)
        ambiguous = self._ghosts and self._ghosts.ambiguous
        self._switches.begin(now_us, 0 if ambiguous else self._joined(rows))
        self._timer.after(0)

    def _take(self, start_us: int, rows: list[int], grounded: int) -> None:
        """`rows` has each row's closed columns, and `grounded` those that are low with no row."""
        keys = self._joined(self._filter_ghosts(start_us, rows))
        changed_us = start_us
        if keys and self._woke_us is not None:
            changed_us = self._woke_us
        if any(rows) or start_us >= self._awake_until_us:
            self._woke_us = None
        end_us = self._clock.now_us()
        due_us = self._switches.feed(PortReading(0, 0, keys), changed_us, start_us, end_us)
        self._judge(start_us, grounded)
        if rows != self._last_rows:
            self._last_rows, self._steady_from_us = rows, start_us + AWAKE_US
        if self.timing_bounce and (due_us is not None or start_us < self._steady_from_us):
            self._timer.at(end_us + _TIMING_SCAN_US)
        elif due_us is not None or start_us < self._awake_until_us:
            self._timer.at(min(end_us + SCAN_US, due_us or end_us + SCAN_US))
        elif any(rows) or grounded:
            self._timer.at(end_us + (SCAN_US if start_us < self._steady_from_us else HELD_SCAN_US))
        else:
            self.resting = True
            self.lines.ground(range(self._height))
            self._timer.at(end_us + POLL_US if self.polled else None)

    def _filter_ghosts(self, t_us: int, rows: list[int]) -> list[int]:
        if not self._ghosts:
            return rows
        width = self._width
        keys = sum(each.mask for each in self._switches.inputs if each.sensor.pressed)
        pressed = [keys >> (row * width) & ((1 << width) - 1) for row in range(len(rows))]
        return self._ghosts.filter(t_us, rows, pressed)

    def _joined(self, rows: list[int]) -> int:
        return sum(closed << (row * self._width) for row, closed in enumerate(rows))

    def _judge(self, now_us: int, grounded: int) -> None:
        """Ambiguity is over only once it has stayed away, so that a bounce reports it once."""
        fault = None
        if not grounded:
            self._no_short_us = now_us
        if now_us - self._no_short_us >= SHORTED_US:
            hint = str(tr("Look for a short to ground on it, or on the row of a key that is down."))
            fault = str(tr("Column {number} is stuck low.", number=grounded.bit_length())), hint
        elif self._ghosts and self._ghosts.ambiguous:
            fault, self._awake_until_us = _AMBIGUOUS, now_us + AWAKE_US
        elif self._fault is _AMBIGUOUS and now_us < self._awake_until_us:
            return
        if fault != self._fault:
            self._fault = fault
            part = self._part
            self._emit(PartFault(part, now_us, *fault) if fault else Recovered(part, now_us))


open_driver = MatrixHost

"""From a step to its handler and to the screen, in real time, with real threads and commits.

Watch Your Step is played on the twin, with the toy's own threads, table and journal. The targets
are for the 99th percentile at 400 kHz, from the end of the bounce.

- Steps follow a timetable, whatever the table does: one every 150 to 200 ms, held for 60 ms, with
  0.7 s more when the turn passes. In the last case they come every 70 to 90 ms, so a queue builds.
- The handler is the entry of a binding's `on_event`, on the table's thread. A press can be decided
  before its bounce ends, so this time can be negative. It includes the 0.5 ms for which the twin,
  like lgpio, holds back each edge.
- The screen's time is when the simulated chip shows the whole new picture, or a later one that
  overtook it. It includes the 15 ms that the game waits from first contact for a second circle, and
  an SQLite commit with `synchronous=FULL`.
- A stalling disk sleeps for 100 ms before every move's commit.
- The journal is in the temporary folder. If that is in memory, point `TMPDIR` at a disk.
- A quick run has no timetable: each step waits to be sensed, so no pause can change its counts.
- Use a quiet machine: busy cores lengthen the 99th percentile.
"""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks._report import print_head, print_row, spread_ms
from benchmarks._units import circles_of, tile_unit
from tablewire.drivers.core.events import Event, Press
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.parts.ssd1306.model import SimSsd1306
from tablewire.drivers.parts.switch.model import SimSwitch
from tablewire.drivers.sim.twin import Twin
from tablewire.firmware_bridge.display.render import render
from tablewire.firmware_bridge.display.scene import Scene
from tablewire.firmware_bridge.play.binding import Binding
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.play.record import HUMAN, MatchRecord
from tablewire.firmware_bridge.runtime.open_match import open_match
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.storage.journal import Entry, Journal
from tablewire.games.core import Chance
from tablewire.games.core.match import Match
from tablewire.games.watch_your_step import WatchYourStep

HELD_US = 60_000
HANDOVER_US = 700_000  # a step made before its player's turn is shown is refused, by design
_TIMEOUT_US, _LOOK_US = 10_000_000, 5000
_OVERTAKEN_BY = 4  # a picture may give way to one of the next few before it is whole


class Case(NamedTuple):
    title: str
    on_pi_pins: bool = False
    speed_khz: int = 400
    stall_s: float = 0
    apart_us: tuple[int, int] = 150_000, 200_000


CASES = (
    Case("Pi pin, 400 kHz", on_pi_pins=True),
    Case("Expander, 400 kHz"),
    Case("Pi pin, 200 kHz", on_pi_pins=True, speed_khz=200),
    Case("Expander, 200 kHz", speed_khz=200),
    Case("Pi pin, 100 kHz", on_pi_pins=True, speed_khz=100),
    Case("Expander, 100 kHz", speed_khz=100),
    Case("Pi pin, disk stalls", on_pi_pins=True, stall_s=0.1),
    Case("Expander, disk stalls", stall_s=0.1),
    Case("Expander, steps during stalls", stall_s=0.1, apart_us=(70_000, 90_000)),
)


class StallingJournal(Journal):
    stall_s = 0.0

    def append(self, match: str, seq: int, entries: Sequence[Entry]) -> None:
        if self.stall_s:
            time.sleep(self.stall_s)
        super().append(match, seq, entries)


class Feet:
    """Steps by a timetable, whatever the table does, in a match that never ends."""

    def __init__(self, twin: Twin, match: Match[Any], case: Case, steps: int) -> None:
        self.moves: list[str] = []
        self.contacts_us: list[int] = []
        self.settles_us: list[int] = []
        self._gaps_us: list[int] = []  # from each step to the next
        self._twin = twin
        random = twin.random("feet")
        for _ in range(steps):
            seat = match.asks[0].seat
            move, match = furthest_without_winning(match)
            self.moves.append(move)
            passes = match.asks[0].seat != seat
            self._gaps_us.append(random.randint(*case.apart_us) + HANDOVER_US * passes)

    def walk(self, table: MatchController, probe: "Probe") -> None:
        """Begin, on the sensing loop. The table is stopped after the last step."""
        world, t_us = self._twin.world, self._twin.clock.now_us() + HANDOVER_US
        for move, gap_us in zip(self.moves, self._gaps_us, strict=True):
            world.at(t_us, self._press, move)
            world.at(t_us + HELD_US, self._switch(move).release)
            t_us += gap_us
        world.at(t_us + HANDOVER_US, table.stop)

    def _switch(self, move: str) -> SimSwitch:
        return self._twin.part(f"tile{move}", SimSwitch)

    def _press(self, move: str) -> None:
        switch = self._switch(move)
        switch.press()
        self.contacts_us.append(self._twin.world.now_us)
        self.settles_us.append(switch.contact.settles_us)


class PatientFeet(Feet):
    """Stay down until they are sensed, and get no more than a step ahead of the screen."""

    def walk(self, table: MatchController, probe: "Probe") -> None:
        def walk_then_stop() -> Iterator[int]:
            with suppress(TimeoutError):  # the counts tell of it
                yield from self._pauses_us(table, probe)
            table.stop()

        table.toy.loop.spawn(walk_then_stop())

    def _pauses_us(self, table: MatchController, probe: "Probe") -> Iterator[int]:
        yield HANDOVER_US
        yield from self._until(lambda: table.asked_us > 0)
        for made, (move, gap_us) in enumerate(zip(self.moves, self._gaps_us, strict=True), 1):
            yield from self._tap(move, table.toy.sensors[f"tile{move}"])
            yield gap_us - HELD_US
            wanted = made if gap_us > HANDOVER_US else made - 1
            yield from self._until(lambda wanted=wanted: probe.drawn >= wanted)
        yield HANDOVER_US
        yield from self._until(lambda: probe.shown() == len(self.moves))

    def _tap(self, move: str, sensor: Any) -> Iterator[int]:
        self._twin.world.run_until(self._twin.clock.now_us())
        self._press(move)
        yield HELD_US
        yield from self._until(lambda: sensor.pressed)
        self._switch(move).release()
        yield from self._until(lambda: not sensor.pressed)

    def _until(self, holds: Callable[[], bool]) -> Iterator[int]:
        for _ in range(_TIMEOUT_US // _LOOK_US):
            if holds():
                return
            yield _LOOK_US
        raise TimeoutError


def furthest_without_winning(match: Match[Any]) -> tuple[str, Match[Any]]:
    ask, ways = match.asks[0], []
    for move in ask.moves:
        after = match.play(ask.seat, move)
        if isinstance(after.turn, Chance):
            after = after.play(None, after.drawn())
        if after.asks:
            ways.append((move, after))
    return max(ways, key=lambda way: way[1].state.crossed)


class Probe(Binding, MatchObserver):
    """Only takes notes while the match runs, so that it adds little to what it measures."""

    def __init__(self, table: MatchController, chip: SimSsd1306 | None = None) -> None:
        super().__init__(table)
        self.handled_us: list[int] = []
        self._now_us = table.loop.clock.now_us
        self._scenes: list[tuple[int, Scene]] = []  # the first after each step
        self._frames: list[tuple[int, bytes]] = []  # after each transfer to the chip
        self._stepped = False
        table.bindings.insert(0, self)
        table.observers.insert(0, self)
        self._chip = chip
        if chip:
            chip.on_write = lambda: self._frames.append((self._now_us(), chip.frame()))

    @property
    def drawn(self) -> int:
        """How many steps the table has answered."""
        return len(self._scenes)

    def shown(self) -> int:
        """How many steps have reached the chip, or without one, have been drawn."""
        return len(self.pictured_us()) if self._chip else self.drawn

    def on_event(self, event: Event) -> None:
        if isinstance(event, Press):
            self.handled_us.append(self._now_us())

    def line(self, line: Entry) -> None:
        self._stepped = True

    def show(self, scene: Scene) -> None:
        if self._stepped:
            self._scenes.append((self._now_us(), scene))
            self._stepped = False

    def pictured_us(self) -> list[int]:
        """When the chip held each step's picture, up to the first step whose picture never came."""
        scenes = self._scenes.copy()  # the table may still be running
        pictures = [render(scene) for _, scene in scenes]
        times_us: list[int] = []
        for step, (drawn_us, _) in enumerate(scenes):
            wanted = pictures[step : step + 1 + _OVERTAKEN_BY]
            held = (t_us for t_us, frame in self._frames if t_us > drawn_us and frame in wanted)
            if (t_us := next(held, None)) is None:
                break
            times_us.append(t_us)
        return times_us


def feet_for(twin: Twin, match: Match[Any], case: Case, quick: bool) -> Feet:
    return PatientFeet(twin, match, case, 6) if quick else Feet(twin, match, case, 200)


def measure(case: Case, quick: bool, data_dir: Path) -> bool:
    unit = tile_unit(case.on_pi_pins, case.speed_khz)
    journal = StallingJournal(data_dir)
    journal.stall_s = case.stall_s
    game = WatchYourStep(2, tiles=len(circles_of(unit)) // 2)
    record = MatchRecord(journal, game, [HUMAN, HUMAN], seed=1)
    twin = build_twin(unit, seed=1, live=True)
    toy = open_unit(unit, sim=twin, calibrated=False).toy
    feet = feet_for(twin, record.match, case, quick)
    with open_match(toy, record, real_time=True, unsaved=False) as table:
        probe = Probe(table, twin.part("screen", SimSsd1306))
        toy.loop.post(feet.walk, table, probe)
        table.run()
    assert record.id
    saved = [each["move"] for each in journal.entries(record.id) if each.get("seat") is not None]
    steps, pictured_us = len(feet.moves), probe.pictured_us()
    right = saved == feet.moves and len(probe.handled_us) == len(pictured_us) == steps
    spreads = [
        spread_ms([end - start for start, end in zip(starts, ends, strict=True)]) if right else "-"
        for ends in (probe.handled_us, pictured_us)
        for starts in (feet.settles_us, feet.contacts_us)
    ]
    counts = f"{steps} / {len(probe.handled_us)} / {len(saved)} / {len(pictured_us)}"
    print_row(case.title, counts, *spreads)
    return right


def run(quick: bool) -> bool:
    print_head(
        "Case",
        "Steps made / sensed / saved / shown",
        "Handler from bounce's end",
        "Handler from first contact",
        "Screen from bounce's end",
        "Screen from first contact",
    )
    with tempfile.TemporaryDirectory() as folder:
        results = [measure(case, quick, Path(folder)) for case in CASES]
    return all(results)

"""Simulated players who come back to one toy, match after match, on the virtual clock."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.sim.twin import Twin
from tablewire.firmware_bridge.capture.recorder import recorder_of
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.loading.game_loader import load_game
from tablewire.firmware_bridge.play.players.auto_players import AutoPlayers
from tablewire.firmware_bridge.play.record import HUMAN, MatchRecord
from tablewire.firmware_bridge.runtime.open_match import open_match
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.storage.journal import Journal
from tablewire.games.core import Result

MINUTE_US = 60_000_000
THINKING_US = 3_000_000  # before each move, on top of the gesture's own time
_UNDO_EVERY = 100  # moves; an undo saves a capture
_COUNTS_EVERY_US = 5 * MINUTE_US
_SEATS = {"trace": (HUMAN, HUMAN, "unit")}  # with a seat of its own, the unit keeps lessons


class Family(AutoPlayers):
    def __init__(self, table: MatchController, twin: Twin) -> None:
        self.table = table
        recorder = recorder_of(table)
        assert recorder
        self._recorder = recorder
        self.moves = self.matches = 0
        self._until_us = self._counted_us = 0
        self._away = True
        super().__init__(table, twin)
        self._task.timer.at(None)

    def play(self, length_us: int) -> None:
        """For that long, and until the move in hand is made."""
        loop = self.table.loop
        self._until_us, self._away = loop.clock.now_us() + length_us, False
        self._task.timer.after(0)
        loop.run(lambda: self._away or self.table.stopped)
        self._task.timer.at(None)
        self.leave(MINUTE_US)

    def leave(self, length_us: int) -> None:
        loop = self.table.loop
        loop.run(until_us=loop.clock.now_us() + length_us)
        self._recorder.store.close()  # it waits for the writes in hand

    def start_match(self) -> None:
        record = self.table.record
        self.matches += 1
        self.table.switch_to(MatchRecord(record.journal, record.game, record.seats, self.matches))

    def _play(self) -> Iterator[int]:
        table = self.table
        while True:
            yield THINKING_US
            now_us = table.loop.clock.now_us()
            if now_us - self._counted_us >= _COUNTS_EVERY_US:  # as a table does in real time
                self._counted_us = now_us
                self._recorder.save_counts()
            if now_us >= self._until_us:
                self._away = True
            elif isinstance(table.match.turn, Result):
                self.start_match()
            elif turns := table.turns(of_people=True):
                yield from self._make(*table.bots.suggestion(turns))
                self.moves += 1
                if self.moves % _UNDO_EVERY == 0:
                    table.undo()


@contextmanager
def family_at(unit_name: str, game: str, data_dir: Path) -> Iterator[Family]:
    unit, seats = load_unit(unit_name), _SEATS.get(game, (HUMAN, HUMAN))
    twin = build_twin(unit, seed=1)
    record = MatchRecord(Journal(data_dir), load_game(game)(len(seats)), seats, seed=0)
    toy = open_unit(unit, sim=twin, data_dir=data_dir).toy
    with open_match(toy, record, real_time=False, by_hand=True, stay=True, unsaved=False) as table:
        yield Family(table, twin)

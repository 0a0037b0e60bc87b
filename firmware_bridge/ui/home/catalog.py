"""The games that a family can choose from, and who is to play the chosen one."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tablewire.drivers.core.unit import Unit
from tablewire.errors import InputError
from tablewire.firmware_bridge.play.loading.game_loader import load_game, unit_of
from tablewire.firmware_bridge.play.record import HUMAN
from tablewire.firmware_bridge.storage.preferences import PreferenceStore
from tablewire.firmware_bridge.util.plugins import GAMES
from tablewire.games.core import Game
from tablewire.games.core.bots import bots_of

Rules = type[Game[Any]]


class GameCatalog:
    """A game is imported only when it is chosen or listed."""

    def __init__(
        self,
        own_game: str,
        preferences: PreferenceStore,
        warn: Callable[[str], None],
        own_seats: tuple[str, ...] = (),
    ) -> None:
        self.own = self.chosen = load_game(own_game)
        self._preferences = preferences
        self._warn = warn
        stored = preferences.values
        if own_seats != stored.own_seats or (own_seats and stored.own_game != self.own.id):
            seats = stored.seats | {self.own.id: own_seats}
            preferences.update(own_seats=own_seats, seats=seats)
        if stored.own_game == self.own.id:
            self.chosen = self.find(preferences.values.game) or self.own

    @property
    def seats(self) -> tuple[str, ...]:
        """As they last were for the chosen game, if it still allows that."""
        rules, seats = self.chosen, self._preferences.values.seats.get(self.chosen.id, ())
        if len(seats) in rules.player_counts() and {HUMAN, *bots_of(rules)}.issuperset(seats):
            return seats
        return (HUMAN,) * rules.player_counts()[0]

    def choose(self, rules: Rules, seats: Sequence[str] = ()) -> None:
        self.chosen = rules
        every = self._preferences.values.seats | {rules.id: tuple(seats) or self.seats}
        self._preferences.update(own_game=self.own.id, game=rules.id, seats=every)

    def find(self, name: str) -> Rules | None:
        """A stored name never runs a file."""
        if name == self.own.id:
            return self.own
        try:
            return None if name.endswith(".py") else load_game(name)
        except InputError as error:
            self._warn(str(error))
            return None

    def games(self, unit: Unit) -> Iterator[Rules]:
        """The controls play any game. Those that the unit is made for come first."""
        others = [each for each in map(self.find, GAMES.names()) if each and each.id != self.own.id]
        yield self.own
        yield from sorted(others, key=lambda each: (unit_of(each) != unit.name, each.title))

"""What the home menu offers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from tablewire.errors import TablewireError
from tablewire.firmware_bridge.play.input.menus import Item, Menu, sound_label
from tablewire.firmware_bridge.play.output.how_to_play import how_to_play
from tablewire.firmware_bridge.play.record import HUMAN
from tablewire.firmware_bridge.ui.home.panel import Panel
from tablewire.games.core import player, put
from tablewire.games.core.bots import bots_of

if TYPE_CHECKING:
    from tablewire.firmware_bridge.ui.home.home import Activity, Home


class HomeMenu:
    """`next` is set once the family has chosen something that needs the toy to itself."""

    def __init__(self, home: Home, panel: Panel) -> None:
        self.next: Activity | None = None
        self._home = home
        self._panel = panel
        self._catalog = home.catalog
        self._unit = panel.toy.unit
        self._unfinished = None if home.matches.given_up else home.matches.last_unfinished()
        panel.on_leave = self._refresh
        panel.open(self._menu())

    def _menu(self, selected: int = 0) -> Menu:
        home, rules, seats = self._home, self._catalog.chosen, self._catalog.seats
        items = [self._leading_to("Play", home.play)]
        if self._unfinished and self._unfinished.game == rules.id:
            resume = partial(home.play, self._unfinished)
            items = [self._leading_to("Go on", resume), self._leading_to("New game", home.play)]
        items += [
            ("Choose a game", self._offer_games),
            (f"Players: {len(seats)}", self._offer_counts),
            (f"Bots: {len(seats) - seats.count(HUMAN) or 'none'}", self._offer_seats),
            ("How to play", self._explain),
            (sound_label(self._panel.toy.muted), self._switch_sound),
        ]
        if parts := self._unit.calibrated_parts():
            toy = self._panel.toy
            due = not all(toy.calibration(part.name, part.CALIBRATION) for part in parts)
            items.append(("Calibrate" + " ⚠" * due, self._offer_calibrations))
        items += [("Test the parts", self._offer_tests), self._leading_to("Switch off", home.off)]
        return Menu(rules.title, items, selected=selected)

    def _leading_to(self, label: str, activity: Activity) -> Item:
        return label, partial(setattr, self, "next", activity)

    def _refresh(self, selected: int = 0) -> None:
        self._panel.menus[:] = [self._menu(selected)]

    def _offer(self, title: str, choices: Sequence[Item], selected: int = 0) -> None:
        """Each choice leads back to the top of the home menu, where one push plays."""

        def take(choice: Callable[[], object]) -> None:
            choice()
            self._refresh()

        items = [(label, partial(take, choice)) for label, choice in choices]
        self._panel.open(Menu(title, items, selected=selected))

    def _offer_games(self) -> None:
        catalog, games = self._catalog, list(self._catalog.games(self._unit))
        choices = [(rules.title, partial(catalog.choose, rules)) for rules in games]
        self._offer("Game", choices, games.index(catalog.chosen) if catalog.chosen in games else 0)

    def _offer_counts(self) -> None:
        seats, counts = self._catalog.seats, self._catalog.chosen.player_counts()
        choices = [(str(n), partial(self._seat, (seats + (HUMAN,) * n)[:n])) for n in counts]
        self._offer("Players, with bots", choices, counts.index(len(seats)))

    def _offer_seats(self) -> None:
        seats, names = self._catalog.seats, [HUMAN, *bots_of(self._catalog.chosen)]

        def offer(seat: int) -> None:
            choices = [(_who(name), partial(self._seat, put(seats, seat, name))) for name in names]
            self._offer(player(seat), choices, names.index(seats[seat]))

        items = [(f"P{at + 1}: {_who(name)}", partial(offer, at)) for at, name in enumerate(seats)]
        self._panel.open(Menu("Who plays", items))

    def _seat(self, seats: Sequence[str]) -> None:
        if tuple(seats) != self._catalog.seats:
            self._unfinished = None  # so that a push starts a match with these players
        self._catalog.choose(self._catalog.chosen, seats)

    def _explain(self) -> None:
        try:
            pages = how_to_play(self._catalog.chosen(len(self._catalog.seats)), self._unit)
        except TablewireError as error:
            pages = [str(error)]
        self._panel.read("How to play", pages)

    def _switch_sound(self) -> None:
        toy = self._panel.toy
        toy.muted = not toy.muted
        self._home.preferences.update(muted=toy.muted)
        self._refresh(self._panel.menus[0].selected)
        self._panel.announce("", "turn")

    def _offer_calibrations(self) -> None:
        items = [
            self._leading_to(part.name, partial(self._home.calibrate, part))
            for part in self._unit.calibrated_parts()
        ]
        self._panel.open(Menu("Calibrate", [*items, ("Back", self._panel.go_back)]))

    def _offer_tests(self) -> None:
        items = [
            self._leading_to(name or "Every part", partial(self._home.check, name))
            for name in (None, *self._unit.parts)
        ]
        self._panel.open(Menu("Test the parts", [*items, ("Back", self._panel.go_back)]))


def _who(name: str) -> str:
    return "a person" if name == HUMAN else f"{name} bot"

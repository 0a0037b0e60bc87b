"""What the menu button offers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any

from tablewire.drivers.core.font import wrap
from tablewire.drivers.core.framebuffer import COLUMNS, ROWS
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.display.scene import Scene
from tablewire.firmware_bridge.play.output.how_to_play import how_to_play
from tablewire.firmware_bridge.play.record import HUMAN, MatchRecord
from tablewire.firmware_bridge.storage.database import StorageError
from tablewire.games.core import Prompt, Result, player
from tablewire.games.core.bots import bots_of

if TYPE_CHECKING:
    from tablewire.firmware_bridge.play.controller import MatchController

Item = tuple[str, Callable[[], object]]
_MAX_RESUMED = 20


@dataclass
class Menu:
    title: str
    items: Sequence[Item]
    text: str = ""
    selected: int = 0
    urgent: bool = False  # it stays until it is answered

    def scene(self) -> Scene:
        prompt = Prompt("", tuple(label for label, _ in self.items))
        cue = "trouble" if self.urgent else ""
        return Scene(self.title, self.text, cue, prompt=prompt, selected=self.selected)


class Reader(Menu):
    """Text in pages that fit `rows`. The knob turns them, as does a push until the last."""

    def __init__(
        self, title: str, paragraphs: Sequence[str], rows: int, close: Callable[[], object]
    ) -> None:
        self._has_footer = rows == ROWS
        room = rows - 1 - self._has_footer
        wrapped = [wrap(" ".join(each.split()), COLUMNS) for each in paragraphs]
        self._pages = [
            " ".join(lines[at : at + room])
            for lines in wrapped
            for at in range(0, len(lines), room)
        ]
        onward: list[Item] = [("Next", self._next)] * (len(self._pages) - 1)
        super().__init__(title, [*onward, ("Done", close)])

    def scene(self) -> Scene:
        count = len(self._pages)
        title = f"{self.title} {self.selected + 1}/{count}" if count > 1 else self.title
        prompt = Prompt(f"●{self.items[self.selected][0]}") if self._has_footer else None
        return Scene(title, self._pages[self.selected], prompt=prompt, selected=self.selected)

    def _next(self) -> None:
        self.selected += 1


def main_menu(controller: MatchController) -> Menu:
    controls = controller.controls
    items: list[Item] = [
        ("New game", NextMatch(controller).start),
        ("Undo", controller.undo),
        ("Options", lambda: controls.open(NextMatch(controller).menu())),
        ("Resume a match", lambda: _open_resume_menu(controller)),
    ]
    if not isinstance(controller.match.turn, Result):
        items.insert(0, ("Back to the game", controls.menus.clear))
        items.append(("Who plays", lambda: controls.open(_seats_menu(controller))))
    if faults := controller.notifications.faults.values():
        text = " ".join(f"{each.text} {each.hint}" for each in faults)
        report = Menu("Faults", [("Back", controls.go_back)], text)
        items.append(("Faults", partial(controls.open, report)))
    # Captures replay the knob's clicks, so anything new goes under this last item, not beside it.
    more = f"Help, sound, {controller.exits[0][0].split()[-1].lower()}"
    items += [*controller.menu_items, (more, partial(controls.open, _more(controller)))]
    return Menu("Menu", [*items, *controls.stuck.menu_items()])


def sound_label(muted: bool) -> str:
    return f"Sound: {'off' if muted else 'on'}"


def _more(controller: MatchController, selected: int = 0) -> Menu:
    toy, controls = controller.toy, controller.controls

    def explain() -> None:
        pages = how_to_play(controller.record.game, toy.unit)
        controls.open(Reader("How to play", pages, controls.rows, controls.go_back))

    def switch_sound() -> None:
        toy.muted = not toy.muted
        controls.menus[-1] = _more(controller, controls.menus[-1].selected)

    items: list[Item] = [("How to play", explain), (sound_label(toy.muted), switch_sound)]
    items.append(("Free a seat", lambda: controls.open(_free_menu(controller))))
    return Menu("Menu", [*items, *controller.exits], selected=selected)


def _free_menu(controller: MatchController) -> Menu:
    """It lists every person's seat, since a capture does not hold which are taken."""

    def free(seat: int) -> None:
        controller.free_seat(seat)
        controller.controls.menus.clear()
        controller.notice(f"Seat {seat + 1} is free for another phone.", "")

    people = filter(controller.is_person, range(controller.match.game.seats))
    items: list[Item] = [(player(seat), partial(free, seat)) for seat in people]
    return Menu("Free a seat", [*items, ("Back", controller.controls.go_back)])


def unsaved_menu(
    controller: MatchController, error: StorageError, again: Callable[[], None]
) -> Menu:
    def play_on() -> None:
        controller.record.saving = False
        again()

    stop = partial(controller.stop, TablewireError("Stopped, as the match could not be saved."))
    items: list[Item] = [("Try again", again), ("Play on unsaved", play_on), ("Stop", stop)]
    return Menu("Cannot save", items, f"{error.cause.capitalize()}.", urgent=True)


def _seats_menu(controller: MatchController) -> Menu:
    """A bot can take the seat of a player who leaves, and give it back."""

    def offer(seat: int) -> None:
        names = [HUMAN, *bots_of(controller.record.game)]
        items: list[Item] = [(name, partial(controller.reseat, seat, name)) for name in names]
        controller.controls.open(Menu(player(seat), items))

    seats = enumerate(controller.record.seats)
    return Menu("Who plays", [(f"{player(at)}: {name}", partial(offer, at)) for at, name in seats])


def _open_resume_menu(controller: MatchController) -> None:
    record, controls = controller.record, controller.controls

    def showing_errors(action: Callable[..., None], *args: str) -> None:
        try:
            action(*args)
        except TablewireError as error:
            controller.notifications.warn(str(error))
            controls.menus.clear()
            controller.notice("That match cannot be opened.")

    def resume(match_id: str) -> None:
        controller.switch_to(MatchRecord.resume(record.journal, type(record.game), match_id))

    def offer() -> None:
        others = [
            each for each in record.journal.unfinished(record.game.id) if each.match != record.id
        ]
        items: list[Item] = [
            (f"{each.match}, move {each.moves}", partial(showing_errors, resume, each.match))
            for each in others[:_MAX_RESUMED]
        ]
        text = "" if items else "No other match is unfinished."
        controls.open(Menu("Resume", [*items, ("Back", controls.go_back)], text))

    showing_errors(offer)


class NextMatch:
    """The settings of the match to come, which start as those of the present one."""

    def __init__(self, controller: MatchController) -> None:
        self._controller = controller
        self._rules = type(controller.record.game)
        self._values = dict(controller.record.game.values)
        self._seats = list(controller.record.seats)
        self._referee = controller.record.game.referee

    def start(self) -> None:
        controller = self._controller
        try:
            game = self._rules(len(self._seats), self._referee, **self._values)
        except TablewireError as error:
            controller.controls.open(
                Menu("Options", [("Back", controller.controls.go_back)], str(error))
            )
            return
        seed = Random(f"{controller.match.seed}/next").randrange(2**32)
        record = MatchRecord(controller.record.journal, game, self._seats, seed)
        record.set_players(controller.record.names, ())
        controller.switch_to(record)

    def menu(self, selected: int = 0) -> Menu:
        counts = self._rules.player_counts()
        items: list[Item] = [("Start new game", self.start)]
        if len(counts) > 1:
            items.append(self._setting("Players", len(self._seats), counts, self._seat_players))
        for seat, name in enumerate(self._seats):
            names = [HUMAN, *bots_of(self._rules)]
            seat_as = partial(self._seats.__setitem__, seat)
            items.append(self._setting(player(seat), name, names, seat_as))
        for name, option in self._rules.options().items():
            if steps := option.steps():
                keep = partial(self._values.__setitem__, name)
                items.append(self._setting(name, self._values[name], steps, keep))
        now = "yes" if self._referee else "no"
        items.append(self._setting("Referee", now, ("no", "yes"), self._set_referee))
        return Menu("Options", items, selected=min(selected, len(items) - 1))

    def _setting(
        self, name: str, value: object, values: Sequence[Any], keep: Callable[[Any], None]
    ) -> Item:
        controls = self._controller.controls

        def take(chosen: object) -> None:
            keep(chosen)
            controls.menus[-2:] = [self.menu(controls.menus[-2].selected)]

        def offer() -> None:
            items: list[Item] = [(str(each), partial(take, each)) for each in values]
            controls.open(Menu(name, items, selected=values.index(value) if value in values else 0))

        return f"{name}: {value}", offer

    def _seat_players(self, count: int) -> None:
        self._seats[:] = (self._seats + [HUMAN] * count)[:count]

    def _set_referee(self, answer: str) -> None:
        self._referee = answer == "yes"

"""The match controller, which tracks whose turn it is and applies each move."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from tablewire.drivers.core.driver import Driver
from tablewire.drivers.core.events import Event, Press
from tablewire.drivers.core.loop import Loop, Timer, TimerStep
from tablewire.drivers.core.peripherals import reads_aloud
from tablewire.drivers.core.toy import Toy
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.play.binding import Binding
from tablewire.firmware_bridge.play.input.controls import Controls
from tablewire.firmware_bridge.play.input.menus import Item, unsaved_menu
from tablewire.firmware_bridge.play.input.move_entry import MoveEntry
from tablewire.firmware_bridge.play.input.roles import missing_roles, unsensed_text
from tablewire.firmware_bridge.play.inputs import (
    CommandInput,
    ControllerInput,
    ControllerListener,
    EventInput,
    SketchReceiver,
    StartInput,
    TimerInput,
    Verb,
)
from tablewire.firmware_bridge.play.loading.game_loader import binding_of, part_bindings
from tablewire.firmware_bridge.play.output.narrator import Narrator
from tablewire.firmware_bridge.play.output.notifications import Notifications
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.play.players.bots import Bots
from tablewire.firmware_bridge.play.record import (
    HUMAN,
    MatchRecord,
    is_clocks_move,
    positions_after,
)
from tablewire.firmware_bridge.play.turn_clock import Start, TurnClock
from tablewire.firmware_bridge.play.worker import Worker
from tablewire.firmware_bridge.storage.database import StorageError
from tablewire.games.core import Ask, Chance, IllegalMove, Result, Together, put
from tablewire.games.core.match import Match
from tablewire.games.core.turns import Acting, allows

LINGER_US = 4_000_000  # the last tune plays out before the toy is closed
RESERVED = "That move cannot be chosen."


class _InputTimer(Timer):
    """A timer whose firing goes through `MatchController.dispatch`."""


class MatchController:
    """Plays matches on a toy. Every event, command and timer goes through `dispatch`.

    It runs on `loop`, which has its own thread in real time, and is the toy's on the virtual clock.
    With `by_hand`, bots' moves must also come through the toy's parts. With `stay`, it offers
    another match when one ends. `unsaved` says whether to play on if saving fails; None asks the
    players. With `driven`, the caller dispatches the `StartInput` and the toy's events.
    """

    def __init__(
        self,
        toy: Toy,
        loop: Loop,
        record: MatchRecord,
        *,
        by_hand: bool = False,
        stay: bool = False,
        unsaved: bool | None = None,
        driven: bool = False,
        bots: type[Bots] = Bots,
        worker: type[Worker] = Worker,
    ) -> None:
        self.toy = toy
        self.loop = loop
        self.record = record
        self.by_hand = by_hand
        self.stay = stay
        self.unsaved = unsaved
        self.listeners: list[ControllerListener] = []
        self.current_input: ControllerInput | None = None  # the innermost one being handled
        self.timer_keys: set[str] = set()
        self.observers: list[MatchObserver] = []
        self.menu_items: list[Item] = []  # extra items for the main menu
        self.exits: list[Item] = [("Quit", self.stop)]  # the menu's ways to leave the match
        self.entry: MoveEntry | None = None  # None while no person is asked
        self.asked_us = 0  # when this turn was shown; older input is not meant for it
        self.input_us = 0  # when the present input was taken up, as a capture stores it
        self.has_program = False  # whether a program may make the moves that no binding senses
        self.stopped = False
        # For an owner that runs the loop itself, and so never calls `run`.
        self.on_stop: Callable[[Exception | None], None] = lambda failure: None
        self.notifications = Notifications(self)
        self.controls = Controls(self)
        self.clock = TurnClock(self, makes_moves=not driven)
        self.worker = worker(loop, real_time=loop is not toy.loop, timer=self.timer)
        self._driven = driven
        self._failure: Exception | None = None
        self.bots = bots(self)
        self._end_timer = self.timer(self.stop, "match.end")
        self.bindings: list[Binding] = []  # a game's binding may add others, which follow it
        if own := binding_of(type(record.game)):
            self.bindings.insert(0, own(self))
        self.bindings += part_bindings(self)
        for binding in self.bindings:
            for timer in _loop_timers(binding):
                timer.step = self.timer(timer.step).step
        if not driven and reads_aloud(toy.unit) and (voice := toy.voice):
            self.observers.append(Narrator(self, voice))
        if not driven:
            toy.listen(lambda event: loop.post(self.dispatch, EventInput(event)))
            loop.post(self.dispatch, StartInput())

    @property
    def match(self) -> Match[Any]:
        return self.record.match

    def run(self) -> None:
        """Play until the match ends or someone stops it."""
        try:
            self.loop.run(lambda: self.stopped)
        finally:
            self.worker.close()
            self._leave_match()
        if self._failure:
            raise self._failure

    def stop(self, failure: Exception | None = None) -> None:
        """Stop playing. Any thread may call this."""
        self._failure = self._failure or failure
        self.stopped = True
        self.loop.clock.wake()
        self.on_stop(failure)

    def dispatch(self, item: ControllerInput) -> bool:
        """Handle an input, on the controller's thread. Returns False if it is a refused move."""
        if not (isinstance(item, CommandInput) and item.derived):
            self.input_us = self.loop.clock.now_us()
        for listener in self.listeners:
            listener.before_input(item)
        outer, self.current_input = self.current_input, item
        try:
            accepted = self._handle(item)
            if outer is None:
                self.clock.follow(max(self.input_us, self.asked_us))
        finally:
            self.current_input = outer
        for listener in self.listeners:
            listener.after_input(item)
        return accepted

    def timer(self, step: TimerStep, key: str = "") -> Timer:
        """Make a timer that is part of the match, and so runs again in a replay.

        Captures store its firings under `key`. A plug-in's timer goes by the name of its step.
        """
        key = key or getattr(step, "__qualname__", "")
        self.timer_keys.add(key)
        item = TimerInput(key, step)

        def fire() -> None:
            self.dispatch(item)

        return _InputTimer(self.loop, fire)

    def switch_to(self, record: MatchRecord) -> None:
        """Begin or resume a match."""
        self._command("switch_to", record)

    def play(self, seat: int | None, move: str, *more: tuple[int | None, str]) -> bool:
        """Make a move, or several as one, and return whether that was allowed."""
        if self.clock.timed and self.controls.menus and isinstance(self.current_input, EventInput):
            return False
        by_timer = isinstance(self.current_input, TimerInput)
        if by_timer and self.match.turn_of(seat) not in self.turns(of_people=True):
            return self.bots.play(CommandInput("play", (seat, move, *more)))
        return self._command("play", seat, move, *more)

    def enter(self, seat: int | None, move: str) -> None:
        """Make a move that a person chose or typed, which cannot be a sensor's or the clock's."""
        if self.is_reserved(seat, move):
            self.notice(RESERVED)
        else:
            self.play(seat, move)

    def is_reserved(self, seat: int | None, move: str) -> bool:
        turn = self.match.turn_of(seat)
        return turn is not None and move not in turn.moves and allows(turn, move)

    def cannot_sense(self, turn: Acting) -> bool:
        """Whether a person has only sensed moves, and nothing on this unit can make them."""
        only_sensed = isinstance(turn, Ask) and bool(turn.sensed) and not turn.moves
        return only_sensed and not self.has_program and not self.binding_for(turn)

    def choose(self, index: int) -> None:
        """Select a choice on the screen, for players who do not use the toy's controls."""
        self._command("choose", index)

    def go_back(self) -> None:
        """Do what the menu button does, for players who do not use the toy's controls."""
        self._command("go_back")

    def undo(self) -> None:
        """Go back to before the last move that a person made."""
        self._command("undo")

    def reseat(self, seat: int, name: str) -> None:
        """Give a seat to the named bot, or to "human"."""
        self._command("reseat", seat, name)

    def sketch(self, points: Sequence[Sequence[float]], lifted: bool) -> None:
        """Add to a stroke from a page. A point is x and y in the frame, and its age in ms."""
        self._command("sketch", points, lifted)

    def set_players(self, names: Sequence[str], taken: Iterable[int]) -> None:
        """Set the players' names and the taken seats, which have no effect on the match."""
        self.record.set_players(names, taken)
        self._tell_players()

    def free_seat(self, seat: int) -> None:
        """Let the table's page offer a seat's code again."""
        self.set_players(self.record.names, self.record.taken - {seat})

    def notice(self, text: str, cue: str = "refused") -> None:
        self.notifications.notice(text, cue)

    def keep(self, note: dict[str, Any]) -> None:
        """Store data other than a move with the match. Its `type` says what it is."""
        self.durably(lambda: self.record.keep(note))

    def durably(self, write: Callable[[], None]) -> None:
        """Run an action that saves. If the disk fails, the players choose what happens."""
        try:
            write()
        except StorageError as error:
            if self.unsaved is False:
                self.stop(TablewireError(f"{error} With --unsaved, play goes on without saving."))
                return
            self.notifications.warn(str(error))
            if self.unsaved:
                self.record.saving = False
                write()
            else:
                self.controls.open(unsaved_menu(self, error, lambda: self.durably(write)))

    def is_person(self, seat: int | None) -> bool:
        return seat is None or self.by_hand or self.record.seats[seat] == HUMAN

    def awaits_person(self, turn: Acting) -> bool:
        """Whether a turn's move comes from the toy's parts, and not from a bot or the seed."""
        if not isinstance(turn, Chance):
            return self.is_person(turn.seat)
        if self.record.game.referee and not turn.dictated:
            return True
        return self.is_person(turn.seat) and (turn.seat is not None or bool(self.binding_for(turn)))

    def binding_for(self, turn: Acting) -> Binding | None:
        return next((binding for binding in self.bindings if binding.takes(turn)), None)

    def turns(self, *, of_people: bool) -> list[Acting]:
        turn = self.match.turn
        turns: list[Acting] = [turn] if isinstance(turn, Chance) else list(self.match.asks)
        turns = [each for each in turns if not any(b.plays(each) for b in self.bindings)]
        return [each for each in turns if self.awaits_person(each) == of_people]

    def turns_for(self, binding: Binding) -> list[Acting]:
        """The people's turns that this binding, and no earlier one, reads."""
        return [each for each in self.turns(of_people=True) if self.binding_for(each) is binding]

    def _command(self, verb: Verb, *args: object) -> bool:
        return self.dispatch(CommandInput(verb, args, derived=self.current_input is not None))

    def _handle(self, item: ControllerInput) -> bool:
        match item:
            case StartInput(silent=True):
                self._begin_turn("new")
            case StartInput():
                self._switch_to(self.record)
            case EventInput(event):
                self._on_event(event)
            case TimerInput(step=step):
                step()
            case CommandInput("play", args):
                return self._play(*args)
            case CommandInput("expire", args):
                self._expire(*args)
            case CommandInput("switch_to", args):
                self._switch_to(*args)
            case CommandInput("choose", args):
                self.controls.choose(*args)
            case CommandInput("go_back"):
                self.controls.go_back()
                self.controls.redraw()
            case CommandInput("undo"):
                self._undo()
            case CommandInput("reseat", args):
                self._reseat(*args)
            case CommandInput("sketch", args):
                self._sketch(*args)
        return True

    def _sketch(self, points: Sequence[Sequence[float]], lifted: bool) -> None:
        for binding in self.bindings:
            if isinstance(binding, SketchReceiver):
                binding.on_sketch(points, lifted)

    def _on_event(self, event: Event) -> None:
        self.notifications.on_event(event)
        if self.controls.on_event(event):
            return
        if not (self.clock.real_time and self.clock.paused and isinstance(event, Press)):
            for binding in self.bindings:
                binding.on_event(event)

    def _switch_to(self, record: MatchRecord) -> None:
        had_names = self.record.names
        if record is not self.record:
            self._leave_match()
            # The phones at the table stay where they are.
            record.set_players(record.names, record.taken | self.record.taken)
            self.record = record
        if had_names or record.names or record.taken:
            self._tell_players()
        # A unit with no role of a set is played another way. One with only some has a mistake.
        for missing in missing_roles(self):
            if missing.partly:
                self.notifications.warn(missing.text)
        start: Start = "new" if record.id is None else "again"
        self._move_to(self._after_chance(record.match), start)

    def _tell_players(self) -> None:
        for observer in self.observers:
            observer.seated(self.record.names)
        if not self._driven:  # outside any input, since a replay has no such write
            self.loop.post(self._save_players, self.record)

    def _save_players(self, record: MatchRecord) -> None:
        try:
            record.save_players()
        except StorageError as error:
            self.notifications.warn_once(f"The players' names and seats were not saved. {error}")

    def _play(self, seat: int | None, move: str, *more: tuple[int | None, str]) -> bool:
        if self.controls.blocked:
            self.notice("Answer on the screen first.")
            return False
        try:
            match = self.match.play(seat, move)
            for each in more:
                match = match.play(*each)
        except IllegalMove as refusal:
            self.notice(str(refusal))
            return False
        seats = range(match.game.seats)
        turn = self.match.turn_of(seat)
        attended = not any(map(self.is_person, seats)) or bool(turn and self.awaits_person(turn))
        self._move_to(self._after_chance(match), attended=attended)
        return True

    def _expire(self, seat: int) -> None:
        ask = self.match.turn_of(seat)
        if isinstance(ask, Ask) and ask.deadline:  # a replay under other thresholds may have none
            attended = not any(map(self.is_person, range(self.match.game.seats)))
            match = self._after_chance(self.match.play(seat, ask.deadline.move))
            self._move_to(match, attended=attended)

    def _undo(self) -> None:
        self.controls.menus.clear()
        earlier = self.match
        while earlier.before:
            later, earlier = earlier, earlier.before
            turn = earlier.turn_of(later.seat)
            if turn and self.awaits_person(turn) and not is_clocks_move(turn, later.move):
                self._move_to(earlier, "again")
                return
        self.notice("Nothing to undo.")

    def _reseat(self, seat: int, name: str) -> None:
        def save_then_seat() -> None:
            seats = put(self.record.seats, seat, name)
            self.record.save([{"type": "seats", "seats": seats}])
            self.record.seat(seats)
            self.controls.menus.clear()
            self._begin_turn()
            self.controls.redraw()

        self.durably(save_then_seat)

    def _after_chance(self, match: Match[Any]) -> Match[Any]:
        """Draw the chance moves that nobody rolls, to save them with the move before."""
        while isinstance(turn := match.turn, Chance):
            if turn.seat is not None or self.awaits_person(turn):
                break
            match = match.play(None, match.drawn())
        return match

    def _move_to(
        self, match: Match[Any], start: Start | None = None, *, attended: bool = True
    ) -> None:
        def save_then_show() -> None:
            earlier = self.match
            for line in self.record.move_to(match):
                for observer in self.observers:
                    observer.line(line)
            self._begin_turn(start, attended=attended)
            self.notifications.report(positions_after(earlier, match), undone=match.n < earlier.n)

        self.durably(save_then_show)

    def _begin_turn(self, start: Start | None = None, *, attended: bool = True) -> None:
        """A move is not `attended` if the clock or a bot made it while a person has a seat."""
        for listener in self.listeners:
            listener.before_turn()
        turn, people = self.match.turn, self.turns(of_people=True)
        if any(map(self.cannot_sense, people)):
            self.notifications.warn_once(unsensed_text(self.match.game.title))
        people = [each for each in people if each.moves]
        if not (isinstance(turn, Together) and turn.race):
            people = people[:1]
        drawn = ""
        if isinstance(turn, Chance) and not self.record.game.referee:
            drawn = "or let the toy" if self.binding_for(turn) else "Push to go"
        self.entry = MoveEntry(self.match, people, drawn) if people else None
        self.asked_us = self.loop.clock.now_us()
        self._end_timer.at(None)
        timed = self.clock.timed and not start
        self.controls.begin_turn(
            keep_menus=timed, wake=attended or not timed or isinstance(turn, Result)
        )
        self.clock.begin_turn(start)
        self.bots.begin_turn()
        if isinstance(turn, Result) and not self.stay:
            self._end_timer.after(LINGER_US)
        for binding in () if self.clock.hides_turn else self.bindings:
            binding.on_turn()
        for listener in self.listeners:
            listener.after_turn()

    def _leave_match(self) -> None:
        if not isinstance(self.match.turn, Result):
            for observer in self.observers:
                observer.line(self.record.result_line(None))


def _loop_timers(binding: Binding) -> set[Timer]:
    """The timers that a plug-in's binding, or a helper of it, took straight from the loop."""
    held = vars(binding).values()
    helpers = (each for each in held if not isinstance(each, MatchController | Toy | Driver))
    inner = (value for each in helpers for value in getattr(each, "__dict__", {}).values())
    return {each for each in (*held, *inner) if type(each) is Timer}

"""A binding adds a natural gesture to a game that can already be played from the menu."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING, Any

from tablewire.drivers.core.driver import OutputDriver
from tablewire.drivers.core.events import Event
from tablewire.drivers.core.part import Part
from tablewire.drivers.core.renamed import hook
from tablewire.errors import InputError
from tablewire.firmware_bridge.play.input.roles import near_miss
from tablewire.firmware_bridge.play.turn_clock import is_real_time
from tablewire.games.core.timing import is_timed
from tablewire.games.core.turns import Ask, Measured, Result, Together, allows, mover

if TYPE_CHECKING:
    from tablewire.drivers.core.loop import Timer
    from tablewire.drivers.sim.twin import Twin
    from tablewire.firmware_bridge.play.controller import MatchController
    from tablewire.games.core import Game
    from tablewire.games.core.turns import Acting


class Binding:
    """Turns the events of parts into the moves of a game.

    One lives through every match on a toy, and runs on the thread of the match.
    docs/guides/writing-a-part.md lists the public members. Its `table` is private.

    >>> class PassButton(tablewire.Binding):
    ...     def takes(self, turn):
    ...         return self.has("pass") and "pass" in turn.moves
    ...     def on_event(self, event):
    ...         if isinstance(event, tablewire.Press) and self.role_of(event) == "pass":
    ...             self.play(event, "pass")
    """

    TRIES = 2  # how often a simulated player makes the gesture before turning to the knob

    def __init__(self, table: MatchController) -> None:
        self.table = table

    def roles(self) -> Collection[str]:
        """The roles that the gestures of the present match need."""
        return ()

    def takes(self, turn: Acting) -> bool:
        """Whether this unit has what the turn's gesture needs."""
        return False

    def misfit(self, turn: Acting) -> str:
        """The cause and the fix, if the part is of the right kind but does not fit the turn."""
        return ""

    def plays(self, turn: Acting) -> bool:
        """Whether the binding itself makes this move, so that no person or bot is asked."""
        return False

    def holds_bots(self) -> bool:
        """Whether bots must wait, as while people's presses are being ranked."""
        return False

    def on_turn(self) -> None:
        """The match has moved on, gone back, or been replaced."""

    def on_event(self, event: Event) -> None:
        """Turn an event into `self.play(...)`, or explain it with `self.notice(...)`."""

    def starts_match(self, event: Event) -> bool:
        """Whether this gesture starts the next match on a toy with no controls, as a press does."""
        return False

    def perform(self, turn: Acting, move: str, twin: Twin) -> Iterator[int]:
        """Make the gesture on the twin as a player would, yielding the microseconds to wait."""
        return iter(())

    @property
    def game(self) -> Game[Any]:
        return self.table.match.game

    @property
    def state(self) -> Any:
        return self.table.match.state

    def has(self, *roles: str) -> bool:
        """Whether the unit has a part in each of these roles."""
        return all(map(self.table.toy.unit.playing, roles))

    def role_of(self, event: Event) -> str:
        part = self.table.toy.unit.parts.get(event.part)
        return part.role if part else ""

    def play(
        self, event: Event, move: str, seat: int | None = None, *, value: int | None = None
    ) -> bool:
        """Make the move for the person who is asked, or else show the players why not.

        A `Reaction` gets its time from the event, and a `Measured` move its number from `value`.
        An event from outside a timed turn's time is dropped without a word.
        """
        controller, match = self.table, self.table.match
        turns = [each for each in controller.turns(of_people=True) if seat in (None, each.seat)]
        turn = next(filter(self.takes, turns), None)
        # Where several seats act at once, one seat's move does not make another's press stale.
        shared = match.before is not None and isinstance(match.before.turn, Together)
        if isinstance(match.turn, Result):
            self.notice("The match is over.")
        elif turn is None:
            self.notice("Not now.")
        elif isinstance(turn, Ask) and is_timed(turn):
            if controller.clock.counts(turn, event.t_us):
                return controller.play(turn.seat, self._numbered(turn, move, event, value))
        elif event.t_us < controller.asked_us and not (shared and isinstance(match.turn, Together)):
            self.notice("That came too early.")
        else:
            return controller.play(mover(turn), self._numbered(turn, move, event, value))
        return False

    def _numbered(self, turn: Acting, move: str, event: Event, value: int | None) -> str:
        sensed = turn.sensed if isinstance(turn, Ask) else ()
        measured = next((it for it in sensed if isinstance(it, Measured) and it.name == move), None)
        if measured and isinstance(value, int | float) and math.isfinite(value):
            if measured.low <= round(value) <= measured.high:
                return f"{move} {round(value)}"
        elif not measured and value is None:
            whole = self.table.clock.with_reaction(turn, move, event.t_us)
            if not allows(turn, whole):
                fix = "Give it one of the turn's `moves` or `sensed` moves."
                # In other turns it is usually a player's illegal move, which the game explains.
                self._report_refusal(move, fix, warn=is_real_time(self.table.match, turn))
            return whole
        fix = (
            f"Give it a value= from {measured.low} to {measured.high}."
            if measured
            else "Only a Measured move of the turn takes a value."
        )
        self._report_refusal(move, fix, warn=True)
        return ""  # for the game to refuse

    def _report_refusal(self, move: str, fix: str, *, warn: bool) -> None:
        problem = f"{type(self).__name__} cannot play '{move}'. {fix}"
        if warn:
            self.table.notifications.warn_once(problem)
        for listener in self.table.listeners:
            listener.binding_refused(problem)

    def notice(self, text: str, cue: str = "refused") -> None:
        """Show the players a short message, with the sound of `cue`."""
        self.table.notice(text, cue)

    def output(self, role: str, on: bool) -> None:
        """Switch the output in that role, if the unit has one."""
        toy = self.table.toy
        if driver := toy.driver(role, OutputDriver):
            driver.set(on)
            if on not in (False, True):
                self.table.notifications.warn_once(
                    f"{type(self).__name__} gives '{role}' a {type(on).__name__}, but an output "
                    "is only on or off. Give True or False."
                )
            return
        outputs = [
            part.role for part in toy.unit.parts.values() if toy.driver(part.role, OutputDriver)
        ]
        for meant in near_miss(role, outputs):
            self.table.notifications.warn_once(
                f"{type(self).__name__} switches '{role}', but no output has that role. "
                f"Did you mean '{meant}'?"
            )

    def part(self, role: str) -> Any:
        """The commands of the part in that role, as in `self.part("gate").move(90)`."""
        part = self.table.toy.unit.playing(role)
        return self.table.toy.part(part.name if part else role)

    def timer(self, step: Callable[[], None]) -> Timer:
        """A timer that calls `step`. Start it with `after(delay_us)` or `at(t_us)`.

        In a match that has timed turns, it stands still while the menu is open.
        """
        return self.table.clock.timer(step)

    def work(self, twin: Twin, role: str, label: str = "") -> Iterator[int]:
        """For `perform`: run one of a simulated part's actions."""
        part = self.table.toy.unit.playing(role)
        actions = hook(part, Part.sim_controls)(twin).actions if part else ()
        action = next((each for each in actions if label in ("", each.label)), None)
        if action is None:
            raise InputError(
                f"There is no '{f'{role} {label}'.strip()}' to operate on this unit. "
                "Fix the binding's `perform`, or have `takes` check `self.has(role)`."
            )
        action.act()
        yield action.takes_us

"""The moves that bots make, at a pace that people can follow."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any

from tablewire.drivers.core.diagnostics.plugin_errors import definition_of_function
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.play.inputs import CommandInput
from tablewire.firmware_bridge.play.record import is_clocks_move, positions_after
from tablewire.firmware_bridge.play.turn_clock import is_real_time
from tablewire.firmware_bridge.util.plugins import GAMES, file_of
from tablewire.games.core import Ask, Chance, Game, MonteCarlo, Together
from tablewire.games.core.bots import bots_of
from tablewire.games.core.game import Bot
from tablewire.games.core.match import Match
from tablewire.games.core.timing import choices_or_wait
from tablewire.games.core.turns import Acting, allows, mover

if TYPE_CHECKING:
    from tablewire.firmware_bridge.play.controller import MatchController

RACE_PACE_US = 2_000_000, 8_000_000  # the range of a bot's reaction time in a race against people


class Bots:
    def __init__(self, controller: MatchController) -> None:
        self._controller = controller
        self._timer = controller.timer(self._think, "bots.think")
        self._reaction_timer = controller.loop.timer(self._react)
        # For each real-time seat: where its ask began, then its move and delay once it has thought.
        self._plans: dict[int, tuple[Match[Any], tuple[str, int] | None]] = {}

    def begin_turn(self) -> None:
        controller, match = self._controller, self._controller.match
        self._timer.at(None)
        if controller.clock.real_time:
            self._reaction_timer.after(0)
        if self._paced_turns():
            delay_us = controller.notifications.reading_us()
            if controller.entry and isinstance(match.turn, Together) and match.turn.race:
                delay_us += Random(f"{match.seed}/{match.n}/pace").randint(*RACE_PACE_US)
            self._timer.after(delay_us)

    def play(self, command: CommandInput) -> bool:
        """Make a move that is no person's. It can depend on more than the seed, so it is input."""
        return self._controller.dispatch(command)

    def suggestion(self, turns: list[Acting]) -> tuple[Acting, str]:
        """What chance, or the next seat's bot, would do. A person's seat gets the best bot."""
        match = self._controller.match
        if isinstance(match.turn, Chance):
            return match.turn, match.drawn()
        ask = match.first_of([ask for ask in match.asks if ask in turns])
        move = match.move_by(bot := self._bot_of(ask.seat), ask)
        if not isinstance(move, str) or not allows(ask, move):
            raise TablewireError(
                f"{definition_of_function(bot)}: a bot made the illegal move {move!r:.60}. "
                "Have it return one of `ask.moves`."
            )
        return ask, move

    def _bot_of(self, seat: int) -> Bot:
        bots = bots_of(self._controller.match.game)
        return bots.get(self._controller.record.seats[seat]) or next(iter(bots.values()))

    def _paced_turns(self) -> list[Acting]:
        """The turns in which a bot waits for people to read, and not for its reaction time."""
        match, turns = self._controller.match, self._controller.turns(of_people=False)
        return [turn for turn in turns if not is_real_time(match, turn)]

    def _think(self) -> None:
        match, turns = self._controller.match, self._paced_turns()
        if asks := [ask for ask in match.asks if ask in turns]:
            ask = match.first_of(asks)
            self._choose(ask, partial(self._act, match, ask))
        else:
            self._act(match, *self.suggestion(turns))

    def _choose(self, ask: Ask[Any], then: Callable[[str], None]) -> None:
        controller, bot = self._controller, self._bot_of(ask.seat)
        searches = (
            isinstance(bot, MonteCarlo) and ask.odds is None and len(choices_or_wait(ask)) > 1
        )
        if searches and controller.worker.real_time:
            controller.worker.run(_job(controller.match, ask.seat, bot), then)
        else:
            then(self.suggestion([ask])[1])

    def _react(self) -> None:
        """Have each real-time bot choose once for its ask, and make the move that is due first."""
        controller, match, clock = self._controller, self._controller.match, self._controller.clock
        turns, planned = controller.turns(of_people=False), []
        for ask in match.asks:
            if ask not in turns or not is_real_time(match, ask):
                continue
            began = clock.began_at(ask.seat)
            assert began
            if ask.seat not in self._plans or self._plans[ask.seat][0] is not began:
                self._plans[ask.seat] = began, None
                self._choose(ask, partial(self._plan, began, match, ask))
            plan = self._plans[ask.seat][1]
            if plan and not allows(ask, plan[0]):  # another seat's move has taken it away
                del self._plans[ask.seat]
                self._reaction_timer.after(0)
                return
            if plan and not is_clocks_move(ask, plan[0]):
                planned.append((clock.time_of(ask.seat, plan[1]), ask.seat, plan[0]))
        if not planned or clock.paused:
            return
        due_us, seat, move = min(planned)
        if due_us > controller.loop.clock.now_us():
            self._reaction_timer.at(due_us)
        else:
            controller.play(seat, move)

    def _plan(self, began: Match[Any], match: Match[Any], ask: Ask[Any], move: str) -> None:
        if ask.seat in self._plans and self._plans[ask.seat][0] is began:
            self._plans[ask.seat] = began, (move, match.delay_ms(ask, move))
            self._reaction_timer.after(0)

    def _act(self, match: Match[Any], turn: Acting, move: str) -> None:
        controller = self._controller
        if controller.match is not match or turn not in controller.turns(of_people=False):
            return  # while it thought, someone else moved or took its seat
        if controller.controls.menus or any(
            binding.holds_bots() for binding in controller.bindings
        ):
            self._timer.after(controller.notifications.reading_us())
        elif not controller.play(mover(turn), move):
            controller.stop(TablewireError(f"A bot made the illegal move '{move}'. Fix that bot."))


def _job(match: Match[Any], seat: int, bot: Bot) -> partial[str]:
    """A job for the worker process, which rebuilds the match from its moves."""
    game = match.game
    moves = [(each.seat, each.move) for each in positions_after(match.back_to(0), match)]
    rules, seating = file_of(type(game)) or type(game), (game.seats, game.referee)
    return partial(_move_after, rules, seating, game.values, match.seed, moves, seat, bot)


def _move_after(
    rules: type[Game[Any]] | str,
    seating: tuple[int, bool],
    values: dict[str, Any],
    seed: int,
    moves: list[tuple[int | None, str]],
    seat: int,
    bot: Bot,
) -> str:
    made = GAMES.load(rules, "GAME") if isinstance(rules, str) else rules
    match = Match(made(*seating, **values), seed)
    for move in moves:
        match = match.play(*move)
    return match.move_by(bot, next(ask for ask in match.asks if ask.seat == seat))

"""Matches on a toy that was opened with `open_toy`."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

from tablewire.drivers.core.events import Emit
from tablewire.drivers.core.loop import Loop
from tablewire.drivers.core.unit import Unit
from tablewire.errors import InputError
from tablewire.firmware_bridge.capture.recorder import Recorder
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.loading.game_loader import (
    binding_of,
    load_game,
    read_content,
    unit_options,
)
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.play.record import HUMAN, MatchRecord, new_seed, positions_after
from tablewire.firmware_bridge.runtime.api.arguments import Warnings, logger
from tablewire.firmware_bridge.runtime.api.events import MATCH, Finished, Move
from tablewire.firmware_bridge.runtime.api.runner import ToyRunner
from tablewire.firmware_bridge.storage.journal import Entry, Journal
from tablewire.games.core import Game, IllegalMove, Result
from tablewire.games.core.turns import Acting, mover

Rules = type[Game[Any]]


def rules_named(game: str | os.PathLike[str] | Rules) -> Rules:
    rules = load_game(os.fspath(game)) if isinstance(game, str | os.PathLike) else game
    if not (isinstance(rules, type) and issubclass(rules, Game)):
        raise InputError(f"{game!r} is not a game. Give a name, a .py file or a Game subclass.")
    return rules


def new_record(
    journal: Journal,
    game: str | os.PathLike[str] | Rules,
    seats: Sequence[str] | None,
    seed: int | None,
    options: Mapping[str, Any],
    unit: Unit,
) -> MatchRecord:
    rules = rules_named(game)
    binding_of(rules)  # imported now, and not on the sensing loop
    if seats is not None and not isinstance(seats, list | tuple):
        raise InputError(f'seats cannot be {seats!r}. Give a list, as ["human", "random"].')
    if "players" in options:
        raise InputError('Give the players as seats, as in seats=["human", "human", "random"].')
    values = unit_options(unit, rules, options) | read_content(rules, options)
    rulebook = rules(None if seats is None else len(seats), False, **values)
    seed = new_seed() if seed is None else seed
    return MatchRecord(journal, rulebook, seats or [HUMAN] * rulebook.seats, seed)


class LiveMatch:
    """The match that is on the toy now. After "new match" in the toy's menu, it is that one."""

    def __init__(self, controller: MatchController, runner: ToyRunner, warnings: Warnings) -> None:
        self._warnings = warnings
        self._controller = controller
        self._runner = runner

    @property
    def state(self) -> Any:
        """The game's whole state, secrets included."""
        return self._controller.match.state

    @property
    def moves(self) -> list[str]:
        """The players' moves so far, without chance."""
        match = self._controller.match
        made = positions_after(match.back_to(0), match)
        return [each.move for each in made if each.seat is not None]

    @property
    def result(self) -> Result | None:
        turn = self._controller.match.turn
        return turn if isinstance(turn, Result) else None

    def legal_moves(self, seat: int | None = None) -> list[str]:
        """What a person may do now. It is empty while a bot moves, and when the match is over."""
        seats = self._controller.match.game.seats
        if seat is not None and seat not in range(seats):
            self._warnings.warn(f"There is no seat {seat!r}. Give a number from 0 to {seats - 1}.")
        turn = self._runner.call(self._controller.loop, lambda: self._turn_of(seat))
        return list(turn.moves) if turn else []

    def move(self, move: str | int, seat: int | None = None) -> None:
        """Make a person's move, or raise InputError. Name the seat if several may move.

        It may be a sensed move. A `Reaction` without its number gets the time so far.
        """
        self._runner.call(self._controller.loop, lambda: self._move(str(move), seat))

    def _turn_of(self, seat: int | None) -> Acting | None:
        turns = [
            each for each in self._controller.turns(of_people=True) if seat in (None, each.seat)
        ]
        if len(turns) > 1:
            raise InputError("Several seats may move now. Name one with seat=.")
        return turns[0] if turns else None

    def _move(self, move: str, seat: int | None) -> None:
        if not (turn := self._turn_of(seat)):
            raise IllegalMove("The match is over." if self.result else "It is not your turn.")
        controller = self._controller
        move = controller.clock.with_reaction(turn, move, controller.loop.clock.now_us())
        controller.match.play(mover(turn), move)  # raises the game's own reason for refusing it
        controller.play(mover(turn), move)


def start_match(runner: ToyRunner, loop: Loop, record: MatchRecord) -> MatchController:
    """On the sensing loop. In real time the last minute is recorded, as under `play`."""
    toy = runner.toy
    runner.resources.callback(record.journal.close)
    recorder = Recorder(toy, loop, record) if runner.real_time else None
    controller = MatchController(toy, loop, record, stay=True)
    controller.has_program = True
    if recorder:
        recorder.attach(controller)
        runner.resources.callback(lambda: recorder.close(runner.crash))
    runner.resources.callback(controller.worker.close)
    controller.on_stop = runner.fail
    return controller


class MatchEventPublisher(MatchObserver):
    """Turns saved moves and results into events, and logs the controller's warnings."""

    def __init__(self, controller: MatchController, emit: Emit) -> None:
        self._controller = controller
        self._emit = emit

    def line(self, line: Entry) -> None:
        now_us, sensing = self._controller.loop.clock.now_us(), self._controller.toy.loop
        if line["type"] == "move":
            sensing.post(self._emit, Move(MATCH, now_us, line["n"], line["seat"], line["move"]))
        elif line["type"] == "result" and isinstance(result := self._controller.match.turn, Result):
            sensing.post(self._emit, Finished(MATCH, now_us, result))

    def warn(self, text: str) -> None:
        if not any(each.text in text for each in self._controller.notifications.faults.values()):
            # A part's fault is logged with or without a match.
            logger.warning("%s", text)

"""The law that a game can be played: on every display, by every bot, and on its own unit."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

from tablewire.drivers.core.diagnostics.plugin_errors import definition_of, describe, plugin_place
from tablewire.drivers.core.framebuffer import ROWS
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.core.unit import Unit
from tablewire.errors import HardwareError, TablewireError
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.display.render import render
from tablewire.firmware_bridge.display.scene import Scene
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.inputs import ControllerListener
from tablewire.firmware_bridge.play.loading.game_loader import unit_of
from tablewire.firmware_bridge.play.output.how_to_play import how_to_play
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.play.output.printers import panel_text
from tablewire.firmware_bridge.play.output.signs import signs_after
from tablewire.firmware_bridge.play.players.auto_players import AutoPlayers
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.runtime.open_match import open_match
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.storage.journal import Entry, Journal
from tablewire.games.core import Ask, Chance, Game, IllegalMove, MonteCarlo, Result, View, typecheck
from tablewire.games.core.bots import bots_of
from tablewire.games.core.invariants import InvariantViolation, position_in_words
from tablewire.games.core.match import Match
from tablewire.games.core.timing import choices_or_wait
from tablewire.games.core.turns import Acting, allows, mover

# These keep `laws` to seconds for a game of thousands of moves. Types are checked at every move.
MAX_SCENES = 300  # different ones drawn for each set-up, besides those that end a match
MAX_BOT_MOVES = 3  # by each bot, for each set-up
MAX_PROMPTS = 40  # for one move
MAX_TWIN_MOVES = 40
MAX_TWIN_MATCHES = 10  # of a real-time game, whose matches may be over in a few moves
MAX_TWIN_US = 300_000_000


def check_facts(rules: type[Game[Any]]) -> None:
    """Raises InvariantViolation."""
    for problem in typecheck.fact_problems(rules):
        raise InvariantViolation(f"{definition_of(rules)}: {problem}.")


class PlayabilityCheck:
    """Uses each position of one set-up as the match controller would. Raises InvariantViolation."""

    def __init__(self, game: Game[Any]) -> None:
        self._game = game
        self._random = Random(0)
        self._drawn: set[str] = set()
        self._choices: list[tuple[Match[Any], Ask[Any]]] = []

    def __call__(self, match: Match[Any]) -> None:
        game = self._game
        self._require(match, "turn", typecheck.turn_problems(match.turn))
        standing = game.standing(match.state)
        self._require(match, "standing", typecheck.standing_problems(standing, game.seats))
        views = {seat: match.view(seat) for seat in (None, *range(game.seats))}
        for view in views.values():
            self._require(match, "view", typecheck.view_problems(view))
        for view in views.values():
            self._draw(match, "view", _scene(match, view))
        for turn in [match.turn] if isinstance(match.turn, Chance) else match.asks:
            if turn.moves and (isinstance(turn, Ask) or (game.referee and not turn.dictated)):
                self._enter(match, turn, views.get(turn.seat, views[None]))
        for ask in match.asks:
            if (
                len(self._choices) < MAX_BOT_MOVES
                and ask.odds is None
                and len(choices_or_wait(ask)) > 1
            ):
                self._choices.append((match, ask))

    def try_bots(self) -> None:
        """Call it last, as a fault of the rules is named better in a match than in a search."""
        for (match, ask), (name, bot) in product(self._choices, bots_of(self._game).items()):
            with self._report_errors(match, "bots", f"the bot '{name}' cannot move"):
                if isinstance(bot, MonteCarlo):
                    bot = replace(bot, effort=min(bot.effort, 1))
                if not allows(ask, match.move_by(bot, ask)):
                    self._require(match, "bots", [f"the bot '{name}' makes an illegal move"])

    def _enter(self, match: Match[Any], turn: Acting, view: View) -> None:
        """Answer the prompts at random, as a player may, whether or not that gives a legal move."""
        picks: tuple[str, ...] = ()
        while len(picks) < MAX_PROMPTS and (prompt := match.prompt(turn, picks)) is not None:
            self._require(match, "prompt", typecheck.prompt_problems(prompt))
            if not prompt.choices:
                self._require(match, "prompt", [f"'{prompt.text}' offers no choices"])
            selected = self._random.randrange(len(prompt.choices))
            scene = _scene(match, view)._replace(prompt=prompt, selected=selected)
            self._draw(match, "prompt", scene)
            picks += (prompt.choices[selected],)
        if (move := " ".join(picks)) not in turn.moves:
            if allows(turn, move):
                problem = f"'{move}' is offered, but only a sensor or the clock may make it"
                self._require(match, "prompt", [problem])
            with suppress(IllegalMove):
                match.play(mover(turn), move)

    def _draw(self, match: Match[Any], hook: str, scene: Scene) -> None:
        if len(self._drawn) >= MAX_SCENES and not isinstance(match.turn, Result):
            return
        if (key := repr(scene)) not in self._drawn:
            self._drawn.add(key)
            with self._report_errors(match, hook, "it cannot be shown"):
                for rows in ROWS, ROWS // 2:
                    render(scene, rows)
                for panel in scene.panels:
                    panel_text(panel)

    @contextmanager
    def _report_errors(self, match: Match[Any], hook: str, text: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, TablewireError) or plugin_place(error):
                raise
            self._require(match, hook, [f"{text}: {describe(error)}"])

    def _require(self, match: Match[Any], hook: str, problems: Iterable[str]) -> None:
        for problem in problems:
            place = definition_of(type(self._game), hook)
            raise InvariantViolation(f"{place} ({hook}): {position_in_words(match)}: {problem}.")


def play_on_twin(game: Game[Any], unit: Unit | None = None) -> None:
    """Play as `play --sim --auto` does, which tries the game's binding, unit and storage too."""
    unit = unit or load_unit(unit_of(type(game)))
    how_to_play(game, unit)
    moves = 0
    for seed in range(MAX_TWIN_MATCHES):
        controller = _play_match(game, unit, seed)
        moves += controller.match.n
        if moves >= MAX_TWIN_MOVES or not controller.clock.real_time:
            break


def _play_match(game: Game[Any], unit: Unit, seed: int) -> MatchController:
    twin = build_twin(unit)
    with tempfile.TemporaryDirectory() as folder:
        record = MatchRecord(Journal(Path(folder)), game, ["random"] * game.seats, seed)
        with open_match(
            open_unit(unit, sim=twin).toy, record, real_time=False, by_hand=True
        ) as controller:
            controller.loop.timer(controller.stop).after(MAX_TWIN_US)
            controller.observers.append(_MoveLimit(controller))
            controller.listeners.append(_RefusalCheck(controller))
            AutoPlayers(controller, twin)
            # Simulated players give up where a binding has no `perform`, but people can play on.
            with suppress(HardwareError):
                controller.run()
    return controller


class _RefusalCheck(ControllerListener):
    """Simulated players mean only legal moves, so a refused one is the binding's mistake."""

    def __init__(self, controller: MatchController) -> None:
        self._controller = controller

    def binding_refused(self, problem: str) -> None:
        where = position_in_words(self._controller.match)
        self._controller.stop(InvariantViolation(f"{where}, on the twin: {problem}"))


class _MoveLimit(MatchObserver):
    def __init__(self, controller: MatchController) -> None:
        self._controller = controller

    def line(self, line: Entry) -> None:
        if line.get("n", 0) >= MAX_TWIN_MOVES:
            self._controller.stop()


def _scene(match: Match[Any], view: View) -> Scene:
    news = f"{view.news} {match.turn.reason}" if isinstance(match.turn, Result) else view.news
    signs = signs_after(match, [view], view.cue)
    return Scene(match.game.title, news, view.cue, view.panels, signs=signs)

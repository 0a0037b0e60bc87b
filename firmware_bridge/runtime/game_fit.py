"""Whether a unit has what a game needs, found by trying matches on its twin."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from tablewire.drivers.core.unit import Unit
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.input.roles import missing_roles
from tablewire.firmware_bridge.play.output.tunes import TUNES
from tablewire.firmware_bridge.play.record import HUMAN, MatchRecord
from tablewire.firmware_bridge.runtime.open_match import open_match
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.storage.journal import Journal
from tablewire.firmware_bridge.util.plugins import closest
from tablewire.games.core import Ask, Chance, Game, Result
from tablewire.games.core.match import Match
from tablewire.games.core.timing import any_move, choices_of
from tablewire.games.core.turns import Acting, mover

_MATCHES, _MAX_MOVES = 5, 200


def check_fit(unit: Unit, game: Game[Any]) -> tuple[list[str], list[str]]:
    """Return the problems and the warnings. The controller never runs, so nothing is saved."""
    with tempfile.TemporaryDirectory() as folder:
        record = MatchRecord(Journal(Path(folder)), game, [HUMAN] * game.seats, 0)
        with open_match(open_unit(unit, sim=True).toy, record, real_time=False) as controller:
            return _findings(controller)


def _findings(controller: MatchController) -> tuple[list[str], list[str]]:
    lacking = missing_roles(controller)
    problems = [lack.text for lack in lacking if lack.of_gestures]
    warnings: list[str] = []
    unplayable: list[str] = []
    by_menu, cues = "", set[str]()
    for turn in _turns_met(controller):
        cues.add(controller.match.view(None).cue)
        if not controller.binding_for(turn):
            warnings += _why_unsensed(controller, turn)
            if isinstance(turn, Ask) and turn.sensed:
                (warnings if turn.moves else unplayable).append(_lacks_sensor(turn))
            if not by_menu and turn.moves and turn in controller.turns(of_people=True):
                by_menu = turn.text
    own = sorted(cues - TUNES.keys())  # the unit's reader knows the usual ones
    for name in sorted(controller.toy.unit.outcomes.keys() - cues - TUNES.keys()):
        for cue in closest(name, own, 0.75):  # any other may be a cue that is seldom met
            warnings.append(f"The outcome '{name}' was never cued. Did you mean '{cue}'?")
    for lack in lacking:
        if lack.of_gestures:
            continue
        if by_menu and not problems:
            problems.append(f"'{by_menu}' has no gesture, so it needs controls. {lack.text}")
        else:
            warnings.append(f"The menu cannot be used. {lack.text}")
    return problems + unplayable[:1], list(dict.fromkeys(warnings))


def _lacks_sensor(ask: Ask[Any]) -> str:
    names = ", ".join(choices_of(ask)[len(ask.moves) :])
    return (
        f"Nothing on this unit senses {names}, which only a sensor can make. "
        "Add the parts that the game's binding needs, or give it a BINDING that `takes` the turn."
    )


def _why_unsensed(controller: MatchController, turn: Acting) -> list[str]:
    misfits = [text for binding in controller.bindings if (text := binding.misfit(turn))]
    if misfits or not (isinstance(turn, Chance) and turn.source):
        return misfits
    return [
        f"No part reads a {turn.source} of {', '.join(turn.moves)}, so the toy picks at random. "
        "Add one to use a real one."
    ]


def _turns_met(controller: MatchController) -> Iterator[Acting]:
    """Yield the turns of some random matches, with the controller's match set to each in turn."""
    for seed in range(_MATCHES):
        match, random = Match(controller.record.game, seed), Random(seed)
        while match.n < _MAX_MOVES and not isinstance(match.turn, Result):
            controller.record.match = match
            turns: list[Acting] = [match.turn] if isinstance(match.turn, Chance) else [*match.asks]
            yield from turns
            match = match.play(mover(turns[0]), any_move(turns[0], random))

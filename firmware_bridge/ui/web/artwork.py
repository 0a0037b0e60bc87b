"""A game's pictures and objective, as plain data for the pages."""

from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from importlib.util import find_spec
from inspect import isfunction, signature
from types import ModuleType
from typing import Any

from tablewire.errors import InputError
from tablewire.firmware_bridge.play.record import positions_after
from tablewire.firmware_bridge.ui.web.feed import Message
from tablewire.games.core import Game, Group, Picture, Played, Shape
from tablewire.games.core.match import Match
from tablewire.games.core.view import Panel

MAX_RECENT = 12
_BUILT_IN = "tablewire.games."


def panels_of(match: Match[Any], seat: int | None) -> list[Picture | Panel]:
    """What a seat's page shows, from no more than that seat knows."""
    game = match.game
    known, recent = game.known(match.state, seat), _recent(match)
    if art := _artwork(game):
        return list(art.pictures(game, known, seat, recent))
    return list(game_hook(game, Game.pictures)(game, known, seat, recent))


def objective_of(game: Game[Any]) -> str:
    return str(
        art.objective(game) if (art := _artwork(game)) else game_hook(game, Game.objective)(game)
    )


def picture_message(picture: Picture) -> Message:
    return {"type": "picture", **picture._asdict(), "shapes": [*map(_shape, picture.shapes)]}


def _shape(shape: Shape | Group) -> Message:
    """Only the fields that are not at their defaults, since a board has hundreds of shapes."""
    if not isinstance(shape, Shape | Group):
        raise InputError(f"A Picture holds {shape!r:.60}. Give it only Shapes and Groups.")
    defaults = shape._field_defaults
    fields = {
        name: round(value, 2) if isinstance(value, float) else value
        for name, value in zip(shape._fields, shape, strict=True)
        if value != defaults.get(name)
    }
    return fields | {"shapes": [*map(_shape, shape.shapes)]} if isinstance(shape, Group) else fields


def _recent(match: Match[Any]) -> list[Played]:
    positions = positions_after(match.back_to(match.n - MAX_RECENT), match)
    turns = ((each, each.before and each.before.turn_of(each.seat)) for each in positions)
    return [Played(at.seat, turn.text, at.move) for at, turn in turns if turn and not turn.private]


def game_hook(game: Game[Any], default: Callable[..., Any]) -> Callable[..., Any]:
    """An older game may use the hook's name for an option, or for a method of its own."""
    own: Callable[..., Any] = getattr(type(game), default.__name__)
    fits = isfunction(own) and _arity(own) == _arity(default)
    return own if fits else default


@lru_cache
def _arity(function: Callable[..., Any]) -> int:
    return len(signature(function).parameters)


def _artwork(game: Game[Any]) -> ModuleType | None:
    """A subclass of a built-in game may have other states, so it does not get that game's."""
    module = type(game).__module__
    name = f"{_BUILT_IN}pictures.{module.removeprefix(_BUILT_IN)}"
    return import_module(name) if module.startswith(_BUILT_IN) and find_spec(name) else None

"""Finds a game by its name or file, with its data files, its binding and its default unit."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tablewire.drivers.core.unit import Unit
from tablewire.errors import InputError
from tablewire.firmware_bridge.config.sources import reference_units
from tablewire.firmware_bridge.play.binding import Binding
from tablewire.firmware_bridge.play.loading.program_files import refuse_program
from tablewire.firmware_bridge.util.plugins import BINDINGS, GAMES, PART_BINDINGS, READERS, suggest
from tablewire.games.core import Content, Game

if TYPE_CHECKING:
    from tablewire.firmware_bridge.play.controller import MatchController


class GameTableError(InputError):
    """A unit's [game] table names a game or an option that cannot be used."""

    def __init__(self, unit: Unit, text: str) -> None:
        super().__init__(f"{unit.source}, [game]: {text}")
        self.text = text


def load_game(name: str) -> type[Game[Any]]:
    if name.endswith(".py"):
        refuse_program(Path(name))
    beside = f"{name.removesuffix('.toml')}.py"
    if os.path.isfile(beside) and not GAMES.find(name):  # noqa: PTH113  # Path's can raise
        raise InputError(f"There is no game '{name}'. Give its file: {beside}.")
    rules = GAMES.load(name, "GAME")
    if not (isinstance(rules, type) and issubclass(rules, Game)):
        raise InputError(f"GAME in {name} is not a subclass of Game. Name the class itself.")
    if missing := [fact for fact in ("id", "title", "players") if not hasattr(rules, fact)]:
        raise InputError(f"The game in {name} has no `{missing[0]}`. Add it to the class.")
    if not isinstance(rules.players, tuple | list) or len(rules.players) < 2:
        raise InputError(f"`players` in {name} must be the fewest and the most, as in (2, 2).")
    return rules


def read_content(rules: type[Game[Any]], values: Mapping[str, str]) -> dict[str, Any]:
    """The same values, with each file that is named for cards or words read in."""
    options, read = rules.options(), dict[str, Any](values)
    for key, value in values.items():
        option = options.get(key)
        if isinstance(option, Content) and option.is_file(value):
            read[key] = READERS.load(option.reader, "read")(Path(value).expanduser())
    return read


def game_of(unit: Unit) -> str | None:
    """The name or file of the game in the unit's [game] table, once it is known to load."""
    if not unit.game:
        return None
    with _in_game_table(unit):
        load_game(unit.game.id)
    return unit.game.id


def unit_options(
    unit: Unit, rules: type[Game[Any]], overridden: Collection[str] = ()
) -> dict[str, Any]:
    """The options in the unit's [game] table, with their files read, if they are this game's."""
    if not (unit.game and unit.game.options):
        return {}
    with _in_game_table(unit):
        own = unit.game.id
        if rules.id != (load_game(own).id if own.endswith(".py") else own):
            return {}
        options, values = rules.options(), {}
        for typed, value in unit.game.options.items():
            if (key := typed.replace("-", "_")) not in options:
                raise InputError(f"{rules.title} has no option '{typed}'. {suggest(key, options)}")
            if key not in overridden:
                options[key].value_of(value)
                values[key] = str(value)
        return read_content(rules, values)


@contextmanager
def _in_game_table(unit: Unit) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise GameTableError(unit, str(error)) from error


def binding_of(rules: type[Game[Any]]) -> type[Binding] | None:
    """`BINDING` in the game's module, as a class or a file's name, or else the one of its id."""
    found = getattr(sys.modules.get(rules.__module__), "BINDING", None)
    path = _file_of(rules)
    if found is None:
        module = BINDINGS.find(rules.id)
        if module is None:
            return None
        found = getattr(module, "BINDING", None)
    elif isinstance(found, str) and found.endswith(".py") and path:
        found = BINDINGS.load(str(path.parent / found), "BINDING")
    if not (isinstance(found, type) and issubclass(found, Binding)):
        raise InputError(
            f"The BINDING of {rules.title} is not a subclass of Binding. "
            'Name the class itself, or its file, as in BINDING = "buttons.py".'
        )
    return found


def part_bindings(controller: MatchController) -> Iterator[Binding]:
    """What the toy's parts do for any game, such as supplying chance."""
    for part in controller.toy.unit.parts.values():
        if PART_BINDINGS.is_built_in(part.kind):
            make = PART_BINDINGS.load(part.kind, "binding_for")
            yield from filter(None, [make(controller, part)])


def unnamed_binding(rules: type[Game[Any]]) -> str | None:
    """A binding that the game's file defines, if the game goes without one."""
    own = [each for each in Binding.__subclasses__() if each.__module__ == rules.__module__]
    return own[0].__name__ if own and binding_of(rules) is None else None


def unit_of(rules: type[Game[Any]]) -> str:
    """NAME.toml beside the game's NAME.py, or the reference unit of its id, or the console."""
    path = _file_of(rules)
    if path and (beside := path.with_suffix(".toml")).is_file():
        return str(beside)
    return rules.id if rules.id in reference_units() else "console"


def _file_of(rules: type[Game[Any]]) -> Path | None:
    name = getattr(sys.modules.get(rules.__module__), "__file__", None)
    return Path(name) if name else None

"""Finds the game or the program in a toy's folder, without running a program."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tablewire.drivers.core.unit import Unit
from tablewire.errors import InputError
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.config.sources import unit_file_of, unit_files_in
from tablewire.firmware_bridge.play.loading.game_loader import (
    game_of,
    load_game,
    read_content,
    unit_options,
)
from tablewire.firmware_bridge.play.loading.program_files import program_error, uses_hardware
from tablewire.firmware_bridge.util.plugins import GAMES
from tablewire.games.core import Game

_GAME = rb"(?m)^GAME\b"
_NOT_A_PROGRAM = rb"(?m)^(GAME|BINDING|KIND|def test_)"


class FoundGame(NamedTuple):
    name: str
    rules: type[Game[Any]]
    values: dict[str, Any]
    unit: Unit | None  # a folder's own


def find_game(game: str, settings: Mapping[str, str]) -> FoundGame:
    """Load a game by its name, file or folder. The settings override a folder's own options."""
    name, unit_file = game_and_unit(game, None)
    rules, unit = load_game(name), load_unit(unit_file) if unit_file else None
    values = unit_options(unit, rules, settings) if unit else {}
    return FoundGame(name, rules, values | read_content(rules, settings), unit)


def is_folder(game: str) -> bool:
    """A game's name wins over a folder of that name."""
    return os.path.isdir(os.path.expanduser(game)) and game not in GAMES.names()  # noqa: PTH111, PTH112 - never raise


def game_and_unit(game: str, unit: str | None) -> tuple[str, str | None]:
    """Replace a folder with its game and, unless a unit is given, with its unit file."""
    if not is_folder(game):
        return game, unit
    folder = Path(game).expanduser()
    files = unit_files_in(folder)
    own = str(unit_file_of(folder)) if len(files) == 1 or (files and not unit) else None
    found = game_in(folder, load_unit(chosen) if (chosen := own or unit) else None)
    if not found:
        raise InputError(
            f"{folder} has no game: no Python file there sets GAME, and no unit file has a "
            "[game] table. `tablewire new` writes a folder that works."
        )
    return found, unit or own


def game_in(folder: Path, unit: Unit | None) -> str | None:
    """The unit's [game], or the file that sets GAME, or the game of the unit's name."""
    if unit and unit.game:
        return game_of(unit)
    games = [path for path in _python_files(folder) if defines_game(path)]
    if len(games) > 1:
        raise InputError(
            f"{folder} has several games: {', '.join(path.name for path in games)}. "
            f'Give one of them, or add [game] and id = "{games[0].name}" to the unit file.'
        )
    if games:
        return str(games[0])
    if unit and unit.name in GAMES.names():
        return unit.name
    if programs := programs_in(folder):
        raise program_error(programs[0])
    return None


def programs_in(folder: Path) -> list[Path]:
    """The files that use hardware, and are neither a game, a binding, a kind nor a test."""
    files = filter(uses_hardware, _python_files(folder))
    return [path for path in files if not re.search(_NOT_A_PROGRAM, path.read_bytes())]


def _python_files(folder: Path) -> list[Path]:
    """Tests are left out, as they often keep the game's path in GAME."""
    files = (path for path in folder.glob("[!.]*.py") if path.is_file())
    return sorted(path for path in files if not path.name.startswith(("test_", "conftest.")))


def defines_game(path: Path) -> bool:
    return path.is_file() and bool(re.search(_GAME, path.read_bytes()))

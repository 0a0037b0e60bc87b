"""Works out what the toy will start, from the installer's flags and what is installed already."""

import shlex
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from tablewire.drivers.core.unit import Unit
from tablewire.errors import InputError
from tablewire.firmware_bridge.config.loader import check_unit
from tablewire.firmware_bridge.config.settings import (
    SETTINGS_FILE,
    ToySettings,
    findable,
    named_in,
    read_settings,
)
from tablewire.firmware_bridge.config.sources import unit_file_of, unit_files_in
from tablewire.firmware_bridge.play.loading.game_loader import (
    game_of,
    load_game,
    read_content,
    unit_of,
    unit_options,
)
from tablewire.firmware_bridge.play.loading.toy_folder import game_and_unit
from tablewire.firmware_bridge.play.record import HUMAN
from tablewire.firmware_bridge.tools.game_check import with_game
from tablewire.firmware_bridge.tools.install.machine import Machine
from tablewire.firmware_bridge.tools.install.program_check import check_program, find_program
from tablewire.games.core import Content, Game
from tablewire.games.core.bots import bot_named


class Flags(NamedTuple):
    unit: str | None
    game: str | None
    program: Path | None
    options: dict[str, str]
    players: int | None
    seats: list[str]

    @property
    def of_match(self) -> bool:
        return bool(self.options or self.seats) or self.players is not None


class Choice(NamedTuple):
    settings: ToySettings
    unit: Unit
    notes: list[str]


def choose(machine: Machine, flags: Flags) -> Choice:
    if flags.game and flags.program:
        raise InputError("A toy starts a game or a program. Leave out --game or --program.")
    program = flags.program and find_program(flags.program)
    notes = check_program(program) if program else []
    game, unit = game_and_unit(flags.game, flags.unit) if flags.game else (None, flags.unit)
    if unit and not (game or program) and (found := check_unit(findable(machine.at, unit)).unit):
        game = game_of(found)
    chosen = ToySettings(unit=unit or "", game=game or "", program=str(program or ""))
    if not (unit and (game or program)) and machine.at(SETTINGS_FILE).exists():
        chosen = _with_installed(machine, chosen, notes)
    if not (chosen.game or chosen.program):
        raise InputError(
            "No game is installed yet. Add --game GAME or --program FILE; "
            "`tablewire games` lists the games."
        )
    if chosen.program and flags.of_match:
        raise InputError("--set, --players and --seats are for a game, and this is a program.")
    chosen = replace(chosen, unit=chosen.unit or _own_unit(machine, chosen))
    if not chosen.unit:
        raise InputError(
            "--program needs --unit, since the unit file decides which devices it may open. "
            "`tablewire unit from SCRIPT` drafts one."
        )
    if chosen.game:
        return _with_match(machine, chosen, flags, notes)
    report = check_unit(findable(machine.at, chosen.unit))
    return Choice(chosen, report.valid_unit(), [*notes, *report.warnings])


def _with_installed(machine: Machine, given: ToySettings, notes: list[str]) -> ToySettings:
    """Options and seats belong to a game, and go when one is named."""
    before = read_settings(path := machine.at(SETTINGS_FILE))
    is_named = bool(given.game or given.program)
    with named_in(path):
        if not given.unit:
            check_unit(findable(machine.at, before.unit))
        if not is_named and before.game:
            load_game(findable(machine.at, before.game))
        if not is_named and before.program:
            notes += check_program(Path(findable(machine.at, before.program)))
    if not is_named:
        return replace(before, unit=given.unit or before.unit)
    if not given.unit and (own := _own_unit(machine, given)).endswith(".toml"):
        whose, flag = "game" if given.game else "program", f"--unit {shlex.quote(own)}"
        notes.append(f"The unit stays as it was installed. For the {whose}'s own, add `{flag}`.")
    return replace(given, unit=given.unit or before.unit)


def _own_unit(machine: Machine, chosen: ToySettings) -> str:
    if chosen.game:
        return unit_of(load_game(findable(machine.at, chosen.game)))
    program = Path(chosen.program)
    found = unit_files_in(program.parent)
    if program.with_suffix(".toml") in found:
        return str(program.with_suffix(".toml"))
    return str(unit_file_of(program.parent)) if len(found) == 1 else ""


def _with_match(machine: Machine, chosen: ToySettings, flags: Flags, notes: list[str]) -> Choice:
    game = findable(machine.at, chosen.game)
    rules, options = load_game(game), dict(chosen.options)
    for key, value in flags.options.items():
        option = rules.options().get(key)
        is_file = isinstance(option, Content) and option.is_file(value)
        options[key] = str(Path(value).expanduser().absolute()) if is_file else value
    players = len(flags.seats) or flags.players
    if players is None:
        players = len(chosen.seats) or None
    readable = {key: findable(machine.at, value) for key, value in options.items()}
    report = with_game(check_unit(findable(machine.at, chosen.unit)), game, players, readable)
    unit = report.valid_unit()
    seats = tuple(flags.seats or [HUMAN] * (flags.players or 0)) or chosen.seats
    values = unit_options(unit, rules, readable) | read_content(rules, readable)
    set_up = rules(players, **values)
    for name in seats:
        if name != HUMAN:
            bot_named(set_up, name)
    if set_up.values:
        notes.append(_options_note(set_up, options, set(values)))
    return Choice(replace(chosen, options=options, seats=seats), unit, [*notes, *report.warnings])


def _options_note(game: Game[Any], typed: dict[str, str], changed: set[str]) -> str:
    """Cards and words are shown by where they come from."""
    shown = dict(game.values)
    for key, option in game.options().items():
        if isinstance(option, Content):
            shown[key] = typed.get(key, "(as in the unit)" if key in changed else Content.BUILT_IN)
    listed = ", ".join(f"{key}={value}" for key, value in shown.items())
    return f"The options of {game.title}: {listed}."

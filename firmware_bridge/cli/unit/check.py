"""The `tablewire unit check` command."""

import click

from tablewire.drivers.core.unit import Unit
from tablewire.errors import InputError
from tablewire.firmware_bridge.cli._game_options import split_settings
from tablewire.firmware_bridge.cli._options import (
    json_option,
    only_with,
    unused_data_dir_option,
)
from tablewire.firmware_bridge.config.loader import UnitLoader
from tablewire.firmware_bridge.config.problems import Problem
from tablewire.firmware_bridge.play.loading.game_loader import GameTableError, game_of
from tablewire.firmware_bridge.play.loading.toy_folder import game_and_unit, is_folder
from tablewire.firmware_bridge.tools.game_check import with_game
from tablewire.firmware_bridge.tools.outcome_check import try_outcomes
from tablewire.firmware_bridge.tools.wiring.netlist import Netlist
from tablewire.firmware_bridge.tools.wiring.plan import power_warnings
from tablewire.firmware_bridge.util.output import print_json
from tablewire.firmware_bridge.util.text import counted


@click.command("check")
@click.argument("unit")
@click.option(
    "--game", help="Also name what this game needs and the unit lacks. Default: its [game]."
)
@click.option("--players", type=int, help="With --game: how many play. Default: the fewest.")
@click.option(
    "--set", "settings", multiple=True, metavar="KEY=VALUE", help="With --game: set its option."
)
@json_option
@unused_data_dir_option
def command(
    unit: str, game: str | None, players: int | None, settings: tuple[str, ...], as_json: bool
) -> None:
    """List every mistake in a unit file, with its line and its fix.

    Exits with 0 if there is none, 1 if there are some, and 2 if the file cannot be read.

    \b
    Example:
      tablewire unit check toy.toml
      tablewire unit check toy.toml --game watch-your-step --set tiles=6
    """
    loader = UnitLoader(unit)
    report = loader.report
    has_game = game is not None or bool(loader.tables.game.sources)
    only_with("--game", has_game, players=players, set=settings)
    try:
        if game is None and report.unit:
            game = game_of(report.unit)
        elif game and is_folder(game):  # finding its game needs a unit that loads
            game = game_and_unit(game, unit)[0] if report.unit else None
        if game is not None:
            report = with_game(report, game, players, split_settings(settings))
    except GameTableError as error:
        place = loader.tables.game.place("id" if game is None else "options")
        report = report._replace(unit=None, errors=[str(Problem(place, error.text))])
    if report.unit:
        report = report._replace(warnings=[*report.warnings, *_power_warnings(report.unit)])
    if loaded := loader.report.unit:
        for problem in try_outcomes(loaded, loader.tables.outcomes):
            if problem.warning:
                report = report._replace(warnings=[*report.warnings, str(problem)])
            else:
                report = report._replace(unit=None, errors=[*report.errors, str(problem)])
    for note in loader.sources.notes:
        click.echo(note, err=True)
    if as_json:
        print_json(
            {"ok": not report.errors, "problems": report.errors, "warnings": report.warnings}
        )
    else:
        for line in *report.errors, *(f"Warning: {each}" for each in report.warnings):
            click.echo(line)
        if report.unit:
            count = len(report.unit.parts)
            click.echo(f"{report.unit.name} is ok: {counted(count, 'part')}.")
    if report.errors:
        raise click.exceptions.Exit(1)


def _power_warnings(unit: Unit) -> list[str]:
    try:
        return power_warnings(Netlist(unit))
    except InputError as error:  # a plug-in's circuit, without which the unit still runs
        return [str(error)]

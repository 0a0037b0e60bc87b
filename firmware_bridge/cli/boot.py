"""The `tablewire boot` command."""

import sys
from functools import partial
from pathlib import Path

import click

from tablewire.drivers.core.unit import Unit
from tablewire.errors import InputError
from tablewire.firmware_bridge.cli._game_errors import stoppable
from tablewire.firmware_bridge.cli._options import (
    data_dir_option,
    fault_option,
    json_option,
    only_with,
)
from tablewire.firmware_bridge.cli._signals import until_interrupted
from tablewire.firmware_bridge.config.loader import check_unit, load_unit
from tablewire.firmware_bridge.config.settings import (
    POWER_OFF,
    SETTINGS_FILE,
    ToySettings,
    named_in,
    read_settings,
)
from tablewire.firmware_bridge.play.loading.game_loader import (
    game_of,
    load_game,
    read_content,
    unit_of,
    unit_options,
)
from tablewire.firmware_bridge.play.output.printers import JsonPrinter, NewsPrinter
from tablewire.firmware_bridge.ui.home.home import Home
from tablewire.firmware_bridge.util.plugins import GAMES


@click.command("boot")
@click.option(
    "--settings",
    type=click.Path(path_type=Path),
    help=f"The file that names the unit and its game or program. Default: {SETTINGS_FILE}.",
)
@click.option("--unit", help="A reference unit or a unit file, in place of the settings'.")
@click.option("--game", help="The toy's own game, in place of the settings'.")
@click.option("--sim", is_flag=True, help="Try it on the simulated toy.")
@fault_option
@json_option
@data_dir_option
def command(
    settings: Path | None,
    unit: str | None,
    game: str | None,
    sim: bool,
    faults: tuple[str, ...],
    as_json: bool,
    data_dir: Path,
) -> None:
    """Run the toy as it runs from power-on.

    It goes on with an unfinished match, or else shows the home menu. Switch off exits with 10.
    If a program is installed, it runs that instead.

    \b
    Examples:
      tablewire boot
      tablewire boot --unit woodpecker --sim
    """
    only_with("--sim", sim, fault=faults)
    path = settings or SETTINGS_FILE
    stored = _read(path, is_default=not settings) if settings or not (unit or game) else None
    if stored and stored.program and not game:
        if sim or unit or as_json:
            raise InputError(
                f"{path} names a program, so --sim, --unit and --json do not apply. "
                "Use `tablewire run` to try it on the twin."
            )
        sys.exit(_run_program(Path(stored.program), data_dir))
    described, game = _unit_and_game(stored, path, unit, game)
    own = stored if stored and stored.game == game else ToySettings(unit="")
    with named_in(path):
        options = _checked_options(own, described)
    twin = None
    if sim:
        # The real toy starts without the twin.
        from tablewire.drivers.core.simulation import build_twin  # noqa: PLC0415

        twin = build_twin(described, 0, faults, live=True)
    make_home = partial(
        Home, described, game, data_dir, strict=as_json, twin=twin, seats=own.seats, options=options
    )
    with stoppable():
        if twin and sys.stdout.isatty() and sys.stdin.isatty() and not as_json:
            # Textual is slow to import.
            from tablewire.firmware_bridge.ui.terminal.running import boot_in_terminal  # noqa: PLC0415

            home = boot_in_terminal(described, twin, make_home)
        else:
            home = make_home([JsonPrinter() if as_json else NewsPrinter()])
            home.run()
        if home.switched_off:
            sys.exit(POWER_OFF)


def _read(path: Path, is_default: bool) -> ToySettings:
    if is_default and not path.exists():
        raise InputError(
            f"There is no {path}. Name the toy, as in --unit woodpecker, "
            "or set it up with `sudo systemd/install` in a clone."
        )
    return read_settings(path)


def _run_program(installed: Path, data_dir: Path) -> int:
    # A game starts without this.
    from tablewire.firmware_bridge.runtime.program_service import supervise, working_copy  # noqa: PLC0415

    with until_interrupted():
        return supervise(working_copy(installed, data_dir), data_dir)
    return 0


def _checked_options(stored: ToySettings, unit: Unit) -> dict[str, object]:
    if not (stored.options or stored.seats):
        return {}
    rules = load_game(stored.game)
    options = read_content(rules, stored.options)
    rules(len(stored.seats) or None, **unit_options(unit, rules, options), **options)
    return options


def _unit_and_game(
    stored: ToySettings | None, path: Path, unit: str | None, game: str | None
) -> tuple[Unit, str]:
    """Load the unit and name the game. Without --settings, each flag gives the other's default."""
    report = check_unit(unit) if unit else None
    own_game = report and report.unit and report.unit.game
    if stored:
        with named_in(path):
            if not (game or own_game) and stored.game:
                load_game(game := stored.game)
            report = report or check_unit(stored.unit)
    described = report.valid_unit() if report else load_unit(unit_of(load_game(str(game))))
    game = game or game_of(described)
    if not game and described.name not in GAMES.names():
        raise InputError(f"{described.name} has no game of its own. Name one with --game.")
    unit_options(described, load_game(game := game or described.name))  # so that it fails now
    return described, game

"""The `tablewire play` command."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import click

from tablewire.drivers.core.unit import Unit
from tablewire.firmware_bridge.cli._game_errors import stoppable
from tablewire.firmware_bridge.cli._game_options import players_option, seats_option, set_option
from tablewire.firmware_bridge.cli._match_options import make_record, names_option, resume_option
from tablewire.firmware_bridge.cli._options import (
    check_speed,
    data_dir_option,
    fault_option,
    json_option,
    only_with,
    room_option,
)
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.config.sources import reference_units
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.loading.game_loader import game_of, load_game, unit_of
from tablewire.firmware_bridge.play.loading.toy_folder import game_and_unit, is_folder
from tablewire.firmware_bridge.play.output.printers import JsonPrinter, NewsPrinter
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.runtime.open_match import open_match
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.util.systemd import feed_watchdog
from tablewire.firmware_bridge.util.text import plain


class _PlayOptions(NamedTuple):
    as_json: bool
    on_terminal: bool
    auto: bool
    speed: float | None
    unsaved: bool
    capture: Path | None = None


@click.command("play")
@click.argument("game", required=False)
@click.option("--unit", help="A reference unit or a unit file. Default: the game's, or console.")
@click.option("--sim", is_flag=True, help="Play on the simulated toy.")
@click.option("--auto", is_flag=True, help="Let bots play by working the simulated toy's parts.")
@click.option("--speed", type=float, help="How fast the simulated toy's time runs. 1 is real time.")
@players_option
@seats_option
@names_option
@set_option
@click.option("--seed", type=int, help="The same seed gives the same chance and bots' moves.")
@fault_option
@room_option
@resume_option
@click.option("--referee", is_flag=True, help="Play beside real pieces, and enter what they show.")
@click.option("--unsaved", is_flag=True, help="If the disk fails, play on without asking.")
@click.option(
    "--record",
    "capture",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep all that is sensed in this file, for `tablewire replay`.",
)
@json_option
@data_dir_option
def command(
    game: str | None,
    unit: str | None,
    sim: bool,
    auto: bool,
    speed: float | None,
    players: int | None,
    seats: str | None,
    names: str | None,
    settings: tuple[str, ...],
    seed: int | None,
    faults: tuple[str, ...],
    room: str | None,
    resume: bool,
    referee: bool,
    unsaved: bool,
    capture: Path | None,
    as_json: bool,
    data_dir: Path,
) -> None:
    """Play a match, on the real toy or on its twin.

    GAME is a name from `tablewire games`, a Python file, or a toy's folder. With a --unit that
    has a [game] table, it may be left out.

    \b
    Examples:
      tablewire play watch-your-step --sim
      tablewire play watch-your-step --sim --seats human,memory --set tiles=6
      tablewire play watch-your-step --sim --auto --seed 1 --json
    """
    only_with("--sim", sim, auto=auto, speed=speed, fault=faults, room=room)
    check_speed(speed)
    if game is None and unit and unit not in reference_units() and is_folder(unit):
        game = unit
    if game is not None:
        game, unit = game_and_unit(game, unit)
    rules = None if game is None else load_game(game)
    if not (rules or unit):
        raise click.UsageError("Missing argument 'GAME'.")
    described = load_unit(unit_of(rules) if rules and not unit else str(unit))
    if not rules:
        if not (own := game_of(described)):
            raise click.UsageError("Missing argument 'GAME'.")
        rules = load_game(own)
    record = make_record(
        rules, data_dir, players, seats, settings, seed, resume, referee, described, names
    )
    on_terminal = sys.stdout.isatty() and sys.stdin.isatty() and not as_json
    options = _PlayOptions(
        as_json, on_terminal, auto, speed, unsaved, capture and capture.expanduser()
    )
    if sim:
        _play_twin(described, record, options, faults, room)
    else:
        _play_real(described, record, options)


def _play_real(unit: Unit, record: MatchRecord, options: _PlayOptions) -> None:
    # Only the real toy shares its match, so the twin starts without this.
    from tablewire.firmware_bridge.runtime.ipc.match_sharing import MatchSharing  # noqa: PLC0415

    stay, unsaved = not options.as_json, options.unsaved or None
    with (
        stoppable(),
        open_unit(unit, data_dir=record.journal.data_dir) as opened,
        open_match(
            opened.toy, record, real_time=True, stay=stay, unsaved=unsaved, capture=options.capture
        ) as controller,
    ):
        assert opened.channel
        controller.observers.append(MatchSharing(controller, opened.channel))
        feed_watchdog(opened.toy.loop, controller.loop)
        _print_and_run(controller, options)


def _play_twin(
    unit: Unit, record: MatchRecord, options: _PlayOptions, faults: Iterable[str], room: str | None
) -> None:
    # The real toy starts without the twin.
    from tablewire.drivers.core.simulation import build_twin  # noqa: PLC0415
    from tablewire.firmware_bridge.play.players.auto_players import AutoPlayers  # noqa: PLC0415
    from tablewire.firmware_bridge.play.players.typed_players import TypedPlayers  # noqa: PLC0415

    by_keys = options.on_terminal and not options.auto
    live = by_keys and options.speed is None
    speed = options.speed or (1 if sys.stdout.isatty() and not options.as_json else None)
    twin = build_twin(unit, record.match.seed, faults, room=room, live=live, speed=speed)
    # Simulated players cannot be asked what to do about a failing disk.
    unsaved = options.unsaved if options.auto else options.unsaved or None
    toy = open_unit(unit, sim=twin, data_dir=record.journal.data_dir).toy
    opening = open_match(
        toy,
        record,
        real_time=live,
        by_hand=options.auto,
        stay=by_keys,
        twin=twin,
        unsaved=unsaved,
        capture=options.capture,
    )
    with stoppable(), opening as controller:
        if options.auto:
            AutoPlayers(controller, twin)
        elif not by_keys:
            TypedPlayers(controller, sys.stdin, lambda text: click.echo(plain(text), err=True))
        if options.on_terminal:
            # Textual is slow to import.
            from tablewire.firmware_bridge.ui.terminal.running import play_in_terminal  # noqa: PLC0415

            play_in_terminal(controller, twin)
        else:
            _print_and_run(controller, options)


def _print_and_run(controller: MatchController, options: _PlayOptions) -> None:
    controller.observers.append(JsonPrinter() if options.as_json else NewsPrinter())
    controller.run()

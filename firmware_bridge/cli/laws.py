"""The `tablewire laws` command."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from tablewire.drivers.core.diagnostics.plugin_errors import (
    describe,
    explain,
    place_of,
    plugin_place,
)
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.cli._game_options import set_option, split_settings
from tablewire.firmware_bridge.cli._options import json_option, unused_data_dir_option
from tablewire.firmware_bridge.play.loading.toy_folder import find_game
from tablewire.firmware_bridge.tools.playtest.playable import (
    PlayabilityCheck,
    check_facts,
    play_on_twin,
)
from tablewire.firmware_bridge.util.output import print_json
from tablewire.firmware_bridge.util.plugins import MissingPlugin
from tablewire.games.core import Game, TurnTimer
from tablewire.games.core.invariants import InvariantViolation, check_invariants


@click.command("laws")
@click.argument("game")
@click.option("--games", default=10, type=click.IntRange(1), help="Matches for each set-up.")
@set_option
@json_option
@unused_data_dir_option
def command(game: str, games: int, settings: tuple[str, ...], as_json: bool) -> None:
    """Check the invariants that every game must keep, with every number of players.

    It must end, refuse illegal moves, conserve its pieces, have valid odds, replay exactly, keep
    secrets, let every move be entered through its prompts, and play on its unit's twin.
    GAME is a name, a file or a toy's folder.

    \b
    Examples:
      tablewire laws watch-your-step --set tiles=4
      tablewire laws my_game.py
    """
    _, rules, values, unit = find_game(game, split_settings(settings))
    moves, problems, set_ups = 0, list[str](), []
    with _collect_problems(problems):
        check_facts(rules)
    if not problems:
        set_ups = _set_ups(rules, values)
    for set_up in set_ups:
        timer = " and the turn timer on" * bool(set_up.turn_timer_ms)
        with _collect_problems(problems, f" It happened with {set_up.seats} players{timer}."):
            inspector = PlayabilityCheck(set_up)
            moves += sum(check_invariants(set_up, seed, inspector) for seed in range(games))
            inspector.try_bots()
    if not problems:
        with _collect_problems(problems, " It happened in a match on the twin."):
            try:
                play_on_twin(set_ups[0], unit)
            except MissingPlugin as missing:  # the rules are often written before their binding
                click.echo(f"Warning: it was not played on the twin. {missing}", err=True)
    if as_json:
        print_json({"ok": not problems, "problems": problems})
    if problems:
        raise TablewireError(problems[0])
    if not as_json:
        click.echo(
            f"{rules.title} kept every law, in {games * len(set_ups)} matches of {moves} moves."
        )


def _set_ups(rules: type[Game[Any]], values: dict[str, Any]) -> list[Game[Any]]:
    """Every number of players, with and without a referee, and with a turn timer switched on."""
    counts = rules.player_counts()
    set_ups = [rules(n, referee, **values) for n in counts for referee in (False, True)]
    timers = {key: it.high for key, it in rules.options().items() if isinstance(it, TurnTimer)}
    if timers and not set_ups[0].turn_timer_ms:
        set_ups += [rules(n, **values | timers) for n in counts]
    return set_ups


@contextmanager
def _collect_problems(problems: list[str], when: str = "") -> Iterator[None]:
    try:
        yield
    except InvariantViolation as broken:
        problems.append(str(broken))
    except (Exception, SystemExit) as error:
        text = f"{place_of(error)}: {describe(error)}."
        if isinstance(error, TablewireError):
            place = plugin_place(error)
            text = f"{place}: {error}" if place else str(error)
        problems.append((explain(error) or text) + when)

"""The `tablewire playtest` command."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from tablewire.errors import InputError, TablewireError
from tablewire.firmware_bridge.cli._game_options import players_option, set_option, split_settings
from tablewire.firmware_bridge.cli._options import json_option, unused_data_dir_option
from tablewire.firmware_bridge.cli._signals import until_interrupted
from tablewire.firmware_bridge.play.loading.toy_folder import find_game
from tablewire.firmware_bridge.tools.playtest import summary
from tablewire.firmware_bridge.tools.playtest.experiment import Experiment, ExperimentPlan, sweep
from tablewire.firmware_bridge.tools.playtest.findings import Findings
from tablewire.firmware_bridge.tools.playtest.runner import Runner
from tablewire.firmware_bridge.tools.playtest.tally import Tally
from tablewire.firmware_bridge.util.html_report import check_report
from tablewire.firmware_bridge.util.output import print_json
from tablewire.firmware_bridge.util.text import aligned
from tablewire.games.core import Game


@click.command("playtest")
@click.argument("game")
@click.option(
    "--games", default=1000, type=click.IntRange(1), help="For each set of options. Default: 1000."
)
@players_option
@click.option(
    "--bots", default="random", metavar="NAME,...", help="One for all seats, or one for each."
)
@set_option
@click.option("--seed", default=0, help="The same seed gives the same games. Default: 0.")
@click.option("--jobs", type=click.IntRange(1), help="Processes. Default: one for each core.")
@click.option(
    "--report",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write an HTML file with plots.",
)
@json_option
@unused_data_dir_option
def command(
    game: str,
    games: int,
    players: int | None,
    bots: str,
    settings: tuple[str, ...],
    seed: int,
    jobs: int | None,
    report: Path | None,
    as_json: bool,
) -> None:
    """Have bots play many games, and say who wins, how long it takes and what is only noise.

    GAME is a name, a file or a toy's folder.
    Give an option several values to compare them. The default bot is `random`.

    \b
    Examples:
      tablewire playtest watch-your-step --games 10000 --bots memory --set tiles=4,6,8
      tablewire playtest my_game.py --games 200 --bots monte-carlo,random --report my_game.html
    """
    given = split_settings(settings)
    game, rules, values, _ = find_game(game, given)
    seated = _seat(rules, bots, players)
    experiments = [
        Experiment(ExperimentPlan(game, seated, seed, _label(swept), values | swept))
        for swept in sweep(rules, given)
    ]
    if report:
        check_report(report := report.expanduser(), "--report")
    findings = Findings(experiments)
    with until_interrupted(), Runner(games, jobs or _cores()) as runner:
        for done, experiment in enumerate(experiments):
            with _progress(done * games, len(experiments) * games) as advance:
                tally = runner.play(experiment, len(experiments) - done, advance)
            differences = findings.add(experiment, tally)
            if as_json:
                print_json(summary.json_line(experiment, tally, differences))
            else:
                _print_set(experiment, tally)
    if len(findings.sets) < len(experiments):
        raise TablewireError("The playtest was stopped. Give fewer --games for a shorter one.")
    if not as_json:
        click.echo("\n".join(findings.sentences()))
    if report:
        # matplotlib is optional.
        from tablewire.firmware_bridge.tools.playtest.report import write_report  # noqa: PLC0415

        write_report(report, findings)
        click.echo(f"The report is in {report}.", err=as_json)


def _seat(rules: type[Game[Any]], bots: str, players: int | None) -> tuple[str, ...]:
    names = tuple(name.strip().lower() for name in bots.split(","))
    if len(names) == 1:
        minimum, maximum = rules.players
        if players is not None and not minimum <= players <= maximum:
            rules(players)  # which refuses in the game's own words
        return names * (players or minimum)
    if players not in (None, len(names)):
        raise InputError(
            f"--bots names {len(names)} bots for {players} players. Name one, or one for each seat."
        )
    return names


def _label(swept: dict[str, Any]) -> str:
    return " ".join(f"{name}={value}" for name, value in swept.items())


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def _progress(done: int, total: int) -> Iterator[Callable[[int], object]]:
    if not sys.stderr.isatty():
        yield lambda games: None
        return
    # rich is slow to import.
    from rich.console import Console  # noqa: PLC0415
    from rich.progress import Progress  # noqa: PLC0415

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(f"Playing {total:,} games", total=total, completed=done)
        yield lambda games: bar.advance(task, games)


def _print_set(experiment: Experiment, tally: Tally) -> None:
    table = aligned(summary.seat_table(experiment, tally))
    lines = summary.heading(experiment, tally), *table, *summary.facts(experiment, tally)
    click.echo("\n  ".join(lines) + "\n")

"""A sweep as one table, with a row for each set."""

from collections.abc import Sequence
from typing import Any

from tablewire.firmware_bridge.tools.playtest.experiment import Experiment
from tablewire.firmware_bridge.tools.playtest.tally import Counts, Tally
from tablewire.games.core import Game, player
from tablewire.games.core.playout import has_lead


def winners(game: Game[Any]) -> list[str]:
    """Those who have a win rate, by seat. In a cooperative game the first stands for all."""
    return ["Everyone"] if game.cooperative else [*map(player, range(game.seats))]


def sweep_table(sets: Sequence[tuple[Experiment, Tally]]) -> list[list[str]]:
    """Its first row is the titles."""
    timed = any(tally.tenths for _, tally in sets)
    rows = [_row(experiment, tally, timed) for experiment, tally in sets]
    return [[*rows[0]], *([*row.values()] for row in rows)]


def _row(experiment: Experiment, tally: Tally, timed: bool) -> dict[str, str]:
    row = {"Set": experiment.plan.label}
    for seat, name in enumerate(winners(experiment.game)):
        row[f"{name} wins"] = f"{tally.wins(seat) / tally.games:.1%}"
    row["Turns"] = _mean(tally.turns, 1)
    if timed:
        row["Seconds"] = f"{tally.tenths.mean() / 10:,.1f}" if tally.tenths else "-"
    if has_lead(experiment.game):
        row["Lead changes"] = _mean(tally.lead_changes, 2)
    return row | {"Stalled": f"{tally.stalled:,}"}


def _mean(counts: Counts, places: int) -> str:
    return f"{counts.mean():,.{places}f}" if counts else "-"

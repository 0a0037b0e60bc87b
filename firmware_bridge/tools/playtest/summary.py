"""A set's figures, as JSON and in words."""

from collections.abc import Sequence

from tablewire.firmware_bridge.tools.playtest.experiment import Experiment
from tablewire.firmware_bridge.tools.playtest.findings import Difference
from tablewire.firmware_bridge.tools.playtest.statistics import wilson
from tablewire.firmware_bridge.tools.playtest.tally import Counts, Tally
from tablewire.games.core import player
from tablewire.games.core.playout import has_lead
from tablewire.games.core.turns import STALL_MOVES

PERCENTILES = (5, 25, 50, 75, 95, 100)


def json_line(
    experiment: Experiment, tally: Tally, differences: Sequence[Difference]
) -> dict[str, object]:
    seats, games, turns = range(experiment.game.seats), tally.games, tally.turns
    ranked = turns and has_lead(experiment.game)
    return {
        "games": games,
        "wins": [tally.outright(seat) for seat in seats],
        "shared": tally.shared,
        "lost": tally.lost,
        "stalled": tally.stalled,
        "mean_turns": turns.mean() if turns else None,
        "options": experiment.options,
        "bots": experiment.plan.bots,
        "seed": experiment.plan.seed,
        "win_intervals": [wilson(tally.outright(seat), games) for seat in seats],
        "win_shares": [tally.wins(seat) / games for seat in seats],
        "turn_percentiles": {each: turns.percentile(each) for each in PERCENTILES if turns},
        "mean_lead_changes": tally.lead_changes.mean() if ranked else None,
        "differences": [each._asdict() for each in differences],
    } | _seconds(tally)


def _seconds(tally: Tally) -> dict[str, object]:
    if not (tenths := tally.tenths):
        return {}
    return {
        "mean_seconds": tenths.mean() / 10,
        "second_percentiles": {each: tenths.percentile(each) / 10 for each in PERCENTILES},
    }


def heading(experiment: Experiment, tally: Tally) -> str:
    label = f", {experiment.plan.label}" if experiment.plan.label else ""
    games = "1 game" if tally.games == 1 else f"{tally.games:,} games"
    return f"{experiment.game.title}{label}: {games}, seed {experiment.plan.seed}"


def seat_table(experiment: Experiment, tally: Tally) -> list[list[str]]:
    """Its first row is the titles."""
    if experiment.game.cooperative:
        bots = ", ".join(experiment.plan.bots)
        return [["Bots", "Win rate (95% interval)"], [bots, _share(tally.wins(0), tally.games)]]
    together = tally.shared > tally.tied
    rows = [["Seat", "Bot", "Wins alone (95% interval)", *["Alone or with others"] * together]]
    for seat, bot in enumerate(experiment.plan.bots):
        wins = [tally.outright(seat), *[tally.wins(seat)] * together]
        rows.append([player(seat), bot, *(_share(each, tally.games) for each in wins)])
    return rows


def facts(experiment: Experiment, tally: Tally) -> list[str]:
    counts = {"Won together": tally.shared - tally.tied, "Tied": tally.tied, "All lost": tally.lost}
    if experiment.game.cooperative:
        counts = {"Tied": tally.tied}  # the win rate says the rest
    lines = [f"{name}: {_share(count, tally.games)}." for name, count in counts.items() if count]
    if tally.turns:
        lines.append(_length("Turns", tally.turns))
        if tally.tenths:
            lines.append(_length("Seconds in timed turns", tally.tenths, places=1))
        if not experiment.game.cooperative:
            lines.append(_lead(experiment, tally))
    if not tally.stalled:
        return [*lines, "No game stalled."]
    stalled = _share(tally.stalled, tally.games)
    return [*lines, f"Stalled at {STALL_MOVES:,} moves, and left out of the length: {stalled}."]


def _length(title: str, counts: Counts, places: int = 0) -> str:
    """The counted values are in units of the last decimal place."""
    low, median, high, longest = (
        f"{counts.percentile(each) / 10**places:,.{places}f}" for each in (5, 50, 95, 100)
    )
    return (
        f"{title}: mean {counts.mean() / 10**places:,.1f}, median {median}, "
        f"5th to 95th percentile {low} to {high}, longest {longest}."
    )


def _lead(experiment: Experiment, tally: Tally) -> str:
    if not has_lead(experiment.game):
        return "Lead changes are not counted, as the game has no `standing`."
    changes = tally.lead_changes
    never = changes[0] / changes.total()
    return f"Lead changes: {changes.mean():,.2f} a game, and none in {never:.0%} of games."


def _share(count: int, games: int) -> str:
    low, high = wilson(count, games)
    return f"{count:,} = {count / games:.1%} ({low:.1%} to {high:.1%})"

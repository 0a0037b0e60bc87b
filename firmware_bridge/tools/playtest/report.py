"""A playtest as one HTML file that needs nothing else."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tablewire.firmware_bridge.tools.playtest import summary
from tablewire.firmware_bridge.tools.playtest.experiment import Experiment
from tablewire.firmware_bridge.tools.playtest.findings import Findings
from tablewire.firmware_bridge.tools.playtest.overview import sweep_table, winners
from tablewire.firmware_bridge.tools.playtest.statistics import wilson
from tablewire.firmware_bridge.tools.playtest.tally import Counts, Tally
from tablewire.firmware_bridge.util.html_report import (
    bullets,
    plotting,
    svg_of,
    table,
    tags,
    write_page,
)
from tablewire.games.core.playout import has_lead

_MAX_BARS = 40


def plot(sets: Sequence[tuple[Experiment, Tally]]) -> str:
    """One SVG element, since the ids in several would clash on a page."""
    game = sets[0][0].game
    panels = 3 if has_lead(game) else 2
    row_in = 1.0 + 0.25 * max(2, game.seats)
    with plotting():
        figure = Figure(figsize=(10, 0.4 + row_in * len(sets)), layout="constrained")
        rows = figure.subplots(len(sets), panels, sharex="col", squeeze=False)
        max_turns = _axis_limit(tally.turns for _, tally in sets)
        max_changes = _axis_limit(tally.lead_changes for _, tally in sets)
        for row, (experiment, tally) in zip(rows, sets, strict=True):
            row[0].set_title(experiment.plan.label, loc="left", fontweight="bold", fontsize=10)
            _wins(row[0], tally, winners(game))
            _histogram(row[1], tally.turns, max_turns, "Turns")
            if has_lead(game):
                _histogram(row[2], tally.lead_changes, max_changes, "Lead changes")
        for axes in rows.flat:
            axes.spines[["top", "right"]].set_visible(False)
            axes.tick_params(labelbottom=True)
        return svg_of(figure)


def _wins(axes: Axes, tally: Tally, names: Sequence[str]) -> None:
    seats = len(names)
    for seat in range(seats):
        axes.plot(wilson(tally.wins(seat), tally.games), (seat, seat), "|-", color="C0")
        axes.plot(tally.wins(seat) / tally.games, seat, "o", color="C0", markersize=4)
    axes.set_yticks(range(seats), names)
    axes.set(xlabel="Wins, alone or shared (95% interval)", ylim=(seats - 0.5, -0.5))
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", color="0.9")


def _axis_limit(counts: Iterable[Counts]) -> int:
    """The longest hundredth of the games would squeeze the rest into a bar or two."""
    return max([3, *(int(each.percentile(99)) for each in counts if each)])


def _histogram(axes: Axes, counts: Counts, maximum: int, title: str) -> None:
    """Bars are a whole number wide, so that none holds more values than its neighbours."""
    width = maximum // _MAX_BARS + 1
    edges = [edge - 0.5 for edge in range(0, maximum + width + 1, width)]
    games = counts.total()
    axes.hist(list(counts), edges, weights=[n / games for n in counts.values()], rwidth=0.9)
    axes.set(xlabel=title, ylabel="Games")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def write_report(path: Path, findings: Findings) -> None:
    sections = [
        bullets(findings.verdicts()),
        table(sweep_table(findings.sets)) if len(findings.sets) > 1 else "",
        plot(findings.sets),
        *(_section(experiment, tally) for experiment, tally in findings.sets),
    ]
    write_page(path, f"Playtest of {findings.sets[0][0].game.title}", sections)


def _section(experiment: Experiment, tally: Tally) -> str:
    lines = summary.facts(experiment, tally)
    if options := ", ".join(f"{name}={value}" for name, value in experiment.options.items()):
        lines.append(f"Options: {options}.")
    return (
        tags("h2", [summary.heading(experiment, tally)])
        + table(summary.seat_table(experiment, tally))
        + bullets(lines)
    )

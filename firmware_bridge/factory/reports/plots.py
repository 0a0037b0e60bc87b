"""The report's plots, as SVG that is shown at about its own size, so that its text is legible."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator, PercentFormatter, StrMethodFormatter

from tablewire.drivers.core.qa.step_values import SCPI_INFINITY
from tablewire.firmware_bridge.factory.reports.tally import MeasurementGroup, Yield
from tablewire.firmware_bridge.tools.playtest.statistics import wilson
from tablewire.firmware_bridge.util.html_report import plotting, svg_of
from tablewire.firmware_bridge.util.text import visible

_WIDE_IN = 10
_NARROW_IN = 3.4  # a phone's page
_MAX_TITLE = 66


def yield_over_time(periods: Mapping[datetime, Yield], hourly: bool) -> str:
    """Each period is given by its start, in the zone that the labels are to have."""
    starts, shares = list(periods), [each.passed / each.units for each in periods.values()]
    times_s, margin_s = [each.timestamp() for each in starts], 3600 if hourly else 86400

    def draw(axes: Axes, width_in: float) -> None:
        axes.vlines(times_s, *_intervals(periods.values()), color="C0", alpha=0.35)
        axes.plot(times_s, shares, "o-", markersize=3, linewidth=1)
        span_s = times_s[-1] - times_s[0]
        pad_s = max(margin_s, span_s * 0.3 / width_in)
        ticks = [starts[0]]
        for each in starts:
            if (each - ticks[-1]).total_seconds() >= (span_s + 2 * pad_s) * 0.9 / width_in:
                ticks.append(each)
        form = "%H:%M\n%b %d" if hourly else "%b %d\n%Y"
        axes.set_xticks([each.timestamp() for each in ticks], [f"{t:{form}}" for t in ticks])
        axes.set_xlim(times_s[0] - pad_s, times_s[-1] + pad_s)
        axes.set_ylim(top=min(1.005, axes.get_ylim()[1]))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y", color="0.9")

    return _in_both_widths(draw, height_in=2.6, left_in=0.7)


def yield_by_station(stations: Mapping[str, Yield]) -> str:
    def draw(axes: Axes, width_in: float) -> None:
        rows = range(len(stations))
        axes.hlines(rows, *_intervals(stations.values()), color="C0", alpha=0.35)
        axes.plot([each.passed / each.units for each in stations.values()], rows, "o")
        # Stations' names differ at the end, if anywhere.
        names = (name if len(name) <= 13 else f"…{name[-12:]}" for name in map(visible, stations))
        axes.set_yticks(rows, list(names))
        axes.set(xlabel="First-pass yield", ylim=(len(stations) - 0.5, -0.5))
        axes.set_xlim(right=min(1.005, axes.get_xlim()[1]))
        axes.xaxis.set_major_locator(MaxNLocator(int(width_in)))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="x", color="0.9")

    return _in_both_widths(draw, height_in=0.8 + 0.25 * len(stations), left_in=1.25)


@plotting()
def histograms(groups: Sequence[MeasurementGroup]) -> str:
    drawn = []
    for group in groups:
        figure, axes = _chart(_NARROW_IN, height_in=2.4, left_in=0.65, top_in=0.6)
        _histogram(axes, group)
        drawn.append(svg_of(figure))
    return f'<div class="grid">{"".join(drawn)}</div>'


def _histogram(axes: Axes, group: MeasurementGroup) -> None:
    distribution = group.distribution
    limits = [each for each in (distribution.low, distribution.high) if each is not None]
    limits = [each for each in limits if abs(each) < SCPI_INFINITY]
    ends = min([distribution.minimum, *limits]), max([distribution.maximum, *limits])
    margin = max((ends[1] - ends[0]) / 15, distribution.whole) if ends[0] != ends[1] else 1
    margin = max(margin, abs(ends[1]) * 1e-12)  # a float cannot resolve much less
    counted = distribution.whole and distribution.bar_width <= 1
    width = 0.8 if counted else distribution.bar_width
    lefts = [bar * distribution.bar_width - 0.4 * counted for bar in distribution.bars]
    # The outline keeps a bar in sight when a far limit or a stray value makes it thin.
    corners = [
        corner
        for left, count in sorted(zip(lefts, distribution.bars.values(), strict=True))
        for corner in ((left, 0.5), (left, count), (left + width, count), (left + width, 0.5))
    ]
    axes.fill(*zip(*corners, strict=True), color="C0", linewidth=0.8)
    for limit in limits:
        axes.axvline(limit, color="C3", linestyle="--")
    cpk = distribution.cpk
    rating = f"No Cpk: {cpk}" if isinstance(cpk, str) else f"Cpk {cpk:.2f}"
    title = fill(visible(group.title)[:_MAX_TITLE], 36, max_lines=2, placeholder="…")
    axes.set_title(f"{title}\n{rating}", loc="left", fontsize=9.5, y=1)
    axes.set(yscale="log", xlim=(ends[0] - margin, ends[1] + margin), xlabel=visible(group.unit))
    axes.set_ylim(0.5, 2 * max(distribution.bars.values()))
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=distribution.whole))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.tick_params(labelsize=9)


@plotting()
def _in_both_widths(draw: Callable[[Axes, float], None], height_in: float, left_in: float) -> str:
    """The page's style shows the one that fits."""
    drawn = []
    for name, width_in in ("wide", _WIDE_IN), ("narrow", _NARROW_IN):
        figure, axes = _chart(width_in, height_in, left_in, top_in=0.1)
        draw(axes, width_in)
        drawn.append(f'<div class="{name}">{svg_of(figure)}</div>')
    return "".join(drawn)


def _chart(width_in: float, height_in: float, left_in: float, top_in: float) -> tuple[Figure, Axes]:
    """Margins are fixed, since an automatic layout draws everything twice."""
    figure = Figure(figsize=(width_in, height_in))
    figure.subplots_adjust(
        left_in / width_in, 0.55 / height_in, 1 - 0.25 / width_in, 1 - top_in / height_in
    )
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _intervals(shares: Iterable[Yield]) -> tuple[list[float], list[float]]:
    ends = [wilson(each.passed, each.units) for each in shares]
    return [low for low, _ in ends], [high for _, high in ends]

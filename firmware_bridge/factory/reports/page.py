"""The report's sections, as HTML."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import accumulate, chain

from tablewire.drivers.core.qa.results import QaRecord
from tablewire.drivers.core.qa.step_values import number_text
from tablewire.firmware_bridge.factory.records.repairs import Repair
from tablewire.firmware_bridge.factory.records.summary import with_unfinished_repeat
from tablewire.firmware_bridge.factory.reports import plots
from tablewire.firmware_bridge.factory.reports.local_time import LocalTime, seconds_of
from tablewire.firmware_bridge.factory.reports.measurements import Distribution
from tablewire.firmware_bridge.factory.reports.repair_totals import RepairTotals
from tablewire.firmware_bridge.factory.reports.tally import (
    QUARTER_S,
    CycleTimes,
    MeasurementGroup,
    ReportTotals,
    Yield,
    group_measurements,
    median_and_p90,
)
from tablewire.firmware_bridge.factory.text import likely_cause, step_title, yield_text
from tablewire.firmware_bridge.util.html_report import bars, bullets, table, tags
from tablewire.firmware_bridge.util.text import visible

_MAX_HOURS = 72
_MAX_CAUSES = 15
_MAX_NAMES = 8  # in one label or cell
_MAX_STATIONS = 40
_MAX_OPEN_ROWS = 10
_MAX_FAILING = 1000
_MAX_HISTOGRAMS = 60
_FIGURES = "Values", "Mean", "Deviation", "Outside", "Cpk"
_NO_FAULT = "no fault found"
_UNNAMED = "(not given)"


def summary(tally: ReportTotals) -> list[str]:
    if not tally.outcomes:
        return ["No test matches."]
    outcomes = ", ".join(f"{count:,} {name}" for name, count in tally.outcomes.most_common())
    tests, total = f"Tests: {tally.outcomes.total():,} ({outcomes}).", tally.total
    if not total.units:
        return ["First-pass yield: none.", tests]
    return [
        f"First-pass yield: {_share_of(total.passed, total.units)}.",
        f"Final yield, after rework: {_share_of(total.passed_finally, total.units)}.",
        f"Units still failing: {len(tally.still_failing):,}.",
        tests,
    ]


def heading(tally: ReportTotals, local: LocalTime, notes: Iterable[str]) -> Iterator[str]:
    """What the report is of, and its main figures."""
    scope = []
    if products := sorted(filter(None, tally.products)):
        scope.append(f"Product{'s' * (len(products) > 1)}: {', '.join(products)}")
    if tally.period:
        times_s = *map(seconds_of, tally.period), *(n * QUARTER_S for n in tally.by_quarter)
        scope.append("Period: {} to {}".format(*map(local.text, tally.period)))
        scope.append(f"Time zone: {local.name(*times_s)}")
    yield bullets(map(visible, summary(tally)))
    yield bullets(map(visible, [*scope, *notes]))


def sections(tally: ReportTotals, repairs: RepairTotals, local: LocalTime) -> Iterator[str]:
    if tally.total.units:
        yield from _causes(tally)
        yield from _still_failing(tally, local)
        yield from _yield_over_time(tally, local)
        yield from _yields(tally)
    if tally.outcomes:
        yield from _cycle_times(tally.cycles)
    if tally.outcomes or repairs.total.tests:
        yield from _repairs(repairs)
    if tally.total.units:
        yield from _measurements(group_measurements(tally))


def history(
    serial: str,
    records: Sequence[QaRecord],
    repairs: Iterable[Repair],
    local: LocalTime,
    in_full: bool,
) -> Iterator[str]:
    """`in_full` adds each test's measurements."""
    yield tags("h3", [visible(serial)])
    events = [(each.started, _test_row(each, local)) for each in records]
    events += [(each.at, _repair_row(each, local)) for each in repairs]
    rows = (row for _, row in sorted(events, key=lambda each: each[0]))
    yield _table(("Time", "Lot", "Station", "Operator", "Outcome", "Findings"), rows, cards=True)
    for record in records if in_full else ():
        steps = _table(("Step", "Status", "Measured"), _step_rows(record), cards=True)
        yield _folded(f"Every step of the test at {local.text(record.started)}", steps)


def _yield_over_time(tally: ReportTotals, local: LocalTime) -> Iterator[str]:
    quarters = sorted(tally.by_quarter)
    hourly = (quarters[-1] - quarters[0]) * QUARTER_S <= _MAX_HOURS * 3600
    periods, starts = defaultdict[str, Yield](Yield), dict[str, datetime]()
    for quarter in quarters:
        hour = local.at(quarter * QUARTER_S).replace(minute=0)
        name = f"{hour:%Y-%m-%d %H:%M %Z}" if hourly else f"{hour:%Y-%m-%d}"
        starts.setdefault(name, hour if hourly else hour.replace(hour=0))
        periods[name].add(tally.by_quarter[quarter])
    yield tags("h2", [f"First-pass yield by {'hour' if hourly else 'day'}"])
    how = "A unit counts by its first test that passed it or found a fault. Bars: 95% intervals."
    yield tags("p", [how])
    yield plots.yield_over_time({starts[name]: each for name, each in periods.items()}, hourly)
    yield _folded("As a table", _table(_yield_head("From"), _yield_rows(periods)))


def _yields(tally: ReportTotals) -> Iterator[str]:
    stations = _lowest_first(tally.by_station)
    yield tags("h2", ["Yield by station"])
    yield plots.yield_by_station(dict(list(stations.items())[:_MAX_STATIONS]))
    yield _long_table(_yield_head("Station"), _yield_rows(stations))
    groups = {"Lot": tally.by_lot, "Operator": tally.by_operator}
    if len(tally.by_product) > 1:
        groups["Product"] = tally.by_product
    for title, shares in groups.items():
        yield tags("h2", [f"Yield by {title.lower()}"])
        yield _long_table(_yield_head(title), _yield_rows(_lowest_first(shares)))
    if parts := tally.by_part:
        yield tags("h2", ["Yield by part"])
        how = "A part fails when it is a finding's first suspect. Parts not listed never were."
        yield tags("p", [how])
        yield _long_table(_yield_head("Part"), _yield_rows(_lowest_first(parts)))


def _lowest_first(shares: Mapping[str, Yield]) -> dict[str, Yield]:
    return dict(sorted(shares.items(), key=lambda each: (each[1].passed / each[1].units, each[0])))


def _yield_head(title: str) -> Sequence[str]:
    return title, "Units", "Failed first", "First pass", "Final"


def _yield_rows(shares: Mapping[str, Yield]) -> Iterator[Sequence[str]]:
    for name, each in shares.items():
        yields = yield_text(each.passed, each.units), yield_text(each.passed_finally, each.units)
        yield name or _UNNAMED, f"{each.units:,}", f"{each.units - each.passed:,}", *yields


def _share_of(count: int, total: int) -> str:
    return f"{yield_text(count, total)} ({count:,} of {total:,})"


def _causes(tally: ReportTotals) -> Iterator[str]:
    yield tags("h2", ["Causes"])
    if not tally.causes:
        yield tags("p", ["No first test has a finding."])
        return
    ranked = sorted(tally.causes.items(), key=lambda each: (-each[1].total(), each[0]))
    drawn = ranked[:_MAX_CAUSES]
    if rest := ranked[_MAX_CAUSES:]:
        drawn.append(("All other causes.", sum((parts for _, parts in rest), Counter[str]())))
    sums = list(accumulate(parts.total() for _, parts in drawn))
    labelled = []
    for (cause, parts), so_far in zip(drawn, sums, strict=True):
        count = parts.total()
        shares = f"{count / sums[-1]:.0%}, cumulative {so_far / sums[-1]:.0%}"
        label = visible(f"{_some(_counted(parts))}: {cause}")
        labelled.append((f"{label}\n{count:,} of {sums[-1]:,} findings ({shares})", count))
    yield tags("p", ["The likeliest cause of each finding in a first test, and its parts."])
    yield bars(labelled)
    rows = ((cause, f"{parts.total():,}", ", ".join(_counted(parts))) for cause, parts in ranked)
    every = _table(("Cause", "Findings", "Parts"), rows, cards=True)
    yield _folded("Every cause, with its parts", every)


def _counted(parts: Counter[str]) -> list[str]:
    ranked = sorted(parts.items(), key=lambda each: (-each[1], each[0]))
    return [f"{part or _NO_FAULT} ({count:,})" for part, count in ranked]


def _some(names: Sequence[str]) -> str:
    rest = len(names) - _MAX_NAMES
    return ", ".join(names[:_MAX_NAMES]) + f" and {rest:,} more" * (rest > 0)


def _still_failing(tally: ReportTotals, local: LocalTime) -> Iterator[str]:
    if not (count := len(tally.still_failing)):
        return
    yield tags("h2", [f"Units still failing ({count:,})"])
    cut = f" Only the latest {_MAX_FAILING:,} are listed." * (count > _MAX_FAILING)
    yield tags("p", ["The latest conclusive test of each, even if the filters leave it out." + cut])
    rows = (
        (serial, local.text(test.started), " ".join(f"{part}: {why}" for part, why in test.causes))
        for test, serial in sorted(tally.still_failing, reverse=True)[:_MAX_FAILING]
    )
    yield _long_table(("Serial", "Tested", "Findings"), rows, cards=True)


def _cycle_times(stations: Mapping[str, CycleTimes]) -> Iterator[str]:
    def row(name: str, *cycles: CycleTimes) -> Sequence[str]:
        lengths = median_and_p90(chain.from_iterable(each.lengths_s for each in cycles))
        intervals = median_and_p90(chain.from_iterable(each.intervals_s for each in cycles))
        pairs = ([f"{s:,.1f}" for s in pair] if pair else ["", ""] for pair in (lengths, intervals))
        return name or _UNNAMED, *chain.from_iterable(pairs)

    yield tags("h2", ["Cycle time"])
    how = (
        "In seconds. Test length is of the tests that ran to the end. Start to start is from one "
        "selected test to the next at the same station, so it includes handling and breaks."
    )
    yield tags("p", [how])
    rows = [row("All stations", *stations.values())] * (len(stations) > 1)
    rows += [row(name, stations[name]) for name in sorted(stations)]
    head = "Station", "Test length, median", "90th pct.", "Start to start, median", "90th pct."
    yield _long_table(head, rows)


def _repairs(repairs: RepairTotals) -> Iterator[str]:
    yield tags("h2", ["Repairs"])
    if not (total := repairs.total).tests:
        yield tags("p", ["No repair is recorded for these tests. `tablewire qa repair` adds one."])
        return
    right = f"The first suspect was right in {_share_of(total.right, total.tests)}"
    no_fault = f"No fault was found in {total.found_instead['']:,}."
    yield tags("p", [f"{right} of the tests that have a repair. {no_fault}"])
    ranked = sorted(repairs.by_cause.items(), key=lambda each: (-each[1].tests, each[0]))
    rows = (
        (cause, _share_of(each.right, each.tests), _some(_counted(each.found_instead)))
        for cause, each in ranked
    )
    yield _long_table(("Suspected cause", "Part was right", "Found instead"), rows, cards=True)


def _measurements(groups: Sequence[MeasurementGroup]) -> Iterator[str]:
    yield tags("h2", ["Measurements"])
    drawn = [each for each in groups if each.distribution.count]
    if drawn:
        how = "Of first tests, lowest Cpk first. Limits are dashed, and counts are on a log scale."
        cut = f" Only {_MAX_HISTOGRAMS} are drawn." * (len(drawn) > _MAX_HISTOGRAMS)
        yield tags("p", [how + cut])
        yield plots.histograms(drawn[:_MAX_HISTOGRAMS])
    rows = (
        (each.title, _limits(each), *_figures(each.distribution), _worst(each)) for each in groups
    )
    yield _table(("Measurement", "Limits", *_FIGURES, "Worst part"), rows, cards=True)
    for group in groups:
        if len(group.parts) > 1:
            parts = ((name, *_figures(distribution)) for name, distribution in group.parts.items())
            title = f"By part: {group.title}, {_limits(group)}"
            yield _folded(title, _table(("Part", *_FIGURES), parts, cards=True))


def _limits(group: MeasurementGroup) -> str:
    ends = ("≥", group.distribution.low), ("≤", group.distribution.high)
    limits = ", ".join(f"{sign} {number_text(end)}" for sign, end in ends if end is not None)
    return f"{limits} {group.unit}".rstrip() if limits else "none"


def _figures(distribution: Distribution) -> tuple[str, ...]:
    cpk = distribution.cpk
    return (
        f"{distribution.count:,}",
        _mean(distribution) if distribution.count else "",
        f"{distribution.deviation:.3g}" if distribution.count > 1 else "",
        f"{distribution.outside:,}",
        f"none: {cpk}" if isinstance(cpk, str) else f"{cpk:.2f}",
    )


def _mean(distribution: Distribution) -> str:
    """With enough digits to resolve the deviation: a 16 MHz crystal strays by a few hertz."""
    if distribution.minimum == distribution.maximum:
        return number_text(distribution.minimum)
    ratio = abs(distribution.mean) / distribution.deviation if distribution.deviation else 1
    digits = math.ceil(math.log10(max(ratio, 1))) + 2
    return number_text(float(f"{distribution.mean:.{max(4, digits)}g}"))


def _worst(group: MeasurementGroup) -> str:
    if len(group.parts) == 1:
        return next(iter(group.parts))
    names, figure = group.worst
    if len(names) <= 1:
        return "".join(f"{name} ({figure})" for name in names)
    if len(names) == len(group.parts):
        return f"all {len(names):,} parts tie ({figure} each)"
    return f"{len(names):,} parts tie ({figure} each): {_some(names)}"


def _test_row(record: QaRecord, local: LocalTime) -> Sequence[str]:
    verdict = with_unfinished_repeat(record.verdict)
    found = [f"{likely_cause(each)} Measured: {each.measured[0]}." for each in verdict.findings]
    clock_note = " (clock not synchronised)" * (record.clock_synchronised is False)
    return (
        local.text(record.started) + clock_note,
        *(record.lot, record.station, record.operator),
        verdict.outcome + " (simulated)" * record.simulated,
        " ".join([verdict.reason, *found]).strip(),
    )


def _repair_row(repair: Repair, local: LocalTime) -> Sequence[str]:
    found = f"At fault: {repair.part}." if repair.part else f"{_NO_FAULT.capitalize()}."
    outcome = "repair" + " (simulated)" * repair.simulated
    return local.text(repair.at), "", "", repair.repairer, outcome, f"{found} {repair.note}".strip()


def _step_rows(record: QaRecord) -> Iterator[Sequence[str]]:
    for step in record.verdict.steps:
        measured = "; ".join(map(str, step.measurements)) or step.note
        yield step_title(step), step.status + ", then repeated" * step.repeated, measured


def _table(head: Sequence[str], rows: Iterable[Sequence[str]], cards: bool = False) -> str:
    return table([head, *([visible(cell) for cell in row] for row in rows)], cards)


def _long_table(head: Sequence[str], rows: Iterable[Sequence[str]], cards: bool = False) -> str:
    """The first rows, with the others folded away."""
    every = list(rows)
    shown, rest = _table(head, every[:_MAX_OPEN_ROWS], cards), every[_MAX_OPEN_ROWS:]
    return shown + (_folded(f"{len(rest):,} more", _table(head, rest, cards)) if rest else "")


def _folded(title: str, html: str) -> str:
    return f"<details>{tags('summary', [visible(title)])}{html}</details>"

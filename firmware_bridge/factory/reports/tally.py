"""What the report counts, in one pass over the tests, oldest first."""

import statistics
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from tablewire.firmware_bridge.factory.records.summary import (
    Attempt,
    Measured,
    SummaryRow,
    read_layout,
)
from tablewire.firmware_bridge.factory.reports.local_time import seconds_of
from tablewire.firmware_bridge.factory.reports.measurements import Distribution

MAX_HISTORIES = 50
QUARTER_S = 900  # every zone's hours begin on a quarter of a UTC hour
_BATCH = 10_000


@dataclass(slots=True)
class Yield:
    units: int = 0
    passed: int = 0  # their first test
    passed_finally: int = 0  # their latest test

    def add(self, other: "Yield") -> None:
        self.units += other.units
        self.passed += other.passed
        self.passed_finally += other.passed_finally


@dataclass(slots=True)
class CycleTimes:
    lengths_s: "array[float]" = field(default_factory=lambda: array("d"))  # of whole tests
    intervals_s: "array[float]" = field(default_factory=lambda: array("d"))  # start to start
    last_start_s: float | None = None


def median_and_p90(values: Iterable[float]) -> tuple[float, float] | None:
    """The 90th percentile is the lowest value that nine in ten do not exceed."""
    if not (ordered := sorted(values)):
        return None
    return statistics.median(ordered), ordered[-(-9 * len(ordered) // 10) - 1]


class ReportTotals:
    """The report's totals. Yield, causes and distributions count first tests only."""

    def __init__(self, rows: Iterable[SummaryRow]) -> None:
        self.outcomes = Counter[str]()
        self.products: dict[str, None] = {}
        self.period: tuple[str, str] | None = None  # when the first and the last test started
        self.total = Yield()
        self.by_quarter = defaultdict[int, Yield](Yield)  # counted from 1970
        self.by_station = defaultdict[str, Yield](Yield)
        self.by_lot = defaultdict[str, Yield](Yield)
        self.by_operator = defaultdict[str, Yield](Yield)
        self.by_product = defaultdict[str, Yield](Yield)
        self.cycles = defaultdict[str, CycleTimes](CycleTimes)  # by station
        self.still_failing: list[tuple[Attempt, str]] = []  # with the serial
        self.causes = defaultdict[str, Counter[str]](Counter)  # the parts, by cause
        self.distributions: dict[tuple[str, Measured], Distribution] = {}  # with the unit's name
        self.last_failed: dict[str, None] = {}  # serials
        self._blamed_first = Counter[tuple[str, str]]()  # units, by product and part
        self._blamed_finally = Counter[tuple[str, str]]()
        self._waiting = defaultdict[tuple[str, bytes], list[bytes]](list)
        for number, row in enumerate(rows, 1):
            self._count(row)
            if number % _BATCH == 0:
                self._measure()
        self._measure()

    @property
    def by_part(self) -> dict[str, Yield]:
        """For each part that a finding blames, the units of its product where none does."""
        shares = {}
        for key in self._blamed_first | self._blamed_finally:
            product, part = key
            units = self.by_product[product].units
            name = f"{product}: " * (len(self.by_product) > 1) + part
            shares[name] = Yield(
                units, units - self._blamed_first[key], units - self._blamed_finally[key]
            )
        return shares

    def _count(self, row: SummaryRow) -> None:
        self.outcomes[row.outcome] += 1
        self.products[row.summary.unit] = None
        self.period = self.period[0] if self.period else row.started, row.started
        start_s = seconds_of(row.started)
        cycle = self.cycles[row.station]
        if cycle.last_start_s is not None:
            cycle.intervals_s.append(start_s - cycle.last_start_s)
        cycle.last_start_s = start_s
        if row.outcome in ("pass", "fail") and row.summary.length_s is not None:
            cycle.lengths_s.append(row.summary.length_s)
        if row.conclusive and row.outcome != "pass":
            self.last_failed.pop(row.serial, None)
            self.last_failed[row.serial] = None
            if len(self.last_failed) > MAX_HISTORIES:
                del self.last_failed[next(iter(self.last_failed))]
        if row.latest:
            self._count_unit(row, row.latest, start_s)

    def _count_unit(self, first: SummaryRow, latest: Attempt, start_s: float) -> None:
        summary, unit = first.summary, Yield(1, first.outcome == "pass", latest.passed)
        for share in (
            self.total,
            self.by_quarter[int(start_s // QUARTER_S)],
            self.by_station[first.station],
            self.by_lot[first.lot],
            self.by_operator[summary.operator],
            self.by_product[summary.unit],
        ):
            share.add(unit)
        if summary.causes:
            self._blamed_first.update({(summary.unit, part) for part, _ in summary.causes})
        if not latest.passed:
            self.still_failing.append((latest, first.serial))
            self._blamed_finally.update({(summary.unit, part) for part, _ in latest.causes})
        for part, cause in summary.causes:
            self.causes[cause][part] += 1
        self._waiting[summary.unit, summary.layout].append(summary.values)

    def _measure(self) -> None:
        columns = defaultdict[tuple[str, Measured], list[NDArray[np.float64]]](list)
        for (unit, layout), rows in self._waiting.items():
            grid = np.frombuffer(b"".join(rows), "<f8").reshape(len(rows), len(rows[0]) // 8)
            for measured, column in zip(read_layout(layout), grid.T, strict=True):
                columns[unit, measured].append(column)
        self._waiting.clear()
        for key, pieces in columns.items():
            distribution = self.distributions.setdefault(key, Distribution(key[1].low, key[1].high))
            distribution.add(np.concatenate(pieces))


@dataclass
class MeasurementGroup:
    """One measurement across all of the parts that share its name and limits."""

    title: str
    unit: str  # of the measurement
    distribution: Distribution
    parts: dict[str, Distribution] = field(default_factory=dict)

    @property
    def worst(self) -> tuple[list[str], str]:
        """The parts that tie for the lowest Cpk, and that figure.

        Values outside the limits decide instead, if a part that has some has no Cpk.
        """
        cpks = {name: each.cpk for name, each in self.parts.items()}
        rated = {name: round(cpk, 2) for name, cpk in cpks.items() if not isinstance(cpk, str)}
        outside = {name: each.outside for name, each in self.parts.items() if each.outside}
        if outside.keys() - rated.keys():
            highest = max(outside.values())
            return [name for name in outside if outside[name] == highest], f"{highest:,} outside"
        lowest = min(rated.values(), default=0)
        return [name for name in rated if rated[name] == lowest], f"Cpk {lowest:.2f}"


def group_measurements(tally: ReportTotals) -> list[MeasurementGroup]:
    """Group the measurements by product, name and limits, with the lowest Cpk first."""
    several = len({product for product, _ in tally.distributions}) > 1
    groups: dict[object, MeasurementGroup] = {}
    for (product, each), distribution in tally.distributions.items():
        title = f"{product}: " * several + f"{each.name} ({each.step})"
        group = groups.setdefault(
            (product, each._replace(part="")),
            MeasurementGroup(title, each.unit, Distribution(each.low, each.high)),
        )
        group.distribution.merge(distribution)
        group.parts[each.part] = distribution
    return sorted(groups.values(), key=_sort_key)


def _sort_key(group: MeasurementGroup) -> tuple[bool, float]:
    cpk = group.distribution.cpk
    return (True, -group.distribution.outside) if isinstance(cpk, str) else (False, cpk)

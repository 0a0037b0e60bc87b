"""Finds the stations whose yield or measurements differ from the others'.

docs/factory/reports.md gives the method and the reasons for it.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablewire.drivers.core.qa.step_values import SCPI_INFINITY
from tablewire.firmware_bridge.factory.records.activity import FirstAttempts
from tablewire.firmware_bridge.factory.records.summary import Measured, read_layout

FALSE_ALARM_RATE = 0.001  # of one product's yields, and again of all its measurements
PAIR_LEVEL = 0.05
MIN_UNITS = 10
MIN_YIELD_GAP = 0.03
MIN_CLIFFS_DELTA = 0.4  # about 0.75 standard deviations, if the values are normal
MIN_SHARE_OF_TOLERANCE = 0.05
MIN_RELATIVE_SHIFT = 1e-4  # the first release rounded values to five digits

Values = NDArray[np.float64]


class Drift(NamedTuple):
    station: str
    against: str | None  # None for all the others; else one other, and either may be at fault
    measured: Measured | None  # None for the yield
    value: float  # the station's yield or median
    reference: float
    p: float  # after the correction for many comparisons


class Difference(NamedTuple):
    p: float  # two-sided
    effect: float  # signed, in multiples of the smallest effect that matters


# It compares each sample with the rest of them together.
Test = Callable[[Sequence[Values]], Iterator[Difference]]


def find_drift(stations: Mapping[str, FirstAttempts]) -> list[Drift]:
    """The stations test one product."""
    yields = {
        name: np.repeat([1.0, 0.0], [each.passed, each.units - each.passed])
        for name, each in stations.items()
        if each.units >= MIN_UNITS
    }
    if len(yields) < 2:
        return []
    found = _compare(None, yields, len(yields))
    measurements = dict(_measurements({name: stations[name] for name in yields}))
    comparisons = sum(map(len, measurements.values()))
    for measured, samples in measurements.items():
        found += _compare(measured, samples, comparisons)
    return found


def _measurements(
    stations: Mapping[str, FirstAttempts],
) -> Iterator[tuple[Measured, dict[str, Values]]]:
    """Each measurement that varies, and that two stations have made often enough."""
    by_layout = defaultdict[bytes, list[tuple[int, bytes]]](list)
    for number, attempts in enumerate(stations.values()):
        for summary in attempts.sample:
            by_layout[summary.layout].append((number, summary.values))
    pieces = defaultdict[Measured, list[tuple[NDArray[np.int_], Values]]](list)
    for layout, rows in by_layout.items():
        numbers = np.array([number for number, _ in rows])
        grid = np.frombuffer(b"".join(values for _, values in rows), "<f8")
        columns = grid.reshape(len(rows), len(grid) // len(rows)).T
        # A step that measures one thing twice still gives one independent value for each unit.
        for measured, column in dict(zip(read_layout(layout), columns, strict=True)).items():
            pieces[measured].append((numbers, column))
    for measured, parts in pieces.items():
        owners, values = map(np.concatenate, zip(*parts, strict=True))
        finite = abs(values) < SCPI_INFINITY
        owners, values = owners[finite], values[finite]
        if len(values) and values.min() < values.max():
            samples = {name: values[owners == number] for number, name in enumerate(stations)}
            samples = {name: each for name, each in samples.items() if len(each) >= MIN_UNITS}
            if len(samples) > 1:
                yield measured, samples


def _compare(
    measured: Measured | None, samples: Mapping[str, Values], comparisons: int
) -> list[Drift]:
    test: Test = fisher_test if measured is None else partial(rank_test, measured=measured)
    centre: Callable[[Values], float] = np.mean if measured is None else _median
    differences = zip(samples, test(list(samples.values())), strict=True)
    apart = {
        name: each
        for name, each in differences
        if each.p * comparisons < FALSE_ALARM_RATE and abs(each.effect) >= 1
    }

    def is_outnumbered(name: str) -> bool:
        """One odd station pulls the pool away from every other, so ask them one at a time."""
        sign = math.copysign(1, apart[name].effect)
        pairs = (next(test([samples[name], each])) for key, each in samples.items() if key != name)
        votes = accumulate(p < PAIR_LEVEL and effect * sign >= 0.5 for p, effect in pairs)
        return any(count > len(samples) / 2 for count in votes)

    def drift(p: float, name: str, against: str | None = None) -> Drift:
        others = [against] if against is not None else [key for key in samples if key != name]
        own, reference = centre(samples[name]), centre(np.concatenate([samples[k] for k in others]))
        return Drift(name, against, measured, float(own), float(reference), p * comparisons)

    if (named := list(filter(is_outnumbered, apart))) or not apart:
        return [drift(apart[name].p, name) for name in named]
    name = min(apart, key=lambda key: (apart[key].p, key))
    own = centre(samples[name])
    furthest = max(samples, key=lambda key: (abs(centre(samples[key]) - own), key != name))
    return [drift(apart[name].p, *sorted((name, furthest)))]


def fisher_test(samples: Sequence[Values]) -> Iterator[Difference]:
    """Fisher's exact test of passes (1) and failures (0), with the smaller tail doubled."""
    counts = [(len(each), int(each.sum())) for each in samples]
    total, passed = map(sum, zip(*counts, strict=True))
    for size, own in counts:
        lowest = max(0, size - (total - passed))
        k = np.arange(lowest, min(size, passed), dtype=float)
        # The hypergeometric probability of k + 1 passes, over that of k.
        ratios = (passed - k) * (size - k) / ((k + 1) * (total - passed - size + k + 1))
        logs = np.concatenate(([0], np.log(ratios).cumsum()))
        weights = np.exp(logs - logs.max())
        tail = min(weights[: own - lowest + 1].sum(), weights[own - lowest :].sum())
        gap = own / size - (passed - own) / (total - size)
        yield Difference(min(1, float(2 * tail / weights.sum())), gap / MIN_YIELD_GAP)


def rank_test(samples: Sequence[Values], measured: Measured) -> Iterator[Difference]:
    """The Mann-Whitney U test, by the normal approximation, corrected for ties and continuity."""
    values = np.concatenate(samples)
    _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
    ranks = (ties.cumsum() - (ties - 1) / 2)[places]
    total, start = len(values), 0
    spread = (total + 1 - float((ties**3 - ties).sum()) / (total * (total - 1))) / 12
    for own in samples:
        end, pairs = start + len(own), len(own) * (total - len(own))
        excess = float(ranks[start:end].sum()) - len(own) * (total + 1) / 2
        gap = abs(excess) - 0.5
        p = math.erfc(gap / math.sqrt(2 * pairs * spread)) if gap > 0 else 1.0
        effect = 2 * excess / pairs / MIN_CLIFFS_DELTA
        if abs(effect) >= 0.5:  # a smaller one counts nowhere
            shift = _shift(own, np.concatenate((values[:start], values[end:])), measured)
            effect = math.copysign(min(abs(effect), shift), effect)
        yield Difference(p, effect)
        start = end


def _shift(own: Values, others: Values, measured: Measured) -> float:
    """The distance between the medians, in multiples of the smallest that matters."""
    reference = _median(others)
    shift = abs(_median(own) - reference)
    low, high = (reference if end is None else end for end in (measured.low, measured.high))
    smallest = max(abs(high - low) * MIN_SHARE_OF_TOLERANCE, abs(reference) * MIN_RELATIVE_SHIFT)
    return shift and (shift / smallest if smallest else math.inf)


def _median(values: Values) -> float:
    """`np.median` has a fixed cost that dominates on hundreds of small samples."""
    ordered, middle = np.sort(values), len(values) // 2
    return float(ordered[middle] + ordered[~middle]) / 2

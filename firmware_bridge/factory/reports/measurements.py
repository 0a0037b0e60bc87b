"""The distribution of one measurement over many units, kept in constant memory."""

import math
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from tablewire.drivers.core.qa.step_values import SCPI_INFINITY, SCPI_NAN

_MAX_BARS = 64
_MIN_FOR_CPK = 30  # with fewer, the 95% interval of Cpk is wider than a quarter either way


class Distribution:
    """A measurement's running mean, deviation, range and histogram."""

    def __init__(self, low: float | None, high: float | None) -> None:
        self.low, self.high = low, high
        self.count = 0
        self.outside = 0  # the limits, or not a number
        self.mean = 0.0
        self.minimum, self.maximum = math.inf, -math.inf
        self.whole = True
        # A power of two, so that when the range grows, bars merge exactly.
        self.bar_width = 2.0**-20
        self.bars = Counter[int]()
        self._squares = 0.0

    def add(self, given: NDArray[np.float64]) -> None:
        """Infinite and overflowing values are judged, but stay out of the mean and the bars."""
        outside = np.isnan(given) | (given == SCPI_NAN)
        if self.low is not None:
            outside |= given < self.low
        if self.high is not None:
            outside |= given > self.high
        self.outside += int(outside.sum())
        values = given[abs(given) < SCPI_INFINITY]
        if not len(values):
            return
        self.whole = self.whole and bool((values == values.round()).all())
        mean = float(values.mean())
        self._pool(len(values), mean, float(((values - mean) ** 2).sum()))
        self._extend_range(float(values.min()), float(values.max()))
        bars, counts = np.unique(np.floor(values / self.bar_width), return_counts=True)
        self.bars.update(dict(zip(map(int, bars), counts.tolist(), strict=True)))

    def merge(self, other: "Distribution") -> None:
        self.outside += other.outside
        if other.count:
            self.whole = self.whole and other.whole
            self._pool(other.count, other.mean, other._squares)
            self._extend_range(other.minimum, other.maximum, other.bar_width)
            self.bars += other._bars_at(self.bar_width)

    @property
    def deviation(self) -> float:
        return math.sqrt(self._squares / max(1, self.count - 1))

    @property
    def cpk(self) -> float | str:
        """The process capability index, or the reason why there is none."""
        margins = [] if self.low is None else [self.mean - self.low]
        margins += [] if self.high is None else [self.high - self.mean]
        if not margins:
            return "it has no limit"
        if self.count < _MIN_FOR_CPK:
            return f"fewer than {_MIN_FOR_CPK} values"
        if self.minimum == self.maximum:
            return "all values are equal"
        if self.whole and self.high in (0, self.low) and self.high is not None:
            return "only one value passes"
        return min(margins) / (3 * self.deviation)

    def _pool(self, count: int, mean: float, squares: float) -> None:
        """Chan's update, which keeps its digits when the mean is far larger than the spread."""
        total, shift = self.count + count, mean - self.mean
        self._squares += squares + shift * shift * self.count * count / total
        self.mean += shift * count / total
        self.count = total

    def _extend_range(self, minimum: float, maximum: float, min_width: float = 0) -> None:
        self.minimum, self.maximum = min(self.minimum, minimum), max(self.maximum, maximum)
        width = max(self.bar_width, min_width)
        while self.maximum - self.minimum > width * _MAX_BARS:
            width *= 2
        if width != self.bar_width:
            self.bars, self.bar_width = self._bars_at(width), width

    def _bars_at(self, width: float) -> Counter[int]:
        bars, ratio = Counter[int](), int(width / self.bar_width)
        for bar, count in self.bars.items():
            bars[bar // ratio] += count
        return bars

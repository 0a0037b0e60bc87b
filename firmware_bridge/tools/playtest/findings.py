"""Tests which differences between seats, and between sets of options, are significant."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple

from tablewire.firmware_bridge.tools.playtest import statistics
from tablewire.firmware_bridge.tools.playtest.experiment import Experiment
from tablewire.firmware_bridge.tools.playtest.overview import sweep_table, winners
from tablewire.firmware_bridge.tools.playtest.tally import Counts, Tally
from tablewire.firmware_bridge.util.text import aligned
from tablewire.games.core import player
from tablewire.games.core.playout import has_lead

_MAX_NAMED = 6
# The other measures are shares.
_FORMATS = {"Length": "{:,.1f} turns", "Time": "{:,.1f} s", "Lead changes": "{:,.2f} a game"}
_Figures = tuple[float, float] | None  # None for a mean, if a set has no finished game


class Difference(NamedTuple):
    measure: str
    between: tuple[str, str]
    more_than_noise: bool
    figures: _Figures


class Findings:
    """The risk of a false alarm is divided among all of a playtest's comparisons (Bonferroni)."""

    def __init__(self, experiments: Sequence[Experiment]) -> None:
        game = experiments[0].game
        self._seats, self._ranked = len(winners(game)), has_lead(game)
        self._cooperative, self._timed = game.cooperative, False
        self._pairs = comb(len(experiments), 2)
        measures = len(list(self._between_sets(Tally(games=1), Tally(games=1))))
        self.comparisons = len(experiments) * comb(self._seats, 2) + self._pairs * measures
        self.sets: list[tuple[Experiment, Tally]] = []
        self._differences: list[Difference] = []

    def add(self, experiment: Experiment, tally: Tally) -> list[Difference]:
        """Compare a set's seats with each other, and the set with those before it."""
        if not self.sets and tally.tenths:  # only play shows that a game is timed
            self._timed = True
            self.comparisons += self._pairs
        label, limit = (
            experiment.plan.label,
            statistics.SIGNIFICANCE_LEVEL / max(1, self.comparisons),
        )
        measure = f"Wins by seat with {label}" if label else "Wins by seat"
        found = []
        for one, other in combinations(range(self._seats), 2):
            p = statistics.p_of_split(
                tally.wins(one, without=other), tally.wins(other, without=one)
            )
            shares = tally.wins(one) / tally.games, tally.wins(other) / tally.games
            found.append(Difference(measure, (player(one), player(other)), p < limit, shares))
        for earlier, its_tally in self.sets:
            for measure, p, figures in self._between_sets(its_tally, tally):
                found.append(Difference(measure, (earlier.plan.label, label), p < limit, figures))
        self.sets.append((experiment, tally))
        self._differences += found
        return found

    def _between_sets(self, one: Tally, other: Tally) -> Iterator[tuple[str, float, _Figures]]:
        for seat in range(self._seats):
            measure = "Win rate" if self._cooperative else f"Wins of {player(seat)}"
            yield measure, *_shares(one.wins(seat), other.wins(seat), one.games)
        yield "Length", *_means(one.turns, other.turns)
        if self._timed:
            p, tenths = _means(one.tenths, other.tenths)
            yield "Time", p, tenths and (tenths[0] / 10, tenths[1] / 10)
        if self._ranked:
            yield "Lead changes", *_means(one.lead_changes, other.lead_changes)
        yield "Stalls", *_shares(one.stalled, other.stalled, one.games)

    def sentences(self) -> list[str]:
        """The lines that end a playtest: the verdicts, and a sweep's table."""
        table = ["", *aligned(sweep_table(self.sets))] if len(self.sets) > 1 else []
        return self.verdicts() + table

    def verdicts(self) -> list[str]:
        """One for each measure, those between seats first."""
        by_measure: dict[str, list[Difference]] = {}
        for each in sorted(self._differences, key=lambda each: "by seat" not in each.measure):
            by_measure.setdefault(each.measure, []).append(each)
        if not any(tally.stalled for _, tally in self.sets):
            by_measure.pop("Stalls", None)
        sentences = [f"{measure}: {_verdict(each)}." for measure, each in by_measure.items()]
        if self.comparisons > 1:
            sentences.append(
                f"This allows for {self.comparisons:,} comparisons: luck alone raises any alarm "
                "in at most about 1 playtest in 20."
            )
        return sentences


def _shares(one: int, other: int, games: int) -> tuple[float, _Figures]:
    return statistics.p_of_shares(one, other, games), (one / games, other / games)


def _means(one: Counts, other: Counts) -> tuple[float, _Figures]:
    return statistics.p_of_means(one, other), (one.mean(), other.mean()) if one and other else None


def _verdict(differences: Sequence[Difference]) -> str:
    largest_first = sorted(differences, key=_gap, reverse=True)
    real = [each for each in largest_first if each.more_than_noise]
    if len(differences) == 1:
        return f"{_contrast(differences[0])}, which {'is more than' if real else 'could be'} noise"
    if not real:
        return f"every difference could be noise, even that {_contrast(largest_first[0])}"
    lines = [*map(_contrast, real[:_MAX_NAMED])]
    if len(real) > _MAX_NAMED:
        lines.append(f"and {len(real) - _MAX_NAMED:,} more")
    verb = "is" if len(real) == 1 else "are"
    head = f"{len(real):,} of {len(differences):,} differences {verb} more than noise:"
    return "\n  ".join([head, *lines])


def _gap(difference: Difference) -> float:
    return abs(difference.figures[0] - difference.figures[1]) if difference.figures else 0


def _contrast(difference: Difference) -> str:
    if difference.figures is None:
        return f"{' and '.join(difference.between)} lack finished games to compare"
    shown = _FORMATS.get(difference.measure, "{:.1%}").format
    (low, lower), (high, higher) = sorted(zip(difference.figures, difference.between, strict=True))
    relation = "level with" if shown(low) == shown(high) else "higher than"
    return f"{higher} ({shown(high)}) is {relation} {lower} ({shown(low)})"

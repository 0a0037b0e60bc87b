import math
from fractions import Fraction

import msgspec
import numpy as np
import pytest

from support.records import a_record
from tablewire.firmware_bridge.factory.overview.drift import find_drift, fisher_test, rank_test
from tablewire.firmware_bridge.factory.records.activity import FirstAttempts
from tablewire.firmware_bridge.factory.records.summary import Measured, decode_summary, summary_of

BOUNCE = decode_summary(summary_of(a_record()))  # one measurement, of at most 8 ms
UNLIMITED = Measured("meter", "read", "volts", "V", None, None)


def station(values=(), units=100, passed=None):
    sample = [msgspec.structs.replace(BOUNCE, values=np.float64(v).tobytes()) for v in values]
    return FirstAttempts(units, units if passed is None else passed, sample)


def line(shifts, seed=0, spread=1.0):
    """Bounce times are skewed, and are measured in steps that make ties."""
    rng = np.random.default_rng(seed)
    values = ((spread * rng.lognormal(0, 0.5, 100) + shift).round(2) for shift in shifts)
    return {f"s{number}": station(each) for number, each in enumerate(values)}


def named(stations):
    return [(each.station, each.against) for each in find_drift(stations)]


@pytest.mark.parametrize("others", [2, 3, 19])
@pytest.mark.parametrize("shift", [-0.8, 0.8, 50])
def test_only_the_shifted_station_is_named(others, shift):
    [drift] = find_drift(line([0] * others + [shift]))
    assert (drift.station, drift.against, drift.measured.name) == (f"s{others}", None, "bounce")
    assert drift.value - drift.reference == pytest.approx(shift, abs=0.2)


def test_two_shifted_stations_of_five_are_both_named():
    assert named(line([0, 3, 0, 3, 0])) == [("s1", None), ("s3", None)]


@pytest.mark.parametrize("shifts", [[0, 2], [0, 0, 2, 2]])
def test_an_even_split_blames_no_one_station(shifts):
    [(one, other)] = named(line(shifts))
    assert {shifts[int(one[1])], shifts[int(other[1])]} == {0, 2}


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([(400, 384), (400, 386), (400, 330)], [("s2", None)]),
        ([(400, 360), (400, 362), (400, 400)], [("s2", None)]),  # it may be passing bad units
        ([(400, 384), (400, 386), (10, 0)], [("s2", None)]),
        ([(400, 384), (400, 386), (9, 0)], []),
        ([(400, 384), (400, 330)], [("s0", "s1")]),
        ([(90_000, 88_200), (90_000, 88_200), (90_000, 87_300)], []),  # only 1 point
        ([(90_000, 88_200), (90_000, 87_300), (90_000, 60_000)], [("s2", None)]),
    ],
)
def test_yield(counts, expected):
    assert named({f"s{n}": station((), *each) for n, each in enumerate(counts)}) == expected


def test_a_shift_that_is_tiny_beside_the_limit_is_no_drift():
    assert named(line([1, 1, 1.2], spread=0.02)) == []
    assert named(line([1, 1, 1.5], spread=0.02)) == [("s2", None)]


def test_the_first_releases_rounding_is_no_drift():
    [rounded, _] = rank_test([np.full(50, 3.2999), np.full(50, 3.29994)], UNLIMITED)
    assert rounded.p < 1e-9 and abs(rounded.effect) < 0.5


def test_values_that_are_not_numbers_are_left_out():
    stations = line([0, 0, 2])
    stations["s0"].sample += station([math.nan, math.inf, 9.91e37]).sample
    stations["broken"] = station([math.nan] * 50)
    assert named(stations) == [("s2", None)]


@pytest.mark.slow
def test_twenty_like_stations_raise_no_false_alarm():
    """They have from 10 to 100 units, since chance moves a small sample furthest."""
    for seed in range(200):
        rng, stations = np.random.default_rng([seed, 1]), line([0] * 20, seed)
        for each in stations.values():
            each.units = int(rng.integers(10, 101))
            each.passed = int(rng.binomial(each.units, 0.9))
            del each.sample[each.units :]
        assert named(stations) == []


@pytest.mark.parametrize(("own", "other"), [((3, 1), (1, 3)), ((1, 9), (11, 3)), ((5, 0), (7, 0))])
def test_fishers_test_matches_a_count_of_the_tables(own, other):
    size, passed, failed = sum(own), own[0] + other[0], own[1] + other[1]
    ways = [math.comb(passed, k) * math.comb(failed, size - k) for k in range(size + 1)]
    tail = Fraction(min(sum(ways[: own[0] + 1]), sum(ways[own[0] :])), sum(ways))
    found = fisher_test([np.repeat([1.0, 0.0], each) for each in (own, other)])
    assert [each.p for each in found] == pytest.approx([min(1, 2 * float(tail))] * 2)


def test_the_rank_test_matches_scipy():
    """The figures are from `scipy.stats.mannwhitneyu(one, other, method="asymptotic")`."""
    one, other = [1, 2, 2, 3, 5, 5, 5, 8, 9, 9], [0, 0, 1, 1, 2, 2, 2, 3, 4, 5, 5, 6]
    found, _ = rank_test([np.array(one, float), np.array(other, float)], UNLIMITED)
    assert found.p == pytest.approx(0.07116362613922513)
    assert found.effect * 0.4 == pytest.approx(2 * 87.5 / 120 - 1)

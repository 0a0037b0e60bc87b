"""The factory test of each reference unit: what it finds, what it wrongly fails, and how long.

Faults are tried as by `qa coverage`, whose method and whose simulated operator
docs/factory/testing.md gives. False failures and the operator's time, which is virtual, come from
1,000 good units of each kind.
"""

import statistics
import time

from benchmarks._report import percentile, print_head, print_row
from tablewire.drivers.core.unit import Unit
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.simulated.coverage import attempt, cases_of, on_cores
from tablewire.firmware_bridge.factory.simulated.testing import try_twin

UNITS = "console", "watch-your-step", "woodpecker", "sealed-with-a-kiss", "trace"
SEED = 1


def good_unit(unit: Unit, seed: int) -> tuple[bool, float]:
    verdict = try_twin(unit, seed)
    return verdict.outcome == "pass", verdict.length_s


def measure(name: str, every: int, good_units: int, jobs: int | None = None) -> bool:
    """Print a unit's row, from every so-manyth fault."""
    unit, start_s = load_unit(name), time.perf_counter()
    attempts = list(on_cores(attempt, unit, cases_of(unit, SEED)[::every], jobs))
    wall_s = time.perf_counter() - start_s
    passes, lengths_s = zip(*on_cores(good_unit, unit, range(good_units), jobs), strict=True)
    missed = [each.fault.spec for each in attempts if not each.detected]
    located, failed = sum(each.located for each in attempts), passes.count(False)
    print_row(
        name,
        len(attempts),
        len(attempts) - len(missed),
        f"{located} ({located / len(attempts):.1%})",
        f"{wall_s:.0f} s",
        f"{failed} of {good_units:,}",
        f"{statistics.mean(lengths_s):.0f} / {percentile(lengths_s, 99):.0f} s",
        ", ".join(missed) or "none",
    )
    well_located = every > 1 or located >= 0.95 * len(attempts)
    return not missed and well_located and failed <= 0.002 * good_units


def print_titles() -> None:
    counts = "Faults", "Detected", "Located"
    print_head("Unit", *counts, "Computed in", "Good failed", "Operator, mean / 99th", "Missed")


def run(quick: bool) -> bool:
    print_titles()
    sound = [measure(name, 25, 3, jobs=1) if quick else measure(name, 1, 1000) for name in UNITS]
    return all(sound)

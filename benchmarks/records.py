"""The factory's report and exports, over many units.

The records are in SQLite, and are drawn from simulated tests of `watch-your-step`. 4% of the units
get a fault and a retest.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from msgspec.structs import replace

from benchmarks._report import peak_resident_mb, print_head, print_row
from tablewire import __version__
from tablewire.drivers.core.qa.results import QaRecord, Verdict
from tablewire.firmware_bridge.cli import tablewire
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.simulated.testing import try_twin

UNIT = "watch-your-step"
FAILING = 0.04
START = datetime(2026, 1, 5)
UNIT_EVERY = timedelta(seconds=30)


def tests_of(units: int, runs: int) -> Iterator[QaRecord]:
    """Each step of a good unit is drawn from `runs` simulated ones. A failed unit is retested."""
    unit, rng = load_unit(UNIT), random.Random(0)
    specs = [json.loads(line)["spec"] for line in command("faults", UNIT, "--json").splitlines()]
    bad = [try_twin(unit, seed, [rng.choice(specs)]) for seed in range(runs)]
    good = [try_twin(unit, seed) for seed in range(runs)]
    good = [each for each in good if all(step.status == "pass" for step in each.steps)]
    steps = list(zip(*(each.steps for each in good), strict=True))
    for number in range(units):
        verdicts = [rng.choice(bad)] if rng.random() < FAILING else []
        verdicts.append(replace(good[0], steps=tuple(map(rng.choice, steps))))
        for attempt, verdict in enumerate(verdicts):
            yield record_of(number, attempt, verdict)


def record_of(number: int, attempt: int, verdict: Verdict) -> QaRecord:
    at = (START + UNIT_EVERY * (number + attempt / 2)).isoformat(timespec="milliseconds") + "Z"
    names = f"{number:07}", f"lot {number // 10_000}", f"station {number % 8}", "simulated"
    return QaRecord(
        f"{number}.{attempt}", *names, at, at, True, __version__, UNIT, "", True, verdict
    )


def command(*words: str) -> str:
    return subprocess.check_output([sys.executable, "-m", "tablewire", *words], text=True)


def measure(title: str, units: int, folder: str, *words: str) -> bytes:
    """Of the whole command, in a process of its own. Gives its last line."""
    words = sys.executable, "-m", __name__, "qa", *words, "--simulated", "--data-dir", folder
    start_s, last = time.perf_counter(), b""
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        for line in process.stdout:
            last = line
        cpu_and_peak = process.stderr.read().decode().splitlines()[-2:]
    print_row(title, units, f"{time.perf_counter() - start_s:.1f} s", *cpu_and_peak)
    return last


def run(quick: bool) -> bool:
    os.environ.pop("TABLEWIRE_DATABASE", None)
    units, runs, exported = (1000, 4, [100]) if quick else (100_000, 60, [1000, 10_000])
    with tempfile.TemporaryDirectory() as folder:
        with closing(Records(Path(folder))) as records:
            records.add_many(tests_of(units, runs))
        print_head("Command", "Units", "Time", "CPU time", "Peak resident memory")
        out = str(Path(folder, "report.html"))
        line = measure("report", units, folder, "report", "--json", "--out", out)
        right = [json.loads(line)["units"] == units]
        for form in "csv", "csv-tests", "junit", "openhtf":
            for count in exported:
                until = (START + UNIT_EVERY * count).isoformat()
                file = Path(folder, "export")
                words = "export", "--format", form, "--until", until, "--out", str(file)
                measure(f"export {form}", count, folder, *words)
                with file.open("rb") as lines:
                    right.append(sum(1 for _ in lines) >= count)
                file.unlink()
    return all(right)


if __name__ == "__main__":
    tablewire(standalone_mode=False)
    print(f"{time.process_time():.1f} s", peak_resident_mb(), sep="\n", file=sys.stderr)

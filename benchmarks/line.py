"""The duplicate check, the overview and exports, on a line of 20 stations that share PostgreSQL.

The records are those of the `records` benchmark, with their full bodies. Each station tests a unit
every minute without a break until now, so the overview's 8 hours hold about 9,600 of them. One test
in 100 is aborted and repeated, and one station reads every bounce 2 ms too long. A private server
with default settings runs on the same machine, on a Unix socket, and nothing writes to it while
calls are timed. Each call opens its own connection, as in use. The overview's time is for reading,
analysing and formatting, without Python's start-up. Each export is a whole command in a process of
its own.
"""

import os
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

import psycopg
import pytest
from msgspec.structs import replace

from benchmarks._report import print_head, print_row, spread_ms
from benchmarks.records import UNIT, measure, tests_of
from tablewire.drivers.core.qa.results import QaRecord, StepResult
from tablewire.firmware_bridge.factory.overview.text import terminal_lines
from tablewire.firmware_bridge.factory.overview.view import overview_of
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.records.heartbeats import Heartbeat, StationStatus
from tablewire.firmware_bridge.factory.records.rows import COLUMNS, digest_of, to_row
from tablewire.firmware_bridge.factory.records.shared import SharedRecords
from tests.support.postgres import Postgres

STATIONS = 20
SHIFTED = "station 07"
TEST_EVERY = timedelta(minutes=1) / STATIONS
POOL = 2003  # distinct verdicts; a prime, so that every station gets them all


def shifted(step: StepResult) -> StepResult:
    values = (replace(m, value=m.value + 2) if m.name == "bounce" else m for m in step.measurements)
    return replace(step, measurements=tuple(values))


def time_text(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def line_records(count: int, runs: int, start: datetime) -> Iterator[QaRecord]:
    """A unit is tested until it passes, at whichever station is next."""
    pool, unit = list(islice(tests_of(POOL, runs), min(count, POOL))), 0
    for number in range(count):
        record, station = pool[number % len(pool)], f"station {number % STATIONS:02}"
        verdict, at = record.verdict, time_text(start + TEST_EVERY * number)
        if number % 101 == 50:
            verdict = replace(verdict, outcome="aborted", steps=verdict.steps[:10], findings=())
        if station == SHIFTED:
            verdict = replace(verdict, steps=tuple(map(shifted, verdict.steps)))
        labels = {"id": f"{number:07}", "serial": f"SN{unit:07}", "station": station}
        yield replace(record, **labels, started=at, ended=at, verdict=verdict)
        unit += verdict.outcome == "pass"


def load(url: str, records: Iterator[QaRecord]) -> None:
    shared = SharedRecords(url)
    shared.add([], {digest_of(""): ""})
    with psycopg.connect(url, autocommit=True) as db:
        with db.cursor().copy(f"COPY tablewire_records ({COLUMNS}) FROM STDIN") as copy:
            for row in map(to_row, records):
                copy.write_row((*row[:-1], row.body.decode()))
        db.execute("VACUUM ANALYZE")  # as autovacuum would have done by now
        db.execute("CHECKPOINT")
    for number in range(STATIONS):
        shared.check_in(Heartbeat(StationStatus(f"station {number:02}", UNIT, True), 0))


def timed(title: str, count: int, calls: int, call: Callable[[], bool]) -> bool:
    times_us, right = [], []
    for _ in range(calls):
        start_ns = time.perf_counter_ns()
        right.append(call())
        times_us.append((time.perf_counter_ns() - start_ns) // 1000)
    print_row(title, count, calls, spread_ms(times_us), f"{os.getloadavg()[0]:.1f}")
    return all(right)


def measure_line(url: str, folder: str, quick: bool) -> bool:
    count, runs, calls, exported = (600, 4, 3, [20]) if quick else (100_000, 20, 50, [1000, 10_000])
    end, rng = datetime.now(UTC), random.Random(0)
    start = end - TEST_EVERY * count
    load(url, line_records(count, runs, start))
    shared = SharedRecords(url)

    def check_duplicate() -> bool:
        history = records.history(f"SN{rng.randrange(count // 2):07}", simulated=True)
        return history.has_passed or bool(history.error)  # a slow answer is not a wrong one

    def show_overview() -> bool:
        overview = overview_of(shared.activity(end - timedelta(hours=8), simulated=True))
        named = {(each.station, each.against) for each in overview.drift}
        return len(terminal_lines(overview)) > STATIONS and named == {(SHIFTED, None)}

    print_head("Call", "Records", "Calls", "Median / 99% / worst (ms)", "Load average")
    with closing(Records(Path(folder, "station"), url)) as records:
        right = [timed("duplicate check", count, 4 * calls, check_duplicate)]
    right.append(timed("overview", count, calls, show_overview))
    print_head("Command", "Records", "Time", "CPU time", "Peak resident memory")
    out = Path(folder, "export.csv")
    for size in exported:
        words = "--out", str(out), "--until", time_text(start + TEST_EVERY * size)
        measure(
            "export --out", size, folder, "export", "--format", "csv", *words, "--database", url
        )
        with out.open("rb") as lines:
            right.append(len({line.partition(b",")[0] for line in lines}) == 1 + size)
    return all(right)


def run(quick: bool) -> bool:
    with tempfile.TemporaryDirectory() as server_folder, tempfile.TemporaryDirectory() as folder:
        try:
            server = Postgres(server_folder)
        except pytest.skip.Exception as reason:
            print(f"Not measured: {reason}.")
            return True
        server.start()
        try:
            return measure_line(server.url, folder, quick)
        finally:
            server.crash()

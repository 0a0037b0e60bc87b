import json
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import psycopg
import pytest
from msgspec import msgpack
from msgspec.structs import replace

from support.records import a_record
from tablewire.drivers.core.qa.results import Finding, Measurement, StepResult, Suspect, Verdict
from tablewire.firmware_bridge.factory.records.heartbeats import Heartbeat, StationStatus
from tablewire.firmware_bridge.factory.records.rows import to_row
from tablewire.firmware_bridge.factory.records.shared import SharedRecords

JAMMED = (Suspect("button", "GPIO4", "It is jammed down."),)


def at(minutes_ago, serial, outcome="pass", station="A", **changes):
    moment = datetime.now(UTC) - timedelta(minutes=minutes_ago)
    time = moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return a_record(serial, outcome, station=station, started=time, ended=time, **changes)


def bouncing(station, ms, product="toy"):
    for number in range(30):
        record = at(1, f"{station}{number}", station=station, unit=product, unit_file=product)
        bounce = Measurement("bounce", ms + number / 100, True, high=8.0, unit="ms")
        steps = (StepResult(part, "press", "pass", 0, 1, (bounce,)) for part in ("left", "right"))
        yield replace(record, verdict=replace(record.verdict, steps=tuple(steps)))


def add(server, *records):
    rows = list(map(to_row, records))
    files = {row.unit_file: each.unit_file for row, each in zip(rows, records, strict=True)}
    SharedRecords(server.url).add(rows, files)


def beat(server, station, serial="", unsent=0, *, stopped=False, simulated=False, age="0 s"):
    status = StationStatus(station, "toy", simulated, "day shift", "L2", serial)
    SharedRecords(server.url).check_in(Heartbeat(status, unsent, stopped))
    with psycopg.connect(server.url) as db:
        query = "UPDATE tablewire_stations SET seen = seen - %s::interval WHERE station = %s"
        db.execute(query, (age, station))


@pytest.fixture
def overview(cli, server):
    return lambda *words: cli.json("qa", "overview", "--database", server.url, *words)[0]


def columns(overview, *names):
    return {row["station"]: tuple(row[name] for name in names) for row in overview["stations"]}


def test_it_needs_a_database(cli):
    result = cli("qa", "overview")
    assert result.exit_code == 2 and "TABLEWIRE_DATABASE" in result.stderr


@pytest.mark.slow
def test_yield_counts_each_units_first_attempt(server, overview):
    stopped = Verdict("aborted", (), (Finding(("button jammed",), JAMMED),), 1)
    add(
        server,
        *(at(600, " early", "fail"), at(50, "early")),  # its first attempt is before the period
        *(at(40, "moved", "fail"), at(30, "moved ", station="B")),
        *(at(40, "stopped", verdict=stopped), at(30, "stopped")),
        *(at(40, "aborted", "aborted"), at(30, "aborted", station="B")),
        *(at(40, "good", "fail", simulated=True), at(20, "good")),
    )
    assert columns(overview(), "units", "passed_first") == {"A": (3, 1), "B": (1, 1)}
    assert overview("--since", "2000-01-01")["units"] == 5
    assert overview("--simulated")["units"] == 5
    with psycopg.connect(server.url) as db:
        db.execute("DROP INDEX tablewire_by_trimmed_serial")
    assert columns(overview(), "units", "passed_first") == {"A": (3, 1), "B": (1, 1)}


@pytest.mark.slow
def test_an_earlier_releases_aborted_repeat_is_a_failure(server, overview):
    failed = Measurement("moves", False, False, suspects=JAMMED)
    first = StepResult("button", "press", "fail", 0, 1, (failed,), repeated=True)
    verdict = Verdict("aborted", (first, StepResult("button", "press", "aborted")), (), 1)
    add(server, record := at(9, "1", verdict=verdict), at(8, "1"))
    version, unit, _, layout, values, *_ = msgpack.decode(to_row(record).gist)
    with psycopg.connect(server.url) as db:
        old = msgpack.encode([version, unit, [], layout, values])
        db.execute("UPDATE tablewire_records SET gist = %s WHERE id = %s", (old, record.id))
    assert columns(overview(), "units", "passed_first") == {"A": (1, 0)}


@pytest.mark.slow
def test_each_station_has_its_state(server, overview, cli):
    assert "No station was seen" in cli("qa", "overview", "--database", server.url).stdout
    beat(server, "busy", "SN\x1b7")
    beat(server, "waiting")
    beat(server, "unplugged", "SN8", 3, age="2 min")
    beat(server, "closed", stopped=True, age="1 h")
    beat(server, "retired", stopped=True, age="9 h")
    beat(server, "owing", unsent=2, stopped=True, age="9 h")
    beat(server, "downgraded", stopped=True, age="1 h")
    beat(server, "practice", simulated=True)
    add(server, at(1, "1", station="old"), at(20, "2", station="quiet"), at(9, "3", station="busy"))
    add(server, at(1, "4", station="downgraded"))

    assert columns(overview(), "state", "serial", "operator", "unsent") == {
        "busy": ("testing", "SN\x1b7", "day shift", 0),
        "closed": ("stopped", "", "day shift", 0),
        "downgraded": ("records only", "", "night shift", None),
        "old": ("records only", "", "night shift", None),
        "owing": ("stopped", "", "day shift", 2),
        "quiet": ("silent", "", "night shift", None),
        "unplugged": ("silent", "SN8", "day shift", 3),
        "waiting": ("idle", "", "day shift", 0),
    }
    assert "practice" in columns(overview("--simulated"))
    table = " ".join(cli("qa", "overview", "--database", server.url).stdout.split())
    assert r"busy testing SN\x1b7 toy day shift L2 1 100.0% 0" in table
    assert "unplugged SILENT SN8 toy day shift L2 0 - 3 2 min ago" in table


@pytest.mark.slow
def test_units_that_test_themselves_are_all_counted(server, overview):
    add(server, *(at(number, str(number), station=f"pi-{number}") for number in range(70)))
    found = overview()
    assert (found["units"], found["stations_not_listed"]) == (70, 10)
    assert set(columns(found)) == {f"pi-{number}" for number in range(60)}


@pytest.mark.slow
def test_drift_is_judged_within_a_product(server, overview, cli):
    add(server, *bouncing("A", 1), *bouncing("C", 4), *bouncing("D", 6, "other toy"))
    text = cli("qa", "overview", "--database", server.url).stdout
    assert "1.145 ms at A and 4.145 ms at C (toy). No majority" in text
    add(server, *bouncing("B", 1))
    found = [(each["station"], each["against"], each["part"]) for each in overview()["drift"]]
    assert found == [("C", None, "left"), ("C", None, "right")]


@pytest.mark.slow
def test_the_page_follows_the_line_and_shows_an_outage(server, browser, tmp_path):
    from playwright.sync_api import expect

    add(server, *bouncing("A", 1), *bouncing("B", 1), *bouncing("<b>C", 4))
    words = "qa", "overview", "--page", "--port", "0", "--json", "--database", server.url
    main = "from tablewire.firmware_bridge.factory.overview import page\n"
    main += "page.REFRESH_INTERVAL_S = 0\nfrom tablewire.firmware_bridge.cli import main; main()"
    command = [sys.executable, "-c", main, *words, "--data-dir", tmp_path]
    patient = {"timeout": 60_000}
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE) as process,
        closing(browser.new_page(viewport={"width": 320, "height": 600})) as page,
    ):
        try:
            page.goto(json.loads(process.stdout.readline())["overview"])
            alert = "At <b>C the median bounce (left, press) is 4.145 ms, against 1.145 ms"
            expect(page.locator("#alerts li")).to_contain_text(alert, **patient)
            expect(page.locator("tbody th")).to_have_text(["<b>C DRIFT", "A", "B"])
            server.crash()
            expect(page.locator("#error")).to_contain_text("Cannot use the shared", **patient)
            expect(page.locator("tbody tr")).to_have_count(3)
            server.start()
            beat(server, "A", "7" * 64)
            expect(page.locator("[data-state=testing]")).to_contain_text("7" * 64, **patient)
            expect(page.locator("#error")).to_be_hidden()
            assert page.evaluate("document.documentElement.scrollWidth") == 320
        finally:
            process.terminate()

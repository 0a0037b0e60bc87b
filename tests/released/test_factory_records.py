"""Stations of the released version and of today's share a data folder, a stick and a database."""

import csv
import io
import tempfile
from contextlib import closing

import psycopg
import pytest

from support.commands import Commands
from support.factory import write_step
from support.pages import wait_until
from support.postgres import Postgres
from support.records import tamper
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.records.heartbeats import StationStatus

pytestmark = pytest.mark.slow

EXPORT = "qa", "export", "--simulated", "--format", "csv"
REPORT = "qa", "report", "--simulated", "--out"
# What a step measures, and the cells `value` and `found` in the released version's export.
EXTREMES = {
    "inf": ("9.9e+37", "inf"),
    "-inf": ("-9.9e+37", "'-inf"),  # the apostrophe keeps it text in a spreadsheet
    "nan": ("9.91e+37", "nan"),
    "1e+308": ("9.9e+37", "1e+308"),
    "16000123.0": ("16000123.0", ""),
    "9007199254740993": ("9007199254740992.0", "9007199254740993"),
    "9" * 400: ("9.9e+37", "9" * 400),
}
# The released version stores these, and then cannot read the record.
UNTYPED = (
    "probe.expect('ready', 0x44 & 0x04)",
    "probe.expect('zero', 0, found=0x58)",
    "probe.measure('volts', 3.3, low=True, high=decimal.Decimal('3.6'), unit=None)",
    "probe.measure(7, 1)",
)
UNTYPED_CELLS = [
    ("ready", "True", "", "", "True", ""),
    ("zero", "False", "", "", "False", "88"),
    ("volts", "3.3", "1.0", "3.6", "True", ""),
    ("7", "1.0", "", "", "True", ""),
]


def cells(export, serial, *columns):
    rows = csv.DictReader(io.StringIO(export))
    own = [row for row in rows if row["part"] == "chip" and row["serial"] == serial]
    return [tuple(row[each] for each in columns) for row in own]


def untyped_cells(export):
    return cells(export, "U1", "measurement", "value", "low", "high", "passed", "found")


@pytest.fixture
def run(tmp_path_factory):
    """The words that test a unit, with a step of these lines."""

    def words(serial, *lines):
        unit = write_step(tmp_path_factory.mktemp("unit"), *lines)
        return "qa", "run", "--sim", "--unit", unit, "--serial", serial

    return words


@pytest.fixture
def extremes(run):
    lines = [f"probe.measure('v{n}', {each}, 0, 2**64 + 1)" for n, each in enumerate(EXTREMES)]
    return run("N1", *lines)


@pytest.fixture
def url():
    with tempfile.TemporaryDirectory() as folder:  # tmp_path can be too long for a socket
        server = Postgres(folder)
        server.start()
        try:
            yield server.url
        finally:
            server.crash()


def test_both_versions_use_one_data_folder(cli, released, run, extremes, tmp_path):
    folder = "--data-dir", cli.data_dir
    released(*run("A1 ", "probe.measure('v', 5, high=10)"), *folder)
    today = [line.rpartition(",")[0] for line in cli(*EXPORT).stdout.splitlines()]  # no cause_code
    assert today == released(*EXPORT, *folder).stdout.splitlines()
    assert "already passed" in cli(*run("A1", "pass")).stderr
    cli(*extremes)
    cli(*run("N2", "probe.measure('wide', 5, -sys.float_info.max, sys.float_info.max)"))

    export = released(*EXPORT, *folder).stdout
    assert cells(export, "N1", "value", "found") == list(EXTREMES.values())
    assert released.json(*REPORT, tmp_path / "old.html", *folder)[0]["tests"] == 4
    assert cli.json(*REPORT, tmp_path / "new.html")[0]["units"] == 3


def test_exact_values_survive_a_journey_through_the_released_version(
    cli, released, extremes, tmp_path
):
    for stick in "first", "second":
        (tmp_path / stick).mkdir()
    cli(*extremes)
    cli("qa", "send", "--to", tmp_path / "first")
    old = "--data-dir", tmp_path / "old"
    released("qa", "take", tmp_path / "first", *old)
    released(*REPORT, tmp_path / "old.html", *old)
    released("qa", "send", "--to", tmp_path / "second", *old)
    office = Commands(tmp_path / "office")
    office("qa", "take", tmp_path / "second")

    assert cells(office(*EXPORT).stdout, "N1", "value") == [(each,) for each in EXTREMES]


def test_a_record_that_the_released_version_cannot_read_opens(cli, released, run, tmp_path):
    released(*run("U1", *UNTYPED), "--data-dir", cli.data_dir, status=1)
    assert "cannot be read" in released(*EXPORT, "--data-dir", cli.data_dir, status=1).stderr

    assert untyped_cells(cli(*EXPORT).stdout) == UNTYPED_CELLS
    cli(*REPORT, tmp_path / "new.html")
    assert "volts (check)" in (tmp_path / "new.html").read_text(encoding="utf-8")
    assert cli.json("qa", "send", "--to", tmp_path) == [{"sent": 1, "unsent": 0}]
    old = "--data-dir", tmp_path / "old"
    released("qa", "take", tmp_path, *old)
    assert untyped_cells(released(*EXPORT, *old).stdout) == UNTYPED_CELLS


@pytest.mark.parametrize("first", ["released", "today"])
def test_both_versions_use_one_database(cli, released, run, extremes, url, tmp_path, first):
    shared, old = ("--database", url), ("--data-dir", tmp_path / "old")
    released(*run(" A1 ", "pass"), *old)
    cli(*extremes)
    senders = [lambda: released("qa", "send", *shared, *old), lambda: cli("qa", "send", *shared)]
    for send in senders if first == "released" else reversed(senders):
        send()
    released(*run("U1", *UNTYPED), "--data-dir", cli.data_dir, status=1)
    cli(*run("A1", "probe.expect('text', False, 'a\\0\\udcff')"))
    assert cli.json("qa", "send", *shared) == [{"sent": 2, "unsent": 0}]

    export = released(*EXPORT, *shared, *old).stdout
    assert cells(export, "N1", "value", "found") == list(EXTREMES.values())
    assert untyped_cells(export) == UNTYPED_CELLS
    assert cells(export, "A1", "found") == [(r"a\x00\udcff",)]
    assert cells(cli(*EXPORT, *shared).stdout, "N1", "value") == [(each,) for each in EXTREMES]
    assert "S/N  A1 " in cli(*EXPORT, *shared, "--serial", "A1\xa0").stdout
    [report] = cli.json(*REPORT, tmp_path / "new.html", *shared)
    assert (report["tests"], report["units"]) == (4, 3)
    if first == "released":
        assert released.json(*REPORT, tmp_path / "old.html", *shared, *old)[0]["tests"] == 4


def test_a_released_station_is_in_the_overview_beside_one_with_heartbeats(
    cli, released, run, url, tmp_path
):
    def stations():
        [overview] = cli.json("qa", "overview", "--simulated", "--database", url)
        keys = "station", "state", "operator", "units", "passed_first", "unsent"
        return [tuple(row[key] for key in keys) for row in overview["stations"]]

    old = "--database", url, "--data-dir", tmp_path / "old"
    with closing(Records(cli.data_dir, url)) as records:
        records.report_status(StationStatus("new", "toy", True, serial="N1"))
        wait_until(stations)  # the heartbeats' table is now the only one
        released(*run("A1", "pass"), "--station", "old", "--operator", "A12", *old)
        released("qa", "send", *old)
        assert stations() == [
            ("new", "testing", "", 0, 0, 0),
            ("old", "records only", "A12", 1, 1, None),
        ]
    with psycopg.connect(url) as db:
        assert db.execute("SELECT version FROM tablewire_format").fetchall() == [(1,)]


def test_a_station_that_may_only_insert_shares_a_database_with_unreadable_records(
    cli, released, run, url, tmp_path
):
    old = "--data-dir", tmp_path / "old"
    released(*run("U1", *UNTYPED), *old, status=1)
    released("qa", "send", "--database", url, *old)
    with psycopg.connect(url) as db:
        db.execute("CREATE ROLE bench LOGIN")
        db.execute("GRANT SELECT, INSERT ON ALL TABLES IN SCHEMA public TO bench")
    shared = "--database", url.replace("line@", "bench@")
    for serial in "B1", "B2":
        cli(*run(serial, "probe.measure('v', 1)"))
    tamper(cli.data_dir, "UPDATE records SET body = x'00' WHERE serial = 'B1'")

    assert cli.json("qa", "send", *shared, status=1) == [{"sent": 1, "unsent": 1}]
    export = cli(*EXPORT, *shared).stdout
    assert (untyped_cells(export), cells(export, "B2", "value")) == (UNTYPED_CELLS, [("1.0",)])
    cli(*REPORT, tmp_path / "new.html", *shared)
    assert "volts (check)" in (tmp_path / "new.html").read_text(encoding="utf-8")


def test_repairs_do_not_disturb_the_released_version(cli, released, run, url, tmp_path):
    folder, shared, stick = ("--data-dir", cli.data_dir), ("--database", url), tmp_path / "stick"
    repair = "qa", "repair", "--simulated", "--serial", "R1"
    stick.mkdir()
    released(*run("R1", "probe.expect('ready', False)"), *folder, status=1)
    cli.json(*repair, "--no-fault")
    assert cli.json("qa", "send", "--to", stick) == [{"sent": 2, "unsent": 0}]
    old = "--data-dir", tmp_path / "old"
    assert released.json("qa", "take", stick, *old) == [{"taken": 1, "known": 0}]

    cli.json(*repair, "--undo")
    cli.json(*repair, "--found", "chip", *shared)  # a repair is the database's first row
    assert released.json("qa", "send", *shared, *old) == [{"sent": 1, "unsent": 0}]
    released(*run("R1", "pass"), *folder, *shared)
    for source in (), shared:
        assert released.json(*REPORT, tmp_path / "old.html", *folder, *source)[0]["tests"] == 2
    [shown] = Commands(tmp_path / "office").json(*repair, *shared)
    assert [each["part"] for each in shown["repairs"]] == ["chip"]

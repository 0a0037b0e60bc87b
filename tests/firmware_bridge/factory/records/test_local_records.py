import sqlite3
import threading
from contextlib import closing

import pytest

from support.records import a_record
from tablewire.errors import InputError, TablewireError
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.records.heartbeats import StationStatus
from tablewire.firmware_bridge.factory.records.shared import SharedRecords


@pytest.fixture
def records(tmp_path):
    with closing(Records(tmp_path)) as opened:
        yield opened


def test_records_come_back_whole_and_oldest_first(records):
    late, early = a_record("é'; --"), a_record("007", started="2026-01-01T00:00:00.000Z")
    records.add_many([late, early, late])
    assert list(records.find()) == [early, late]


@pytest.mark.parametrize(
    ("filters", "serials"),
    [
        ({}, "abc"),
        ({"simulated": True}, "abcd"),
        ({"serial": "a"}, "a"),
    ],
)
def test_filters_narrow_the_records(records, filters, serials):
    records.add(a_record("a"))
    records.add(a_record("b", started="2026-02-01T00:00:00.000Z"))
    records.add(a_record("c", started="2026-02-02T00:00:00.000Z"))
    records.add(a_record("d", started="2026-02-03T00:00:00.000Z", simulated=True))
    assert "".join(each.serial for each in records.find(**filters)) == serials


def test_a_unit_file_is_stored_once(records, tmp_path):
    records.add_many(a_record(unit_file="a long unit file") for _ in range(5))
    records.close()
    assert (tmp_path / "qa.sqlite3").read_bytes().count(b"a long unit file") == 1


def test_only_a_real_pass_is_an_earlier_pass_of_a_real_unit(records):
    records.add_many([a_record(outcome="fail"), a_record(simulated=True)])
    assert not records.history("0042", simulated=False).has_passed
    records.add(passed := a_record())
    assert records.history("0042", simulated=False).tests[1:] == (passed,)


def test_a_stations_own_tests_keep_their_order_when_its_clock_goes_backwards(records):
    def on(day, outcome, station):
        return a_record(outcome=outcome, station=station, started=f"2026-01-{day}T00:00:00.000Z")

    passed, failed = on(20, "pass", "A"), on(10, "fail", "A")
    earlier, later = on(15, "fail", "B"), on(25, "fail", "B")
    records.add_many([later, passed, failed, earlier])
    records.report_status(StationStatus("A", "toy", False))
    assert records.history("0042", simulated=False).tests == (earlier, passed, failed, later)


def test_a_newer_file_is_refused_in_words(records, tmp_path):
    records.add(a_record())
    with closing(sqlite3.connect(tmp_path / "qa.sqlite3", isolation_level=None)) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(TablewireError, match="Upgrade"):
        list(records.find())


@pytest.mark.parametrize("password", ["s3@cret", "s3/cret"])
def test_a_password_that_would_be_taken_for_a_host_is_refused(password):
    with pytest.raises(InputError, match="%40") as refusal:
        SharedRecords(f"postgresql://line:{password}@/qa")  # which only reads the URL
    assert "cret" not in str(refusal.value)


def test_a_frozen_server_does_not_stop_the_line(tmp_path, mocker):
    thaw = threading.Event()
    for call in "add", "find":
        mocker.patch.object(SharedRecords, call, side_effect=lambda *_: thaw.wait() and [])
    mocker.patch("tablewire.firmware_bridge.factory.records.LOOK_UP_S", 0.01)
    with closing(Records(tmp_path, f"postgresql:///none?host={tmp_path}")) as records:
        records.add(record := a_record())
        history = records.history("0042", simulated=False)
        assert history.tests == (record,) and "did not answer" in history.error
        assert records.unsent() == 1
        thaw.set()
    assert records.unsent() == 0

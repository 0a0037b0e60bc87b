import time
from contextlib import closing

import psycopg
import pytest
from msgspec.structs import replace

from support.records import a_record, tamper
from tablewire.firmware_bridge.factory.records import Records, forwarding
from tablewire.firmware_bridge.factory.records.heartbeats import StationStatus

pytestmark = pytest.mark.slow

STATUS = StationStatus("A", "toy", False, "night shift", "L1")


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def stations(server, columns="station, serial, unsent, stopped"):
    with psycopg.connect(server.url) as db:
        try:
            return db.execute(f"SELECT {columns} FROM tablewire_stations").fetchall()
        except psycopg.errors.UndefinedTable:
            return None


def test_each_change_is_sent_without_waiting_for_the_interval(server, tmp_path, monkeypatch):
    monkeypatch.setattr(forwarding, "INTERVAL_S", 3600)
    with closing(Records(tmp_path, server.url)) as records:
        records.report_status(STATUS)
        eventually(lambda: stations(server) == [("A", "", 0, False)])
        records.report_status(replace(STATUS, serial="é'\0"))
        eventually(lambda: stations(server) == [("A", r"é'\x00", 0, False)])
        records.report_status(STATUS)
    eventually(lambda: stations(server) == [("A", "", 0, True)])


def test_an_outage_is_reported_with_nothing_to_send(server, tmp_path, monkeypatch):
    monkeypatch.setattr(forwarding, "INTERVAL_S", 0.1)
    with closing(Records(tmp_path, server.url.replace("/postgres?", "/postgers?"))) as records:
        eventually(lambda: '"postgers" does not exist' in records.last_error)
    server.crash()
    with closing(Records(tmp_path, server.url)) as records:
        eventually(lambda: "Cannot use the shared database" in records.last_error)
        assert not records.is_reachable
        server.start()
        eventually(lambda: records.is_reachable and not records.last_error)


def test_a_damaged_record_counts_as_unsent_but_is_no_outage(server, tmp_path, monkeypatch):
    monkeypatch.setattr(forwarding, "INTERVAL_S", 0.1)
    with closing(Records(tmp_path)) as records:
        records.add(a_record())
    tamper(tmp_path, "UPDATE records SET body = x'00'")
    with closing(Records(tmp_path, server.url)) as records:
        records.report_status(STATUS)
        eventually(lambda: stations(server) == [("A", "", 1, False)])
        eventually(lambda: "cannot be read" in records.last_error and records.is_reachable)
        first = stations(server, "seen")
        eventually(lambda: stations(server, "seen") > first)


@pytest.mark.parametrize("has_table", [False, True])
def test_a_role_that_may_only_insert_still_forwards(server, cli, tmp_path, has_table):
    with closing(Records(cli.data_dir)) as records:
        records.add(a_record())
    cli("qa", "send", "--database", server.url)
    role = f"bench_{has_table}".lower()
    with psycopg.connect(server.url) as db:
        if not has_table:
            db.execute("DROP TABLE tablewire_stations")
        db.execute(f"CREATE ROLE {role} LOGIN; GRANT USAGE ON SCHEMA public TO {role}")
        db.execute(f"GRANT SELECT, INSERT ON ALL TABLES IN SCHEMA public TO {role}")
    with closing(Records(tmp_path / "bench", server.url.replace("line@", f"{role}@"))) as records:
        records.report_status(STATUS)
        records.add(a_record())
        eventually(lambda: not records.unsent() and not records.last_error)
    assert records.last_error == ""
    assert stations(server) == ([] if has_table else None)

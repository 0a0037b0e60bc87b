import os
import shutil
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

import support.records
from support.commands import Commands
from support.records import a_record
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.records.rows import Filter
from tablewire.firmware_bridge.factory.records.shared import SharedRecords

pytestmark = pytest.mark.slow

# It prints each record's id once the record is saved, until its input is closed.
STATION = """
import select, sys
from pathlib import Path
from support.records import a_record
from tablewire.firmware_bridge.factory.records import Records
records = Records(Path(sys.argv[1]), sys.argv[2])
while not select.select([sys.stdin], [], [], 0.25)[0]:
    records.add(record := a_record(station=Path(sys.argv[1]).name))
    print(record.id, flush=True)
records.close()
"""


def found(folder, url=None, **filters):
    with closing(Records(folder, url)) as records:
        return list(records.find(**filters))


def start_station(folder, url):
    env = os.environ | {"PYTHONPATH": str(Path(support.records.__file__).parent.parent)}
    command = [sys.executable, "-c", STATION, folder, url]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(command, env=env, text=True, **pipes)


def test_eight_stations_lose_and_double_nothing_when_the_server_and_one_die(server, tmp_path):
    folders, office = [tmp_path / f"s{number}" for number in range(8)], tmp_path / "office"
    stations = [start_station(folder, server.url) for folder in folders]
    saved, deadline = set(), time.monotonic() + 300

    def all_go_on():
        """Each saves more records than it had when this was called."""
        for folder, station in zip(folders, stations, strict=True):
            wanted = len(found(folder)) + 3
            while len(found(folder)) < wanted:
                assert station.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)

    def all_catch_up():
        """What is saved by now reaches the server, with nobody's help."""
        wanted = {each.id for folder in folders for each in found(folder)}
        while wanted - {each.id for each in found(office, server.url)}:
            assert time.monotonic() < deadline
            time.sleep(0.2)

    try:
        all_go_on()
        all_catch_up()
        server.crash()
        all_go_on()
        server.start()
        stations[0].kill()
        saved.update(stations[0].communicate()[0].split())
        stations[0] = start_station(folders[0], server.url)
        all_go_on()
        all_catch_up()
        for station in stations:
            saved.update(station.communicate(timeout=30)[0].split())
    finally:
        for station in stations:
            station.kill()
    for folder in folders:
        assert Commands(folder).json("qa", "send", "--database", server.url)[0]["unsent"] == 0
    local = sorted((each for folder in folders for each in found(folder)), key=lambda r: r.id)
    assert found(office, server.url) == local
    assert len(saved) >= 8 * 9
    assert saved <= {each.id for each in local}


def test_a_cloned_card_with_unsent_records_doubles_nothing(server, tmp_path):
    with closing(Records(tmp_path / "card")) as records:
        records.add_many(a_record() for _ in range(150))
    shutil.copytree(tmp_path / "card", tmp_path / "clone")
    for name in "card", "clone":
        sent = Commands(tmp_path / name).json("qa", "send", "--database", server.url)
        assert sent == [{"sent": 150, "unsent": 0}]
    assert len(found(tmp_path / "office", server.url)) == 150


def test_a_pass_at_another_station_is_found(server, tmp_path):
    words = "qa", "run", "--unit", "console", "--serial", "é7", "--sim", "--database", server.url
    Commands(tmp_path / "a")(*words, "--station", "A")
    assert "already passed at A" in Commands(tmp_path / "b")(*words, "--station", "B").stderr
    assert found(tmp_path, server.url) == []
    at_a = list(SharedRecords(server.url).find(Filter(station="A", since="2000")))
    assert at_a == found(tmp_path / "a", simulated=True)


def test_a_newer_schema_is_left_alone(server, cli):
    with psycopg.connect(server.url) as db:
        db.execute("CREATE TABLE tablewire_format AS SELECT 2 AS version")
    with closing(Records(cli.data_dir)) as records:
        records.add(a_record())
    result = cli("qa", "send", "--database", server.url)
    assert (result.exit_code, result.stdout) == (1, "0 sent, 1 unsent.\n")
    assert "Upgrade tablewire" in result.stderr

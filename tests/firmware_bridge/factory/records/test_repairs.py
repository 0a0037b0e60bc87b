"""How repairs are stored, and how they travel."""

import json
from contextlib import closing

import pytest

from support.commands import Commands
from support.pages import wait_until
from support.records import tamper
from support.repairs import a_failure, repaired, store
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.records.local import LocalRecords
from tablewire.firmware_bridge.factory.records.repairs import repair_of, withdrawal_of
from tablewire.firmware_bridge.factory.records.rows import Filter
from tablewire.firmware_bridge.factory.records.shared import SharedRecords
from tablewire.firmware_bridge.factory.repair.bench import RepairBench

EARLY = a_failure("A ", lot="L1", station="one")
LATE = a_failure("B", lot="L2", station="two", started="2026-03-01T00:00:00.000Z", simulated=True)
REPAIRS = repair_of(EARLY, "button"), repair_of(LATE, "")
MISTAKE = repair_of(EARLY, "buzzer")


def add_repairs(data_dir):
    with closing(LocalRecords(data_dir)) as local:
        local.add_repairs([withdrawal_of(MISTAKE), *REPAIRS, MISTAKE])


def check_filters(records):
    assert set(records.repairs(Filter())) == set(REPAIRS)
    for wanted in Filter(serial=" A"), Filter(until="2026-02"), Filter(simulated=False):
        assert list(records.repairs(wanted)) == [REPAIRS[0]]
    for wanted in Filter(lot="L2"), Filter(station="two"), Filter(since="2026-02"):
        assert list(records.repairs(wanted)) == [REPAIRS[1]]


def test_repairs_are_filtered_by_their_test_even_where_it_is_not_stored(tmp_path):
    add_repairs(tmp_path)
    check_filters(LocalRecords(tmp_path))


def test_a_repair_restarts_the_count_of_failures_until_it_is_withdrawn(tmp_path):
    tests = [a_failure(started=f"2026-01-0{day}T00:00:00.000Z") for day in (1, 2, 3)]
    repair = repair_of(tests[1], "button")
    with closing(Records(tmp_path)) as records:
        records.add_many(tests)
        for entries, count in ([], 3), ([repair], 1), ([withdrawal_of(repair)], 3):
            records.add_repairs(entries)
            assert records.history("0042", simulated=False).failures_in_a_row == count


def test_repairs_travel_on_a_stick(cli, tmp_path_factory):
    stick, office = tmp_path_factory.mktemp("stick"), Commands(tmp_path_factory.mktemp("office"))
    add_repairs(cli.data_dir)
    assert cli.json("qa", "send", "--to", stick) == [{"sent": 4, "unsent": 0}]
    assert office.json("qa", "take", stick) == [{"taken": 4, "known": 0}]
    check_filters(LocalRecords(office.data_dir))

    fields = json.loads(next(stick.iterdir()).read_text())
    changes = {"format": 2}, {"at": "noon"}, {"part": 7}, {"record": ""}, {"lot": "\0"}
    for number, change in enumerate(changes):
        (stick / f"bad{number}.repair.json").write_text(json.dumps(fields | change))
    result = office("qa", "take", stick)
    assert (result.exit_code, result.stdout) == (2, "0 taken in, 4 known already.\n")
    assert all(f"bad{number}.repair.json" in result.stderr for number in range(len(changes)))


@pytest.mark.slow
def test_a_damaged_repair_is_named_and_holds_up_no_other(cli, server, tmp_path_factory):
    add_repairs(cli.data_dir)
    tamper(cli.data_dir, "UPDATE repairs SET body = '{' WHERE id = ?", MISTAKE.id)
    shared = SharedRecords(server.url)
    assert list(shared.repairs(Filter())) == []

    result = cli("qa", "send", "--database", server.url)
    assert (result.stdout, MISTAKE.id in result.stderr) == ("3 sent, 1 unsent.\n", True)
    check_filters(shared)
    stick = tmp_path_factory.mktemp("stick")
    assert cli.json("qa", "send", "--to", stick) == [{"sent": 1, "unsent": 0}]
    assert [each.name for each in stick.iterdir()] == [f"A_{MISTAKE.id}.qa.damaged"]


@pytest.mark.slow
def test_a_test_that_is_only_in_postgresql_is_repaired_during_an_outage(cli, server, tmp_path):
    shared, bench = ("--database", server.url), Commands(tmp_path / "bench")
    store(cli.data_dir, failure := a_failure())
    cli("qa", "send", *shared)
    with closing(Records(bench.data_dir, server.url)) as records:
        place = RepairBench(records, "R7", simulated=False)
        place.scan("0042")
        server.crash()
        place.enter("+1", failure.id)
        wait_until(lambda: records.last_error)
        assert records.unsent() == 1
    result = bench("qa", "repair", "--serial", "0042", *shared)
    assert (result.exit_code, "Cannot look up 0042" in result.stderr) == (1, True)
    assert repaired(bench.data_dir) == [("0042", "button", "")]

    server.start()
    assert bench.json("qa", "send", *shared) == [{"sent": 1, "unsent": 0}]
    with closing(Records(cli.data_dir, server.url)) as station:
        assert station.history("0042", simulated=False).repaired == {failure.id}
        Commands(tmp_path / "other").json("qa", "repair", "--serial", "0042", "--undo", *shared)
        assert station.history("0042", simulated=False).repaired == set()

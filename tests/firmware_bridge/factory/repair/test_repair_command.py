"""`tablewire qa repair` in a terminal."""

from contextlib import closing

import pytest

from support.records import a_record
from support.repairs import a_failure, repaired, store
from tablewire.errors import InputError
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.repair.bench import RepairBench

REPAIR = "qa", "repair"
LATER = "2026-02-01T09:30:00.000Z"


def test_it_shows_the_latest_failure_and_records_each_part(cli):
    latest = a_failure(outcome="aborted", started=LATER)
    store(cli.data_dir, a_failure(), latest)
    shown = cli(*REPAIR, "--serial", " 0042").stdout
    assert "+1 button (GPIO22)" in shown
    assert "It is jammed down." in shown
    assert "FAIL  button  (A)" in shown
    assert repaired(cli.data_dir) == []

    entry = "--found", "expander", "--found", "buzzer", "--note", "Cold joint", "--operator", "R7"
    [printed] = cli.json(*REPAIR, "--serial", "0042", *entry)
    keys = "record", "part", "repairer", "first_suspect", "first_cause"
    assert [tuple(map(each.get, keys)) for each in printed["repairs"]] == [
        (latest.id, part, "R7", "button", "It is jammed down.") for part in ("expander", "buzzer")
    ]
    cli(*REPAIR, "--serial", "0042", "--undo")
    assert repaired(cli.data_dir) == [("0042", "expander", "Cold joint")]


@pytest.mark.slow
def test_a_refusal_names_the_fix_and_records_nothing(cli):
    store(cli.data_dir, a_failure(), a_record("GOOD"), a_failure("TWIN", simulated=True))
    refusals = {
        ("0042", "--found", "button", "--found", "buzer"): "Did you mean buzzer?",
        ("0042", "--found", "zzz"): "Its parts are button, expander, buzzer.",
        ("0042", "--found", ""): "give --no-fault",
        ("0042", "--found", "button", "--no-fault"): "exactly one",
        ("0042", "--note", "Cold joint"): "exactly one",
        ("0042", "--no-fault", "--note", "x" * 501): "at most 500",
        ("0042", "--undo"): "no repair of 0042 to undo",
        ("0042", "--simulated"): "Leave out --simulated",
        ("TWIN", "--no-fault"): "Add --simulated",
        ("GOOD", "--no-fault"): "No test of GOOD found a fault",
        ("0043", "--no-fault"): "There is no test of 0043",
    }
    for words, fix in refusals.items():
        result = cli(*REPAIR, "--serial", *words)
        assert (result.exit_code, fix in result.stderr) == (2, True), result.stderr
    assert repaired(cli.data_dir) == []


def test_a_serial_that_looks_like_an_answer_is_still_a_serial(cli):
    serials = "0042", "1", "0", "button", "+2"
    store(cli.data_dir, *map(a_failure, serials))
    assert cli.json(*REPAIR, typed="\n".join(serials)) == []
    [entry] = cli.json(*REPAIR, typed="\n".join([*serials, "+1 Bent  leg"]))
    assert (entry["serial"], entry["part"], entry["note"]) == ("+2", "button", "Bent leg")


@pytest.mark.parametrize("scan", ["UNKNOWN", "X" * 300, "A\x1dB"], ids=["new", "long", "noise"])
def test_an_answer_after_a_bad_scan_does_not_reach_the_unit_before(cli, scan):
    store(cli.data_dir, a_failure())
    assert cli.json(*REPAIR, typed=f"0042\n{scan}\n+1\n", status=2) == []
    assert repaired(cli.data_dir) == []


def test_an_entry_is_not_doubled_or_contradicted_but_can_be_undone(cli):
    store(cli.data_dir, a_failure())
    entries = cli.json(*REPAIR, typed="0042\n+\n+01\n+2\n+2\n+0\n+-\n+0\n+buzzer\n", status=2)
    assert [(each["part"], each["withdraws"]) for each in entries] == [
        ("expander", ""),
        ("expander", entries[0]["id"]),
        ("", ""),
    ]
    assert repaired(cli.data_dir) == [("0042", "", "")]


def test_an_answer_about_another_test_is_refused(tmp_path):
    first = a_failure("A")
    store(tmp_path, first, a_failure("B"))
    with closing(Records(tmp_path)) as records:
        bench = RepairBench(records, "", simulated=False)
        bench.scan("A")
        bench.scan("B")
        with pytest.raises(InputError, match="another unit was scanned"):
            bench.enter("+1", first.id)
    assert repaired(tmp_path) == []


def test_an_entry_is_refused_if_the_unit_has_failed_again_since_its_scan(cli):
    store(cli.data_dir, first := a_failure())
    with closing(Records(cli.data_dir)) as records:
        bench = RepairBench(records, "", simulated=False)
        bench.scan("0042")
        records.add(second := a_failure(started=LATER))
        with pytest.raises(InputError, match="has failed again"):
            bench.enter("+1", first.id)
        assert [each.record for each in bench.enter("+1", second.id)] == [second.id]


def test_files_that_a_copy_has_renamed_are_taken_in(cli, tmp_path):
    store(cli.data_dir, a_failure())
    cli(*REPAIR, "--serial", "0042", "--found", "button")
    (stick := tmp_path / "stick").mkdir()
    cli("qa", "send", "--to", stick)
    for file in list(stick.iterdir()):
        file.rename(stick / file.name.upper().replace(".JSON", " (1).JSON"))
    assert cli.json("qa", "take", stick) == [{"taken": 0, "known": 2}]


def test_full_width_keys_are_understood_and_a_note_keeps_its_punctuation(cli):
    store(cli.data_dir, a_failure())
    cli.json(*REPAIR, typed="００４２\n＋１\u3000虚焊，已补焊。\n")  # noqa: RUF001
    assert repaired(cli.data_dir) == [("0042", "button", "虚焊，已补焊。")]  # noqa: RUF001

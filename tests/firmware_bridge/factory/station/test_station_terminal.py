"""`qa station` on a pipe and in a terminal."""

import json
import os
import subprocess
import sys
from contextlib import closing

import pytest

from support.commands import Commands
from support.pages import wait_until
from support.stations import TWO_BUTTONS, recorded
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.testing import twin_seed


@pytest.fixture
def station(tmp_path):
    (tmp_path / "pair.toml").write_text(TWO_BUTTONS)
    return "qa", "station", "--unit", str(tmp_path / "pair.toml"), "--sim"


def test_piped_serials_are_each_another_unit_however_the_lines_end(cli, station):
    lines = cli.json(*station, "--lot", "L7", typed="\ufeff001\r\n\n002\t003")
    passed = {"outcome": "pass", "suspects": [], "attempt": 1}
    assert lines == [{"serial": f"00{n}", **passed} for n in (1, 2, 3)]
    with closing(Records(cli.data_dir)) as records:
        found = [each for each in records.find(simulated=True) if each.lot == "L7"]
    assert len({each.verdict.length_s for each in found}) == 3


def test_a_failure_shows_the_part_the_repair_and_at_last_the_doubt_in_the_fixture(cli, station):
    result = cli(*station, "--fault", "right:open", typed="A1\nA2\nA3\n")
    assert result.exit_code == 1
    assert "[2/2] Press and hold right.\n   left  [right]" in result.stdout
    assert "FAIL  A1  SIMULATED\n1. Repair right (GPIO23)" in result.stdout
    assert result.stdout.count("units in a row failed the same way at right") == 1
    assert result.stdout.endswith("Scan a serial number. (0 unsent)\n")


def test_a_rehearsal_has_some_bad_units_and_the_same_ones_each_time(cli, station, tmp_path):
    serials = "".join(f"A{n}\n" for n in range(12))
    result = cli(*station, "--bad", 40, typed=serials)
    failed = [serial for serial, outcome in recorded(cli.data_dir) if outcome == "fail"]
    assert 1 < len(failed) < 10
    repairs, _, planted = result.stderr.partition("The faults that --bad gave:\n")
    assert [line.split()[0] for line in repairs.splitlines() if "FAIL" in line] == failed
    assert set(failed) <= {line.split()[0] for line in planted.splitlines()}
    assert (
        Commands(tmp_path / "again")(*station, "--bad", 40, typed=serials).stderr == result.stderr
    )


def test_a_bad_unit_that_comes_back_is_repaired_and_leaves_the_list(cli, station):
    result = cli(*station, "--bad", 100, typed="A1\nA2\nA1\n")
    assert recorded(cli.data_dir) == [("A1", "fail"), ("A2", "fail"), ("A1", "pass")]
    assert "Tests: 3 (2 fail, 1 pass).\nTo repair, or to test again:\n  A2  FAIL" in result.stderr
    assert "A1  FAIL" not in result.stderr


def test_a_reject_cannot_be_scanned_until_it_passes(cli, station):
    result = cli(*station, "--fault", "left:open", "--max-attempts", 2, "--json", typed="A1\n" * 3)
    assert [json.loads(each)["attempt"] for each in result.stdout.splitlines()] == [1, 2]
    assert "Failed before: left. Attempt 2" in result.stderr
    assert "A1 was not tested. Send it to repair." in result.stderr
    assert result.exit_code == 2


def test_the_station_says_when_duplicates_are_not_checked(cli, station, tmp_path):
    assert "No shared database" in cli(*station, typed="").stdout
    result = cli(*station, "--database", f"postgresql:///line?host={tmp_path}", typed="A1\n")
    assert "not being checked. Cannot use the shared database" in result.stdout


def test_a_serial_that_has_passed_is_skipped_unless_the_next_line_says_retest(cli, station):
    result = cli(*station, typed="A1\nA1\nA2\nA2\nr\n")
    assert "A1 has already passed" in result.stdout
    assert recorded(cli.data_dir) == [("A1", "pass"), ("A2", "pass"), ("A2", "pass")]


@pytest.mark.parametrize(
    "bad", [b"\x1b[2J", b"A\xff", b"A" * 100_000], ids=["escape", "byte", "long"]
)
def test_a_bad_scan_is_refused_and_the_line_goes_on(cli, station, bad):
    result = cli(*station, typed=bad + b"\nA1\n")
    assert "The serial number" in result.stdout
    assert "\x1b" not in result.stdout
    assert recorded(cli.data_dir) == [("A1", "pass")]


@pytest.mark.parametrize("words", ["--port 1", "--fault nothing:open", "--speed 0", "--speed nan"])
def test_a_bad_option_is_refused_before_any_scan(cli, station, words):
    assert cli(*station, *words.split(), typed="A1\n").exit_code == 2
    assert recorded(cli.data_dir) == []


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_in_a_terminal_tab_ends_a_scan_and_both_abort_and_a_stop_are_recorded(station, tmp_path):
    keyboard, terminal = os.openpty()
    shown = tmp_path / "shown.txt"
    main = "from tablewire.firmware_bridge.cli import main; main()"
    words = [sys.executable, "-c", main, *station, "--speed", "0.01", "--data-dir", tmp_path]
    with shown.open("w") as out, subprocess.Popen(words, stdin=terminal, stdout=out) as process:
        try:
            for seen, typed in ("Scan", b"A1\t"), ("Testing", b"abort\n"), ("ABORTED", b"A2\n"):
                wait_until(lambda seen=seen: seen in shown.read_text())
                os.write(keyboard, typed)
            wait_until(lambda: "Testing A2" in shown.read_text())
        finally:
            process.terminate()
    os.close(keyboard)
    os.close(terminal)
    assert recorded(tmp_path) == [("A1", "aborted"), ("A2", "aborted")]


@pytest.mark.slow
def test_with_install_a_passed_unit_keeps_its_calibration(cli):
    cli("qa", "station", "--unit", "woodpecker", "--sim", "--install", typed="A1\n")
    twin = "--sim", "--seed", twin_seed(0, "A1")
    verify = "qa", "calibration", "verify", "--unit", "woodpecker", "--serial", "A1"
    assert cli(*verify, *twin).exit_code == 0


@pytest.mark.slow
def test_the_summary_and_a_retests_warning_are_in_the_operators_language(cli, station):
    failing = "--fault", "left:open", "--language", "es"
    summary = cli(*station, *failing, typed="A1\nA2\n").stderr
    assert "Pruebas: 2 (" in summary
    assert "Para reparar o volver a probar:\n  A1  " in summary
    assert not {"FAIL", "fail).", "wire", "is"} & set(summary.split())
    retest = cli("qa", "run", *station[2:], "--serial", "A1", "--language", "es").stderr
    assert retest.startswith("Aviso: ")
    assert "Failed before" not in retest

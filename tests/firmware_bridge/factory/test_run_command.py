import json
import queue
import signal
import subprocess
import sys
from contextlib import closing

import pytest

from tablewire.drivers.core.calibration import Instruction
from tablewire.drivers.core.qa.steps import Question, Step
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.core.toy import Toy
from tablewire.errors import HardwareError
from tablewire.firmware_bridge.config.loader import check_unit, load_unit
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.simulated.operator import SimOperator
from tablewire.firmware_bridge.factory.terminal import TerminalOperator
from tablewire.firmware_bridge.factory.testing import Job, test_unit
from tablewire.firmware_bridge.runtime.selftest.runner import Operator, PlanRunner

BUTTON = '[parts.button]\nkind = "switch"\npin = "GPIO17"\n'
ON_A_TWIN = """
import signal, sys
from tablewire.drivers.hal import real
from tablewire.firmware_bridge.cli import main
from tablewire.drivers.core.simulation import build_twin
from tablewire.firmware_bridge.config.loader import load_unit
real.RealBackend = lambda library: build_twin(load_unit(sys.argv[4]), live=True)
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
main()
"""


@pytest.fixture
def unit(tmp_path):
    (tmp_path / "toy.toml").write_text(BUTTON)
    return tmp_path / "toy.toml"


@pytest.fixture
def run(unit):
    return "qa", "run", "--unit", str(unit), "--serial", "0042"


def kept(cli):
    with closing(Records(cli.data_dir)) as records:
        return list(records.find(simulated=True))


def test_a_pass_is_recorded_with_who_what_and_the_limits(cli, run):
    who = "--lot", "L7", "--station", "A", "--operator", "12"
    *steps, last = cli.json(*run, "--sim", *who)
    [record] = kept(cli)
    assert [last[key] for key in ("serial", "outcome", "suspects")] == ["0042", "pass", []]
    assert (record.id, record.lot, record.station, record.operator) == (last["id"], "L7", "A", "12")
    assert record.simulated
    assert [each["name"] for each in steps] == [each.name for each in record.verdict.steps]
    [bounce] = (m for s in record.verdict.steps for m in s.measurements if m.name == "bounce")
    assert bounce.high == json.loads(record.unit_file)["parts"]["button"]["max_bounce_ms"]


def test_a_retest_keeps_the_earlier_record_and_says_what_it_found(cli, run):
    last = cli.json(*run, "--sim", "--fault", "button:open", status=1)[-1]
    assert last["findings"][0]["suspects"][0]["where"] == "GPIO17"
    assert last["attempt"] == 1
    assert cli(*run, "--sim").stderr == "Warning: Failed before: button. Attempt 2\n"
    assert "0042 has already passed" in cli(*run, "--sim").stderr
    assert [each.verdict.outcome for each in kept(cli)] == ["fail", "pass", "pass"]


@pytest.mark.parametrize("scanned", ["007aB", "007aB\r", "007aB\t", "007aB\r\n"])
def test_a_serial_is_kept_as_scanned(cli, run, scanned):
    assert cli.json(*run, "--sim", "--serial", scanned)[-1]["serial"] == "007aB"


@pytest.mark.parametrize("scanned", ["", " \r", "1" * 65, "1\x1b[2J", "1\n2", "1\udcff"])
def test_a_bad_serial_is_refused_before_any_test(cli, run, scanned):
    result = cli(*run, "--sim", "--serial", scanned)
    assert (result.exit_code, kept(cli)) == (2, [])
    assert "serial number" in result.stderr


def test_a_serial_is_held_to_an_included_pattern_which_show_keeps(cli, run, unit):
    unit.with_name("line.toml").write_text("[qa]\nserial_pattern = 'W\\d{2}'\n")
    unit.write_text('include = "line.toml"\n' + BUTTON)
    unit.write_text(cli("unit", "show", unit).stdout)
    assert cli(*run, "--sim", "--serial", "W07").exit_code == 0
    assert cli(*run, "--sim", "--serial", "W071").exit_code == 2


@pytest.mark.parametrize("pattern", ["'W('", "7"])
def test_a_broken_pattern_is_a_mistake_of_the_unit_file(unit, pattern):
    unit.write_text(f"[qa]\nserial_pattern = {pattern}\n{BUTTON}")
    [error] = check_unit(str(unit)).errors
    assert "line 2" in error


def test_a_station_without_pins_is_an_error_and_not_a_failed_unit(cli, run, mocker):
    mocker.patch("tablewire.drivers.hal.real.RealBackend", side_effect=HardwareError("No pins"))
    last = cli.json(*run, status=1)[-1]
    assert (last["outcome"], last["suspects"]) == ("error", [])
    assert "No pins" in kept(cli)[0].verdict.reason


@pytest.mark.parametrize("fault", ["far:missing", "bus:hung"])
def test_a_real_unit_whose_chip_never_answers_fails(mocker, fault):
    unit = load_unit("watch-your-step")
    twin = build_twin(unit, faults=[fault])
    mocker.patch("tablewire.drivers.hal.real.RealBackend", return_value=twin)

    class Hands(Operator):
        sim = None

        def on_request(self, run, part, request):
            self.sim = self.sim or SimOperator(run.toy, twin)
            self.sim.on_request(run, part, request)

    record = test_unit(unit, Job("1"), operators=[Hands()], sim=False)
    assert (record.verdict.outcome, record.simulated) == ("fail", False)
    assert record.verdict.suspects[0] == fault.split(":")[0]


def test_a_good_unit_whose_record_cannot_be_saved_is_an_error(cli, run):
    (cli.data_dir / "qa.sqlite3").mkdir(parents=True)
    last = cli.json(*run, "--sim", status=1)[-1]
    assert (last["outcome"], last["id"]) == ("error", None)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="It sends POSIX signals")
@pytest.mark.parametrize("stop", ["EOF", "SIGINT", "SIGTERM", "SIGKILL"])
def test_a_test_that_is_stopped_is_never_a_pass(cli, run, stop):
    command = [sys.executable, "-c", ON_A_TWIN, *run, "--data-dir", cli.data_dir]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as station:
        assert any("Press and hold button" in line for line in station.stdout)
        station.stdin.close() if stop == "EOF" else station.send_signal(getattr(signal, stop))
        status = station.wait(30)
        assert station.stderr.read() == ""
    outcomes = [(each.verdict.outcome, each.simulated) for each in kept(cli)]
    assert (status, outcomes) == ((-9, []) if stop == "SIGKILL" else (1, [("aborted", False)]))


def test_a_person_confirms_types_and_chooses_and_is_asked_again_after_nonsense(unit, capsys):
    keys, answers = queue.SimpleQueue(), []
    typed = iter([["\n"], ["\n", " 4711\r\n"], ["maybe\n", "N\n"]])

    class Fingers(Operator):
        def on_request(self, run, part, request):
            for line in next(typed):
                keys.put(line)

    def ask(probe):
        yield Instruction("Lift the lid.")
        answers.append((yield Question("Which code?")))
        answers.append((yield Question("Is it lit?", ("Yes", "No"))))

    described = load_unit(str(unit))
    with Toy(described, build_twin(described, live=True)) as toy:
        operators = [TerminalOperator(iter(keys.get, None)), Fingers()]
        PlanRunner(toy, [Step("button", "ask", "hands", ask)], operators).run()
    keys.put(None)
    assert answers == ["4711", "No"]
    assert "Is it lit? [Yes/No]" in capsys.readouterr().out


def test_an_outage_keeps_the_pass_and_never_shows_the_password(cli, run, tmp_path, monkeypatch):
    monkeypatch.setenv("TABLEWIRE_DATABASE", f"postgresql://line:s3cret@/qa?host={tmp_path}")
    tested, sent = cli(*run, "--sim"), cli("qa", "send")
    assert (tested.exit_code, sent.exit_code, sent.stdout) == (0, 1, "0 sent, 1 unsent.\n")
    assert "Unsent records: 1" in tested.stderr
    assert "s3cret" not in tested.output + sent.output + repr(kept(cli))


@pytest.mark.parametrize("start", ["mysql://a:s3cret@", "postgresql://a:s3cret%zz@"])
@pytest.mark.parametrize("rest", ["", "s3cret@"])
def test_a_bad_url_is_refused_without_being_quoted(cli, tmp_path, start, rest):
    result = cli("qa", "send", "--database", f"{start}{rest}/qa?host={tmp_path}")
    assert result.exit_code == 2
    assert "s3cret" not in result.output

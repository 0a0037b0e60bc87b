"""The station's logic, over the real runner and records, with steps that only ask."""

import threading
from contextlib import closing

import pytest

from support.pages import wait_until
from support.stations import TWO_BUTTONS
from tablewire.drivers.core.calibration import Instruction
from tablewire.drivers.core.qa.steps import Question, Step
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.core.toy import Toy
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory import testing
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.station import station
from tablewire.firmware_bridge.factory.station.view import keyed
from tablewire.firmware_bridge.runtime.selftest.runner import PlanRunner


def is_lit(probe):
    answer = yield Question("Is it lit?", ("Yes", "No"))
    probe.expect("is lit", answer == "Yes", causes=["It is dark."])


def is_closed(probe):
    yield Instruction("Close the lid.")


def shows_its_code(probe):
    probe.expect("shows", (yield Question("Type the code.", pattern="[A-Z][0-9]")) == "K7")


class Line:
    def __init__(self, unit, records):
        self.unit, self.records = unit, records
        self.step, self.opened = is_lit, threading.Event()
        self.opened.set()
        self.start()

    def start(self, **options):
        self.station = station.Station(
            self.unit,
            lambda job, faces: testing.test_unit(self.unit, job, operators=faces, sim=True),
            self.records,
            station.StationOptions("bench", simulated=True, **options),
        )
        return self.station.view

    def try_twin(self, unit, seed, faults, operators, **_):
        self.opened.wait()
        with Toy(unit, build_twin(unit, live=True)) as toy:
            return PlanRunner(
                toy, [Step("left", "looks right", "hands", self.step)], operators
            ).run()

    def enter(self, *lines):
        """Each as soon as the station waits for one. Returns what it then shows."""
        for line in lines:
            ask = self.station.view.ask
            self.station.enter(line, ask and ask.number)
            self.settle()
        return self.station.view

    def settle(self):
        def waiting():
            view = self.station.view
            return (view.ask or view.phase != "testing") and view

        return wait_until(waiting)

    def outcomes(self):
        return [each.verdict.outcome for each in self.records.find(simulated=True)]


@pytest.fixture
def line(tmp_path, monkeypatch):
    (tmp_path / "pair.toml").write_text(TWO_BUTTONS)
    with closing(Records(tmp_path)) as records:
        made = Line(load_unit(str(tmp_path / "pair.toml")), records)
        monkeypatch.setattr(testing, "try_twin", made.try_twin)
        yield made
        made.station.close()


def test_a_scan_leads_to_the_question_with_its_part_and_then_to_a_recorded_pass(line):
    view = line.enter("007\t")
    assert (view.serial, view.text, view.parts) == ("007", "Is it lit?", ("left",))
    assert (view.step, view.steps) == (1, 1)
    assert line.enter("y").outcome == "pass"
    assert line.outcomes() == ["pass"]


def test_a_failed_step_is_repeated_once_and_then_names_the_repair(line):
    assert "Repeat it once?" in line.enter("A1", "n").text
    view = line.enter("r", "n")
    assert (view.outcome, view.parts) == ("fail", ("left",))
    assert view.findings[0].suspects[0].cause == "It is dark."
    assert line.enter("A1", "n", "r", "y").outcome == "pass"
    assert line.outcomes() == ["fail", "pass"]


@pytest.mark.parametrize(
    ("step", "stray"), [(is_lit, "Y2"), (is_closed, "A2"), (shows_its_code, "A22")]
)
def test_a_serial_scanned_during_a_test_is_no_answer(line, monkeypatch, step, stray):
    monkeypatch.setattr(station, "_SAME_SCAN_S", 1000)
    line.step = step
    asked = line.enter("A1").ask
    view = line.enter(stray, "")  # a scanner that ends with both CR and LF
    assert (view.serial, view.ask) == ("A1", asked)
    assert view.ignored.startswith(f"{stray} was ignored: it is not an answer, and A1 was being")


def test_the_notice_of_an_ignored_scan_stays_until_the_next_unit_but_that_of_a_typo_does_not(line):
    assert line.enter("A1", "x").notice
    done = line.enter("A2", "y")
    assert done.outcome == "pass"
    assert "ignored" not in done.notice
    assert "A2" in done.ignored
    assert not line.enter("A2").ignored


def test_a_line_that_was_begun_in_a_test_starts_no_other(line):
    line.enter("A1", "y")
    line.station.enter("3A2", None, begun_in_test=True)
    assert (line.station.view.serial, line.station.view.phase) == ("A1", "done")
    assert "3A2 was ignored" in line.station.view.ignored


def test_a_retest_says_what_failed_before_and_stops_at_the_limit(line):
    line.start(max_attempts=2)
    assert line.enter("A1", "n", "g").attempt == 1
    view = line.enter("A1")
    assert (view.phase, view.history) == ("testing", "Failed before: left. Attempt 2")
    view = line.enter("n", "g", "A1")
    assert (view.phase, view.outcome) == ("ready", None)
    assert "Send it to repair" in view.notice
    assert [each.attempt for each in line.records.find(simulated=True)] == [1, 2]


@pytest.mark.parametrize(("answers", "attempt"), [((), 1), (("n",), 2), (("n", "r"), 2)])
def test_an_abort_does_not_undo_a_failed_step(line, answers, attempt):
    line.enter("A1", *answers)
    line.station.abort()
    wait_until(lambda: line.station.view.outcome == "aborted")
    assert line.enter("A1", "y").attempt == attempt
    shift = line.station.shift
    assert (shift.tests, shift.units, shift.passed_first) == (2, 1, attempt == 1)


def test_the_steps_show_their_status_as_it_changes(line):
    assert [each.status for each in line.enter("A1").rows] == ["running"]
    (row,) = line.enter("n").rows
    assert (row.status, str(row.measurements[0])) == ("fail", "is lit: no")
    assert [each.status for each in line.enter("r", "y").rows] == ["pass"]


def test_a_new_operator_and_lot_apply_from_the_next_test_and_start_a_new_shift(line):
    line.enter("A1", "y", "A2")
    line.station.set_labels("B7", "L2")
    line.enter("y", "A3", "y")
    labels = [(each.operator, each.lot) for each in line.records.find(simulated=True)]
    assert labels == [("", ""), ("", ""), ("B7", "L2")]
    assert line.station.shift.tests == 1


def test_a_restart_keeps_the_shift_and_the_recent_units(line):
    line.enter("A1", "y", "A2", "n", "g", "A2", "y")
    assert line.start().phase == "ready"
    shift = line.station.shift
    assert (shift.tests, shift.units, shift.passed_first) == (3, 2, 1)
    assert [each.serial for each in shift.recent] == ["A2", "A2", "A1"]


def test_only_a_test_whose_process_is_gone_is_recorded_as_interrupted(line, tmp_path):
    line.enter("A1", "n")
    (journal,) = tmp_path.glob("*.journal")
    wait_until(lambda: journal.read_bytes().count(b"\n") == 2)
    assert line.records.recover_interrupted() == []
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / journal.name).write_bytes(journal.read_bytes() + b'{"id": "torn')
    with closing(Records(tmp_path / "other")) as records:
        (killed,) = records.recover_interrupted()
        assert records.recover_interrupted() == []
    assert (killed.verdict.outcome, killed.verdict.suspects) == ("aborted", ["left"])


def test_a_journal_that_outlives_its_finished_record_changes_nothing(line, tmp_path):
    line.enter("A1")
    (journal,) = tmp_path.glob("*.journal")
    begun = journal.read_bytes()
    line.enter("y")
    journal.write_bytes(begun)
    assert line.start().phase == "ready"
    assert line.outcomes() == ["pass"]
    assert not journal.exists()


def test_enter_confirms_and_a_code_is_typed(line, monkeypatch):
    monkeypatch.setattr(station, "_SAME_SCAN_S", 0)
    line.step = is_closed
    assert line.enter("A1", "").outcome == "pass"
    line.step = shows_its_code
    assert line.enter("A2", "K7").outcome == "pass"


def test_a_late_key_does_not_answer_the_next_question(line):
    first = line.enter("A1").ask
    again = line.enter("n", "r").ask
    line.station.choose("y", first.number)
    assert line.station.view.ask == again


def test_a_serial_that_has_passed_is_tested_again_only_if_the_operator_says_so(line):
    assert "A1 has already passed" in line.enter("A1", "y", "A1").text
    assert line.enter("A1").phase == "retest"
    assert line.enter("s").phase == "ready"
    assert line.enter("A1", "r", "n", "g").outcome == "fail"
    assert line.enter("A1", "A2").serial == "A2"
    assert line.outcomes() == ["pass", "fail"]


def test_a_refused_serial_takes_the_last_pass_off_the_screen(line):
    view = line.enter("A1", "y", "a-2")
    assert (view.phase, view.outcome) == ("ready", None)
    assert "serial_pattern" in view.notice


def test_an_abort_counts_even_before_the_unit_is_open_and_spares_the_next(line):
    line.opened.clear()
    line.station.enter("A1", None)
    line.station.abort()
    line.opened.set()
    wait_until(lambda: line.station.view.outcome)
    line.enter("A2", "y")
    assert line.outcomes() == ["aborted", "pass"]


def test_a_pass_that_cannot_be_saved_is_shown_as_an_error(line, mocker):
    mocker.patch.object(line.records, "add", side_effect=TablewireError("The disk is full."))
    view = line.enter("A1", "y")
    assert view.outcome == "error"
    assert "The disk is full." in view.text


def test_three_different_units_that_fail_alike_put_the_fixture_in_doubt_until_one_passes(line):
    for serial in "A1", "A1", "A1", "A2":
        assert not line.enter(serial, "n", "g").line.fixture
    assert (
        "3 units in a row failed the same way at left (GPIO22)"
        in line.enter("A3", "n", "g").line.fixture
    )
    assert line.enter("A4").line.fixture
    assert not line.enter("y").line.fixture


def test_the_count_of_unsent_records_follows_the_outbox(line, mocker):
    unsent = mocker.patch.object(line.records, "unsent", return_value=4)
    assert line.enter("A1", "y").line.unsent == 4
    unsent.return_value = 0
    line.station.poll_records()
    assert line.station.view.line.unsent == 0


def test_a_count_is_its_own_key_and_like_words_are_numbered():
    assert keyed(("0", "2", "Never")) == {"0": "0", "2": "2", "n": "Never"}
    assert keyed(("Red", "Rose")) == {"1": "Red", "2": "Rose"}


def test_full_width_keys_give_the_same_serial_and_answers(line):
    assert line.enter("Ａ１", "ｙ").outcome == "pass"  # noqa: RUF001
    line.step = shows_its_code
    assert "already passed" in line.enter("A1").text
    assert line.enter("ｒ", "Ｋ７").outcome == "pass"  # noqa: RUF001
    assert [each.serial for each in line.records.find(simulated=True)] == ["A1", "A1"]

import csv
import io
import json
from xml.etree import ElementTree

import pytest
from hypothesis import given, strategies as st

from support.reported import bounce, keep, record
from tablewire.drivers.core.qa.results import StepResult
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.factory.records.local import LocalRecords
from tablewire.firmware_bridge.factory.reports import to_csv, to_junit, to_openhtf


def rows_of(cli, *options, form="csv"):
    result = cli("qa", "export", "--format", form, *options)
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout_bytes.decode("utf-8-sig"))))


def test_csv_has_a_row_a_measurement_and_one_for_a_record_with_none(cli):
    keep(cli, record("0042", bounce(-1.5), bounce(9, "knob")))
    keep(cli, record("序43", outcome="aborted", at="05T10:00"))
    rows = rows_of(cli)
    assert [(r["serial"], r["outcome"], r["part"], r["value"], r["high"]) for r in rows] == [
        ("0042", "fail", "tile", "-1.5", "5.0"),
        ("0042", "fail", "knob", "9.0", "5.0"),
        ("序43", "aborted", "", "", ""),
    ]
    assert rows[0]["serial_label"] == "S/N 0042"
    assert rows[1]["likely_cause"] == "knob (GPIO4): It is worn."
    assert list(rows[1].items())[-1] == ("cause_code", "switch.worn")


def test_csv_tests_has_a_row_a_test(cli):
    cut_short = bounce(9, repeated=True), StepResult("tile", "press", "aborted")
    keep(
        cli,
        record("good", bounce(9, repeated=True), bounce(1)),
        record("bad", bounce(9, "=knob", "-Loose."), bounce(9), at="05T10:00"),
        record("cut short", *cut_short, outcome="aborted", at="05T11:00"),
        record("left", outcome="aborted", at="05T12:00"),
    )
    columns = [
        "outcome",
        "conclusive",
        "findings",
        "failed_steps",
        "first_suspect",
        "cause",
        "cause_code",
    ]
    rows = rows_of(cli, form="csv-tests")
    assert [[row[name] for name in columns] for row in rows] == [
        ["pass", "True", "0", "", "", "", ""],
        ["fail", "True", "2", "'=knob: press, tile: press", "'=knob", "'-Loose.", "switch.worn"],
        ["aborted", "True", "1", "tile: press", "tile", "It is worn.", "switch.worn"],
        ["aborted", "False", "0", "", "", "", ""],
    ]
    assert (rows[0]["serial_label"], rows[0]["length_s"]) == ("S/N good", "30.0")


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        *((f"{sign}1+1", f"'{sign}1+1") for sign in "=+-@"),
        (" =A1", "' =A1"),
        ("a;=A1", "a;'=A1"),
        ("\t=A1\x1b", "\\t=A1\\x1b"),
        ('A-1,"b"', 'A-1,"b"'),
    ],
)
def test_no_text_starts_a_formula(text, cell):
    exported = to_csv.export([record(text, bounce(1, part=text), lot=text, station=text)])
    [row] = csv.DictReader(io.StringIO("".join(exported)))
    assert {row[name] for name in ("serial", "lot", "station", "part")} == {cell}


@given(st.text() | st.sampled_from(["]]>", '"<&', "\x00\x1d", "\ufffe", "\ud800"]))
def test_junit_is_well_formed_whatever_the_text(text):
    tested = record(text, bounce(9, part=text, cause=text), lot=text, station=text)
    [suite] = ElementTree.fromstring("".join(to_junit.export([tested])).encode())
    assert suite.get("failures") == "1"
    assert (suite.get("name") == text) == text.isprintable()


def test_junit_shows_a_problem_for_exactly_the_tests_that_did_not_pass():
    unreached = StepResult("knob", "turn", "not run")
    tests = [
        record("second try", bounce(9, repeated=True), bounce(1)),
        record("worn", bounce(9), unreached),
        record("left", StepResult("knob", "turn", "timeout"), outcome="aborted"),
        record("stopped between steps", bounce(1), unreached, outcome="aborted"),
    ]
    suites = ElementTree.fromstring("".join(to_junit.export(tests)))
    counts = [[int(s.get(n)) for n in ("tests", "failures", "errors", "skipped")] for s in suites]
    assert counts == [[2, 0, 0, 1], [2, 1, 0, 1], [1, 0, 1, 0], [3, 0, 1, 1]]


def test_junit_has_the_elements_and_attributes_that_ants_schema_requires():
    """windyroad/JUnit-Schema, JUnit.xsd"""
    tests = [
        record("worn", bounce(9), bounce(1, "knob"), station=""),
        record("left", StepResult("knob", "turn", "timeout"), outcome="aborted"),
    ]
    worn, left = suites = ElementTree.fromstring("".join(to_junit.export(tests)))
    required = "name package id timestamp hostname tests failures errors time"
    for suite, cases in zip(suites, (2, 1), strict=True):
        tags = [each.tag for each in suite]
        assert tags == ["properties", *["testcase"] * cases, "system-out", "system-err"]
        assert all(suite.get(name) for name in required.split())
    assert [(each.get("id"), each.get("package")) for each in suites] == [
        ("0", tests[0].unit),
        ("1", tests[1].unit),
    ]
    cases = [*worn.iter("testcase"), *left.iter("testcase")]
    inside = [[(each.tag, each.get("type")) for each in case] for case in cases]
    assert inside == [[("failure", "fail")], [], [("error", "timeout")]]
    tile, knob = worn.findtext("system-out").splitlines()
    assert tile.startswith(cases[0].get("name")) and knob.startswith(cases[1].get("name"))


@pytest.mark.parametrize("form", [to_csv, to_junit, to_openhtf])
def test_a_record_is_written_before_the_next_is_read(form):
    records = iter([record("first", bounce(1)), record("second", bounce(1))])
    assert any("first" in text for text in form.export(records))
    assert next(records).serial == "second"


@pytest.mark.parametrize(
    ("options", "serials"),
    [
        ("--since 2026-01-06", "bc"),
        ("--until 2026-01-06", "ab"),
        ("--until 2026-01-06T23:59", "a"),
        ("--since 2026-01-07T08:00+08:00", "c"),
        ("--lot 8", "b"),
        ("--station right", "c"),
        ("--serial a", "a"),
        ("--lot 7 --since 2026-01-06", "c"),
        ("--simulated", "abcd"),
    ],
)
def test_filters_choose_the_records(cli, options, serials):
    keep(
        cli,
        record("a"),
        record("b", at="06T23:59", lot="8"),
        record("c", at="07T00:00", station="right"),
        record("d", at="08T00:00", simulated=True),
    )
    assert "".join(row["serial"] for row in rows_of(cli, *options.split())) == serials


@pytest.mark.parametrize("options", ["--since 31/01/2026", "--since 2026-02-01 --until 2026-01-01"])
def test_a_bad_date_is_refused_before_anything_is_written(cli, options):
    result = cli("qa", "export", "--format", "csv", *options.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert "--since" in result.stderr


def test_a_simulated_run_is_left_out_with_a_word_unless_asked_for(cli):
    cli("qa", "run", "--unit", "console", "--serial", "0042", "--sim")
    assert rows_of(cli) == []
    without = cli("qa", "export", "--format", "openhtf")
    assert without.stdout == ""
    assert "left out: 1" in without.stderr
    line = json.loads(cli("qa", "export", "--format", "openhtf", "--simulated").stdout)
    assert (line["dut_id"], line["metadata"]["simulated"]) == ("0042", True)


@pytest.mark.parametrize("form", ["csv", "csv-tests", "junit", "openhtf"])
def test_out_gets_what_would_be_printed(cli, tmp_path, form):
    keep(cli, record("序43", bounce(1)))
    result = cli("qa", "export", "--format", form, "--out", tmp_path / "out")
    assert (result.exit_code, result.stdout) == (0, "")
    assert (tmp_path / "out").read_bytes() == cli("qa", "export", "--format", form).stdout_bytes


@pytest.mark.parametrize(("name", "status"), [("old.csv", 0), ("toy.toml", 2)])
def test_out_replaces_only_a_file_of_its_format(cli, tmp_path, name, status):
    keep(cli, record("1"))
    (out := tmp_path / name).write_text("before")
    assert cli("qa", "export", "--format", "csv", "--out", out).exit_code == status
    assert (out.read_bytes() == b"before") == bool(status)


def test_out_is_written_while_records_are_read_and_a_failure_keeps_the_old_file(
    cli, tmp_path, mocker
):
    keep(cli, record("1"))
    (folder := tmp_path / "exports").mkdir()
    (out := folder / "all.csv").write_text("before")
    written = []

    def find(*_):
        yield record("1", *[bounce(1)] * 1000)
        written.extend(each.stat().st_size for each in folder.iterdir() if each != out)
        raise TablewireError("The database went away.")

    mocker.patch.object(LocalRecords, "find", find)
    assert cli("qa", "export", "--format", "csv", "--out", out).exit_code == 1
    assert written[0] > 100_000
    assert [(each, each.read_text()) for each in folder.iterdir()] == [(out, "before")]


def test_an_out_that_cannot_be_written_is_bad_input(cli, tmp_path):
    keep(cli, record("1"))
    (tmp_path / "file").touch()
    result = cli("qa", "export", "--format", "csv", "--out", tmp_path / "file" / "a.csv")
    assert result.exit_code == 2
    assert "Cannot write" in result.stderr

"""Which test is a unit's first, in both stores, with today's summaries and with earlier ones."""

from contextlib import closing

import msgspec
import pytest
from msgspec.structs import replace

from support.reported import as_first_release, bounce, keep, record
from tablewire.drivers.core.qa.results import StepResult
from tablewire.firmware_bridge.factory.records.local import LocalRecords
from tablewire.firmware_bridge.factory.records.rows import Filter
from tablewire.firmware_bridge.factory.records.shared import SharedRecords
from tablewire.firmware_bridge.factory.records.summary import read_layout, summary_of

CUT_SHORT = StepResult("tile", "press", "aborted")
WORN = [("tile", "It is worn.")]
LATER = "06T09:00"
LINE = (
    record("aborted", bounce(9), outcome="aborted"),
    record("aborted ", bounce(1), at=LATER),
    record("error", bounce(9), outcome="error"),
    record("no fault", bounce(1), outcome="aborted"),
    record("no fault", bounce(1), at=LATER),
    record("repeat cut short", bounce(9, repeated=True), CUT_SHORT, outcome="aborted"),
    record("repeat cut short", bounce(1), at=LATER),
    record("repeat passed", bounce(9, repeated=True), bounce(1), outcome="aborted"),
    record("worse", bounce(1)),
    record("worse", bounce(9), outcome="aborted", at=LATER),
    record("worse", outcome="aborted", at="07T09:00"),
    replace(record("序" * 64, bounce(1), lot="序" * 64), operator='"序' * 32),
)
# Each unit's first outcome and causes, and whether its latest attempt passed.
FIRSTS = {
    "aborted": ("aborted", WORN, True),
    "error": ("error", WORN, False),
    "no fault": ("pass", [], True),
    "repeat cut short": ("aborted", WORN, True),
    "worse": ("pass", [], False),
    "序" * 64: ("pass", [], True),
}


def check(store):
    rows = list(store.summaries(Filter()))
    firsts = [(r.serial, (r.outcome, r.summary.causes, r.latest.passed)) for r in rows if r.first]
    assert sorted(firsts) == sorted(FIRSTS.items())
    assert sum(each.conclusive for each in rows) == 9
    assert {(r.summary.operator, r.summary.length_s) for r in rows} == {
        ("Ana", 30),
        ('"序' * 32, 30),
    }
    [cut] = [each.summary for each in rows if each.first and each.serial == "repeat cut short"]
    assert [each.name for each in read_layout(cut.layout)] == ["bounce"]
    later = store.summaries(Filter(since="2026-01-06"))
    assert [each.serial for each in later if each.first] == ["no fault"]


@pytest.mark.parametrize("old", [False, True])
def test_a_units_first_test_is_its_first_conclusive_one(cli, old):
    keep(cli, *LINE)
    if old:
        as_first_release(cli.data_dir, LINE)
    with closing(LocalRecords(cli.data_dir)) as local:
        check(local)


@pytest.mark.slow
@pytest.mark.parametrize("old", [False, True])
def test_the_shared_database_finds_the_same_first_tests(cli, server, old):
    keep(cli, *LINE)
    if old:
        as_first_release(cli.data_dir, LINE)
    assert cli("qa", "send", "--database", server.url).exit_code == 0
    check(SharedRecords(server.url))


def test_the_first_release_reads_todays_summary():
    class Gist(msgspec.Struct, array_like=True):
        format: int
        unit: str
        causes: list[tuple[str, str]]
        layout: bytes
        values: bytes

    gist = msgspec.msgpack.decode(summary_of(record("1", bounce(9))), type=Gist)
    assert (gist.format, gist.causes) == (1, WORN)

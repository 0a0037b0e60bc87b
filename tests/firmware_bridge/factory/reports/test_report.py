import re
import tempfile
from contextlib import closing
from html import unescape

import pytest
from msgspec.structs import replace

from support.postgres import Postgres
from support.reported import bounce, keep, record
from tablewire.firmware_bridge.cli.qa._record_options import source_name
from tablewire.firmware_bridge.factory.records.local import LocalRecords
from tablewire.firmware_bridge.factory.records.repairs import repair_of, withdrawal_of
from tablewire.firmware_bridge.factory.reports.tally import median_and_p90

LINE = (
    record("1", bounce(1)),
    record("2", outcome="aborted"),
    record("2", bounce(2), at="05T10:00"),
    record("3", bounce(9), station="right"),
    record("3", bounce(3), at="06T09:00"),
    record("4", bounce(9, cause="Imagined."), simulated=True),
)


@pytest.fixture(autouse=True)
def utc(monkeypatch):
    monkeypatch.setenv("TZ", "UTC")


@pytest.fixture
def no_plots(mocker):
    """They take most of a small report's time."""
    mocker.patch("tablewire.firmware_bridge.factory.reports.page.plots", **{
        f"{name}.return_value": "" for name in ("yield_over_time", "yield_by_station", "histograms")
    })  # fmt: skip


def report(cli, *options):
    out = cli.data_dir.parent / "report.html"
    result = cli("qa", "report", "--out", out, *options)
    assert result.exit_code == 0, result.stderr
    return out.read_text(encoding="utf-8")


def rows(html):
    cells = (re.findall("<td[^>]*>(.*?)</td>", row) for row in re.findall("<tr>(.*?)</tr>", html))
    return [[unescape(each) for each in row] for row in cells]


def test_yield_is_of_each_serials_first_conclusive_test(cli):
    keep(cli, *LINE)
    html = report(cli)
    assert "First-pass yield: 66.66% (2 of 3)." in html
    assert ["left", "2", "0", "100.00%", "100.00%"] in rows(html)
    assert ["right", "1", "1", "0.00%", "100.00%"] in rows(html)
    assert ["2026-01-05 09:00 UTC", "2", "1", "50.00%", "100.00%"] in rows(html)
    assert ["It is worn.", "1", "tile (1)"] in rows(html)
    assert "Simulated runs left out: 1." in html
    assert "Imagined." not in html


@pytest.mark.parametrize(
    "options", [("--since", "2026-01-06"), ("--station", "left", "--serial", 3)]
)
def test_a_filter_does_not_turn_a_retest_into_a_first_pass(cli, tmp_path, options):
    keep(cli, *LINE)
    [line] = cli.json("qa", "report", "--out", tmp_path / "r.html", *options)
    assert (line["tests"], line["units"]) == (1, 0)


def test_a_units_history_has_every_test_and_what_it_measured(cli, no_plots):
    keep(cli, *LINE)
    table = rows(report(cli, "--serial", "3"))
    assert [row[4] for row in table if row[3:4] == ["Ana"]] == ["fail", "pass"]
    assert ["tile: press", "pass", "bounce 3 ms (at most 5)"] in table


def test_like_measurements_are_pooled_and_only_the_latest_failures_get_a_history(cli, no_plots):
    for n in range(60):
        steps = bounce(20, "a", repeated=True), bounce(1 + n % 2, "a"), bounce(6 + n % 2, "b")
        keep(cli, record(f"u{n}", *steps, at=f"05T09:{n:02}"))
    html = report(cli)
    figures = "120", "4", "2.56", "60", "0.13"
    assert ["bounce (press)", "≤ 5 ms", *figures, "b (Cpk -0.99)"] in rows(html)
    assert ["a", "60", "1.5", "0.504", "0", "2.31"] in rows(html)
    assert re.findall("<h3>(.*?)</h3>", html) == [f"u{n}" for n in range(59, 9, -1)]


def test_shorts_between_different_wires_are_one_cause(cli, no_plots):
    for serial, pair in enumerate(("tile1a:shorted-to-tile1b", "tile5a:shorted-to-tile5b")):
        words = "--unit", "watch-your-step", "--serial", serial, "--sim", "--fault", pair
        assert cli("qa", "run", *words).exit_code == 1
    assert "2" in [row[1] for row in rows(report(cli, "--simulated")) if "another part" in str(row)]


def test_a_failure_that_was_aborted_counts_and_rework_gives_the_final_yield(
    cli, no_plots, tmp_path
):
    keep(
        cli,
        record("reworked", bounce(9), outcome="aborted"),
        record("reworked", bounce(1), at="06T09:00"),
        record("scrap", bounce(9), bounce(9, "knob"), lot="8"),
        record("scrap", bounce(9, "knob", "It is loose."), at="06T09:00"),
        record("scrap", outcome="aborted", at="07T09:00"),
        replace(record("good", bounce(1)), operator=""),
        record("good too", bounce(1)),
    )
    [line] = cli.json("qa", "report", "--out", tmp_path / "r.html", "--until", "2026-01-05")
    assert (line["units"], line["passed_first"], line["passed_finally"]) == (4, 2, 3)
    html = report(cli)
    assert "Final yield, after rework: 75.00% (3 of 4)." in html
    assert "tile (2), knob (1): It is worn.\n3 of 3 findings (100%, cumulative 100%)" in html
    for row in (
        ["scrap", "2026-01-06 09:00:00 UTC", "knob: It is loose."],
        ["7", "3", "1", "66.66%", "100.00%"],
        ["8", "1", "1", "0.00%", "0.00%"],
        ["Ana", "3", "2", "33.33%", "66.66%"],
        ["(not given)", "1", "0", "100.00%", "100.00%"],
        ["tile", "4", "2", "50.00%", "100.00%"],
        ["knob", "4", "1", "75.00%", "75.00%"],
    ):
        assert row in rows(html)
    assert "<h3>reworked</h3>" in html


@pytest.mark.parametrize(
    ("values", "worst"),
    [
        ((1, 1, 1), ""),
        ((1, 9, 1), "b (1 outside)"),
        ((9, 1, 9), "2 parts tie (1 outside each): a, c"),
        ((9, 9, 9), "all 3 parts tie (1 outside each)"),
    ],
)
def test_the_worst_part_names_every_tie(cli, no_plots, values, worst):
    keep(cli, record("1", *map(bounce, values, "abc")))
    assert [row[-1] for row in rows(report(cli)) if row[:1] == ["bounce (press)"]] == [worst]


def test_cycle_time_is_measured_at_each_station(cli, no_plots):
    starts = {"left": ("00", "01", "02", "12"), "right": ("00", "03")}
    for station, minutes in starts.items():
        keep(cli, *(record(station + n, at=f"05T09:{n}", station=station) for n in minutes))
    table = rows(report(cli))
    assert ["left", "30.0", "30.0", "60.0", "600.0"] in table
    assert ["All stations", "30.0", "30.0", "120.0", "600.0"] in table
    assert median_and_p90(range(1, 21)) == (10.5, 18)


@pytest.mark.parametrize(
    ("zone", "times", "named", "periods"),
    [
        (
            "Asia/Kathmandu",
            ("01-05T09:14", "01-05T09:15", "01-05T10:14"),
            "Asia/Kathmandu (UTC+05:45)",
            {"2026-01-05 14:00 +0545": "1", "2026-01-05 15:00 +0545": "2"},
        ),
        (
            "America/New_York",
            ("11-01T05:30", "11-01T06:30"),
            "America/New_York (EDT = UTC-04:00, EST = UTC-05:00)",
            {"2026-11-01 01:00 EDT": "1", "2026-11-01 01:00 EST": "1"},
        ),
        (
            "Asia/Kolkata",
            ("01-05T18:29", "01-05T18:30", "01-10T09:00"),
            "Asia/Kolkata (IST = UTC+05:30)",
            {"2026-01-05": "1", "2026-01-06": "1", "2026-01-10": "1"},
        ),
    ],
)
def test_hours_and_days_are_local(cli, no_plots, monkeypatch, zone, times, named, periods):
    monkeypatch.setenv("TZ", zone)
    keep(cli, *(replace(record(each), started=f"2026-{each}:00.000Z") for each in times))
    html = report(cli, "--since", f"2026-{times[0]}")  # which stays UTC
    assert f"Time zone: {named}<" in html
    assert {row[0]: row[1] for row in rows(html) if row and row[0][:5] == "2026-"} == periods


def test_a_mistyped_zone_is_refused(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("TZ", "Asia/Shangai")
    keep(cli, *LINE)
    result = cli("qa", "report", "--out", tmp_path / "r.html")
    assert (result.exit_code, "'Asia/Shangai'" in result.stderr) == (2, True)


def test_it_names_its_products_period_and_source(cli, no_plots):
    keep(cli, *LINE, replace(record("5"), unit="kite"))
    html = report(cli)
    assert "Products: kite, toy<" in html
    assert "Period: 2026-01-05 09:00:00 UTC to 2026-01-06 09:00:00 UTC<" in html
    assert f"Source: {cli.data_dir / 'qa.sqlite3'}" in html


@pytest.mark.slow
@pytest.mark.parametrize("url", ["line:secret@db:5433/toys", "db:5433/toys?password=secret"])
def test_the_source_has_no_password(tmp_path, url):
    named = source_name(tmp_path, f"postgresql://{url}")
    assert named == "the PostgreSQL database toys on db, port 5433"


def test_repairs_show_how_often_the_first_suspect_was_right(cli, no_plots):
    tests = [record(str(n), bounce(9)) for n in range(4)]
    tests.append(record("4", bounce(9, cause="Its wire is shorted to knob's."), lot="8"))
    found = ["knob", "tile"], ["knob"], [""], [], ["tile"]
    repairs = [
        repair_of(test, part, "Swapped it.", "bench 2")
        for test, parts in zip(tests, found, strict=True)
        for part in parts
    ]
    mistake = repair_of(tests[1], "tile")
    keep(cli, *tests)
    with closing(LocalRecords(cli.data_dir)) as local:
        local.add_repairs([*repairs, mistake, withdrawal_of(mistake)])
    html = report(cli)
    assert (
        "right in 50.00% (2 of 4) of the tests that have a repair. No fault was found in 1." in html
    )
    assert ["It is worn.", "33.33% (1 of 3)", "no fault found (1), knob (1)"] in rows(html)
    assert ["Its wire is shorted to another part's.", "100.00% (1 of 1)", ""] in rows(html)
    assert "right in 100.00% (1 of 1)" in report(cli, "--lot", "8")
    history = [row[3:] for row in rows(report(cli, "--serial", "1")) if row[4:5] == ["repair"]]
    assert history == [["bench 2", "repair", "At fault: knob. Swapped it."]]


def test_a_filter_that_matches_nothing_is_no_error(cli):
    keep(cli, *LINE)
    assert "No test matches." in report(cli, "--lot", "none")
    assert cli("qa", "export", "--format", "csv", "--lot", "none").exit_code == 0


@pytest.mark.parametrize(
    ("words", "name"), [(["report"], "r.html"), (["export", "--format", "csv"], "new/r.csv")]
)
def test_a_folder_with_no_records_is_refused_and_nothing_is_made(cli, tmp_path, words, name):
    before = set(tmp_path.rglob("*"))
    result = cli("qa", *words, "--out", tmp_path / name)
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"no factory records in {cli.data_dir}" in result.stderr
    assert set(tmp_path.rglob("*")) == before


def test_a_file_that_is_no_page_is_not_overwritten(cli, tmp_path):
    (unit := tmp_path / "toy.toml").write_text("mine")
    assert cli("qa", "report", "--out", unit).exit_code == 2
    assert unit.read_text() == "mine"


@pytest.mark.slow
def test_in_a_browser_users_text_is_text_and_nothing_is_fetched(cli, browser):
    text = "</svg><img src=x> $x^{$ 序"
    keep(cli, record(text, bounce(9, text, text), lot=text, station=text))
    page, requests = browser.new_page(), []
    page.on("request", requests.append)
    page.set_content(report(cli, "--serial", text))
    assert (page.locator("svg").count(), page.locator("img").count(), requests) == (5, 0, [])
    assert page.locator("h3").inner_text() == text
    assert text in page.locator(".bars").inner_text()
    page.close()


@pytest.mark.slow
def test_on_a_phone_and_a_laptop_all_text_is_legible_and_nothing_scrolls_sideways(cli, browser):
    keep(
        cli, *LINE, record("9" * 64, bounce(9, "tile9b"), bounce(9), lot="L" * 64, station="s" * 64)
    )
    page = browser.new_page()
    page.set_content(report(cli))
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    overflowing = """[...document.querySelectorAll('html, .table')]
        .filter(each => each.scrollWidth > each.clientWidth).map(each => each.innerText)"""
    sizes = """[...document.querySelectorAll('svg text')].filter(each => each.checkVisibility())
        .map(each => parseFloat(getComputedStyle(each).fontSize)
            * Math.hypot(each.getScreenCTM().a, each.getScreenCTM().b))"""
    for width in 360, 1366:
        page.set_viewport_size({"width": width, "height": 768})
        assert page.evaluate(overflowing) == []
        assert min(page.evaluate(sizes)) >= 11
    page.close()


@pytest.mark.slow
def test_the_shared_database_reads_like_the_stations_own_and_reading_sends_nothing(cli):
    keep(cli, *LINE)
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(folder)
        shared, export = ("--database", server.url), ("qa", "export", "--format", "csv")
        server.start()
        try:
            assert "No test matches." in report(cli, *shared)
            assert cli("qa", "send", *shared).exit_code == 0
            assert rows(report(cli, *shared)) == rows(report(cli))
            there, here = (cli(*export, *each).stdout.splitlines() for each in (shared, ()))
            assert sorted(there) == sorted(here)
        finally:
            server.crash()

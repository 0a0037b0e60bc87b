"""The station's page in a real browser, against the real command."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from support.pages import AS_ON_A_NETWORK, wait_until
from support.stations import TWO_BUTTONS, page_station, recorded, scan

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)

BEEPER = 'format = 1\nname = "beeper"\n[parts.buzzer]\nkind = "buzzer"\npin = "GPIO18"\n'
THREE_BEEPS_AS_ON_HARDWARE = """
from tablewire.drivers.hal import real
from tablewire.drivers.parts.buzzer import checks
from tablewire.drivers.core.simulation import build_twin
from tablewire.firmware_bridge.config.loader import load_unit
real.RealBackend = lambda library: build_twin(load_unit({unit!r}), live=True)
checks.COUNTS = ("3",)
"""


@pytest.fixture
def pair(tmp_path):
    (tmp_path / "pair.toml").write_text(TWO_BUTTONS)
    return "--unit", tmp_path / "pair.toml", "--sim"


@contextmanager
def opened(browser, running, **options):
    errors = []
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(running.url)
        expect(page.locator("#unsent")).to_have_text("0 unsent")
        yield page
    assert not errors


def test_a_unit_passes_with_the_page_closed_and_a_second_scan_is_warned_of(browser, pair):
    with page_station(*pair, "--speed", 2) as running:
        with opened(browser, running) as page:
            expect(page.get_by_text("SIMULATED")).to_be_visible()
            page.locator("#text").click()
            scan(page, "0042", "Tab")
            expect(page.locator("#serial")).to_have_text("0042")
        wait_until(lambda: recorded(running.data_dir))
        with opened(browser, running) as page:
            expect(page.locator("#verdict")).to_contain_text("PASS")
            scan(page, "0042")
            expect(page.locator("#text")).to_contain_text("0042 has already passed")
            expect(page.locator("#verdict")).to_be_hidden()
            page.get_by_role("button", name="Retest").click()
            expect(page.locator("#verdict")).to_contain_text("PASS")
            expect(page.locator("#entry")).to_be_focused()
        assert recorded(running.data_dir) == [("0042", "pass")] * 2


def test_failures_mark_the_part_and_then_the_fixture_on_a_page_that_needs_its_token(browser, pair):
    words = *pair, "--speed", 1000, "--fault", "right:open"
    with page_station(*words, prelude=AS_ON_A_NETWORK) as running, opened(browser, running) as page:
        assert page.request.get(running.url.partition("?")[0]).status == 403
        for serial in "A1", "A2", "A3":
            expect(page.locator("#fixture")).to_be_hidden()
            scan(page, serial)
            expect(page.locator("#serial")).to_have_text(serial)
            expect(page.locator("#verdict")).to_contain_text("FAIL")
        expect(page.locator("#repairs")).to_contain_text("Repair right (GPIO23)")
        expect(page.locator("figure.marked")).to_have_text("right")
        expect(page.locator("#fixture")).to_contain_text("3 units in a row")


def test_a_question_outlives_the_server_and_takes_a_key_but_no_scan(browser, tmp_path):
    unit = tmp_path / "beeper.toml"
    unit.write_text(BEEPER)
    prelude = THREE_BEEPS_AS_ON_HARDWARE.format(unit=str(unit))
    with page_station("--unit", unit, prelude=prelude) as running, opened(browser, running) as page:
        expect(page.get_by_text("SIMULATED")).to_be_hidden()
        scan(page, "A1")
        expect(page.locator("#text")).to_have_text("How many beeps?")
        expect(page.locator("figure.marked")).to_have_text("buzzer")
        running.restart_server()
        expect(page.locator("#link")).to_be_visible()
        expect(page.locator("#link")).to_be_hidden()
        page.keyboard.type("3001", delay=300)
        page.keyboard.press("Enter")
        expect(page.locator("#ignored")).to_contain_text(
            "3001 was ignored: it is not an answer, and A1"
        )
        expect(page.locator("#text")).to_have_text("How many beeps?")
        scan(page, "3")
        expect(page.locator("#verdict")).to_contain_text("PASS")

        expect(page.locator("#ignored")).to_contain_text("3001")
        scan(page, "A2")
        expect(page.locator("#abort")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.locator("#verdict")).to_contain_text("ABORTED")
        assert recorded(running.data_dir) == [("A1", "pass"), ("A2", "aborted")]


def passed(page, serial):
    expect(page.locator("#serial")).to_have_text(serial)
    expect(page.locator("#verdict")).to_contain_text("PASS")


def test_no_key_of_a_serial_is_a_command_however_and_whenever_it_is_typed(browser, pair):
    with page_station(*pair, "--speed", 3) as running, opened(browser, running) as page:
        scan(page, "A1")
        passed(page, "A1")
        for serial in "SN1", "R2":
            scan(page, "A1")
            expect(page.locator("#text")).to_contain_text("already passed")
            page.keyboard.type(serial, delay=400)
            page.keyboard.press("Enter")
            passed(page, serial)

        scan(page, "A3")
        page.wait_for_selector("[data-phase=testing]")
        page.keyboard.type("SN")
        passed(page, "A3")
        scan(page, "4")
        expect(page.locator("#ignored")).to_contain_text(
            "SN4 was ignored: it is not an answer, and A3"
        )
        assert [serial for serial, _ in recorded(running.data_dir)] == ["A1", "SN1", "R2", "A3"]

        page.keyboard.type("S")
        page.wait_for_timeout(600)
        page.evaluate("[...'A55'].forEach((key) => document.execCommand('insertText', false, key))")
        page.keyboard.press("Enter")
        expect(page.locator("#notice")).to_contain_text("before the scan, which gave SA55")
        expect(page.locator("#verdict")).to_be_hidden()


def test_a_lost_database_and_then_a_killed_station_are_both_shown(browser, pair, tmp_path):
    words = *pair, "--database", f"postgresql:///line?host={tmp_path}"
    with page_station(*words, "--speed", 0.01) as running, opened(browser, running) as page:
        expect(page.locator("#unchecked")).to_contain_text("Cannot use the shared database")
        scan(page, "A1")
        expect(page.locator("#steps li").first).to_be_visible()
        running.process.kill()
        running.process.wait()
        expect(page.locator("#link")).to_contain_text("no link")
        running.start()
        page.goto(running.url)
        expect(page.locator("#verdict")).to_contain_text("INTERRUPTED")
        expect(page.locator("#serial")).to_have_text("A1")
        assert recorded(running.data_dir) == [("A1", "aborted")]


WATCH_SOUND_AND_PRINTER = """
window.pitches = [];
const set = AudioParam.prototype.setValueAtTime;
AudioParam.prototype.setValueAtTime = function (hz, s) { pitches.push(hz); set.call(this, hz, s) };
window.print = () => { window.printed = document.querySelector("#ticket").textContent };
0
"""


def test_a_shift_with_five_faults_needs_no_mouse(browser):
    faults = [f"--fault=tile{n}a:open" for n in range(1, 10, 2)]
    words = "--unit", "watch-your-step", "--sim", "--speed", 1000, *faults
    laptop = {"width": 1366, "height": 768}
    with page_station(*words) as running, opened(browser, running, viewport=laptop) as page:
        page.evaluate(WATCH_SOUND_AND_PRINTER)
        page.keyboard.press("F4")
        scan(page, "<b>7")
        scan(page, "L2")
        expect(page.locator("#settings")).to_be_visible()
        page.keyboard.press("F4")
        expect(page.locator("#labels")).to_have_text("Operator: <b>7 · Lot: L2")
        scan(page, "W1")
        expect(page.locator("#verdict")).to_contain_text("FAIL")
        expect(page.locator("#yield")).to_have_text("0% (0/1)")
        expect(page.locator("#steps [data-status=fail]")).to_have_count(5)
        expect(page.locator("#steps")).to_contain_text("ms (at most 18)")
        assert page.evaluate("pitches[0]") == 220

        last_line = page.locator("#repairs p").last
        expect(last_line).to_be_in_viewport(ratio=0.9)
        page.set_viewport_size({"width": 800, "height": 480})
        expect(page.locator("#more")).to_be_visible()
        page.keyboard.press("PageDown")
        page.keyboard.press("PageDown")
        expect(last_line).to_be_in_viewport(ratio=0.9)
        expect(page.locator("#serial")).to_be_in_viewport()

        scan(page, "W1")
        expect(page.locator("#history")).to_contain_text("tile9a. Attempt 2")
        page.keyboard.press("Escape")
        expect(page.locator("#recent button")).to_have_count(2)
        for attempt in "21":
            page.keyboard.press("F3")
            expect(page.locator("#record")).to_contain_text(f"Attempt{attempt}")
        page.keyboard.press("F8")
        ticket = wait_until(lambda: page.evaluate("window.printed"))
        assert all(each in ticket for each in ("FAIL W1", "L2", "Repair tile9a (far.GPA6)"))

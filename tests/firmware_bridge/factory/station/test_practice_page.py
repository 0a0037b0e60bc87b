"""A person tests a simulated unit in a real browser, from what the page draws and plays."""

from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect

from support.pages import wait_until
from support.stations import page_station, scan
from tablewire.drivers.core.readback import read_screen
from tablewire.firmware_bridge.factory.records import Records

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)

SCREEN = '[parts.screen]\nkind = "ssd1306"\naddress = 0x3C\n'
BUZZER = '[parts.buzzer]\nkind = "buzzer"\npin = "GPIO18"\n'
BUTTONS = """
[parts.left]
kind = "switch"
pin = "GPIO22"
[parts.right]
kind = "switch"
pin = "GPIO23"
"""
IMPATIENT = """
from tablewire.firmware_bridge.runtime.selftest import runner
runner.ANSWER_TIMEOUT_US = 1_500_000
"""
# Counts each time that the page turns its tone up from silence.
EAR = """
window.beeps = 0;
let loud = false;
const setTarget = AudioParam.prototype.setTargetAtTime;
AudioParam.prototype.setTargetAtTime = function (level, ...rest) {
  window.beeps += level > 0 && !loud;
  loud = level > 0;
  return setTarget.call(this, level, ...rest);
};
"""
# Counts each time that a part lights up.
EYE = """node => {
  window.flashes = 0;
  new MutationObserver((changes) => {
    window.flashes += changes.filter(({ oldValue }) => /\\blit\\b/.test(oldValue)).length;
  }).observe(node, { attributeFilter: ["class"], attributeOldValue: true });
}"""
LIT_PIXELS = """canvas => [...canvas.getContext("2d").getImageData(0, 0, 128, 64).data]
  .filter((_, at) => at % 4 === 3).map((alpha) => (alpha ? "#" : " ")).join("")"""


@pytest.fixture
def practise(browser, tmp_path):
    @contextmanager
    def opened(parts, *words, prelude=""):
        unit, errors = tmp_path / "toy.toml", []
        unit.write_text(f'format = 1\nname = "toy"\n{parts}')
        with (
            page_station("--unit", unit, "--sim", "--practice", *words, prelude=prelude) as running,
            browser.new_context() as context,
        ):
            page = context.new_page()
            page.on("pageerror", lambda error: errors.append(error))
            page.add_init_script(EAR)
            page.goto(running.url)
            expect(page.locator("#perform")).to_contain_text("Do it for me")  # it is connected
            scan(page, "A1")
            yield page, running
        assert not errors

    return opened


def asked(page, text):
    expect(page.locator("#text")).to_contain_text(text)


def code_on_screen(page):
    lit = page.locator("[data-part=screen] canvas").evaluate(LIT_PIXELS)
    frame = bytes(
        sum((lit[(8 * band + bit) * 128 + x] == "#") << bit for bit in range(8))
        for band in range(8)
        for x in range(128)
    )
    return "".join(read_screen(frame).split())


def next_code(page, after=""):
    """The screen is redrawn from the top, so the new code is whole only once it is asked for."""
    wait_until(lambda: code_on_screen(page) not in ("", after))
    asked(page, "Type the 8 digits")
    return code_on_screen(page)


def only_record(running):
    with closing(Records(running.data_dir)) as records:
        (record,) = records.find(simulated=True)
    assert record.simulated
    return record.verdict


def tries(verdict, name):
    return [(each.status, each.repeated) for each in verdict.steps if each.name == name]


def test_a_person_reads_the_code_counts_the_beeps_and_presses_the_buttons(practise):
    with practise(SCREEN + BUZZER + BUTTONS) as (page, running):
        code = next_code(page)
        assert code not in "".join(page.locator("body, #toy").all_inner_texts()).replace(" ", "")
        expect(page.locator("#perform")).to_be_disabled()
        page.locator("[data-part=buzzer]").evaluate(EYE)
        scan(page, code)

        asked(page, "How many beeps?")
        beeps = page.evaluate("beeps")
        assert page.evaluate("flashes") == beeps
        scan(page, str(beeps))

        asked(page, "Press and hold left.")
        page.locator(".part.marked button").hover()
        page.mouse.down()
        asked(page, "Press and hold right.")
        page.mouse.up()
        expect(page.locator("#entry")).to_be_focused()
        expect(page.locator("#perform")).to_be_enabled()
        page.keyboard.press("F2")

        expect(page.locator("#verdict")).to_contain_text("PASS")
        expect(page.locator("#practice")).to_be_hidden()
        assert only_record(running).outcome == "pass"


def test_a_misread_code_is_repeated_and_a_silent_buzzer_fails_the_unit(practise):
    with practise(SCREEN + BUZZER, "--fault", "buzzer:open") as (page, running):
        code = ""
        for _ in range(2):
            code = next_code(page, after=code)
            scan(page, ("2" if code[0] == "1" else "1") + code[1:])
        asked(page, "Repeat it once?")
        scan(page, "r")
        code = next_code(page, after=code)
        page.reload()
        assert next_code(page) == code
        scan(page, code)

        asked(page, "How many beeps?")
        assert page.evaluate("beeps") == 0
        page.get_by_role("button", name="None").click()
        page.get_by_role("button", name="Go on").click()

        expect(page.locator("#verdict")).to_contain_text("FAIL")
        verdict = only_record(running)
        assert tries(verdict, "read a code") == [("fail", True), ("pass", False)]
        assert verdict.suspects == ["buzzer"]


def test_a_question_that_nobody_answers_times_out(practise):
    with practise(SCREEN, prelude=IMPATIENT) as (page, running):
        expect(page.locator("#verdict")).to_contain_text("ABORTED")
        asked(page, "The operator did not answer.")
        verdict = only_record(running)
        assert (verdict.outcome, verdict.reason) == ("aborted", "The operator did not answer.")
        assert tries(verdict, "read a code") == [("timeout", False)]

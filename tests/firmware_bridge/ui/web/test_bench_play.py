"""Playing on the bench in a real browser: dice, resumes, prompts, the pen, touch and sound."""

import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from support import pages, real_on_twin, steady_clock
from support.pages import wait_until

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)

# Measures the sound where it leaves the page: the pitch of the loudest bin, or 0 in silence.
LISTEN = """
window.heard = [];
const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (to) {
  if (to instanceof AudioDestinationNode) {
    const ear = new AnalyserNode(this.context, { smoothingTimeConstant: 0 });
    const bins = new Float32Array(ear.frequencyBinCount);
    connect.call(this, ear);
    setInterval(() => {
      ear.getFloatFrequencyData(bins);
      const peak = Math.max(...bins);
      heard.push(peak > -60 ? (bins.indexOf(peak) * this.context.sampleRate) / ear.fftSize : 0);
    }, 10);
  }
  return connect.call(this, to);
};
"""
HEARD_A_TONE = "heard.some((hz) => hz > 100)"


def bench(*words):
    return pages.bench(*words, "--sim", "--seed", 1, prelude=steady_clock.PRELUDE)


@contextmanager
def opened(browser, running, **options):
    errors = []
    with browser.new_context(viewport={"width": 1366, "height": 820}, **options) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.add_init_script(LISTEN)
        page.goto(running.url)
        expect(page.locator(".part").first).to_be_visible()
        page.get_by_role("button", name="Events", exact=True).dispatch_event("click")
        yield page
    assert not errors


def picture(page, part):
    return page.locator(f"[data-part='{part}'] .picture")


def logged(page, text):
    return page.locator("#events li", has_text=re.compile(text))


def until_it_changes(page, act):
    before = page.text_content("#caption")
    act()
    wait_until(lambda: page.text_content("#caption") != before)


def asked_die(page):
    """Take the knob's first choices until a die is asked for."""
    expect(page.locator("#prompt")).not_to_be_empty()
    while not (die := re.search("Roll the (.+) die", page.text_content("#prompt"))):
        until_it_changes(page, picture(page, "select").click)
    expect(page.locator("#advice")).to_have_text(f"Click tray to throw the {die[1]} die.")
    return die[1]


def test_each_throw_counts_once_or_not_at_all_and_the_throws_go_on_after_a_resume(browser):
    with bench("sealed-with-a-kiss") as running, opened(browser, running) as page:
        tray, cock = picture(page, "tray"), page.get_by_label("tray cock")
        news, rolls = page.locator("#news"), logged(page, "rolled")
        asked_die(page)
        expect(page.locator("#choice")).to_contain_text("push the knob, and the toy does it")
        until_it_changes(page, tray.dblclick)
        expect(rolls).to_contain_text(re.compile(r"thrown \d\.\d s earlier"))
        first = re.search(r"face \d", rolls.text_content())[0]
        asked_die(page)
        cock.click()
        expect(news).to_contain_text("Pick the die up")
        expect(rolls).to_have_count(1)

        running.restart("--resume")
        expect(rolls).to_have_count(0)
        asked_die(page)
        until_it_changes(page, page.get_by_label("tray number").click)
        expect(rolls).to_have_count(1)
        assert first not in rolls.text_content()

        asked_die(page)
        tray.evaluate("(tray, cock) => (tray.click(), cock.click())", cock.element_handle())
        expect(news).to_contain_text("Roll again")
        expect(rolls).to_have_count(1)


def test_a_click_throws_the_die_that_is_asked_for_in_its_own_colour(browser):
    colours = {}
    with bench("sealed-with-a-kiss") as running, opened(browser, running) as page:
        while len(colours) < 2:
            die = asked_die(page)
            until_it_changes(page, picture(page, "tray").click)
            expect(logged(page, "rolled").first).to_contain_text(f"dice {die}")
            colours[die] = page.locator(".die").evaluate("it => it.style.backgroundColor")
    assert len(set(colours.values())) == 2


def test_the_bird_is_asked_for_and_a_resume_keeps_the_spinner_where_it_stopped(browser):
    with bench("woodpecker") as running, opened(browser, running) as page:
        section = page.locator("[data-part=spinner] .text")
        first = section.text_content()
        picture(page, "spinner").click()
        expect(page.locator("#news")).to_contain_text("let the bird go")
        expect(logged(page, "stopped")).to_contain_text(re.compile(r"spun \d\.\d s earlier"))
        expect(page.locator("#advice")).to_contain_text("let the bird go: click landing")
        picture(page, "landing").click()
        expect(page.locator("#caption")).to_contain_text("Who found one")
        expect(page.locator("#advice")).to_be_hidden()
        colour = section.text_content()
        assert colour != first

        running.stop()
        expect(page.locator("#advice")).to_contain_text("The toy has quit")
        expect(page.locator("#state")).to_have_text("Quit")
        running.start("--port", str(running.port), "--resume")

        expect(page.locator("#advice")).to_be_hidden()
        expect(logged(page, "stopped")).to_have_count(0)
        expect(section).to_have_text(colour)


def test_a_new_toy_plays_by_its_files_name_and_says_when_it_sleeps(browser, cli, tmp_path):
    cli("new", tmp_path / "toy")
    with (tmp_path / "toy/game.toml").open("a") as unit:
        unit.write("\n[parts.screen]\nrest_after_s = 2\n")
    with bench(tmp_path / "toy/game") as running, opened(browser, running) as page:
        expect(page.locator("#title")).to_contain_text("Player 1")
        expect(page.locator("#advice")).to_contain_text("asleep")
        wait_until(lambda: picture(page, "look").click() or page.locator("#advice").is_hidden())
    with bench("console") as running, opened(browser, running) as page:
        expect(page.locator("#advice")).to_contain_text("add --game")


def test_a_finger_draws_and_the_frame_holds_the_strokes_of_the_round(browser):
    with bench("trace") as running, opened(browser, running, has_touch=True) as page:
        ink, finger = picture(page, "pen").locator("path"), page.context.new_cdp_session(page)
        expect(page.locator("#advice")).to_contain_text("draw it in the frame")
        for pressed in ("true", "false"):
            picture(page, "look").click(button="right")
            expect(picture(page, "look")).to_have_attribute("aria-pressed", pressed)

        for stroke, y in enumerate((0.3, 0.7), 1):
            box, moves = picture(page, "pen").bounding_box(), logged(page, "pen move")
            for kind, x in ("touchStart", 0.3), ("touchMove", 0.5), ("touchMove", 0.7):
                latest = moves.all_text_contents()[:1]
                point = {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}
                finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
                wait_until(lambda: moves.all_text_contents()[:1] != latest)  # noqa: B023
            finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            expect(logged(page, "pen lift")).to_have_count(stroke)
        expect(page.locator("#advice")).to_contain_text("Now draw")

        page.reload()
        expect(ink).to_have_attribute("d", re.compile("^M[^M]+M[^M]+$"))
        start = re.match(r"M([\d.]+),([\d.]+)", ink.get_attribute("d")).groups()
        assert list(map(float, start)) == pytest.approx([0.3, 0.3], abs=0.08)
        while "Round 2" not in page.text_content("#caption"):
            until_it_changes(page, picture(page, "select").tap)
        expect(ink).to_have_attribute("d", "")


def test_a_tapped_tile_sounds_its_tune_and_the_sound_ends(browser):
    with bench("watch-your-step") as running, opened(browser, running, has_touch=True) as page:
        expect(page.locator("#advice")).to_contain_text("either circle")
        expect(page.locator("#choice")).to_have_text("(or push the knob to choose A)")
        picture(page, "tile1b").tap()
        expect(logged(page, "tile1b release")).to_have_count(1)
        # A busy page can miss a whole tune, so a wrong tile asks for another.
        wait_until(lambda: page.evaluate(HEARD_A_TONE) or picture(page, "tile5a").tap())
        wait_until(lambda: page.evaluate("heard.at(-1) === 0"))


class OnHardware(pages.Bench):
    def __init__(self, args, folder, prelude):
        super().__init__(args, folder, prelude)
        self._program = sys.executable, real_on_twin.__file__, args[0]


def test_on_hardware_a_real_step_plays_and_the_page_cannot(browser, mocker):
    popen = subprocess.Popen
    mocker.patch("subprocess.Popen", lambda *a, **k: popen(*a, stdin=subprocess.PIPE, **k))
    with (
        pages.bench("watch-your-step", "--seed", 1, kind=OnHardware) as running,
        running.process.stdin as toy,
        opened(browser, running) as page,
    ):
        expect(page.locator("#mode")).to_have_text("Hardware monitor")
        expect(page.locator("#prompt")).to_have_text("Step on tile 1")
        before = page.text_content("#news")
        picture(page, "tile1a").click(force=True)
        print("tile1b", file=toy, flush=True)

        expect(logged(page, "tile1b release")).to_have_count(1)
        expect(page.locator("#news")).not_to_have_text(before)
        expect(logged(page, "tile1a")).to_have_count(0)
        expect(page.locator("#advice")).to_be_hidden()

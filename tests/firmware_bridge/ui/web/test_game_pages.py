"""Trace, Tangled, Switch and What % on phones, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from support.pages import bench
from support.phone_pages import dealt, tap, type_line
from tablewire.games.core.match import Match
from tablewire.games.switch import Switch
from tablewire.games.tangled import Tangled

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)


def playing(game, seats, *more, seed=11):
    people = ",".join(["human"] * seats)
    return bench("console", "--sim", "--game", game, "--seats", people, "--seed", seed, *more)


def shows(page, *texts):
    for text in texts:
        expect(page.locator("#panels")).to_contain_text(text)


def drag_finger(page, element, points):
    element.scroll_into_view_if_needed()
    box, touch = element.bounding_box(), page.context.new_cdp_session(page)
    for at, (x, y) in enumerate(points):
        finger = {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}
        kind = "touchMove" if at else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_trace_is_drawn_with_a_finger_and_the_drawer_marks_the_guesses_that_were_kept(phones):
    with playing("trace", 3, "--set", "trail_s=0") as running:
        drawer, second, third, table = phones(running, 3)
        tap(drawer, "Got it")
        drag_finger(
            drawer, drawer.get_by_label("Drawing pad"), [(0.1, 0.2), (0.2, 0.5), (0.3, 0.8)]
        )
        for page in second, table:  # from the right, as through the frame's other side
            line = re.compile(r"^M7\d\.\d [12]\d\.\d.* 5\d\.\d [78]\d\.\d$")
            expect(page.locator("#ink path")).to_have_attribute("d", line)
        drawer.wait_for_timeout(500)  # Chromium may take a tap just after a drag for a fling's end
        tap(drawer, "Done")

        second.get_by_label("Your answer").fill("blorp")
        tap(second, "Written")
        type_line(third, "<b>zib</b>")

        expect(drawer.locator("#question")).to_contain_text("guessed “blorp”")
        expect(second.locator("#asking")).to_be_hidden()
        tap(drawer, "Wrong")
        shows(table, "Player 2 guessed “blorp” ✗ wrong", "Player 3 guessed “<b>zib</b>”")
        tap(drawer, "Right")
        shows(third, "Player 3 guessed “<b>zib</b>” ✓ right")


def test_trace_for_two_has_one_score_and_a_guess_outlasts_a_resume(phones):
    with playing("trace", 2) as running:
        drawer, guesser, table = phones(running, 2)
        shows(table, "Two players always tie", "Shared score: 0")
        tap(drawer, "Got it")
        tap(drawer, "Done")
        type_line(guesser, "blorp")
        shows(table, "“blorp”")

        running.stop()
        with bench("console", "--sim", "--game", "trace", kind=resuming(running)) as again:
            drawer.goto(again.seat_url(0))
            expect(drawer.locator("#question")).to_contain_text("guessed “blorp”")
            tap(drawer, "Right")
            shows(drawer, re.compile("Shared score: [12]"))


def resuming(earlier):
    """A kind of bench that resumes the match in an earlier one's data folder."""
    return lambda args, _, prelude: type(earlier)(
        [*args, "--resume"], earlier.data_dir.parent, prelude
    )


def test_all_see_tangleds_choices_teams_and_scores_and_each_their_die(phones):
    game = Tangled(4)
    asked = next(it for seed in range(50) if (it := dealt(Match(game, seed))).n == 6)
    now = asked.state
    with playing("tangled", 4, seed=asked.seed) as running:
        pages = phones(running, 4)
        for seat in range(4):
            tap(pages[seat], "Go")
            shows(pages[seat], f"{now.rolls[seat].title()} team (yours)")
        tap(pages[0], "Go")

        for page in pages[1:]:
            for choice in asked.turn.moves:
                expect(page.get_by_role("img", name=choice, exact=True)).to_be_visible()
            expect(page.get_by_label(re.compile("(Dot|Blank) team.*: Player"))).to_have_count(2)
            expect(page.locator(".scores b")).to_have_text(["0"] * 4)


def test_a_word_of_switch_is_typed_and_its_first_card_stays_marked(phones):
    for seed in range(200):
        match = dealt(Match(Switch(2), seed))
        if plays := [move for move in match.turn.moves if move.startswith("play")]:
            break
    first, last = map(int, plays[0].split()[1:])
    word = match.state.racks[0][first - 1 : last]
    with playing("switch", 2, seed=seed) as running:
        page, _, table = phones(running, 2)
        expect(page.get_by_label(f"The discard pile: {match.state.discards}")).to_be_visible()
        tap(page, "Word")
        tap(page, re.compile(f"^{first}: "))
        expect(page.locator(".picked")).to_contain_text(word[0])

        tap(page, "Back")
        expect(page.locator("#question")).to_have_text("Word from")
        tap(page, "Type the answer")
        type_line(page, "qqq")
        expect(page.locator("#refusal")).to_contain_text("does not spell QQQ")
        type_line(page, word.lower())

        expect(table.locator("#news")).to_contain_text(f"{word} scores {len(word) ** 2}.")


def test_what_percents_question_guess_and_prediction_stay(phones, tmp_path):
    (deck := tmp_path / "deck.csv").write_text("card,question,answer,source\n1,How wet?,40%,Me\n")
    with playing("what-percent", 3, "--set", f"deck={deck}") as running:
        guesser, second, third, table = phones(running, 3)
        tap(guesser, "Go")
        tap(guesser, "Choose")

        tap(second, "lower")
        shows(second, "How wet?", "Player 1 guessed 50%", "You chose lower.")
        shows(third, "How wet?", "Player 1 guessed 50%", "1 of 2 have chosen.")
        expect(third.locator("#panels")).not_to_contain_text("chose lower")

        tap(third, "higher")
        expect(table.locator("#news")).to_contain_text("40%!")
        shows(table, "How wet?", "Player 1 guessed 50%")

"""The seats' pages and the table's, in a real browser."""

import io
import re

import pytest
import segno
from PIL import Image
from playwright.sync_api import expect

from support.games import played
from support.pages import bench, wait_until
from support.phone_pages import dealt, tap, type_line
from tablewire.firmware_bridge.play.output.tunes import TUNES
from tablewire.games.core import Result
from tablewire.games.core.bots import bot_named
from tablewire.games.core.match import Match
from tablewire.games.qwordle import Qwordle
from tablewire.games.slide_words import SlideWords
from tablewire.games.switch import Switch

SEED = 11  # a short match of Switch that has every sort of move

HAND_OVER = "Let a bot play for me"
HEAR = """
window.pitches = [];
const set = AudioParam.prototype.setValueAtTime;
AudioParam.prototype.setValueAtTime = function (hz, at) {
  pitches.push(hz);
  return set.call(this, hz, at);
};
undefined;
"""
SCREENS = [(320, 568), (568, 320), (768, 1024), (1024, 768), (1920, 1080), (1080, 1920)]

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)


def playing(game, *more, seed=SEED):
    return bench("console", "--sim", "--game", game, "--seed", seed, *more)


def tap_move(page, match, ask, move):
    picks = ()
    for word in move.split():
        prompt = match.prompt(ask, picks)
        label = prompt.label(prompt.choices.index(word))
        expect(page.locator("#question")).to_have_text(prompt.text)
        tap(page, re.compile(f"^{label}: ") if prompt.kind == "cell" else label)
        picks += (word,)


def test_two_phones_play_switch_to_its_end_and_each_shows_its_own_rack(phone):
    match = dealt(Match(Switch(2, target=15), SEED))
    with playing("switch", "--set", "target=15") as running:
        table, heard = phone("about:blank"), []
        table.on("websocket", lambda socket: socket.on("framereceived", heard.append))
        table.goto(running.table_url)
        expect(table.get_by_role("link")).to_have_text(["Player 1", "Player 2"])
        links = [each.get_attribute("href") for each in table.get_by_role("link").all()]
        pages = [phone(each) for each in links]
        expect(table.get_by_role("link")).to_have_count(0)
        loud, muted = pages
        tap(muted, "Mute")
        for page in pages:
            page.evaluate(HEAR)

        while not isinstance(match.turn, Result):
            for page, rack in zip(pages, match.state.racks, strict=True):
                cards = [card.strip("_") for card in rack[:7]]
                expect(page.locator("[aria-label*='Slot ']")).to_have_text(cards)
            ask = match.asks[0]
            expect(pages[1 - ask.seat].locator("main, footer").get_by_role("button")).to_have_text(
                [HAND_OVER]
            )
            move = match.move_by(bot_named(match.game, "speller"), ask)
            tap_move(pages[ask.seat], match, ask, move)
            match = dealt(match.play(ask.seat, move))

        (winner,) = match.turn.winners
        expect(pages[winner].locator("#turn")).to_have_text("You win!")
        expect(table.locator("#turn")).to_have_text(f"Player {winner + 1} wins!")
        assert heard
        assert not any("Slot " in each for each in heard)
        tune = [hz for hz, _ in TUNES["win"]]
        wait_until(lambda: loud.evaluate("pitches")[-len(tune) :] == tune)
        assert muted.evaluate("pitches") == []
        expect(loud.locator("#news")).to_have_text(match.turn.reason)
        expect(loud.locator("#confetti i").first).to_be_attached()
        expect(loud.locator("footer").get_by_role("button")).to_have_count(0)
        tap(loud, "New game")
        tap(loud, "Not yet")
        expect(table.locator(".scores b")).to_have_text([*map(str, match.state.scores)])
        tap(loud, "New game")
        tap(loud, "Start")
        expect(table.locator(".scores b")).to_have_text(["0", "0"])


def test_a_qwordle_tile_is_taken_and_placed_by_tapping_the_boards(phone):
    tile = dealt(Match(Qwordle(2), SEED)).state.board[1]
    with playing("qwordle") as running:
        page, table = phone(running.seat_url(0)), phone(running.table_url)
        page.locator("svg [data-choice=b1]").tap()
        expect(page.locator("svg [data-choice]")).to_have_count(16)
        page.locator("svg [data-choice=c2]").tap()

        for each in page, table:
            expect(each.get_by_label(f"Player 1's c2: {tile}")).to_be_visible()


def test_the_table_and_the_bench_draw_the_code_of_a_seats_address(phone):
    with playing("switch") as running:
        path = phone(running.table_url).locator(".code path").last.get_attribute("d")
        owner = phone(running.url)
        tap(owner, "QR codes")
        expect(owner.locator(".code").last).to_be_visible()
        expect(owner.locator(".code path").last).to_have_attribute("d", path)
        picture = Image.open(io.BytesIO(owner.locator(".code svg").last.screenshot()))
        rows = [*segno.make(running.seat_url(1), micro=False).matrix_iter(border=4)]

    modules = picture.convert("L").resize((len(rows), len(rows)), Image.Resampling.NEAREST)
    assert [level < 128 for level in modules.tobytes()] == [bool(at) for row in rows for at in row]


def test_a_word_is_typed_after_a_step_back_and_a_restart_of_the_server(phone):
    for seed in range(100):
        match = dealt(played(dealt(Match(SlideWords(2), seed)), "white"))
        if lays := [move for move in match.turn.moves if move.startswith("lay")]:
            word = "".join(lays[0].split()[1:])
            break
    with playing("slide-words", seed=seed) as running:
        page = phone(running.seat_url(0))
        for name in "White", "Discard", "Back", "Word":
            tap(page, name)
        type_line(page, "9")
        expect(page.get_by_role("alert")).to_have_text("9 cannot go there.")

        with page.expect_websocket():
            running.restart_server()
        expect(page.locator("body")).to_have_attribute("data-link", "online")
        type_line(page, word.lower())

        expect(page.get_by_label(f"Player 1's board: {word}")).to_be_visible()


def test_markup_in_a_card_stays_text_and_a_number_is_set_on_a_slider(phone, tmp_path):
    question = "What % of <script>alert(1)</script> is <img src=x onerror=alert(2)>?"
    deck = tmp_path / "deck.csv"
    deck.write_text(f"card,question,answer,source\n1,{question},40%,<b>Bold</b>\n")
    with playing("what-percent", "--set", f"deck={deck}") as running:
        pages = [phone(url) for url in (*map(running.seat_url, (0, 1)), running.table_url)]
        tap(pages[0], "Go")
        for page in pages:
            expect(page.locator(".text").first).to_have_text(question)
            expect(page.locator("body script, img")).to_have_count(0)

        pages[0].get_by_role("slider").fill("70")
        tap(pages[0], "+")
        tap(pages[0], "Choose")
        expect(pages[1].locator("#question")).to_have_text("Compared with 71%:")
        tap(pages[1], "lower")

        expect(pages[2].locator("#news")).to_have_text("40%! Chip for P2. Source: <b>Bold</b>.")


def test_the_drawer_alone_sees_the_card_and_a_typed_guess_scores(phone):
    with playing("trace") as running:
        drawer, guesser = (phone(running.seat_url(seat)) for seat in (0, 1))
        card = drawer.locator("#panels .drawing h2").text_content()
        tap(drawer, "Got it")
        wait_until(lambda: "draws" in guesser.locator("#news").text_content())
        expect(guesser.locator("#panels .drawing")).to_have_count(0)
        tap(drawer, "Done")

        type_line(guesser, card)
        tap(drawer, "Right")

        expect(drawer.locator("#news")).to_contain_text("P2 right!")


def test_pages_count_a_turn_down_and_give_a_bot_the_seat_that_was_left(phone, tmp_path):
    (game := tmp_path / "slow.py").write_text(
        "import tablewire as tw\n"
        "class GAME(tw.Game):\n"
        "    id, title, players = 'slow', 'Slow', (2, 2)\n"
        "    turn_seconds = tw.TurnTimer(600)\n"
        "    def start(self): return 0\n"
        "    def turn(self, n): return tw.Ask(n % 2, f'Move {n}?', ('go',), lambda n, _: n + 1)\n"
        "    def view(self, n, seat): return tw.View(())\n"
    )
    with playing(game) as running:
        table = phone(running.table_url)
        expect(table.get_by_role("link")).to_have_count(2)
        links = [each.get_attribute("href") for each in table.get_by_role("link").all()]
        first, second = map(phone, links)
        for page in table, first, second:
            expect(page.get_by_role("timer")).to_have_text(re.compile(r"9:\d\d"))
        second.close()
        tap(first, "Player 2 has left. Let a bot play")
        tap(first, "go")
        expect(first.locator("#question")).to_have_text("Move 2?")
        tap(second := phone(links[1]), "Take my seat back")
        expect(second.locator("main, footer").get_by_role("button")).to_have_text([HAND_OVER])
        tap(first, "go")
        expect(second.locator("#question")).to_have_text("Move 3?")


def test_the_goal_the_score_and_the_rules_are_in_reach_on_every_screen(phone):
    with playing("qwordle") as running:
        for page in phone(running.seat_url(0)), phone(running.table_url):
            for width, height in SCREENS:
                page.set_viewport_size({"width": width, "height": height})
                for part in "#objective", "#turn", ".scores ul", "#show-rules":
                    expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
                expect(page.locator(".picture svg").first).to_be_in_viewport(ratio=0.7)
                assert page.evaluate("document.documentElement.scrollWidth") == width
            tap(page, "Rules")
            expect(page.get_by_role("dialog")).to_contain_text("tile")
            tap(page, "Close")
            expect(page.get_by_role("dialog")).to_be_hidden()

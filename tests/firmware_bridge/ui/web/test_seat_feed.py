import pkgutil
from random import Random

import pytest

import tablewire.games
from support.phones import Phones, without_ticket
from tablewire.drivers.parts.light_pen.model import SimPen
from tablewire.firmware_bridge.play.loading.game_loader import load_game
from tablewire.firmware_bridge.ui.web.feed import FeedContext, Page
from tablewire.firmware_bridge.ui.web.seat_feed import Seats
from tablewire.games.core import Chance, MonteCarlo, Result
from tablewire.games.core.bots import bots_of
from tablewire.games.core.match import Match
from tablewire.games.core.steps import towards

GAMES = [
    module.name.replace("_", "-")
    for module in pkgutil.iter_modules(tablewire.games.__path__)
    if not module.ispkg and not module.name.startswith("_")
]


def make_a_move(phones, random):
    """A quick bot decides, and some seat that is asked taps its way there."""
    match = phones.table.match
    seat = random.choice([each for each in phones.everyone[1:] if phones.prompt(each)])
    if isinstance(match.turn, Chance):
        move = match.drawn()
    else:
        bot = next(b for b in bots_of(match.game).values() if not isinstance(b, MonteCarlo))
        ask = match.turn_of(seat) or match.asks[0]  # Trace's drawer marks another seat's guess
        move = match.move_by(bot, ask)
    picks = ()
    while phones.table.match is match:
        choices = phones.prompt(seat)["choices"]
        picks += (choices[0 if choices == ["go"] else towards(choices, picks, move)],)
        phones.pick(seat, picks[-1])
        assert phones.last(seat, "refused") is None


def hurried(phones):
    """With no screen to draw and no disk to wait for."""
    phones.table.observers[:2] = []
    phones.table.record.saving = False
    return phones


@pytest.mark.slow
@pytest.mark.parametrize("referee", [False, True])
@pytest.mark.parametrize("game", GAMES)
def test_every_game_is_played_to_its_end_from_the_seats_alone(tmp_path, game, referee):
    players = load_game(game).player_counts()[:2][-1]
    phones, random = hurried(Phones(tmp_path, game, players, referee=referee)), Random(1)
    while not phones.last(None)["result"]:
        make_a_move(phones, random)

    assert len(GAMES) == 18
    for seat in phones.everyone:
        assert phones.last(seat)["result"]["winners"] == list(phones.table.match.turn.winners)


@pytest.mark.slow
@pytest.mark.parametrize("game", [g for g in GAMES if "known" in vars(load_game(g))])
def test_no_page_changes_with_the_secrets_of_another_seat(tmp_path, game):
    phones, random, changed = hurried(Phones(tmp_path, game, 3)), Random(1), 0
    record, rules = phones.table.record, phones.table.record.game

    def sights(match, seat):
        record.match = match
        return [without_ticket(phones.join(each).last(each)) for each in (seat, None)]

    while (real := record.match).n < 150 and not isinstance(real.turn, Result):
        for seat in range(3):
            state = rules.imagine(rules.known(real.state, seat), seat, random)
            changed += state != real.state
            other = Match(rules, real.seed, state, real.n)
            other.before, other.seat, other.move = real.before, real.seat, real.move
            assert sights(other, seat) == sights(real, seat)
        make_a_move(phones, random)
    assert changed > 10


def quiz(folder, game, answer, seats=3):
    line = {"question": "How much?", "answer": answer, "source": ""}
    card = [line] if game == "what-percent" else {"type": "Luck", "theme": "", "questions": [line]}
    return Phones(folder, game, seats, deck=[card])


def test_only_the_question_master_has_the_answer_until_all_have_spoken(tmp_path):
    one, other = (quiz(tmp_path / each, "logo-lite", each) for each in ("Oslo", "Lima"))
    for phones in one, other:
        phones.pick(1, "go", "let the toy ask").pick(0, "done")

    assert "Oslo" in str(one.last(1))
    for seat in None, 0, 2:
        assert one.transcript(seat) == other.transcript(seat)
    assert "Oslo" in str(one.pick(2, "done").last(None))


def test_the_true_percentage_and_the_predictions_are_hidden_until_all_are_in(tmp_path):
    one = quiz(tmp_path / "a", "what-percent", 10).pick(0, "go", "50").pick(2, "lower")
    other = quiz(tmp_path / "b", "what-percent", 90).pick(0, "go", "50").pick(2, "higher")

    for seat in None, 0, 1:
        assert one.transcript(seat) == other.transcript(seat)
    same = quiz(tmp_path / "c", "what-percent", 90).pick(0, "go", "50").pick(2, "lower")
    assert one.transcript(2) == same.transcript(2)
    assert "10%" in one.pick(1, "same").last(None)["news"]


def test_steps_and_failed_tries_reach_no_other_page_nor_the_toy(tmp_path):
    phones = Phones(tmp_path, "switch")
    before = phones.transcript(1), phones.transcript(None), phones.wait(200).screen

    phones.pick(0, "take").send(0, phones.answer(0, None, "back")).pick(0, "play", "1", "7")

    assert phones.last(0, "refused")["text"] == "That is not in the list."
    assert (phones.transcript(1), phones.transcript(None), phones.wait(200).screen) == before


def test_a_look_at_the_toy_shows_on_no_page(tmp_path):
    phones = Phones(tmp_path, "switch")
    before = phones.transcript(1), phones.transcript(None)

    phones.parts["look"].press()

    assert "Draw" in phones.wait(300).screen
    assert (phones.transcript(1), phones.transcript(None)) == before


def test_a_move_sent_twice_counts_once(tmp_path):
    phones = Phones(tmp_path, "watch-your-step", seats=("human", "human"), tiles=10)
    message = phones.answer(0, phones.prompt(0)["choices"][0])

    phones.send(0, message).send(0, message)

    assert len(phones.moves) == 1
    assert phones.last(0, "refused")["text"] == "The game has moved on."


def test_a_step_sent_twice_is_not_taken_for_the_next_step(tmp_path):
    phones = Phones(tmp_path, "switch").pick(0, "take")
    message = phones.answer(0, None, "back")

    phones.send(0, message).pick(0, "play").send(0, message)

    assert phones.prompt(0)["text"] == "Word from"


@pytest.mark.parametrize("item", ["Undo", "New game"])
def test_a_move_from_before_an_undo_or_a_new_match_does_not_count(tmp_path, item):
    phones = Phones(tmp_path, "switch")
    late, start = phones.answer(0, "draw"), phones.table.match.n
    phones.table.play(0, "take 1")

    phones.menu(item).send(0, late)

    assert phones.table.match.n == start
    assert phones.pick(0, "draw").table.match.n > start


def test_seats_of_one_round_are_not_refused_because_another_was_first(tmp_path):
    phones = quiz(tmp_path, "what-percent", 10, seats=4).pick(0, "go", "50")
    messages = {seat: phones.answer(seat, "lower") for seat in (3, 1, 2)}

    for seat, message in messages.items():
        phones.send(seat, message)

    assert phones.table.match.state.chips == (0, 1, 1, 1)


def test_the_loser_of_a_race_does_not_answer_the_next_question(tmp_path):
    phones = Phones(tmp_path, "woodpecker").pick(0, "go")
    late = phones.answer(1, "found")

    phones.pick(0, "found").send(1, late)

    assert phones.moves == ["found"]
    assert phones.last(1, "refused")["text"] == "The game has moved on."


def test_neither_the_table_nor_another_seat_can_use_a_ticket(tmp_path):
    phones = Phones(tmp_path, "switch")
    message = phones.answer(0, "draw") | {"seat": 0}

    assert phones.send(None, message).send(1, message).moves == []


@pytest.mark.parametrize("kind", ["pick", "type", "undo", None, ["pick"]])
@pytest.mark.parametrize("text", [None, 6, ["go"], {}, "", "6", "x" * 3000])
def test_a_roll_cannot_be_named_and_nonsense_is_refused(tmp_path, kind, text):
    phones = Phones(tmp_path, "sealed-with-a-kiss")
    before = phones.table.match

    phones.send(0, phones.answer(0, text, kind))

    assert phones.table.match is before
    assert phones.last(0, "refused")


def test_a_typed_line_may_name_a_whole_move(tmp_path):
    assert Phones(tmp_path, "switch").type(0, "  TAKE   3 ").moves == ["take 3"]


def ready_to_spell(folder, row):
    """Slide Words, at a word that the first seat can lay in that row."""
    phones, random = hurried(Phones(folder, "slide-words")), Random(0)
    while True:
        match = phones.table.match
        lays = [move for ask in match.asks if ask.seat == 0 for move in ask.moves if "lay" in move]
        if lays and len(match.state.boards[0]) == row:
            return phones.pick(0, "lay"), match.play(0, lays[0]).state.boards[0][row]
        make_a_move(phones, random)


@pytest.mark.parametrize("row", [0, 1])
def test_a_word_is_typed_whole_and_a_wrong_one_enters_nothing(tmp_path, row):
    phones, word = ready_to_spell(tmp_path, row)
    question = phones.prompt(0)

    phones.type(0, question["choices"][0] + "9")
    assert phones.last(0, "refused")["text"] == "9 cannot go there."
    assert phones.prompt(0)["text"] == question["text"]

    assert phones.type(0, word.lower()).table.match.state.boards[0][row] == word


def guessing(folder):
    return Phones(folder, "trace", 3).pick(0, "seen", "done")


def test_a_typed_guess_is_judged_and_one_that_names_no_card_looks_the_same(tmp_path):
    right, unknown = guessing(tmp_path / "a"), guessing(tmp_path / "b")
    card = right.table.match.state.card
    assert right.prompt(1)["open"]
    assert card not in str(right.transcript(1) + right.transcript(None))

    right.type(1, card.upper())
    unknown.type(1, "a grand piano")

    for seat in None, 0, 2:
        assert right.transcript(seat) == unknown.transcript(seat)
    assert right.last(1) | {"wrote": "a grand piano"} == unknown.last(1)
    assert right.pick(2, "written").prompt(0)["choices"] == ["right"]
    assert unknown.pick(2, "written").prompt(0)["choices"] == ["right", "wrong"]
    assert unknown.last(1)["wrote"] == "a grand piano"
    assert unknown.pick(0, "wrong").last(1)["wrote"] == ""


def test_all_see_the_strokes_as_they_are_made_and_the_drawer_the_card(tmp_path):
    phones = Phones(tmp_path, "trace", unit="trace").pick(0, "seen")

    phones.twin.part("pen", SimPen).trace([[(0.2, 0.5, 0), (0.8, 0.5, 1_000_000)]])
    phones.wait(800)

    for seat in phones.everyone:
        assert len(phones.last(seat, "ink")["drawing"]["strokes"][0]) > 5
        cards = [it["name"] for it in phones.last(seat)["panels"] if it["type"] == "drawing"]
        assert cards == [phones.table.match.state.card] * (seat == 0)


def test_a_code_is_offered_until_its_seat_joins_or_plays_at_the_toy(tmp_path):
    seats = ("human", "human", "speller", "human")
    phones = Phones(tmp_path, "switch", seats=seats, joined=[None])

    def offered():
        return [code["seat"] for code in phones.wait(0).last(None)["codes"]]

    assert offered() == [0, 1, 3]
    phones.join(1).feed.leave(Page("seat/1", 0))
    assert offered() == [0, 3]
    assert "http://" not in str(phones.transcript(1))
    phones.table.play(0, "take 1")
    assert offered() == [3]


def test_a_seat_is_told_of_a_second_page(tmp_path):
    assert Phones(tmp_path, "switch").join(0, number=1).last(0)["pages"] == 2


def test_two_seats_that_ask_for_a_new_game_get_one(tmp_path):
    phones, random = Phones(tmp_path, "watch-your-step", tiles=1), Random(0)
    while not phones.last(None)["result"]:
        make_a_move(phones, random)
    first, second = phones.answer(0, "again"), phones.answer(1, "again")

    phones.send(0, first).send(1, second)

    assert phones.last(None)["result"] is None
    assert len(list(phones.journal.matches())) == 2


def test_a_page_is_told_if_its_seat_or_any_game_is_missing(tmp_path):
    phones, heard = Phones(tmp_path, "switch").join(5), []
    Seats(FeedContext(phones.toy, None, None, lambda _, m: heard.append(m), str)).join(
        Page("table", 0)
    )

    assert "not in the present match" in phones.last(5, "idle")["text"]
    assert heard == [{"type": "idle", "text": "No game is being played."}]

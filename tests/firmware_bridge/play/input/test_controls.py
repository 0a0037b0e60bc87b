import sqlite3

import pytest

from support.toys import SimTable
from tablewire.games.core import Ask, Chance, Game, Prompt, Result, Text, Together, View


@pytest.fixture
def toy(tmp_path):
    return SimTable(tmp_path)


def test_a_whole_match_can_be_played_on_the_console_alone(tmp_path):
    toy = SimTable(tmp_path, unit="console", tiles=1)
    toy.choose("A")
    if "wins" not in toy.screen:
        toy.choose("B")
    assert "wins!" in toy.screen
    assert "Step on tile 1" in toy.choose("What next?").choose("New game").screen


def test_undo_takes_back_a_step_and_does_not_roll_again(toy):
    first = toy.tap("tile1a").lines.copy()
    assert "Move undone." in toy.menu("Undo").screen
    assert toy.tap("tile1a").lines == [*first, {"type": "undo", "to": 0}, *first]


def test_undo_goes_back_over_the_bots_moves_to_the_persons(tmp_path):
    toy = SimTable(tmp_path, seats=("human", "random"), seed=3)
    while toy.table.match.turn.seat == 0:
        before = toy.table.match
        toy.choose("A")
    toy.wait(2000)
    assert toy.lines[-1]["n"] > before.n + 2
    assert toy.menu("Undo").table.match is before


def test_at_the_start_there_is_nothing_to_undo(toy):
    assert "Nothing to undo." in toy.menu("Undo").screen


def test_options_reach_the_next_match(toy):
    toy.menu("Options", "tiles", "4", "Player 2", "memory")
    assert "Player 2: memory" in toy.screen
    toy.choose("Start new game")
    assert toy.lines[-1]["outcome"] == "unfinished"
    setup = toy.journal.setup("m2")
    assert (setup.options, setup.seats) == ({"tiles": 4}, ("human", "memory"))


def test_an_earlier_match_is_resumed_from_the_menu(toy):
    state = toy.tap("tile1a").table.match.state
    toy.menu("New game").menu("Resume", "m1, move 2")
    assert (toy.table.record.id, toy.table.match.state) == ("m1", state)


def test_a_step_counts_while_the_menu_is_open(toy):
    assert toy.tap("menu").tap("tile1a").moves == ["1a"]
    assert "Menu" not in toy.screen


def test_a_referee_asks_what_the_real_shoe_showed(tmp_path):
    toy = SimTable(tmp_path, referee=True)
    assert "Did the poop pop up?" in toy.tap("tile1b").screen
    assert toy.choose("Yes").lines[-1]["move"] == "poop 1b"


def test_an_idle_screen_rests_and_waking_it_chooses_nothing(toy):
    """mklements/OLED_Stats#32"""
    picture = toy.parts["screen"].frame()
    for wake in (lambda: toy.tap("select")), (lambda: toy.turn(1)), (lambda: toy.tap("menu")):
        assert not toy.wait(301_000).parts["screen"].on
        assert wake().parts["screen"].frame() == picture
    assert toy.moves == []
    assert toy.wait(301_000).tap("tile1a").moves == ["1a"]
    assert toy.parts["screen"].on


def fill_disk(toy):
    """SQLite reports a file that may not grow exactly as it does a full disk."""
    db = toy.journal._writer
    db.execute("CREATE TABLE ballast (x)")
    db.execute(f"PRAGMA max_page_count = {db.execute('PRAGMA page_count').fetchone()[0]}")
    with pytest.raises(sqlite3.OperationalError, match="full"):
        for seq in range(-1, -9999, -1):
            db.execute("INSERT INTO entries VALUES (0, ?, '', '')", (seq,))


def test_on_a_full_disk_no_move_is_shown_until_the_players_choose_to_go_on_unsaved(toy):
    fill_disk(toy)
    assert "The disk is full." in toy.tap("tile1a").screen
    assert toy.tap("menu").tap("tile1b").lines == []
    assert toy.choose("Play on unsaved").moves == ["1a"]
    assert "⚠" in toy.screen
    assert list(toy.journal.entries("m1")) == []


def test_trying_again_saves_the_move_once_there_is_room(toy):
    fill_disk(toy)
    toy.tap("tile1a").choose("Try again")
    assert toy.moves == ["1a"]
    assert list(toy.journal.entries("m1")) == toy.lines


class Whispers(Game):
    """Each seat is dealt a word, then both enter a move of two steps, in a race."""

    id, title, players = "whispers", "Whispers", (2, 2)

    def start(self):
        return ()

    def turn(self, said):
        def then(said, move):
            return (*said, move)

        if len(said) < 2:
            return Chance("Deal", (("APPLE",), ("PEAR",))[len(said)], then)
        if len(said) == 2:
            return Ask(0, "Whisper", ("red one", "red two", "blue one"), then, private=True)
        if len(said) == 3:
            return Together([Ask(seat, "Shout", ("hey",), then) for seat in (0, 1)], "Who is it?")
        return Result("tie", (), "Done.")

    def known(self, said, seat):
        return tuple(each if at == seat else "?" for at, each in enumerate(said))

    def view(self, said, seat):
        return View((Text(" ".join(said)),))

    def prompt(self, said, turn, picks):
        if turn.text != "Whisper":
            return super().prompt(said, turn, picks)
        steps = Prompt("Colour", ("red", "blue")), Prompt("Count", ("one", "two")), None
        return steps[len(picks)]


def test_a_secret_shows_only_while_its_player_holds_the_look_button(tmp_path):
    toy = SimTable(tmp_path, Whispers, "console")
    assert "Pass to Player 1. Hold LOOK to see." in toy.screen
    assert "APPLE" not in toy.tap("select").screen
    toy.parts["look"].press()
    assert "APPLE ? Colour" in toy.wait(100).screen
    toy.parts["look"].release()
    assert "APPLE" not in toy.wait(100).screen


def test_a_move_is_entered_in_steps_that_can_be_taken_back_or_refused(tmp_path):
    toy = SimTable(tmp_path, Whispers, "console", seats=("human", "random"))
    assert "not allowed" in toy.choose("blue").choose("two").screen
    toy.choose("blue").tap("menu").choose("red").choose("two")
    assert toy.moves == ["red two"]


def test_a_race_asks_who_was_first(tmp_path):
    toy = SimTable(tmp_path, Whispers, "console")
    toy.parts["look"].press()
    assert "Who is it?" in toy.wait(100).choose("red").choose("one").screen
    assert toy.choose("Player 2").choose("hey").lines[-2]["seat"] == 1

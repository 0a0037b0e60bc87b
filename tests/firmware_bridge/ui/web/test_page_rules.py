"""What the pages of Trace and Switch say and ask beyond the toy's screen."""

import re

import pytest

from support.captures import Recorded
from support.package import ROOT
from support.phones import Phones
from tablewire.firmware_bridge.capture.comparison import ReplayComparison
from tablewire.firmware_bridge.capture.replay import open_capture
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.ui.web.page_rules import page_rules
from tablewire.games.trace import TWO_TIE, Trace


def captions(phones, seat):
    return [each["text"] for each in phones.last(seat)["panels"] if each["type"] == "text"]


def sketch(phones, seat, points, lifted=True):
    return phones.send(
        seat, phones.answer(seat, "", "sketch") | {"points": points, "lifted": lifted}
    )


def test_a_fingers_stroke_is_mirrored_and_fades_until_the_reveal(tmp_path):
    phones = Phones(tmp_path, "trace").pick(0, "seen")

    sketch(phones, 0, [[0.1, 0.5, 40], [0.3, 0.6, 0]], lifted=False)
    assert phones.last(1, "ink")["drawing"]["strokes"] == [[[0.9, 0.5], [0.7, 0.6]]]
    sketch(phones, 0, []).wait(700)
    assert phones.last(1, "ink")["drawing"]["strokes"] == []

    phones.pick(0, "done")
    assert "cannot draw" in sketch(phones, 1, [[0.5, 0.5, 0]]).last(1, "refused")["text"]
    assert len(phones.pick(1, "written").last(None, "ink")["drawing"]["strokes"]) == 1


@pytest.mark.parametrize("points", [None, [[2, 0, 0]], [[0, 0]], [["0", 0, 0]], [[0, 0, -1]]])
def test_a_stroke_that_is_not_points_in_the_frame_is_refused(tmp_path, points):
    phones = sketch(Phones(tmp_path, "trace").pick(0, "seen"), 0, points)
    assert "could not be read" in phones.last(0, "refused")["text"]


def test_a_typed_guess_is_stored_with_its_move_and_goes_with_an_undo(tmp_path):
    phones = Phones(tmp_path, "trace").pick(0, "seen", "done").type(1, "a grand piano")
    record = phones.table.record

    phones.table.switch_to(MatchRecord.resume(record.journal, Trace, record.id))
    assert phones.wait(0).prompt(0)["text"] == "Player 2 guessed “a grand piano”. Is that right?"

    phones.table.undo()
    assert "Player 2 guessed on paper" in captions(phones.wait(0).pick(1, "written"), None)


def test_another_person_marks_the_guesses_at_a_bots_drawing(tmp_path):
    phones = Phones(tmp_path, "trace", seats=("random", "human", "human")).wait(10_000)
    phones.type(1, "one thing").type(2, "another")
    assert phones.prompt(1) is None
    assert "one thing" in phones.prompt(2)["text"]


def test_switch_says_each_piece_of_news_once(tmp_path):
    news = "P1 discards CAT, T on top."
    rules = page_rules(Phones(tmp_path, "switch").table)
    assert rules.news(f"{news} {news} New draw pile.") == f"{news} New draw pile."


def test_the_childrens_games_have_whole_words_in_place_of_the_screens_codes(tmp_path):
    sticks = page_rules(Phones(tmp_path / "a", "pop-stix").table)
    assert sticks.question("Lay RB: no fit") == "Lay the red/blue stick: no fit"
    bugs = page_rules(Phones(tmp_path / "b", "snug-as-a-bug").table)
    news = "Snug under the rug: green heart, number 1, small eyes"
    assert bugs.news("Snug: green ♥1 small") == news


@pytest.mark.parametrize("players", [2, 3])
def test_only_trace_for_two_is_said_to_tie_and_has_one_score(tmp_path, players):
    phones = Phones(tmp_path, "trace", players).pick(0, "seen")
    assert phones.warnings == [TWO_TIE] * (players == 2)
    assert any(it["type"] == "scores" for it in phones.last(None)["panels"]) == (players == 3)


def test_a_capture_replays_a_fingers_strokes(tmp_path):
    with Recorded(tmp_path, "trace") as toy:
        toy.table.play(0, "seen")
        toy.table.sketch([[0.1, 0.2, 30], [0.5, 0.5, 0]], lifted=True)
        toy.wait(100)
    with open_capture(toy.path) as playback:
        playback.table.observers.append(changes := ReplayComparison(playback))
        playback.table.run()
        assert changes.report() == []
        assert playback.table.record.notes[-1]["points"] == [[100, 200, 0], [500, 500, 30]]


def test_the_rules_on_a_page_are_for_a_phone(tmp_path):
    rules = " ".join(Phones(tmp_path, "trace", 3).last(0, "rules")["pages"])
    assert "Draw it there with a finger." in rules
    assert "in the air" not in rules
    assert "[" not in rules


def test_no_display_imports_a_particular_game():
    sources = [*ROOT.glob("firmware_bridge/ui/**/*.py"), *ROOT.glob("firmware_bridge/display/*.py")]
    imports = re.compile(r"(?:from|import) tablewire\.games\.(?!core\b)")
    assert sources
    assert [each.name for each in sources if imports.search(each.read_text("utf-8"))] == []

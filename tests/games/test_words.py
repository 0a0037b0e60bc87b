import re
from pathlib import Path

import pytest

from tablewire.firmware_bridge.play.loading.game_loader import load_game
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.storage.journal import Journal
from tablewire.games._words import word_set
from tablewire.games.core import packaged

TEXT = packaged("words.txt")


def test_the_list_is_sorted_plain_words_of_two_to_seven_letters():
    assert re.fullmatch(r"([a-z]{2,7}\n)+", TEXT)
    assert TEXT.split() == sorted(set(TEXT.split()))


def test_it_has_both_spellings_but_no_names_abbreviations_or_tournament_words():
    assert {"COLOR", "COLOUR", "REALISE", "REALIZE", "OX"} <= word_set(TEXT)
    assert not {"PARIS", "MPH", "GS", "TE", "AR", "EA"} & word_set(TEXT)


def test_nothing_that_the_script_leaves_out_is_in_it():
    listed = (Path(__file__).parents[2] / "scripts/words_left_out.txt").read_text("utf-8")
    assert not word_set(re.sub("#.*", "", listed)) & word_set(TEXT)


@pytest.mark.parametrize("game", ["qwordle", "vector", "switch", "slide-words"])
def test_a_new_match_lacks_the_crude_words_and_no_others(game):
    crude = word_set(re.sub("#.*", "", packaged("words-crude.txt")))
    assert word_set(TEXT) - word_set(load_game(game)().words) == crude >= {"SEX", "ASS", "RAPE"}


def test_a_crude_word_scores_only_with_the_unfiltered_list(cli):
    assert cli.json("score", "qwordle", "CRAP")[0]["words"] == ["RAP"]
    unfiltered = cli.json("score", "qwordle", "CRAP", "--set", "words=unfiltered")
    assert unfiltered[0]["words"] == ["CRAP", "RAP"]


def test_a_match_stored_with_the_whole_list_resumes_with_it(tmp_path):
    rules, journal = load_game("qwordle"), Journal(tmp_path)
    MatchRecord(journal, rules(words=TEXT.strip()), ["human"] * 2, 1).save([])
    assert "SEX" in word_set(MatchRecord.resume(journal, rules, "m1").game.words)
    journal.close()

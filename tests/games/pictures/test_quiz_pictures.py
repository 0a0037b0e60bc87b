"""What the quiz games' pictures show, and to whom."""

import pytest

from tablewire.firmware_bridge.play.loading.game_loader import load_game
from tablewire.firmware_bridge.ui.web.artwork import panels_of
from tablewire.games.core import Group, Picture, Scores, Text
from tablewire.games.core.match import Match


def played(game_id, seats, *moves, referee=False):
    return after(Match(load_game(game_id)(seats, referee), 1), *moves)


def after(match, *moves):
    for move in moves:
        match = match.play(match.asks[0].seat if match.asks else None, move)
    return match


def labels(match, seat):
    (picture,) = (each for each in panels_of(match, seat) if isinstance(each, Picture))
    return {each.label for each in picture.shapes if isinstance(each, Group)}


@pytest.mark.parametrize("game_id", ["tangled", "team-of-rivals"])
def test_everyone_sees_the_teams_the_choices_and_the_scores_through_the_answer(game_id):
    rolled = played(game_id, 4, "blank", "dot", "blank", "dot")
    asked = after(rolled, "Animals", "1")
    scored = after(asked, "Six", "Eight")
    teams = {"Player 1, Player 3", "Player 2, Player 4"}

    for seat in None, 0, 1, 2, 3:
        for match in rolled, asked, scored:
            assert teams <= {each.partition(": ")[2] for each in labels(match, seat)}
        assert {"Six", "Eight", "Ten", "Twelve"} <= labels(asked, seat)
        question, _, scores = panels_of(scored, seat)
        assert question == Text("How many legs does a spider have?")
        assert scores == Scores("Race to 10", (0, 1, 0, 1))
        verdicts = {"Six, chosen by the blank team, wrong", "Eight, chosen by the dot team, right"}
        assert verdicts <= labels(scored, seat)
    assert "Dot team (yours): Player 2, Player 4" in labels(rolled, 3)
    assert "Player 2, on space 1" in labels(Match(scored.game, 1, scored.state), None)


def test_a_real_cards_answer_is_shown_with_the_teams_of_the_last_roll():
    rolls = "dot", "dot", "dot", "dot", "blank", "dot"
    match = played("tangled", 3, *rolls, "B", "D", "A", referee=True)

    expected = {"Blank team: Player 2", "A, right", "B, chosen by the dot team, wrong"}
    assert expected <= labels(match, None)


def test_the_question_the_guess_and_ones_own_prediction_stay_through_the_reveal():
    predicted = played("what-percent", 3, "1", "60", "higher")
    revealed = after(predicted, "lower")

    for match in predicted, revealed:
        assert panels_of(match, 1)[0] == Text("What % of a cucumber is water, by weight?")
        assert "You guessed 60%" in str(panels_of(match, 0))
        assert "Player 2, predicts higher" in labels(match, 1)
    for seat in None, 0, 2:
        assert "Player 2, predicts higher" not in labels(predicted, seat)
        assert {"The answer is 95%", "higher, which is right"} <= labels(revealed, seat)


def test_the_spinner_points_at_the_disc_that_was_won_and_spins_once():
    def arrow(match):
        spinner = panels_of(match, None)[-2].shapes[2]
        return spinner.shapes[-2].angle_deg, spinner.shapes[-2].effect

    spun = played("logo-lite", 2, "1", "P1", "green")

    assert {"Player 1 has green", "Player 2 has no discs"} <= labels(spun, None)
    assert arrow(spun) == (120, "spin")  # the third sector of six, with the first at the top
    assert arrow(after(spun, "P1")) == (120, "")

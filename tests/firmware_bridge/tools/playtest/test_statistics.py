from statistics import mean, variance

import pytest

from tablewire.firmware_bridge.tools.playtest.experiment import Experiment, ExperimentPlan
from tablewire.firmware_bridge.tools.playtest.findings import Findings
from tablewire.firmware_bridge.tools.playtest.statistics import p_of_means, wilson
from tablewire.firmware_bridge.tools.playtest.tally import Counts

FAIR = """
from tablewire import Ask, Game, Option, won

class Lots(Game):
    id, title, players = "lots", "Lots", (2, 4)
    paint = Option(1, "changes nothing")
    bias = Option(0.0, "the first seat's extra odds")

    def start(self):
        return ()

    def turn(self, drawn):
        if drawn and drawn[-1] != "again":
            return won(int(drawn[-1]), "")
        moves = ("again", *map(str, range(self.seats)))
        odds = (self.seats, 1 + self.bias, *[1] * (self.seats - 1))
        return Ask(0, "", moves, lambda drawn, move: (*drawn, move), odds)

GAME = Lots
"""


@pytest.fixture
def alarms(tmp_path):
    (game := tmp_path / "lots.py").write_text(FAIR)

    def alarms(seed, seats, games, sets):
        experiments = [
            Experiment(ExperimentPlan(str(game), ("random",) * seats, seed, str(s), s))
            for s in sets
        ]
        findings = Findings(experiments)
        found = [d for each in experiments for d in findings.add(each, each.play(range(games)))]
        assert len(found) == findings.comparisons
        return [each for each in found if each.more_than_noise]

    return alarms


@pytest.mark.parametrize(
    ("seats", "sets", "playtests"),
    [
        (2, 1, 400),
        pytest.param(4, 3, 400, marks=pytest.mark.slow),
        pytest.param(2, 6, 200, marks=pytest.mark.slow),
    ],
)
def test_a_fair_game_raises_a_false_alarm_in_about_one_playtest_in_twenty_at_most(
    alarms, seats, sets, playtests
):
    paints = [{"paint": paint} for paint in range(sets)]
    raised = sum(bool(alarms(seed, seats, 100, paints)) for seed in range(playtests))
    low, _ = wilson(raised, playtests)

    assert raised > 0
    assert low < 0.05


def test_a_real_bias_is_found_between_the_seats_and_between_the_sets(alarms):
    found = {each.measure for each in alarms(0, 2, 2000, [{"bias": 0}, {"bias": 0.5}])}

    assert {"Wins by seat with {'bias': 0.5}", "Wins of Player 1"} <= found
    assert "Wins by seat with {'bias': 0}" not in found


@pytest.mark.parametrize(("count", "games"), [(81, 263), (0, 20), (1, 29), (20, 20)])
def test_a_wilson_interval_ends_where_the_count_is_196_standard_errors_away(count, games):
    low, high = wilson(count, games)

    assert 0 <= low < high <= 1
    for end in low, high:
        squared_error = end * (1 - end) / games
        assert (count / games - end) ** 2 == pytest.approx(1.96**2 * squared_error, 1e-4, 1e-12)


def test_counts_give_the_same_figures_as_the_list_that_they_stand_for():
    values = [1, 1, 2, 3, 3, 3, 8, 9, 20, 50]
    counts = Counts(values)

    assert (counts.mean(), counts.variance()) == pytest.approx((mean(values), variance(values)))
    assert [counts.percentile(each) for each in (5, 20, 21, 50, 95, 100)] == [1, 1, 2, 3, 50, 50]


def test_lengths_are_not_compared_on_a_handful_of_games():
    assert p_of_means(Counts([1] * 5), Counts([2] * 5)) == 1
    assert p_of_means(Counts([1] * 30), Counts([2] * 30)) == 0

from random import Random

from support.games import EXAMPLE, finished, played
from support.toys import SimTable
from tablewire import MonteCarlo
from tablewire.drivers.core.simulation import build_twin
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.play.loading.game_loader import load_game
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.runtime.open_match import open_match
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.storage.journal import Journal
from tablewire.games.core import Ask, Game, Result
from tablewire.games.core.match import Match

TicTacToe = load_game(EXAMPLE)


def test_it_takes_a_win_and_blocks_a_loss():
    for moves, answer in (("a1", "a2", "b1", "b2"), "c1"), (("a1", "b2", "b1"), "c1"):
        match = played(Match(TicTacToe(), 0), *moves)
        assert MonteCarlo()(match.game, match.state, match.turn, Random(1)) == answer


def test_it_beats_random_at_a_plug_in_that_tells_it_nothing():
    results = [finished(TicTacToe(), seed, ["random", "monte-carlo"]).turn for seed in range(20)]
    assert sum(result.winners == (1,) for result in results) >= 14


def test_in_real_time_it_thinks_in_another_process_and_makes_the_same_moves(tmp_path, mocker):
    mocker.patch(
        "tablewire.firmware_bridge.play.output.notifications.Notifications.reading_us", lambda _: 0
    )
    bots, unit = ["monte-carlo", "random"], load_unit("console")
    expected = finished(TicTacToe(), 3, bots)
    mocker.patch.object(MonteCarlo, "__call__", side_effect=AssertionError("thought here"))
    record = MatchRecord(Journal(tmp_path), TicTacToe(), bots, 3)
    mocker.patch("tablewire.firmware_bridge.play.controller.LINGER_US", 0)
    with open_match(
        open_unit(unit, sim=build_twin(unit, live=True)).toy, record, real_time=True
    ) as table:
        table.run()
    assert table.match.state == expected.state


def test_a_bot_takes_over_the_seat_of_a_player_who_leaves_and_keeps_it_on_resume(tmp_path):
    toy = SimTable(tmp_path, TicTacToe, "console").choose("b2")
    assert len(toy.menu("Who plays", "Player 2", "monte-carlo").wait(2000).moves) == 2
    assert MatchRecord.resume(toy.journal, TicTacToe, "m1").seats == ("human", "monte-carlo")


class Climb(Game):
    """Everyone shares one height, and wins at the top."""

    id, title, players, cooperative = "climb", "Climb", (1, 2), True

    def turn(self, height):
        if height == 10:
            return Result("win", tuple(range(self.seats)), "")
        return Ask(0, "", ("0", "1"), lambda height, move: height + int(move))

    def standing(self, height):
        return (height,) * self.seats


def test_in_a_cooperative_game_it_raises_the_shared_standing():
    game, bot = Climb(2), MonteCarlo(10, 0)
    assert {bot(game, 0, game.turn(0), Random(seed)) for seed in range(10)} == {"1"}


def test_alone_it_prefers_a_win_to_a_game_that_goes_on(mocker):
    mocker.patch.object(Climb, "standing", return_value=())
    game, bot = Climb(1), MonteCarlo(10, 0)
    assert {bot(game, 9, game.turn(9), Random(seed)) for seed in range(10)} == {"1"}

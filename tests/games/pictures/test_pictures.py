"""Every built-in game is drawn, from what each seat knows, at every point of a match."""

import json

import pytest

from support.package import ROOT
from tablewire.firmware_bridge.play.loading.game_loader import load_game
from tablewire.firmware_bridge.ui.web.artwork import objective_of, panels_of, picture_message
from tablewire.firmware_bridge.util.plugins import GAMES
from tablewire.games.core import Chance, Group, Picture, Result
from tablewire.games.core.bots import random_bot
from tablewire.games.core.match import Match

DRAWN = sorted(each.stem.replace("_", "-") for each in ROOT.glob("games/pictures/[!_]*.py"))
MAX_BYTES = 100_000


def groups_in(shapes):
    for each in shapes:
        if isinstance(each, Group):
            yield each
            yield from groups_in(each.shapes)


def check(match):
    for seat in None, *range(match.game.seats):
        pictures = [each for each in panels_of(match, seat) if isinstance(each, Picture)]
        assert len(json.dumps([*map(picture_message, pictures)], allow_nan=False)) < MAX_BYTES
        for picture in pictures:
            groups = list(groups_in(picture.shapes))
            keys = [each.key for each in groups if each.key]
            assert len(keys) == len(set(keys))
            assert all(each.label for each in groups if each.choice or each.key)
        yield len(pictures)


def test_every_built_in_game_has_pictures():
    assert sorted(filter(GAMES.is_built_in, GAMES.names())) == DRAWN


@pytest.mark.slow
@pytest.mark.parametrize("referee", [False, True], ids=["toy", "referee"])
@pytest.mark.parametrize("game_id", DRAWN)
def test_a_game_is_drawn_throughout_with_the_fewest_and_the_most_players(game_id, referee):
    rules = load_game(game_id)
    for seats in {rules.player_counts()[0], rules.player_counts()[-1]}:
        match, drawn = Match(rules(seats, referee), seats), 0
        assert objective_of(match.game).endswith((".", "!"))
        while not isinstance(match.turn, Result):
            drawn += sum(check(match)) if match.n < 30 or match.n % 23 == 0 else 0
            if isinstance(match.turn, Chance):
                match = match.play(None, match.drawn())
            else:
                match = match.play(match.asks[0].seat, match.move_by(random_bot, match.asks[0]))
        assert drawn + sum(check(match))

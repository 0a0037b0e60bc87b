"""One suite for every game: those built in, any that is installed, and a plug-in file."""

import itertools
from pathlib import Path

import pytest

from support.games import EXAMPLE, scenes
from tablewire.drivers.core.font import plain
from tablewire.drivers.core.readback import read_screen
from tablewire.firmware_bridge.display.render import render
from tablewire.firmware_bridge.play.loading.game_loader import load_game
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.storage.journal import Journal
from tablewire.firmware_bridge.util.plugins import GAMES, READERS
from tablewire.games.core import Content, Text
from tablewire.games.core.invariants import check_invariants

RENAMED = {"vector": "qwordle", "team-of-rivals": "tangled"}
NAMES = [*GAMES.names(), EXAMPLE]

every_game = pytest.mark.parametrize("name", NAMES, ids=lambda name: Path(name).stem)
every_rulebook = pytest.mark.parametrize(
    "name", [name for name in NAMES if name not in RENAMED], ids=lambda name: Path(name).stem
)


def set_ups(name):
    rules = load_game(name)
    return [rules(count, referee) for count in rules.player_counts() for referee in (False, True)]


@pytest.mark.parametrize(("name", "original"), RENAMED.items())
def test_a_renamed_game_changes_nothing_but_its_name(name, original):
    rules = load_game(name)
    assert rules.__bases__ == (load_game(original),)
    assert {key for key in vars(rules) if not key.startswith("__")} == {"id", "title"}


@every_rulebook
@pytest.mark.parametrize("seeds", [[0], pytest.param(range(1, 4), marks=pytest.mark.slow)])
def test_it_keeps_the_laws_with_any_number_of_players(name, seeds):
    assert all(check_invariants(game, seed) for game in set_ups(name) for seed in seeds)


@every_rulebook
@pytest.mark.parametrize(("rows", "most_pages"), [(8, 8), (4, 16)])
def test_no_word_is_cut_off_or_overdrawn_on_the_screen(name, rows, most_pages):
    games = set_ups(name)
    for scene in itertools.chain(scenes(games[0], 1, 90), scenes(games[-1], 2, 90)):
        texts = [scene.news, *(panel.text for panel in scene.panels if isinstance(panel, Text))]
        if scene.prompt:
            texts += [scene.prompt.text, scene.prompt.label(scene.selected)]
        missing = set(plain(" ".join(texts).replace("\n", " ")).split())
        for page in range(most_pages):
            frame = render(scene._replace(page=page), rows)
            assert len(frame) == 128 * rows
            shown = "".join(read_screen(frame).split())
            if not (missing := {word for word in missing if word not in shown}):
                break
        assert not missing, scene


@pytest.mark.slow
@every_game
@pytest.mark.parametrize("referee", [[], ["--referee"]], ids=["full", "referee"])
def test_it_is_played_to_its_end_on_the_console_and_resumes_alike(cli, name, referee):
    rules = load_game(name)
    most = rules.players[1] if referee else rules.players[0]
    seats = ",".join(["human"] + ["random"] * (most - 1))
    play = "play", name, "--sim", "--auto", "--unit", "console", "--seed", 1, "--seats", seats
    lines = cli.json(*play, *referee)
    assert lines[-1]["outcome"] != "unfinished"
    assert cli.json("replay", "m1") == lines
    resumed = MatchRecord.resume(Journal(cli.data_dir), rules, "m1").match
    assert (resumed.n, list(resumed.turn.winners)) == (len(lines) - 1, lines[-1]["winners"])


@pytest.mark.parametrize("name", GAMES.names())
def test_its_page_lists_every_option(name):
    rules, pages = load_game(name), Path(__file__).parents[2] / "docs/games"
    if rules.__module__.startswith("tablewire."):
        page = (pages / f"{name}.md").read_text(encoding="utf-8")
        assert [key for key in rules.options() if f"`{key}`" not in page] == []


@every_game
def test_its_cards_and_words_can_be_replaced_by_a_file(name):
    contents = [each for each in load_game(name).options().values() if isinstance(each, Content)]
    assert [each.reader for each in contents if not READERS.find(each.reader)] == []

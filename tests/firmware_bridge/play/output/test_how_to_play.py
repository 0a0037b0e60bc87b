import pytest

from support.toys import SimTable
from tablewire.drivers.core.readback import read_screen
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.display.render import render
from tablewire.firmware_bridge.play.input.menus import Reader
from tablewire.firmware_bridge.play.loading.game_loader import load_game, unit_of
from tablewire.firmware_bridge.play.output.how_to_play import how_to_play
from tablewire.firmware_bridge.util.plugins import GAMES

CONSOLE = load_unit("console")


@pytest.mark.parametrize("rows", [8, 4])
@pytest.mark.parametrize("name", GAMES.names())
def test_every_word_of_every_games_pages_reaches_the_glass(name, rows):
    rules = load_game(name)
    paragraphs = how_to_play(rules(), load_unit(unit_of(rules)))
    reader, words = Reader("How to play", paragraphs, rows, print), []
    for page in range(len(reader.items)):
        reader.selected = page
        lines = read_screen(render(reader.scene(), rows)).split("\n")
        words += " ".join(lines[1 : -1 if rows == 8 else None]).split()
    assert "".join(words) == "".join("".join(paragraphs).split())
    assert len(paragraphs) >= 5
    assert rows == 4 or len(reader.items) == len(paragraphs)


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("watch-your-step", "shoe"),
        ("woodpecker", "your own button"),
        ("sealed-with-a-kiss", "tray"),
        ("trace", "pen lit"),
    ],
)
def test_the_pages_name_only_parts_that_the_toy_has(name, part):
    game = load_game(name)()
    assert part in " ".join(how_to_play(game, load_unit(name)))
    assert part not in " ".join(how_to_play(game, CONSOLE))


def test_a_plug_in_gives_its_own_pages_or_its_docstring():
    class Told(load_game("switch")):
        how_to_play = """Deal {all} cards.

        Then win."""

    class Untold(load_game("switch")):
        """Spell things."""

    assert how_to_play(Told(), CONSOLE)[:-1] == ["Deal {all} cards.", "Then win."]
    assert how_to_play(Untold(), CONSOLE)[:-1] == ["Spell things."]


def test_plays_menu_explains_this_match_mutes_and_quits(tmp_path):
    toy = SimTable(tmp_path, tiles=6).menu("Help", "How to play")
    assert "Lay the path" in toy.screen
    assert "Every tile" in toy.tap("select").screen
    assert "all 6 tiles" in toy.turn(-3).screen
    assert "Sound: off" in toy.turn(1).tap("select").choose("Sound").screen
    assert toy.toy.muted
    assert toy.choose("Quit").table.stopped

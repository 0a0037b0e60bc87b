import re
from random import Random

import pytest

from support.toys import SimTable
from tablewire import Ask, Chance, Game, Result, View
from tablewire.firmware_bridge.play.loading.game_loader import load_game, unit_of
from tablewire.firmware_bridge.play.output.spoken import spoken

FOR_CHILDREN = "watch-your-step woodpecker snug-as-a-bug busy-busy-builder that-darn-goat"
PLUG_IN = """
import tablewire

class Subtitles(tablewire.VoiceDriver):
    def __init__(self, part, toy):
        self.lines = []
    def narrate(self, news, prompt):
        self.lines.append((news, prompt))

class Kind(tablewire.Part, frozen=True, kw_only=True):
    DRIVER = Subtitles
    def sound_output(self):
        return tablewire.SoundOutput(None, reads_aloud=True)
    def simulate(self, twin):
        return tablewire.SimPart()

KIND = Kind
"""


@pytest.fixture
def table(tmp_path):
    def make(game="watch-your-step", unit="console", keys='kind = "speaker"', **more):
        (path := tmp_path / "toy.toml").write_text(f'include = "{unit}"\n[parts.voice]\n{keys}')
        return SimTable(tmp_path, game, path, **more)

    return make


def heard(toy):
    return [sound.text for _, sound in toy.parts["voice"].heard]


@pytest.mark.parametrize(
    ("shown", "said"),
    [
        ("Poop on 10A! Now P2.", "Poop on 10 A! Now Player 2."),
        ("P1+2+4 win!", "Player 1 and 2 and 4 win!"),
        ("RED found by P2, P1=P3.", "red found by Player 2, Player 1 and Player 3."),
        ("P1 spun 3:\nnut.", "Player 1 spun 3: nut."),
        ("Card: red+green", "Card: red and green."),
        ("Find ▲.", "Find triangle."),
        (" ", ""),
    ],
)
def test_short_forms_are_spelt_out(shown, said):
    assert spoken(shown) == said


@pytest.mark.slow
def test_it_reads_the_news_the_turn_the_prompt_and_the_knobs_choice(table):
    toy = table().wait(6000).turn(1).wait(2000)

    assert heard(toy) == ["Mind the poop!", "Player 1. Step on tile 1.", "B."]


@pytest.mark.slow
def test_the_key_and_the_menu_silence_it(table):
    assert heard(table(keys='kind = "speaker"\nread_aloud = false').wait(6000)) == []
    toy = table()
    toy.toy.muted = True
    toy.table.choose(0)

    assert not toy.wait(10).parts["voice"].state().lit
    assert heard(toy.wait(9000)) == ["Mind the poop!"]


@pytest.mark.slow
def test_after_quick_moves_only_the_last_is_read(table):
    toy = table()
    for _ in range(6):
        toy.table.choose(0)
        toy.wait(50)

    assert heard(toy.wait(20_000))[1] == spoken(toy.table.controls.scene.news)
    assert len(heard(toy)) == 3


class Secrets(Game):
    id, title, players = "secrets", "Secrets", (1, 2)

    def start(self):
        return 0

    def turn(self, n):
        cards = "secret1", "secret2"
        if n == 0:
            return Chance("Which secret?", cards, lambda n, card: 1, None, 0, True)
        return Ask(0, "Which secret?", cards, lambda n, card: 2, private=True)

    def view(self, n, seat):
        return View((), f"Move {n}." if seat is None else "A secret.")

    def why_not(self, n, move):
        return f"Not {move}."


@pytest.mark.slow
@pytest.mark.parametrize("seats", [("human",), ("human", "human")])
def test_nothing_of_a_private_turn_is_read_even_while_the_screen_shows_it(table, seats):
    toy = table(Secrets, seats=seats, referee=True)
    toy.parts["look"].press()
    for _ in range(2):
        assert "secret" in toy.wait(3000).turn(1).screen
        toy.table.play(toy.table.entry.turn.seat, "secret3")
        toy.wait(5000).table.choose(0)

    assert heard(toy.wait(5000)) == ["Move 0.", "Player 1.", "Move 1.", "Move 2."]


@pytest.mark.slow
@pytest.mark.parametrize("game", FOR_CHILDREN.split())
def test_children_hear_only_words(table, game):
    toy, random = table(game, unit_of(load_game(game)), seats=("human", "random")), Random(1)
    for _ in range(8):
        prompt = toy.wait(6000).table.controls.scene.prompt
        if toy.table.entry and not isinstance(toy.table.match.turn, Result):
            toy.table.choose(random.randrange(len(prompt.choices)))

    assert len(heard(toy)) > 6
    assert re.findall(r"[^\w .,:!?']|[A-Za-z]\d|\d[A-Za-z]|[A-Z]{2}", " ".join(heard(toy))) == []


@pytest.mark.slow
def test_a_plug_in_can_be_the_voice(table, tmp_path):
    (tmp_path / "subtitles.py").write_text(PLUG_IN)

    toy = table(keys='kind = "subtitles.py"').toy
    assert toy.voice.lines == [("Mind the poop!", "Player 1. Step on tile 1.")]


@pytest.mark.slow
def test_bots_leave_time_for_all_of_the_news(table):
    toy = table(seats=("random", "random")).wait(30_000)
    steps = [each for each in heard(toy) if " on " in each]

    assert len(steps) == len(toy.moves) > 5


def test_players_are_called_by_their_names(table):
    toy = table()
    toy.table.set_players(("Ann", "Bo"), ())
    toy.wait(10_000)
    before = len(heard(toy))
    while (ask := toy.table.match.asks[0]).seat == 0:
        toy.table.play(0, ask.moves[0])
        toy.wait(10_000)
    said = " ".join(heard(toy)[before:])
    assert "Now Bo." in said and "Player" not in said

"""A game's own binding and unit, written with the public names alone."""

import pytest

from support.toys import SimTable

GAME = """
from tablewire import Ask, Binding, Game, Press, Together, View, won

class Tag(Game):
    id, title, players = "tag", "Tag", (2, 2)
    def start(self): return ()
    def view(self, state, seat): return View(())
    def turn(self, state):
        if len(state) == 2:
            return won(0, "Done.")
        asks = [
            Ask(seat, "Go", ("go",), lambda state, move, seat=seat: (*state, seat))
            for seat in (0, 1) if seat not in state
        ]
        return Together(asks) if TOGETHER else asks[0]

GAME, TOGETHER = Tag, False
"""
BUTTONS = """
from tablewire import Binding, Press

class Buttons(Binding):
    def takes(self, turn): return True
    def perform(self, turn, move, twin): return self.work(twin, f"p{turn.seat}")
    def on_event(self, event):
        if isinstance(event, Press):
            self.play(event, "go", seat=int(self.role_of(event)[1]))

BINDING = Buttons
"""
UNIT = """
include = "console"
parts.left = { kind = "switch", pin = 5, role = "p0" }
parts.right = { kind = "switch", pin = 6, role = "p1" }
"""


@pytest.fixture
def write(tmp_path):
    def write(ending):
        (tmp_path / "buttons.py").write_text(BUTTONS)
        (tmp_path / "tag.toml").write_text(UNIT)
        (tmp_path / "tag.py").write_text(GAME + ending)
        return str(tmp_path / "tag.py")

    return write


@pytest.mark.parametrize("ending", [BUTTONS, 'BINDING = "buttons.py"'], ids=["inside", "beside"])
def test_a_game_file_brings_its_binding_and_its_unit(cli, write, ending):
    game = write(ending)
    result = cli("play", game, "--sim", "--auto", "--seed", 1, "--json", "--fault", "select:open")
    assert '"outcome": "win"' in result.stdout
    assert not result.stderr


@pytest.mark.parametrize(
    ("ending", "said"),
    [
        ('BINDING = "butons.py"', "There is no file"),
        ("BINDING = Tag", "is not a subclass of Binding"),
        (BUTTONS + "Buttons.roles = lambda self: self.nothing", "tag.py, line"),
    ],
    ids=["no-file", "no-binding", "broken"],
)
def test_a_wrong_binding_is_explained(cli, write, ending, said):
    result = cli("unit", "check", "console", "--game", write(ending))
    assert result.exit_code == 2 and said in result.stderr


@pytest.mark.parametrize(("role", "count"), [("lmap1", 1), ("lamp1", 0), ("lamp2", 0), ("fan", 0)])
def test_a_misspelt_output_is_named_once_and_one_that_is_only_absent_never(
    write, tmp_path, role, count
):
    game = write(f"{BUTTONS}Buttons.on_turn = lambda self: self.output('{role}', True)")
    (tmp_path / "tag.toml").write_text(UNIT + 'parts.lamp1 = { kind = "output", pin = 16 }')
    toy = SimTable(tmp_path, game, tmp_path / "tag.toml").tap("left").tap("right")
    assert toy.moves == ["go", "go"]
    assert len(toy.warnings) == count
    assert all("Did you mean 'lamp1'?" in each for each in toy.warnings)


def test_a_press_out_of_turn_or_after_the_end_is_explained(write, tmp_path):
    toy = SimTable(tmp_path, write(BUTTONS), tmp_path / "tag.toml")
    assert "Not now." in toy.tap("right").screen
    assert "The match is over." in toy.tap("left").tap("right").tap("left").screen
    assert toy.moves == ["go", "go"]


@pytest.mark.parametrize(("together", "count"), [(False, 1), (True, 2)])
def test_a_press_from_before_the_question_counts_only_if_both_were_asked(
    write, tmp_path, together, count
):
    game = write(f"{BUTTONS}TOGETHER = {together}")
    (tmp_path / "tag.toml").write_text(UNIT.replace('"p1"', '"p1", press_ms = 50'))
    toy = SimTable(tmp_path, game, tmp_path / "tag.toml")
    toy.parts["right"].press()
    toy.wait(10).tap("left")
    assert len(toy.moves) == count
    assert ("too early" in toy.screen) is not together

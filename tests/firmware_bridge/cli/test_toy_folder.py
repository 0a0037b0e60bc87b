"""A toy's folder in the place of a game or a unit."""

import shutil

import pytest

from support.package import ROOT
from tablewire.firmware_bridge.cli.bench import _own_game
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.play.loading.toy_folder import game_and_unit

TOYS = ROOT / "examples/toys"


@pytest.fixture
def toy(cli, tmp_path):
    cli("new", tmp_path / "toy")
    (tmp_path / "toy/game.toml").rename(tmp_path / "toy/box.toml")
    (tmp_path / "toy/pyproject.toml").write_text('[tool.x]\ninclude = ["*"]')
    return tmp_path / "toy"


@pytest.mark.slow
@pytest.mark.parametrize("flag", [(), ("--unit",)])
def test_play_finds_the_game_and_the_unit(cli, toy, flag):
    # Only the folder's own unit has this button.
    lines = cli.json("play", *flag, toy, "--sim", "--auto", "--seed", 1, "--fault", "one:worn")
    assert lines[-1]["outcome"] == "win"


@pytest.mark.slow
def test_the_checks_take_a_folder_with_its_options(cli, tmp_path):
    cli("new", toy := tmp_path / "duel", "--starter", "real-time")
    (toy / "test_path.py").write_text("GAME = 'game.py'")
    assert cli.json("laws", toy, "--games", 1) == [{"ok": True, "problems": []}]
    assert cli.json("unit", "check", toy, "--game", toy)[0]["ok"]
    assert not cli.json("unit", "check", "console", "--game", toy, status=1)[0]["ok"]

    def seconds(*more):
        return cli.json("playtest", toy, "--games", 20, "--jobs", 1, *more)[0]["mean_seconds"]

    usual, longer = seconds(), seconds("--set", "limit_ms=5000")
    with (toy / "game.toml").open("a") as unit:
        unit.write('[game]\nid = "game.py"\noptions.limit_ms = 5000\n')
    assert seconds() == longer > usual


def test_bench_finds_the_game_and_a_given_unit_wins(toy):
    assert _own_game(load_unit(str(toy)), str(toy)) == str(toy / "game.py")
    assert game_and_unit(str(toy), "trace") == (str(toy / "game.py"), "trace")
    assert game_and_unit(str(TOYS / "trapdoor"), None)[0] == "watch-your-step"


@pytest.mark.parametrize("command", ["play", "bench"])
def test_a_folder_that_will_not_do_is_explained(cli, toy, command):
    def refusal(folder):
        result = cli(command, folder, "--sim")
        assert result.exit_code == 2
        return result.stderr

    assert "puzzle_box.py is a program, not a game. Use `tablewire run" in refusal(
        TOYS / "puzzle-box"
    )
    shutil.copy(toy / "game.py", toy / "other.py")
    assert "several games: game.py, other.py" in refusal(toy)
    shutil.copy(toy / "box.toml", toy / "lid.toml")
    assert "several unit files: box.toml, lid.toml" in refusal(toy)
    (toy / "empty").mkdir()
    assert ("no game" if command == "play" else "no unit file") in refusal(toy / "empty")

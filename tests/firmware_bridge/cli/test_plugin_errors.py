"""Whatever a plug-in gets wrong, every command names its file and line."""

import pickle
import sys
import threading
from functools import partial
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
from click.testing import CliRunner

from tablewire import TablewireError, open_toy
from tablewire.drivers.core.diagnostics import hangs
from tablewire.drivers.core.diagnostics.plugin_errors import explain, keeping_place
from tablewire.firmware_bridge.cli import tablewire
from tablewire.firmware_bridge.util.plugins import GAMES

KIND = """\
import json, sys
from tablewire import Driver, Face, Handle, HardwareError, Part, Pin, PinClaim, SimPart
class Slot(Driver):
    def start(self):
        pass  # start
    def close(self):
        pass  # close
class Kind(Part, frozen=True, kw_only=True):
    pin: Pin
    def __post_init__(self):
        pass  # post_init
    def claims(self):
        pass  # claims
        return [PinClaim("pin", self.pin, "edges")]
    def open(self, toy):
        pass  # open
        toy.edges(self.pin, "up", self.edge)
        return Slot()
    def edge(self, t_us, high):
        pass  # edge
    def simulate(self, twin):
        pass  # simulate
        return SimPart()
    def sim_controls(self, twin):
        pass  # face
        return Face((Handle("", lambda: twin.wire(str(self.pin)).drive(self, False), 1000),))
pass  # import
KIND = Kind
"""
GAME = """\
import sys
from tablewire import Ask, Binding, Game, View, won
class Two(Game):
    id, title, players = "two", "Two", (2, 2)
    def set_up(self):
        pass  # set_up
    def start(self):
        return 0
    def turn(self, n):
        pass  # turn
        return won(0, "Won.") if n == 2 else Ask(n, "Go", ("a", "b"), lambda n, move: n + 1)
    def view(self, n, seat):
        return View(())
class Buttons(Binding):
    def on_turn(self):
        pass  # on_turn
GAME, BINDING = Two, Buttons
"""
MONITOR, PLAY = "monitor toy.toml --sim", "play own.py --sim --auto --seats random,random"
I2C_ERROR = "raise OSError(121, 'Remote I/O error')"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("toy.toml").write_text('[parts.slot]\nkind = "own.py"\npin = "GPIO5"\n')


def plant(source, hook, statement, file="own.py"):
    """Writes the plug-in with a statement in one hook, and returns that statement's place."""
    before, after = source.split(f"pass  # {hook}\n")
    Path(file).write_text(f"{before}{statement}\n{after}")
    return f"{file}, line {len(before.splitlines()) + before.endswith(chr(10))}"


@pytest.mark.parametrize(
    ("source", "hook", "statement", "command"),
    [
        (KIND, "import", "json.loads('')", "unit check toy.toml"),
        (KIND, "import", "sys.exit(0)", "faults toy.toml"),
        (KIND, "import", "def (", MONITOR),
        (KIND, "post_init", "1 / 0", "unit check toy.toml"),
        (KIND, "claims", "json.loads('')", "unit wiring toy.toml"),
        (KIND, "claims", "sys.exit(0)", "unit check toy.toml"),
        (KIND, "simulate", "next(iter(()))", "faults toy.toml"),
        (KIND, "open", I2C_ERROR, MONITOR),
        (KIND, "open", "raise BrokenPipeError(32, 'Broken pipe')", MONITOR),
        (KIND, "open", "toy.edges()", MONITOR),
        (KIND, "start", "open('absent')", MONITOR),
        (KIND, "edge", "1 / 0", MONITOR),
        (KIND, "edge", "sys.exit(0)", MONITOR),
        (KIND, "face", "1 / 0", MONITOR),
        (KIND, "close", I2C_ERROR, "play torpedo-run --sim --unit toy.toml"),
        (GAME, "set_up", "1 / 0", "laws own.py"),
        (GAME, "set_up", I2C_ERROR, PLAY),
        (GAME, "turn", "sys.exit(0)", "laws own.py"),
        (GAME, "turn", "sys.exit(0)", "playtest own.py"),
        (GAME, "turn", I2C_ERROR, "unit check console --game own.py"),
        (GAME, "on_turn", I2C_ERROR, PLAY),
        (GAME, "on_turn", "1 / 0", "laws own.py"),
    ],
    ids=lambda value: value[:24],
)
def test_an_error_in_a_hook_is_named_by_its_line(cli, source, hook, statement, command):
    place = plant(source, hook, statement)
    result = cli(*command.split(), typed="tap slot\n" if command == MONITOR else "")
    assert result.exit_code
    assert place in result.output
    assert "disk" not in result.output


@pytest.mark.parametrize(
    ("hook", "command", "named"),
    [
        ("claims", "unit check toy.toml", "own.py, line 12 (Kind.claims)"),
        ("face", MONITOR, "own.py, line 24 (Kind.sim_controls)"),
        ("open", MONITOR, "own.py, line 15 (Kind.open)"),
    ],
)
def test_a_hook_with_a_wrong_result_is_named(cli, hook, command, named):
    plant(KIND, hook, "return None")
    assert named in cli(*command.split()).output


@pytest.mark.parametrize(
    ("right", "wrong", "named"),
    [
        ("View(())", "View((), 5 if n else '')", "line 12 (view): View.news is 5"),
        ("View(())", "View((), 'Hi', ['good'] if n else '')", "line 12 (view): View.cue is"),
        ('"Go"', "None", "line 9 (turn): Ask.text is None"),
        ("(2, 2)", "(2, 2); bots = {'bad': lambda *_: 'c'}", "line 4: a bot made the illegal move"),
    ],
)
@pytest.mark.parametrize("players", ["--auto", "--seats=BOT,BOT"])
def test_a_games_wrong_value_is_not_blamed_on_its_binding(cli, right, wrong, named, players):
    Path("own.py").write_text(GAME.replace(right, wrong))
    players = players.replace("BOT", "bad" if "bots" in wrong else "random")
    if "Ask.text" in named and "seats" in players:
        players = "--seats=human,random"  # only a person is shown the turn's text
    result = cli("play", "own.py", "--sim", "--seed", 1, players)
    assert result.exit_code == 1
    assert result.stderr.startswith(f"own.py, {named}")


def test_a_binding_that_makes_the_move_is_not_named_for_the_view_that_follows(cli):
    source = GAME.replace("View(())", "View((), 5 if n else '')")
    plant(source, "on_turn", "self.state or self.table.play(0, 'a')", "buttons.py")
    Path("own.py").write_text(source + "BINDING = 'buttons.py'\n")
    said = cli(*PLAY.split(), "--seed", 1).stderr
    assert said.startswith("own.py, line 12 (view)") and "buttons.py" not in said


def test_a_plug_ins_own_message_is_left_as_it_is(cli):
    plant(KIND, "open", "raise HardwareError('The slot is unplugged. Plug it in.')")
    assert cli(*MONITOR.split()).stderr == "The slot is unplugged. Plug it in.\n"


def test_a_binding_may_still_stop_the_toy_by_exiting(cli):
    place = plant(GAME, "on_turn", "sys.exit()")
    result = cli(*PLAY.split())
    assert (result.exit_code, result.stderr) == (0, f"{place}: sys.exit() stopped the toy.\n")


@pytest.mark.parametrize("hook", ["simulate", "open", "start", "close"])
def test_a_part_that_exits_makes_play_fail(cli, hook):
    place = plant(KIND, hook, "sys.exit(0)")
    result = cli("play", "torpedo-run", "--sim", "--unit", "toy.toml")
    assert result.exit_code == 1
    assert place in result.stderr


def test_an_exit_in_close_is_an_error_for_an_embedding_program():
    place = plant(KIND, "close", "sys.exit()")
    toy = open_toy("toy.toml", sim=True, data_dir=".")
    with pytest.raises(TablewireError, match=place):
        toy.close()


@pytest.fixture
def hangs_until_named(monkeypatch):
    """Gives a statement that waits for the first warning, and the list of warnings."""
    named, warnings = threading.Event(), []
    monkeypatch.setattr(hangs, "HANG_S", 0.02)
    monkeypatch.setattr(hangs, "_warn", lambda text: (warnings.append(text), named.set()))
    monkeypatch.setattr(sys, "named", named, raising=False)
    return "sys.named.wait(60)", warnings


@pytest.mark.parametrize("hook", ["open", "start"])
@pytest.mark.parametrize("command", ["doctor toy.toml --sim", MONITOR, "open_toy"])
def test_a_hook_that_hangs_is_named_once(cli, hangs_until_named, hook, command):
    statement, warnings = hangs_until_named
    place = plant(KIND, hook, statement)
    if command == "open_toy":
        open_toy("toy.toml", sim=True, data_dir=".").close()
    else:
        assert cli(*command.split()).exit_code == 0
    assert sum(f"is at {place}." in each for each in warnings) == 1


@pytest.mark.parametrize(("limit_s", "named"), [(0, True), (1000, False)])
def test_ctrl_c_names_the_line_only_of_a_step_that_hangs(cli, monkeypatch, caplog, limit_s, named):
    monkeypatch.setattr(hangs, "INTERRUPTED_HANG_S", limit_s)
    place = plant(KIND, "start", "raise KeyboardInterrupt")
    result = cli("play", "torpedo-run", "--sim", "--unit", "toy.toml")
    assert (f"Interrupted at {place}," in caplog.text + result.stderr) == named


def test_the_place_survives_the_way_back_from_a_worker_process():
    place = plant(GAME, "set_up", "1 / 0")
    with pytest.raises(ZeroDivisionError) as raised:
        keeping_place(partial(GAMES.load("own.py", "GAME")))
    assert explain(pickle.loads(pickle.dumps(raised.value))).startswith(place)


@pytest.fixture
def install(mocker, monkeypatch):
    """Gives the package `acme` an entry point."""
    Path("acme").mkdir()
    monkeypatch.syspath_prepend(Path.cwd())

    def add(where):
        entries = [EntryPoint("acme", "acme", where)]
        mocker.patch("importlib.metadata.entry_points", lambda group: entries * (group == where))

    yield add
    sys.modules.pop("acme", None)


def test_an_installed_plug_in_is_named_with_its_package(cli, install):
    install("tablewire.games")
    place = plant(GAME, "set_up", "1 / 0", "acme/__init__.py")
    assert cli("play", "acme", "--sim").stderr.startswith(place)


def test_help_names_an_installed_command_that_does_not_load(install):
    install("tablewire.commands")
    Path("acme/__init__.py").write_text("\n1 / 0\n")
    result = CliRunner().invoke(tablewire, ["--help"], catch_exceptions=False)
    assert "acme/__init__.py, line 2: ZeroDivisionError" in result.stderr


@pytest.mark.parametrize(("group", "words"), [("commands", []), ("qa_commands", ["qa"])])
def test_an_installed_command_keeps_its_exit_status(install, group, words):
    install(f"tablewire.{group}")
    Path("acme/__init__.py").write_text(
        "import click, sys\n@click.command()\ndef command():\n    sys.exit(7)\n"
    )
    result = CliRunner().invoke(tablewire, [*words, "acme"], catch_exceptions=False)
    assert (result.exit_code, result.output) == (7, "")

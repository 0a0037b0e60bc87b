"""Commands in a process that lacks some modules, as Windows does, or must not load them."""

import json
import subprocess
import sys

import pytest

UNIX_ONLY = ("fcntl", "termios", "curses", "_curses", "pwd", "grp", "resource", "tty", "pty")
HEAVY = {"rich", "textual", "PIL", "numpy", "tomlkit", "adafruit_blinka", "adafruit_ssd1306"}
PLAY = ("play", "watch-your-step", "--set", "tiles=3", "--seed", "1")


@pytest.fixture
def run_after(tmp_path):
    def run(prelude, *words):
        code = f"import sys\n{prelude}\nfrom tablewire.firmware_bridge.cli import main\nmain()"
        command = [sys.executable, "-c", code, *words, "--data-dir", "data"]
        return subprocess.run(
            command, cwd=tmp_path, input="", capture_output=True, text=True, timeout=60
        )

    return run


@pytest.fixture
def without_unix(run_after):
    def run(*words):
        done = run_after(f"sys.modules.update(dict.fromkeys({UNIX_ONLY}))", *words)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_a_match_is_played_listed_and_replayed_without_the_unix_modules(without_unix):
    played = without_unix(*PLAY, "--sim", "--auto", "--json")
    result = json.loads(played.splitlines()[-1])

    assert result["outcome"] == "win"
    assert json.loads(without_unix("matches", "--json"))["match"] == result["match"]
    assert without_unix("replay", result["match"], "--json") == played
    assert "wins" in without_unix("replay", result["match"])


def test_a_unit_is_shown_and_checked_without_the_unix_modules(without_unix, tmp_path):
    (tmp_path / "toy.toml").write_text(without_unix("unit", "show", "watch-your-step"))

    assert "is ok" in without_unix("unit", "check", "toy.toml")


ON_THE_TWIN = """
import atexit
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
"""
# The real path, with the twin where a Pi would be, and the libraries that a Pi would load.
ON_THE_REAL_PATH = f"""{ON_THE_TWIN}
import gpiozero, smbus2
from tablewire.drivers.hal import real
from tablewire.drivers.core.simulation import build_twin
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.play import controller
from tablewire.firmware_bridge.play.output import notifications
notifications.Notifications.reading_us = lambda self: 0
controller.LINGER_US = 0
real.RealBackend = lambda library: build_twin(load_unit("watch-your-step"), live=True)
"""


@pytest.mark.parametrize(
    ("prelude", "words"),
    [
        pytest.param(ON_THE_TWIN, ("--sim", "--auto"), id="twin"),
        pytest.param(
            ON_THE_REAL_PATH,
            ("--seats", "memory,memory", "--json"),
            id="real",
            marks=pytest.mark.skipif(sys.platform == "win32", reason="smbus2 needs fcntl"),
        ),
    ],
)
def test_the_toy_plays_a_match_without_loading_a_heavy_library(run_after, prelude, words):
    done = run_after(prelude, *PLAY, *words)
    loaded = set(done.stderr.split())

    assert done.returncode == 0, done.stderr
    assert "msgspec" in loaded
    assert not loaded & HEAVY

"""A program that is given as a game is not run, and a game loads however it sets GAME."""

import pytest

from tablewire.errors import InputError
from tablewire.firmware_bridge.play.loading.game_loader import load_game

RULES = "tablewire.games.trace"


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("from gpiozero import LED  # no GAME here", "is a program, not a game"),
        ("from RPi.GPIO import *\nfrom time import *", "is a program, not a game"),
        ("from tablewire import *\nopen_toy('toy.toml')", "is a program, not a game"),
        ("while True: pass", "names no game"),
    ],
)
def test_a_program_is_not_run(tmp_path, source, said):
    (path := tmp_path / "lamp.py").write_text(f"raise SystemExit('it ran')\n{source}")
    with pytest.raises(InputError, match=f"{said}.*tablewire run .*install --program"):
        load_game(str(path))


@pytest.mark.parametrize(
    "source",
    [
        "GAME = rules.GAME",
        "_, GAME = None, rules.GAME",
        f"from {RULES} import GAME",
        f"from {RULES} import *",
        "if rules:\n    GAME = rules.GAME",
        "globals().update(vars(rules))",
    ],
)
def test_a_game_that_uses_hardware_loads(tmp_path, source):
    header = f"import {RULES} as rules\nfrom tablewire import open_toy\n"
    (path := tmp_path / "own.py").write_text(header + source)
    assert load_game(str(path)) is load_game("trace")

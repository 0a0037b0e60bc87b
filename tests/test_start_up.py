"""What a program on the real toy must not wait for, on a board that imports slowly."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parents[1] / "benchmarks" / "peers" / "programs"
OPEN_THE_REAL_TOY = """
import sys, types, tablewire
from tablewire.drivers.hal import real

open_contact = types.SimpleNamespace(read=lambda: True)
pins = types.SimpleNamespace(input=lambda *how: open_contact, close=lambda: None)
real.RealBackend.open_pins = lambda self: pins
with tablewire.open_toy("toy.toml", data_dir=".") as toy:
    toy.on(tablewire.Press, print)
    print(*sys.modules)
"""
LAYERS = "cli", "factory", "tools", "ui", "capture", "play", "display", "runtime.selftest"
HEAVY = [
    *("asyncio", "click", "difflib", "importlib.metadata", "sqlite3"),
    *("PIL", "aiohttp", "gpiozero", "numpy", "rich", "textual", "tomlkit"),
    *([] if sys.platform == "win32" else ["multiprocessing"]),
    *("tablewire.games", "tablewire.drivers.sim", "tablewire.drivers.core.font"),
    *(f"tablewire.drivers.parts.switch.{each}" for each in ("model", "checks")),
    *(f"tablewire.firmware_bridge.{each}" for each in LAYERS),
]
NOT_FOR_PLAY = [
    *("asyncio", "difflib", "importlib.metadata", "multiprocessing", "shutil", "subprocess"),
    *(f"tablewire.drivers.{each}" for each in ("sim", "core.sim_controls", "core.qa.steps")),
    "tablewire.games.woodpecker",
    *(f"tablewire.firmware_bridge.{each}" for each in ("factory", "tools", "ui")),
    *(f"tablewire.firmware_bridge.runtime.{each}" for each in ("api", "selftest")),
]


def test_opening_a_real_toy_loads_nothing_that_it_does_not_need_yet(tmp_path, run_dir):
    (tmp_path / "toy.toml").write_text('[parts.go]\nkind = "switch"\npin = "GPIO17"\n')
    command = [sys.executable, "-c", OPEN_THE_REAL_TOY]
    loaded = subprocess.check_output(command, cwd=tmp_path, text=True).split()

    assert "tablewire.firmware_bridge.runtime.ipc.server" in loaded
    assert all(map(find_spec, HEAVY))
    assert [name for name in HEAVY if name in loaded] == []


def imported_by(program, folder):
    command = [sys.executable, "-v", PROGRAMS / program, "0", folder]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return set(re.findall(r"^import '(\S+)' #", said, re.MULTILINE))


def libraries_among(modules):
    installed = {name for name in modules if "." not in name and name[0] != "_"}
    installed -= {"tablewire", *sys.stdlib_module_names}
    return installed - {path.stem for path in PROGRAMS.iterdir()}


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_play_takes_its_first_step_with_only_the_libraries_that_the_benchmark_lists(tmp_path):
    loaded = imported_by("our_play_start.py", tmp_path)

    assert "tablewire.firmware_bridge.play.bindings.watch_your_step" in loaded
    assert libraries_among(loaded) == libraries_among(imported_by("our_libraries.py", tmp_path))
    assert all(map(find_spec, NOT_FOR_PLAY))
    assert [name for name in NOT_FOR_PLAY if name in loaded] == []
    assert [name for name in loaded if name.endswith((".model", ".checks"))] == []


def test_the_collector_is_running_again_before_a_command_runs():
    program = (
        "import gc, tablewire.firmware_bridge.cli.games as games\n"
        "from tablewire.firmware_bridge.cli import main\n"
        "games.command.callback = lambda **options: print(gc.isenabled())\n"
        "main()"
    )
    assert subprocess.check_output([sys.executable, "-c", program, "games"]).strip() == b"True"

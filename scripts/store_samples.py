"""Makes one sample of everything that users store, for tests/stored/. Give it a new folder."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from tablewire.firmware_bridge.storage.preferences import PreferenceStore

UNITS = "console", "watch-your-step", "woodpecker", "sealed-with-a-kiss", "trace"


def installed_toy(folder: Path) -> None:
    """Two cards, one untested and one shipped, on which a family has then played."""
    folder.mkdir(parents=True)

    def run(words: str, typed: str = "") -> None:
        command = [sys.executable, "-m", "tablewire", *words.split()]
        subprocess.run(command, cwd=folder, input=typed, text=True, check=True)

    for card in "untested", "shipped":
        run(f"image rehearse {card} --unit console")
        run(f"image prepare --root {card} --lot L7 --station sample --yes")
    run("qa boot --root shipped --sim", typed="0002\n")
    data_dir = "shipped/var/lib/tablewire"
    run(f"play watch-your-step --sim --auto --seed 1 --set tiles=1 --data-dir {data_dir}")
    seats = {"watch-your-step": ("human", "memory")}
    PreferenceStore(folder / data_dir, print).update(muted=True, seats=seats)
    for system in folder.glob("*/etc/systemd"):
        shutil.rmtree(system)  # it has a name that Windows cannot check out


def main(folder: Path) -> None:
    installed_toy(folder / "installed")

    def run(*words: object) -> str:
        command = [sys.executable, "-m", "tablewire", *map(str, words), "--data-dir", "data"]
        return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True).stdout

    def keep(name: str, text: str) -> None:
        (folder / name).write_text(text, encoding="utf-8")

    for unit in UNITS:
        keep(f"{unit}.toml", run("unit", "show", unit))
    for unit in UNITS[2:]:
        run("calibrate", unit, "--sim", "--seed", 1)
    results = []
    for line in run("games", "--json").splitlines():
        played = run("play", json.loads(line)["id"], "--sim", "--auto", "--seed", 1, "--json",
                     "--unit", "console")  # fmt: skip
        results.append(played.splitlines()[-1])
    keep("results.jsonl", "\n".join(results) + "\n")
    for game, short in ("watch-your-step", "tiles=3"), ("woodpecker", "tree_height=1"):
        record = "--record", f"{game}.capture"
        keep(f"{game}.jsonl", run("play", game, "--sim", "--auto", "--seed", 1, "--json",
                                  "--set", short, *record))  # fmt: skip
    serial = "--serial", "0001"
    run("qa", "run", "--unit", "woodpecker", *serial, "--sim", "--seed", 1, "--station", "sample")
    keep("0001.calibration", run("qa", "calibration", "export", *serial, "--simulated"))
    for scrap in [*folder.rglob("log*.txt"), *folder.rglob("*-wal"), *folder.rglob("*-shm")]:
        scrap.unlink()  # a log names this machine, and the write-ahead files are empty by now


if __name__ == "__main__":
    if len(sys.argv) != 2 or Path(sys.argv[1], "installed").exists():
        sys.exit(__doc__)
    main(Path(sys.argv[1]))

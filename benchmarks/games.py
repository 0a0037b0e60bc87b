"""Games and moves a second through the playtest's loop, and a playtest's memory.

Each game is played for a second of CPU time on one core, with `random` bots, default options and
every seat's move checked. Moves include chance. The target of 100,000 moves a second is not for the
games that look up words: qwordle, vector, switch and slide-words.

Memory is the peak of the whole command in one process, on `watch-your-step --set tiles=2`.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

from benchmarks._report import peak_resident_mb, print_head, print_row
from tablewire.firmware_bridge.cli import tablewire
from tablewire.firmware_bridge.tools.playtest.experiment import Experiment, ExperimentPlan
from tablewire.firmware_bridge.tools.playtest.tally import Tally
from tablewire.firmware_bridge.util.plugins import GAMES

PLUG_IN = str(Path(__file__).parents[1] / "examples" / "tic_tac_toe.py")
SHORT_GAME = ("watch-your-step", "--set", "tiles=2")


def speed(name: str, cpu_s: float) -> bool:
    rules = GAMES.load(name, "GAME")
    experiment = Experiment(ExperimentPlan(name, ("random",) * rules.players[0]))
    experiment.play(range(1))  # word lists and decks load on first use
    tally, start_s = Tally(), time.process_time()
    while (spent_s := time.process_time() - start_s) < cpu_s:
        tally.add(experiment.play(range(tally.games + 1, tally.games * 9 // 8 + 2)))
    games_a_second = tally.games / spent_s
    print_row(
        rules.id,
        experiment.game.seats,
        round(tally.moves / tally.games),
        round(games_a_second) if games_a_second >= 10 else f"{games_a_second:.1f}",
        int(round(tally.moves / spent_s, -2)),
    )
    return not tally.stalled


def memory(games: int) -> bool:
    """Of the whole command, in one process of its own."""
    words = "playtest", *SHORT_GAME, "--games", str(games), "--jobs", "1", "--json"
    done = subprocess.run([sys.executable, "-m", __name__, *words], capture_output=True, check=True)
    line, peak = done.stdout.decode().splitlines()
    print_row(games, peak)
    return sum(json.loads(line)["wins"]) == games


def run(quick: bool) -> bool:
    print_head("Game", "Players", "Moves a game", "Games a second", "Moves a second")
    right = [speed(name, 0.05 if quick else 1) for name in (*GAMES.names(), PLUG_IN)]
    print_head("Games", "Peak resident memory")
    right += map(memory, (1_000, 10_000) if quick else (10_000, 100_000, 1_000_000))
    return all(right)


if __name__ == "__main__":
    tablewire(standalone_mode=False)
    print(peak_resident_mb())

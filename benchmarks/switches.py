"""Switches that are worn, loose, stuck or spiky, on each kind of host.

Recordings: the real switches in TABLEWIRE_TEST_DATA, if that is set, at the default thresholds.
Loose: pushes of 400 ms on `select:intermittent` in a match, five to a seed, with a prompt disk and
with one that stalls the match for 100 ms at each move. On the virtual clock that stalls sensing
too, which is harder than on a toy.
Stuck: select sticks in a match, and must be named, with an offer that undoes its move.
Factory test: a unit of two switches, or four on the matrix. It is tested good, with `spikes` on one
switch, and with each of its faults on five seeds.
"""

import json
import os
import tempfile
from pathlib import Path

from benchmarks._report import print_head, print_row
from benchmarks._support import support
from tablewire.drivers.core.debounce import SwitchSensor
from tablewire.drivers.core.events import Event, Press
from tablewire.drivers.core.simulation import build_twin
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.simulated.testing import try_twin

switches = support("switches")
PUSHES = 5


def presses_in(path: Path) -> int:
    events: list[Event] = []
    sensor = SwitchSensor("key", events.append)
    for row in path.read_text().splitlines()[1:]:
        t_us, level = row.split(",")
        sensor.edge(int(t_us), level == "0")
    return sum(isinstance(event, Press) for event in events)


def recordings(folder: Path) -> bool:
    print_head("Recording", "Presses made", "Presses counted")
    right = True
    for name, answer in json.loads((folder / "answers.json").read_text()).items():
        print_row(name, answer["presses"], counted := presses_in(folder / name))
        right &= counted == answer["presses"]
    return right


def wrong_pushes(host: str, seeds: int, stall_ms: int) -> int:
    wrong = 0
    for seed in range(seeds):
        with tempfile.TemporaryDirectory() as folder:
            toy = switches.loose_select(Path(folder), host, seed, stall_ms)
            wrong += sum(moves != 1 for moves in switches.moves_of_pushes(toy, PUSHES))
            toy.journal.close()
    return wrong


def stuck_is_undone(host: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        unit = switches.write_unit(Path(folder), host, ["select"], 'include = "console"')
        toy = support("toys").SimTable(Path(folder), switches.GAME, unit)
        toy.parts["select"].press()
        toy.wait(16_000).parts["select"].release()
        offered = "select stuck" in toy.table.controls.scene.news and toy.table.match.n > 0
        undone = offered and toy.wait(200).choose("Undo").table.match.n == 0
        toy.journal.close()
    return undone


def in_play(host: str, seeds: int) -> bool:
    wrong = [wrong_pushes(host, seeds, stall_ms) for stall_ms in (0, 100)]
    undone = stuck_is_undone(host)
    print_row(host, seeds * PUSHES, *wrong, "yes" if undone else "no")
    return undone and not any(wrong)


def in_factory(host: str, seeds: int, fault_seeds: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        unit = load_unit(str(switches.write_unit(Path(folder), host)))
    spiky = [try_twin(unit, seed, ["key:spikes"]) for seed in range(seeds)]
    found = sum(each.outcome == "fail" for each in spiky)
    located = sum(each.suspects[:1] == ["key"] for each in spiky)
    failed = sum(try_twin(unit, seed).outcome != "pass" for seed in range(seeds))
    trials = [
        (each.spec, seed) for each in build_twin(unit).faults() for seed in range(fault_seeds)
    ]
    missed = [spec for spec, seed in trials if try_twin(unit, seed, [spec]).outcome != "fail"]
    print_row(host, seeds, found, located, failed, len(trials), ", ".join(missed) or "none")
    return found == seeds and not failed and not missed


def run(quick: bool) -> bool:
    data = os.environ.get("TABLEWIRE_TEST_DATA")
    right = [recordings(Path(data, "bounce"))] if data else []
    print_head("Host", "Loose pushes", "Not one move", "With a stalled disk", "Stuck is undone")
    right += [in_play(host, 1 if quick else 40) for host in switches.HOSTS]
    print_head("Host", "Seeds", "Spiky found", "Located", "Good failed", "Fault trials", "Missed")
    right += [in_factory(host, *((2, 0) if quick else (200, 5))) for host in switches.HOSTS]
    return all(right)

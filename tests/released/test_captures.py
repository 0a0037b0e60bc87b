"""Captures that the released version wrote replay the same today, and the other way round."""

import json
import shutil
from pathlib import Path

import pytest

from support.captures import SENSOR_GAMES, Recorded, rewrite
from tablewire.drivers.core import stable_keys
from tablewire.firmware_bridge.capture import state
from tablewire.firmware_bridge.capture.comparison import ReplayComparison
from tablewire.firmware_bridge.capture.replay import open_capture
from tablewire.firmware_bridge.play.bindings.watch_your_step import StepsBinding
from tablewire.firmware_bridge.play.players.auto_players import AutoPlayers

STORED = Path(__file__).parents[1] / "stored/first/mid-match"
CAPTURES = sorted(STORED.glob("*.capture"))
STEPS = [path for path in CAPTURES if path.name.startswith("watch-your-step")]


def problems(path):
    """The warnings of a replay, and how it differs from what the capture says happened."""
    warnings = []
    with open_capture(path, warn=warnings.append) as playback:
        playback.table.observers.append(changes := ReplayComparison(playback))
        playback.table.run()
        return warnings + changes.report()


@pytest.mark.parametrize("path", CAPTURES, ids=lambda path: path.stem)
def test_a_stored_mid_match_capture_replays_as_it_happened(path):
    assert problems(path) == []


def test_a_capture_replays_by_the_rules_for_switches_that_made_it(tmp_path):
    """Of its four pushes, one is worn, one drops out and one sticks. They made six moves."""
    path = Path(shutil.copy(STORED.parents[1] / "second/faulty-select.capture", tmp_path))
    assert problems(path) == []
    rewrite(path, lambda line: line.replace("false,true,null]", "false,true,null,2]"))
    assert "The first move that differs" in problems(path)[-1]
    rewrite(path, lambda line: line.replace("null,2]", "null,3]"))
    assert "version 3 of the rules for switches" in problems(path)[0]


def test_each_sensor_game_has_stored_captures_that_begin_in_mid_match():
    for game in SENSOR_GAMES:
        starts = [path.read_text().splitlines()[2] for path in STORED.glob(f"{game}-*")]
        assert sum(json.loads(line)[4] is not None for line in starts) >= 7


def test_a_renamed_class_keeps_its_state(mocker, request):
    mocker.patch.object(StepsBinding, "__module__", "elsewhere")
    request.addfinalizer(lambda: setattr(StepsBinding, "__name__", StepsBinding.__qualname__))
    StepsBinding.__name__ = "Sneaker"
    assert not any(map(problems, STEPS))


def test_a_class_that_is_renamed_without_its_entry_is_caught(monkeypatch):
    monkeypatch.setitem(stable_keys._KEYS, StepsBinding, "sneaker")
    found = [problems(path) for path in STEPS]
    assert all("the state of 'steps', which is unknown" in each[0] for each in found)
    assert any("The first move that differs" in each[-1] for each in found)


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"_last_step"', '"_lost_step"', "the state '_lost_step' of steps"),
        ('"_since_us"', '"_until_us"', "the state '_until_us' of "),
        ('"Scene"', '"Stage"', "scene.Stage' in the state 'scene' of controls"),
        ("Shoe._land", "Shoe._fly", "the timer 'Shoe._fly'"),
        ("2 Shoe", "2 Boot", "the state of 'Boot'"),
    ],
)
def test_an_unknown_key_is_named_in_a_warning(tmp_path, cli, old, new, named):
    path = Path(shutil.copy(STEPS[2], tmp_path))
    rewrite(path, lambda line: line.replace(old, new))
    assert named in cli("replay", path).stderr


def test_an_unknown_event_is_named_in_a_warning(tmp_path):
    path = Path(shutil.copy(STORED / "faults-01.capture", tmp_path))
    rewrite(path, lambda line: line.replace('"Recovered"', '"Healed"'))
    assert "the event 'Healed'" in problems(path)[0]


def test_every_old_name_leads_to_a_key_that_exists(tmp_path):
    timers = set()
    for game in SENSOR_GAMES:
        with Recorded(tmp_path, game) as toy:
            timers |= toy.table.timer_keys
    keys = [*state.old_names("classes").values(), *state.old_names("types").values()]
    assert [key for key in keys if stable_keys.class_of(key) is None] == []
    assert set(state.old_names("timers").values()) <= timers


def plain_attributes(toy):
    """Every attribute that a capture could store, and its value, with or without a key."""
    owners = [*toy.toy.sensors.values(), toy.table.controls, toy.table.notifications]
    owners += toy.table.bindings
    owners += [holder for owner in owners for _, holder, _ in state._state_attributes(owner)]
    for owner in {id(each): each for each in owners}.values():
        assert stable_keys.has_key(type(owner))
        for name, value in vars(owner).items():
            try:
                due_us = getattr(value, "due_us", value)
                yield (id(owner), type(owner), name), state._encode(due_us)
            except state._NotSerialisable:
                continue


@pytest.mark.parametrize("game", SENSOR_GAMES)
def test_all_state_that_changes_in_play_is_stored_under_stable_keys(tmp_path, game):
    with Recorded(tmp_path, game, by_hand=True) as toy:
        initial, changed = dict(plain_attributes(toy)), {}
        AutoPlayers(toy.table, toy.twin)
        for _ in range(40):
            changed |= {it: now for it, now in plain_attributes(toy) if initial.get(it) != now}
            toy.wait(530 if "kiss" in game else 170)
    assert changed
    assert [name for _, cls, name in changed if name not in stable_keys.state_keys(cls)] == []
    assert "tablewire." not in json.dumps(list(changed.values()))


def test_the_released_version_replays_a_whole_match_and_refuses_newer_state(tmp_path, released):
    with Recorded(tmp_path, by_hand=True) as toy:
        AutoPlayers(toy.table, toy.twin)
        toy.wait(5000)
    moves = [line for line in toy.lines if line["type"] == "move"]
    assert moves
    assert [it for it in released.json("replay", toy.path) if it["type"] == "move"] == moves
    with Recorded(tmp_path) as toy:
        for _ in range(6):
            toy.tap("look").wait(16_000)
        toy.recorder.save_minute(lambda path, trouble: None)
    assert problems(toy.saved[-1]) == []
    assert "Upgrade tablewire" in released("replay", toy.saved[-1], status=2).stderr


@pytest.mark.slow
def test_the_released_version_replays_a_capture_of_the_light_pen(tmp_path, released):
    with Recorded(tmp_path, "trace", by_hand=True) as toy:
        AutoPlayers(toy.table, toy.twin)
        toy.wait(8000)
    moves = [line for line in toy.lines if line["type"] == "move"]
    assert moves
    assert [it for it in released.json("replay", toy.path) if it["type"] == "move"] == moves


@pytest.mark.slow
def test_fresh_captures_from_the_released_version_replay_as_they_happened(tmp_path, released):
    released.python(Path(__file__).with_name("write_captures.py"), tmp_path, 16)
    paths = sorted(tmp_path.glob("*.capture"))
    assert len(paths) > 50
    assert {path.name: found for path in paths if (found := problems(path))} == {}

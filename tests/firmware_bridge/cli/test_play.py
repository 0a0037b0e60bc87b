import json
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from support.games import EXAMPLE
from tablewire.drivers.core import simulation

GAME = ("play", "watch-your-step", "--sim")
AUTO = (*GAME, "--auto", "--seed", 5)


def moves(lines):
    return [line for line in lines if line["type"] == "move"]


def start(cli, *args):
    words = [sys.executable, "-m", "tablewire", *map(str, args), "--json"]
    return subprocess.Popen([*words, "--data-dir", cli.data_dir], stdout=subprocess.PIPE, text=True)


@pytest.fixture
def twin(mocker):
    """The twin that the next command builds."""
    spy = mocker.spy(simulation, "build_twin")
    return lambda: spy.spy_return


def test_bots_play_a_match_that_is_listed_and_replays_line_for_line(cli):
    lines = cli.json(*AUTO)
    assert [line["n"] for line in lines[:-1]] == list(range(1, len(lines)))
    assert lines[-1]["outcome"] == "win"
    [listed] = cli.json("matches")
    assert (listed["game"], listed["finished"]) == ("watch-your-step", True)
    assert cli.json("replay", listed["match"]) == lines
    assert "wins!" in cli("replay", listed["match"]).stdout


def test_the_same_seed_gives_the_same_moves_on_any_unit_and_at_any_speed(cli):
    expected = moves(cli.json(*AUTO))
    assert moves(cli.json(*AUTO, "--unit", "console", "--speed", 5000)) == expected
    assert moves(cli.json(*GAME, "--seed", 5, "--seats", "memory,memory")) == expected
    assert moves(cli.json(*GAME, "--auto", "--seed", 6)) != expected


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault",
    [
        "tile1a:open",
        "tile1b:stuck",
        "tile1a:worn",
        "tile1b:intermittent",
        "tile2a:spikes",
        "near:missing",
        "far:missing@3s+9s",
        "near:reset@2s",
        "near:reset@2s+1ms",
        "far:wrong-address",
        "near:dead-interrupt",
        "far:stuck-interrupt",
        "screen:missing",
        "screen:reset@3s",
        "bus:hung@2s+6s",
        "bus:noisy",
        "buzzer:silent",
        "knob:open-a",
    ],
)
def test_no_single_fault_changes_the_match(cli, fault):
    short = (*AUTO, "--set", "tiles=7")
    assert moves(cli.json(*short, "--fault", fault)) == moves(cli.json(*short))


def test_bots_that_can_work_no_part_cannot_move(cli):
    lines = cli.json(*AUTO, "--fault", "near:missing", "--fault", "select:open", status=1)
    assert [line["outcome"] for line in lines] == ["unfinished"]


def test_every_listed_fault_can_be_set(cli):
    specs = [line["spec"] for line in cli.json("faults", "watch-your-step")]
    assert {"bus:hung", "near:reset", "tile10b:stuck", "screen:missing"} <= set(specs)
    flags = [word for spec in specs for word in ("--fault", spec)]
    assert cli.json(*GAME, *flags, typed="")[-1]["outcome"] == "unfinished"


def test_typed_lines_play_undo_and_resume(cli):
    first = cli.json(*GAME, "--seed", 1, typed="1a\nundo\nnonsense\nB\n")
    assert [line["type"] for line in first] == ["move", "move", "undo", "move", "move", "result"]
    assert cli.json("replay", "m1") == first
    rest = cli.json(*GAME, "--auto", "--resume")
    assert rest[0]["n"] == 3
    assert cli.json("replay", "m1") == first[:-1] + rest


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGKILL")
def test_kill_9_loses_no_move_that_was_shown_and_the_match_goes_on_as_it_would_have(cli):
    long = (*AUTO, "--seats", "random,random", "--set", "tiles=8")
    whole, shown, random = moves(cli.json(*long)), [], Random(0)
    for attempt in range(4):
        with start(cli, *long, "--speed", 300, *["--resume"] * bool(attempt)) as process:
            text = "".join(process.stdout.readline() for _ in range(random.randint(1, 12)))
            process.kill()
            shown += map(json.loads, (text + process.stdout.read()).splitlines())
        stored = moves(cli.json("replay", "m2"))
        assert all(line in stored for line in shown)
    assert not cli.json("matches")[-1]["finished"]
    cli.json(*long, "--resume")
    assert moves(cli.json("replay", "m2")) == whole


@pytest.mark.parametrize("ending", ["quit", "SIGTERM", "error"])
def test_however_a_match_ends_in_the_middle_of_a_tone_the_toy_is_left_quiet(
    cli, twin, mocker, ending
):
    """Freenove/Freenove_4WD_Smart_Car_Kit_for_Raspberry_Pi#11"""

    def end(players):
        while not twin().parts["buzzer"].hz:
            yield 1000
        if ending == "quit":
            players._controller.stop()
        elif ending == "SIGTERM":
            signal.raise_signal(signal.SIGTERM)
        else:
            raise ZeroDivisionError("in a game")

    mocker.patch("tablewire.firmware_bridge.play.players.auto_players.AutoPlayers._play", end)
    [line] = cli.json(*AUTO, status=ending == "error")
    assert line["outcome"] == "unfinished"
    assert [hz is None for _, hz in twin().parts["buzzer"].heard] == [False, True]
    assert not twin().parts["screen"].on


def test_a_folder_that_cannot_be_written_stops_the_bots_unless_they_may_play_unsaved(cli):
    cli.data_dir.touch()
    cli.data_dir /= "inside"
    stopped = cli(*AUTO)
    assert (stopped.exit_code, "--unsaved" in stopped.stderr) == (1, True)
    assert "wins! (not saved)" in cli(*AUTO, "--unsaved").stdout
    assert moves(cli.json(*GAME, typed="play on unsaved\na\n"))


def test_a_newer_journal_is_named_and_left_as_it_is(cli):
    cli.json(*AUTO)
    path = cli.data_dir / "matches.sqlite3"
    db = sqlite3.connect(path)
    db.execute("PRAGMA user_version = 99")
    db.close()
    before = path.read_bytes()
    for command in ("matches",), ("replay", "m1"), AUTO:
        result = cli(*command)
        assert (result.exit_code, "Upgrade" in result.stderr) == (1, True)
    assert path.read_bytes() == before


def test_after_a_change_of_rules_a_match_still_prints_but_cannot_go_on(cli, mocker):
    lines = cli.json(*GAME, typed="a\n")
    mocker.patch("tablewire.games.watch_your_step.WatchYourStep.version", 2)
    assert "other rules" in cli(*GAME, "--resume").stderr
    assert cli.json("replay", "m1") == lines


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        ("play watch-your-stop --sim", "Did you mean 'watch-your-step'?"),
        ("play watch-your-step --auto", "Add --sim"),
        ("play watch-your-step --sim --set tiles=11", "from 1 to 10"),
        ("play watch-your-step --sim --set tile=3", "options are: tiles"),
        ("play watch-your-step --sim --set tiles", "tiles=6"),
        ("play watch-your-step --sim --players 3", "for 2 players"),
        ("play watch-your-step --sim --seats human,hal", "memory, monte-carlo, random"),
        ("play watch-your-step --sim --speed nan", "from 0.001"),
        ("play watch-your-step --sim --resume", "Leave out --resume"),
        ("replay m7", "tablewire matches"),
    ],
)
def test_bad_input_gets_its_fix_and_stores_nothing(cli, words, hint):
    result = cli(*words.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert hint in result.stderr
    assert not cli.data_dir.exists()


def test_games_lists_ids_players_and_options(cli):
    [line] = [each for each in cli.json("games") if each["id"] == "watch-your-step"]
    assert (line["players"], line["options"]) == ([2, 2], {"tiles": 10})


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
def test_output_that_cannot_be_written_is_one_sentence(cli):
    words = [sys.executable, "-m", "tablewire", *map(str, AUTO), "--data-dir", cli.data_dir]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr == "Cannot use the output: No space left on device. Check it and its disk.\n"


def test_a_spinner_whose_sections_are_not_the_games_is_named_once(cli, tmp_path):
    text = cli("unit", "show", "woodpecker").stdout.replace('"red"', '"pink"')
    (tmp_path / "toy.toml").write_text(text, encoding="utf-8")
    words = "play", "woodpecker", "--sim", "--auto", "--seed", 1
    played = cli(*words, "--unit", tmp_path / "toy.toml")
    assert played.stderr.count("spinner is not used: its sections are pink") == 1


def test_typed_play_shows_the_board_that_a_prompt_is_about(cli):
    asked = cli("play", EXAMPLE, "--sim", typed="b2\n").stderr
    assert "   2   .   X   .\n" in asked
    assert "Player 2: Mark a cell [a1 | b1" in asked


def test_a_typed_move_that_is_whole_but_illegal_gets_the_games_own_reason(cli):
    said = cli(
        "play", "slide-words", "--sim", "--seed", 1, typed="white\nlay t a h\nlay t\n"
    ).stdout
    assert "That is not in the list.\n'lay t' is none of the choices." in said


def test_typed_play_takes_the_start_of_a_choice_an_empty_line_and_a_word(cli):
    lines = cli.json("play", "snakes-in-the-grass", "--sim", "--referee", typed="qui\nst\n")
    assert [line["move"] for line in moves(lines)] == ["quiet", "stop"]
    assert moves(cli.json("play", "snakes-in-the-grass", "--sim", "--seed", 1, typed="\n"))
    words = "play", "slide-words", "--sim", "--seats", "human,random", "--seed", 1
    assert "lays HAT" in cli(*words, typed="white\nword\nhat\n").stdout

import shutil
import subprocess
import threading

import pytest

from support.captures import SENSOR_GAMES, STEPS, Lines, Recorded, replayed, rewrite
from support.package import ROOT
from tablewire.drivers.core.simulation import build_twin
from tablewire.errors import InputError
from tablewire.firmware_bridge.capture import format as capture_format
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.play.input.menus import NextMatch
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.runtime.open_match import open_match
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.storage.database import StorageError
from tablewire.firmware_bridge.storage.journal import Journal
from tablewire.games.watch_your_step import WatchYourStep

OWN_GAME = ROOT / "examples" / "tic_tac_toe.py"
GAMES = [STEPS, *(pytest.param(each, marks=pytest.mark.slow) for each in SENSOR_GAMES[1:])]
SHORTENED = {"trace": ("--set", "rounds=1")}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.capture"


def auto(cli, path, game=STEPS, *more):
    return cli.json("play", game, "--sim", "--auto", "--seed", 1, "--record", path, *more)


def unit_with(tmp_path, text):
    (tmp_path / "toy.toml").write_text(f'include = "{STEPS}"\n{text}\n')
    return tmp_path / "toy.toml"


@pytest.mark.parametrize("game", GAMES)
def test_a_replay_prints_what_play_printed_and_stores_nothing(cli, path, game):
    played = auto(cli, path, game)
    shutil.rmtree(cli.data_dir)
    assert cli.json("replay", path) == played and len(played) > 20
    assert not cli.data_dir.exists()
    assert '["told"' not in path.read_text()


def test_without_its_samples_a_capture_gives_no_steps(cli, path):
    auto(cli, path)
    rewrite(path, lambda line: "" if line.startswith('["sample"') else line)
    assert [each for each in cli.json("replay", path) if each.get("seat") is not None] == []


def test_a_broken_part_is_broken_in_the_replay_too(cli, path):
    played = auto(cli, path, STEPS, "--fault", "near:missing@3s+6s")
    assert cli.json("replay", path) == played
    assert "near does not answer" in cli("replay", path).stderr


def test_typed_lines_bots_undo_and_a_resumed_match_replay(cli, path):
    words = "play", STEPS, "--sim", "--seats", "human,random", "--seed", 3, "--record", path
    played = cli.json(*words, typed="1a\nundo\n1b\n1a\n2a\n")
    assert {"undo", "move"} <= {each["type"] for each in played}
    assert any(each.get("seat") == 1 for each in played)
    assert cli.json("replay", path) == played
    resumed = cli.json(*words, "--resume", typed="1a\n1b\n2a\n")
    assert resumed[0]["n"] > 1 and cli.json("replay", path) == resumed


def test_new_games_seats_and_resuming_replay_from_the_menu_and_from_elsewhere(tmp_path):
    with Recorded(tmp_path) as toy:
        toy.tap("tile1a").menu("New game").tap("tile1b").menu("Resume", "m1").tap("tile2a")
        NextMatch(toy.table).start()
        toy.table.reseat(0, "random")
        toy.wait(6000)
    played = [each for each in toy.lines if each.get("outcome") != "unfinished"]
    assert len(toy.moves) > 3 and replayed(toy.path) == played


def test_a_full_disk_asks_the_same_question_in_the_replay(tmp_path, mocker):
    with Recorded(tmp_path) as toy:
        full = StorageError(tmp_path, "the disk is full", "")
        mocker.patch.object(toy.journal, "append", side_effect=full)
        toy.tap("tile1a").tap("tile1b").choose("Play on")
    assert toy.moves == ["1a"] and replayed(toy.path) == toy.lines


def test_a_push_during_a_slow_save_is_too_early_in_the_replay_too(tmp_path, path, steady_twins):
    unit, journal, pushed = load_unit(STEPS), Journal(tmp_path), threading.Semaphore(0)
    twin = build_twin(unit, live=True)
    toy, append = open_unit(unit, sim=twin).toy, journal.append
    toy.listen(lambda event: type(event).__name__ == "Release" and pushed.release())

    def push():
        toy.loop.post(twin.after, 50_000, lambda: twin.parts["select"].tap(30_000))
        assert pushed.acquire(timeout=60)

    def slowly(*args):
        append(*args)
        if args[2][0].get("seat") is not None:
            assert pushed.acquire(timeout=60)
            push()

    journal.append = slowly
    record = MatchRecord(journal, WatchYourStep(2), ["human"] * 2, 1)
    with open_match(toy, record, real_time=True, capture=path) as table:
        table.observers.append(lines := Lines())
        table.loop.run(lambda: table.entry is not None)
        toy.loop.post(twin.parts["select"].tap, 30_000)
        table.loop.run(lambda: "too early" in table.notifications.last_notice)
    assert len([each for each in lines if each["seat"] is not None]) == 1
    assert replayed(path) == lines


def test_other_thresholds_show_what_would_have_changed(tmp_path, cli):
    with Recorded(tmp_path) as toy:
        toy.tap("tile1a", ms=40)
    slower = unit_with(tmp_path, "[parts.tile1a]\npress_ms = 60")
    result = cli("replay", toy.path, "--unit", slower, "--json")
    assert '"1a"' not in result.stdout and "Events lost: 2" in result.stderr
    assert "'1a' by Player 1, and is now none" in result.stderr
    a_little = unit_with(tmp_path, "[parts.tile1a]\npress_ms = 20\nrelease_ms = 50")
    assert (
        "The same events and the same moves" in cli("replay", toy.path, "--unit", a_little).stdout
    )


def test_a_touch_that_was_refused_is_gained_with_a_lower_threshold(tmp_path, cli, mocker):
    slower = load_unit(str(unit_with(tmp_path, "[parts.tile1a]\npress_ms = 60")))
    mocker.patch("support.toys.load_unit", return_value=slower)
    with Recorded(tmp_path) as toy:
        toy.tap("tile1a", ms=40)
    said = cli("replay", toy.path, "--unit", STEPS).stdout
    assert toy.moves == [] and "Events gained: 2" in said and "was none, and is now move" in said


def test_a_capture_cut_anywhere_replays_up_to_the_cut(cli, path):
    played = auto(cli, path, STEPS, "--set", "tiles=3")
    whole, lengths = path.read_bytes(), []
    for size in [0, 5, 22, 23, 24, *range(30, len(whole), len(whole) // 25), len(whole) - 1]:
        path.write_bytes(whole[:size])
        lines = [each for each in cli.json("replay", path) if each.get("outcome") != "unfinished"]
        assert lines == played[: len(lines)]
        assert len(lines) >= whole[: whole.rfind(b"\n", 0, size) + 1].count(b'["printed"')
        lengths.append(len(lines))
    assert lengths[-1] == len(played) and len(set(lengths)) > 3


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda data: data.replace(b"true", b"false", 3), "fail their checksum"),
        (lambda data: data.replace(b'["sample"', b"\xff\0", 1), "line 4 cannot be read"),
        (lambda data: data.replace(b",1]", b",3]", 1), "Upgrade tablewire"),
        (lambda data: b"t_us,level\n", "not a tablewire capture"),
        (lambda data: data * 20, "the limit for a capture"),
    ],
)
def test_a_bad_file_is_named(cli, path, mocker, spoil, named):
    auto(cli, path, STEPS, "--set", "tiles=1")
    mocker.patch.object(capture_format, "MAX_BYTES", 10 * path.stat().st_size)
    path.write_bytes(spoil(path.read_bytes()))
    result = cli("replay", path)
    assert result.exit_code == 2 and named in result.stderr and path.name in result.stderr


def test_a_capture_that_went_through_a_windows_editor_replays(cli, path):
    played = auto(cli, path, STEPS, "--set", "tiles=1")
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert cli.json("replay", path) == played


@pytest.mark.parametrize(
    ("old", "suffix", "flag"),
    [
        ('"kind":"knob"', "py", "--unit"),
        ('"kind":"knob"', "PY ", "--unit"),
        (f'"game":"{STEPS}"', "py", "--game"),
    ],
)
def test_a_file_that_a_capture_names_is_never_run(tmp_path, cli, path, old, suffix, flag):
    auto(cli, path, STEPS, "--set", "tiles=1")
    (tmp_path / "theirs.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    new = f'{old.partition(":")[0]}:"{tmp_path.as_posix()}/theirs.{suffix}"'
    rewrite(path, lambda line: line.replace(old, new))
    with pytest.raises(InputError, match=flag):
        replayed(path)
    assert not (tmp_path / "ran").exists()


def test_a_game_from_a_file_replays_with_the_users_own_copy(cli, path):
    played = auto(cli, path, OWN_GAME)
    assert cli("replay", path).exit_code == 2
    assert cli.json("replay", path, "--game", OWN_GAME) == played


def test_recording_overwrites_no_other_file(cli, path):
    path.write_text("my notes")
    assert cli("play", STEPS, "--sim", "--auto", "--record", path).exit_code == 2
    assert path.read_text() == "my notes"


def test_play_goes_on_when_the_capture_can_grow_no_more(cli, path, mocker):
    mocker.patch("tablewire.firmware_bridge.capture.writer.MAX_BYTES", 15_000)
    result = cli("play", STEPS, "--sim", "--auto", "--seed", 1, "--record", path)
    assert "wins" in result.stdout and result.stderr.count("ends here") == 1
    assert "cut off" in cli("replay", path).stdout


@pytest.mark.parametrize("plays_on", [False, True])
def test_a_full_capture_is_told_of_once_though_play_has_just_ended(tmp_path, mocker, plays_on):
    mocker.patch("tablewire.firmware_bridge.capture.writer.MAX_BYTES", 100)
    with Recorded(tmp_path) as desk:
        for writer in (each for each in threading.enumerate() if each.name == "capture"):
            writer.join(30)
        if plays_on:
            desk.wait(100)
    assert ["ends here" in each for each in desk.warnings] == [True]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "channel"),
    [
        *zip(
            SENSOR_GAMES,
            ["tile1b.closed", "spinner.angle_deg.8", "a1>0.65", "sum>160"],
            strict=True,
        )
    ],
)
def test_sigrok_reads_every_channel_of_an_export(tmp_path, cli, path, game, channel):
    if not shutil.which("sigrok-cli"):
        pytest.skip("needs sigrok-cli")
    auto(cli, path, game, *SHORTENED.get(game, ()))
    path.write_bytes(path.read_bytes()[:60_000])
    ours = tmp_path / "run.vcd"
    assert cli("replay", path, "--vcd", ours).exit_code == 0
    command = ["sigrok-cli", "-I", "vcd", "-i", ours, "-O", "vcd"]
    theirs = subprocess.run(command, capture_output=True, text=True, check=True)
    rises = rises_in(ours.read_text())
    assert rises_in(theirs.stdout) == rises and not theirs.stderr
    assert any(times for name, times in rises.items() if name.endswith(channel))


def rises_in(dump):
    head, _, body = dump.partition("$enddefinitions")
    names = {w[3]: w[4] for w in map(str.split, head.splitlines()) if w[:1] == ["$var"]}
    rises, t_us = {name: [] for name in names.values()}, 0
    for word in body.split():
        if word[0] == "#":
            t_us = int(word[1:])
        elif word[0] == "1":
            rises[names[word[1:]]].append(t_us)
    return rises

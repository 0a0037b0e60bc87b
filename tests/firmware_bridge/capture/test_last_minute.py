import json
import subprocess
import sys
import zipfile

import pytest

from support import real_on_twin
from support.captures import SENSOR_GAMES, STEPS, Lines, Recorded, replayed
from support.pages import wait_until
from tablewire.firmware_bridge.capture import recorder, ring_buffer, store
from tablewire.firmware_bridge.capture.comparison import ReplayComparison
from tablewire.firmware_bridge.capture.format import read_capture
from tablewire.firmware_bridge.capture.replay import open_capture
from tablewire.firmware_bridge.capture.switch_counts import read_counts
from tablewire.firmware_bridge.play.players.auto_players import AutoPlayers
from tablewire.firmware_bridge.storage.log_file import LOG_BYTES


def wait_for(text, path):
    wait_until(lambda: path.exists() and text in path.read_bytes())


def reasons(toy):
    return [read_capture(path).header.why for path in toy.saved]


@pytest.mark.slow
@pytest.mark.parametrize("game", SENSOR_GAMES)
def test_a_capture_that_begins_at_any_moment_gives_the_same_events_and_moves(
    tmp_path, mocker, game
):
    mocker.patch.multiple(ring_buffer, SEGMENT_US=700_000, KEPT_US=4_000_000)
    mocker.patch.object(store, "MAX_FILES", 100)
    with Recorded(tmp_path, game, by_hand=True) as toy:
        AutoPlayers(toy.table, toy.twin)
        for _ in range(20):
            toy.wait(3100).recorder.save_minute(lambda path, trouble: None)
    moves = 0
    for path in toy.saved:
        with open_capture(path) as playback:
            playback.table.observers += [changes := ReplayComparison(playback), lines := Lines()]
            playback.table.run()
            assert changes.report() == [], path
        moves += len(lines)
    assert len(toy.saved) == 20 and moves > 8


def test_the_menu_saves_the_last_minute_with_the_match_up_to_there(tmp_path):
    with Recorded(tmp_path) as toy:
        toy.tap("tile1a")
        earlier = len(toy.lines)
        for _ in range(10):
            toy.wait(20_000).tap("look")
        toy.tap("select").menu("Save last minute")
    (path,) = toy.saved
    capture = read_capture(path)
    assert 60e6 <= capture.end_us - capture.start.t_us < 90e6
    assert len(capture.start.position.moves) == earlier
    assert replayed(path) == toy.lines[earlier:] != []


def test_a_capture_that_begins_in_an_open_menu_goes_on_there(tmp_path):
    with Recorded(tmp_path) as toy:
        toy.tap("tile1a").menu("Who plays", "Player 1")
        for _ in range(10):
            toy.wait(20_000).turn(1).turn(-1)
        toy.choose("human").menu("Undo")
    assert replayed(toy.saved[0]) == [toy.lines[-1]] and toy.lines[-1]["type"] == "undo"


def test_a_flood_of_samples_is_kept_only_in_part(tmp_path, mocker):
    mocker.patch.object(ring_buffer, "SEGMENT_BYTES", 2000)
    with Recorded(tmp_path) as toy:
        toy.turn(300).menu("Save last minute")
    assert toy.saved[0].stat().st_size < 40_000 < toy.path.stat().st_size


def test_undo_saves_at_most_twice_a_minute(tmp_path):
    with Recorded(tmp_path) as toy:
        toy.tap("tile1a").menu("Undo").tap("tile1a").menu("Undo")
        toy.wait(recorder.AUTO_SAVE_INTERVAL_US / 1000).tap("tile1a").menu("Undo")
    assert reasons(toy) == ["undo", "undo"] and replayed(toy.saved[1]) == toy.lines


def test_a_quick_repeat_saves_and_is_counted_across_runs(tmp_path):
    for _ in range(2):
        with Recorded(tmp_path) as toy:
            toy.tap("look").tap("look", then_ms=25).tap("look").wait(2000)
    assert reasons(toy) == ["repeat of look"] * 2
    wear = read_counts(toy.data_dir).units[f"{STEPS} (simulated)"]["look"]
    assert (wear.presses, wear.repeats) == (6, 2)


def test_a_chip_that_drops_out_saves_the_minute_with_its_trouble(tmp_path, cli):
    cli("play", STEPS, "--sim", "--auto", "--seed", 1, "--fault", "near:missing@2s+500ms")
    (path,) = store.saved_captures(cli.data_dir)
    assert path.name == "0001-trouble-with-near.capture"
    result = cli("replay", path)
    assert "near does not answer" in result.stderr and "differs" not in result.stdout


def test_a_crash_is_saved_and_logged_and_happens_again_in_the_replay(tmp_path, mocker, cli):
    step = "tablewire.firmware_bridge.play.bindings.watch_your_step.StepsBinding._step"
    mocker.patch(step, side_effect=KeyError("shoe"))
    with pytest.raises(KeyError), Recorded(tmp_path) as toy:
        toy.tap("tile1a")
    assert reasons(toy) == ["crash"] and "Traceback" in (toy.data_dir / "log.txt").read_text()
    result = cli("replay", toy.saved[0])
    assert result.exit_code == 1 and "KeyError('shoe')" in result.stderr


def test_the_quota_drops_unasked_captures_first_and_the_log_rotates(tmp_path):
    for why in ["crash", *["undo"] * 30]:
        kept = store.CaptureStore(tmp_path)
        kept.save(why, lambda: b"x", lambda path, trouble: None)
        kept.log("x" * 19_000)
        kept.close()
    names = [path.stem for path in store.saved_captures(tmp_path)]
    assert (len(names), names[0], names[-1]) == (store.MAX_FILES, "0001-crash", "0031-undo")
    assert sum(path.stat().st_size for path in tmp_path.glob("log*")) < 2.1 * LOG_BYTES


def test_play_goes_on_when_the_minute_cannot_be_saved(tmp_path):
    with Recorded(tmp_path) as toy:
        (toy.data_dir / "captures").write_text("in the way")
        toy.tap("tile1a").menu("Undo").tap("tile1b")
    assert toy.moves == ["1a", "1b"] and "not saved" in (toy.data_dir / "log.txt").read_text()


def test_support_packs_captures_versions_log_and_counts_and_no_token(tmp_path, cli):
    with Recorded(tmp_path) as toy:
        toy.table.notifications.warn("Open http://toy:8000/seat/0?token=sesame")
        toy.tap("tile1a").menu("Undo")
    (cli.data_dir / "secret").write_text("sesame")
    assert "0001-undo" in cli("support", "--out", tmp_path / "s.zip").stdout
    with zipfile.ZipFile(tmp_path / "s.zip") as bundle:
        files = {name: bundle.read(name) for name in bundle.namelist()}
    assert [*files] == ["versions.json", "switches.json", "log.txt", "captures/0001-undo.capture"]
    assert b"seat/0" in files["log.txt"] and not any(b"sesame" in it for it in files.values())
    assert "msgspec" in json.loads(files["versions.json"])["packages"]
    assert cli("support", "--out", toy.path).exit_code == 2


@pytest.mark.slow
def test_a_command_saves_the_minute_of_another_process_and_a_kill_leaves_a_capture(tmp_path, cli):
    assert "No real toy is running" in cli("capture").stderr
    path = tmp_path / "run.capture"
    words = ["play", STEPS, "--seed", "1", "--json", "--data-dir", cli.data_dir, "--record", path]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, real_on_twin.__file__, STEPS, *words]
    with subprocess.Popen(command, text=True, **pipes) as player:
        try:
            wait_for(b'["shown"', path)
            print("tile1b", file=player.stdin, flush=True)
            wait_for(b'["printed"', path)
            move = json.loads(player.stdout.readline())
            assert cli.json("capture") == [{"saved": True}]
        finally:
            player.kill()
    assert replayed(store.saved_captures(cli.data_dir)[0])[0] == replayed(path)[0] == move

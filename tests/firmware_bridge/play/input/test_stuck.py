"""A switch that sticks is named, and its move can be undone. One that is rightly held is not."""

import pytest

from support.captures import Recorded, replayed
from support.switches import GAME
from support.toys import SimTable
from tablewire.firmware_bridge.capture.comparison import ReplayComparison
from tablewire.firmware_bridge.capture.replay import open_capture


@pytest.fixture
def stuck_select(tmp_path):
    """One push is made, and then the button sticks for 20 s."""
    toy = SimTable(tmp_path, GAME, "console", faults=["select:stuck@1s+20s"])
    return toy.tap("select").wait(17_000)


def test_a_button_that_sticks_is_named_and_its_move_is_undone_once_it_is_free(stuck_select):
    toy = stuck_select
    assert toy.warnings[-1].startswith("select is stuck down.")
    assert "select stuck. Undo its move?" in toy.screen and toy.table.match.n == 2
    assert toy.wait(5000).warnings[-1] == "select works again."
    assert toy.choose("Undo").table.match.n == 1
    assert not toy.table.controls.menus and not toy.table.controls.stuck.menu_items()


def test_the_next_push_keeps_the_move(stuck_select):
    toy = stuck_select.wait(5000).tap("select")
    assert toy.table.match.n == 2 and not toy.table.controls.menus


def test_an_offer_that_was_closed_stays_in_the_menu(stuck_select):
    toy = stuck_select.wait(5000).tap("menu").tap("menu")
    assert toy.menu("Stuck switch", "Undo").table.match.n == 1


def test_a_button_that_played_no_move_is_named_with_no_offer(tmp_path):
    toy = SimTable(tmp_path, GAME, "console", faults=["look:stuck@1s"]).wait(62_000)
    assert toy.warnings == ["look is stuck down. Free it, or look for a short on its wire."]
    assert not toy.table.controls.menus


@pytest.mark.parametrize(("name", "ms"), [("select", 14_000), ("look", 59_000)])
def test_a_long_press_is_not_named(tmp_path, name, ms):
    toy = SimTable(tmp_path, GAME, "console").tap(name, ms, 5000)
    assert not toy.warnings and not toy.table.controls.menus


def test_a_shoe_that_stands_on_a_tile_is_only_asked_about(tmp_path):
    toy = SimTable(tmp_path)
    toy.parts["tile1a"].press()
    assert "Is tile1a stuck?" in toy.wait(35_000).screen
    toy.parts["tile1a"].release()
    assert not toy.wait(100).table.controls.menus
    assert (toy.warnings, toy.moves) == ([], ["1a"])


def test_the_players_can_say_that_a_tile_is_stuck(tmp_path):
    toy = SimTable(tmp_path, faults=["tile1a:stuck@1s"]).wait(32_000)
    assert toy.moves == ["1a"]
    assert toy.choose("Yes").table.match.n == 0
    assert "1A is stuck down" in toy.warnings[-1]


def step_past_a_stuck_tile(toy):
    toy.parts["tile1a"].press()
    step = toy.wait(3000).table.match.turn.moves[0]
    return toy.tap(f"tile{step}").wait(1500)


def test_a_tile_that_stays_down_while_the_shoe_steps_on_is_stuck(tmp_path):
    toy = SimTable(tmp_path)
    assert "is stuck down" in step_past_a_stuck_tile(toy).warnings[-1]
    assert "and later ones" in toy.table.controls.scene.news
    assert toy.choose("Undo").table.match.n == 0


def test_a_capture_that_begins_while_the_offer_is_open_replays_its_answer(tmp_path):
    with Recorded(tmp_path) as toy:
        step_past_a_stuck_tile(toy)
        for _ in range(6):
            toy.tap("look").wait(16_000)
        toy.choose("Undo").recorder.save_minute(lambda path, trouble: None)
    assert toy.lines[-1]["type"] == "undo"
    assert toy.lines[-1] in replayed(toy.path)
    with open_capture(max(toy.saved, key=lambda path: "asked" in path.name)) as playback:
        playback.table.observers.append(changes := ReplayComparison(playback))
        playback.table.run()
    assert playback.capture.start.midway.menus and changes.report() == []
    assert playback.table.match.n == toy.table.match.n

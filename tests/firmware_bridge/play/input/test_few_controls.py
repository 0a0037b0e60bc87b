"""Toys with buttons for a knob, with two buttons only, and with no controls at all."""

import re

import pytest

from support.toys import SimTable
from tablewire.firmware_bridge.config.loader import UnitLoader
from tablewire.firmware_bridge.config.show import as_toml
from tablewire.firmware_bridge.util.plugins import GAMES
from tablewire.games.core import Result

CONTROLS = "knob|select|menu|look"


def buttons(folder, *roles, height=64):
    text = f'[parts.screen]\nkind = "ssd1306"\nheight = {height}\n'
    for pin, role in enumerate(roles, 20):
        text += f'[parts.{role}]\nkind = "switch"\npin = {pin}\n'
    (folder / "toy.toml").write_text(text)
    return folder / "toy.toml"


def without_controls(folder, unit):
    tables = as_toml(UnitLoader(unit)).split("\n\n")
    kept = [each for each in tables if not re.search(rf"\[parts\.({CONTROLS})\]", each)]
    (folder / "toy.toml").write_text("\n\n".join(kept), encoding="utf-8")
    return folder / "toy.toml"


def selected(toy):
    return toy.table.controls.scene.selected


def test_previous_and_next_move_the_choice_and_repeat_while_held(tmp_path):
    toy = SimTable(tmp_path, unit=buttons(tmp_path, "previous", "next", "select", "menu"))
    assert selected(toy.tap("menu").tap("next").tap("next").tap("previous")) == 1
    assert selected(toy.tap("next", ms=880, then_ms=2000)) == 5
    assert toy.warnings == []


def test_with_two_buttons_a_long_push_opens_the_menu_and_makes_no_move(tmp_path):
    toy = SimTable(tmp_path, unit=buttons(tmp_path, "next", "select"))
    assert toy.tap("next").tap("select").moves == ["1b"]
    assert "Undo" in toy.tap("select", ms=1000).screen
    assert toy.moves == ["1b"]
    assert "Move undone" in toy.tap("next").tap("next").tap("select").screen


def test_with_no_look_button_a_push_shows_a_secret_and_makes_no_move(tmp_path):
    toy = SimTable(tmp_path, "switch", buttons(tmp_path, "next", "select"))
    assert "Push to see" in toy.screen
    assert "Rack" in toy.tap("select").screen
    assert toy.moves == []


def test_a_short_screen_turns_its_pages_until_the_look_button_is_used(tmp_path):
    toy = SimTable(tmp_path, unit=buttons(tmp_path, "next", "select", "look", height=32))
    assert "Step on tile 1" in toy.screen
    assert "Player 1" in toy.wait(3000).screen
    assert toy.tap("look").screen == toy.wait(3000).screen


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES.names())
def test_every_game_is_played_out_with_two_buttons_and_a_short_screen(cli, tmp_path, game):
    unit = buttons(tmp_path, "next", "select", height=32)
    lines = cli.json("play", game, "--sim", "--auto", "--seed", 1, "--unit", unit)
    assert lines[-1]["outcome"] != "unfinished"


def test_simulated_players_make_the_same_moves_by_buttons_as_by_knob(cli, tmp_path):
    def moves(unit):
        lines = cli.json("play", "torpedo-run", "--sim", "--auto", "--seed", 1, "--unit", unit)
        return [line.get("move") for line in lines]

    assert moves(buttons(tmp_path, "previous", "next", "select")) == moves("console")


def finish(toy):
    table = toy.table
    while not isinstance(table.match.turn, Result):
        if turns := table.turns(of_people=True):
            turn, move = table.bots.suggestion(turns)
            table.play(turn.seat if table.match.asks else None, move)
        toy.wait(1)
    return table.record


def test_a_step_starts_the_next_match_but_the_winners_rocking_does_not(tmp_path):
    toy = SimTable(tmp_path, unit=without_controls(tmp_path, "watch-your-step"))
    ended = finish(toy)
    toy.tap("tile9a")
    for _ in range(8):
        toy.tap("tile10a", ms=900, then_ms=300)
    assert toy.table.record is ended
    assert "restart" in toy.screen
    toy.lines.clear()
    assert toy.tap("tile1a", then_ms=1000).table.record is not ended
    assert toy.moves == []
    assert toy.tap("tile1b").moves == ["1b"]


def test_with_controls_a_step_starts_nothing(tmp_path):
    toy = SimTable(tmp_path)
    ended = finish(toy)
    assert toy.wait(5000).tap("tile1a").table.record is ended


@pytest.mark.parametrize("game", ["woodpecker", "sealed-with-a-kiss"])
def test_a_spin_or_a_roll_starts_the_next_match(tmp_path, game):
    toy = SimTable(tmp_path, game, without_controls(tmp_path, game))
    ended = finish(toy)
    assert toy.wait(5000).table.record is ended
    sensor = next(part for part in toy.unit.calibrated_parts())
    sensor.sim_controls(toy.twin).actions[0].act()
    assert toy.wait(20_000).table.record is not ended

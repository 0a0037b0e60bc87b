"""Whatever the toy shows, the glass goes dark when nobody plays."""

import pytest

from support.toys import SimTable
from tablewire.drivers.core.events import Gap, PartFault, Recovered
from tablewire.firmware_bridge.storage.database import StorageError
from tablewire.games.core import Result

REST_MS = 11_000


@pytest.fixture
def unit(tmp_path):
    """The reference unit, with a screen that rests after 10 s."""
    path = tmp_path / "sleepy.toml"
    path.write_text(
        'format = 1\nname = "sleepy"\ninclude = "watch-your-step"\n'
        "[parts.screen]\nrest_after_s = 10\n"
    )
    return path


def open_a_menu(toy, mocker):
    assert toy.tap("menu").table.controls.menus


def finish_the_match(toy, mocker):
    table = toy.table
    while not isinstance(table.match.turn, Result):
        ask, move = table.bots.suggestion(table.turns(of_people=True))
        table.play(ask.seat, move)


def fail_to_save(toy, mocker):
    mocker.patch.object(toy.journal, "append", side_effect=StorageError("", "the disk is full", ""))
    assert toy.tap("tile1a").table.controls.blocked


def repeat_a_trouble(toy, mocker):
    def again():
        now_us = toy.now_us
        for event in (
            Recovered("near", now_us),
            Gap("near", now_us),
            PartFault("near", now_us, "Lost.", ""),
        ):
            toy.toy.emit(event)
        timer.after(2_000_000)

    timer = toy.toy.loop.timer(again)
    again()


def hold_a_tile(toy, mocker):
    toy.parts["tile5a"].press()


def hold_a_button(toy, mocker):
    toy.parts["select"].press()


def leave_it_to_bots(toy, mocker):
    for seat in 0, 1:
        toy.table.reseat(seat, "memory")
    toy.toy.loop.run(lambda: isinstance(toy.table.match.turn, Result))


@pytest.mark.parametrize(
    "state",
    [
        open_a_menu,
        finish_the_match,
        fail_to_save,
        repeat_a_trouble,
        hold_a_tile,
        hold_a_button,
        leave_it_to_bots,
    ],
)
def test_the_screen_rests_stays_dark_and_wakes(tmp_path, unit, mocker, state):
    toy = SimTable(tmp_path, unit=unit, tiles=2)
    state(toy, mocker)
    screen = toy.parts["screen"]
    assert toy.wait(1000) and screen.on
    toy.wait(REST_MS)
    assert not any(toy.wait(700) and screen.on for _ in range(10))
    assert toy.turn(1) and screen.on


def test_a_screen_that_was_unplugged_while_it_rested_comes_back_dark(tmp_path, unit):
    toy = SimTable(tmp_path, unit=unit, faults=["screen:missing@8s+5s"]).wait(20_000)
    assert not toy.parts["screen"].on
    assert toy.turn(1).parts["screen"].on

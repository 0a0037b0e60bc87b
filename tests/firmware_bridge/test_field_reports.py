"""Other projects' bug reports, followed to the match. See docs/reference/verification.md."""

import itertools
import signal

import pytest

from support.toys import SimTable, SimToy
from tablewire.drivers.core.bus import TRIES
from tablewire.drivers.parts._oled.driver import Screen
from tablewire.drivers.parts.spinner.driver import SpinnerDriver
from tablewire.firmware_bridge.play.players.auto_players import AutoPlayers


def test_a_tile_tapped_while_no_program_ran_is_no_move(tmp_path, mocker):
    """piface/pifacecommon#8"""
    earlier = SimToy().wait(50)
    earlier.toy.close()
    earlier.parts["tile1a"].tap()
    earlier.twin.world.run_until(earlier.now_us + 500_000)
    assert not earlier.twin.wire("GPIO25").high
    mocker.patch("support.toys.build_twin", return_value=earlier.twin)
    toy = SimTable(tmp_path).wait(500)
    assert toy.moves == []
    assert toy.tap("tile1b").moves == ["1b"]


def test_a_match_goes_on_whichever_transfer_of_a_redraw_breaks_off(tmp_path):
    """rbenamotz/LEMPA#20"""

    def play(failing):
        toy, count = SimTable(tmp_path / str(failing)), itertools.count()
        toy.twin.bus.breaks_off = lambda address: address == 0x3C and next(count) == failing
        toy.tap("tile1a", then_ms=100)
        transfers, glass = next(count), toy.parts["screen"].frame()
        assert glass == toy.toy.driver("screen", Screen).drawn
        toy.tap("tile1b" if toy.table.match.turn.seat else "tile2b")
        return transfers, (glass, toy.moves, toy.warnings)

    transfers, undisturbed = play(None)
    assert transfers > 5 and len(undisturbed[1]) == 2
    for failing in range(transfers):
        assert play(failing)[1] == undisturbed


def test_a_read_of_the_spinner_that_fails_every_try_is_no_sample():
    """RobTillaart/AS5600#55"""
    toy, count, angles_deg = SimToy("woodpecker").wait(50), itertools.count(), []
    driver = toy.toy.driver("spinner", SpinnerDriver)
    driver.sensor.sample = lambda t_us, angle_deg: angles_deg.append(angle_deg)
    toy.twin.bus.breaks_off = lambda address: address == 0x36 and 1 <= next(count) <= TRIES
    driver.want(True)
    assert toy.wait(1000).events == []
    assert len(angles_deg) == next(count) - TRIES > 5
    assert angles_deg == pytest.approx([angles_deg[0]] * len(angles_deg), abs=1)


def test_the_game_says_that_the_bridge_is_lost_and_takes_no_press_twice(tmp_path):
    """pyserial/pyserial#86, pyserial/pyserial#341"""
    unit = tmp_path / "toy.toml"
    unit.write_text(
        'include = "watch-your-step"\n[parts.pico]\nkind = "bridge"\n'
        '[parts.tile1a]\npin = "pico.GP10"\n'
    )
    toy = SimTable(tmp_path, unit=unit).wait(1000)
    toy.parts["tile1a"].press()
    assert toy.wait(400).moves == ["1a"]
    toy.menu("Undo").twin.inject("pico:unplugged+1s")
    assert "pico is lost." in toy.wait(300).screen
    lines = toy.lines.copy()
    assert toy.wait(3000).lines == lines
    toy.parts["tile1a"].release()
    assert toy.wait(400).tap("tile1a").moves == ["1a", "1a"]


@pytest.mark.parametrize("ending", ["quit", "SIGTERM", "error"])
@pytest.mark.parametrize(("game", "pin"), [("sealed-with-a-kiss", "GPIO12"), ("trace", "pico.GP5")])
def test_however_a_match_ends_the_emitters_and_pen_lights_end_off(cli, mocker, game, pin, ending):
    """Freenove/Freenove_4WD_Smart_Car_Kit_for_Raspberry_Pi#11"""
    play, twins, levels = AutoPlayers._play, [], []

    def play_until_lit(players):
        ending_timer = players._controller.loop.timer(lambda: end_if_lit(players))
        twins.append(players._twin)
        players._twin.wire(pin).watch(levels.append)
        players._twin.wire(pin).watch(lambda high: ending_timer.after(0))
        yield from play(players)

    def end_if_lit(players):
        if True not in levels:
            return
        if ending == "quit":
            players._controller.stop()
        elif ending == "SIGTERM":
            signal.raise_signal(signal.SIGTERM)
        else:
            raise ZeroDivisionError("in a game")

    mocker.patch.object(AutoPlayers, "_play", play_until_lit)
    lines = cli.json("play", game, "--sim", "--auto", "--seed", 5, status=ending == "error")
    assert lines[-1]["outcome"] == "unfinished" and True in levels
    [twin] = twins
    twin.world.run_until(twin.now_us + 20_000)  # for the last word to reach the bridge
    levels.clear()
    twin.world.run_until(twin.now_us + 500_000)
    assert not levels and not twin.wire(pin).high

"""A loose wire is named and ignored, and no person ever is."""

from random import Random

import pytest

from support.toys import SimTable
from tablewire.drivers.core.events import Click, PartFault, Press
from tablewire.drivers.core.simulation import build_twin
from tablewire.firmware_bridge.capture.replay import open_capture
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.play.input.chatter import is_chatter
from tablewire.firmware_bridge.play.loading.game_loader import load_game
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.runtime.open_match import open_match
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.storage.journal import Journal

GAME = "snakes-in-the-grass"


def test_a_loose_wire_is_named_and_ignored_until_it_is_quiet(tmp_path):
    path = tmp_path / "sleepy.toml"
    path.write_text(
        'format = 1\nname = "sleepy"\ninclude = "console"\n[parts.screen]\nrest_after_s = 10\n'
    )
    toy = SimTable(tmp_path, GAME, path, faults=["select:intermittent"])
    toy.parts["select"].press()
    toy.wait(15_000)
    assert [each for each in toy.warnings if "select chatters" in each and "loose wire" in each]
    lines = len(toy.lines)
    assert not toy.wait(60_000).parts["screen"].on
    assert len(toy.lines) == lines and len(toy.seen(PartFault)) == 1
    toy.parts["select"].release()
    toy.wait(5500).tap("select").tap("select").tap("select")
    assert toy.warnings[-1] == "select works again." and len(toy.lines) > lines


@pytest.mark.slow
def test_taps_that_go_on_for_longer_than_any_child_are_named(tmp_path):
    toy = SimTable(tmp_path, "woodpecker", "console")
    for _ in range(800):
        toy.tap("look", 50, 50)
    assert [each.part for each in toy.seen(PartFault)] == ["look"]


@pytest.mark.parametrize(("faults", "a_second"), [([], 10), (["look:worn"], 6)])
@pytest.mark.slow
def test_a_child_may_hammer_a_button_for_a_minute(tmp_path, faults, a_second):
    toy, random = SimTable(tmp_path, GAME, "console", faults=faults), Random(1)
    for _ in range(60 * a_second):
        toy.tap("look", *(random.gauss(500 / a_second, 7) for _ in range(2)))
    assert len(toy.seen(Press)) >= 60 * a_second and not toy.seen(PartFault)


@pytest.mark.slow
def test_the_knob_may_be_whirled(tmp_path):
    toy = SimTable(tmp_path, GAME, "console")
    toy.wait((toy.parts["knob"].turn(1000, 12_000) - toy.now_us) / 1000)
    assert len(toy.seen(Click)) > 900 and not toy.seen(PartFault)


@pytest.mark.parametrize("watched", [True, False], ids=["today", "before there was a watch"])
def test_a_capture_of_chatter_replays_as_it_was_played(tmp_path, mocker, watched):
    if not watched:
        mocker.patch("tablewire.firmware_bridge.play.input.controls.watch_for_chatter")
    unit, path = load_unit("console"), tmp_path / "loose.capture"
    twin = build_twin(unit, faults=["select:intermittent"])
    twin.after(100_000, twin.parts["select"].press)
    record = MatchRecord(Journal(tmp_path), load_game(GAME)(2), ("human", "human"), seed=0)
    with open_match(
        open_unit(unit, sim=twin).toy, record, real_time=False, stay=True, capture=path
    ) as table:
        table.loop.run(until_us=16_000_000)
    mocker.stopall()
    with open_capture(path) as playback:
        playback.table.run()
    assert playback.table.match.n == table.match.n > 0
    assert ("select" in playback.table.notifications.faults) == watched


def test_chatter_is_known_by_its_type_and_not_by_its_wording(tmp_path, mocker):
    mocker.patch("tablewire.firmware_bridge.play.input.chatter._HINT", "Check the wire.")
    toy = SimTable(tmp_path, GAME, "console", faults=["select:intermittent"])
    toy.parts["select"].press()
    [fault] = toy.wait(15_000).seen(PartFault)
    assert fault.hint == "Check the wire." and is_chatter(fault)
    assert not is_chatter(PartFault(fault.part, fault.t_us, fault.text, fault.hint))

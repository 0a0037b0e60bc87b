"""What a released tablewire stored still opens, whole. Never change the samples."""

import json
import shutil
from pathlib import Path

import pytest

from tablewire.drivers.core.calibration import Uncalibrated
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.provisioning.root import Root
from tablewire.firmware_bridge.factory.provisioning.state_files import read_identity, read_line
from tablewire.firmware_bridge.play.loading.game_loader import load_game
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.storage import journal as match_ids
from tablewire.firmware_bridge.storage.calibrations import CalibrationStore
from tablewire.firmware_bridge.storage.journal import Journal
from tablewire.firmware_bridge.storage.preferences import PreferenceStore


def sets_with(folder):
    """A set need hold only the formats that were new in its release."""
    found = Path(__file__).with_name("stored").glob(f"*/{folder}")
    return [pytest.param(each.parent, id=each.parent.name) for each in sorted(found)]


@pytest.fixture(params=sets_with("data"))
def stored(request, cli):
    shutil.copytree(request.param / "data", cli.data_dir)
    return request.param


def lines_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_unit_files_load_with_their_calibrations(stored, cli):
    units = [load_unit(str(path)) for path in stored.glob("*.toml")]
    loaded = [
        each
        for unit in units
        for each in CalibrationStore(cli.data_dir, unit, 1).load_all().values()
    ]
    assert (len(units), len(loaded)) == (5, 3)
    assert not any(isinstance(each, Uncalibrated) for each in loaded)


def test_a_match_of_every_game_prints_and_replays_through_todays_rules(stored, cli):
    journal, results = Journal(cli.data_dir), lines_of(stored / "results.jsonl")
    assert len(results) >= 18
    for result in results:
        assert cli.json("replay", result["match"])[-1] == result
        rules = load_game(journal.setup(result["match"]).game)
        end = MatchRecord.resume(journal, rules, result["match"]).match.turn
        assert (end.outcome, list(end.winners)) == (result["outcome"], result["winners"])


def test_captures_replay(stored, cli):
    captures = list(stored.glob("*.capture"))
    assert captures
    for capture in captures:
        assert cli.json("replay", capture) == lines_of(capture.with_suffix(".jsonl"))


def test_factory_records_export(stored, cli):
    assert "0001" in cli("qa", "export", "--format", "junit", "--simulated").stdout


def test_an_exported_calibration_installs(stored, cli):
    target = "--unit", stored / "woodpecker.toml", "--serial", "0001", "--sim", "--seed", 1
    assert cli("qa", "calibration", "install", stored / "0001.calibration", *target).exit_code == 0


@pytest.mark.parametrize("samples", sets_with("installed"))
def test_an_installed_toys_files_are_read(samples, cli, tmp_path):
    cards = shutil.copytree(samples / "installed", tmp_path / "cards")
    untested, shipped = Root(cards / "untested"), Root(cards / "shipped")
    assert (untested.settings.unit, untested.untested) == ("console", True)
    assert read_line(untested).lot == "L7"
    assert read_identity(shipped).serial == "0002"
    facts = PreferenceStore(shipped.data_dir, pytest.fail).values
    assert (facts.muted, facts.seats) == (True, {"watch-your-step": ("human", "memory")})
    assert match_ids.last_possible(shipped.data_dir) >= 1
    assert cli("qa", "take", cards / "shipped/media/records").exit_code == 0
    assert "0002" in cli("qa", "export", "--format", "junit", "--simulated").stdout

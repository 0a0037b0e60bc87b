import json
from contextlib import closing

import pytest
from msgspec.structs import replace

from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.testing import Job, test_unit
from tablewire.firmware_bridge.storage.calibrations import CalibrationStore, as_json

UNIT = load_unit("trace")
EXPORT, INSTALL, VERIFY = (("qa", "calibration", word) for word in ("export", "install", "verify"))
TOY = "--unit", "trace", "--serial", "0042"


@pytest.fixture(scope="module")
def passes():
    """Two tests of one serial, which stand in for real ones."""
    tests = (test_unit(UNIT, Job("0042"), sim=True, seed=seed) for seed in (1, 2))
    return [replace(record, simulated=False) for record in tests]


def exported(cli, *records, flags=()):
    with closing(Records(cli.data_dir)) as kept:
        kept.add_many(records)
    path = cli.data_dir / f"{records[-1].id}.json"
    path.write_text(cli(*EXPORT, "--serial", "0042", *flags).stdout)
    return path


def test_the_newest_pass_is_carried_to_the_toy_and_verified(cli, passes):
    older, newer = (exported(cli, record) for record in passes)
    assert "pen is not calibrated" in cli(*VERIFY, *TOY).stderr
    assert cli(*INSTALL, newer, *TOY).exit_code == 0
    loaded = CalibrationStore(cli.data_dir, UNIT).load_all()
    assert as_json(loaded) == as_json(passes[1].verdict.calibrations)
    assert cli(*VERIFY, *TOY).exit_code == cli(*VERIFY, newer, *TOY).exit_code == 0
    assert "another test" in cli(*VERIFY, older, *TOY).stderr


def test_a_serial_that_was_stored_with_spaces_matches_its_trimmed_form(cli, passes):
    parcel = exported(cli, replace(passes[0], serial="0042 "))
    typed = "--unit", "trace", "--serial", "\xa00042"
    assert cli(*INSTALL, parcel, *typed).exit_code == cli(*VERIFY, parcel, *TOY).exit_code == 0


def test_a_cloned_card_and_a_later_calibration_fail_to_verify(cli, passes):
    cli(*INSTALL, exported(cli, passes[0]), *TOY)
    clone = cli(*VERIFY, "--unit", "trace", "--serial", "42")
    assert clone.exit_code == 1
    assert "calibration of '0042'" in clone.stderr
    store, pen = CalibrationStore(cli.data_dir, UNIT), UNIT.parts["pen"]
    store.save(pen, store.load(pen))
    assert "not from a factory test" in cli(*VERIFY, *TOY).stderr


def test_only_a_pass_is_exported_and_a_later_failure_is_mentioned(cli, passes):
    failed = replace(passes[1], verdict=replace(passes[1].verdict, outcome="fail"))
    exported(cli, failed)
    assert "passed no real test" in cli(*EXPORT, "--serial", "0042").stderr
    assert json.loads(exported(cli, passes[0]).read_text())["record"] == passes[0].id
    assert "later test" in cli(*EXPORT, "--serial", "0042").stderr


def test_a_simulated_test_fits_only_a_twin(cli, passes):
    path = exported(cli, replace(passes[0], simulated=True), flags=["--simulated"])
    assert cli(*EXPORT, "--serial", "0042").exit_code == 2
    assert "simulated test" in cli(*INSTALL, path, *TOY).stderr
    assert cli(*INSTALL, path, *TOY, "--sim").exit_code == 0
    assert [each.name for each in cli.data_dir.rglob("pen*")] == ["pen.twin-0.json"]


@pytest.mark.parametrize(
    ("serial", "lines", "spoil", "words"),
    [
        ("42", 'name = "trace"', str, "not '42'"),
        ("0042", 'name = "other"', str, "not a 'other'"),
        ("0042", 'name = "trace"\n[parts.pen]\nwidth_mm = 300', str, "another width_mm"),
        ("0043", 'name = "trace"', lambda text: text.replace('"0042"', '"0043"'), "damaged"),
        ("0042", 'name = "trace"', lambda text: text[:-40], "damaged"),
        ("0042", 'name = "trace"', lambda text: text.replace('t": 1,', 't": 2,'), "newer"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(cli, tmp_path, passes, serial, lines, spoil, words):
    path, unit = exported(cli, passes[0]), tmp_path / "toy.toml"
    path.write_text(spoil(path.read_text()))
    unit.write_text(f'format = 1\ninclude = "trace"\n{lines}\n')
    result = cli(*INSTALL, path, "--unit", unit, "--serial", serial)
    assert result.exit_code == 2
    assert words in result.stderr
    assert not (cli.data_dir / "calibrations").exists()


@pytest.mark.parametrize(
    ("flags", "status"), [(["--install"], 0), ([], 1), (["--install", "--fault", "pen:sun"], 1)]
)
def test_a_run_installs_only_when_asked_and_only_a_pass(cli, flags, status):
    cli("qa", "run", *TOY, "--sim", "--seed", 1, *flags)
    assert cli(*VERIFY, *TOY, "--sim", "--seed", 1).exit_code == status

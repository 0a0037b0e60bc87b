"""Exports the calibrations from a passed test, and installs them on the toy with that serial."""

from pathlib import Path
from typing import Any

import msgspec

from tablewire.drivers.core.calibration import Uncalibrated
from tablewire.drivers.core.part import Part
from tablewire.drivers.core.qa.results import QaRecord
from tablewire.drivers.core.unit import Unit
from tablewire.errors import InputError
from tablewire.firmware_bridge.factory.records.serials import same_serial
from tablewire.firmware_bridge.storage.calibrations import (
    MAX_BYTES,
    CalibrationStore,
    as_json,
    crc,
    dumps,
)
from tablewire.firmware_bridge.tools.install.files import restore_owner
from tablewire.firmware_bridge.util.files import sync_folder
from tablewire.firmware_bridge.util.json_file import JsonFile, NewerFormat
from tablewire.firmware_bridge.util.text_files import read_text

FORMAT = 1
_FILE = JsonFile(dict[str, Any], FORMAT, dumps=dumps)  # the checksum covers unknown keys too


class CalibrationExport(msgspec.Struct, frozen=True):
    """All of one unit's calibrations."""

    serial: str
    unit: str
    simulated: bool
    record: str  # the id of the test
    calibrations: dict[str, Any]  # by part
    calibrated_for: dict[str, Any]


def export_of(record: QaRecord) -> CalibrationExport:
    values = as_json(record.verdict.calibrations), as_json(record.verdict.calibrated_for)
    return CalibrationExport(record.serial, record.unit, record.simulated, record.id, *values)


def export_text(exported: CalibrationExport) -> str:
    fields = as_json(exported)
    return _FILE.encode({"crc": crc(fields), **fields}).decode()


def read_export(path: Path) -> CalibrationExport:
    text = read_text(path, MAX_BYTES)
    try:
        fields = _FILE.decode(text)
        del fields["format"]
        if fields.pop("crc") == crc(fields):
            return msgspec.convert(fields, CalibrationExport)
    except NewerFormat:
        raise InputError(f"{path} is from a newer tablewire. Upgrade this one.") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise InputError(
        f"{path} is damaged, or holds no calibrations. "
        "Make it again with `tablewire qa calibration export`."
    )


def install(
    exported: CalibrationExport, serial: str, unit: Unit, store: CalibrationStore
) -> list[Path]:
    """Store the calibrations and return their paths. Nothing is stored unless all are valid."""
    fitting = _unpack(exported, serial, unit, store)
    paths = [store.save(part, calibration, serial) for part, calibration in fitting]
    for calibrations in {path.parents[1] for path in paths}:
        restore_owner(calibrations.parent, calibrations.name)
        for folder in calibrations, calibrations.parent:  # either may be new
            sync_folder(folder)
    return paths


def mismatches(
    serial: str, unit: Unit, store: CalibrationStore, exported: CalibrationExport | None = None
) -> list[str]:
    """Describe each part that lacks this serial's calibration, or the exported one."""
    expected = (
        {p.name: each for p, each in _unpack(exported, serial, unit, store)} if exported else {}
    )
    found = []
    for part in unit.calibrated_parts():
        stored, owner = store.load(part), store.serial(part)
        if isinstance(stored, Uncalibrated):
            found.append(stored.text)
        elif owner is None:
            found.append(f"{part.name} has a calibration that is not from a factory test.")
        elif not same_serial(owner, serial):
            found.append(f"{part.name} has the calibration of {owner!r}.")
        elif exported and as_json(stored) != as_json(expected[part.name]):
            found.append(f"{part.name} has the calibration from another test of {serial!r}.")
    return found


def _unpack(
    exported: CalibrationExport, serial: str, unit: Unit, store: CalibrationStore
) -> list[tuple[Part, object]]:
    if not same_serial(exported.serial, serial):
        raise InputError(
            f"These calibrations are for {exported.serial!r}, not {serial!r}. Export this serial's."
        )
    if exported.unit != unit.name:
        raise InputError(
            f"These calibrations are for a {exported.unit!r}, not a {unit.name!r}. Check --unit."
        )
    if exported.simulated and store.twin_seed is None:
        raise InputError(
            "These calibrations are from a simulated test, and fit no real toy. "
            "Test the toy itself, or add --sim."
        )
    return [(part, _calibration(exported, part)) for part in unit.calibrated_parts()]


def _calibration(exported: CalibrationExport, part: Part) -> object:
    hint = "Give the unit file that it was tested with, or test it again."
    if part.name not in exported.calibrations:
        raise InputError(f"The test of {exported.serial!r} did not calibrate {part.name}. {hint}")
    then, now = exported.calibrated_for.get(part.name), as_json(part.calibrated_for())
    if then != now:
        keys = [key for key in now if not isinstance(then, dict) or then.get(key) != now[key]]
        raise InputError(
            f"{part.name} was calibrated with another {' and '.join(keys) or 'geometry'}. {hint}"
        )
    try:
        return msgspec.convert(exported.calibrations[part.name], part.CALIBRATION)
    except msgspec.ValidationError:
        raise InputError(f"The calibration of {part.name} is another kind's. {hint}") from None

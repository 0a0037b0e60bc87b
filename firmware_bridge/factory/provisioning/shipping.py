"""Ships a unit that has passed, and reopens a returned unit for testing."""

import json
import shlex

from msgspec.structs import replace

from tablewire.drivers.core.qa.results import QaRecord
from tablewire.drivers.core.unit import Unit
from tablewire.errors import InputError, TablewireError
from tablewire.firmware_bridge.config.settings import UNTESTED
from tablewire.firmware_bridge.config.show import as_object
from tablewire.firmware_bridge.factory import calibrations
from tablewire.firmware_bridge.factory.board import board_id
from tablewire.firmware_bridge.factory.provisioning import credentials, state_files, upload
from tablewire.firmware_bridge.factory.provisioning.root import Root
from tablewire.firmware_bridge.factory.provisioning.state_files import Identity
from tablewire.firmware_bridge.factory.records.local import FILE_NAME
from tablewire.firmware_bridge.factory.records.rows import digest_of
from tablewire.firmware_bridge.factory.records.serials import same_serial
from tablewire.firmware_bridge.factory.testing import twin_seed
from tablewire.firmware_bridge.storage.calibrations import CalibrationStore
from tablewire.firmware_bridge.tools.install import files

# The database goes before its log. Without its log it would show an earlier state.
_TEST_DATA = FILE_NAME, f"{FILE_NAME}-wal", f"{FILE_NAME}-shm", "bench-secret.json"
_RETEST = "Test this unit again."


def check_shippable(root: Root, unit: Unit, serial: str | None = None) -> Identity:
    """Return the identity that the unit may ship with, or raise. Uploads are not checked."""
    known, record = state_files.read_identity(root), _latest(root)
    if record:
        _require_pass(root, record)
        digest = digest_of(record.unit_file)
        expected = Identity(
            serial=record.serial, record=record.id, board=record.board, unit_file=digest
        )
        require_own_serial(root, expected.serial)
    elif known and known.record:  # a power cut came after the records were removed
        expected = known
    else:
        raise TablewireError(
            f"There is no test on record in {root.data_dir}. Restart the unit and scan its serial, "
            "or give that folder to `tablewire qa run` as --data-dir."
        )
    if serial is not None and not same_serial(serial, expected.serial):
        raise TablewireError(
            f"The latest test here is of {expected.serial!r}, not {serial!r}. Check the label. "
            f"{_RETEST}"
        )
    if expected.board != board_id():
        raise TablewireError(
            f"{expected.serial!r} passed on another board than this one. {_RETEST}"
        )
    settings = json.dumps(as_object(unit))
    if expected.unit_file != digest_of(settings) and not (
        record and _only_gained_keys(record.unit_file, settings)
    ):
        raise TablewireError(
            f"{expected.serial!r} passed with another unit file than {root.settings.unit}. "
            f"{_RETEST}"
        )
    return expected


def _only_gained_keys(tested: str, present: str) -> bool:
    """Whether two units' settings differ only in keys that a later release has added."""

    def agree(then: object, now: object, key: str = "") -> bool:
        if not (isinstance(then, dict) and isinstance(now, dict)):
            return then == now
        if key in ("parts", "outcomes", "pulse_ms", "dice") or not then:  # the user names these
            return then.keys() == now.keys() and all(agree(then[n], now[n]) for n in then)
        return all(each in now and agree(then[each], now[each], each) for each in then)

    then = json.loads(tested or "{}")
    return "parts" in then and agree(then, json.loads(present))


def require_own_serial(root: Root, serial: str) -> None:
    if (known := state_files.read_identity(root)) and not same_serial(known.serial, serial):
        raise TablewireError(
            f"This unit is {known.serial!r}, not {serial!r}. Scan its own label, "
            "or make it a new unit with `tablewire image prepare`."
        )


def ship(root: Root, unit: Unit, serial: str | None = None) -> Identity:
    """Make the unit boot into its game. Each step is durable and safe to repeat."""
    identity = check_shippable(root, unit, serial)
    upload.require_uploaded(root)
    if record := _latest(root):
        seed = twin_seed(0, record.serial) if root.rehearsal else None
        store = CalibrationStore(root.data("calibrations").parent, unit, seed)
        calibrations.install(calibrations.export_of(record), record.serial, unit, store)
        state_files.write(root, identity)
    for name in _TEST_DATA:
        files.remove(root.data_dir / name)
    erase_credentials(root, identity.serial)
    files.remove(root.data_dir / UNTESTED)
    return identity


def erase_credentials(root: Root, serial: str) -> None:
    try:
        for path in *credentials.secret_files(root), *root.data_dir.glob(".pgpass"):
            files.shred(path)
        for path in credentials.profiles_with_url(root):
            credentials.blank_url(path)
        upload.erase_line(root)
    except OSError as error:
        raise TablewireError(
            f"Cannot erase the credentials in {error.filename or root.top}: {error.strerror}. "
            f"Stop the station, and run `sudo tablewire qa ship --serial {shlex.quote(serial)}`."
        ) from error


def reopen(root: Root, line: state_files.LineOptions) -> None:
    """No earlier pass counts afterwards. A unit that already waits only gets the new `line`."""
    root.require_station()
    if not root.untested:
        upload.require_uploaded(root)
        for name in _TEST_DATA:
            files.remove(root.data_dir / name)
        if known := state_files.read_identity(root):
            state_files.write(root, replace(known, record=""))
        root.mark_untested()
    upload.set_line(root, line)


def shipped_as(root: Root, serial: str) -> Identity:
    """Return the identity of a unit that has already been shipped."""
    known = state_files.read_identity(root)
    if not known or not known.record:
        raise InputError(
            "This unit was never shipped, and is not awaiting a test. "
            "Run `sudo tablewire qa reopen` and restart it."
        )
    require_own_serial(root, serial)
    return known


def _latest(root: Root) -> QaRecord | None:
    with upload.local_records(root) as local:
        return local.latest()


def _require_pass(root: Root, record: QaRecord) -> None:
    if record.simulated and not root.rehearsal:
        raise TablewireError(f"The latest test, of {record.serial!r}, was simulated. {_RETEST}")
    if (outcome := record.verdict.outcome) != "pass":
        hint = f"Repair it. {_RETEST}" if outcome == "fail" else _RETEST
        raise TablewireError(f"The latest test, of {record.serial!r}, ended in '{outcome}'. {hint}")

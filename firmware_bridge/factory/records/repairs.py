"""What a repairer found in a failed unit, and how both databases hold it.

Repairs are only ever added. A mistaken one is corrected by a later entry that `withdraws` it.
Their tables are made by the first write, and the first release never looks at them.
"""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from msgspec.structs import replace

from tablewire.drivers.core.qa.results import QaRecord
from tablewire.firmware_bridge.factory.records.codec import NewerRecord, UnreadableRecord
from tablewire.firmware_bridge.factory.records.rows import (
    Filter,
    Warn,
    timestamp,
    unreadable_message,
)
from tablewire.firmware_bridge.factory.records.serials import trimmed

if TYPE_CHECKING:
    from tablewire.firmware_bridge.factory.records.shared import Connection

FORMAT = 1


class Repair(msgspec.Struct, frozen=True):
    """One part that was really at fault. Several parts are several repairs."""

    id: str
    record: str  # the ID of the failed test
    serial: str
    part: str  # empty if no fault was found
    note: str
    repairer: str
    at: str  # UTC, written like a record's `started`
    first_suspect: str  # the part that the test named first, if it named any
    first_cause: str
    simulated: bool
    format: int = FORMAT
    # These three are the test's, so that a filter works where only the repair is stored.
    lot: str = ""
    station: str = ""
    started: str = ""
    withdraws: str = ""  # the ID of a mistaken repair, which this entry only cancels


def repair_of(record: QaRecord, part: str, note: str = "", repairer: str = "") -> Repair:
    first = next((each.suspects[0] for each in record.verdict.findings if each.suspects), None)
    return Repair(
        id=str(uuid.uuid4()),
        record=record.id,
        serial=trimmed(record.serial),
        part=part,
        note=note,
        repairer=repairer,
        at=timestamp(),
        first_suspect=str(first.part) if first else "",
        first_cause=str(first.cause) if first else "",
        simulated=record.simulated,
        lot=record.lot,
        station=record.station,
        started=record.started,
    )


def withdrawal_of(repair: Repair, note: str = "", repairer: str = "") -> Repair:
    return replace(
        repair,
        id=str(uuid.uuid4()),
        note=note,
        repairer=repairer,
        at=timestamp(),
        withdraws=repair.id,
    )


def in_effect(entries: Iterable[Repair]) -> Iterator[Repair]:
    """Each repair once, oldest first, without withdrawals and the repairs that they cancel."""
    by_id = {each.id: each for each in entries}
    withdrawn = {each.withdraws for each in by_id.values()}
    kept = (each for each in by_id.values() if not each.withdraws and each.id not in withdrawn)
    return iter(sorted(kept, key=lambda each: each.at))


class RepairRow(NamedTuple):
    """The columns from `serial` to `simulated` describe the test, as `Filter` expects."""

    id: str
    record: str
    serial: str
    lot: str
    station: str
    started: str
    simulated: bool
    body: str  # JSON


def to_repair_row(repair: Repair) -> RepairRow:
    test = repair.record, trimmed(repair.serial), repair.lot, repair.station, repair.started
    return RepairRow(repair.id, *test, repair.simulated, msgspec.json.encode(repair).decode())


class _Version(msgspec.Struct):
    format: int


def decode_repair(body: str) -> Repair:
    """Raises `UnreadableRecord`."""
    try:
        if msgspec.json.decode(body, type=_Version).format > FORMAT:
            raise NewerRecord("a newer tablewire wrote it")
        return msgspec.json.decode(body, type=Repair)
    except (ValueError, TypeError, RecursionError) as error:
        raise UnreadableRecord(f"it is damaged ({str(error)[:120]})") from None


def to_repairs(rows: Iterable[RepairRow], warn: Warn) -> Iterator[Repair]:
    """One that cannot be read is named and passed over."""
    for row in rows:
        try:
            yield decode_repair(row.body)
        except UnreadableRecord as error:
            warn(_unreadable_message(row, error))


def damage_in(row: RepairRow) -> str:
    """Why the row cannot be sent, if it cannot. A newer release's row can be, unchanged."""
    try:
        decode_repair(row.body)
    except NewerRecord:
        pass
    except UnreadableRecord as error:
        return _unreadable_message(row, error)
    return ""


def _unreadable_message(row: RepairRow, error: UnreadableRecord) -> str:
    return unreadable_message(f"{row.id}, a repair", row.serial, row.started, error)


REPAIR_COLUMNS = ", ".join(RepairRow._fields)
SERIAL_TEST = "serial = {}"  # the column is trimmed already
LOCAL_SCHEMA = (
    """CREATE TABLE IF NOT EXISTS repairs (
        seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, record TEXT NOT NULL,
        serial TEXT NOT NULL, lot TEXT NOT NULL, station TEXT NOT NULL, started TEXT NOT NULL,
        simulated INTEGER NOT NULL, body TEXT NOT NULL)""",
    "CREATE INDEX IF NOT EXISTS repairs_by_serial ON repairs (serial)",
    "CREATE TABLE IF NOT EXISTS unsent_repairs (id TEXT PRIMARY KEY) WITHOUT ROWID",
)
# `record` is no foreign key, because the test may still be waiting at its station.
_SHARED_SCHEMA = """
    SELECT pg_advisory_xact_lock(hashtext('tablewire_repairs'));
    CREATE TABLE IF NOT EXISTS tablewire_repairs (
        id text PRIMARY KEY, record text NOT NULL, serial text NOT NULL, lot text NOT NULL,
        station text NOT NULL, started text COLLATE "C" NOT NULL, simulated boolean NOT NULL,
        body json NOT NULL, received timestamptz NOT NULL DEFAULT now());
    CREATE INDEX IF NOT EXISTS tablewire_repairs_by_serial ON tablewire_repairs (serial)"""
_SHARED_INSERT = f"""INSERT INTO tablewire_repairs ({REPAIR_COLUMNS})
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s) ON CONFLICT (id) DO NOTHING"""


def insert_shared_repairs(db: "Connection", rows: Sequence[RepairRow]) -> None:
    if not _has_shared_table(db):
        db.execute(_SHARED_SCHEMA)
    values = sorted(row._replace(simulated=bool(row.simulated)) for row in rows)
    db.cursor().executemany(_SHARED_INSERT, values)


def select_shared_repairs(db: "Connection", wanted: Filter, warn: Warn) -> list[Repair]:
    if not _has_shared_table(db):
        return []
    where, values = wanted.where("%s", SERIAL_TEST)
    query = f"SELECT {REPAIR_COLUMNS}::text FROM tablewire_repairs WHERE {where} ORDER BY received"
    return list(to_repairs(map(RepairRow._make, db.execute(query, values)), warn))


def _has_shared_table(db: "Connection") -> bool:
    return db.execute("SELECT to_regclass('tablewire_repairs')").fetchone() != (None,)

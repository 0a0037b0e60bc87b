"""A station's own records, in SQLite."""

import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from tablewire.drivers.core.qa.results import QaRecord
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.factory.records.codec import UnreadableRecord
from tablewire.firmware_bridge.factory.records.repairs import (
    LOCAL_SCHEMA,
    REPAIR_COLUMNS,
    SERIAL_TEST,
    Repair,
    RepairRow,
    in_effect,
    to_repair_row,
    to_repairs,
)
from tablewire.firmware_bridge.factory.records.rows import (
    COLUMNS,
    KEYS,
    Filter,
    RecordRow,
    Warn,
    log_warning,
    to_record,
    to_records,
    to_row,
    unreadable_message,
)
from tablewire.firmware_bridge.factory.records.serials import TRIMMED_SQL
from tablewire.firmware_bridge.factory.records.summary import SQLITE, SummaryRow, read_summaries
from tablewire.firmware_bridge.storage.database import Database
from tablewire.firmware_bridge.tools.install.files import restore_owner

FORMAT = 1
FILE_NAME = "qa.sqlite3"
_SCHEMA = (
    "CREATE TABLE unit_files (digest TEXT PRIMARY KEY, text TEXT NOT NULL)",
    """CREATE TABLE records (
        seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, serial TEXT NOT NULL, lot TEXT NOT NULL,
        station TEXT NOT NULL, started TEXT NOT NULL, outcome TEXT NOT NULL,
        simulated INTEGER NOT NULL, unit_file TEXT NOT NULL REFERENCES unit_files,
        gist BLOB NOT NULL, body BLOB NOT NULL)""",
    "CREATE INDEX by_time ON records (started)",
    "CREATE INDEX by_serial ON records (serial, started)",
    "CREATE TABLE unsent (id TEXT PRIMARY KEY) WITHOUT ROWID",
    f"PRAGMA user_version = {FORMAT}",
)
_INSERT = f"""INSERT INTO records ({COLUMNS})
    VALUES (?,?,?,?,?,?,?,?,?,?) ON CONFLICT (id) DO NOTHING"""
_INSERT_REPAIR = f"""INSERT INTO repairs ({REPAIR_COLUMNS})
    VALUES (?,?,?,?,?,?,?,?) ON CONFLICT (id) DO NOTHING"""
# A match begins with the wanted text or with white space, which is never printable ASCII. These
# ranges use the index `by_serial`, so a file that the first release made needs no new one.
_SERIAL_TEST = f"""serial IN (SELECT serial FROM (SELECT {{}} AS wanted) CROSS JOIN records
    WHERE (serial BETWEEN wanted AND wanted || char(0x10FFFF) OR serial < '!' OR serial > '~')
    AND {TRIMMED_SQL} = wanted)"""


class LocalRecords(Database):
    """Any thread may use it."""

    def __init__(self, data_dir: Path, warn: Warn = log_warning) -> None:
        super().__init__(data_dir / FILE_NAME, FORMAT, _SCHEMA)
        self.warn = warn
        self._lock = threading.RLock()

    def add(self, records: Iterable[QaRecord]) -> None:
        with self._lock, self._writing() as db:
            for record in records:
                row = to_row(record)
                unit_file = row.unit_file, record.unit_file
                db.execute("INSERT OR IGNORE INTO unit_files VALUES (?, ?)", unit_file)
                if db.execute(_INSERT, (*row[:-1], zlib.compress(row.body, 1))).rowcount:
                    db.execute("INSERT INTO unsent VALUES (?)", (row.id,))

    def find(self, wanted: Filter, *, as_written: bool = False) -> Iterator[QaRecord]:
        where, values = wanted.where("?", _SERIAL_TEST)
        return self._find(where, *values, order="seq" if as_written else "started, seq")

    def latest(self) -> QaRecord | None:
        """In the order of writing, since a Pi's clock may go backwards.

        It raises if that record cannot be read, because an earlier one must not stand in for it.
        """
        query = f"SELECT {KEYS}, body FROM records ORDER BY seq DESC LIMIT 1"
        for record_id, serial, started, body in list(self._rows(query)):
            try:
                return to_record(unzip(body), self.unit_file)
            except UnreadableRecord as error:
                raise TablewireError(
                    unreadable_message(record_id, serial, started, error)
                ) from None
        return None

    def summaries(self, wanted: Filter) -> Iterator[SummaryRow]:
        where, values = wanted.where("?", _SERIAL_TEST)
        return read_summaries(
            SQLITE,
            where,
            lambda sql: self._rows(sql, *values),
            lambda key: self._find("id = ?", key),
        )

    def count(self, wanted: Filter) -> int:
        where, values = wanted.where("?", _SERIAL_TEST)
        return sum(n for (n,) in self._rows(f"SELECT count(*) FROM records WHERE {where}", *values))

    def unit_file(self, digest: str) -> str:
        for (text,) in list(self._rows("SELECT text FROM unit_files WHERE digest = ?", digest)):
            return str(text)
        raise UnreadableRecord("its unit file is missing")

    def count_unsent(self) -> int:
        """Count the records and the repairs."""
        tables = ["unsent", "unsent_repairs"] if self._has_repairs() else ["unsent"]
        return sum(n for table in tables for (n,) in self._rows(f"SELECT count(*) FROM {table}"))

    def unsent(self, limit: int, after_id: str = "") -> list[RecordRow]:
        """In the order of their ids. Each body is as it is stored: give it to `unzip`."""
        ids = "SELECT id FROM unsent WHERE id > ? ORDER BY id LIMIT ?"
        query = f"SELECT {COLUMNS} FROM records WHERE id IN ({ids}) ORDER BY id"
        return list(map(RecordRow._make, self._rows(query, after_id, limit)))

    def unsent_batches(self, size: int) -> Iterator[list[RecordRow]]:
        """Each unsent row once, whether or not the caller marks it as sent."""
        rows = self.unsent(size)
        while rows:
            yield rows
            rows = self.unsent(size, rows[-1].id)

    def mark_sent(self, rows: Iterable[RecordRow]) -> None:
        with self._lock, self._writing() as db:
            db.executemany("DELETE FROM unsent WHERE id = ?", [(row.id,) for row in rows])

    def add_repairs(self, repairs: Iterable[Repair]) -> int:
        """Add them in one transaction, and return how many were new."""
        rows, added = list(map(to_repair_row, repairs)), 0
        if rows:
            with self._lock, self._writing() as db:
                for statement in LOCAL_SCHEMA:
                    db.execute(statement)
                for row in rows:
                    if db.execute(_INSERT_REPAIR, row).rowcount:
                        db.execute("INSERT INTO unsent_repairs VALUES (?)", (row.id,))
                        added += 1
        return added

    def repairs(self, wanted: Filter) -> Iterator[Repair]:
        """The repairs of the tests that match, oldest first, without those that were withdrawn."""
        return in_effect(self.repair_entries(wanted))

    def repair_entries(self, wanted: Filter) -> list[Repair]:
        """With the withdrawals, and the repairs that they cancel."""
        where, values = wanted.where("?", SERIAL_TEST)
        return list(to_repairs(self._repair_rows(where, *values), self.warn))

    def unsent_repairs(self) -> list[RepairRow]:
        return self._repair_rows("id IN (SELECT id FROM unsent_repairs)")

    def mark_repairs_sent(self, rows: Iterable[RepairRow]) -> None:
        with self._lock, self._writing() as db:
            db.executemany("DELETE FROM unsent_repairs WHERE id = ?", [(row.id,) for row in rows])

    def close(self) -> None:
        with self._lock:
            super().close()

    def _open_writer(self) -> sqlite3.Connection:
        db = super()._open_writer()
        restore_owner(self.path.parent, f"{FILE_NAME}*")
        return db

    def _has_repairs(self) -> bool:
        return bool(list(self._rows("SELECT 1 FROM sqlite_master WHERE name = 'repairs'")))

    def _repair_rows(self, where: str, *values: object) -> list[RepairRow]:
        query = f"SELECT {REPAIR_COLUMNS} FROM repairs WHERE {where} ORDER BY seq"
        return list(map(RepairRow._make, self._rows(query, *values))) if self._has_repairs() else []

    def _find(self, where: str, *values: object, order: str = "seq") -> Iterator[QaRecord]:
        query = f"SELECT {KEYS}, body FROM records WHERE {where} ORDER BY {order}"
        return to_records(self._rows(query, *values), self.unit_file, self.warn, unzip)


def unzip(body: bytes) -> bytes:
    try:
        return zlib.decompress(body)
    except (zlib.error, TypeError):
        raise UnreadableRecord("it is damaged") from None

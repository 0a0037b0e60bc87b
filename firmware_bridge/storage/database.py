"""An SQLite file that survives a power cut, with readable messages for its failures."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from tablewire.errors import TablewireError

DAMAGED = "the file is damaged"
_FAILURES = sqlite3.Error, OSError, UnicodeDecodeError  # SQLite's message can quote rubbish
# Rubbish in a text or in the schema has no error code of its own.
_SIGNS_OF_DAMAGE = (
    "could not decode",
    "can't decode",
    "no such table",
    "no such column",
    "unsupported file format",
    "already exists",
)


_ELSEWHERE = "Give --data-dir a folder that can be written."
_CAUSES: tuple[tuple[str | tuple[str, ...], str, str], ...] = (
    ("SQLITE_FULL", "the disk is full", "Free some space."),
    (("SQLITE_READONLY", "SQLITE_CANTOPEN"), "the disk is read-only", _ELSEWHERE),
    ("SQLITE_IOERR", "the disk is full or failing", "Free some space, or check the card."),
    ("SQLITE_CONSTRAINT", "another program went on with this match", "Stop, and resume it again."),
    ("SQLITE_BUSY", "another program has locked it", "Close that program."),
)


class StorageError(TablewireError):
    """`cause` is short enough for the toy's screen."""

    def __init__(self, path: Path, cause: str, hint: str) -> None:
        super().__init__(f"Cannot use {path}: {cause}. {hint}")
        self.cause = cause


class DamagedFile(StorageError):
    """The file is no longer a whole database."""


class Database:
    """An SQLite file with a versioned schema. Reading never creates it."""

    _HINT_DAMAGE = "Move it to another folder."

    def __init__(self, path: Path, version: int, schema: Sequence[str]) -> None:
        self.path = path
        self._version = version
        self._schema = schema
        self._writer: sqlite3.Connection | None = None
        self._reader: sqlite3.Connection | None = None  # only within `_sharing_a_reader`

    def close(self) -> None:
        if self._writer:
            self._writer.close()
            self._writer = None

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        try:
            db = self._writer or self._open_writer()
            with db:
                db.execute("BEGIN IMMEDIATE")
                yield db
        except _FAILURES as error:
            raise self._after_failed_write(self._explain(error)) from error

    def _after_failed_write(self, error: StorageError) -> StorageError:
        self.close()
        return error

    def _open_writer(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._writer = db = sqlite3.connect(
            self.path, isolation_level=None, check_same_thread=False
        )
        try:
            self._has_tables(db)
        except StorageError:
            self.close()
            raise
        _enter_wal_mode(db)
        db.execute("PRAGMA synchronous = FULL")  # NORMAL loses commits when the power is cut
        with db:
            db.execute("BEGIN IMMEDIATE")
            if not self._has_tables(db):
                for statement in self._schema:
                    db.execute(statement)
            self._prepare(db)
        return db

    def _prepare(self, db: sqlite3.Connection) -> None:
        """Called whenever the file is opened for writing, in the transaction that makes tables."""

    def _rows(self, query: str, *values: object) -> Iterator[tuple[Any, ...]]:
        with self._reading() as db:
            if db and self._has_tables(db):
                yield from db.execute(query, values)

    @contextmanager
    def _sharing_a_reader(self) -> Iterator[None]:
        """For many queries in a row. Each new connection would read the schema and the log anew."""
        with self._reading() as self._reader:
            try:
                yield
            finally:
                self._reader = None

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection | None]:
        """Gives None if there is no file."""
        try:
            if self._reader or not self.path.exists():
                yield self._reader
            else:
                with closing(self._open_reader()) as db:
                    yield db
        except _FAILURES as error:
            raise self._explain(error) from error

    def _open_reader(self) -> sqlite3.Connection:
        uri = self.path.resolve().as_uri()
        db = sqlite3.connect(f"{uri}?mode=ro", uri=True)
        try:
            db.execute("PRAGMA user_version")
        except sqlite3.DatabaseError:
            db.close()
            if Path(f"{self.path}-wal").exists():
                raise
            # A read-only disk has no room for the log's index. With no log, none is needed.
            db = sqlite3.connect(f"{uri}?immutable=1", uri=True)
        return db

    def _has_tables(self, db: sqlite3.Connection) -> bool:
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > self._version:
            raise StorageError(self.path, "a newer tablewire wrote it", "Upgrade tablewire.")
        return bool(version)

    def _damaged(self) -> StorageError:
        return DamagedFile(self.path, DAMAGED, self._HINT_DAMAGE)

    def _explain(self, error: Exception) -> StorageError:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or (
            not isinstance(error, OSError)
            and any(sign in str(error).lower() for sign in _SIGNS_OF_DAMAGE)
        ):
            return self._damaged()
        for start, cause, hint in _CAUSES:
            if name.startswith(start):
                return StorageError(self.path, cause, hint)
        cause = (getattr(error, "strerror", None) or str(error)).lower()
        return StorageError(self.path, cause, _ELSEWHERE)


def _enter_wal_mode(db: sqlite3.Connection) -> None:
    # SQLite does not wait for this one lock, which two programs starting at once both want.
    for tries_left in reversed(range(50)):
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not tries_left or not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
            time.sleep(0.02)

"""Matches in SQLite: a set-up each, and an append-only list of entries.

An entry is one of the JSON lines that `play` prints, or a note that is kept with the match.
Only `recover`, `begin` and `append` quarantine a damaged file; only the last two delete a match.
"""

import json
import sqlite3
import sys
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from tablewire.errors import InputError
from tablewire.firmware_bridge.storage.database import DAMAGED, DamagedFile, Database, StorageError
from tablewire.firmware_bridge.storage.log_file import write_log
from tablewire.firmware_bridge.storage.quarantine import quarantine, quarantined_bytes
from tablewire.firmware_bridge.storage.wal import has_hidden_damage
from tablewire.firmware_bridge.util.json_file import DamagedJson, JsonFile

FORMAT = 1
FILE_NAME = "matches.sqlite3"
PRINTED = ("move", "undo", "result")
KEEP_MB = 1000
MAX_ENTRIES = 100_000  # of one match, so that one that never ends cannot push the others out
MAX_UNFINISHED = 21  # the match in play, and a menu of twenty others
# Captures store these two causes as keys, so their words must not change.
QUARANTINED, GONE = "it was damaged", "this match is no longer in it"
DAMAGE_NOTICE = "Saved games were damaged. A copy was kept."
# Match numbers are reserved in a file of their own, so none is reused after a quarantine.
IDS_FILE_NAME = "matches.sqlite3-ids"
_BLOCK = 1000  # numbers are taken this many at a time, so that the file is seldom written
_MIN_MATCH_BYTES = 100  # its row alone
_MAX_DROPPED = 20  # by one write, so that no move waits long
_MAX_FULL_CHECK_BYTES = 256 * 1024
_WAL_PAGES = 128  # a power cut leaves the log for the next start to check, so it is kept short
_SCHEMA = (
    # Options can hold a whole word list, so matches with the same ones share a row.
    "CREATE TABLE options (id INTEGER PRIMARY KEY, crc INTEGER NOT NULL, zipped BLOB NOT NULL)",
    """CREATE TABLE matches (
        id INTEGER PRIMARY KEY AUTOINCREMENT, game TEXT NOT NULL, started TEXT NOT NULL,
        setup TEXT NOT NULL, options INTEGER NOT NULL REFERENCES options)""",
    """CREATE TABLE entries (
        match INTEGER NOT NULL REFERENCES matches, seq INTEGER NOT NULL, type TEXT NOT NULL,
        line TEXT NOT NULL, PRIMARY KEY (match, seq)) WITHOUT ROWID""",
    f"PRAGMA user_version = {FORMAT}",
)
_LAST = """(SELECT line FROM entries WHERE match = id AND type IN ('move', 'undo', 'result')
    ORDER BY seq DESC LIMIT 1)"""
_UNFINISHED = """SELECT game, id AS match FROM matches WHERE 'result' IS NOT (
    SELECT type FROM entries WHERE match = id AND type IN ('move', 'undo', 'result')
    ORDER BY seq DESC LIMIT 1)"""
# A file gains these when it is first written. The triggers keep them right even under a release
# that does not know them, so the format's version stands.
_ADDITIONS = (
    "CREATE TABLE unfinished (game TEXT, match INTEGER, PRIMARY KEY (game, match)) WITHOUT ROWID",
    f"INSERT INTO unfinished {_UNFINISHED}",
    """CREATE TRIGGER begun AFTER INSERT ON matches BEGIN
        INSERT INTO unfinished VALUES (new.game, new.id); END""",
    """CREATE TRIGGER ended AFTER INSERT ON entries WHEN new.type = 'result' BEGIN
        DELETE FROM unfinished WHERE match = new.match
        AND game = (SELECT game FROM matches WHERE id = new.match); END""",
    """CREATE TRIGGER reopened AFTER INSERT ON entries WHEN new.type = 'undo' BEGIN
        INSERT OR IGNORE INTO unfinished SELECT game, id FROM matches WHERE id = new.match; END""",
    "CREATE INDEX by_options ON matches (options)",
    """CREATE TRIGGER dropped AFTER DELETE ON matches BEGIN
        DELETE FROM entries WHERE match = old.id;
        DELETE FROM unfinished WHERE game = old.game AND match = old.id;
        DELETE FROM options WHERE id = old.options
        AND NOT EXISTS (SELECT 1 FROM matches WHERE options = old.options); END""",
    "CREATE TABLE allowance (mb INTEGER)",  # NULL keeps all
)
_HAS_ADDITIONS = "SELECT 1 FROM sqlite_master WHERE name = 'allowance'"
_USED_BYTES = """SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
_KEYS = {
    "move": {"n", "seat", "move"},
    "undo": {"to"},
    "result": {"match", "outcome", "winners"},
    "seats": {"seats"},
    "players": {"after", "format", "names", "taken"},
    "card": {"after", "format"},
    "stroke": {"after", "format"},
    "typed": {"after", "format", "n", "text"},
}

Entry = dict[str, Any]


class MatchGone(StorageError):
    """The journal no longer holds the match in play, which can be saved again from its start."""


class JournalQuarantined(MatchGone):
    """The journal was damaged, and has been moved away."""


ERROR_TYPES: dict[str, type[StorageError]] = {QUARANTINED: JournalQuarantined, GONE: MatchGone}


class Setup(NamedTuple):
    """All that a match needs to be played again from its moves."""

    game: str
    rules_version: int
    seats: tuple[str, ...]  # "human", or a bot's name
    seed: int
    referee: bool
    options: dict[str, Any]


class Listing(NamedTuple):
    match: str
    game: str
    started: str
    last: Entry | None

    @property
    def finished(self) -> bool:
        return self.last is not None and self.last["type"] == "result"

    @property
    def moves(self) -> int:
        """How far an unfinished match has come."""
        return int(self.last.get("n") or self.last.get("to") or 0) if self.last else 0


class Journal(Database):
    _HINT_DAMAGE = (
        "`tablewire play` moves it to the folder `damaged` and starts a new one. "
        "`tablewire replay` may still print the matches that the damage missed."
    )

    def __init__(self, data_dir: Path) -> None:
        super().__init__(data_dir / FILE_NAME, FORMAT, _SCHEMA)
        self.data_dir = data_dir
        self.quarantined_to: Path | None = None
        self._inspected = self._found_damage = False
        self._inode: int | None = None

    def recover(self) -> str | None:
        """Quarantine a damaged file, and return a message for the screen. It never raises.

        Of a big file, only what starting or resuming needs is read, so that neither slows down.
        """
        try:
            self._check()
        except StorageError as error:
            if isinstance(self._after_failed_write(error), JournalQuarantined):
                return DAMAGE_NOTICE
        return None

    def begin(self, setup: Setup) -> str:
        fields = setup._asdict()
        options = json.dumps(fields.pop("options")).encode()
        crc, zipped = zlib.crc32(options), zlib.compress(options, 1)
        with self._saving() as db:
            same = "SELECT id FROM options WHERE crc = ? AND zipped = ?"
            row = db.execute(same, (crc, zipped)).fetchone()
            insert = "INSERT INTO options VALUES (NULL, ?, ?)"
            options_id = row[0] if row else db.execute(insert, (crc, zipped)).lastrowid
            started = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
            values = setup.game, started, json.dumps(fields), options_id
            number = db.execute("INSERT INTO matches VALUES (NULL, ?, ?, ?, ?)", values).lastrowid
            assert number
            reserve(self.data_dir, number)
            self._make_room(db, number)
            return f"m{number}"

    def append(self, match: str, seq: int, entries: Sequence[Entry]) -> None:
        """Add all or none after the first `seq` entries. They are durable when this returns."""
        if seq + len(entries) > MAX_ENTRIES:
            raise self._too_long()
        number = _number(match)
        rows = [
            (number, seq + index, entry["type"], json.dumps(entry))
            for index, entry in enumerate(entries)
        ]
        with self._saving() as db:
            if not db.execute("SELECT 1 FROM matches WHERE id = ?", (number,)).fetchone():
                raise MatchGone(self.path, GONE, "Start a new match.")
            db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", rows)
            self._make_room(db, number)

    def matches(self) -> Iterator[Listing]:
        """Oldest first, by the order of their making, since a Pi's clock can jump."""
        return self._listed("ORDER BY id")

    def listing(self, match: str | None = None) -> Listing | None:
        """The listing of that match, or of the newest if none is given."""
        if match is None:
            return next(self._listed("ORDER BY id DESC LIMIT 1"), None)
        return next(self._listed("WHERE id = ?", _number(match)), None)

    def unfinished(self, game: str) -> list[Listing]:
        """The newest few of a game that can be resumed, newest first."""
        newest = f"SELECT match FROM {self._unfinished()} WHERE game = ? ORDER BY 1 DESC LIMIT ?"
        return [*self._listed(f"WHERE id IN ({newest}) ORDER BY id DESC", game, MAX_UNFINISHED)]

    def setup(self, match: str) -> Setup:
        query = """SELECT setup, zipped FROM matches m LEFT JOIN options o ON o.id = options
            WHERE m.id = ?"""
        for text, zipped in self._rows(query, _number(match)):
            with self._decoding():
                fields = json.loads(text)
                fields["seats"] = tuple(fields["seats"])
                return Setup(**fields, options=json.loads(zlib.decompress(zipped)))
        raise InputError(f"There is no match '{match}' in {self.path}. See `tablewire matches`.")

    def entries(self, match: str) -> Iterator[Entry]:
        query = "SELECT seq, type, line FROM entries WHERE match = ? ORDER BY seq"
        for expected, (seq, kind, line) in enumerate(self._rows(query, _number(match))):
            entry = self._entry(line)
            if (seq, kind) != (expected, entry["type"]):
                raise self._damaged()
            yield entry

    def size_limit_mb(self) -> int | None:
        """The size above which the oldest matches are deleted, or None to keep them all."""
        if not any(self._rows(_HAS_ADDITIONS)):
            return _initial_size_limit_mb(sum(used for (used,) in self._rows(_USED_BYTES)))
        return next((mb for (mb,) in self._rows("SELECT mb FROM allowance")), None)

    def set_size_limit(self, mb: int | None) -> None:
        self._check()
        with self._writing() as db:
            db.execute("UPDATE allowance SET mb = ?", (mb,))

    def _listed(self, which: str, *values: object) -> Iterator[Listing]:
        query = f"SELECT id, game, started, {_LAST} FROM matches {which}"
        for number, game, started, last in self._rows(query, *values):
            yield Listing(f"m{number}", game, started, last and self._entry(last))

    def _unfinished(self) -> str:
        return "unfinished" if any(self._rows(_HAS_ADDITIONS)) else f"({_UNFINISHED})"

    def _entry(self, line: str) -> Entry:
        with self._decoding():
            entry: Entry = json.loads(line)
            if not entry.keys() >= _KEYS.get(entry["type"], set()):
                raise self._damaged()
            return entry

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, LookupError, TypeError, AttributeError, zlib.error) as error:
            raise self._damaged() from error

    def _rows(self, query: str, *values: object) -> Iterator[tuple[Any, ...]]:
        self._inspect()
        return super()._rows(query, *values)

    def _inspect(self) -> None:
        """Look for hidden damage, once, before SQLite opens the file."""
        if self._inspected:
            return
        try:
            emptied = self.path.exists() and not self.path.stat().st_size
            if has_hidden_damage(self.path) or (emptied and last_possible(self.data_dir)):
                raise self._damaged()
        except OSError:
            return  # SQLite names the cause
        self._inspected = True

    def _check(self) -> None:
        self._inspect()
        with self._sharing_a_reader():
            self._read_recent_matches()

    def _read_recent_matches(self) -> None:
        if sum(used for (used,) in self._rows(_USED_BYTES)) <= _MAX_FULL_CHECK_BYTES:
            if any(found != "ok" for (found,) in self._rows("PRAGMA quick_check(1)")):
                raise self._damaged()
            wanted = list(self._listed("ORDER BY id DESC LIMIT ?", MAX_UNFINISHED))
        else:
            wanted = [*filter(None, [self.listing()])]
        next_game, game = f"SELECT min(game) FROM {self._unfinished()} WHERE game > ?", ""
        while game := next((found for (found,) in self._rows(next_game, game)), ""):
            wanted += self.unfinished(game)[:1]
        for listing in wanted:
            with suppress(InputError):  # another program has just dropped it
                self.setup(listing.match)
            list(self.entries(listing.match))

    def _damaged(self) -> StorageError:
        self._found_damage = True  # if it was in reading, the next write quarantines the file
        if not self._writer:
            self._inode = self._inode_now()
        return super()._damaged()

    @contextmanager
    def _saving(self) -> Iterator[sqlite3.Connection]:
        if (self._writer or self._found_damage) and self._inode != self._inode_now():
            self.close()  # another program has quarantined it
            self._found_damage = False
        with suppress(StorageError):
            self._inspect()
        if self._found_damage:
            raise self._after_failed_write(self._damaged())
        with self._writing() as db:
            yield db

    def _inode_now(self) -> int | None:
        try:
            return self.path.stat().st_ino
        except OSError:
            return None

    def _prepare(self, db: sqlite3.Connection) -> None:
        self._inode = self._inode_now()
        db.execute(f"PRAGMA wal_autocheckpoint = {_WAL_PAGES}")
        db.execute("PRAGMA journal_size_limit = 1000000")
        if db.execute(_HAS_ADDITIONS).fetchone():
            return
        size_limit_mb = _initial_size_limit_mb(db.execute(_USED_BYTES).fetchone()[0])
        for statement in _ADDITIONS:
            db.execute(statement)
        db.execute("INSERT INTO allowance VALUES (?)", (size_limit_mb,))
        if not db.execute("SELECT 1 FROM sqlite_sequence").fetchone():
            last = last_possible(self.data_dir)
            db.execute("INSERT INTO sqlite_sequence VALUES ('matches', ?)", (last,))

    def _make_room(self, db: sqlite3.Connection, in_play: int) -> None:
        [mb] = db.execute("SELECT max(mb) FROM allowance").fetchone()
        if mb is not None and not (isinstance(mb, int) and mb > 0):
            raise sqlite3.DatabaseError("could not decode the allowance")
        oldest = "DELETE FROM matches WHERE id = (SELECT min(id) FROM matches WHERE id != ?)"
        for _ in range(_MAX_DROPPED):
            if mb is None or db.execute(_USED_BYTES).fetchone()[0] <= mb * 1_000_000:
                return
            if not db.execute(oldest, (in_play,)).rowcount:
                raise self._too_long()

    def _too_long(self) -> StorageError:
        return StorageError(self.path, "this match is too long", "Start a new one.")

    def _after_failed_write(self, error: StorageError) -> StorageError:
        if not isinstance(error, DamagedFile):
            return super()._after_failed_write(error)
        files = [Path(f"{self.path}{ending}") for ending in ("", "-wal", "-shm", "-journal")]
        if sys.platform == "win32":  # it moves no open file
            self.close()
        try:
            self.quarantined_to = folder = quarantine(self.data_dir, files)
        except OSError as failure:
            hint = f"It cannot be moved: {failure.strerror}. Free some space or check the card."
            return DamagedFile(self.path, DAMAGED, hint)
        self.close()  # only now, or SQLite would fold its log into the damaged file
        self._found_damage = False
        with suppress(OSError):
            write_log(self.data_dir, f"{self.path} was damaged, and is now in {folder}.")
        return JournalQuarantined(self.path, QUARANTINED, f"It is now in {folder}.")


def _initial_size_limit_mb(used_bytes: int) -> int:
    """Whatever an earlier release stored comes on top, so that an upgrade drops nothing."""
    return KEEP_MB + used_bytes // 1_000_000


def _number(match: str) -> int:
    digits = match.strip().lower().removeprefix("m")
    return int(digits) if digits.isdecimal() and len(digits) < 19 else 0


class _Reserved(msgspec.Struct):
    up_to: int


_IDS_FILE = JsonFile(
    _Reserved,
    FORMAT,
    dumps=lambda value: json.dumps(value).encode(),
    needs_version=False,
    reads_newer=True,
)


def reserve(data_dir: Path, number: int) -> None:
    """Record that match numbers up to this one are in use. Raises OSError."""
    if number > _reserved(data_dir):
        _IDS_FILE.write(data_dir / IDS_FILE_NAME, _Reserved(_rounded_up(number)))


def last_possible(data_dir: Path) -> int:
    """An upper bound on the match numbers so far. Without the file, the quarantine gives it."""
    return _reserved(data_dir) or _rounded_up(quarantined_bytes(data_dir) // _MIN_MATCH_BYTES)


def _reserved(data_dir: Path) -> int:
    try:
        up_to = _IDS_FILE.read(data_dir / IDS_FILE_NAME).up_to
    except (OSError, DamagedJson):
        return 0
    return up_to if 0 < up_to < 10**15 else 0


def _rounded_up(number: int) -> int:
    return -(-number // _BLOCK) * _BLOCK

"""The PostgreSQL database that many stations share."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from typing import Any

from tablewire.drivers.core.qa.results import QaRecord
from tablewire.drivers.core.qa.step_values import as_text
from tablewire.errors import InputError, TablewireError
from tablewire.firmware_bridge.factory.records.activity import (
    Activity,
    add_heartbeats,
    add_records,
    begin_activity,
)
from tablewire.firmware_bridge.factory.records.codec import UnreadableRecord
from tablewire.firmware_bridge.factory.records.heartbeats import Heartbeat
from tablewire.firmware_bridge.factory.records.repairs import (
    Repair,
    RepairRow,
    in_effect,
    insert_shared_repairs,
    select_shared_repairs,
)
from tablewire.firmware_bridge.factory.records.rows import (
    COLUMNS,
    KEYS,
    Filter,
    RecordRow,
    Warn,
    log_warning,
    to_records,
)
from tablewire.firmware_bridge.factory.records.serials import TRIMMED_SQL
from tablewire.firmware_bridge.factory.records.summary import POSTGRESQL, SummaryRow, read_summaries

try:
    import psycopg
    from psycopg.conninfo import conninfo_to_dict
except ImportError as error:
    raise InputError(
        "--database needs psycopg. In a clone, run `pip install '.[postgres]'`."
    ) from error

FORMAT = 1
_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS tablewire_format (version integer PRIMARY KEY);
    INSERT INTO tablewire_format VALUES ({FORMAT}) ON CONFLICT DO NOTHING;
    CREATE TABLE IF NOT EXISTS tablewire_unit_files (digest text PRIMARY KEY, text text NOT NULL);
    CREATE TABLE IF NOT EXISTS tablewire_records (
        id text PRIMARY KEY, serial text NOT NULL, lot text NOT NULL, station text NOT NULL,
        started text COLLATE "C" NOT NULL, outcome text NOT NULL, simulated boolean NOT NULL,
        unit_file text NOT NULL REFERENCES tablewire_unit_files, body json NOT NULL,
        gist bytea NOT NULL, received timestamptz NOT NULL DEFAULT now());
    CREATE INDEX IF NOT EXISTS tablewire_by_time ON tablewire_records (started, id);
    CREATE INDEX IF NOT EXISTS tablewire_by_serial ON tablewire_records (serial)"""
# The first release made none of these, and records can be shared without them.
_ADDITIONS = {
    "tablewire_by_trimmed_serial": f"""CREATE INDEX IF NOT EXISTS {{}}
        ON tablewire_records ({TRIMMED_SQL})""",
    "tablewire_stations": """CREATE TABLE IF NOT EXISTS {} (
        station text, simulated boolean, unit text NOT NULL, operator text NOT NULL,
        lot text NOT NULL, serial text NOT NULL, unsent integer NOT NULL, stopped boolean NOT NULL,
        seen timestamptz NOT NULL DEFAULT now(), PRIMARY KEY (station, simulated))""",
}
_SCHEMA_LOCK = 0x7461626C65  # any number, so long as every station uses the same
_INSERT = f"""INSERT INTO tablewire_records ({COLUMNS})
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s) ON CONFLICT (id) DO NOTHING"""
_INSERT_FILE = "INSERT INTO tablewire_unit_files VALUES (%s, %s) ON CONFLICT DO NOTHING"
_UPSERT_STATION = """INSERT INTO tablewire_stations
    (station, unit, operator, lot, serial, simulated, unsent, stopped)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s) ON CONFLICT (station, simulated) DO UPDATE SET
    unit = excluded.unit, operator = excluded.operator, lot = excluded.lot,
    serial = excluded.serial, unsent = excluded.unsent, stopped = excluded.stopped, seen = now()"""
# The next heartbeat replaces a lost one, so none waits for the disk or long for a lock.
_FOR_HEARTBEAT = """SET LOCAL statement_timeout = '2s'; SET LOCAL synchronous_commit = off;
    SET LOCAL idle_in_transaction_session_timeout = '2s'"""
# A station that loses power in mid-batch must not hold its locks for long.
_FOR_WRITING = """SET LOCAL statement_timeout = '20s'; SET LOCAL synchronous_commit = on;
    SET LOCAL idle_in_transaction_session_timeout = '20s'"""
_TIMEOUTS = {"connect_timeout": 5, "keepalives_idle": 10, "keepalives_interval": 3}
_TIMEOUTS |= {"keepalives_count": 3, "tcp_user_timeout": 20_000}

Connection = psycopg.Connection[tuple[Any, ...]]


class SharedRecords:
    """Each call has a connection of its own, so none is stale after an outage."""

    def __init__(self, url: str, warn: Warn = log_warning) -> None:
        self._warn = warn
        self._settings: dict[str, Any] = {**_TIMEOUTS, **parse_url(url), "client_encoding": "utf8"}

    def add(self, rows: Sequence[RecordRow], unit_files: Mapping[str, str]) -> None:
        """A record that is there already is left alone, so a batch may be sent twice."""
        with self._transaction() as db:
            db.execute(_FOR_WRITING)
            if not self._has_tables(db):
                db.execute("SELECT pg_advisory_xact_lock(%s)", (_SCHEMA_LOCK,))
                db.execute(_SCHEMA)
            for name in _ADDITIONS:
                _add_if_missing(db, name)
            # In one order, or two clones of a card could each wait for the other.
            values = [(*r[:6], bool(r.simulated), r[7], r.gist, r.body.decode()) for r in rows]
            db.cursor().executemany(_INSERT_FILE, sorted(unit_files.items()))
            db.cursor().executemany(_INSERT, sorted(values))

    def check_in(self, heartbeat: Heartbeat | None) -> None:
        """Check that the database is usable, and store the heartbeat if this role may."""
        with self._transaction() as db:
            db.execute(_FOR_HEARTBEAT)
            self._has_tables(db)
            if heartbeat and _add_if_missing(db, "tablewire_stations"):
                status = heartbeat.status
                labels = status.station, status.unit, status.operator, status.lot, status.serial
                state = status.simulated, heartbeat.unsent, heartbeat.stopped
                with suppress(psycopg.errors.InsufficientPrivilege), db.transaction():
                    db.execute(_UPSERT_STATION, (*map(as_text, labels), *state))

    def find(self, wanted: Filter) -> Iterator[QaRecord]:
        where, values = wanted.where("%s")
        with self._transaction() as db:
            if self._has_tables(db):
                yield from self._find(db, where, *values)

    def summaries(self, wanted: Filter) -> Iterator[SummaryRow]:
        where, values = wanted.where("%s")
        names = iter(("summaries", "retests"))

        def query(sql: str) -> Iterator[tuple[Any, ...]]:
            with db.cursor(next(names), binary=True) as cursor:
                cursor.itersize = 2000
                yield from cursor.execute(sql, values)

        with self._transaction() as db:
            if self._has_tables(db):
                db.execute("SET LOCAL cursor_tuple_fraction = 1")  # every row will be read
                find_id = partial(self._find, db, "id = %s")
                yield from read_summaries(POSTGRESQL, where, query, find_id)

    def activity(self, since: datetime | None, *, simulated: bool) -> Activity:
        """Of the last hours, by default. `simulated` adds those stations."""
        with self._transaction() as db:
            activity = begin_activity(db, since)
            if _exists(db, "tablewire_stations"):
                add_heartbeats(activity, db, simulated=simulated)
            if self._has_tables(db):
                find = partial(self._find, db, "id = ANY(%s)")
                has_index = _exists(db, "tablewire_by_trimmed_serial")
                add_records(activity, db, find, simulated=simulated, has_index=has_index)
            return activity

    def count(self, wanted: Filter) -> int:
        where, values = wanted.where("%s")
        query = f"SELECT count(*) FROM tablewire_records WHERE {where}"
        with self._transaction() as db:
            return sum(n for (n,) in db.execute(query, values)) if self._has_tables(db) else 0

    def add_repair_rows(self, rows: Sequence[RepairRow]) -> None:
        """A repair that is there already is left alone."""
        with self._transaction() as db:
            db.execute(_FOR_WRITING)
            self._has_tables(db)  # it refuses a newer database
            insert_shared_repairs(db, rows)

    def repairs(self, wanted: Filter) -> Iterator[Repair]:
        """The repairs of the tests that match, oldest first, without those that were withdrawn."""
        return in_effect(self.repair_entries(wanted))

    def repair_entries(self, wanted: Filter) -> list[Repair]:
        with self._transaction() as db:
            return select_shared_repairs(db, wanted, self._warn)

    def _find(self, db: Connection, where: str, *values: object) -> Iterator[QaRecord]:
        query = f"""SELECT {KEYS}, body::text FROM tablewire_records
            WHERE {where} ORDER BY started, id"""
        with db.cursor("records") as cursor:  # with a name, the rows wait on the server
            cursor.itersize = 500
            rows = cursor.execute(query, values)
            yield from to_records(rows, partial(_unit_file, db), self._warn)

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        try:
            with psycopg.connect(**self._settings) as db:
                yield db
        except (psycopg.Error, UnicodeError) as error:
            cause = str(error).partition("\n")[0].rstrip(".")
            if password := self._settings.get("password"):
                cause = cause.replace(password, "***")
            raise TablewireError(
                f"Cannot use the shared database: {cause}. Check the server and --database."
            ) from None

    def _has_tables(self, db: Connection) -> bool:
        if not _exists(db, "tablewire_format"):
            return False
        if db.execute("SELECT 1 FROM tablewire_format WHERE version > %s", (FORMAT,)).fetchone():
            raise TablewireError("A newer tablewire set up the shared database. Upgrade tablewire.")
        return True


def _exists(db: Connection, name: str) -> bool:
    return db.execute("SELECT to_regclass(%s)", (name,)).fetchone() != (None,)


def _add_if_missing(db: Connection, name: str) -> bool:
    """Create one of `_ADDITIONS` if this role may, and return whether it exists."""
    if _exists(db, name):
        return True
    with suppress(psycopg.errors.InsufficientPrivilege), db.transaction():
        db.execute("SELECT pg_advisory_xact_lock(%s)", (_SCHEMA_LOCK,))
        db.execute(_ADDITIONS[name].format(name))
        return True
    return False


def _unit_file(db: Connection, digest: str) -> str:
    for (text,) in db.execute("SELECT text FROM tablewire_unit_files WHERE digest = %s", (digest,)):
        return str(text)
    raise UnreadableRecord("its unit file is missing")


def parse_url(url: str, source: str = "--database") -> Mapping[str, object]:
    """It never quotes the URL, and refuses one whose password has spilt into another field."""
    try:
        settings = conninfo_to_dict(url) if re.match("postgres(ql)?://", url) else None
    except (psycopg.Error, UnicodeError):
        settings = None
    if settings is not None:
        host, port, name = (str(settings.get(key, "")) for key in ("host", "port", "dbname"))
        if "@" not in host + name and re.fullmatch("[0-9,]*", port):
            return settings
    raise InputError(
        f"{source} is not a PostgreSQL URL. Write postgresql://USER:PASSWORD@HOST/NAME, "
        "with %40 for @, %2F for / and %25 for % in the password."
    )

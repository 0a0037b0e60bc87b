"""A record as both databases hold it: columns to search by, and the whole of it as JSON."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from tablewire.drivers.core.qa.results import QaRecord
from tablewire.firmware_bridge.factory.records.codec import (
    NewerRecord,
    UnreadableRecord,
    decode,
    encode,
)
from tablewire.firmware_bridge.factory.records.serials import TRIMMED_SQL, trimmed
from tablewire.firmware_bridge.factory.records.summary import summary_of

Warn = Callable[[str], None]  # called for each record that cannot be read
log_warning: Warn = logging.getLogger(__name__).warning


class RecordRow(NamedTuple):
    id: str
    serial: str
    lot: str
    station: str
    started: str
    outcome: str
    simulated: bool
    unit_file: str  # its digest, as in the body too; the text is stored once
    gist: bytes  # the encoded `RecordSummary`, under its column's stored name
    body: bytes  # JSON


COLUMNS = ", ".join(RecordRow._fields)
KEYS = "id, serial, started"  # what names a record whose body cannot be read


class Filter(NamedTuple):
    """`since <= started < until`, in UTC, written like `started` or a beginning of it."""

    since: str | None = None
    until: str | None = None
    lot: str | None = None
    station: str | None = None
    serial: str | None = None
    simulated: bool | None = None

    def where(
        self, mark: str, serial_test: str = f"{TRIMMED_SQL} = {{}}"
    ) -> tuple[str, list[object]]:
        """An SQL condition with this placeholder, and its values."""
        special = {"since": "started >= {}", "until": "started < {}", "serial": serial_test}
        wanted = self._replace(serial=self.serial and trimmed(self.serial))
        given = {key: value for key, value in wanted._asdict().items() if value is not None}
        tests = [special.get(key, f"{key} = {{}}").format(mark) for key in given]
        return " AND ".join(tests) or "TRUE", list(given.values())


def timestamp(moment: datetime | None = None) -> str:
    """A moment, by default now, as records hold it: in UTC, to the millisecond."""
    utc = moment.astimezone(UTC) if moment else datetime.now(UTC)
    return utc.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def to_row(record: QaRecord) -> RecordRow:
    digest = digest_of(record.unit_file)
    body = encode(replace(record, unit_file=digest))
    keys = record.id, record.serial, record.lot, record.station, record.started
    return RecordRow(
        *keys, record.verdict.outcome, record.simulated, digest, summary_of(record), body
    )


def to_record(body: bytes | str, unit_file: Callable[[str], str]) -> QaRecord:
    """Raises `UnreadableRecord`."""
    record = decode(body)
    return replace(record, unit_file=unit_file(record.unit_file))


def to_records(
    rows: Iterable[tuple[Any, ...]],
    unit_file: Callable[[str], str],
    warn: Warn,
    unpack: Callable[[Any], bytes | str] = str,
) -> Iterator[QaRecord]:
    """Each row is `KEYS` and a body. One that cannot be read is named and passed over."""
    text_of = cache(unit_file)
    for record_id, serial, started, body in rows:
        try:
            yield to_record(unpack(body), text_of)
        except UnreadableRecord as error:
            warn(unreadable_message(record_id, serial, started, error))


def unreadable_message(record_id: str, serial: str, started: str, error: UnreadableRecord) -> str:
    fix = "Upgrade tablewire" if isinstance(error, NewerRecord) else "Look for it in a backup"
    return f"Record {record_id} of {serial!r}, from {started}, cannot be read: {error}. {fix}."


@lru_cache(8)
def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]

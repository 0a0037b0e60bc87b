"""The summary that is stored with each record, so that a report need not decode the record."""

import math
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from tablewire.drivers.core.qa.results import Finding, QaRecord, Verdict
from tablewire.firmware_bridge.factory.records.codec import MAX_STORED
from tablewire.firmware_bridge.factory.records.serials import TRIMMED_SQL, trimmed

FORMAT = 1


class Measured(NamedTuple):
    part: str
    step: str
    name: str
    unit: str
    low: float | None
    high: float | None


class RecordSummary(msgspec.Struct, array_like=True, gc=False):
    """Earlier releases wrote the first five fields, and ignore the rest."""

    format: int
    unit: str
    causes: list[tuple[str, str]]  # each finding's likeliest part and cause
    layout: bytes  # what each value is; units that were tested alike have the same bytes
    values: bytes  # little-endian doubles, from the tries that count
    operator: str = ""
    length_s: float | None = None  # None if the record cannot be read


class Attempt(NamedTuple):
    """A conclusive test. Attempts sort by time."""

    started: str
    id: str
    passed: bool
    causes: Sequence[tuple[str, str]]


class SummaryRow(NamedTuple):
    serial: str  # trimmed
    station: str
    started: str
    outcome: str
    first: bool  # it is the unit's first conclusive test, even among those outside the filter
    summary: RecordSummary
    lot: str
    conclusive: bool  # it passed the unit or found a fault, even if it was then stopped
    latest: Attempt | None  # of a first test: the unit's latest, even outside the filter


class Dialect(NamedTuple):
    table: str
    old_body: str  # SQL for the body or its head, if the summary is an array of five fields
    unpack: Callable[[Any, int], bytes]  # that value as JSON, up to a length (0 for all of it)


class _Head(msgspec.Struct, gc=False):
    operator: str
    started: datetime
    ended: datetime


_HEAD_BYTES = 512
_SECOND = timedelta(seconds=1)
_JUDGED = "pass", "fail"
SQLITE = Dialect(
    "records",
    "CASE WHEN substr(gist, 1, 1) = x'95' THEN body END",
    lambda body, length: zlib.decompressobj().decompress(body, length),
)
POSTGRESQL = Dialect(
    "tablewire_records",
    f"""CASE WHEN substr(gist, 1, 1) <> decode('95', 'hex') THEN NULL
        WHEN outcome IN {_JUDGED} THEN left(body::text, {_HEAD_BYTES}) ELSE body::text END""",
    lambda body, length: body.encode(),
)
_SELECT = "SELECT id, serial, simulated, lot, station, started, outcome, gist, {} FROM {} WHERE "
_RETESTED = f"""serial IN (SELECT serial FROM (
        SELECT serial, count(*) OVER (PARTITION BY {TRIMMED_SQL}) AS tests FROM {{table}}
        WHERE {TRIMMED_SQL} IN (SELECT {TRIMMED_SQL} FROM {{table}} WHERE {{where}})
    ) units WHERE tests > 1)"""
_DECODER = msgspec.msgpack.Decoder(RecordSummary)
_HEAD_DECODER = msgspec.json.Decoder(_Head)
_EMPTY = RecordSummary(FORMAT, "", [], zlib.compress(msgspec.msgpack.encode([])), b"")


def summary_of(record: QaRecord) -> bytes:
    verdict = with_unfinished_repeat(record.verdict)
    steps = (step for step in verdict.steps if not step.repeated)
    numbers = [(s, m) for s in steps for m in s.measurements if not isinstance(m.value, bool)]
    layout = [
        (step.part, step.name, m.name, m.unit, _limit(m.low), _limit(m.high)) for step, m in numbers
    ]
    values = struct.pack(f"<{len(numbers)}d", *(_double(each.value) for _, each in numbers))
    causes = [_cause(each) for each in verdict.findings if each.suspects]
    packed = _compress(msgspec.msgpack.encode(layout, enc_hook=str))
    added = record.operator, float(verdict.length_s)
    summary = RecordSummary(FORMAT, record.unit, causes, packed, values, *added)
    return msgspec.msgpack.encode(summary, enc_hook=str)


def with_unfinished_repeat(verdict: Verdict) -> Verdict:
    """Count a failed step whose repeat was cut short. Earlier releases gave it no finding."""
    if verdict.outcome in _JUDGED:
        return verdict
    steps, findings = list(verdict.steps), list(verdict.findings)
    for index, (step, repeat) in enumerate(pairwise(verdict.steps)):
        if step.repeated and repeat.status not in _JUDGED:
            steps[index] = replace(step, repeated=False)
            for each in step.measurements:
                named = {found.suspects[0].part for found in findings if found.suspects}
                if not each.passed and each.suspects and each.suspects[0].part not in named:
                    findings.append(Finding((f"{step.part} {each}",), each.suspects))
    return replace(verdict, steps=tuple(steps), findings=tuple(findings))


def read_summaries(
    dialect: Dialect,
    where: str,
    query: Callable[[str], Iterable[tuple[Any, ...]]],
    find_id: Callable[[str], Iterable[QaRecord]],
) -> Iterator[SummaryRow]:
    """Oldest first. `query` runs SQL with the values of `where`, and two may be open at once.

    An unreadable summary is rebuilt from its record, or else left empty.
    """

    def summarise(record_id: str, outcome: str, stored: bytes, old_body: object) -> RecordSummary:
        summary = decode_summary(stored)
        if summary and (old_body is None or _complete(summary, outcome, old_body, dialect)):
            return summary
        remade = [decode_summary(summary_of(record)) for record in find_id(record_id)]
        return next(filter(None, remade), summary or _EMPTY)

    def retested() -> dict[tuple[str, bool], tuple[Attempt, Attempt]]:
        """The first and the latest attempt of each unit that has several tests."""
        ends: dict[tuple[str, bool], tuple[Attempt, Attempt]] = {}
        rows = query(select + _RETESTED.format(table=dialect.table, where=where))
        for record_id, serial, simulated, _, _, started, outcome, *stored in rows:
            causes = () if outcome == "pass" else summarise(record_id, outcome, *stored).causes
            if outcome in _JUDGED or causes:
                attempt = Attempt(started, record_id, outcome == "pass", causes)
                first, latest = ends.get(unit := (trimmed(serial), simulated), (attempt, attempt))
                ends[unit] = min(first, attempt), max(latest, attempt)
        return ends

    select = _SELECT.format(dialect.old_body, dialect.table)
    ends = None
    rows = query(f"{select}{where} ORDER BY started")
    for record_id, serial, simulated, lot, station, started, outcome, *stored in rows:
        if ends is None:  # read second, so that it has every test that `rows` has
            ends = retested()
        summary, unit = summarise(record_id, outcome, *stored), trimmed(serial)
        latest = None
        if conclusive := outcome in _JUDGED or bool(summary.causes):
            own = Attempt(started, record_id, outcome == "pass", summary.causes)
            first, last = ends.get((unit, simulated), (own, own))
            latest = last if first.id == record_id else None
        yield SummaryRow(
            unit, station, started, outcome, latest is not None, summary, lot, conclusive, latest
        )


def _complete(summary: RecordSummary, outcome: str, body: object, dialect: Dialect) -> bool:
    """Fill in an earlier release's summary from the head of its record, if that is enough."""
    try:
        text = dialect.unpack(body, _HEAD_BYTES if outcome in _JUDGED else 0)
        head = _HEAD_DECODER.decode(text[: text.index(b',"clock_synchronised":')] + b"}")
        summary.operator, summary.length_s = head.operator, (head.ended - head.started) / _SECOND
    except (ValueError, TypeError, zlib.error):
        return False
    return outcome in _JUDGED or b'"repeated":true' not in text


@lru_cache(64)
def read_layout(layout: bytes) -> tuple[Measured, ...]:
    return msgspec.msgpack.decode(zlib.decompress(layout), type=tuple[Measured, ...])


def decode_summary(stored: bytes) -> RecordSummary | None:
    try:
        summary = _DECODER.decode(stored)
        whole = summary.format <= FORMAT and len(summary.values) == 8 * len(
            read_layout(summary.layout)
        )
    except (ValueError, TypeError, zlib.error):
        return None
    return summary if whole else None


def _limit(limit: float | None) -> float | None:
    return limit and max(-MAX_STORED, min(float(limit), MAX_STORED))


def _double(value: float) -> float:
    return math.inf if value >= MAX_STORED else -math.inf if value <= -MAX_STORED else value


def _cause(finding: Finding) -> tuple[str, str]:
    """Shorts between different pairs of wires are one cause, so the other part goes unnamed."""
    first, *others = finding.suspects
    cause = first.cause
    for other in others:
        cause = cause.replace(f" {other.part}'s.", " another part's.")
    return first.part, cause


@lru_cache(8)
def _compress(layout: bytes) -> bytes:
    return zlib.compress(layout)

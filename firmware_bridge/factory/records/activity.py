"""Reads what the stations did in a period. The cost depends on the period, not on the table."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import starmap
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from tablewire.drivers.core.qa.results import QaRecord
from tablewire.firmware_bridge.factory.records.heartbeats import (
    SILENT_AFTER,
    Heartbeat,
    StationStatus,
)
from tablewire.firmware_bridge.factory.records.rows import timestamp
from tablewire.firmware_bridge.factory.records.serials import TRIMMED_SQL, trimmed
from tablewire.firmware_bridge.factory.records.summary import (
    RecordSummary,
    decode_summary,
    with_unfinished_repeat,
)

if TYPE_CHECKING:
    from tablewire.firmware_bridge.factory.records.shared import Connection

DEFAULT_PERIOD = timedelta(hours=8)
MAX_STATIONS = 60  # on a line of cloned cards, every unit is a station
SAMPLE_SIZE = 50  # about the fewest at which the smallest drift that matters is significant

StationKey = tuple[str, bool]  # its name, and whether it is simulated
FindIds = Callable[[list[str]], Iterable[QaRecord]]


class Sighting(NamedTuple):
    """The latest news of a station. That of a record has no count of unsent records."""

    seen: datetime
    status: StationStatus
    heartbeat: Heartbeat | None = None


@dataclass
class FirstAttempts:
    """The units of one product that one station was the first to pass or fail."""

    units: int = 0
    passed: int = 0
    sample: list[RecordSummary] = field(default_factory=list)  # of the latest units


@dataclass
class Activity:
    now: datetime  # by the server's clock
    since: datetime
    sightings: dict[StationKey, Sighting] = field(default_factory=dict)
    attempts: dict[tuple[StationKey, str], FirstAttempts] = field(default_factory=dict)


class _Test(Struct, order=True, gc=False):
    """There are thousands, which the garbage collector would otherwise keep visiting."""

    started: str
    id: str
    serial: str
    simulated: bool
    station: str
    outcome: str
    unit_file: str


# Every test of each unit that was tested in the period.
_TESTS = f"""SELECT {", ".join(_Test.__struct_fields__)} FROM tablewire_records
    WHERE (NOT simulated OR %(simulated)s) AND {TRIMMED_SQL} {{}}"""
_SERIALS = f"SELECT {TRIMMED_SQL} FROM tablewire_records WHERE started >= %(since)s"
_HEARTBEATS = """SELECT seen, unsent, stopped, station, unit, simulated, operator, lot, serial
    FROM tablewire_stations WHERE (NOT simulated OR %s) AND (seen >= %s OR unsent > 0)"""


def begin_activity(db: "Connection", since: datetime | None) -> Activity:
    # Compiling a query takes longer than running one of these.
    db.execute("SET LOCAL jit = off; SET LOCAL TIME ZONE 'UTC'")
    db.execute("SET LOCAL statement_timeout = '20s'")
    [(now,)] = db.execute("SELECT now()")
    return Activity(now, since or now - DEFAULT_PERIOD)


def add_heartbeats(activity: Activity, db: "Connection", *, simulated: bool) -> None:
    """A station that left records unsent is listed however long ago that was."""
    oldest = min(activity.since, activity.now - SILENT_AFTER)
    for seen, unsent, stopped, *fields in db.execute(_HEARTBEATS, (simulated, oldest)):
        status = StationStatus(*fields)
        sighting = Sighting(seen, status, Heartbeat(status, unsent, stopped))
        activity.sightings[status.station, status.simulated] = sighting


def add_records(
    activity: Activity, db: "Connection", find: FindIds, *, simulated: bool, has_index: bool
) -> None:
    since = timestamp(activity.since)
    # An array makes the planner use the index, but would be searched for each row without one.
    query = _TESTS.format(f"= ANY(ARRAY({_SERIALS}))" if has_index else f"IN ({_SERIALS})")
    rows = db.execute(query, {"since": since, "simulated": simulated}, binary=True).fetchall()
    tests = sorted(starmap(_Test, rows))
    stopped = [each.id for each in tests if each.outcome not in ("pass", "fail")]
    inconclusive = set(stopped) - _with_faults(db, find, stopped)
    firsts: dict[tuple[str, bool], _Test] = {}
    for test in tests:
        if test.id not in inconclusive:
            firsts.setdefault((trimmed(test.serial), test.simulated), test)
    _add_attempts(activity, db, [each for each in firsts.values() if each.started >= since])
    latest = {(t.station, t.simulated): t for t in tests if t.started >= since}
    _add_sightings(activity, db, find, sorted(latest.values())[-MAX_STATIONS:])


def _summaries(db: "Connection", ids: list[str]) -> dict[str, RecordSummary | None]:
    query = "SELECT id, gist FROM tablewire_records WHERE id = ANY(%b)"
    rows = db.execute(query, (ids,), binary=True).fetchall()
    return {key: decode_summary(stored) for key, stored in rows}


def _with_faults(db: "Connection", find: FindIds, stopped: list[str]) -> set[str]:
    """Earlier releases' summaries, which have no length, omit a fault whose repeat was aborted."""
    summaries = _summaries(db, stopped)
    unsure = [key for key, each in summaries.items() if not each or each.length_s is None]
    found = {each.id for each in find(unsure) if with_unfinished_repeat(each.verdict).is_conclusive}
    return found | {key for key, each in summaries.items() if each and each.causes}


def _add_attempts(activity: Activity, db: "Connection", firsts: list[_Test]) -> None:
    groups = defaultdict[tuple[StationKey, str], list[_Test]](list)
    for test in firsts:
        groups[(test.station, test.simulated), test.unit_file].append(test)
    sampled = [test.id for tests in groups.values() for test in tests[-SAMPLE_SIZE:]]
    summaries = _summaries(db, sampled)
    # A station whose unit file was edited has several groups for one product.
    for (station, _), tests in sorted(groups.items(), key=lambda group: group[1][-1]):
        sample = [each for test in tests[-SAMPLE_SIZE:] if (each := summaries[test.id])]
        product = sample[0].unit if sample else ""
        attempts = activity.attempts.setdefault((station, product), FirstAttempts())
        attempts.units += len(tests)
        attempts.passed += sum(test.outcome == "pass" for test in tests)
        attempts.sample = (attempts.sample + sample)[-SAMPLE_SIZE:]


def _add_sightings(
    activity: Activity, db: "Connection", find: FindIds, latest: list[_Test]
) -> None:
    """Describe a station by its latest record, unless its heartbeat is about as recent."""
    alive = {k for k, each in activity.sightings.items() if activity.now - each.seen < SILENT_AFTER}
    latest = [each for each in latest if (each.station, each.simulated) not in alive]
    query = "SELECT id, received FROM tablewire_records WHERE id = ANY(%s)"
    received: dict[str, datetime] = dict(db.execute(query, ([t.id for t in latest],)).fetchall())
    records = {each.id: each for each in find(list(received))}
    for test in latest:
        seen, status = received[test.id], StationStatus(test.station, "", test.simulated)
        if record := records.get(test.id):
            # A record may arrive long after its test, and a station's clock may be fast.
            seen = min(seen, datetime.fromisoformat(record.ended).astimezone(UTC))
            labels = record.operator, record.lot
            status = StationStatus(test.station, record.unit, test.simulated, *labels)
        known = activity.sightings.get(key := (test.station, test.simulated))
        if not known or seen - known.seen > SILENT_AFTER:
            activity.sightings[key] = Sighting(seen, status)

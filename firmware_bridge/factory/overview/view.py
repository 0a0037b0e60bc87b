"""The overview's figures, which are also its JSON."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from tablewire.firmware_bridge.factory.overview.drift import Drift, find_drift
from tablewire.firmware_bridge.factory.records.activity import (
    MAX_STATIONS,
    Activity,
    FirstAttempts,
    Sighting,
    StationKey,
)
from tablewire.firmware_bridge.factory.records.heartbeats import SILENT_AFTER

SILENT_WITHOUT_HEARTBEAT_AFTER = timedelta(minutes=15)

State = Literal["testing", "idle", "stopped", "silent", "records only"]


class StationRow(Struct, frozen=True):
    station: str
    simulated: bool
    state: State
    last_seen: datetime
    unit: str
    operator: str
    lot: str
    serial: str  # under test when the station was last seen
    units: int
    passed_first: int
    unsent: int | None  # None if it sends no heartbeat


class DriftRow(Struct, frozen=True):
    station: str
    against: str | None  # None for all the others; else one other, and either may be at fault
    simulated: bool
    unit: str
    value: float
    reference: float
    p: float
    measurement: str | None = None  # None for the yield
    part: str = ""
    step: str = ""
    measured_in: str = ""


class Overview(Struct, frozen=True):
    now: datetime
    since: datetime
    units: int
    passed_first: int
    stations: list[StationRow]
    stations_not_listed: int
    drift: list[DriftRow]


def overview_of(activity: Activity) -> Overview:
    units, passed = Counter[StationKey](), Counter[StationKey]()
    products = defaultdict[tuple[str, bool], dict[str, FirstAttempts]](dict)
    for (key, product), attempts in activity.attempts.items():
        units[key] += attempts.units
        passed[key] += attempts.passed
        products[product, key[1]][key[0]] = attempts
    sightings = activity.sightings
    listed = sorted(sightings, key=lambda key: sightings[key].seen)[-MAX_STATIONS:]
    rows = [_row(sightings[key], activity.now, units[key], passed[key]) for key in sorted(listed)]
    drift = [
        _drift_row(each, *product)
        for product, stations in sorted(products.items())
        for each in find_drift(dict(sorted(stations.items())))
    ]
    not_listed = len(units.keys() | sightings.keys()) - len(rows)
    return Overview(
        activity.now, activity.since, units.total(), passed.total(), rows, not_listed, drift
    )


def _row(sighting: Sighting, now: datetime, units: int, passed: int) -> StationRow:
    seen, status, heartbeat = sighting
    labels = status.unit, status.operator, status.lot, status.serial
    state, unsent = _state(sighting, now), heartbeat.unsent if heartbeat else None
    return StationRow(status.station, status.simulated, state, seen, *labels, units, passed, unsent)


def _state(sighting: Sighting, now: datetime) -> State:
    age = now - sighting.seen
    if not sighting.heartbeat:
        return "silent" if age > SILENT_WITHOUT_HEARTBEAT_AFTER else "records only"
    if sighting.heartbeat.stopped:
        return "stopped"
    if age > SILENT_AFTER:
        return "silent"
    return "testing" if sighting.status.serial else "idle"


def _drift_row(drift: Drift, unit: str, simulated: bool) -> DriftRow:
    what = (each.name, each.part, each.step, each.unit) if (each := drift.measured) else ()
    figures = drift.value, drift.reference, drift.p
    return DriftRow(drift.station, drift.against, simulated, unit, *figures, *what)

"""The overview in words, which the terminal and the page share."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from tablewire.firmware_bridge.factory.overview.view import DriftRow, Overview, StationRow
from tablewire.firmware_bridge.factory.text import local_time, yield_text
from tablewire.firmware_bridge.util.text import aligned, counted, visible

COLUMNS = (
    *("Station", "State", "Serial", "Product", "Operator", "Lot"),
    *("Units", "Yield", "Unsent", "Last seen"),
)


def terminal_lines(overview: Overview) -> list[str]:
    rows = [COLUMNS, *(cells(row, overview.now) for row in overview.stations)]
    table = aligned(rows, right=range(6, 10)) if overview.stations else []
    blocks = [headline(overview)], table, [f"Drift: {each}" for each in alerts(overview)]
    return [line for block in (*blocks, notes(overview)) if block for line in ("", *block)][1:]


def headline(overview: Overview) -> str:
    total = f"Since {local_time(overview.since)}: {counted(overview.units, 'unit')}"
    if not overview.units:
        return f"{total}."
    share = yield_text(overview.passed_first, overview.units, places=1)
    return f"{total}, first-pass yield {share}."


def cells(row: StationRow, now: datetime) -> list[str]:
    state = "SILENT" if row.state == "silent" else row.state
    name = row.station + " (simulated)" * row.simulated
    labels = map(visible, (name, state, row.serial, row.unit, row.operator, row.lot))
    unsent = "?" if row.unsent is None else f"{row.unsent:,}"
    figures = f"{row.units:,}", yield_text(row.passed_first, row.units, places=1), unsent
    return [*labels, *figures, _ago(now - row.last_seen)]


def alerts(overview: Overview) -> Iterator[str]:
    """A fixture's fault can shift the same measurement of many parts, which is one alert."""
    groups = defaultdict[object, list[DriftRow]](list)
    for each in overview.drift:
        stations = each.station, each.against, each.simulated
        groups[*stations, each.unit, each.step, each.measurement].append(each)
    for group in groups.values():
        yield visible(_alert(min(group, key=lambda each: each.p), len(group) - 1))


def notes(overview: Overview) -> list[str]:
    if not overview.stations:
        return ["No station was seen in this period. Simulated ones need --simulated."]
    lines = []
    if any(row.unsent is None for row in overview.stations):
        lines.append("A station with ? sends no heartbeat, and is known from its records alone.")
    if overview.stations_not_listed:
        lines.append(f"Stations counted but not listed: {overview.stations_not_listed:,}.")
    return lines


def _alert(drift: DriftRow, more_parts: int) -> str:
    if drift.measurement is None:
        what, own, other = "first-pass yield", f"{drift.value:.1%}", f"{drift.reference:.1%}"
    else:
        what = f"median {drift.measurement} ({', '.join(filter(None, (drift.part, drift.step)))})"
        own, other = (
            f"{n:.5g} {drift.measured_in}".strip() for n in (drift.value, drift.reference)
        )
    product = drift.unit + ", simulated" * drift.simulated
    more = f" Other parts that differ in the same step: {more_parts}." if more_parts else ""
    if drift.against is not None:
        return (
            f"The {what} is {own} at {drift.station} and {other} at {drift.against} ({product}). "
            f"No majority of stations shows which is wrong.{more}"
        )
    return f"At {drift.station} the {what} is {own}, against {other} elsewhere ({product}).{more}"


def _ago(age: timedelta) -> str:
    seconds = max(0, int(age.total_seconds()))
    for size, name in (86400, "d"), (3600, "h"), (60, "min"):
        if seconds >= 2 * size:
            return f"{seconds // size} {name} ago"
    return f"{seconds} s ago"

"""The factory's records: always written on the station, and forwarded if a database is shared."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from tablewire.drivers.core.qa.results import QaRecord
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.factory.records.forwarding import Forwarder, call_with_timeout
from tablewire.firmware_bridge.factory.records.heartbeats import StationStatus
from tablewire.firmware_bridge.factory.records.history import UnitHistory, oldest_first
from tablewire.firmware_bridge.factory.records.journal import abandoned_tests
from tablewire.firmware_bridge.factory.records.local import LocalRecords
from tablewire.firmware_bridge.factory.records.repairs import Repair, in_effect
from tablewire.firmware_bridge.factory.records.rows import Filter, Warn, log_warning
from tablewire.firmware_bridge.factory.records.summary import with_unfinished_repeat

LOOK_UP_S = 1


class Records:
    """Any thread may use it. With a URL it forwards in the background until it is closed."""

    def __init__(
        self, data_dir: Path, database_url: str | None = None, warn: Warn = log_warning
    ) -> None:
        self.data_dir = data_dir
        self._local = LocalRecords(data_dir, warn)
        self._shared = None
        self._station: str | None = None
        if database_url:
            # psycopg is optional.
            from tablewire.firmware_bridge.factory.records.shared import SharedRecords  # noqa: PLC0415

            self._shared = SharedRecords(database_url, warn)
        self._forwarder = Forwarder(self._local, self._shared) if self._shared else None

    def add(self, record: QaRecord) -> None:
        """It is on the station's disk when this returns. Raises `StorageError`."""
        self.add_many([record])

    def add_many(self, records: Iterable[QaRecord]) -> None:
        """Add all of the records in one transaction."""
        self._local.add(records)
        if self._forwarder:
            self._forwarder.wake()

    def add_repairs(self, repairs: Iterable[Repair]) -> None:
        """They are on the station's disk when this returns. Raises `StorageError`."""
        self._local.add_repairs(repairs)
        if self._forwarder:
            self._forwarder.wake()

    def find(self, *, serial: str | None = None, simulated: bool = False) -> Iterator[QaRecord]:
        """Oldest first, from the shared database if there is one. `simulated` adds those runs."""
        wanted = Filter(serial=serial, simulated=None if simulated else False)
        return (self._shared or self._local).find(wanted)

    def history(self, serial: str, *, simulated: bool) -> UnitHistory:
        """All that can be found at once, here and at the other stations. It never raises."""
        wanted = Filter(serial=serial, simulated=simulated)
        found: list[QaRecord] = []
        entries: list[Repair] = []
        own: list[QaRecord] = []
        error = ""
        try:
            entries += self._local.repair_entries(wanted)
            found += self._local.find(wanted, as_written=True)
            # Another station's records came here from a stick, in no order.
            own = [each for each in found if each.station == self._station]
            if shared := self._shared:
                found += call_with_timeout(LOOK_UP_S, lambda: list(shared.find(wanted)))
                if any(each.verdict.outcome != "pass" for each in found):
                    entries += call_with_timeout(LOOK_UP_S, lambda: shared.repair_entries(wanted))
        except TablewireError as failure:
            error = str(failure)
        tests = tuple(
            replace(each, verdict=with_unfinished_repeat(each.verdict))
            for each in oldest_first(found, own)
        )
        return UnitHistory(tests, error, tuple(in_effect(entries)))

    def find_local(self, wanted: Filter) -> Iterator[QaRecord]:
        return self._local.find(wanted)

    def recover_interrupted(self) -> list[QaRecord]:
        """Save and return the tests that were running in a process that has died."""
        recovered = []
        for record in abandoned_tests(self.data_dir):
            # It may have died after saving the finished record, which has the same ID.
            if all(each.id != record.id for each in self.find_local(Filter(serial=record.serial))):
                self.add(record)
                recovered.append(record)
        return recovered

    def report_status(self, status: StationStatus) -> None:
        """Show this station in the overview of the line. It never blocks or raises."""
        self._station = status.station
        if self._forwarder:
            self._forwarder.report_status(status)

    @property
    def is_shared(self) -> bool:
        return self._shared is not None

    def unsent(self) -> int:
        """Count the records that await the shared database. Without one, this is 0."""
        return self._local.count_unsent() if self._forwarder else 0

    @property
    def last_error(self) -> str:
        """Why the shared database cannot be reached or a record cannot be sent, or else empty."""
        return self._forwarder.last_error if self._forwarder else ""

    @property
    def is_reachable(self) -> bool:
        """Whether the shared database answered its last check, which is made every few seconds.

        A damaged record sets `last_error` but leaves this true, and duplicates are still checked.
        """
        return self._forwarder is not None and not self._forwarder.connection_error

    def close(self) -> None:
        """Make one last short attempt to send the unsent records, and close."""
        if self._forwarder:
            self._forwarder.close()
        self._local.close()

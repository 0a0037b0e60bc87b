"""Forwards a station's records to the shared database in the background."""

import queue
import threading
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, TypeVar

from tablewire.errors import TablewireError
from tablewire.firmware_bridge.factory.records.codec import (
    NewerRecord,
    UnreadableRecord,
    is_well_typed,
)
from tablewire.firmware_bridge.factory.records.heartbeats import (
    INTERVAL_S,
    Heartbeat,
    StationStatus,
)
from tablewire.firmware_bridge.factory.records.local import LocalRecords, unzip
from tablewire.firmware_bridge.factory.records.repairs import damage_in
from tablewire.firmware_bridge.factory.records.rows import (
    RecordRow,
    to_record,
    to_row,
    unreadable_message,
)

if TYPE_CHECKING:
    from tablewire.firmware_bridge.factory.records.shared import SharedRecords

BATCH = 100
BATCH_TIMEOUT_S = 30
HEARTBEAT_TIMEOUT_S = 1.5
SHUTDOWN_TIMEOUT_S = 2

T = TypeVar("T")


class Forwarder:
    """Sends a heartbeat and the unsent records whenever it is woken, and every few seconds."""

    def __init__(self, local: LocalRecords, shared: "SharedRecords") -> None:
        self.connection_error = ""  # why the last heartbeat failed
        self._send_error = ""
        self._status: StationStatus | None = None
        self._local = local
        self._shared = shared
        self._wake = threading.Event()
        self._closing = False
        self._thread = threading.Thread(target=self._keep_sending, name="forwarding", daemon=True)
        self._thread.start()

    @property
    def last_error(self) -> str:
        return self.connection_error or self._send_error

    def report_status(self, status: StationStatus) -> None:
        if status != self._status:
            self._status = status
            self.wake()

    def wake(self) -> None:
        self._wake.set()

    def close(self) -> None:
        if not self._closing:
            self._closing = True
            self.wake()
            self._thread.join(SHUTDOWN_TIMEOUT_S)

    def _keep_sending(self) -> None:
        while not self._closing:
            self._send_heartbeat()
            self._send_records()
            self._wake.wait(INTERVAL_S)
            self._wake.clear()
        self._send_records()
        if self._status:
            self._send_heartbeat(stopped=True)

    def _send_records(self) -> None:
        try:
            for _ in send_unsent(self._local, self._shared):
                self._send_error = ""
                if not self._closing:
                    self._send_heartbeat()  # a long backlog must not make the station look silent
            self._send_error = ""
        except TablewireError as error:
            self._send_error = str(error)

    def _send_heartbeat(self, *, stopped: bool = False) -> None:
        """Until a status has been reported, this only checks the connection."""
        try:
            status = self._status
            heartbeat = Heartbeat(status, self._local.count_unsent(), stopped) if status else None
            call_with_timeout(HEARTBEAT_TIMEOUT_S, partial(self._shared.check_in, heartbeat))
            self.connection_error = ""
        except TablewireError as error:
            self.connection_error = str(error)


def send_unsent(local: LocalRecords, shared: "SharedRecords") -> Iterator[int]:
    """Yield the number of records in each batch, once the server has committed it.

    A damaged record stays unsent, and is named in an error after all the others have gone.
    """
    unit_file, damaged = cache(local.unit_file), []
    for batch in local.unsent_batches(BATCH):
        rows, files = [], {}
        for stored in batch:
            try:
                row = _for_sharing(stored, unit_file)
                files[row.unit_file] = unit_file(row.unit_file)
                rows.append(row)
            except UnreadableRecord as error:
                damaged.append(unreadable_message(stored.id, stored.serial, stored.started, error))
        if rows:
            call_with_timeout(BATCH_TIMEOUT_S, partial(shared.add, rows, files))
            local.mark_sent(rows)
            yield len(rows)
    repairs = {row: damage_in(row) for row in local.unsent_repairs()}
    damaged += filter(None, repairs.values())
    intact = [row for row, damage in repairs.items() if not damage]
    for start in range(0, len(intact), BATCH):
        some = intact[start : start + BATCH]
        call_with_timeout(BATCH_TIMEOUT_S, partial(shared.add_repair_rows, some))
        local.mark_repairs_sent(some)
        yield len(some)
    if damaged:
        raise TablewireError(
            f"{' '.join(damaged)} `tablewire qa send --to FOLDER` saves a damaged record as a file."
        )


def _for_sharing(stored: RecordRow, unit_file: Callable[[str], str]) -> RecordRow:
    """A record that the first release stored unreadably would stop its stations' exports."""
    if "\0" in stored.id + stored.serial + stored.lot + stored.station:
        raise UnreadableRecord("a label has a NUL character, which PostgreSQL refuses")
    body = unzip(stored.body)
    try:
        record = to_record(body, unit_file)
    except NewerRecord:
        return stored._replace(body=body)
    # A later release may have added fields, which encoding it again would drop.
    return stored._replace(body=body) if is_well_typed(body) else to_row(record)


def call_with_timeout(limit_s: float, call: Callable[[], T]) -> T:
    """Call on a thread, since libpq has no timeout for a connected server that is frozen."""
    results: queue.SimpleQueue[T | Exception] = queue.SimpleQueue()

    def work() -> None:
        try:
            results.put(call())
        except Exception as error:
            results.put(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        result = results.get(timeout=limit_s)
    except queue.Empty:
        raise TablewireError(
            f"The shared database did not answer within {limit_s:g} s. Check the server."
        ) from None
    if isinstance(result, Exception):
        raise result
    return result

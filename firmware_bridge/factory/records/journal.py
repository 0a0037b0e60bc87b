"""Keeps a running test on disk, so that one that is killed is recorded after the restart.

A journal is a file with one record on each line, all with the ID that the finished test will get.
The last whole line is what is known so far. Its writer holds a lock on it, which ends with the
process, so that stations can share a data folder.
"""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from tablewire.drivers.core.qa.results import QaRecord
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.factory.records.codec import UnreadableRecord, decode, encode
from tablewire.firmware_bridge.runtime.ipc.lock import try_lock
from tablewire.firmware_bridge.util.files import sync_folder

_SUFFIX = ".qa.journal"


class Journal:
    """One test's journal. A disk that fails is not reported here, but when the record is saved."""

    def __init__(self, data_dir: Path) -> None:
        self._data_dir = data_dir
        self._file: BinaryIO | None = None
        self._writer = ThreadPoolExecutor(1, "journal")

    def begin(self, record: QaRecord) -> None:
        """The record is on disk when this returns."""
        with suppress(OSError):
            self._data_dir.mkdir(parents=True, exist_ok=True)
            self._file = (self._data_dir / f"{record.id}{_SUFFIX}").open("ab", buffering=0)
            try_lock(self._file.fileno())
            self._append(record)
            sync_folder(self._data_dir)

    def update(self, record: QaRecord) -> None:
        """It does not wait for the disk, so the sensing loop may call it."""
        self._writer.submit(self._append, record)

    def close(self) -> None:
        """Remove the journal. Save the finished record first."""
        self._writer.shutdown()
        if self._file:
            with suppress(OSError):
                self._file.close()
                Path(self._file.name).unlink()

    def _append(self, record: QaRecord) -> None:
        if self._file:
            with suppress(OSError, TablewireError):
                self._file.write(encode(record) + b"\n")
                os.fsync(self._file.fileno())


def has_journals(data_dir: Path) -> bool:
    return any(data_dir.glob(f"*{_SUFFIX}"))


def abandoned_tests(data_dir: Path) -> Iterator[QaRecord]:
    """Yield each journal's record whose writer has died. The next iteration removes its file."""
    for path in sorted(data_dir.glob(f"*{_SUFFIX}")):
        with suppress(OSError):
            with path.open("rb") as file:
                if not try_lock(file.fileno()):
                    continue
                file.seek(0)
                record = _last_record(file.read())
                if record:
                    yield record
            path.unlink()


def _last_record(journal: bytes) -> QaRecord | None:
    for line in reversed(journal.splitlines()):
        with suppress(UnreadableRecord):  # a power cut can tear the last line
            return decode(line)
    return None

"""Writes the whole of a match to the file that --record names."""

import itertools
import os
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tablewire.errors import InputError
from tablewire.firmware_bridge.capture.format import (
    MAGIC,
    MAX_BYTES,
    checked,
    first_line,
)

FLUSH_INTERVAL_S = 0.1
MAX_QUEUED_LINES = 200_000  # lines, which is about 20 MB
_TIMEOUT_S = 10


class CaptureWriter:
    """Writes a capture on its own thread. If the disk fails, it stops and calls `warn` there."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self._path = path
        self._warn = warn
        self._lines: deque[bytes] = deque()
        self._warning = ""
        self._closing = threading.Event()
        try:
            _refuse_other_files(path)
            _rename_existing(path)
            self._file = path.open("wb")
        except OSError as error:
            raise InputError(
                f"Cannot write {path}: {error.strerror}. Give --record another file."
            ) from None
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)
        self._thread.start()

    def add(self, line: bytes) -> None:
        """Queue a line. Any thread may call this."""
        if len(self._lines) >= MAX_QUEUED_LINES:
            self._fail("its disk is too slow")
        if not self._warning:
            self._lines.append(line)

    def close(self) -> str:
        """Returns any warning again, since the loop may have stopped before `warn` was called."""
        self._closing.set()
        self._thread.join(_TIMEOUT_S)
        if self._thread.is_alive():
            self._fail("its disk is not responding")
        return self._warning

    def _run(self) -> None:
        try:
            with self._file as file:
                bytes_left, last = MAX_BYTES - file.write(first_line(midway=False)), False
                while not last:
                    last = self._closing.wait(FLUSH_INTERVAL_S)
                    if lines := [self._lines.popleft() for _ in range(len(self._lines))]:
                        block = checked(b"".join(lines))
                        bytes_left -= file.write(block[:bytes_left])
                        file.flush()
                        with suppress(OSError):  # a pipe cannot be synced
                            os.fsync(file.fileno())
                    if not bytes_left:
                        self._fail(f"it has reached {MAX_BYTES >> 20} MB")
                        return
        except OSError as error:
            self._fail(str(error.strerror).lower())

    def _fail(self, cause: str) -> None:
        if not self._warning:
            self._warning = f"The capture {self._path} ends here: {cause}. Play goes on."
            self._warn(self._warning)


def _refuse_other_files(path: Path) -> None:
    if path.is_file():
        with path.open("rb") as file:
            if not MAGIC.startswith(file.read(len(MAGIC))):
                raise InputError(
                    f"{path} exists, and is not a capture. Give --record another file."
                )


def _rename_existing(path: Path) -> None:
    """An earlier capture may be the only one of a rare fault, so it gets a number."""
    if path.is_file() and path.stat().st_size:
        names = (path.with_stem(f"{path.stem}.{number}") for number in itertools.count(1))
        path.rename(next(name for name in names if not name.exists()))

"""Storage affects a match, so a capture records the journal's results and replays them."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from tablewire.firmware_bridge.capture.format import (
    Capture,
    JournalCall,
)
from tablewire.firmware_bridge.storage.database import StorageError
from tablewire.firmware_bridge.storage.journal import ERROR_TYPES, Entry, Journal, Listing, Setup


class RecordingJournal(Journal):
    """Forwards each call and reports its result to `on_result`, since results affect the match."""

    def __init__(self, journal: Journal, on_result: Callable[[str, object, str], None]) -> None:
        super().__init__(journal.data_dir)
        self._journal = journal
        self._on_result = on_result

    def begin(self, setup: Setup) -> str:
        return str(self._call("begin", lambda: self._journal.begin(setup)))

    def append(self, match: str, seq: int, entries: Sequence[Entry]) -> None:
        self._call("append", lambda: self._journal.append(match, seq, entries))

    def unfinished(self, game: str) -> list[Listing]:
        """Captures hold them oldest first, under the name "matches"."""
        return list(self._call("matches", lambda: self._journal.unfinished(game)[::-1]))[::-1]

    def setup(self, match: str) -> Setup:
        return Setup(*self._call("setup", lambda: self._journal.setup(match)))

    def entries(self, match: str) -> Iterator[Entry]:
        yield from self._call("entries", lambda: list(self._journal.entries(match)))

    def close(self) -> None:
        self._journal.close()

    def _call(self, name: str, call: Callable[[], Any]) -> Any:
        try:
            answer = call()
        except StorageError as error:
            self._on_result(name, None, error.cause)
            raise
        self._on_result(name, answer, "")
        return answer


class ReplayJournal(Journal):
    """Returns the results that a capture recorded, and never touches the disk."""

    def __init__(self, capture: Capture) -> None:
        super().__init__(Path())
        self._answers: dict[str, deque[JournalCall]] = defaultdict(deque)
        for entry in capture.controller.only(JournalCall):
            self._answers[entry.call].append(entry)

    def begin(self, setup: Setup) -> str:
        return str(self._next("begin") or "")

    def append(self, match: str, seq: int, entries: Sequence[Entry]) -> None:
        self._next("append")

    def unfinished(self, game: str) -> list[Listing]:
        listed = msgspec.convert(self._next("matches") or [], list[Listing])
        return [each for each in reversed(listed) if each.game == game]

    def setup(self, match: str) -> Setup:
        if (answer := self._next("setup")) is None:
            raise StorageError(self.path, "the capture lacks that match", "It was not resumed.")
        return msgspec.convert(answer, Setup)

    def entries(self, match: str) -> Iterator[Entry]:
        return iter(self._next("entries") or [])

    def _next(self, call: str) -> Any:
        if not self._answers[call]:
            return None
        entry = self._answers[call].popleft()
        if entry.failure:
            kind = ERROR_TYPES.get(entry.failure, StorageError)
            raise kind(self.path, entry.failure, "This happened when the capture was made.")
        return entry.answer

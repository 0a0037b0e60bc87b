"""What a station keeps count of from unit to unit."""

import statistics
from collections import deque
from datetime import datetime, timedelta

from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.qa.results import QaRecord, Suspect
from tablewire.firmware_bridge.factory.text import with_place

FIXTURE_WARNING_UNITS = 3
MAX_RECENT = 12
MAX_BREAK = timedelta(hours=2)
MAX_SHIFT = timedelta(hours=12)  # how far back a station looks when it starts


class Shift:
    """The figures of one operator's tests. Another operator or a long break starts them anew."""

    def __init__(self) -> None:
        self.recent = deque[QaRecord](maxlen=MAX_RECENT)  # of earlier shifts too, newest first
        self.tests = self.units = self.passed_first = 0  # a unit counts by its first attempt
        self._operator = ""
        self._cycles_s: list[float] = []
        self._last_start: datetime | None = None

    def note(self, record: QaRecord) -> None:
        self.recent.appendleft(record)
        started = datetime.fromisoformat(record.started)
        self.continue_with(record.operator, started)
        if self._last_start and started > self._last_start:
            self._cycles_s.append((started - self._last_start).total_seconds())
        self._last_start = started
        self.tests += 1
        if record.verdict.is_conclusive and record.attempt <= 1:
            self.units += 1
            self.passed_first += record.verdict.outcome == "pass"

    def continue_with(self, operator: str, now: datetime) -> None:
        if operator != self._operator or (self._last_start and now - self._last_start > MAX_BREAK):
            self.tests = self.units = self.passed_first = 0
            self._operator, self._cycles_s, self._last_start = operator, [], None

    @property
    def cycle_s(self) -> float | None:
        """The median time from one test's start to the next, which a short break does not move."""
        return statistics.median(self._cycles_s) if self._cycles_s else None


class FixtureMonitor:
    """Suspects the test fixture when consecutive units fail in the same way."""

    def __init__(self) -> None:
        self._serials: dict[Suspect, set[str]] = {}

    def note(self, record: QaRecord) -> None:
        """A retest is no further unit, and a test that found nothing yet shows nothing."""
        if record.verdict.is_conclusive:
            likeliest = (finding.suspects[0] for finding in record.verdict.findings)
            self._serials = {
                each: self._serials.get(each, set()) | {record.serial} for each in likeliest
            }

    def warning(self) -> str:
        for suspect, serials in self._serials.items():
            if len(serials) >= FIXTURE_WARNING_UNITS:
                return tr(
                    "{count} units in a row failed the same way at {part}. "
                    "Check this station's fixture and cable with a unit known to be good.",
                    count=len(serials),
                    part=with_place(suspect),
                )
        return ""

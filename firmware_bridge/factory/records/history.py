"""What is known of a serial number before its next test."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from tablewire.drivers.core.qa.results import QaRecord
from tablewire.firmware_bridge.factory.records.repairs import Repair


class UnitHistory(NamedTuple):
    tests: tuple[QaRecord, ...] = ()  # oldest first, with those that were aborted
    error: str = ""  # why the shared database was not searched, if there is one
    repairs: tuple[Repair, ...] = ()  # oldest first

    @property
    def attempts(self) -> list[QaRecord]:
        """The tests that passed the unit or found a fault in it."""
        return [each for each in self.tests if each.verdict.is_conclusive]

    @property
    def repaired(self) -> set[str]:
        """The IDs of the tests that a repair was recorded for."""
        return {each.record for each in self.repairs}

    @property
    def has_passed(self) -> bool:
        return any(each.verdict.outcome == "pass" for each in self.tests)

    @property
    def failures_in_a_row(self) -> int:
        """Count the failed attempts since the last pass or repair."""

        def counts(record: QaRecord) -> bool:
            return record.verdict.outcome != "pass" and record.id not in self.repaired

        return sum(1 for _ in takewhile(counts, reversed(self.attempts)))


def oldest_first(tests: Iterable[QaRecord], own: Sequence[QaRecord]) -> tuple[QaRecord, ...]:
    """Each test once. `own` is in the order of writing, which holds if the clock went backwards."""
    times = accumulate((each.started for each in own), max)
    corrected = {each.id: time for each, time in zip(own, times, strict=True)}
    unique = {each.id: each for each in (*own, *tests)}
    return tuple(sorted(unique.values(), key=lambda each: corrected.get(each.id, each.started)))

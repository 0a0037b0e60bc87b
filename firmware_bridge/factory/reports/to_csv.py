"""A row for each measurement, or for each test, safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator
from functools import lru_cache

from tablewire.drivers.core.qa.results import QaRecord
from tablewire.firmware_bridge.factory.records.summary import with_unfinished_repeat
from tablewire.firmware_bridge.factory.text import likely_cause, step_title
from tablewire.firmware_bridge.util.csv_files import BYTE_ORDER_MARK, inert
from tablewire.firmware_bridge.util.text import visible

_OF_RECORD = (
    *("record", "serial", "serial_label", "lot", "station", "operator", "unit", "started", "ended"),
    *("clock_synchronised", "software", "simulated", "outcome", "reason"),
)
_OF_MEASUREMENT = (
    *("part", "step", "status", "repeated", "measurement", "value", "low", "high", "measured_in"),
    *("passed", "found", "likely_cause", "cause_code"),
)
_OF_TEST = (
    *("length_s", "conclusive", "findings", "failed_steps"),
    *("first_suspect", "where", "cause", "cause_code"),
)


def export(records: Iterable[QaRecord]) -> Iterator[str]:
    yield BYTE_ORDER_MARK + _lines([_OF_RECORD + _OF_MEASUREMENT])
    for record in records:
        head = _of_record(record)
        tails = list(_of_measurements(record)) or [[""] * len(_OF_MEASUREMENT)]
        yield _lines(head + tail for tail in tails)


def export_tests(records: Iterable[QaRecord]) -> Iterator[str]:
    yield BYTE_ORDER_MARK + _lines([_OF_RECORD + _OF_TEST])
    for record in records:
        yield _lines([_of_record(record) + _of_test(record)])


def _of_test(record: QaRecord) -> list[object]:
    verdict = with_unfinished_repeat(record.verdict)
    failed = (each for each in verdict.steps if each.status == "fail" and not each.repeated)
    first = next((each.suspects[0] for each in verdict.findings if each.suspects), None)
    return _cells(
        *(verdict.length_s, verdict.is_conclusive, len(verdict.findings)),
        ", ".join(map(step_title, failed)),
        *((first.part, first.where, first.cause, first.code) if first else [""] * 4),
    )


def _of_record(record: QaRecord) -> list[object]:
    label = f"S/N {record.serial}"  # a spreadsheet turns 0042 into 42, quoted or not
    return _cells(
        *(record.id, record.serial, label, record.lot, record.station, record.operator),
        *(record.unit, record.started, record.ended, record.clock_synchronised, record.software),
        *(record.simulated, record.verdict.outcome, record.verdict.reason),
    )


def _of_measurements(record: QaRecord) -> Iterator[list[object]]:
    for step in record.verdict.steps:
        for each in step.measurements:
            yield _cells(
                *(step.part, step.name, step.status, step.repeated, each.name, each.value),
                *(each.low, each.high, each.unit, each.passed, each.found, likely_cause(each)),
                each.suspects[0].code if each.suspects else "",
            )


def _cells(*values: object) -> list[object]:
    return [_inert(each) if isinstance(each, str) else each for each in values]


@lru_cache(maxsize=1024)
def _inert(text: str) -> str:
    return inert(visible(text))


def _lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()

"""Failed tests for the repair bench."""

import json
from contextlib import closing

from msgspec.structs import replace

from support.records import a_record
from tablewire.drivers.core.qa.results import Finding, Suspect
from tablewire.firmware_bridge.factory.records.local import LocalRecords
from tablewire.firmware_bridge.factory.records.rows import Filter

UNIT_FILE = json.dumps({"name": "toy", "parts": {"button": {}, "expander": {}, "buzzer": {}}})
JAMMED = Finding(
    ("button is open at rest: closed",),
    (Suspect("button", "GPIO22", "It is jammed down."), Suspect("expander", "0x20", "It is dead.")),
)


def a_failure(serial="0042", outcome="fail", findings=(JAMMED,), **changes):
    record = a_record(serial, outcome, unit_file=UNIT_FILE, **changes)
    return replace(record, verdict=replace(record.verdict, findings=findings))


def store(data_dir, *records):
    with closing(LocalRecords(data_dir)) as local:
        local.add(records)


def repaired(data_dir):
    with closing(LocalRecords(data_dir)) as local:
        return [(each.serial, each.part, each.note) for each in local.repairs(Filter())]

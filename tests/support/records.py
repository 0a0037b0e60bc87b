"""Records made by hand."""

import sqlite3
import uuid
from contextlib import closing

from msgspec.structs import replace

from tablewire.drivers.core.qa.results import Measurement, QaRecord, StepResult, Verdict


def tamper(data_dir, statement, *values):
    with closing(sqlite3.connect(data_dir / "qa.sqlite3", isolation_level=None)) as db:
        db.execute(statement, values)


def a_record(serial="0042", outcome="pass", **changes):
    bounce = Measurement("bounce", 1.5, True, high=8.0, unit="ms")
    verdict = Verdict(outcome, (StepResult("button", "press", "pass", 0, 1, (bounce,)),), (), 1)
    time = "2026-01-31T09:30:00.000Z"
    who = str(uuid.uuid4()), serial, "L1", "A", "night shift"
    record = QaRecord(*who, time, time, True, "1.0", "toy", '{"name": "toy"}', False, verdict)
    return replace(record, **changes)

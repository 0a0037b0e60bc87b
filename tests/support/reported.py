"""Small records with known contents, for the exports and the report."""

import uuid
from contextlib import closing

import msgspec
from msgspec.structs import replace

from support.records import tamper
from tablewire.drivers.core.qa.results import (
    Finding,
    Measurement,
    QaRecord,
    StepResult,
    Suspect,
    Verdict,
)
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.records.summary import summary_of


def bounce(ms, part="tile", cause="It is worn.", **fields):
    passed = ms <= 5
    suspects = () if passed else (Suspect(part, "GPIO4", cause, "switch.worn"),)
    measured = Measurement("bounce", ms, passed, high=5.0, unit="ms", suspects=suspects)
    return StepResult(part, "press", "pass" if passed else "fail", 1, 2, (measured,), **fields)


def record(serial, *steps, outcome=None, at="05T09:00", lot="7", station="left", simulated=False):
    counted = [each for each in steps if not each.repeated]
    outcome = outcome or ("pass" if all(each.status == "pass" for each in counted) else "fail")
    reason = "" if outcome in ("pass", "fail") else "It was stopped."
    failed = [each for step in counted for each in step.measurements if not each.passed]
    findings = tuple(Finding((str(each),), each.suspects) for each in failed)
    verdict = Verdict(outcome, steps, findings, 30, reason)
    times = f"2026-01-{at}:00.000Z", f"2026-01-{at}:30.000Z"
    names = uuid.uuid4().hex, serial, lot, station, "Ana"
    return QaRecord(*names, *times, True, "1.0", "toy", "{}", simulated, verdict)


def keep(cli, *records):
    with closing(Records(cli.data_dir)) as store:
        store.add_many(records)


def as_first_release(data_dir, records):
    """Store the summaries as b19f263 did: five fields, and nothing of a step that was repeated."""
    for each in records:
        steps = tuple(step for step in each.verdict.steps if not step.repeated)
        summary = summary_of(replace(each, verdict=replace(each.verdict, steps=steps)))
        gist = msgspec.msgpack.encode(msgspec.msgpack.decode(summary)[:5])
        tamper(data_dir, "UPDATE records SET gist = ? WHERE id = ?", gist, each.id)

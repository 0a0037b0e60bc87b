"""One test of one unit, from its serial number to its record."""

import ctypes
import json
import re
import sys
import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from tablewire import __version__
from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.qa.results import QaRecord, StepResult, Verdict
from tablewire.drivers.core.qa.step_values import as_text
from tablewire.drivers.core.unit import Unit
from tablewire.errors import InputError, TablewireError
from tablewire.firmware_bridge.config.show import as_object
from tablewire.firmware_bridge.factory.board import board_id
from tablewire.firmware_bridge.factory.console import KILLED
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.records.codec import UnstorableRecord
from tablewire.firmware_bridge.factory.records.journal import Journal
from tablewire.firmware_bridge.factory.records.rows import timestamp
from tablewire.firmware_bridge.factory.records.serials import trimmed
from tablewire.firmware_bridge.factory.simulated.testing import Practice, try_twin
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.runtime.selftest.plan import plan_for
from tablewire.firmware_bridge.runtime.selftest.runner import Operator, PlanRunner, describe

MAX_CHARS = 64
_UNSYNCHRONISED_US = 16_000_000  # the kernel's ceiling on its clock's estimated error
_TIMESYNC = Path("/run/systemd/timesync")


def clean_serial(text: str, unit: Unit) -> str:
    """As it was scanned, without the white space around it."""
    serial = trimmed(text)
    if not serial:
        raise InputError(tr("The serial number is empty. Scan or type it again."))
    if len(serial) > MAX_CHARS:
        raise InputError(
            tr(
                "The serial number has {count} characters. Keep to {limit}.",
                count=len(serial),
                limit=MAX_CHARS,
            )
        )
    if not serial.isprintable():
        raise InputError(
            tr(
                "The serial number {serial} has an unprintable character. Enter it again.",
                serial=repr(serial),
            )
        )
    if (pattern := unit.qa.serial_pattern) and not re.fullmatch(pattern, serial):
        raise InputError(
            tr(
                "The serial number '{serial}' does not match {unit}'s serial_pattern, {pattern}. "
                "Scan the unit's own label.",
                serial=serial,
                unit=unit.name,
                pattern=pattern,
            )
        )
    return serial


def clean_label(text: str, what: str) -> str:
    label = text.rstrip("\r\n\t")
    if len(label) > MAX_CHARS:
        raise InputError(f"The {what} has {len(label)} characters. Keep to {MAX_CHARS}.")
    if not label.isprintable():
        raise InputError(f"The {what} {label!r} has an unprintable character. Enter it again.")
    return label


class Job(NamedTuple):
    """What a test's record says of it, besides its results."""

    serial: str
    lot: str = ""
    station: str = ""
    operator: str = ""
    attempt: int = 0
    journal: Journal | None = None


def test_unit(
    unit: Unit,
    job: Job,
    *,
    operators: Sequence[Operator] = (),
    sim: bool,
    seed: int = 0,
    faults: Iterable[str] = (),
    room: str | None = None,
    speed: float | None = None,
    practice: Practice | None = None,
) -> QaRecord:
    """Run the test on this thread. On the twin, `operators` observe a simulated operator.

    Only bad input raises. The record is not saved: give it to `save_record`.
    """
    started = timestamp()
    record = QaRecord(
        id=str(uuid.uuid4()),
        serial=job.serial,
        lot=job.lot,
        station=job.station,
        operator=job.operator,
        started=started,
        ended=started,
        clock_synchronised=clock_synchronised(),
        software=__version__,
        unit=unit.name,
        unit_file=json.dumps(as_object(unit)),
        simulated=sim,
        verdict=Verdict("aborted", (), (), 0, str(KILLED)),
        board=board_id(),
        attempt=job.attempt,
    )
    if job.journal:
        job.journal.begin(record)
        operators = _JournalWriter(job.journal, record), *operators
    try:
        if sim:
            verdict = try_twin(
                unit, seed, faults, operators, speed=speed, room=room, practice=practice
            )
        else:
            with open_unit(unit, calibrated=False) as opened:
                verdict = PlanRunner(opened.toy, plan_for(unit), operators).run()
    except InputError:
        raise
    except KeyboardInterrupt:
        verdict = Verdict("aborted", (), (), 0, "It was interrupted.")
    except TablewireError as error:
        verdict = Verdict("error", (), (), 0, as_text(error))
    except BaseException as error:  # sys.exit() in a plug-in too
        verdict = Verdict("error", (), (), 0, describe(error))
    return replace(record, ended=timestamp(), verdict=verdict)


test_unit.__test__ = False  # type: ignore[attr-defined]  # or pytest collects it where imported


class _JournalWriter(Operator):
    """Writes down each failed step, so that switching the station off does not hide it."""

    def __init__(self, journal: Journal, record: QaRecord) -> None:
        self._journal = journal
        self._record = record
        self._last_failed = False  # then this result may be its repeat, which clears it

    def end(self, run: PlanRunner, result: StepResult) -> None:
        if self._last_failed or result.status == "fail":
            verdict = run.verdict_if_aborted(KILLED)
            self._journal.update(replace(self._record, ended=timestamp(), verdict=verdict))
        self._last_failed = result.status == "fail"


def twin_seed(seed: int, serial: str) -> int:
    """At a station, each serial is another simulated unit."""
    return Random(f"{seed}/{serial}").getrandbits(31)


def save_record(record: QaRecord, records: Records) -> QaRecord:
    """Save a record, and return the one to show. A failure to save gives the outcome "error"."""
    try:
        try:
            records.add(record)
        except UnstorableRecord as error:
            verdict = Verdict("error", (), (), record.verdict.length_s, as_text(error))
            records.add(record := replace(record, verdict=verdict))
    except TablewireError as error:
        reason = f"The record ({record.verdict.outcome}) was not saved. {error}"
        verdict = replace(record.verdict, outcome="error", reason=reason, calibrations={})
        return replace(record, id="", verdict=verdict)
    return record


def clock_synchronised() -> bool | None:
    """Only Linux reports this. A Pi without a network starts at the time when it last stopped."""
    answer = None
    if sys.platform == "linux":
        # A struct timex with no modes set, which only reads. Its fourth word is maxerror.
        timex = (ctypes.c_long * 64)()
        if ctypes.CDLL(None).adjtimex(timex) >= 0:
            answer = bool(timex[3] < _UNSYNCHRONISED_US)
        elif _TIMESYNC.is_dir():  # a service's sandbox refuses the call
            answer = (_TIMESYNC / "synchronized").exists()
    return answer

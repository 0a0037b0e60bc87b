"""The station's state machine, from a scan to a verdict. Any thread may call it."""

import itertools
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from msgspec.structs import replace

from tablewire.drivers.core.calibration import Instruction
from tablewire.drivers.core.qa.messages import error_text, tr
from tablewire.drivers.core.qa.results import QaRecord, StepResult
from tablewire.drivers.core.qa.steps import Question, Step
from tablewire.drivers.core.unit import Unit
from tablewire.errors import InputError, TablewireError
from tablewire.firmware_bridge.factory.console import failed_before, passed_before
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.records.heartbeats import StationStatus
from tablewire.firmware_bridge.factory.records.history import UnitHistory
from tablewire.firmware_bridge.factory.records.journal import Journal
from tablewire.firmware_bridge.factory.records.rows import Filter, timestamp
from tablewire.firmware_bridge.factory.station.shift import MAX_SHIFT, FixtureMonitor, Shift
from tablewire.firmware_bridge.factory.station.view import (
    LineStatus,
    StationPrompt,
    StationView,
    StepRow,
    keyed,
    rows_of,
)
from tablewire.firmware_bridge.factory.testing import (
    Job,
    clean_label,
    clean_serial,
    save_record,
)
from tablewire.firmware_bridge.runtime.selftest.runner import GO_ON, Operator, PlanRunner, describe
from tablewire.firmware_bridge.util.text import half_width

RETEST, SKIP = tr("Retest"), tr("Skip")
CHECKING = tr("Checking...")
_OPERATOR_ABORTED = tr("The operator aborted it.")
_SAME_SCAN_S = 0.3  # a scanner may end with both CR and LF, or Tab and Enter
_POLL_INTERVAL_S = 0.5  # on Windows, Ctrl-C does not cut a wait short


class StationOptions(NamedTuple):
    name: str = ""
    operator: str = ""  # to begin with, as is the lot
    lot: str = ""
    simulated: bool = False
    max_attempts: int | None = None  # failures in a row, after which a unit needs a repair


class Station(Operator):
    """Runs each test on its own thread, so that it continues if a front end fails."""

    def __init__(
        self,
        unit: Unit,
        test: Callable[[Job, Sequence[Operator]], QaRecord],
        records: Records,
        options: StationOptions,
        on_pass: Callable[[QaRecord], None] | None = None,
    ) -> None:
        self.options = options
        self.has_database = records.is_shared
        self.refused = 0  # serial numbers
        self.shift = Shift()
        self.view = StationView(LineStatus(options.operator, options.lot))
        self.observers: list[Callable[[StationView], None]] = []
        self.on_verdict: list[Callable[[StationView], None]] = []  # once for each test
        self._test = test
        self._on_pass = on_pass
        self._closed = False
        self._unit = unit
        self._records = records
        self._fixture = FixtureMonitor()
        self._numbers = itertools.count(time.time_ns() // 1000)  # a page outlives a restart
        self._changed = threading.Condition()
        self._run: PlanRunner | None = None
        self._row = -1  # the step that began last
        self._last_ask: StationPrompt | None = None
        self._abort_reason = ""
        self._scanned_s = float("-inf")
        with self._changed:
            self._resume_shift()
            self.poll_records()
            self._report_status()

    def enter(self, line: str, asked: int | None, begun_in_test: bool = False) -> None:
        """A line whose first key came while the question with the number `asked` was shown.

        One that was begun in a test and ended after it may be a stray answer followed by a serial.
        """
        with self._changed:
            view, text = self.view, half_width(line).strip()
            if text:
                self._scanned_s = time.monotonic()
            elif time.monotonic() - self._scanned_s < _SAME_SCAN_S:
                return
            answer = self._answer_in(text) if view.ask and view.ask.number == asked else None
            if answer is not None:
                self._accept_answer(answer)
            elif text and (view.phase == "testing" or (begun_in_test and view.phase == "done")):
                self._ignore(text)
            elif text and not self._closed:
                self._scan(text)

    def refuse_mixed_line(self, line: str) -> None:
        """A line in which a scan followed keys that a person had typed."""
        with self._changed:
            if self.view.phase == "testing":
                self._ignore(line.strip())
            else:
                self._refuse(
                    tr(
                        "A key was pressed before the scan, which gave {line}. Scan it again.",
                        line=line.strip(),
                    )
                )

    def confirm(self, asked: int) -> None:
        """As Enter alone, which straight after a scan would be taken for that scan's end."""
        with self._changed:
            if (ask := self.view.ask) and ask.number == asked and ask.how == "confirm":
                self._accept_answer("")

    def choose(self, key: str, asked: int | None) -> None:
        """A button or a card's barcode, which is never taken for a serial."""
        with self._changed:
            ask = self.view.ask
            if ask and ask.number == asked and key in ask.choices:
                self._accept_answer(ask.choices[key])

    def abort(self, reason: str = _OPERATOR_ABORTED) -> None:
        with self._changed:
            if self.view.phase == "retest":
                self._accept_answer(SKIP)
            elif self.view.phase == "testing":
                self._abort_reason = reason
                if self._run:
                    self._run.toy.loop.post(self._run.abort, reason)

    def set_labels(self, operator: str, lot: str) -> None:
        """They apply from the next test on."""
        with self._changed:
            try:
                operator, lot = clean_label(operator, "operator"), clean_label(lot, "lot")
            except InputError as error:
                self._show(notice=error_text(error))
                return
            self.shift.continue_with(operator, datetime.now(UTC))
            self._show(line=replace(self.view.line, operator=operator, lot=lot))
            self._report_status()

    def close(self) -> None:
        """A test that is running is aborted and recorded, and no other begins."""
        self._closed = True
        self.abort(tr("The station was stopped."))
        self.wait_for(lambda view: view.phase != "testing")

    def wait_for(self, predicate: Callable[[StationView], object]) -> None:
        with self._changed:
            while not predicate(self.view):
                self._changed.wait(_POLL_INTERVAL_S)

    @contextmanager
    def paused(self) -> Iterator[StationView]:
        """No test begins or ends within the block."""
        with self._changed:
            yield self.view

    def poll_records(self) -> None:
        with suppress(TablewireError):  # a failing disk shows in the next verdict
            unsent, error = self._records.unsent(), self._records.last_error
            with self._changed:
                down, refused = ("", error) if self._records.is_reachable else (error, "")
                line = replace(
                    self.view.line, unsent=unsent, database_error=down, send_error=refused
                )
                if line != self.view.line:
                    self._show(line=line)

    def begin(self, run: PlanRunner, number: int, step: Step) -> None:
        by_hand = [each.stage == "hands" for each in run.plan]
        with self._changed:
            if self._run is None:
                self.view = replace(self.view, rows=tuple(StepRow(*each[:2]) for each in run.plan))
                if self._abort_reason:  # while the unit was being opened
                    run.toy.loop.post(run.abort, self._abort_reason)
            self._run, self._row = run, number
            self._show(
                text=CHECKING,
                parts=(step.part,) if by_hand[number] else (),
                ask=None,
                step=sum(by_hand[: number + 1]),
                steps=sum(by_hand),
                rows=self._rows_with(status="running"),
            )

    def end(self, run: PlanRunner, result: StepResult) -> None:
        with self._changed:
            self._row += result.status == "not run"  # such a step ends without a beginning
            self._show(rows=self._rows_with(status=result.status, measurements=result.measurements))

    def on_request(self, run: PlanRunner, part: str, request: Instruction | Question) -> None:
        number = next(self._numbers)
        if isinstance(request, Instruction):
            ask = StationPrompt(number, "confirm") if request.confirm else None
        elif request.choices:
            ask = StationPrompt(number, "choose", keyed(request.choices))
        else:
            ask = StationPrompt(number, "type", pattern=request.pattern)
        with self._changed:
            self._last_ask = ask
            parts = (part,) if part else self.view.parts
            self._show(text=request.text, parts=parts, ask=ask, notice="")

    def _rows_with(self, **changes: Any) -> tuple[StepRow, ...]:
        rows, at = self.view.rows, self._row
        return *rows[:at], replace(rows[at], **changes), *rows[at + 1 :]

    def _answer_in(self, text: str) -> str | None:
        ask = self.view.ask
        assert ask
        keys = {half_width(key): choice for key, choice in ask.choices.items()}
        if ask.how == "choose" and text.lower() in keys:
            return keys[text.lower()]
        if text == self.view.serial:
            return None
        if ask.how == "confirm":
            return None if text else ""
        if ask.how == "type":
            return text if text and re.fullmatch(ask.pattern or ".*", text) else None
        return {half_width(each).lower(): each for each in keys.values()}.get(text.lower())

    def _accept_answer(self, answer: str) -> None:
        view = self.view
        if view.phase == "retest" and answer == RETEST:
            self._start()
        elif view.phase == "retest":
            self._reset_view(notice=tr("{serial} was not tested again.", serial=view.serial))
        elif self._run:
            self._run.toy.loop.post(self._deliver_answer, self._run, view.ask, answer)
            self._show(text=CHECKING, ask=None, notice="")

    def _deliver_answer(self, run: PlanRunner, ask: StationPrompt | None, answer: str) -> None:
        """On the loop, which may have gone on to another question meanwhile."""
        if ask is self._last_ask:
            run.answer(answer)

    def _ignore(self, text: str) -> None:
        """What may be another unit's serial stays on show, so that the verdict is not its."""
        if len(text) > 1 and text != self.view.serial:
            with suppress(InputError):
                ignored = tr(
                    "{other} was ignored: it is not an answer, and {serial} was being tested. "
                    "If it is a unit, scan it again.",
                    other=clean_serial(text, self._unit),
                    serial=self.view.serial,
                )
                self._show(ignored=ignored, notice="")
                return
        self._show(notice=tr("That was ignored: it is not an answer."))

    def _refuse(self, why: str) -> None:
        self.refused += 1
        self._reset_view(notice=why)  # the last unit's PASS must not stand for this one

    def _scan(self, line: str) -> None:
        try:
            serial = clean_serial(line, self._unit)
            if serial.lower() in keyed((RETEST, SKIP, GO_ON)):  # an answer that came late
                raise InputError(
                    tr("'{key}' is an answer's key. Scan the unit's label.", key=serial)
                )
            history = self._records.history(serial, simulated=self.options.simulated)
            self._check_attempts(serial, history)
        except TablewireError as error:
            self._refuse(error_text(error))
            return
        self.view = StationView(
            self.view.line,
            serial=serial,
            attempt=len(history.attempts) + 1,
            history=failed_before(history),
            lookup_error=history.error,
        )
        if history.has_passed:
            question = tr("{warning} Test it again?", warning=passed_before(history))
            ask = StationPrompt(next(self._numbers), "choose", keyed((RETEST, SKIP)))
            self._show(phase="retest", text=question, ask=ask)
        else:
            self._start()

    def _check_attempts(self, serial: str, history: UnitHistory) -> None:
        if (limit := self.options.max_attempts) and history.failures_in_a_row >= limit:
            raise InputError(
                tr(
                    "{serial} was not tested. Send it to repair. Failed attempts: {count}.",
                    serial=serial,
                    count=history.failures_in_a_row,
                )
            )

    def _start(self) -> None:
        self._abort_reason = ""
        self._show(phase="testing", text=CHECKING, ask=None)
        self._report_status()
        threading.Thread(target=self._run_test, args=(self.view,), name="test", daemon=True).start()

    def _run_test(self, view: StationView) -> None:
        record = None
        try:
            with closing(Journal(self._records.data_dir)) as journal:
                labels = view.line.lot, self.options.name, view.line.operator
                job = Job(view.serial, *labels, view.attempt, journal)
                record = save_record(self._test(job, [self]), self._records)
            ending = _ending_of(record)
            if self._on_pass and record.verdict.outcome == "pass":
                try:
                    self._on_pass(record)
                except (TablewireError, OSError) as error:
                    text = tr("Its pass is recorded. {error}", error=str(error))
                    ending |= {"outcome": "error", "text": text}
        except BaseException as error:  # a unit with no record has not passed
            why = str(error) if isinstance(error, TablewireError | OSError) else describe(error)
            text = tr("This test was not recorded. {error}", error=why)
            ending = {"outcome": "error", "text": text, "parts": (), "notice": ""}
        self.poll_records()
        with self._changed:
            self._run = None
            if record:
                self._fixture.note(record)
                self.shift.note(record)
            line = replace(self.view.line, fixture=self._fixture.warning())
            self._show(line=line, phase="done", ask=None, **ending)
            self._notify(self.on_verdict)
            self._report_status()

    def _resume_shift(self) -> None:
        """Count what this station did before it was started, and show a test that was killed."""
        now = datetime.now(UTC)
        own = Filter(timestamp(now - MAX_SHIFT), station=self.options.name)
        with suppress(TablewireError):  # a failing disk shows in the first verdict
            for record in self._records.recover_interrupted():
                self._reset_view(phase="done", serial=record.serial, **_ending_of(record))
            for record in self._records.find_local(own._replace(simulated=self.options.simulated)):
                if record.unit == self._unit.name:
                    self.shift.note(record)
        self.shift.continue_with(self.options.operator, now)

    def _report_status(self) -> None:
        options, view = self.options, self.view
        serial = view.serial if view.phase == "testing" else ""
        self._records.report_status(
            StationStatus(
                *(options.name, self._unit.name, options.simulated),
                *(view.line.operator, view.line.lot, serial),
            )
        )

    def _reset_view(self, **fields: Any) -> None:
        self.view = StationView(self.view.line)
        self._show(**fields)

    def _show(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)
        self._changed.notify_all()
        self._notify(self.observers)

    def _notify(self, observers: Sequence[Callable[[StationView], None]]) -> None:
        for observer in observers:
            with suppress(OSError):  # a closed terminal must not cost the test its record
                observer(self.view)


def _ending_of(record: QaRecord) -> dict[str, Any]:
    """The fields of the view that shows a verdict."""
    verdict = record.verdict
    untested = ", ".join(verdict.untested)
    return {
        "outcome": verdict.outcome,
        "verdict": verdict,
        "text": verdict.reason,
        "parts": tuple(each.suspects[0].part for each in verdict.findings),
        "rows": rows_of(verdict),
        "notice": untested and tr("No step tests {parts}.", parts=untested),
    }

"""Records a match: its last minute in memory, and optionally all of it in a file."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tablewire import __version__
from tablewire.drivers.core.events import PartFault
from tablewire.drivers.core.loop import Loop
from tablewire.drivers.core.toy import Toy
from tablewire.errors import InputError
from tablewire.firmware_bridge.capture.format import (
    SAVE_LABEL,
    Command,
    End,
    EventDelivered,
    Header,
    JournalCall,
    MidMatchState,
    Position,
    Printed,
    Start,
    TimerFired,
    TurnShown,
    checked,
    first_line,
    line_of,
    recorded_keys,
)
from tablewire.firmware_bridge.capture.journals import RecordingJournal
from tablewire.firmware_bridge.capture.ring_buffer import RingBuffer, Segment
from tablewire.firmware_bridge.capture.state import snapshots_of
from tablewire.firmware_bridge.capture.store import CaptureStore, Saved
from tablewire.firmware_bridge.capture.switch_counts import SwitchCounter
from tablewire.firmware_bridge.capture.writer import CaptureWriter
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.inputs import (
    CommandInput,
    ControllerInput,
    ControllerListener,
    EventInput,
    TimerInput,
)
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.play.record import MatchRecord, positions_after
from tablewire.firmware_bridge.storage.journal import Entry
from tablewire.firmware_bridge.util.plugins import file_of

AUTO_SAVE_INTERVAL_US, MANUAL_SAVE_INTERVAL_US = 30_000_000, 2_000_000
SAVE_DELAY_US = 1_000_000  # a repeat or a fault is saved this much later, with its effects
_COUNTS_INTERVAL_US = 300_000_000


class Recorder(ControllerListener, MatchObserver):
    """Keeps the last minute of a controller's input, and with `record_to` all of it.

    Make it before the controller, so that it sees each event first, and then call `attach`.
    """

    _controller: MatchController

    def __init__(self, toy: Toy, loop: Loop, record: MatchRecord) -> None:
        self._toy = toy
        self._loop = loop
        self._buffer = RingBuffer(toy, lambda new: loop.post(self._join, new))
        self.store = CaptureStore(record.journal.data_dir)
        self._writer: CaptureWriter | None = None
        self._events_delivered = 0
        self._saved_us: dict[bool, int] = {}  # the last manual save, and the last automatic one
        self._pending_reason = ""
        self._save_timer = loop.timer(lambda: self._auto_save(self._pending_reason))
        self._counts = SwitchCounter(
            toy, lambda part: loop.post(self._save_soon, f"repeat of {part}")
        )
        self._counted_us = loop.clock.now_us()
        self._match_before_undo = record.match

    def attach(self, controller: MatchController) -> None:
        """Start recording a controller that has not started yet."""
        self._controller = controller
        self._snapshots = snapshots_of(controller)
        controller.record.journal = RecordingJournal(
            controller.record.journal, self._on_journal_call
        )
        controller.listeners.append(self)
        controller.observers.append(self)
        controller.menu_items.append((SAVE_LABEL, self._save_from_menu))
        self._buffer.begin(partial(self._start, midway=None))

    def record_to(self, path: Path) -> None:
        """Also write everything to a file. Call it before the loops start."""
        start, _ = self._buffer.last_minute()
        self._writer = CaptureWriter(
            path, lambda text: self._loop.post(self._controller.notifications.warn_once, text)
        )
        self._writer.add(line_of(self._header("recorded")) + line_of(start()))
        self._buffer.copy_to = self._writer.add

    def save_minute(self, then: Saved) -> None:
        """Save the last minute at a user's request. `then` may run on any thread."""
        if self._may_save(True, MANUAL_SAVE_INTERVAL_US):
            self._save("asked for", then)
        else:
            then(None, "It was saved a moment ago.")

    def save_counts(self) -> None:
        """Add the switches' counts so far to their file. Call it on the sensing loop."""
        self.store.do(self._counts.take(self.store.data_dir))

    def close(self, error: BaseException | None) -> None:
        """Finish writing. Call it once the controller and the toy have stopped."""
        if isinstance(error, Exception) and not isinstance(error, InputError | BrokenPipeError):
            self.store.log_crash(error)
            self._save("crash")
        if self._writer:
            self._buffer.add(self._end())
            if warning := self._writer.close():
                self._controller.notifications.warn_once(warning)
        self.save_counts()
        self.store.close()

    def before_input(self, item: ControllerInput) -> None:
        now_us = self._controller.input_us
        match item:
            case EventInput():
                self._events_delivered += 1
                self._buffer.add(EventDelivered(*self._input_times(now_us), self._events_delivered))
            case TimerInput(key):
                self._buffer.add(TimerFired(now_us, key))
            case CommandInput(verb, args, derived):
                if verb == "undo":
                    self._match_before_undo = self._controller.match
                if not derived:
                    stored = [_position(*args)()] if verb == "switch_to" else list(args)
                    self._buffer.add(Command(*self._input_times(now_us), verb, stored))

    def after_input(self, item: ControllerInput) -> None:
        match item:
            case EventInput(PartFault() as fault):
                self._save_soon(f"trouble with {fault.part}")  # stored, and in the file's name
            case CommandInput("undo") if self._controller.match is not self._match_before_undo:
                self._auto_save("undo")

    def after_turn(self) -> None:
        self._buffer.add(TurnShown(self._controller.asked_us, self._controller.match.n))

    def line(self, line: Entry) -> None:
        if line.get("outcome") != "unfinished":
            self._buffer.add(Printed(self._loop.clock.now_us(), line))

    def warn(self, text: str) -> None:
        self.store.log(text)

    def _end(self) -> End:
        return End(*self._input_times(self._loop.clock.now_us()))

    def _input_times(self, now_us: int) -> tuple[int, int]:
        due_us = self._loop.next_due_us()
        return now_us, now_us + 1 if due_us is None else min(now_us + 1, due_us)

    def _on_journal_call(self, call: str, answer: object, failure: str) -> None:
        if self._controller.current_input is not None:
            self._buffer.add(JournalCall(self._loop.clock.now_us(), call, answer, failure))

    def _join(self, segment: Segment) -> None:
        now_us, entry = self._loop.clock.now_us(), self._controller.entry
        midway = MidMatchState(
            now_us,
            self._controller.asked_us,
            entry.turn.seat if entry and entry.turn else None,
            entry.picks if entry else (),
            []
            if self._controller.controls.blocked
            else [menu.selected for menu in self._controller.controls.menus],
            {key: snapshot.save() for key, snapshot in self._snapshots.items()},
        )
        self._buffer.join(segment, self._start(segment, midway))
        if self._controller.worker.real_time and now_us - self._counted_us > _COUNTS_INTERVAL_US:
            self._counted_us = now_us  # most toys are switched off without a shutdown
            self._toy.loop.post(self.save_counts)

    def _start(self, segment: Segment, midway: MidMatchState | None) -> Callable[[], Start]:
        position, t_us, sensors = _position(self._controller.record), segment.t_us, segment.sensors
        return lambda: Start(t_us, position(), sensors, midway)

    def _header(self, reason: str) -> Header:
        unit = self._toy.unit
        calibrations = {
            part.name: (part.calibrated_for(), calibration)
            for part in unit.calibrated_parts()
            if (calibration := self._toy.calibration(part.name, part.CALIBRATION))
        }
        parts = {name: recorded_keys(part) for name, part in unit.parts.items()}
        settings = {"name": unit.name, "bus": unit.bus, "pins": unit.pins, "parts": parts}
        made = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        options = self._controller.by_hand, self._controller.stay, self._controller.unsaved
        rules = self._toy.switch_rules
        return Header(__version__, made, reason, settings, calibrations, *options, rules)

    def _save_soon(self, reason: str) -> None:
        if self._save_timer.due_us is None:
            self._pending_reason = reason
            self._save_timer.after(SAVE_DELAY_US)

    def _save_from_menu(self) -> None:
        def report(path: Path | None, warning: str) -> None:
            if path:
                self._loop.post(self._controller.notice, "The last minute is saved.", "good")
            else:
                self._loop.post(self._controller.notice, warning)

        self._controller.controls.menus.clear()
        self.save_minute(report)

    def _auto_save(self, reason: str) -> None:
        if self._may_save(False, AUTO_SAVE_INTERVAL_US):
            self._save(reason)

    def _may_save(self, manual: bool, interval_us: int) -> bool:
        now_us = self._loop.clock.now_us()
        if manual in self._saved_us and now_us - self._saved_us[manual] < interval_us:
            return False
        self._saved_us[manual] = now_us
        return True

    def _save(self, reason: str, then: Saved = lambda path, warning: None) -> None:
        end = line_of(self._end())
        start, lines = self._buffer.last_minute()

        def contents() -> bytes:
            state = start()
            opening = line_of(self._header(reason)) + line_of(state)
            return first_line(midway=bool(state.midway)) + checked(opening) + checked(lines + end)

        self.store.save(reason, contents, then)


def recorder_of(controller: MatchController) -> Recorder | None:
    return next((each for each in controller.listeners if isinstance(each, Recorder)), None)


def _position(record: MatchRecord) -> Callable[[], Position]:
    """The match as it stands now, to be written out when it is needed."""
    game, match, notes = record.game, record.match, list(record.notes)
    facts = game.id, bool(file_of(type(game))), game.version, record.seats, match.seed
    more = game.referee, game.values, record.id, record.saving

    def position() -> Position:
        moves = [(each.seat, each.move) for each in positions_after(match.back_to(0), match)]
        return Position(*facts, *more, moves, notes)

    return position

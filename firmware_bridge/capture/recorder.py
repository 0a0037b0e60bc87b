"""Records a match: its last minute in memory, and optionally all of it in a file."""

import itertools
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Raw

from tablewire import __version__
from tablewire.drivers.core.events import Event, PartFault
from tablewire.drivers.core.loop import Loop
from tablewire.drivers.core.sensors import Sample
from tablewire.drivers.core.toy import Toy
from tablewire.errors import InputError
from tablewire.firmware_bridge.capture.format import (
    MAGIC,
    MAX_BYTES,
    SAVE_LABEL,
    Command,
    End,
    EventDelivered,
    EventEntry,
    Header,
    JournalCall,
    MidMatchState,
    Position,
    Printed,
    SampleEntry,
    SavedState,
    Start,
    Timed,
    TimerFired,
    TurnShown,
    checked,
    describe,
    encode,
    first_line,
    line_of,
    recorded_keys,
)
from tablewire.firmware_bridge.capture.state import Snapshot, snapshots_of
from tablewire.firmware_bridge.capture.store import CaptureStore, Saved
from tablewire.firmware_bridge.capture.switch_counts import SwitchCounter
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
from tablewire.firmware_bridge.storage.database import StorageError
from tablewire.firmware_bridge.storage.journal import Entry, Journal, Listing, Setup
from tablewire.firmware_bridge.util.plugins import file_of

KEPT_US = 60_000_000
SEGMENT_US = 15_000_000
SEGMENT_BYTES = 512 * 1024  # a light pen produces about this much in SEGMENT_US
MAX_SEGMENTS = 8
FLUSH_INTERVAL_S = 0.1
MAX_QUEUED_LINES = 200_000  # lines, which is about 20 MB
_TIMEOUT_S = 10
AUTO_SAVE_INTERVAL_US, MANUAL_SAVE_INTERVAL_US = 30_000_000, 2_000_000
SAVE_DELAY_US = 1_000_000  # a repeat or a fault is saved this much later, with its effects
_COUNTS_INTERVAL_US = 300_000_000


@dataclass
class Segment:
    """Starts on the sensing loop. The controller joins once it has handled all earlier events."""

    t_us: int
    sensors: dict[str, SavedState]
    start: Callable[[], Start] | None = None  # lazy, since a long match is slow to serialise
    sensing: bytearray = field(default_factory=bytearray)
    controller: bytearray = field(default_factory=bytearray)


class RingBuffer:
    """The latest segments. `on_segment` runs on the sensing loop, and must post a `join`."""

    def __init__(self, toy: Toy, on_segment: Callable[[Segment], None]) -> None:
        self.copy_to: Callable[[bytes], None] | None = None
        self._toy = toy
        self._now_us = toy.loop.clock.now_us
        self._on_segment = on_segment
        self._snapshots = {name: Snapshot(sensor) for name, sensor in toy.sensors.items()}
        self._sensing_segment = self._controller_segment = Segment(self._now_us(), {})
        self._segments = deque[Segment](maxlen=MAX_SEGMENTS)
        self._events = 0
        self._rotating = False
        toy.sample_listeners += (self._on_sample,)
        toy.listen(self._on_event)

    def begin(self, start: Callable[[Segment], Callable[[], Start]]) -> None:
        self.join(self._sensing_segment, start(self._sensing_segment))

    def add(self, entry: Timed) -> None:
        """Append an entry to the controller stream."""
        self._add(self._controller_segment.controller, entry)

    def join(self, segment: Segment, start: Callable[[], Start]) -> None:
        segment.start, self._controller_segment = start, segment
        segments = self._segments
        segments.append(segment)
        while len(segments) > 1 and segments[1].t_us <= segment.t_us - KEPT_US:
            segments.popleft()
        self._rotating = False

    def last_minute(self) -> tuple[Callable[[], Start], bytes]:
        """The start state and the lines since then. Call it on the controller's thread."""
        segments = list(self._segments)
        while len(segments) > 1 and segments[1].t_us <= self._now_us() - KEPT_US:
            del segments[0]
        start = segments[0].start
        assert start
        # Copied one by one, since a buffer that is being joined cannot grow.
        sensing = [bytes(each.sensing) for each in segments]
        return start, b"".join([*sensing, *(each.controller for each in segments)])

    def _on_sample(self, sample: Sample) -> None:
        at_us, part, call, args = sample
        self._add(self._sensing_segment.sensing, SampleEntry(at_us, part, call, Raw(encode(args))))

    def _on_event(self, event: Event) -> None:
        self._events += 1
        entry = EventEntry(self._now_us(), self._events, self._toy.feeding, *describe(event))
        self._add(self._sensing_segment.sensing, entry)

    def _add(self, stream: bytearray, entry: Timed) -> None:
        line = line_of(entry)
        stream += line
        if self.copy_to:
            self.copy_to(line)
        due = entry.t_us - self._sensing_segment.t_us > SEGMENT_US or len(stream) > SEGMENT_BYTES
        if due and not self._rotating:
            self._rotating = True
            self._toy.loop.post(self._rotate)

    def _rotate(self) -> None:
        sensors = {name: snapshot.save() for name, snapshot in self._snapshots.items()}
        self._sensing_segment = Segment(self._now_us(), sensors)
        self._on_segment(self._sensing_segment)


class CaptureWriter:
    """Writes a capture on its own thread. If the disk fails, it stops and calls `warn` there."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self._path = path
        self._warn = warn
        self._lines: deque[bytes] = deque()
        self._warning = ""
        self._closing = threading.Event()
        try:
            _refuse_other_files(path)
            _rename_existing(path)
            self._file = path.open("wb")
        except OSError as error:
            raise InputError(
                f"Cannot write {path}: {error.strerror}. Give --record another file."
            ) from None
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)
        self._thread.start()

    def add(self, line: bytes) -> None:
        """Queue a line. Any thread may call this."""
        if len(self._lines) >= MAX_QUEUED_LINES:
            self._fail("its disk is too slow")
        if not self._warning:
            self._lines.append(line)

    def close(self) -> str:
        """Returns any warning again, since the loop may have stopped before `warn` was called."""
        self._closing.set()
        self._thread.join(_TIMEOUT_S)
        if self._thread.is_alive():
            self._fail("its disk is not responding")
        return self._warning

    def _run(self) -> None:
        try:
            with self._file as file:
                bytes_left, last = MAX_BYTES - file.write(first_line(midway=False)), False
                while not last:
                    last = self._closing.wait(FLUSH_INTERVAL_S)
                    if lines := [self._lines.popleft() for _ in range(len(self._lines))]:
                        block = checked(b"".join(lines))
                        bytes_left -= file.write(block[:bytes_left])
                        file.flush()
                        with suppress(OSError):  # a pipe cannot be synced
                            os.fsync(file.fileno())
                    if not bytes_left:
                        self._fail(f"it has reached {MAX_BYTES >> 20} MB")
                        return
        except OSError as error:
            self._fail(str(error.strerror).lower())

    def _fail(self, cause: str) -> None:
        if not self._warning:
            self._warning = f"The capture {self._path} ends here: {cause}. Play goes on."
            self._warn(self._warning)


def _refuse_other_files(path: Path) -> None:
    if path.is_file():
        with path.open("rb") as file:
            if not MAGIC.startswith(file.read(len(MAGIC))):
                raise InputError(
                    f"{path} exists, and is not a capture. Give --record another file."
                )


def _rename_existing(path: Path) -> None:
    """An earlier capture may be the only one of a rare fault, so it gets a number."""
    if path.is_file() and path.stat().st_size:
        names = (path.with_stem(f"{path.stem}.{number}") for number in itertools.count(1))
        path.rename(next(name for name in names if not name.exists()))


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

"""A loop of short steps with no tick: it sleeps until the next deadline or the next edge."""

import heapq
import itertools
import logging
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, nullcontext
from time import monotonic
from typing import Any, TypeVarTuple

from tablewire.drivers.core import shutdown
from tablewire.drivers.core.diagnostics.hangs import StepTracker
from tablewire.drivers.hal.clock import FollowingClock
from tablewire.drivers.hal.interfaces import Clock

MAX_QUEUED = 4096  # over a second of the worst chatter on one pin
MAX_STREAK = 64  # queued calls in a row, after which overdue timers get a place in the queue
STALL_US = 250_000  # the longest proper step, a transfer on a hung bus, takes 30 ms

Args = TypeVarTuple("Args")
TimerStep = Callable[[], None]
_Call = tuple[Callable[..., object], tuple[Any, ...]]


class Timer:
    """One step of a loop, with at most one deadline. Use it on the loop's thread only."""

    def __init__(self, loop: "Loop", step: TimerStep) -> None:
        self._loop = loop
        self.step = step
        self.due_us: int | None = None

    def at(self, t_us: int | None) -> None:
        """Replace the deadline. None cancels it."""
        if t_us != self.due_us:
            self.due_us = t_us
            if t_us is not None:
                self._loop.schedule(t_us, self)

    def after(self, delay_us: int) -> None:
        self.at(self._loop.clock.now_us() + delay_us)


class Task:
    """Steps a generator on a loop, each time after the microseconds that it yielded last.

    Use it on the loop's thread only. A subclass may take other requests than microseconds.
    """

    def __init__(self, loop: "Loop") -> None:
        self.timer = loop.timer(self._on_due)
        self.steps: Iterator[Any] | None = None  # None unless it is under way

    def start(self, steps: Iterator[Any], at_once: bool = False) -> None:
        """They replace any that are under way. The first runs as a timer that is due now."""
        self.steps = steps
        if at_once:
            self.timer.at(None)
            self.advance()
        else:
            self.timer.after(0)

    @property
    def running(self) -> bool:
        return self.steps is not None

    def stop(self) -> None:
        self.steps = None
        self.timer.at(None)

    def advance(self, answer: object = None, error: BaseException | None = None) -> None:
        """Run one step. The generator's `yield` gives it the answer, or raises the error."""
        steps = self.steps
        assert steps is not None
        try:
            if answer is None and error is None:
                request = next(steps)
            else:
                assert isinstance(steps, Generator)
                request = steps.send(answer) if error is None else steps.throw(error)
        except StopIteration as end:
            if self.steps is steps:
                self.steps = None
                self._on_return(end.value)
        else:
            if self.steps is steps:  # unless the step stopped or replaced its own task
                self._on_yield(request)

    def _on_due(self) -> None:
        self.advance()

    def _on_yield(self, request: Any) -> None:
        self.timer.after(request)

    def _on_return(self, result: Any) -> None:
        pass


class Loop:
    """Runs the work of outputs, then what is posted, in order, and then the earliest timer."""

    def __init__(self, clock: Clock, may_block: bool = False) -> None:
        self.clock = clock
        # A twin that other threads use too has a lock, which its clock lets go of while it waits.
        self.guard: AbstractContextManager[object] = getattr(clock, "guard", nullcontext())
        self._may_block = may_block  # so a long step is no hang
        self.outputs = OutputQueue(self)
        self.on_overflow: Callable[[], None] = lambda: None
        # For input that waits in the kernel: it queues what has come, as the clock's `wait` does.
        self.poll: Callable[[], None] | None = None
        # Set while a timer runs ahead of queued input: all input up to this time has been handled.
        self.backlog_from_us: int | None = None
        self.running = 0  # the calls of `run` that are under way
        self._thread_id: int | None = None  # of the latest of them
        self._inbox: deque[_Call] = deque()
        self._deadlines: list[tuple[int, int, Timer]] = []
        self._order = itertools.count()
        self._overflowed = self._timers_queued = False

    @property
    def runs_elsewhere(self) -> bool:
        """Whether a thread other than the caller's is running it."""
        return self.running > 0 and self._thread_id != threading.get_ident()

    def timer(self, step: TimerStep) -> Timer:
        return Timer(self, step)

    def spawn(self, steps: Iterator[int]) -> Task:
        """Run a generator that yields the microseconds to wait between its steps."""
        task = Task(self)
        task.start(steps)
        return task

    def schedule(self, t_us: int, timer: Timer) -> None:
        """For `Timer`. A replaced deadline stays in the heap, and is skipped when it is first."""
        if len(self._deadlines) > MAX_QUEUED:
            self._deadlines[:] = [each for each in self._deadlines if each[2].due_us == each[0]]
            heapq.heapify(self._deadlines)
        heapq.heappush(self._deadlines, (t_us, next(self._order), timer))

    def next_due_us(self) -> int | None:
        """The earliest deadline, which may have passed."""
        deadlines = self._deadlines
        while deadlines and deadlines[0][2].due_us != deadlines[0][0]:
            heapq.heappop(deadlines)
        return deadlines[0][0] if deadlines else None

    def post(self, call: Callable[[*Args], object], *args: *Args) -> None:
        """From any thread: run this on the loop."""
        self._inbox.append((call, args))
        self.clock.wake()

    def offer(self, call: Callable[[*Args], object], *args: *Args) -> None:
        """Like `post`, for input that may flood: if too much waits, drop it and say so."""
        if len(self._inbox) < MAX_QUEUED:
            self._inbox.append((call, args))
            self.clock.wake()
        else:
            self.report_overflow()

    def extend(self, calls: Iterator[_Call]) -> None:
        """On the loop's thread: queue a batch of input. No step takes more than a few from it."""
        self._inbox.extend(self._take_some(calls))

    def report_overflow(self) -> None:
        """From any thread: input was dropped. `on_overflow` runs after what is queued now."""
        if not self._overflowed:
            self._overflowed = True
            self.post(self._report_overflow)

    def run(self, done: Callable[[], bool] = lambda: False, until_us: int | None = None) -> None:
        """Run until `done()` holds or the time comes."""
        self._thread_id = threading.get_ident()
        self.running += 1
        try:
            tracking = nullcontext(StepTracker()) if self._may_block else StepTracker()
            with self.guard, tracking as tracker:
                self._run(done, until_us, tracker)
        finally:
            self.running -= 1

    def _run(self, done: Callable[[], bool], until_us: int | None, tracker: StepTracker) -> None:
        inbox, outputs, clock = self._inbox, self.outputs, self.clock
        commands, cut_offs = outputs.commands, outputs.cut_offs
        streak = 0
        while not done():
            tracker.since_s = monotonic()
            if (commands or cut_offs) and outputs.run_next():
                continue
            if inbox:
                streak += 1
                if not streak % MAX_STREAK:
                    if streak > MAX_QUEUED and until_us is not None and clock.now_us() > until_us:
                        return
                    self._queue_overdue_timers()
                call, args = inbox.popleft()
                call(*args)
                continue
            streak, due_us = 0, self.next_due_us()
            if until_us is not None and clock.now_us() >= until_us:
                return
            if due_us is not None and due_us <= clock.now_us():
                if self.poll:
                    self.poll()
                    if inbox:
                        self._queue_overdue_timers()  # or a steady flood would starve them
                        continue
                self._fire_timer()
                continue
            for t_us in until_us, outputs.next_due_us() if cut_offs else None:
                if t_us is not None and (due_us is None or t_us < due_us):
                    due_us = t_us
            tracker.since_s = None
            clock.wait(due_us)
            tracker.resume()

    def _take_some(self, calls: Iterator[_Call]) -> list[_Call]:
        taken = list(itertools.islice(calls, MAX_STREAK))
        if len(taken) == MAX_STREAK:
            taken.append((self._take_more, (calls,)))
        return taken

    def _take_more(self, calls: Iterator[_Call]) -> None:
        self._inbox.extendleft(reversed(self._take_some(calls)))

    def _fire_timer(self) -> None:
        timer = heapq.heappop(self._deadlines)[2]
        timer.due_us = None
        timer.step()

    def _queue_overdue_timers(self) -> None:
        """They go behind the input that is waiting now, and so ahead of the rest of a flood."""
        if self._timers_queued:
            return
        now_us, waiting = self.clock.now_us(), len(self._inbox)
        if self.poll:
            self.poll()
        # A batch gets the mark too, so that no more is read until it has been handled.
        if len(self._inbox) > waiting or self._has_timer_before(now_us):
            self._timers_queued = True
            self._inbox.append((self._fire_overdue_timer, (now_us,)))

    def _fire_overdue_timer(self, queued_us: int) -> None:
        if not self._has_timer_before(queued_us):
            self._timers_queued = False
            return
        if self.poll and not self._inbox:
            self.poll()
        self.backlog_from_us = queued_us if self._inbox else None
        self._inbox.appendleft((self._fire_overdue_timer, (queued_us,)))
        try:
            self._fire_timer()
        finally:
            self.backlog_from_us = None

    def _has_timer_before(self, t_us: int) -> bool:
        due_us = self.next_due_us()
        return due_us is not None and due_us < t_us

    def _report_overflow(self) -> None:
        self._overflowed = False
        self.on_overflow()


class OutputQueue:
    """The commands and cut-offs of outputs, which a loop runs ahead of everything else.

    So a cut-off is at most one step late. If that step hangs, a watchdog thread runs them.
    """

    def __init__(self, loop: Loop) -> None:
        self.commands: deque[_Call] = deque()
        self.cut_offs: dict[Timer, int] = {}  # the deadline of each that is set
        self._loop = loop
        self._lock = threading.RLock()
        self._finished = 0  # commands and cut-offs, by which the watchdog sees progress
        self._watchdog: threading.Thread | None = None
        self._watchdog_clock = FollowingClock(loop.clock.now_us)
        self._watchdog_lock = threading.Lock()  # any thread may be the first to need it
        self._closed = False

    def post(self, call: Callable[[*Args], object], *args: *Args) -> None:
        """From any thread."""
        self.commands.append((call, args))
        self._loop.clock.wake()
        self.alert_watchdog()

    def cut_off(self, step: TimerStep) -> Timer:
        """A timer that switches an output off. Set it from a command or another cut-off."""
        return _CutOff(self._loop, step)

    def next_due_us(self) -> int | None:
        return min(tuple(self.cut_offs.values()), default=None)

    def run_next(self) -> bool:
        """Run the earliest cut-off that is due or else the oldest command, if there is one."""
        with self._lock:
            due_us = self.next_due_us()
            if due_us is not None and due_us <= self._loop.clock.now_us():
                timer = min(self.cut_offs, key=self.cut_offs.__getitem__)
                timer.at(None)
                timer.step()
            elif self.commands:
                call, args = self.commands.popleft()
                call(*args)
            else:
                return False
            self._finished += 1
            return True

    def close(self) -> None:
        """End the watchdog, and wait for it."""
        with self._watchdog_lock:
            self._closed = True
        self._watchdog_clock.wake()
        if self._watchdog and self._watchdog is not threading.current_thread():
            shutdown.join_or_report(self._watchdog, "The outputs' watchdog")

    def alert_watchdog(self) -> None:
        """It starts with an output's first command, and sleeps while none has anything to do."""
        if not self._loop.clock.REAL_TIME:
            return
        with self._watchdog_lock:
            if self._watchdog is None and not self._closed:
                watchdog = threading.Thread(target=self._watch, name="watchdog", daemon=True)
                watchdog.start()
                self._watchdog = watchdog
        self._watchdog_clock.wake()

    def _watch(self) -> None:
        clock = self._watchdog_clock
        while not self._closed:
            due_us = clock.now_us() if self.commands else self.next_due_us()
            if due_us is None or due_us > clock.now_us():
                clock.wait(due_us)
                continue
            finished, stalled_us = self._finished, clock.now_us() + STALL_US
            while not self._closed and clock.now_us() < stalled_us:
                clock.wait(stalled_us)
            while self._is_stalled(finished) and self._run_for_loop():
                finished += 1

    def _is_stalled(self, finished: int) -> bool:
        return self._finished == finished and self._loop.running > 0 and not self._closed

    def _run_for_loop(self) -> bool:
        try:
            return self.run_next()
        except Exception:  # One output that fails must not keep the others on.
            logging.getLogger(__name__).exception("An output failed while the sensing loop hung")
            self._finished += 1
            return True


class _CutOff(Timer):
    def at(self, t_us: int | None) -> None:
        self.due_us, outputs = t_us, self._loop.outputs
        if t_us is None:
            outputs.cut_offs.pop(self, None)
        else:
            outputs.cut_offs[self] = t_us
            outputs.alert_watchdog()

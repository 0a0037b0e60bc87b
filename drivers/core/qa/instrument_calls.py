"""Runs the blocking calls of factory steps, such as to a meter, away from the sensing loop.

One thread makes all of a process's calls, in order. Python cannot stop a call that hangs, so that
call keeps its thread, the clean-ups get a new one, and other calls are refused until it returns.
"""

import logging
import reprlib
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from functools import partial
from inspect import isasyncgenfunction, iscoroutinefunction, isgeneratorfunction
from pathlib import Path
from queue import SimpleQueue
from time import monotonic
from typing import Any

from tablewire.drivers.core.diagnostics.plugin_errors import safe_repr
from tablewire.drivers.core.qa.step_values import ProbeError, as_number

TIMEOUT_S = 10.0
MAX_TIMEOUT_S = 3600
_CHECK_SUPPLIES = "Check that the supplies are off."


class InstrumentError(Exception):
    """An error of the station, whose text names the line of the call."""


class Call:
    """A step yields one, and is resumed when it has ended."""

    def __init__(
        self, work: Callable[[], Any], timeout_s: float, place: str, is_cleanup: bool
    ) -> None:
        self.work, self.timeout_s, self.place, self.is_cleanup = work, timeout_s, place, is_cleanup
        self.result: Any = None
        self.error: BaseException | None = None
        self.ended = threading.Event()
        self.on_end: Callable[[], object] = lambda: None  # on the worker thread
        self.deadline_s = 0.0

    def left_s(self) -> float:
        """How much longer to wait for it, once it is submitted."""
        return 0 if self.ended.is_set() else max(0, self.deadline_s - monotonic())

    def failure(self, what: str) -> str:
        if self.is_cleanup:
            return f"{self.place}: the clean-up {what}. {_CHECK_SUPPLIES}"
        return f"{self.place}: the call {what}. Check the instrument and its cable."


class _Worker:
    """`ThreadPoolExecutor` will not do, since a process cannot exit while its thread hangs."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._queue: SimpleQueue[Call] = SimpleQueue()
        self._thread: threading.Thread | None = None
        self._current: Call | None = None
        self._cancelled: set[Call] = set()
        self._hung: dict[Call, Sequence[Call]] = {}  # each with the clean-ups to repeat

    def hung_call(self) -> Call | None:
        with self._lock:
            return next(iter(self._hung), None)

    def submit(self, call: Call) -> None:
        with self._lock:
            if not (self._thread and self._thread.is_alive()):
                self._start_thread()
            call.deadline_s = monotonic() + call.timeout_s
            self._queue.put(call)

    def give_up(self, call: Call, cleanups: Sequence[Call]) -> bool:
        """Return False if the call has ended after all."""
        with self._lock:
            if call.ended.is_set():
                return False
            if call is not self._current and not call.is_cleanup:
                self._cancelled.add(call)  # it must not switch anything on later
            if self._current:
                self._hung[self._current] = () if self._current.is_cleanup else cleanups
                self._current = None
                self._start_thread()
            return True

    def _start_thread(self) -> None:
        self._thread = threading.Thread(target=self._run, name="instruments", daemon=True)
        self._thread.start()

    def _run(self) -> None:
        while call := self._queue.get():
            with self._lock:
                if call in self._cancelled:
                    self._cancelled.remove(call)
                    continue
                self._current = call
            try:
                call.result = call.work()
            except BaseException as error:  # sys.exit() too
                call.error = error
            with self._lock:
                call.ended.set()
                if call in self._hung:
                    for cleanup in self._hung.pop(call):  # it may have switched a supply on
                        self._repeat(cleanup)
                    return
                self._current = None
            call.on_end()

    def _repeat(self, cleanup: Call) -> None:
        def report() -> None:
            if again.error is not None:
                failure = again.failure(f"raised {safe_repr(again.error)} when it was repeated")
                logging.getLogger(__name__).warning("%s", failure)

        again = Call(cleanup.work, cleanup.timeout_s, cleanup.place, is_cleanup=True)
        again.on_end = report
        self.submit(again)


_worker = _Worker()


class InstrumentCalls:
    """The calls and clean-ups of one test. Use it on the loop's thread only."""

    def __init__(self, on_end: Callable[[], object] = lambda: None) -> None:
        self._on_end = on_end  # called on the worker thread, after each call
        self.step_cleanups: list[Call] = []
        self.test_cleanups: list[Call] = []
        self.stopping = False  # the step is being closed, and cannot wait any more
        self._unstarted: list[Call] = []
        self._running: Call | None = None
        self._failed: list[Call] = []

    def call(self, call: Call) -> Generator[Call, None, Any]:
        """This is no generator itself, so that it notices a missing `yield from`."""
        if self.stopping:
            call.is_cleanup = True
            self.step_cleanups.append(call)
            raise ProbeError(
                "A step that is being stopped cannot wait in `finally`. Use `probe.after_step`"
            )
        self._unstarted.append(call)
        return self._result_of(call)

    def start(self, call: Call) -> None:
        self._running, call.on_end = call, self._on_end
        _worker.submit(call)

    def settle(self) -> str | None:
        """Stop waiting for the running call. Return the failure if it has not ended."""
        call, failure = self._running, None
        if call and _worker.give_up(call, [*self.test_cleanups, *self.step_cleanups][::-1]):
            failure = call.failure(f"did not return within {call.timeout_s:g} s")
        self._running = None
        return failure

    def failure_of(self, error: BaseException) -> str | None:
        """The text for an exception that came from a call, or else None."""
        if isinstance(error, InstrumentError):
            return str(error)
        call = next((each for each in self._failed[::-1] if each.error is error), None)
        return _raised(call) if call else None

    def end_step(self) -> Generator[Call, None, None]:
        """Run the clean-ups of a step that was not stopped. `end_test` runs any that are left."""
        if self._unstarted:
            place = self._unstarted[0].place
            raise InstrumentError(f"{place}: the call was never made. Put `yield from` before it.")
        while self.step_cleanups:
            yield (cleanup := self.step_cleanups.pop())
            if failure := _raised(cleanup):
                raise InstrumentError(failure)

    def end_test(self, wait: Callable[[Call], None]) -> list[str]:
        """Wait for the running call, run every clean-up, and return the failures."""
        failures = [self._finish(wait)]
        while cleanups := self.step_cleanups or self.test_cleanups:
            self.start(cleanups.pop())
            failures.append(self._finish(wait))
        return list(filter(None, failures))

    def _finish(self, wait: Callable[[Call], None]) -> str | None:
        if not (call := self._running):
            return None
        wait(call)
        return self.settle() or (_raised(call) if call.is_cleanup else None)

    def _result_of(self, call: Call) -> Generator[Call, None, Any]:
        self._unstarted.remove(call)
        if hung := _worker.hung_call():
            raise InstrumentError(
                f"{call.place}: an earlier call, at {hung.place}, has still not returned. "
                "Switch that instrument off and on, or restart the station."
            )
        yield call
        if call.error is not None:
            self._failed.append(call)
            raise call.error
        return call.result


def checked_call(
    function: Callable[..., Any], args: Sequence[Any], timeout_s: object, is_cleanup: bool = False
) -> Call:
    """For a method of the probe, whose caller's line it keeps."""
    if not callable(function):
        raise ProbeError(
            f"{reprlib.repr(function)} is not a function. "
            'Give the function and then its arguments, as in (meter.query, "READ?")'
        )
    if any(is_(function) for is_ in (iscoroutinefunction, isgeneratorfunction, isasyncgenfunction)):
        raise ProbeError("A function with `async` or `yield` would not run. Give a plain one")
    if not 0 < (seconds := as_number(timeout_s, "timeout_s")) <= MAX_TIMEOUT_S:
        raise ProbeError(f"timeout_s is {timeout_s}. Give more than 0, and up to {MAX_TIMEOUT_S}")
    caller = sys._getframe(2)
    place = f"{Path(caller.f_code.co_filename).name}, line {caller.f_lineno}"
    return Call(partial(function, *args), seconds, place, is_cleanup)


def _raised(call: Call) -> str | None:
    return None if call.error is None else call.failure(f"raised {safe_repr(call.error)}")

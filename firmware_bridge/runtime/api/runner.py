"""How an embedded toy's time passes: on threads in real time, or on the virtual clock with none."""

import atexit
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TypeVar

from tablewire.drivers.core.loop import Loop, Task
from tablewire.drivers.core.loop_thread import LoopThread
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.hal.clock import FollowingClock
from tablewire.errors import InputError, TablewireError

GRACE_S = 2.0  # how long closing waits for callbacks, before it makes the pins safe without them
VIRTUAL_TIMEOUT_S = 10.0  # on the virtual clock nothing else can happen, so no wait is endless
START_S = 0.1  # a twin's first readings come first, or a press would seem a stuck switch
_POLL_INTERVAL_S = 1.0  # on Windows, Ctrl-C cannot interrupt a wait for a lock

T = TypeVar("T")


class ToyRunner:
    """Runs a toy on the virtual clock. Closing releases `resources` in reverse order."""

    real_time = False

    def __init__(self, toy: Toy, resources: ExitStack) -> None:
        self.toy = toy
        self.resources = resources
        self.match_loop: Loop | None = None
        self.ending = False  # closing has begun
        self.closed = False  # no callback may begin any more
        self.on_ending: set[Callable[[], None]] = set()
        self.crash: Exception | None = None  # what closed a toy that ran in real time
        self._failure: Exception | None = None
        self._depth = 0

    def start(self) -> None:
        """Begin sensing."""
        self.wait(START_S)

    def open_loop(self, name: str, may_block: bool = False) -> Loop:
        """A loop for work that must not delay the sensing."""
        return self.toy.loop

    def wake(self) -> None:
        """From any thread: what `wait_for` waits for may have come."""

    def wait(self, seconds: float | None) -> None:
        if seconds is None and not self.real_time:
            raise InputError("On the virtual clock wait() would never end. Give it seconds.")
        self.wait_for(lambda: False, seconds)

    def wait_for(self, ready: Callable[[], bool], timeout_s: float | None) -> None:
        """Let time pass until something is ready, or the toy closes."""
        loop, timeout_s = self.toy.loop, VIRTUAL_TIMEOUT_S if timeout_s is None else timeout_s
        self._depth += 1
        try:
            loop.run(lambda: self.ending or ready(), loop.clock.now_us() + round(timeout_s * 1e6))
        finally:
            self._depth -= 1
        if not self._depth:
            self.raise_failure()

    def call(self, loop: Loop, work: Callable[[], T]) -> T:
        """Do something on a loop, after all that was posted to it, and give the result here."""
        results: list[T] = []
        errors: list[Exception] = []

        def attempt() -> None:
            try:
                results.append(work())
            except Exception as error:
                errors.append(error)
            self.wake()

        loop.post(attempt)
        self.wait_for(lambda: bool(results or errors), None)
        if not results:
            raise errors[0] if errors else TablewireError("The toy is closed. Open it again.")
        return results[0]

    def perform(self, steps: Iterator[int]) -> None:
        """Run steps on the sensing loop, each after the microseconds that the last one yielded."""
        over: list[Exception | None] = []

        def watched() -> Iterator[int]:
            try:
                yield from steps
                over.append(None)
            except Exception as error:
                over.append(error)
            self.wake()

        self.toy.loop.post(Task(self.toy.loop).start, watched(), True)
        while not (over or self.ending):
            self.wait_for(lambda: bool(over), None)
        if over and over[0]:
            raise over[0]

    def catch_up(self) -> None:
        """Return once the match controller, if there is one, has handled every event so far."""
        over: list[None] = []

        def arrive() -> None:
            over.append(None)
            self.wake()

        if self.match_loop:  # back by way of the sensing loop, which passes the match's events on
            self.match_loop.post(self.toy.loop.post, arrive)
            self.wait_for(lambda: bool(over), None)

    def callback_failed(self, error: Exception) -> None:
        """A test must not pass over it, so it is raised when the wait under way is over."""
        self._failure = self._failure or error

    def fail(self, error: Exception | None = None) -> None:
        """From any thread: close, and have whoever waits raise this."""
        self._failure = self._failure or error
        self.close()

    def raise_failure(self) -> None:
        failure, self._failure = self._failure, None
        if failure:
            raise failure

    def close(self) -> None:
        self.ending = self.closed = True
        self.resources.close()


class ThreadedRunner(ToyRunner):
    """Runs a toy in real time, with one thread for sensing and one for each other loop."""

    real_time = True

    def __init__(self, toy: Toy, resources: ExitStack) -> None:
        super().__init__(toy, resources)
        self._changed = threading.Condition()
        self._threads: dict[Loop, LoopThread] = {}
        self._first_to_close = threading.Lock()
        self._released = threading.Event()
        self._closer: threading.Thread | None = None

    def start(self) -> None:
        atexit.register(self.close)
        self.toy.sense_in_background(self.fail)
        self.call(self.toy.loop, lambda: None)  # once every driver has started

    def open_loop(self, name: str, may_block: bool = False) -> Loop:
        loop = Loop(FollowingClock(self.toy.loop.clock.now_us), may_block)
        self._threads[loop] = LoopThread.started(name, loop, self.fail)
        return loop

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def wait_for(self, ready: Callable[[], bool], timeout_s: float | None) -> None:
        until_s = time.monotonic() + (float("inf") if timeout_s is None else timeout_s)
        with self._changed:
            while not (self.ending or ready()) and (left_s := until_s - time.monotonic()) > 0:
                self._changed.wait(min(left_s, _POLL_INTERVAL_S))
        self.raise_failure()

    def callback_failed(self, error: Exception) -> None:
        """It was logged, and stops nothing."""

    def fail(self, error: Exception | None = None) -> None:
        if error and not self.crash:
            self._failure = self.crash = error
        self._begin_closing()

    def raise_failure(self) -> None:
        if not self._on_own_thread():
            super().raise_failure()

    def close(self) -> None:
        """A callback cannot wait for its own thread to end, so for it this only begins."""
        self._begin_closing()
        if not self._on_own_thread():
            self._released.wait()
            if self._closer:
                self._closer.join()

    def _on_own_thread(self) -> bool:
        return threading.current_thread() in list(self._threads.values())

    def _begin_closing(self) -> None:
        """On a thread of its own, so that a second Ctrl-C cannot leave a pin driven."""
        if self._first_to_close.acquire(blocking=False):
            self._closer = threading.Thread(target=self._release, name="closing", daemon=True)
            self.ending = True
            try:
                self._closer.start()
            except RuntimeError:  # from Python 3.12 no thread starts while the interpreter exits
                self._closer = None
                self._release()

    def _release(self) -> None:
        try:
            for wake in self.wake, *self.on_ending.copy():
                wake()
            threads, until_s = self._threads.copy(), time.monotonic() + GRACE_S
            for loop, thread in threads.items():
                loop.post(thread.ask_to_stop)  # after the callbacks that are due
            for thread in threads.values():
                thread.join(max(0, until_s - time.monotonic()))
            self.closed = True
            with self.resources:
                self.toy.close()  # first, as the rest may wait for the disk or a bot
        except Exception as error:
            self._failure = self._failure or error
        finally:
            self._released.set()
            atexit.unregister(self.close)

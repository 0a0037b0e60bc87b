"""Runs code that sleeps on the virtual clock, on a thread that takes turns with the loop."""

import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

_SLEEP, _MONOTONIC, _MONOTONIC_NS = time.sleep, time.monotonic, time.monotonic_ns


class Cancelled(BaseException):
    """Unwinds code whose result is no longer wanted."""


class LockStepThread(threading.Thread):
    """It runs only while `steps` waits for it, so a seed still repeats exactly."""

    def __init__(self, work: Callable[[], Any], now_us: Callable[[], int]) -> None:
        super().__init__(name="library call", daemon=True)
        self.now_us = now_us
        self._work = work
        self._resumed, self._paused = threading.Semaphore(0), threading.Semaphore(0)
        self._wait_us: int | None = 0  # None once it has ended
        self._cancelled = False
        self._result: Any = None
        self._error: BaseException | None = None

    def steps(self) -> Generator[int, None, Any]:
        """Yield the microseconds of each sleep, and return the result. Closing it cancels."""
        self.start()
        try:
            while (wait_us := self._take_turn()) is not None:
                yield wait_us
        except GeneratorExit:
            self._cancelled = True
            if not sys.is_finalizing():  # when a daemon thread can no longer run
                self._take_turn()
            raise
        if self._error:
            raise self._error
        return self._result

    def sleep(self, seconds: float) -> None:
        """On this thread."""
        if not self._cancelled:
            self._wait_us = round(seconds * 1e6)
            self._paused.release()
            self._resumed.acquire()
        if self._cancelled:
            raise Cancelled

    def run(self) -> None:
        self._resumed.acquire()
        try:
            self._result = self._work()
        except BaseException as error:
            self._error = error
        self._wait_us = None
        self._paused.release()

    def _take_turn(self) -> int | None:
        with _virtual_time():
            self._resumed.release()
            self._paused.acquire()
        return self._wait_us


def _sleep(seconds: float) -> None:
    thread = threading.current_thread()
    (thread.sleep if isinstance(thread, LockStepThread) else _SLEEP)(seconds)


def _monotonic_ns() -> int:
    thread = threading.current_thread()
    return thread.now_us() * 1000 if isinstance(thread, LockStepThread) else _MONOTONIC_NS()


def _monotonic() -> float:
    return _monotonic_ns() / 1e9


@lru_cache(maxsize=1)
def _references(module_count: int) -> list[tuple[dict[str, Any], Any, Any]]:
    """An Adafruit library may have taken these functions with `from time import sleep`."""
    libraries = [sys.modules[name] for name in list(sys.modules) if name.startswith("adafruit_")]
    pairs = (_SLEEP, _sleep), (_MONOTONIC, _monotonic), (_MONOTONIC_NS, _monotonic_ns)
    return [
        (vars(module), real, virtual)
        for module in (time, *libraries)
        for real, virtual in pairs
        if vars(module).get(real.__name__) in (real, virtual)
    ]


@contextmanager
def _virtual_time() -> Iterator[None]:
    replaced = _references(len(sys.modules))
    for names, real, virtual in replaced:
        names[real.__name__] = virtual
    try:
        yield
    finally:
        for names, real, _ in replaced:
            names[real.__name__] = real

"""Names the line of a plug-in at which a loop's step hangs, on whichever thread the loop runs.

Only a plug-in's code is named, since our own steps may rightly wait for a person or a full pipe.
"""

import logging
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from time import monotonic
from traceback import walk_stack
from types import FrameType
from typing import Self

from tablewire.drivers.core.diagnostics.plugin_errors import innermost_plugin_place, plugin_place
from tablewire.drivers.hal.clock import SystemClock

HANG_S = 3.0
INTERRUPTED_HANG_S = 0.5  # Ctrl-C often lands in a healthy step, but not in one this long

_trackers: dict[int, "StepTracker"] = {}  # the innermost of each thread
_activity = SystemClock()  # woken by each loop that wakes


class StepTracker:
    """Inside its `with` block, `since_s` is when this thread's step began, or None in a wait."""

    since_s: float | None = None
    reported_since_s: float | None = None
    caller: FrameType | None = None

    def __enter__(self) -> Self:
        self.caller = sys._getframe(1)
        self._outer = _trackers.get(threading.get_ident())
        _trackers[threading.get_ident()] = self
        self.resume()
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, KeyboardInterrupt):
            report_interrupt(error)
        self.caller = None
        if self._outer:
            _trackers[threading.get_ident()] = self._outer
            self._outer.resume()
        else:
            del _trackers[threading.get_ident()]

    def resume(self) -> None:
        """The wait is over."""
        self.since_s = monotonic()
        _activity.wake()


def report_interrupt(interrupt: KeyboardInterrupt) -> None:
    """Say where Ctrl-C found this thread, if its step hung."""
    tracker = _trackers.get(threading.get_ident())
    if tracker and tracker.since_s is not None:
        length_s = monotonic() - tracker.since_s
        if length_s >= INTERRUPTED_HANG_S and (place := plugin_place(interrupt)):
            _warn(f"Interrupted at {place}, in a step that had run for {length_s:.1f} s.")


def plugin_place_on(thread_id: int, below: FrameType | None = None) -> str | None:
    """The innermost line of a plug-in that a thread is running, among the calls of `below`."""
    stack = _walk_stack(sys._current_frames().get(thread_id))
    return innermost_plugin_place(takewhile(lambda it: it[0] is not below, stack))


def _walk_stack(frame: FrameType | None) -> Iterable[tuple[FrameType, int]]:
    return walk_stack(frame) if frame else ()


class _Watcher(threading.Thread):
    """It sleeps while every loop does, and otherwise checks them about every `HANG_S`."""

    def __init__(self) -> None:
        super().__init__(name="hang watcher", daemon=True)
        self.users = 0
        self._stopping = threading.Event()
        self._named: set[str] = set()

    def run(self) -> None:
        while not self._stopping.is_set():
            _activity.wait(None)
            delay_s = HANG_S
            while delay_s and not self._stopping.wait(delay_s):
                delays_s = [self._check(*each) for each in _trackers.copy().items()]
                delay_s = min(filter(None, delays_s), default=0)

    def stop(self) -> None:
        self._stopping.set()
        _activity.wake()
        self.join(HANG_S)  # its warning may be stuck in a full pipe

    def _check(self, thread_id: int, tracker: StepTracker) -> float:
        """Return the seconds until the next check, or 0 for a loop that is waiting."""
        if (since_s := tracker.since_s) is None:
            return 0
        if (left_s := since_s + HANG_S - monotonic()) > 0:
            return left_s
        if tracker.reported_since_s != since_s:
            place = plugin_place_on(thread_id, tracker.caller)
            if place and tracker.since_s == since_s:
                tracker.reported_since_s = since_s
                if place not in self._named:
                    self._named.add(place)
                    _warn(f"A step has run for over {HANG_S:g} s, and is at {place}.")
        return HANG_S


_watcher: _Watcher | None = None
_watcher_lock = threading.Lock()


@contextmanager
def watching_for_hangs() -> Iterator[None]:
    """All blocks that are open share one thread, which watches every loop of the process."""
    global _watcher
    with _watcher_lock:
        if _watcher is None:
            _watcher = _Watcher()
            _watcher.start()
        watcher = _watcher
        watcher.users += 1
    try:
        yield
    finally:
        with _watcher_lock:
            watcher.users -= 1
            if not watcher.users:
                _watcher = None
                watcher.stop()


def _warn(text: str) -> None:
    logging.getLogger(__name__).warning(
        "%s A plug-in's code must not wait. Use `toy.adapters.call` for a library that sleeps.",
        text,
    )

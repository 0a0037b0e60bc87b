"""A program's callbacks, run one at a time and in the order of their events."""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from tablewire.drivers.core.events import (
    ActiveFaults,
    Event,
    Gap,
    PartFault,
    Recovered,
    Subscribers,
)
from tablewire.firmware_bridge.runtime.api.arguments import logger
from tablewire.firmware_bridge.runtime.api.runner import ToyRunner
from tablewire.firmware_bridge.runtime.api.streams import PROGRAM, EventFilter, EventHub

Callback = Callable[[Any], object]
_Calls = Subscribers[tuple[str | None, Callback]]  # each with the one part that it wants, if any
_STATUS_EVENTS = PartFault, Recovered, Gap


class Scheduled:
    """What `toy.after`, `toy.every` and `toy.sequence` give, to cancel them with.

    >>> with tablewire.open_toy("console", sim=True) as toy:
    ...     toy.after(0.1, lambda: print("Too late")).cancel()
    ...     toy.wait(0.2)
    """

    def __init__(self, stop: Callable[[], None]) -> None:
        self.cancelled = False
        self._stop = stop

    def cancel(self) -> None:
        """From any thread. A callback that has begun still ends, and a second call does nothing."""
        self.cancelled = True
        self._stop()


class Callbacks:
    def __init__(self, hub: EventHub, runner: ToyRunner) -> None:
        self._runner = runner
        self._hub = hub
        self._backlog = hub.subscribe(EventFilter(_STATUS_EVENTS), hold=True)
        self._calls: _Calls = Subscribers()
        self._faults = ActiveFaults()  # as far as the callbacks have got, which lags the toy
        self._due: deque[Callable[[], None]] = deque()  # timers, which wait their turn too
        self._lock = threading.Lock()
        self._busy = False
        self._loop = runner.open_loop("callbacks", may_block=True)
        self._backlog.wake = partial(self._loop.post, self._drain)

    def add(self, wanted: EventFilter, callback: Callback) -> None:
        """Add a callback, from any thread. It first receives the faults that are still active."""
        with self._lock:
            self._calls = Subscribers(*self._calls.entries, (wanted.kinds, (wanted.part, callback)))
            self._hub.widen(self._backlog, wanted.kinds)
            for fault in filter(wanted.fits, self._faults.values()):
                self._loop.post(self._call, callback, fault)

    def schedule(self, callback: Callable[[], object], delay_us: int, repeat: bool) -> Scheduled:
        """From any thread. A repeating timer keeps its beat, and skips the beats that it misses."""
        loop, due_us = self._loop, self._loop.clock.now_us() + delay_us

        def enqueue() -> None:
            self._due.append(run)
            self._drain()

        def run() -> None:
            nonlocal due_us
            if not scheduled.cancelled:
                self._call(callback)
            if repeat and not scheduled.cancelled:
                due_us += delay_us * (1 + (loop.clock.now_us() - due_us) // delay_us)
                timer.at(due_us)

        timer = loop.timer(enqueue)
        scheduled = Scheduled(partial(loop.post, timer.at, None))
        loop.post(timer.at, due_us)
        return scheduled

    def _drain(self) -> None:
        if self._busy:  # on the virtual clock, a callback that waits runs the loop itself
            return
        backlog, runner = self._backlog, self._runner
        self._busy = True
        try:
            while (backlog or self._due) and not runner.closed:
                if self._due:
                    self._due.popleft()()
                    continue
                event = backlog.take()
                calls = self._note(event) if isinstance(event, _STATUS_EVENTS) else self._calls
                for part, callback in calls[type(event)]:
                    if (part is None or part == event.part) and not runner.closed:
                        self._call(callback, event)
        except BaseException:  # such as Ctrl-C, after which the rest must still be delivered
            backlog.wake()
            raise
        finally:
            self._busy = False

    def _note(self, event: Event) -> _Calls:
        """Record the event, and return the callbacks so far. `add` replays faults to later ones."""
        if isinstance(event, PartFault):
            logger.warning("%s: %s %s", event.part, event.text, event.hint)
        elif isinstance(event, Gap) and event.part == PROGRAM:
            logger.warning(
                "Events were dropped, as a callback took too long. Make it return sooner."
            )
        with self._lock:
            self._faults.apply(event)
            return self._calls

    def _call(self, callback: Callable[..., object], *event: Event) -> None:
        try:
            callback(*event)
        except SystemExit:
            self._runner.close()
        except Exception as error:
            name = getattr(callback, "__qualname__", callback)
            cause = event[0] if event else "its timer"
            logger.exception("The callback %s failed on %s. The toy goes on.", name, cause)
            self._runner.callback_failed(error)

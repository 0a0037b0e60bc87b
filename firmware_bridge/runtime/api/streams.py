"""Events on their way from the sensing loop to a program, which may be slow to take them."""

from __future__ import annotations

import contextlib
import threading
import weakref
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, Self, TypeVar

from tablewire.drivers.core.events import (
    FAULT_EVENTS,
    ActiveFaults,
    Event,
    Gap,
    PartFault,
    Subscribers,
)
from tablewire.firmware_bridge.util.queues import BoundedQueue, Dropped

if TYPE_CHECKING:
    from tablewire.firmware_bridge.runtime.api.runner import ToyRunner

MAX_WAITING = 4096  # half a minute of the pen
PROGRAM = "program"  # the `part` of the Gap that stands for events which were not taken in time

E = TypeVar("E", bound=Event)


@dataclass(slots=True)
class EventFilter:
    kinds: tuple[type[Event], ...]
    part: str | None = None

    def fits(self, event: Event) -> bool:
        return isinstance(event, self.kinds) and (self.part is None or self.part == event.part)


class Backlog(Generic[E]):
    """The events that one reader wants. A Gap stands for those that it did not take in time."""

    def __init__(self, wanted: EventFilter, lock: threading.Lock) -> None:
        self.wanted = wanted
        self.wake: Callable[[], object] = lambda: None  # called when it stops being empty
        self._events = BoundedQueue[Event](MAX_WAITING)
        self._lock = lock

    def __bool__(self) -> bool:
        return bool(self._events)

    def offer(self, event: Event) -> None:
        """For the hub, which holds the lock and has checked the event's kind."""
        if self.wanted.part is None or self.wanted.part == event.part:
            self._events.put(event)
            if len(self._events) == 1:
                self.wake()

    def take(self) -> E | Gap:
        # Far from a drop no lock is needed, and the two threads would queue at it for every event.
        if not self._events.dropped and len(self._events) < MAX_WAITING // 2:
            return self._events.popleft()  # type: ignore[return-value]
        with self._lock:
            taken = self._events.take()
        if isinstance(taken, Dropped):
            return Gap(PROGRAM, taken.first.t_us)
        return taken  # type: ignore[return-value]


class EventHub:
    """Delivers each event to every backlog. Backlogs are held by weak references."""

    def __init__(self, max_history: int | None) -> None:
        self._kept: deque[Event] = deque(maxlen=max_history)
        self._faults = ActiveFaults()  # under the lock, so a new backlog gets each just once
        self._backlogs: Subscribers[weakref.ref[Backlog[Event]]] = Subscribers()
        self._held: list[Backlog[Event]] = []
        self._lock = threading.Lock()

    def subscribe(self, wanted: EventFilter, *, hold: bool = False) -> Backlog[Event]:
        """It begins with the faults that are still active, as a part can fail while it is opened.

        With `hold`, it lasts as long as the hub, even if the program keeps no reference to the toy.
        """
        backlog = Backlog[Event](wanted, self._lock)
        with self._lock:
            for fault in filter(wanted.fits, self._faults.values()):
                backlog.offer(fault)
            self._route(backlog)
            if hold:
                self._held.append(backlog)
        return backlog

    def widen(self, backlog: Backlog[Event], kinds: tuple[type[Event], ...]) -> None:
        """From now on, give a backlog these kinds too."""
        with self._lock:
            backlog.wanted = EventFilter((*backlog.wanted.kinds, *kinds), backlog.wanted.part)
            self._route()

    def publish(self, event: Event) -> None:
        with self._lock:
            self._kept.append(event)
            if isinstance(event, FAULT_EVENTS):
                self._faults.apply(event)
            for each in self._backlogs[type(event)]:
                if (backlog := each()) is not None:
                    backlog.offer(event)

    def kept(self) -> list[Event]:
        with self._lock:
            return list(self._kept)

    def active_faults(self) -> list[PartFault]:
        with self._lock:
            return list(self._faults.values())

    def _route(self, *added: Backlog[Event]) -> None:
        backlogs = *(reference() for _, reference in self._backlogs.entries), *added
        self._backlogs = Subscribers(
            *((each.wanted.kinds, weakref.ref(each)) for each in backlogs if each is not None)
        )


class Events(Generic[E]):
    """For `for` and `async for`. It ends with the toy, or after `timeout_s` with no event."""

    def __init__(self, backlog: Backlog[E], runner: ToyRunner, timeout_s: float | None) -> None:
        self._backlog = backlog
        self._runner = runner
        self._timeout_s = timeout_s

    def __iter__(self) -> Self:
        return self

    def __aiter__(self) -> Self:
        return self

    def __next__(self) -> E | Gap:
        self._backlog.wake = self._runner.wake
        self._runner.wait_for(self._backlog.__bool__, self._timeout_s)
        if not self._backlog:
            raise StopIteration
        return self._backlog.take()

    async def __anext__(self) -> E | Gap:
        import asyncio  # noqa: PLC0415

        await asyncio.sleep(0)  # a long backlog must not starve other tasks
        if self._runner.real_time:
            await self._arrival()
        else:
            self._runner.wait_for(self._backlog.__bool__, self._timeout_s)
        if not self._backlog:
            raise StopAsyncIteration
        return self._backlog.take()

    async def _arrival(self) -> None:
        import asyncio  # noqa: PLC0415

        loop, woken, runner = asyncio.get_running_loop(), asyncio.Event(), self._runner

        def wake() -> None:
            with contextlib.suppress(RuntimeError):  # the program's loop has ended
                loop.call_soon_threadsafe(woken.set)

        self._backlog.wake = wake
        runner.on_ending.add(wake)
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(self._timeout_s):
                    while not (self._backlog or runner.ending):
                        await woken.wait()
                        woken.clear()
        finally:
            runner.on_ending.discard(wake)
            self._backlog.wake = runner.wake
        runner.raise_failure()

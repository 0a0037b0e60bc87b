"""The real clock."""

import threading
import time
from collections.abc import Callable
from typing import ClassVar, Protocol


class Sleeper(Protocol):
    """Something that sleeps until it has input, and then delivers it on the same thread."""

    def sleep(self, timeout_s: float | None) -> None: ...

    def wake(self) -> None:
        """As `Clock.wake`."""


class SystemClock:
    """The monotonic clock, which is also the one that the kernel stamps edges with."""

    REAL_TIME: ClassVar[bool] = True

    def __init__(self) -> None:
        # Released by a wake. That is safe in a signal handler, which threading.Event.set is not.
        self._asleep = threading.Lock()
        self._asleep.acquire()
        self._sleeper: Sleeper | None = None

    def sleep_on(self, sleeper: Sleeper | None) -> None:
        """From now on, leave each `wait` to this. None gives it back to the clock."""
        earlier, self._sleeper = self._sleeper, sleeper
        if earlier:
            earlier.wake()
        self.wake()  # so that neither a pending wake nor a wait under way is lost

    def now_us(self) -> int:
        return time.monotonic_ns() // 1000

    def wait(self, until_us: int | None) -> None:
        timeout_s = None
        if until_us is not None:
            left_us = until_us - self.now_us()
            timeout_s = left_us / 1e6 if left_us > 0 else 0
        if sleeper := self._sleeper:
            sleeper.sleep(timeout_s)
        else:
            self._asleep.acquire(True, -1 if timeout_s is None else timeout_s)

    def wake(self) -> None:
        if sleeper := self._sleeper:
            sleeper.wake()
        if self._asleep.locked():
            try:  # noqa: SIM105, as contextlib.suppress would cost more than all the rest
                self._asleep.release()
            except RuntimeError:  # another thread woke it just now
                pass


class FollowingClock(SystemClock):
    """Tells another real-time clock's time, so that a second thread can sleep by it."""

    def __init__(self, now_us: Callable[[], int]) -> None:
        super().__init__()
        self._now_us = now_us

    def now_us(self) -> int:
        return self._now_us()

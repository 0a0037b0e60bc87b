"""Runs library code that sleeps on a thread of its own, so that the sensing loop goes on."""

from __future__ import annotations

import threading
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any, TypeVar

from tablewire.drivers.core.adapters.lock_step import Cancelled, LockStepThread
from tablewire.drivers.hal.interfaces import BusError
from tablewire.errors import HardwareError, TablewireError

if TYPE_CHECKING:
    from tablewire.drivers.core.toy import Toy

T = TypeVar("T")

_MIN_POLL_US, _MAX_POLL_US = 500, 4000


class _FreeThread(threading.Thread):
    """Its counterpart on the virtual clock is a `LockStepThread`."""

    def __init__(self, work: Callable[[], Any]) -> None:
        super().__init__(name="library call", daemon=True)
        self.result: Any = None
        self.error: BaseException | None = None
        self.cancelled = False
        self._work = work

    def run(self) -> None:
        try:
            self.result = self._work()
        except BaseException as error:
            self.error = error

    def steps(self) -> Generator[int, None, Any]:
        wait_us = _MIN_POLL_US
        self.start()
        try:
            while self.is_alive():
                yield wait_us
                wait_us = min(2 * wait_us, _MAX_POLL_US)
        finally:
            self.cancelled = True
        if self.error:
            raise self.error
        return self.result


def on_loop(toy: Toy, work: Callable[[], T]) -> T:
    """Touch the hardware from any thread. Only the sensing loop owns it while that runs."""
    thread = threading.current_thread()
    if isinstance(thread, LockStepThread):
        thread.sleep(0)  # so that a library that polls without sleeping takes turns too
        return work()
    if isinstance(thread, _FreeThread) and thread.cancelled:
        raise Cancelled
    if toy.loop.runs_elsewhere or isinstance(thread, _FreeThread):
        result: T = toy.run_command(work)
        return result
    return work()


def call(toy: Toy, work: Callable[[], T], timeout_s: float) -> Generator[int, None, T]:
    """The errors with which libraries report a missing or wrong chip become HardwareErrors."""
    clock = toy.loop.clock
    thread = _FreeThread(work) if clock.REAL_TIME else LockStepThread(work, clock.now_us)
    steps, until_us = thread.steps(), clock.now_us() + round(timeout_s * 1e6)
    try:
        while True:
            due_us = next(steps) + clock.now_us()
            yield max(0, min(due_us, until_us) - clock.now_us())
            if max(due_us, clock.now_us()) > until_us:
                raise HardwareError(f"Its library has waited for it for {timeout_s:g} s.")
    except StopIteration as end:
        result: T = end.value
        return result
    except TablewireError:
        raise
    except (OSError, RuntimeError, ValueError) as error:
        if isinstance(error.__context__, BusError):
            raise error.__context__ from None
        raise HardwareError(f"Its library says: {str(error).rstrip('.')}.") from error
    finally:
        steps.close()

"""Heavy work in another process, since one busy Python thread would slow the sensing loop."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import TYPE_CHECKING, Any, TypeVar

from tablewire.drivers.core.diagnostics.plugin_errors import keeping_place
from tablewire.drivers.core.loop import Loop, Timer, TimerStep
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.util.processes import process_pool
from tablewire.firmware_bridge.util.systemd import watchdog_us

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing.process import BaseProcess

T = TypeVar("T")

# These two apply only under systemd's watchdog. At a desk, a person decides what is too long.
JOB_TIMEOUT_US = 120_000_000  # a guess, with room for a Pi Zero
SHUTDOWN_TIMEOUT_S = 4.0  # the toy must be blanked within its service's TimeoutStopSec


class Worker:
    """The process starts with the first job. On the virtual clock, jobs just run on the loop.

    If it dies or hangs, a new one gets the same jobs. If that fails too, the loop raises.
    """

    def __init__(
        self, loop: Loop, real_time: bool, timer: Callable[[TimerStep, str], Timer] | None = None
    ) -> None:
        self._loop = loop
        self.real_time = real_time
        self._pool: ProcessPoolExecutor | None = None
        self._processes: set[BaseProcess] = set()
        self._jobs: deque[tuple[Callable[[], Any], Callable[[Any], object]]] = deque()
        self._retrying = False
        self._timeout = timer(self._kill, "worker.timeout") if timer else loop.timer(self._kill)

    def run(self, job: Callable[[], T], then: Callable[[T], object]) -> None:
        """`job` must pickle, as a `partial` of a function does. `then` runs on the loop."""
        if not self.real_time:
            self._loop.post(lambda: then(job()))
            return
        self._jobs.append((job, then))
        self._submit(job)

    def close(self) -> None:
        if self._pool:
            kill_timer = threading.Timer(SHUTDOWN_TIMEOUT_S, self._kill)
            if watchdog_us():
                kill_timer.start()
            self._pool.shutdown(cancel_futures=True)
            kill_timer.cancel()
            self._processes.clear()  # each holds two pipes

    def _submit(self, job: Callable[[], Any]) -> None:
        from multiprocessing import active_children  # noqa: PLC0415

        if self._pool is None:
            self._pool = process_pool(1, prestart=False)
        pool, others = self._pool, set(active_children())
        try:
            future = pool.submit(keeping_place, job)
        except BrokenExecutor:
            self._loop.post(self._replace, pool)
            return
        self._processes |= set(active_children()) - others
        future.add_done_callback(lambda done: self._loop.post(self._finish, pool, done))
        if self._timeout.due_us is None:
            self._time_next_job()

    def _finish(self, pool: ProcessPoolExecutor, future: Future[Any]) -> None:
        if future.cancelled() or pool is not self._pool:
            return
        if isinstance(future.exception(), BrokenExecutor):
            self._replace(pool)
            return
        _, then = self._jobs.popleft()  # one process, so they finish in order
        self._retrying = False
        self._time_next_job()
        then(future.result())

    def _replace(self, pool: ProcessPoolExecutor) -> None:
        if pool is not self._pool:
            return
        if self._retrying:
            raise TablewireError(
                "The process in which bots think has died or hung twice. "
                "Check that memory is free, then go on with --resume."
            )
        pool.shutdown()
        self._pool, self._processes, self._retrying = None, set(), True
        self._timeout.at(None)
        for job, _ in self._jobs:
            self._submit(job)

    def _time_next_job(self) -> None:
        self._timeout.at(None)
        if self._jobs and watchdog_us():
            self._timeout.after(JOB_TIMEOUT_US)

    def _kill(self) -> None:
        for process in self._processes:
            process.kill()

"""Plays experiments in short batches, and starts a process pool once enough work remains."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import lru_cache
from multiprocessing import active_children

from tablewire.errors import TablewireError
from tablewire.firmware_bridge.tools.playtest.experiment import Experiment, ExperimentPlan
from tablewire.firmware_bridge.tools.playtest.tally import Tally
from tablewire.firmware_bridge.util.processes import MAX_JOBS, process_pool

BATCH_S = 0.1  # long beside the cost of sending a batch, and short enough for a progress bar
MIN_POOL_WORK_S = 1.0  # a process takes some tenths of a second to start

Batch = tuple[Tally, float]  # and the seconds that it took


class Runner:
    """Use it in a `with` block, which ends its processes."""

    def __init__(self, games: int, jobs: int) -> None:
        self._games = games
        self._jobs = min(jobs, MAX_JOBS)
        self._pool: ProcessPoolExecutor | None = None
        self._others = set(active_children())

    def __enter__(self) -> Runner:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._pool:
            for process in set(active_children()) - self._others:
                process.terminate()  # it may be deep in a long game
            self._pool.shutdown(cancel_futures=True)
        if isinstance(error, BrokenExecutor):
            raise TablewireError(
                "A process of the playtest was ended, perhaps for lack of memory. Try --jobs 1."
            ) from error

    def play(
        self, experiment: Experiment, experiments_left: int, advance: Callable[[int], object]
    ) -> Tally:
        """Batches are collected in order, so an error is always that of the first bad game."""
        tally, spent_s, dealt = Tally(), 0.0, 0
        sent: deque[Future[Batch]] = deque()
        while tally.games < self._games:
            game_s = spent_s / tally.games if spent_s else BATCH_S
            if (
                spent_s > BATCH_S
                and game_s * (experiments_left * self._games - dealt) > MIN_POOL_WORK_S
            ):
                self._open_pool()
            size = max(1, min(int(BATCH_S / game_s), 4 * tally.games))
            numbers = range(dealt + 1, min(dealt + size, self._games) + 1)
            dealt += len(numbers)
            if self._pool is None:
                batch, batch_s = _timed(experiment, numbers)
            else:
                if numbers:
                    sent.append(self._pool.submit(_play_in_worker, experiment.plan, numbers))
                if numbers and len(sent) < 4 * self._jobs:
                    continue
                batch, batch_s = sent.popleft().result()
            tally.add(batch)
            spent_s += batch_s
            advance(batch.games)
        return tally

    def _open_pool(self) -> None:
        if self._pool is None and self._jobs > 1:
            self._pool = process_pool(self._jobs)


def _timed(experiment: Experiment, numbers: range) -> Batch:
    start_s = time.perf_counter()
    return experiment.play(numbers), time.perf_counter() - start_s


_set_up_once = lru_cache(maxsize=1)(Experiment)


def _play_in_worker(plan: ExperimentPlan, numbers: range) -> Batch:
    return _timed(_set_up_once(plan), numbers)

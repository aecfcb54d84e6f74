"""Plays a stock environment in this process, until there is work enough to be worth workers.

It is for the commands. A script may have altered Gymnasium in its own process, and the window must
stay responsive.
"""

import time
from concurrent.futures import Future
from typing import Any

import numpy as np

from neatlab.execution.executors import Executor, ProcessExecutor, executor_for, rehearse
from neatlab.execution.workers import all_cores
from neatlab.network.compilation import CompiledNetworks
from neatlab.tasks.task import Rollouts, Spec, Task

WORTH_WORKERS = 2.0  # seconds of play; they take about one to start
PART_SECONDS = 0.05


class HandoverExecutor(ProcessExecutor):
    """It plays on while its workers start, and leaves all to them once one is ready."""

    def __init__(self, workers: int) -> None:
        super().__init__(workers, None, None)
        self._played_seconds = 0.0
        self._starting: list[Future[None]] = []

    def describe(self, task: Task[Any]) -> Spec:
        return Executor.describe(self, task) if self._plays_here(task) else super().describe(task)

    def close(self) -> None:
        super().close()
        self._starting = []

    def _plays_here(self, task: Task[Any]) -> bool:
        """An edit can make a task one that is not stock."""
        return task.is_stock and not any(future.done() for future in self._starting)

    def _check(self, task: Task[Any], across_processes: bool) -> Spec:
        if self._plays_here(task):
            return Executor._check(self, task, across_processes)
        return super()._check(task, across_processes)

    def _play_parts(
        self, task: Task[Any], compiled: CompiledNetworks, episodes: np.ndarray
    ) -> list[Rollouts]:
        if self._plays_here(task) and not self._played_seconds:
            rehearse(task)  # or loading it would pass for a long episode
        played: list[Rollouts] = []
        size = 1
        while len(episodes) and self._plays_here(task):
            part, episodes = episodes[:size], episodes[size:]
            began = time.thread_time()  # on a busy machine, workers are slow to start too
            played += Executor._play_parts(self, task, compiled, part)
            if self.stop.is_set():
                return played
            seconds = time.thread_time() - began
            self._played_seconds += seconds
            self._consider_workers(task, seconds / len(part) * len(episodes))
            if seconds < PART_SECONDS:
                size *= 2
        return played + super()._play_parts(task, compiled, episodes) if len(episodes) else played

    def _consider_workers(self, task: Task[Any], seconds_left: float) -> None:
        is_worth_it = self._played_seconds + seconds_left > WORTH_WORKERS
        if is_worth_it and self._workers.count > 1 and not self._starting:
            self._starting = self.start_workers(task)


def executor_for_command(
    task: Task[Any], workers: int | None, cluster: str | None = None
) -> Executor:
    """By default with a worker for each core."""
    count = workers or all_cores()
    if task.is_stock and not cluster:
        return HandoverExecutor(count)
    return executor_for(task, count, cluster)

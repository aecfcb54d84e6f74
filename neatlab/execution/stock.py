"""For Gymnasium's own environments, worker processes start only once enough work is expected.

The window expects work as soon as such a task is chosen. A command or a script plays it in its own
process at first, and expects work once that has taken long enough.
"""

import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

import gymnasium
import numpy as np

from neatlab.execution.cold_start import ColdStartExecutor
from neatlab.execution.executors import Executor, ProcessExecutor, executor_for, rehearse
from neatlab.execution.workers import Workers, all_cores
from neatlab.network.compilation import CompiledNetworks
from neatlab.tasks import gym_ids
from neatlab.tasks.task import Backend, Rollouts, Spec, Task

WORTH_WORKERS = 2.0  # seconds of play; workers take about one second to start
PART_SECONDS = 0.05
_PURE_PYTHON = "gymnasium.envs.classic_control.", "gymnasium.envs.toy_text."


class StockExecutor(ProcessExecutor):
    """An executor that, if it `plays_meanwhile`, plays in this process until a worker is ready.

    Only the main thread does that, since a process has one copy of the environment.
    """

    def __init__(self, workers: int, plays_meanwhile: bool) -> None:
        super().__init__(workers, None, None)
        self.workers = workers
        self._plays_meanwhile = plays_meanwhile
        self._played_seconds = 0.0
        self._starting: Future[list[Future[None]]] | None = None

    def expect_work(self, task: Task[Any], first: Callable[[], None] | None = None) -> None:
        """Start the workers from a background thread, and return at once.

        The thread begins by calling `first`, which may lower its priority, for example.
        """
        if self._starting is None:
            thread = ThreadPoolExecutor(1, "neatlab-starter", first)
            start = super()._workers_for
            self._starting = thread.submit(lambda: start(task).start(rehearse, task))
            thread.shutdown(wait=False)

    def describe(self, task: Task[Any]) -> Spec:
        return Executor.describe(self, task) if self._plays_here(task) else super().describe(task)

    def close(self) -> None:
        self._wait_for_start()
        super().close()
        self._starting = None

    def _workers_for(self, task: Task[Any]) -> Workers:
        self._wait_for_start()
        return super()._workers_for(task)

    def _wait_for_start(self) -> None:
        if self._starting:
            wait([self._starting])

    def _plays_here(self, task: Task[Any]) -> bool:
        if not (self._plays_meanwhile and task.is_reliable):  # an edit can make a task another one
            return False
        if threading.current_thread() is not threading.main_thread():
            return False
        jobs = self._starting.result() if self._starting and self._starting.done() else []
        return not any(job.done() for job in jobs)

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
            expected = self._played_seconds + seconds / len(part) * len(episodes)
            if expected > WORTH_WORKERS and self.workers > 1:
                self.expect_work(task)
            if seconds < PART_SECONDS:
                size *= 2
        return played + super()._play_parts(task, compiled, episodes) if len(episodes) else played


def executor_for_command(
    task: Task[Any], workers: int | None, cluster: str | None = None
) -> Executor:
    """Return a command's executor, which by default has a worker for each core."""
    count = workers or all_cores()
    if task.is_reliable and not cluster:
        return StockExecutor(count, plays_meanwhile=True)
    if task.backend is Backend.THREADS and count > 1 and not cluster:
        return ColdStartExecutor(count)
    return executor_for(task, count, cluster)


def executor_for_script(task: Task[Any], workers: int, cluster: str | None) -> Executor:
    """Return a script's executor, which plays in its process only where that changes nothing.

    The script may have altered any module that it has imported, and should not be made to load a
    physics engine.
    """
    if task.is_reliable:
        id = gym_ids.newest(task.settings.id, gymnasium.registry)
        module = str(gymnasium.spec(id).entry_point).partition(":")[0]
        if module in sys.modules or not module.startswith(_PURE_PYTHON):
            return executor_for(task, workers, cluster)
    return executor_for_command(task, workers, cluster)

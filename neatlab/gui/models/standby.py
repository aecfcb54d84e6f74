"""Starts a stock environment's workers when it is chosen, so that they are ready for Start."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from neatlab.execution.executors import Executor, ProcessExecutor, executor_for
from neatlab.gui.models.runner import lower_priority
from neatlab.tasks.task import Task


class Standby:
    """Holds at most one set of idle workers, which can serve any stock environment."""

    def __init__(self) -> None:
        self._waiting: Future[Executor] | None = None
        self._count = 0

    def prepare(self, task: Task[Any], workers: int, cluster: str) -> None:
        if not self._suits(task, workers, cluster):
            self.close()
        if task.is_stock and not cluster and self._waiting is None:
            self._count = workers
            thread = ThreadPoolExecutor(1, "neatlab-standby", lower_priority)  # workers inherit it
            self._waiting = thread.submit(_started, task, workers)
            thread.shutdown(wait=False)

    def take(self, task: Task[Any], workers: int, cluster: str) -> Executor:
        """Return an executor for a run. The run must close it."""
        if self._waiting and self._suits(task, workers, cluster):
            executor = self._waiting.result()
            self._waiting = None
            return executor
        self.close()
        return executor_for(task, workers, cluster)

    def _suits(self, task: Task[Any], workers: int, cluster: str) -> bool:
        return task.is_stock and not cluster and workers == self._count

    def close(self) -> None:
        if self._waiting:
            self._waiting.result().close()
            self._waiting = None


def _started(task: Task[Any], workers: int) -> Executor:
    executor = ProcessExecutor(workers, None, None)
    executor.start_workers(task)
    return executor

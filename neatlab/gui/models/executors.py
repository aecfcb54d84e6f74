"""Starts workers when one of Gymnasium's own tasks is chosen, so that Start finds them ready."""

from typing import Any

from neatlab.execution.executors import Executor, executor_for
from neatlab.execution.stock import StockExecutor
from neatlab.gui.models.runner import lower_priority
from neatlab.tasks.task import Task


class Executors:
    def __init__(self) -> None:
        self._ready: StockExecutor | None = None

    def prepare(self, task: Task[Any], workers: int, cluster: str) -> None:
        is_wanted = task.is_reliable and not cluster
        if not (is_wanted and self._ready and self._ready.workers == workers):
            self.close()
        if is_wanted and self._ready is None:
            self._ready = StockExecutor(workers, plays_meanwhile=False)
            self._ready.expect_work(task, lower_priority)

    def take(self, task: Task[Any], workers: int, cluster: str) -> Executor:
        """Return an executor for a run, which must close it."""
        if self._ready and task.is_reliable and not cluster and self._ready.workers == workers:
            ready, self._ready = self._ready, None
            return ready
        self.close()
        return executor_for(task, workers, cluster)

    def close(self) -> None:
        if self._ready:
            self._ready.close()
            self._ready = None

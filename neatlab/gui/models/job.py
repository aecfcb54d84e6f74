"""Long work beside the run, with progress and a way to cancel it."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject, Signal

from neatlab.core.errors import Cancelled, NeatlabError
from neatlab.engine.agent import Agent
from neatlab.engine.evaluation.testing import check_saved_task, play_test
from neatlab.execution.executors import Executor, executor_for
from neatlab.gui.models.background import BackgroundQueue
from neatlab.gui.models.lab import Lab
from neatlab.tasks.task import Spec, episodes_of

Result = TypeVar("Result")


class JobContext:
    """Lets a job's work report its progress, play episodes, and notice that it is cancelled."""

    def __init__(self, job: "Job") -> None:
        self.stop = threading.Event()
        self._job = job

    def report(self, share: float | None) -> None:
        """Report the share that is done, if known. Raise Cancelled if the job was cancelled."""
        if self.stop.is_set():
            raise Cancelled
        if share is not None:
            self._job.progressed.emit(share)

    def prepare(self, agent: Agent) -> tuple[Agent, Executor]:
        """Return the agent with its task checked, and an executor that can play that task."""
        return self._job.prepare(agent, self.stop)

    def scores(
        self, agent: Agent, seeds: np.ndarray, span: tuple[float, float] | None
    ) -> np.ndarray:
        """Play full episodes and return their scores. Progress runs over the range `span`."""
        agent, executor = self.prepare(agent)

        def report(share: float) -> None:
            self.report(span and span[0] + (span[1] - span[0]) * share)

        return play_test(executor, agent.task, agent.spec, agent.network, seeds, report).scores

    def fitness(self, agent: Agent, seeds: np.ndarray, limit: int) -> float:
        """Return an agent's mean fitness over episodes that are cut after `limit` steps."""
        agent, executor = self.prepare(agent)
        episodes = episodes_of(np.arange(1), seeds, limit)
        played = executor.play(agent.task, agent.network.compiled, episodes)
        return float(played.results["fitness"].mean())


class Job(QObject):
    """Runs one piece of long work at a time. Starting another cancels the last."""

    progressed = Signal(float)
    changed = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject, lab: Lab) -> None:
        super().__init__(parent)
        self._lab = lab
        self._background = BackgroundQueue(self)
        self._context: JobContext | None = None
        self._executors: dict[str, Executor] = {}
        self._checked: dict[str, Spec] = {}  # the tasks that those executors have checked

    @property
    def is_busy(self) -> bool:
        return self._context is not None

    def start(self, work: Callable[[JobContext], Result], then: Callable[[Result], Any]) -> None:
        def done(result: Result) -> None:
            self._set(None)
            then(result)

        def failed(error: NeatlabError) -> None:
            self._set(None)
            self.failed.emit(str(error))

        context = JobContext(self)
        self._set(context)
        self.progressed.emit(0)
        self._background.submit(lambda: work(context), done, self, failed)

    def cancel(self) -> None:
        """Cancel the work, and end the workers that are otherwise kept for the next job."""
        self._set(None)
        self._background.drop(self)
        for executor in list(self._executors.values()):
            executor.cancel()
        self._background.submit(self._close_executors, lambda _: None)

    def close(self) -> None:
        self.cancel()
        self._background.close()

    def prepare(self, agent: Agent, stop: threading.Event) -> tuple[Agent, Executor]:
        """Return the agent with its task checked, and an executor. The job's thread calls this."""
        task = self._lab.code.bind(agent).task
        if task.name not in self._executors:
            self._executors[task.name] = executor_for(task, self._lab.workers)
        if stop.is_set():
            raise Cancelled
        executor = self._executors[task.name]
        key = repr((task.name, vars(task.settings), task.code and task.code.key, agent.spec))
        if key not in self._checked:
            self._checked[key] = check_saved_task(executor, task, agent.spec, agent.network)
        return replace(agent, task=task, spec=self._checked[key]), executor

    def _set(self, context: JobContext | None) -> None:
        if self._context:
            self._context.stop.set()
        self._context = context
        self.changed.emit()

    def _close_executors(self) -> None:
        self._checked.clear()
        while self._executors:
            self._executors.popitem()[1].close()

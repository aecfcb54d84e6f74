"""Long work beside the run, with progress and a way to cancel it."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject, Signal

from neatlab.errors import Cancelled, NeatlabError
from neatlab.evaluation.exam import check_network_fits, exam_scores
from neatlab.evaluation.executors import Executor, executor_for
from neatlab.gui.models.chores import Chores
from neatlab.gui.models.lab import Lab
from neatlab.runs.player import Player

Result = TypeVar("Result")
BATCH = 10  # episodes between two looks at whether to go on


class Shift:
    """One piece of work, as its own thread sees it."""

    def __init__(self, job: "Job") -> None:
        self.stop = threading.Event()
        self._job = job

    def report(self, share: float) -> None:
        """Raises Cancelled if the work is no longer wanted."""
        if self.stop.is_set():
            raise Cancelled
        self._job.progressed.emit(share)

    def scores(
        self, player: Player, seeds: np.ndarray, span: tuple[float, float] | None
    ) -> np.ndarray:
        """Full-length episodes. Progress goes from one end of `span` to the other."""
        executor, parts = self._job.executor(player, self.stop), []
        check_network_fits(player.network, executor.describe(player.task))
        for done in range(0, len(seeds), BATCH):
            if span:
                self.report(span[0] + (span[1] - span[0]) * done / len(seeds))
            batch, limit = seeds[done : done + BATCH], player.spec.step_limit
            parts.append(exam_scores(executor, player.task, player.network, batch, limit))
        return np.concatenate(parts)


class Job(QObject):
    """Does one thing at a time; a new one takes the place of the last."""

    progressed = Signal(float)
    changed = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject, lab: Lab) -> None:
        super().__init__(parent)
        self._lab, self._chores = lab, Chores(self)
        self._shift: Shift | None = None
        self._executors: dict[str, Executor] = {}

    @property
    def is_busy(self) -> bool:
        return self._shift is not None

    def start(self, work: Callable[[Shift], Result], then: Callable[[Result], Any]) -> None:
        def done(result: Result) -> None:
            self._set(None)
            then(result)

        def failed(error: NeatlabError) -> None:
            self._set(None)
            self.failed.emit(str(error))

        shift = Shift(self)
        self._set(shift)
        self.progressed.emit(0)
        self._chores.do(lambda: work(shift), done, self, failed)

    def cancel(self) -> None:
        """Also ends the workers, which are otherwise kept for the next piece of work."""
        self._set(None)
        self._chores.drop(self)
        for executor in list(self._executors.values()):
            executor.cancel()
        self._chores.do(self._close_executors, lambda _: None)

    def close(self) -> None:
        self.cancel()
        self._chores.close()

    def executor(self, player: Player, stop: threading.Event) -> Executor:
        """For the working thread."""
        name = player.task.name
        if name not in self._executors:
            self._executors[name] = executor_for(player.task, self._lab.workers)
        if stop.is_set():
            raise Cancelled
        return self._executors[name]

    def _set(self, shift: Shift | None) -> None:
        if self._shift:
            self._shift.stop.set()
        self._shift = shift
        self.changed.emit()

    def _close_executors(self) -> None:
        while self._executors:
            self._executors.popitem()[1].close()

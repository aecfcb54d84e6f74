"""With no cached kernels, a second process compiles the game while this one compiles the search."""

import threading
from typing import Any

import numpy as np

from neatlab.execution.compiling import call_when_compiling
from neatlab.execution.executors import ThreadExecutor, rehearse
from neatlab.execution.workers import Workers
from neatlab.network.compilation import CompiledNetworks
from neatlab.tasks.task import Rollouts, Spec, Task


class ColdStartExecutor(ThreadExecutor):
    """An executor that starts a helper if anything is compiled between its check and its play."""

    def __init__(self, workers: int) -> None:
        super().__init__(workers)
        self._helper = Workers(1, threading.Event())

    def close(self) -> None:
        self._dismiss_helper()
        super().close()

    def _check(self, task: Task[Any], across_processes: bool) -> Spec:
        call_when_compiling(lambda: self._helper.start(rehearse, task))
        return super()._check(task, across_processes)

    def _play_parts(
        self, task: Task[Any], compiled: CompiledNetworks, episodes: np.ndarray
    ) -> list[Rollouts]:
        call_when_compiling(None)
        parts = super()._play_parts(task, compiled, episodes)
        self._dismiss_helper()
        return parts

    def _dismiss_helper(self) -> None:
        call_when_compiling(None)
        self._helper.close()

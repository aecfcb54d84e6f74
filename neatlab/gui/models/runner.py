"""The thread that steps a run, and the messages that it sends to the window."""

import os
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from PySide6.QtCore import QThread

from neatlab.core.errors import Cancelled, NeatlabError, SaveError
from neatlab.engine.agent import Agent
from neatlab.engine.editing import EditQueue
from neatlab.engine.experiment import Experiment
from neatlab.engine.history.history import History
from neatlab.engine.history.records import GenerationRecord
from neatlab.execution.executors import Executor
from neatlab.execution.workers import Workers
from neatlab.runs import warmup
from neatlab.runs.run import Notify, Run
from neatlab.runs.stopping import stop_message
from neatlab.storage.run_file import RunFile

IDLE_SECONDS = 0.1
NICENESS = 8  # so that drawing comes before evolving
STACK_BYTES = 16 * 2**20  # numba compiles on this thread, to which macOS would give 512 KB

Begin = Callable[[Executor, Notify], Run]


def lower_priority() -> None:
    """Lower this thread's priority on Linux. What the thread starts inherits it."""
    if sys.platform == "linux":
        os.nice(NICENESS)


class RunBegan(NamedTuple):
    file: RunFile
    history: History
    champion: Agent | None


class GenerationEnded(NamedTuple):
    record: GenerationRecord
    champion: Agent | None


class Notice(NamedTuple):
    text: str


class Unsaved(NamedTuple):
    """Saving failed, and the run has paused itself. Resuming tries to save again."""

    message: str


class RunEnded(NamedTuple):
    message: str | None  # why it ended; None if it never began
    champion: Agent | None
    failure: str | None


class Runner(QThread):
    """Drives `Run.evolve`, and holds it between generations to pause or to keep a pace."""

    def __init__(
        self,
        experiment: Experiment,
        begin: Begin,
        executor: Executor,
        edits: EditQueue,
        ready: threading.Event,
    ) -> None:
        super().__init__()
        self.setStackSize(STACK_BYTES)
        self.messages: deque[RunBegan | GenerationEnded | Notice | Unsaved | RunEnded] = deque()
        self._pace = 0.0
        self._watched_generations = 0.0  # so many of the first are each shown before the next
        self._seen = -1  # the last generation that has been watched
        self.is_compiling = not warmup.is_warm_for(experiment)
        self._last_began = -float("inf")
        self._experiment = experiment
        self._begin = begin
        self._executor = executor
        self._edits = edits
        self._ready = ready
        self._run: Run | None = None
        self._wake = threading.Condition()
        self._allowed: float = 0  # generations that it may still play
        self._stops = 0  # how often it has been asked to stop

    @property
    def is_testing(self) -> bool:
        return self._run is not None and self._run.is_testing

    def resume(self) -> None:
        self._allow(float("inf"))

    def pause(self) -> None:
        self._allow(0)

    def mark_watched(self, generation: int) -> None:
        with self._wake:
            self._seen = generation
            self._wake.notify_all()

    def step(self) -> None:
        with self._wake:
            self._allow(1 if self._allowed == float("inf") else self._allowed + 1)

    def stop(self, even_unsaved: bool = False) -> None:
        """Stop the run. A second stop abandons any generations that cannot be saved."""
        with self._wake:
            self._stops += 1 + even_unsaved
            self._wake.notify_all()
        self._executor.cancel()

    def set_pace(self, pace: float, watched_generations: float) -> None:
        with self._wake:
            self._pace = pace
            self._watched_generations = watched_generations
            self._wake.notify_all()

    def save(self) -> None:
        """Bring the file up to date, so that the newest genomes can be read from it."""
        if self._run and self._run.writer:
            self._run.writer.save()

    def run(self) -> None:
        lower_priority()
        reason, failure = "stopped", None
        try:
            reason = self._evolve(self._begin_run())
        except Cancelled:
            pass
        except NeatlabError as error:
            reason = "failed"
            failure = str(error)
        except Exception:  # a fault of ours must still end the run in good order
            reason = "failed"
            failure = f"neatlab failed.\n\n{traceback.format_exc()}"
        self._edits.attach(None)  # later edits wait for Continue
        self._executor.close()
        if (run := self._run) is None:
            self.messages.append(RunEnded(None, None, failure))
        else:
            self._close(run, reason)
            self.messages.append(RunEnded(stop_message(run.state, reason), run.champion, failure))

    def _begin_run(self) -> Run:
        while not self._ready.wait(IDLE_SECONDS):
            if self._stops:
                raise Cancelled
        self._compile()
        run = self._begin(self._executor, lambda text: self.messages.append(Notice(text)))
        assert run.writer is not None
        self.messages.append(
            RunBegan(RunFile(run.writer.path), run.give_up_history(), run.champion)
        )
        self._run = run
        run.take_edits_from(self._edits)
        return run

    def _evolve(self, run: Run) -> str:
        while True:
            try:
                for record in run.evolve(before_each=lambda: self._await_turn(run)):
                    self.messages.append(GenerationEnded(record, run.champion))
                return run.stop_reason() or "stopped"
            except SaveError as error:
                self._report_unsaved(error)

    def _compile(self) -> None:
        """Compile the run's kernels in another process, so that the window stays responsive."""
        if not warmup.is_warm_for(self._experiment):
            with closing(Workers(1, self._executor.stop)) as worker:
                worker.call(warmup.warm_up_for, self._experiment.with_code(None))
        self.is_compiling = False

    def _await_turn(self, run: Run) -> None:
        reported = run.writer and run.writer.failure if not self._allowed else None
        with self._wake:
            while not self._stops:
                due = self._seconds_to_wait(run) if self._allowed == float("inf") else 0
                if self._allowed and due <= 0:
                    self._allowed -= 1
                    self._last_began = time.perf_counter()
                    return
                if not reported and run.writer and (reported := run.writer.failure):
                    self._report_unsaved(reported)
                self._wake.wait(min(due, IDLE_SECONDS) if self._allowed else IDLE_SECONDS)
        raise Cancelled

    def _seconds_to_wait(self, run: Run) -> float:
        if self._seen < run.state.generation - 1 < self._watched_generations:
            return float("inf")
        return self._last_began + 1 / self._pace - time.perf_counter() if self._pace else 0

    def _close(self, run: Run, reason: str) -> None:
        while True:
            try:
                return run.close(reason)
            except SaveError as error:
                with self._wake:
                    if self._stops < 2:
                        self._stops = 1
                        self._report_unsaved(error)
                        self._wake.wait_for(lambda: self._allowed or self._stops > 1)
                    if self._stops > 1 and run.writer:
                        return run.writer.abandon()

    def _report_unsaved(self, error: SaveError) -> None:
        self.pause()
        self.messages.append(Unsaved(str(error)))

    def _allow(self, generations: float) -> None:
        with self._wake:
            self._allowed = generations
            self._wake.notify_all()

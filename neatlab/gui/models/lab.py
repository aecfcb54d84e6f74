"""Starts, pauses and continues the open run, and takes in the generations that it plays."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from neatlab.engine.experiment import Experiment
from neatlab.engine.history.events import EditSkipped
from neatlab.engine.history.records import GenerationRecord
from neatlab.engine.person import Person, source_for
from neatlab.execution.executors import Executor
from neatlab.execution.workers import all_cores
from neatlab.gui import wording
from neatlab.gui.models.background import BackgroundQueue
from neatlab.gui.models.executors import Executors
from neatlab.gui.models.loaded_code import LoadedCode
from neatlab.gui.models.open_run import OpenRun, Status
from neatlab.gui.models.runner import (
    Begin,
    GenerationEnded,
    Notice,
    RunBegan,
    RunEnded,
    Runner,
    Unsaved,
)
from neatlab.runs.run import Notify, Run
from neatlab.runs.stopping import raised_limits
from neatlab.storage.library import create_file
from neatlab.storage.run_file import RunFile

POLL_MILLISECONDS = 50
POLLS_PER_REDRAW = 5
JUST_SOLVED_SECONDS = 2.0
UNWATCHED_SECONDS = 1.0  # a generation's time at the pace Watch each, while nobody shows it


class Lab(OpenRun):
    """Plays the open run on a `Runner` thread, and polls that thread's messages."""

    began = Signal(Path)  # a run has begun to write this file
    unsaved = Signal(str)

    def __init__(
        self,
        parent: QObject,
        preset: Experiment,
        ready: threading.Event,
        background: BackgroundQueue,
    ) -> None:
        super().__init__(parent, preset, background)
        self.draft.changed.connect(self._send_pace)
        self.workers = all_cores()
        self.cluster = ""
        self.code = LoadedCode()
        self.executors = Executors()
        self.person: Person | None = None  # scores a task that has no episodes
        self.is_watched = False  # a view shows each generation, and calls `mark_watched`
        self._last_arrived = 0.0
        self._ended_at = -inf
        self._ready = ready
        self._runner: Runner | None = None
        self._polls = 0
        self._is_stale = False  # messages have arrived that the panes have not been told of
        self._timer = QTimer(self, interval=POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)

    @property
    def is_active(self) -> bool:
        return self._runner is not None

    @property
    def has_just_solved(self) -> bool:
        """Whether the run was solved so recently that a click may still be meant for Pause."""
        return self.is_solved and time.monotonic() < self._ended_at + JUST_SOLVED_SECONDS

    @property
    def is_testing(self) -> bool:
        return self._runner is not None and self._runner.is_testing

    @property
    def is_compiling(self) -> bool:
        return self._runner is not None and self._runner.is_compiling

    @property
    def waiting_text(self) -> str:
        """What a pane says between Start and the first generation."""
        preparing = wording.preparing(self.draft.experiment.task.title)
        return preparing if self.is_compiling else "Waiting for the first generation…"

    def choose(self, preset: Experiment) -> None:
        self.close()
        self._forget_run()
        self.executors.prepare(preset.task, self.workers, self.cluster)
        self.draft.load(preset)
        if preset.seed is None:
            self.seed.renew()
        else:
            self.seed.offer(preset.seed)
        self._clear()

    def set_seed(self, seed: int) -> None:
        """Set the seed of the next run."""
        self.seed.offer(seed)
        self.changed.emit()

    def start(self) -> None:
        """Resume a paused run, or else start a new one."""
        runner = self._runner or self._start_new_run()
        runner.mark_watched(len(self.history) - 1)
        runner.resume()
        self._set_status(Status.RUNNING)

    def mark_watched(self, generation: int) -> None:
        """Note that a generation was shown. At the pace Watch each, the next waits for this."""
        if self._runner:
            self._runner.mark_watched(generation)

    def pause(self) -> None:
        if self._runner:
            self._runner.pause()
            self._set_status(Status.PAUSED)

    def step(self) -> None:
        runner = self._runner or (
            self._reopen_run() if self.can_continue else self._start_new_run()
        )
        runner.step()
        self._set_status(Status.PAUSED)

    def stop(self) -> None:
        if self._runner:
            self._runner.stop()

    def continue_run(self) -> None:
        """Continue an ended run, after raising the limit that ended it."""
        if self.can_continue:
            self._reopen_run()
            self.start()

    def file_when_saved(self) -> Callable[[], RunFile]:
        """Return a function that saves the run and returns its file. Any thread may call it."""
        assert self.file is not None
        file = self.file
        runner = self._runner

        def saved() -> RunFile:
            if runner:
                runner.save()
            return file

        return saved

    def close(self) -> None:
        """End the run now, and wait for its thread."""
        super().close()
        if self._runner:
            self._runner.stop(even_unsaved=True)
            self._runner.wait()
            self._poll()

    def _start_new_run(self) -> Runner:
        self.seed.renew()
        self.seed.is_used = True
        experiment = replace(self.draft.experiment, seed=self.seed.value)
        experiment = experiment.with_code(self.code.for_task(experiment.task))
        self.draft.forget_run()
        self._clear()

        def begin(executor: Executor, notify: Notify) -> Run:
            source = source_for(experiment, executor, self.person)
            start = partial(Run.start, experiment, source, notify=notify)
            return create_file(start, None, experiment.label)

        return self._launch(experiment, begin)

    def _reopen_run(self) -> Runner:
        assert self.file is not None
        file = self.file
        self._follower.stop()
        limits = raised_limits(self.history, self.draft.value, self.draft.experiment.settings)
        self.draft.edits.add(limits)
        self.draft.note_moved(limits)
        self.seed.offer(file.experiment.seed or 0, is_used=True)
        self._is_new_fork = False
        self.notice = "Keep going is on, since the task was solved." if self.is_solved else ""
        saved = self.champion.spec if self.champion else file.spec
        code = self.code.for_task(self.draft.experiment.task, saved)

        def begin(executor: Executor, notify: Notify) -> Run:
            source = source_for(file.experiment, executor, self.person)
            return Run.resume(file, source, code, self.draft.edits.waiting, notify)

        return self._launch(file.experiment.with_code(code), begin)

    def _launch(self, experiment: Experiment, begin: Begin) -> Runner:
        executor = self.executors.take(experiment.task, self.workers, self.cluster)
        self._runner = Runner(experiment, begin, executor, self.draft.edits, self._ready)
        self._send_pace()
        self._runner.start()
        self._timer.start()
        return self._runner

    def _send_pace(self) -> None:
        if self._runner:
            value = self.draft.value
            watched = inf if value("run.watch_each") else value("run.watch_first")
            self._runner.set_pace(value("run.pace"), watched)

    def _poll(self) -> None:
        while self._runner and self._runner.messages:
            match self._runner.messages.popleft():
                case RunBegan(file, history, champion):
                    self.file = file
                    self.history = history
                    self.champion = champion
                    self.draft.tune_to(file.spec)
                    self.began.emit(file.path)
                case Notice(text):
                    self.notice = text
                    self.logged.emit([f"\t{text}"])
                case GenerationEnded(record, champion):
                    self._add(record)
                    self.champion = champion
                case Unsaved(message):
                    self._set_status(Status.PAUSED, "Saving failed.", is_unsaved=True)
                    self.unsaved.emit(message)
                case RunEnded() as ended:
                    self._end(self._runner, ended)
            self._is_stale = True
        is_overdue = time.monotonic() > self._last_arrived + UNWATCHED_SECONDS
        if is_overdue and not (self.is_watched or self._is_stale):
            self.mark_watched(len(self.history) - 1)
        self._polls += 1
        if self._is_stale and (self._polls >= POLLS_PER_REDRAW or not self._runner):
            self._polls = 0
            self._is_stale = False
            self.advanced.emit()

    def _add(self, record: GenerationRecord) -> None:
        self._last_arrived = time.monotonic()
        self.history.add(record)
        self.draft.follow(record)
        for event in record.events:
            if isinstance(event, EditSkipped) and event.scheduled is None:
                self.draft.take_back(event.kept)
                self.failed.emit(f"The edit was not made, and the run goes on.\n\n{event.reason}")
        if lines := wording.log_lines(record, self.draft.experiment.settings, self.unit):
            self.logged.emit(lines)

    def _end(self, runner: Runner, ended: RunEnded) -> None:
        runner.wait()
        self._runner = None
        self._timer.stop()
        if ended.message is None:
            self.seed.is_used = self.file is not None
            self._set_status(Status.ENDED if self.file else Status.READY)
        else:
            self.champion = ended.champion
            self._ended_at = time.monotonic()
            self._set_status(Status.ENDED, ended.message)
            self.logged.emit([f"\t{ended.message}"])
        if ended.failure:
            self.logged.emit([f"\t{ended.failure}"])
            self.failed.emit(ended.failure)

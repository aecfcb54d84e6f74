"""The window's model of one run: its state, its history, and the commands that drive it."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from neatlab.algorithms.algorithm import Feature
from neatlab.core.errors import FileError, SettingsError
from neatlab.engine.agent import Agent
from neatlab.engine.experiment import Experiment
from neatlab.engine.history.events import EditSkipped
from neatlab.engine.history.history import History
from neatlab.engine.history.records import GenerationRecord
from neatlab.engine.history.summary import STOP_REASONS
from neatlab.engine.person import Person, source_for
from neatlab.execution.executors import Executor, executor_for
from neatlab.execution.stock import StockExecutor
from neatlab.execution.workers import all_cores
from neatlab.gui import wording
from neatlab.gui.models.background import BackgroundQueue
from neatlab.gui.models.draft import DraftSettings
from neatlab.gui.models.follower import Follower
from neatlab.gui.models.loaded_code import LoadedCode
from neatlab.gui.models.runner import (
    Begin,
    GenerationEnded,
    Notice,
    RunBegan,
    RunEnded,
    Runner,
    Unsaved,
    lower_priority,
)
from neatlab.gui.models.seed_choice import SeedChoice
from neatlab.gui.models.stored_run import StoredRun
from neatlab.runs.forking import store_edits
from neatlab.runs.run import Notify, Run
from neatlab.runs.stopping import raised_limits
from neatlab.storage.library import create_file
from neatlab.storage.run_file import RunFile
from neatlab.tasks.task import Task

POLL_MILLISECONDS = 50
POLLS_PER_REDRAW = 5
LOG_LINES = 2000
JUST_SOLVED_SECONDS = 2.0
UNWATCHED_SECONDS = 1.0  # a generation's time at the pace Watch each, while nobody shows it


class Status(Enum):
    READY = "Ready"
    RUNNING = "Running"
    PAUSED = "Paused"
    FOLLOWING = "Following"  # another program writes the run
    ENDED = "Ended"


class Lab(QObject):
    """The open run. It starts a `Runner` thread, and polls that thread's messages."""

    replaced = Signal()  # another run, or none
    began = Signal(Path)  # a run has begun to write this file
    advanced = Signal()  # more generations
    changed = Signal()  # the status, the message or the seed
    logged = Signal(list)
    failed = Signal(str)
    unsaved = Signal(str)

    def __init__(
        self,
        parent: QObject,
        preset: Experiment,
        ready: threading.Event,
        background: BackgroundQueue,
    ) -> None:
        super().__init__(parent)
        self.draft = DraftSettings(self, preset)
        self.draft.before_edit = self._before_edit
        self.draft.changed.connect(self._send_pace)
        self.workers = all_cores()
        self.cluster = ""
        self.background = background  # for all reading of the run's file
        self.code = LoadedCode()
        self._prepared: StockExecutor | None = None
        self.file: RunFile | None = None
        self.champion: Agent | None = None
        self.writer = ""  # the program whose run is followed
        self.seed = SeedChoice()
        self.person: Person | None = None  # scores a task that has no episodes
        self.is_watched = False  # a view shows each generation, and calls `mark_seen`
        self._last_arrived = 0.0
        self._ended_at = -inf
        self._ready = ready
        self._runner: Runner | None = None
        self._polls = 0
        self._is_stale = False
        self._timer = QTimer(self, interval=POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)
        self._follower = Follower(self, background)
        self._follower.arrived.connect(self._follow)
        self._follower.lost.connect(self._stop_following)
        self._clear()

    @property
    def is_active(self) -> bool:
        return self._runner is not None

    @property
    def is_advancing(self) -> bool:
        """Whether generations keep coming, from this window or from another program."""
        return self.status in (Status.RUNNING, Status.FOLLOWING)

    @property
    def is_followed(self) -> bool:
        return self.status is Status.FOLLOWING

    @property
    def is_solved(self) -> bool:
        """Whether the run has ended because it solved its task."""
        return self.status is Status.ENDED and self.message == STOP_REASONS["solved"]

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

    @property
    def can_drive(self) -> bool:
        """Whether the window can play generations.

        It cannot if the run is a neat-python script's, or if another program is writing the run.
        """
        return not (self.is_followed or self.draft.experiment.task.runs_only_in_script)

    @property
    def can_continue(self) -> bool:
        return self.status is Status.ENDED and self.file is not None and self.can_drive

    @property
    def features(self) -> frozenset[Feature]:
        experiment = self.draft.experiment
        has_front = experiment.trades.are_any or "front_size" in self.history.names
        others = {Feature.FRONT: has_front, Feature.RATINGS: experiment.task.seats == 2}
        return experiment.algorithm_type.features | {each for each in others if others[each]}

    @property
    def unit(self) -> str:
        return wording.unit_name(self.file.spec.unit) if self.file else "score"

    @property
    def training_unit(self) -> str:
        """The unit of scores in training, whose opponents in a task for two are not the coach."""
        spec = self.file and self.file.spec
        return f"{spec.plain_unit} against its opponents" if spec and spec.coach else self.unit

    def settings_in_use(self) -> dict[str, bool]:
        """Return whether each setting is on and in effect, either now or at the run's start."""
        is_on: dict[str, bool] = {}
        for experiment in (self.draft.experiment, *([self.file.experiment] if self.file else [])):
            unused = experiment.unused
            for key, value in experiment.settings.items():
                is_on[key] = is_on.get(key, False) or (bool(value) and key not in unused)
        return is_on

    def choose(self, preset: Experiment) -> None:
        self.close()
        self._forget_run()
        self._prepare_executor(preset.task)
        self.draft.load(preset)
        if preset.seed is None:
            self.seed.renew()
        else:
            self.seed.offer(preset.seed)
        self._clear()

    def show_stored(self, stored: StoredRun) -> None:
        self.close()
        self._forget_run()
        self.draft.load_run(stored.file.experiment, stored.experiment, stored.history)
        self.draft.take_pending(stored.pending_edits)
        self._is_new_fork = stored.is_new_fork
        self.file = stored.file
        self.history = stored.history
        self.champion = stored.champion
        self.seed.use(stored.experiment.seed or 0)
        self.replaced.emit()
        self.logged.emit(stored.log[-LOG_LINES:])
        self._take_status(stored)
        self._follower.watch(stored)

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
        self._follower.stop()
        if self._runner:
            self._runner.stop(even_unsaved=True)
            self._runner.wait()
            self._poll()

    def close_prepared(self) -> None:
        """End the workers that are waiting for a run."""
        if self._prepared:
            self._prepared.close()
            self._prepared = None

    def _forget_run(self) -> None:
        """Drop the run. Do so before the settings change, or panes would mix two tasks."""
        self._follower.stop()
        self.file = None
        self.champion = None
        self.history = History()
        self._is_new_fork = False
        self.notice = ""

    def _clear(self) -> None:
        self._forget_run()
        self.replaced.emit()
        self._set_status(Status.READY)

    def _set_status(self, status: Status, message: str = "", is_unsaved: bool = False) -> None:
        self.status = status
        self.message = message
        self.is_unsaved = is_unsaved
        self.changed.emit()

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
        self.seed.use(file.experiment.seed or 0)
        self._is_new_fork = False
        self.notice = "Keep going is on, since the task was solved." if self.is_solved else ""
        saved = self.champion.spec if self.champion else file.spec
        code = self.code.for_task(self.draft.experiment.task, saved)

        def begin(executor: Executor, notify: Notify) -> Run:
            source = source_for(file.experiment, executor, self.person)
            return Run.resume(file, source, code, self.draft.edits.waiting, notify)

        return self._launch(file.experiment.with_code(code), begin)

    def _launch(self, experiment: Experiment, begin: Begin) -> Runner:
        executor = self._take_executor(experiment.task)
        self._runner = Runner(experiment, begin, executor, self.draft.edits, self._ready)
        self._send_pace()
        self._runner.start()
        self._timer.start()
        return self._runner

    def _prepare_executor(self, task: Task[Any]) -> None:
        """Start workers when one of Gymnasium's own tasks is chosen, so Start finds them ready."""
        if not self._is_prepared_for(task):
            self.close_prepared()
        if task.is_reliable and not self.cluster and self._prepared is None:
            self._prepared = StockExecutor(self.workers, plays_meanwhile=False)
            self._prepared.expect_work(task, lower_priority)

    def _take_executor(self, task: Task[Any]) -> Executor:
        if self._prepared and self._is_prepared_for(task):
            prepared, self._prepared = self._prepared, None
            return prepared
        self.close_prepared()
        return executor_for(task, self.workers, self.cluster)

    def _is_prepared_for(self, task: Task[Any]) -> bool:
        count = self._prepared and self._prepared.workers
        return task.is_reliable and not self.cluster and count == self.workers

    def _send_pace(self) -> None:
        if self._runner:
            value = self.draft.value
            watched = inf if value("run.watch_each") else value("run.watch_first")
            self._runner.set_pace(value("run.pace"), watched)

    def _before_edit(self, changes: dict[str, Any]) -> None:
        if self.is_followed:
            raise SettingsError(f"This run belongs to {self.writer}. Fork it, or wait for its end.")
        if not self._runner and self._is_new_fork and self.file and changes:
            self._store_for_fork(self.file, changes)

    def _store_for_fork(self, file: RunFile, changes: dict[str, Any]) -> None:
        """Store edits in a new fork's file. Other ended runs take edits only with Continue."""
        try:
            store_edits(file, changes)
        except FileError as error:
            self.failed.emit(f"The edit applies at Continue, but is not saved yet.\n\n{error}")

    def _follow(self, stored: StoredRun) -> None:
        """Add the generations that another program has written to the run."""
        if not (self.is_followed or stored.writer or stored.new_records):
            return
        for record in stored.new_records:
            self.history.add(record)
        self.draft.follow_run(stored.file.experiment, stored.experiment, self.history)
        self.draft.take_pending(stored.pending_edits)
        self.champion = stored.champion
        self._is_new_fork = False
        if lines := stored.log + ([] if stored.writer else [f"\t{stored.message}"]):
            self.logged.emit(lines)
        self._take_status(stored)
        self.advanced.emit()

    def _take_status(self, stored: StoredRun) -> None:
        self.writer = stored.writer
        self._set_status(Status.FOLLOWING if stored.writer else Status.ENDED, stored.message)

    def _stop_following(self, reason: str) -> None:
        if self.is_followed:
            self._set_status(Status.ENDED, "It can no longer be followed.")
            self.failed.emit(reason)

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
        is_announced = not self._is_stale  # or no view has had the chance to watch it
        is_overdue = is_announced and time.monotonic() > self._last_arrived + UNWATCHED_SECONDS
        if is_overdue and not self.is_watched:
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

"""The run that the window shows, which may be a saved one, or one that another program writes."""

from enum import Enum
from typing import Any

from PySide6.QtCore import QObject, Signal

from neatlab.algorithms.algorithm import Feature
from neatlab.core.errors import FileError, SettingsError
from neatlab.engine.agent import Agent
from neatlab.engine.experiment import Experiment
from neatlab.engine.history.history import History
from neatlab.engine.history.summary import STOP_REASONS
from neatlab.gui import wording
from neatlab.gui.models.background import BackgroundQueue
from neatlab.gui.models.draft import DraftSettings
from neatlab.gui.models.follower import Follower
from neatlab.gui.models.seed_choice import SeedChoice
from neatlab.gui.models.stored_run import StoredRun
from neatlab.runs.forking import store_edits
from neatlab.storage.run_file import RunFile

LOG_LINES = 2000


class Status(Enum):
    READY = "Ready"
    RUNNING = "Running"
    PAUSED = "Paused"
    FOLLOWING = "Following"  # another program writes the run
    ENDED = "Ended"


class OpenRun(QObject):
    """Holds a run's settings, history, champion and status. Its subclass `Lab` plays the run."""

    replaced = Signal()  # another run, or none
    advanced = Signal()  # more generations
    changed = Signal()  # the status, the message or the seed
    logged = Signal(list)
    failed = Signal(str)

    def __init__(self, parent: QObject, preset: Experiment, background: BackgroundQueue) -> None:
        super().__init__(parent)
        self.draft = DraftSettings(self, preset, self._before_edit)
        self.background = background  # for all reading of the run's file
        self.file: RunFile | None = None
        self.champion: Agent | None = None
        self.writer = ""  # the program whose run is followed
        self.seed = SeedChoice()
        self._follower = Follower(self, background)
        self._follower.arrived.connect(self._follow)
        self._follower.lost.connect(self._stop_following)
        self._clear()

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

    def show_stored(self, stored: StoredRun) -> None:
        self.close()
        self._forget_run()
        self.draft.load(stored.file.experiment)
        self._take_settings(stored)
        self._is_new_fork = stored.is_new_fork
        self.file = stored.file
        self.history = stored.history
        self.champion = stored.champion
        self.seed.offer(stored.experiment.seed or 0, is_used=True)
        self.replaced.emit()
        self.logged.emit(stored.log[-LOG_LINES:])
        self._take_status(stored)
        self._follower.watch(stored)

    def close(self) -> None:
        self._follower.stop()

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

    def _before_edit(self, changes: dict[str, Any]) -> None:
        if self.is_followed:
            raise SettingsError(f"This run belongs to {self.writer}. Fork it, or wait for its end.")
        if self._is_new_fork and self.file and changes:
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
        self._take_settings(stored)
        self.champion = stored.champion
        self._is_new_fork = False
        if lines := stored.log + ([] if stored.writer else [f"\t{stored.message}"]):
            self.logged.emit(lines)
        self._take_status(stored)
        self.advanced.emit()

    def _take_settings(self, stored: StoredRun) -> None:
        self.draft.follow_run(stored.file.experiment, stored.experiment, stored.history)
        self.draft.take_pending(stored.pending_edits)

    def _take_status(self, stored: StoredRun) -> None:
        self.writer = stored.writer
        self._set_status(Status.FOLLOWING if stored.writer else Status.ENDED, stored.message)

    def _stop_following(self, reason: str) -> None:
        if self.is_followed:
            self._set_status(Status.ENDED, "The run can no longer be followed.")
            self.failed.emit(reason)

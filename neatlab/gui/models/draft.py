"""The settings that the panel shows and edits."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from neatlab.core.errors import SettingsError
from neatlab.engine.editing import EditQueue
from neatlab.engine.experiment import Experiment
from neatlab.engine.history.history import History
from neatlab.engine.history.records import Edit, GenerationRecord
from neatlab.engine.limits import LIMIT_KEYS
from neatlab.engine.self_tuning import tuned_to
from neatlab.network.network import Network
from neatlab.settings.declaration import Effect
from neatlab.settings.values import Settings
from neatlab.tasks.task import Spec
from neatlab.tasks.user.code import UserCode

EditHook = Callable[[dict[str, Any]], None]  # it may refuse the edits with a SettingsError


class DraftSettings(QObject):
    """The preset with the user's edits. `experiment` is what a new run would start with.

    A run under way moves some values itself, such as the threshold. The panel shows those, but a
    new run does not inherit them.
    """

    replaced = Signal()
    changed = Signal()

    def __init__(self, parent: QObject, preset: Experiment, before_edit: EditHook) -> None:
        super().__init__(parent)
        self._before_edit = before_edit
        self.load(preset)

    def load(self, preset: Experiment) -> None:
        self._moved: dict[str, Any] = {}
        self.edits = EditQueue()  # a run that starts or goes on takes its edits from here
        self._take(preset, preset)

    def follow_run(self, began_as: Experiment, now: Experiment, history: History) -> None:
        """Show a stored run's current settings, and drop any edits made in the window."""
        self._moved = {}
        self.edits = EditQueue()
        by_hand = {edit.key: edit.new for _, edit in history.edits if edit.scheduled is None}
        try:
            self.experiment = began_as.changed(by_hand)
        except SettingsError:  # they worked only together with scheduled edits
            self.experiment = now
        self._note_edits([edit for _, edit in history.edits])
        self.note_moved({key: now.settings[key] for key in LIMIT_KEYS})
        for key, statistic in self._mirrors.items():
            values = history.series(statistic)  # a learner's generations have none
            if known := values[np.isfinite(values)].tolist():
                self._moved[key] = type(now.settings[key])(known[-1])
        self.changed.emit()

    def tune_to(self, spec: Spec) -> None:
        """Follow a run whose self-tuning search has become another, to suit its task."""
        if (tuned := tuned_to(self.experiment, spec)) is not self.experiment:
            self._take(tuned_to(self.preset, spec), tuned)

    def _take(self, preset: Experiment, experiment: Experiment) -> None:
        self.preset, self.experiment = preset, experiment
        self._mirrors = {k: d.mirrors for k, d in preset.settings.declared.items() if d.mirrors}
        self.replaced.emit()

    def value(self, key: str) -> Any:
        return self._moved.get(key, self.experiment.settings[key])

    def shown_settings(self) -> Settings:
        return self.experiment.settings.unchecked(self._moved)

    def unused(self) -> set[str]:
        """Return the keys of the settings that have no effect, counting scheduled edits."""
        scheduled = {key: value for key, value in self._moved.items() if key not in self._mirrors}
        settings = self.experiment.settings.unchecked(scheduled)
        return replace(self.experiment, settings=settings).unused

    def differs(self, key: str) -> bool:
        shown = self.experiment.settings[key] if key in self._mirrors else self.value(key)
        return shown != self.preset.settings[key]

    def edit(self, changes: Mapping[str, Any]) -> None:
        """Apply edits. If the draft or the run refuses any, raise SettingsError and apply none."""
        experiment = self.experiment.changed(changes)
        declared = experiment.settings.declared
        keys = [key for key in changes if declared[key].effect is not Effect.NEW_RUN]
        live = {key: experiment.settings[key] for key in keys}
        self._before_edit(live)
        self.edits.add(live)
        self.experiment = experiment
        for key in changes:
            self._moved.pop(key, None)
        self.changed.emit()

    def take_back(self, values: Mapping[str, Any]) -> None:
        """Restore the values that the run kept when it could not apply an edit."""
        settings = self.experiment.settings
        self.experiment = replace(
            self.experiment, settings=settings.unchecked(settings.parsed(values))
        )
        self.changed.emit()

    def take_pending(self, values: Mapping[str, Any]) -> None:
        """Show the edits that a stored run has accepted but not yet applied."""
        self.experiment = replace(
            self.experiment, settings=self.experiment.settings.unchecked(values)
        )
        self.edits.add(values)
        self._moved = {key: value for key, value in self._moved.items() if key not in values}
        self.changed.emit()

    def bind(self, code: UserCode) -> None:
        """Attach a user's code to the experiment, if that code defines its task."""
        if self.experiment.with_code(code).code:
            self.experiment = self.experiment.with_code(code)

    def adopt_world(self, title: str, keys: Iterable[str]) -> None:
        """Make these settings of a drawn world the preset's own, and name new runs after it."""
        drawn = self.preset.settings.unchecked({key: self.value(key) for key in keys})
        self.preset = replace(self.preset, title=title, settings=drawn)
        self.experiment = replace(self.experiment, title=title)
        self.changed.emit()

    def set_founders(self, founders: tuple[Network, ...]) -> None:
        self.experiment = replace(self.experiment, founders=founders)
        self.changed.emit()

    def forget_run(self) -> None:
        self._moved = {}
        self.edits = EditQueue()
        self.changed.emit()

    def note_moved(self, values: Mapping[str, Any]) -> None:
        self._moved |= values

    def follow(self, record: GenerationRecord) -> None:
        self._note_edits(record.edits)
        for key, statistic in self._mirrors.items():
            if statistic in record.statistics and key not in self.edits.waiting:
                self._moved[key] = record.statistics[statistic]

    def _note_edits(self, edits: Iterable[Edit]) -> None:
        for edit in edits:
            if edit.scheduled is not None:
                self.note_moved({edit.key: edit.new})
            elif edit.new == self.experiment.settings[edit.key]:
                self._moved.pop(edit.key, None)

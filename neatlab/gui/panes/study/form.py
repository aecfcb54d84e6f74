"""The form that plans a study: presets, methods, settings to vary, and each trial's budget."""

import math
from contextlib import suppress
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from neatlab.algorithms.registry import ALGORITHMS
from neatlab.core.errors import NeatlabError, SettingsError
from neatlab.core.streams import MAX_SEED
from neatlab.engine.experiment import Experiment
from neatlab.engine.limits import LIMIT_KEYS, budget_changes
from neatlab.execution.workers import MAX_WORKERS
from neatlab.gui import wording
from neatlab.gui.models.lab import Lab
from neatlab.gui.panes.study.variation_row import VariationRow
from neatlab.gui.widgets.plain import Grow, column, label, named, tip
from neatlab.settings.declaration import Declaration, spell
from neatlab.settings.values import typed_value
from neatlab.storage.preset_folders import built_in_presets, saved_presets
from neatlab.storage.presets import load_preset
from neatlab.studies.arms import ALGORITHM, MAX_TRIALS
from neatlab.studies.plan import DEFAULT_TRIALS, StudyPlan

CURRENT = "Current settings"
BUDGET_HELP = "A trial ends at the first that it reaches. Giving any replaces all of the preset's."
_NAME = Qt.ItemDataRole.UserRole
_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class StudyForm(QWidget):
    changed = Signal()

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._presets: dict[str, Experiment] = {}
        self._offered: dict[str, tuple[Declaration, Any]] = {}
        self.presets = named(QListWidget(), "Presets to study")
        self.presets.setMinimumHeight(96)
        self.presets.setSizeAdjustPolicy(QListWidget.SizeAdjustPolicy.AdjustIgnored)
        self.presets.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        QListWidgetItem(CURRENT, self.presets).setCheckState(_TICKED)
        self.presets.itemChanged.connect(self._tick_preset)
        self.methods = {
            name: QCheckBox(wording.capitalised(kind.title)) for name, kind in ALGORITHMS.items()
        }
        self.variations: list[VariationRow] = []
        self._variation_rows = column(spacing=5)
        self.trials = self._field("Trials", "Seeds for each arm.")
        self.trials.setText(str(DEFAULT_TRIALS))
        self.seed = self._field("First seed", "Every arm plays the same seeds, counting up.")
        self.workers = self._field("Workers", "Trials that are played at once, one on each core.")
        self.generations = self._field("Generations", BUDGET_HELP)
        self.steps = self._field("Steps", f"Such as 5e6. {BUDGET_HELP}")
        self.seconds = self._field("Seconds", BUDGET_HELP)
        self.keep_going = QCheckBox("Keep going after it is solved")
        self._lay_out()
        for box in self.methods.values():
            box.toggled.connect(self._offer_settings)
        lab.draft.replaced.connect(self._keep_to_one_task)
        lab.draft.changed.connect(self._offer_settings)
        lab.changed.connect(self._show_defaults)
        self.changed.connect(self._show_defaults)

    def showEvent(self, event: QShowEvent) -> None:
        self._list_presets()
        self._offer_settings()

    def plan(self) -> StudyPlan:
        """Return the study that the form describes. Raise SettingsError if a field is invalid."""
        if not (presets := self._chosen()):
            raise SettingsError("Tick at least one preset.")
        methods = self._methods()
        variations: dict[str, list[Any]] = {ALGORITHM: methods} if len(methods) > 1 else {}
        for row in self.variations:
            if row.key:
                variations.setdefault(row.key, []).extend(row.listed())
        limits = [
            typed_value(field.text()) if field.text().strip() else None for field in self._budget
        ]
        generations, steps, seconds = limits
        return StudyPlan(
            presets,
            budget_changes(generations, steps, seconds, self.keep_going.isChecked()),
            variations,
            _whole_number(self.trials, DEFAULT_TRIALS, 1, MAX_TRIALS),
            _whole_number(self.seed, self._lab.seed.value, 0, MAX_SEED),
            methods[0] if len(methods) == 1 else None,
        )

    def worker_count(self) -> int:
        return _whole_number(self.workers, self._lab.workers, 1, MAX_WORKERS)

    def size_text(self) -> str:
        """Return the number of arms and trials as text, or "" while the form is invalid."""
        try:
            plan = self.plan()
        except SettingsError:
            return ""
        arms = len(plan.presets) * math.prod(map(len, plan.variations.values()))
        return f"{arms:,} arms, {arms * plan.trials:,} trials" if arms > 1 else ""

    def explain(self, error: NeatlabError) -> str:
        return wording.explained(error, *(each.settings for each in self._experiments()))

    @property
    def _budget(self) -> tuple[QLineEdit, ...]:
        return self.generations, self.steps, self.seconds

    def _field(self, name: str, help: str) -> QLineEdit:
        field = named(QLineEdit(), name, tip(help))
        field.setMinimumWidth(40)
        field.textChanged.connect(self.changed)
        return field

    def _lay_out(self) -> None:
        methods = QGridLayout()
        methods.setSpacing(4)
        for place, box in enumerate(self.methods.values()):
            methods.addWidget(box, *divmod(place, 2))
        fields = QGridLayout()
        fields.setVerticalSpacing(2)
        for place, field in enumerate((self.trials, self.seed, self.workers, *self._budget)):
            line, across = divmod(place, 3)
            fields.addWidget(label(field.accessibleName(), "muted"), 2 * line, across)
            fields.addWidget(field, 2 * line + 1, across)
        fields.setColumnStretch(0, 4)
        fields.setColumnStretch(1, 5)
        fields.setColumnStretch(2, 3)
        layout = column(
            *(label("Presets", "strong"), Grow(self.presets)),
            *(label("Methods, if not the preset's", "strong"), methods),
            *(label("Vary", "strong"), self._variation_rows),
            *(label("Trials and their budget", "strong"), fields, self.keep_going),
        )
        layout.setContentsMargins(0, 4, 4, 0)
        self.setLayout(layout)

    def _list_presets(self) -> None:
        """List the presets, when the form is first shown. Unreadable saved ones are left out."""
        for name in (*built_in_presets(), *map(str, saved_presets())):
            with suppress(NeatlabError):
                if name not in self._presets or name not in built_in_presets():
                    self._add_preset(name, load_preset(name))

    def _add_preset(self, name: str, preset: Experiment) -> None:
        if not preset.task.can_play:  # nothing could score its trials
            return
        if name not in self._presets:
            item = QListWidgetItem(preset.label)
            item.setData(_NAME, name)
            item.setToolTip(tip(preset.description or name))
            item.setCheckState(_UNTICKED)
            self.presets.addItem(item)
        self._presets[name] = preset

    def _ticked(self) -> list[QListWidgetItem]:
        items = map(self.presets.item, range(self.presets.count()))
        return [item for item in items if item.checkState() == _TICKED]

    def _preset(self, item: QListWidgetItem) -> tuple[str, Experiment]:
        """Return the name that a preset's arms are stored under, and the preset."""
        name = item.data(_NAME)
        preset = self._presets[name] if name else self._lab.draft.experiment
        return name if name in built_in_presets() else preset.label, preset

    def _chosen(self) -> list[tuple[str, Experiment]]:
        return [self._preset(item) for item in self._ticked()]

    def _methods(self) -> list[str]:
        return [name for name, box in self.methods.items() if box.isChecked()]

    def _experiments(self) -> list[Experiment]:
        return [
            preset.with_algorithm(method)
            for _, preset in self._chosen()
            for method in self._methods() or [preset.algorithm_name]
        ]

    def _tick_preset(self, item: QListWidgetItem) -> None:
        """Untick the presets of other tasks, since their scores cannot be compared."""
        if item.checkState() == _TICKED:
            task = self._preset(item)[1].task.title
            for other in self._ticked():
                if self._preset(other)[1].task.title != task:
                    other.setCheckState(_UNTICKED)
        self._offer_settings()

    def _keep_to_one_task(self) -> None:
        self._tick_preset(self.presets.item(0))

    def _offer_settings(self) -> None:
        """Offer to vary the settings that all the arms have and use."""
        if not self.isVisible():
            return
        chosen = self._experiments()
        left_out = LIMIT_KEYS.union(*(experiment.unused for experiment in chosen))
        self._offered = {}
        for section in chosen[0].settings.sections.values() if chosen else ():
            for declaration in section.declared.values():
                key = declaration.key
                is_shared = all(key in experiment.settings for experiment in chosen)
                if is_shared and not (
                    key in left_out or declaration.hidden or declaration.has_rows
                ):
                    name = f"{section.title}: {wording.label_in_section(declaration, section)}"
                    self._offered[name] = declaration, chosen[0].settings[key]
        for row in self.variations:
            row.offer(self._offered)
        self._arrange_rows()

    def _arrange_rows(self) -> None:
        """Keep exactly one empty row, at the end, in which to choose another setting."""
        for row in self.variations[:-1]:
            if row.key is None:
                self.variations.remove(row)
                row.deleteLater()
        if not self.variations or self.variations[-1].key:
            row = VariationRow()
            row.offer(self._offered)
            row.changed.connect(self._arrange_rows)
            self.variations.append(row)
            self._variation_rows.addWidget(row)
        self.changed.emit()

    def _show_defaults(self) -> None:
        """Show each empty field's default as its placeholder."""
        if not self.isVisible():
            return
        self.seed.setPlaceholderText(str(self._lab.seed.value))
        self.workers.setPlaceholderText(str(self._lab.workers))
        is_replaced = any(field.text().strip() for field in self._budget)
        keys = "run.generations", "run.max_steps", "run.max_seconds"
        for field, key in zip(self._budget, keys, strict=True):
            limits = {0 if is_replaced else each.settings[key] for _, each in self._chosen()}
            texts = [spell(limit) if limit else "no limit" for limit in limits]
            field.setPlaceholderText(texts[0] if len(texts) == 1 else "preset's")


def _whole_number(field: QLineEdit, default: int, low: int, high: int) -> int:
    value = typed_value(field.text()) if field.text().strip() else default
    if type(value) is not int or not low <= value <= high:
        raise SettingsError(
            f"{field.accessibleName()}: expected a whole number from {low} to {high:,}, but got "
            f"{field.text()}."
        )
    return value

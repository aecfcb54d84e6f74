"""The form that plans a study: presets, a setting to vary, and a number of trials."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from neatlab.algorithms.registry import ALGORITHMS
from neatlab.errors import SettingsError
from neatlab.experiments.experiment import LIMIT_KEYS, Experiment
from neatlab.gui.models.lab import Lab
from neatlab.gui.widgets.plain import column, label, tip
from neatlab.settings.values import typed_value
from neatlab.storage.presets import built_in_presets, load_preset
from neatlab.storage.study_file import Arm
from neatlab.studies.arms import ALGORITHM, arm_name, arms_of, varied_values

CURRENT, NOTHING = "current settings", "nothing"


class StudyForm(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self.presets = QListWidget()
        self.key = QComboBox()
        self.presets.setAccessibleName("Presets to study")
        self.presets.setMinimumHeight(40)
        self.presets.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for name in (CURRENT, *built_in_presets()):
            item = QListWidgetItem(name, self.presets)
            item.setCheckState(
                Qt.CheckState.Checked if name == CURRENT else Qt.CheckState.Unchecked
            )
        self.presets.itemChanged.connect(self._ticked)
        self.key.setMinimumWidth(60)
        self.key.view().setMinimumWidth(230)
        self.key.view().setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.key.setMaxVisibleItems(20)
        self.key.activated.connect(self._suggest_values)
        self.values = QLineEdit(placeholderText="such as 0.1, 0.3")
        self.trials = QLineEdit("10")
        self.generations = QLineEdit(placeholderText="as in the preset")
        form = QFormLayout()
        form.setVerticalSpacing(4)
        fields = {"Vary": self.key, "Values": self.values, "Trials": self.trials}
        for name, field in (fields | {"Generations": self.generations}).items():
            field.setAccessibleName(name)
            form.addRow(label(name), field)
        self.setLayout(column(self.presets, form))
        lab.draft.replaced.connect(self._list_keys)
        self._list_keys()

    def arms(self) -> list[Arm]:
        """Raises a SettingsError that says what to mend."""
        chosen = [self._preset(item) for item in self._chosen()]
        trials = typed_value(self.trials.text())
        length = self.generations.text().strip()
        if not chosen:
            raise SettingsError("Tick at least one preset.")
        if type(trials) is not int or trials < 1:
            raise SettingsError(f"Trials: expected a whole number above 0, but got {trials}.")
        limits = {"run.generations": typed_value(length)} if length else {}
        key = self.key.currentText()
        variations = {} if key == NOTHING else {key: varied_values(self.values.text())}
        if algorithms := variations.pop(ALGORITHM, None):
            chosen = [
                (arm_name(name, algorithm), experiment.with_algorithm(algorithm))
                for name, experiment in chosen
                for algorithm in algorithms
            ]
        presets = [(name, experiment.changed(limits)) for name, experiment in chosen]
        return arms_of(presets, variations, trials, self._lab.seed)

    def _chosen(self) -> list[QListWidgetItem]:
        items = map(self.presets.item, range(self.presets.count()))
        return [item for item in items if item.checkState() == Qt.CheckState.Checked]

    def _preset(self, item: QListWidgetItem) -> tuple[str, Experiment]:
        name = item.text()
        draft = self._lab.draft.experiment
        return (draft.label, draft) if name == CURRENT else (name, load_preset(name))

    def _ticked(self, item: QListWidgetItem) -> None:
        """Scores of different tasks cannot be compared, so a tick clears those of other tasks."""
        if item.checkState() == Qt.CheckState.Checked:
            task = self._preset(item)[1].task.title
            for other in self._chosen():
                if self._preset(other)[1].task.title != task:
                    other.setCheckState(Qt.CheckState.Unchecked)
        self._list_keys()

    def _list_keys(self) -> None:
        """The settings that all the ticked presets have, and use."""
        chosen = [self._preset(item)[1] for item in self._chosen()]
        each = [experiment.settings.declared for experiment in chosen]
        left_out = LIMIT_KEYS.union(*(experiment.unused for experiment in chosen))
        first = each[0] if each else {}
        varied = self.key.currentText()
        self.key.clear()
        self.key.addItems([NOTHING, ALGORITHM])
        for key, declaration in first.items():
            if key not in left_out and all(key in declared for declared in each):
                self.key.addItem(key, declaration)
                self.key.setItemData(
                    self.key.count() - 1, tip(declaration.help), Qt.ItemDataRole.ToolTipRole
                )
        self.key.setCurrentText(varied)

    def _suggest_values(self) -> None:
        declaration = self.key.currentData()
        is_switch = declaration is not None and declaration.type is bool
        choices = declaration.choices if declaration else ()
        if self.key.currentText() == ALGORITHM:
            choices = tuple(ALGORITHMS)
        self.values.setText("true, false" if is_switch else ", ".join(choices))

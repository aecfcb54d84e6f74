"""The settings in which the compared runs differ."""

from typing import Any

from neatlab.experiments.experiment import LIMIT_KEYS, Experiment
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets.table import Column, Table


class DifferencesPane(Pane):
    title = "Differences"

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.table = Table("Differences")
        self.set_body(self.table)
        self._edits = 0
        self.watch(models.timeline.compared, self.lab.replaced, self.lab.changed)
        self.lab.advanced.connect(self._check_edits)

    def refresh(self) -> None:
        overlays = self.models.timeline.overlays
        file = self.lab.file
        runs = [(overlay.name, _values(overlay.experiment)) for overlay in overlays.values()]
        if file is not None and file.path not in overlays:
            edited = {edit.key: edit.new for _, edit in self.lab.history.edits}
            runs.insert(0, ("This run", _values(file.experiment) | edited))
        if len(runs) < 2:
            self.show_notice("Tick runs in the Runs pane to see the settings in which they differ.")
            return
        keys = dict.fromkeys(key for _, values in runs for key in values)
        differing = [k for k in keys if any(v.get(k) != runs[0][1].get(k) for _, v in runs)]
        self.show_notice("" if differing else "These runs end with the same seed and settings.")
        rows = [_texts([values.get(key, "–") for _, values in runs]) for key in differing]
        columns = [
            Column(name, [row[place] for row in rows]) for place, (name, _) in enumerate(runs)
        ]
        names = {
            key: wording.setting_name(key, experiment.settings)
            for experiment in self._experiments()
            for key in differing
            if key in experiment.settings
        }
        titles = [names.get(key, key.capitalize()) for key in differing]
        self.table.fill([Column("Setting", titles, "Each run's last value is shown"), *columns])

    def _experiments(self) -> list[Experiment]:
        others = [overlay.experiment for overlay in self.models.timeline.overlays.values()]
        return [*others, self.lab.file.experiment] if self.lab.file else others

    def _check_edits(self) -> None:
        if len(self.lab.history.edits) != self._edits:
            self._edits = len(self.lab.history.edits)
            self.invalidate()


def _texts(values: list[Any]) -> list[str]:
    """Values that are too long to read, such as tracks, are only told apart."""
    distinct = list(dict.fromkeys(map(wording.value_text, values)))
    return [
        f"version {distinct.index(text) + 1}" if wording.is_long(text) else text
        for text in map(wording.value_text, values)
    ]


def _values(experiment: Experiment) -> dict[str, Any]:
    """Limits are left out, since they do not shape a run."""
    head = {"task": experiment.task_name, "method": experiment.algorithm_name}
    settings = {key: value for key, value in experiment.settings.items() if key not in LIMIT_KEYS}
    return head | {"seed": experiment.seed} | settings

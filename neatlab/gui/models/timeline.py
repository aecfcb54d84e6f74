"""The axis that the plots share, and the other runs that are laid over them."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from neatlab.engine.experiment import Experiment
from neatlab.engine.history.history import History
from neatlab.exchange.species_colours import SpeciesColours
from neatlab.gui.models.lab import Lab
from neatlab.storage.run_file import RunFile
from neatlab.tasks.task import Spec

X_AXES = {"generation": "generation", "env_steps": "steps", "seconds": "seconds"}
# They show on both themes, and differ from those of the curves that they are laid over.
_COLOURS = ("#9966ff", "#dd4433", "#999933", "#dd55dd", "#a8744a", "#5566ee", "#8899aa")


class Overlay(NamedTuple):
    name: str
    colour: str
    history: History
    experiment: Experiment
    spec: Spec

    @classmethod
    def read(cls, path: Path) -> "Overlay":
        file = RunFile(path)
        history = History(file.records())
        return cls(file.meta()["name"], "", history, file.experiment_at(), file.spec)


class Timeline(QObject):
    changed = Signal()
    compared = Signal()  # the overlays changed
    hovered = Signal()

    def __init__(self, parent: QObject, lab: Lab) -> None:
        super().__init__(parent)
        self._lab = lab
        self._background = lab.background
        self.x_axis = "generation"
        self.overlays: dict[Path, Overlay] = {}
        self.hover: int | None = None
        self._zoom: tuple[float, float] | None = None
        self._species_colours = SpeciesColours(lab.history)
        lab.replaced.connect(self._restart)
        lab.advanced.connect(self._drop_incomparable)
        lab.advanced.connect(self.changed)
        self.compared.connect(self.changed)

    def species_colour(self, species: int) -> str:
        """Return a species' colour, as #rrggbb. A run without species has a single colour."""
        if self._species_colours.history is not self._lab.history:
            self._species_colours = SpeciesColours(self._lab.history)
        return self._species_colours.of(int(species))

    def positions(self, history: History) -> np.ndarray:
        """Return each generation's position on the horizontal axis."""
        if self.x_axis == "generation":
            return np.arange(len(history), dtype=float)
        return history.series(self.x_axis)

    def extent(self) -> float:
        histories = [self._lab.history, *(overlay.history for overlay in self.overlays.values())]
        ends = [self.positions(history)[-1] for history in histories if len(history)]
        return max([*ends, 10 if self.x_axis == "generation" else 1e-3])

    def span(self) -> tuple[float, float]:
        return self._zoom or (0.0, self.extent())

    def generation_at(self, position: float) -> int | None:
        positions = self.positions(self._lab.history)
        return int(np.abs(positions - position).argmin()) if len(positions) else None

    def zoom(self, low: float, high: float) -> None:
        """Show this range of the axis. A range that covers the whole run grows with the run."""
        extent = self.extent()
        width = max(high - low, 4 if self.x_axis == "generation" else extent / 1000)
        low = min(max(low, 0), extent - width)
        self._zoom = (low, low + width) if width < extent else None
        self.changed.emit()

    def set_x_axis(self, x_axis: str) -> None:
        self.x_axis = x_axis
        self._zoom = None
        self.changed.emit()

    def set_hover(self, generation: int | None) -> None:
        if generation != self.hover:
            self.hover = generation
            self.hovered.emit()

    def why_incomparable(self, task: str, unit: str) -> str:
        """Return why a run of this task and unit cannot be overlaid, or "" if it can."""
        first = self._lab.file or next(iter(self.overlays.values()), None)
        if first and task != first.spec.title:
            return f"it is not {first.spec.title}"
        if first and unit != first.spec.unit:
            return f"its score is not in {first.spec.unit}"
        return ""

    def compare(self, path: Path, is_on: bool) -> None:
        def add(overlay: Overlay) -> None:
            used = [other.colour for other in self.overlays.values()]
            if not self.why_incomparable(overlay.spec.title, overlay.spec.unit):
                self.overlays[path] = overlay._replace(colour=min(_COLOURS, key=used.count))
            self.compared.emit()

        self._background.drop(path)
        if is_on:
            self._background.submit(lambda: Overlay.read(path), add, topic=path)
        elif self.overlays.pop(path, None):
            self.compared.emit()

    def _drop_incomparable(self) -> None:
        for path, overlay in list(self.overlays.items()):
            if self.why_incomparable(overlay.spec.title, overlay.spec.unit):
                self.compare(path, False)

    def _restart(self) -> None:
        self._drop_incomparable()
        self.hover = self._zoom = None
        self.changed.emit()

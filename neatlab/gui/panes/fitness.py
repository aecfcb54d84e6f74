"""Fitness, with its spread, and the champion's score on an axis of its own."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QGraphicsPathItem

from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.curves_pane import Curve, CurvesPane
from neatlab.gui.widgets.plot import MOST_BUCKETS


class FitnessPane(CurvesPane):
    title = "Fitness"
    waiting = "Press Start (F5) to begin.\nFitness, and the champion's score, will climb here."
    curves = (
        Curve("champion_score", "champion, {how}", "green", "right", is_stepped=True, width=2),
        Curve("best_fitness", "best", "blue"),
        Curve("mean_fitness", "mean ± sd", "muted"),
    )
    axis_names = ("fitness", "{unit}")
    from_zero = ("right",)
    labelled_edits = 3

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._band = QGraphicsPathItem()
        self._band.setZValue(-1)
        self._band.setPen(pg.mkPen(None))
        self.plot.left.addItem(self._band, ignoreBounds=True)

    def backdrop(self, x: np.ndarray, seen: slice) -> list[np.ndarray]:
        mean, sd = (self.lab.history.series(name)[seen] for name in ("mean_fitness", "fitness_sd"))
        known = np.flatnonzero(np.isfinite(mean))
        known = np.r_[known[:: len(known) // MOST_BUCKETS + 1], known[-1:]]
        along, low, high = x[seen][known], (mean - sd)[known], (mean + sd)[known]
        outline = np.r_[along, along[::-1]], np.r_[low, high[::-1]]
        self._band.setPath(pg.arrayToQPath(*outline))
        self._band.setBrush(self.theme.colour("band"))
        return [low, high]

    def readings(self, generation: int, height: float) -> list[str]:
        lines = super().readings(generation, height)
        lines[2] += f" ± {wording.number(self.lab.history.value('fitness_sd', generation))}"
        return lines

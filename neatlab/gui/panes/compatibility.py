"""The threshold that separates species, with their number and mean size."""

import math

import numpy as np
import pyqtgraph as pg

from neatlab.algorithms.algorithm import Feature
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.curves_pane import Curve, CurvesPane


class CompatibilityPane(CurvesPane):
    title = "Compatibility"
    needs = Feature.SPECIES
    waiting = "The threshold that separates species, and how many there are, will show here."
    curves = (
        Curve("threshold", "threshold", "blue", is_stepped=True, width=2),
        Curve("species", "species", "pink", "right", is_stepped=True),
        Curve("species_size", "mean size", "faint", "right", is_stepped=True),
    )
    axis_names = ("threshold", "species")
    names_bottom = True

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._wanted = pg.LinearRegionItem(
            orientation="horizontal", movable=False, pen=pg.mkPen(None)
        )
        self._wanted.setZValue(-1)
        self.plot.right.addItem(self._wanted, ignoreBounds=True)
        self.plot.right.setZValue(-1)
        self.plot.axes["right"].style["finest"] = 1

    def backdrop(self, x: np.ndarray, seen: slice) -> list[np.ndarray]:
        """A band marks the number of species that is wanted."""
        draft = self.lab.draft
        tint = self.theme.colour("pink")
        tint.setAlphaF(0.08)
        self._wanted.setBrush(tint)
        self._wanted.setRegion((draft.value("speciation.fewest"), draft.value("speciation.most")))
        self._wanted.setVisible(
            draft.value("speciation.adapt") and draft.value("speciation.enabled")
        )
        # The margin keeps a flat threshold from hiding a flat count of species.
        return [self.lab.history.series("threshold")[seen] * 1.15]

    def divisor(self, curve: Curve) -> float:
        history = self.lab.history
        if curve.statistic != "species_size" or not len(history):
            return 1
        excess = history.series("species_size").max() / history.series("species").max()
        return 10 ** max(math.ceil(math.log10(excess / 1.5)), 0)

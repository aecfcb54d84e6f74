"""Plots the threshold that separates species, their number, and the distances within them."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from neatlab.algorithms.algorithm import Feature
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.curves_pane import Curve, CurvesPane
from neatlab.gui.widgets.plot import LegendEntry

_DISTANCES = (
    Curve("distance_weights", "weights", "muted", meaning="mean distance from weights"),
    Curve("distance_disjoint", "disjoint", "orange", meaning="mean distance from disjoint genes"),
    Curve("distance_excess", "excess", "green", meaning="mean distance from excess genes"),
)


class ThresholdPane(CurvesPane):
    title = "Threshold"
    redraw_order = 3
    needs = Feature.SPECIES
    needs_any_of = ("speciation.enabled",)
    waiting = "The threshold that separates species, and how many there are, will show here."
    curves = (
        Curve("threshold", "threshold", "blue", is_stepped=True, width=2),
        Curve("species", "species", "pink", "right", is_stepped=True),
        *_DISTANCES,
    )
    undrawn = (Curve("species_size", "genomes in an average species", ""),)
    axis_titles = "distance", "species"

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.distances = QAction("Show the three parts of the distance", self, checkable=True)
        self.watch(self.distances.toggled)
        self._wanted = pg.LinearRegionItem(
            orientation="horizontal", movable=False, pen=pg.mkPen(None)
        )
        self._wanted.setZValue(-1)
        self.plot.right.addItem(self._wanted, ignoreBounds=True)
        self.plot.axes["right"].style["finest"] = 1

    def fill_menu(self, menu: QMenu, position: QPoint) -> None:
        menu.addAction(self.distances)
        super().fill_menu(menu, position)

    def shown_curves(self) -> list[Curve]:
        return [c for c in self.curves if self.distances.isChecked() or c not in _DISTANCES]

    def backdrop(self, x: np.ndarray, seen: slice, spanned: dict[str, list[np.ndarray]]) -> None:
        """Shade the target range for the number of species."""
        wanted = self._wanted_species()
        self._wanted.setVisible(wanted is not None)
        if wanted:
            self._wanted.setBrush(self.theme.colour(self._tint()))
            self._wanted.setRegion(wanted)
            spanned["right"].append(np.array(wanted))
        # The margin keeps a flat threshold from hiding a flat count of species.
        spanned["left"].append(self.lab.history.series("threshold")[seen] * 1.15)

    def backdrop_legend(self) -> list[LegendEntry]:
        return [LegendEntry("target", self._tint(70), "■")] if self._wanted_species() else []

    def readings(self, generation: int, height: float) -> list[str]:
        wanted = self._wanted_species()
        target = ["The threshold moves to keep {} to {} species.".format(*wanted)] if wanted else []
        return [*super().readings(generation, height), *target]

    def _wanted_species(self) -> tuple[int, int] | None:
        draft = self.lab.draft
        if Feature.SPECIES not in self.lab.features or not len(self.lab.history):
            return None
        adapts = draft.shown_settings().get("speciation.adapt")  # a script's threshold is fixed
        if not (adapts and draft.value("speciation.enabled")):
            return None
        return draft.value("speciation.fewest"), draft.value("speciation.most")

    def _tint(self, opacity: int = 24) -> str:
        return f"#{opacity:02x}{self.theme.palette.pink[1:]}"

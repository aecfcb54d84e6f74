"""Draws a study's curves: a band for each arm, and a line for a single trial."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QGraphicsPathItem

from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.plot import DASHES, LegendEntry, Plot, fit, stepped
from neatlab.studies.curves import Band

COLOURS = ("blue", "orange", "green", "pink", "muted", "#999933", "#6655bb", "#cc6677")
TINT = 0.18

Line = tuple[np.ndarray, np.ndarray]


def arm_entry(place: int, name: str) -> LegendEntry:
    """Return an arm's legend entry. When the colours run out, they repeat with dashes."""
    turn, colour = divmod(place, len(COLOURS))
    entry = LegendEntry(name, COLOURS[colour])
    return entry._replace(mark=DASHES) if turn % 2 else entry


class StudyDrawing:
    def __init__(self, plot: Plot, theme: Theme) -> None:
        self._plot = plot
        self._theme = theme
        self._drawn: list[Any] = []

    def draw(
        self, bands: Sequence[tuple[LegendEntry, Band]], trials: Sequence[tuple[str, float, Line]]
    ) -> None:
        """Draw the arms' bands, and single trials given as (colour, width, line)."""
        while self._drawn:
            self._plot.left.removeItem(self._drawn.pop())
        tint = TINT * min(3 / max(len(bands), 1), 1)  # many would hide each other
        for entry, band in bands:
            self._add_area(band, entry.colour, tint)
        for entry, band in bands:
            self._add_line((band.x, band.middle), entry.colour, 2, entry.mark == DASHES)
        for colour, width, line in trials:
            self._add_line(stepped(*line), colour, width)
        lines = [line for *_, line in trials]
        lines += [(band.x, edge) for _, band in bands for edge in (band.low, band.high)]
        self._plot.set_span(0, max((x[-1] for x, _ in lines if len(x)), default=0) or 1)
        fit(self._plot.left, [y for _, y in lines])

    def _add_area(self, band: Band, colour: str, opacity: float) -> None:
        outline = np.r_[band.x, band.x[::-1]], np.r_[band.low, band.high[::-1]]
        area = QGraphicsPathItem(pg.arrayToQPath(*outline, "finite"))
        tint = self._theme.colour(colour)
        tint.setAlphaF(opacity)
        area.setBrush(tint)
        area.setPen(pg.mkPen(None))
        self._plot.left.addItem(area, ignoreBounds=True)
        self._drawn.append(area)

    def _add_line(self, points: Line, colour: str, width: float, is_dashed: bool = False) -> None:
        line = self._plot.add_line(self._plot.left)
        line.setData(*points, pen=self._plot.pen(colour, width, is_dashed))
        self._drawn.append(line)

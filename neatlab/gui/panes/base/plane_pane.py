"""A plot over two measures of a genome, in which a click selects a genome."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt

from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.plot_pane import PlotPane

CLICK_REACH = 9  # pixels


class PlanePane(PlotPane):
    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.selection = models.selection
        self.image = pg.ImageItem(axisOrder="row-major")
        self.plot.left.addItem(self.image, ignoreBounds=True)
        self._outline = self.plot.add_line(self.plot.left)
        self.cursors.append(self._outline)
        self.watch(self.lab.advanced, self.lab.replaced, self.selection.changed)

    def readings(self, point: np.ndarray) -> list[str]:
        """Return the tooltip's lines at a point. A point that has any can be clicked."""
        raise NotImplementedError

    def nearest(self, places: np.ndarray, point: np.ndarray) -> int | None:
        """Return the index of the (x, y) nearest to a point, if a click there reaches it."""
        distances = np.hypot(*((places - point) / self.plot.left.viewPixelSize()).T)
        within = np.flatnonzero(distances <= CLICK_REACH)
        return int(within[distances[within].argmin()]) if len(within) else None

    def blank_cells(self, side: int, colour: str) -> np.ndarray:
        """Return a square RGBA image, filled with one of the theme's colours."""
        return np.tile(np.array(self.theme.colour(colour).getRgb(), np.uint8), (side, side, 1))

    def show_cells(self, pixels: np.ndarray, ranges: Sequence[Sequence[float]]) -> None:
        """Stretch an RGBA image over the measures' ranges. Its first row is the lowest."""
        (left, right), (low, high) = ranges
        self.image.setImage(pixels, autoLevels=False, levels=None)
        self.image.setRect(QRectF(left, low, right - left, high - low))

    def outline(
        self, centre: Sequence[float] | None, size: np.ndarray | float, colour: str
    ) -> None:
        """Mark the chosen cell with a rectangle, or no cell if `centre` is None."""
        self._outline.setVisible(centre is not None)
        if centre is not None:
            corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * size / 2
            self._outline.setData(*(corners + centre).T, pen=self.plot.pen(colour, 2))

    def pointed(self, point: np.ndarray | None) -> None:
        lines = [] if point is None else self.readings(point)
        shapes = Qt.CursorShape
        self.plot.viewport().setCursor(shapes.PointingHandCursor if lines else shapes.ArrowCursor)
        self.show_readings(lines)

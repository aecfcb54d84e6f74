"""A plot over two measures of behaviour, in which a click selects a genome."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QToolTip

from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.plot_pane import PlotPane
from neatlab.gui.widgets.plain import tip


class PlanePane(PlotPane):
    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.selection = models.selection
        self.image = pg.ImageItem(axisOrder="row-major")
        self.plot.left.addItem(self.image, ignoreBounds=True)
        self.plot.scene().sigMouseMoved.connect(self._pointed)
        self.plot.scene().sigMouseClicked.connect(self._clicked)
        self.plot.viewport().installEventFilter(self)
        self.watch(self.lab.advanced, self.lab.replaced, self.selection.changed)

    def readings(self, point: np.ndarray) -> list[str]:
        """The lines of the tooltip at a pair of measures. With any, a click there selects."""
        raise NotImplementedError

    def choose(self, point: np.ndarray) -> None:
        raise NotImplementedError

    def blank_cells(self, side: int, colour: str) -> np.ndarray:
        """RGBA rows of a square grid, all in one of the theme's colours."""
        return np.tile(np.array(self.theme.colour(colour).getRgb(), np.uint8), (side, side, 1))

    def show_cells(self, pixels: np.ndarray, ranges: Sequence[Sequence[float]]) -> None:
        """RGBA rows that cover these ranges, the first at the low end of the second measure."""
        (left, right), (low, high) = ranges
        self.image.setImage(pixels, autoLevels=False, levels=None)
        self.image.setRect(QRectF(left, low, right - left, high - low))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.ToolTip  # the scene has none, and would hide ours

    def _under(self, position: QPointF) -> np.ndarray | None:
        at = self.plot.left.mapSceneToView(position)
        is_inside = self.plot.left.sceneBoundingRect().contains(position)
        return np.array([at.x(), at.y()]) if is_inside and not self.notice else None

    def _pointed(self, position: QPointF) -> None:
        point = self._under(position)
        lines = [] if point is None else self.readings(point)
        shapes = Qt.CursorShape
        self.plot.viewport().setCursor(shapes.PointingHandCursor if lines else shapes.ArrowCursor)
        QToolTip.showText(QCursor.pos(), tip("\n".join(lines)) if lines else "", self)

    def _clicked(self, event: Any) -> None:
        point = self._under(event.scenePos())
        if point is not None and event.button() == Qt.MouseButton.LeftButton:
            self.choose(point)

"""Draws species as bands along a plot's axis, each joined to the one that it split from.

A lane is a row of the tree, in which a band lies.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.painting import sized_font

LEAST_LABELLED_LANE = 11  # pixels
THICKEST = 26


class SpeciesBand(NamedTuple):
    """One species' band. `shares` is its size at each `x`, relative to the largest species."""

    name: str
    colour: str
    lane: int
    parent_lane: int | None
    x: np.ndarray
    shares: np.ndarray
    mark: str  # at its end
    split: float = 0.0  # where it leaves its parent
    is_selected: bool = False


class TreeItem(pg.GraphicsObject):
    """A plot item that paints the bands in pixels, so that zooming stretches no text or mark."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._bands: Sequence[SpeciesBand] = ()
        self._font = QFont()

    def show_bands(self, bands: Sequence[SpeciesBand], font: QFont) -> None:
        self.prepareGeometryChange()
        self._bands = bands
        self._font = font
        self.update()

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels: QTransform = self.sceneTransform()
        painter.setTransform(to_pixels.inverted()[0] * painter.transform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        lane = abs(to_pixels.m22())
        painter.setFont(sized_font(self._font, round(min(max(lane * 0.8, 9), 12))))
        for band in self._bands:
            self._paint_split(painter, band, to_pixels)
        for band in self._bands:
            self._paint_band(painter, band, to_pixels, min(lane * 0.84, THICKEST))
        for band in self._bands:
            self._paint_fork(painter, band, to_pixels)
        for band in self._bands if lane >= LEAST_LABELLED_LANE else ():
            self._paint_name(painter, band, to_pixels)

    def _paint_split(self, painter: QPainter, band: SpeciesBand, to_pixels: QTransform) -> None:
        if band.parent_lane is None:
            return
        start = to_pixels.map(QPointF(band.split, band.parent_lane))
        end = to_pixels.map(QPointF(band.x[0], band.lane))
        path = QPainterPath(start)
        bend = min(abs(end.y() - start.y()), 8) * (1 if end.y() > start.y() else -1)
        corner = QPointF(start.x(), end.y())
        path.lineTo(corner - QPointF(0, bend))
        path.quadTo(corner, QPointF(min(start.x() + 8, end.x()), end.y()))
        path.lineTo(end)
        painter.strokePath(path, QPen(self._theme.colour(band.colour).darker(115), 1.3))

    def _paint_fork(self, painter: QPainter, band: SpeciesBand, to_pixels: QTransform) -> None:
        """Paint a dot where a species leaves its parent, as the line may cross other bands too."""
        if band.parent_lane is not None:
            painter.setPen(QPen(self._theme.colour("card"), 0.8))
            painter.setBrush(self._theme.colour("text"))
            painter.drawEllipse(to_pixels.map(QPointF(band.split, band.parent_lane)), 2.3, 2.3)

    def _paint_band(
        self, painter: QPainter, band: SpeciesBand, to_pixels: QTransform, thickest: float
    ) -> None:
        x = band.x * to_pixels.m11() + to_pixels.dx()
        y = band.lane * to_pixels.m22() + to_pixels.dy()
        half = np.maximum(band.shares * thickest, 2) / 2
        if x[-1] - x[0] < 3:
            x, half = np.array([x[0], x[0] + 3]), np.full(2, half.max())
        upper = list(map(QPointF, x.tolist(), (y - half).tolist()))
        lower = list(map(QPointF, x.tolist(), (y + half).tolist()))
        colour = self._theme.colour(band.colour)
        edge = QPen(self._theme.colour("text"), 1.5) if band.is_selected else colour.darker(125)
        painter.setPen(edge)
        painter.setBrush(colour)
        painter.drawPolygon(QPolygonF(upper + lower[::-1]))
        painter.setPen(self._theme.colour("text"))
        area = QRectF(x[-1] + 2, y - 10, 20, 20)
        painter.drawText(
            area, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter, band.mark
        )

    def _paint_name(self, painter: QPainter, band: SpeciesBand, to_pixels: QTransform) -> None:
        """Paint the species' number at the visible start of its band, if it fits there."""
        start = to_pixels.map(QPointF(max(band.x[0], self.viewRect().left()), band.lane))
        end = to_pixels.map(QPointF(band.x[-1], band.lane))
        metrics = painter.fontMetrics()
        area = QRectF(0, 0, metrics.horizontalAdvance(band.name) + 6, metrics.ascent() + 1)
        area.moveCenter(start + QPointF(area.width() / 2, 0))
        if area.right() <= end.x():
            colour = self._theme.colour(band.colour)
            painter.setPen(colour.darker(125))
            painter.setBrush(colour)
            painter.drawRoundedRect(area, 4, 4)
            painter.setPen(
                "black" if colour.lightnessF() > 0.55 or colour.greenF() > 0.58 else "white"
            )
            painter.drawText(
                area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, band.name
            )

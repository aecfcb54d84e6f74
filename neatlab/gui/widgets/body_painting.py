"""Paints a creature's body with Qt, in the same shapes as the game's pictures have."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from neatlab.gui.widgets.painting import sized_font, smooth_painter
from neatlab.tasks.games.creature.body import Body
from neatlab.tasks.games.creature.drawing import SKY, SOIL, TURF, TURF_DEPTH
from neatlab.tasks.games.creature.figure import FOOT, SKIN, Pose, draw_body
from neatlab.tasks.games.kit.colours import Colour, themed
from neatlab.tasks.games.kit.viewport import Area, Point, Viewport

PORTRAIT_MARGIN = 0.28  # metres around the body


class QtBrush:
    """Draws shapes in metres with y down, as the kit's painter does."""

    def __init__(self, painter: QPainter, viewport: Viewport, is_dark: bool) -> None:
        self._painter, self._viewport, self._is_dark = painter, viewport, is_dark

    def mix(self, colour: Colour, other: Colour, share: float) -> str:
        start, end = (np.array(self._ink(each).getRgbF()) for each in (colour, other))
        return QColor.fromRgbF(*(start + share * (end - start))).name()

    def circle(self, centre: Point, radius: float, colour: Colour) -> None:
        self._fill_with(colour)
        radius *= self._viewport.scale
        self._painter.drawEllipse(self._place(centre), radius, radius)

    def line(self, points: Iterable[Point], width: float, colour: Colour) -> None:
        pen = QPen(self._ink(colour), width * self._viewport.scale)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        self._painter.setPen(pen)
        self._painter.drawPolyline(QPolygonF([self._place(point) for point in points]))

    def polygon(self, corners: Iterable[Point], colour: Colour) -> None:
        self._fill_with(colour)
        self._painter.drawPolygon(QPolygonF([self._place(corner) for corner in corners]))

    def text(self, text: str, centre: Point, height: float, colour: Colour) -> None:
        pixels = max(round(height * self._viewport.scale), 1)
        self._painter.setFont(sized_font(self._painter.font(), pixels, is_bold=True))
        self._painter.setPen(self._ink(colour))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
        self._painter.drawText(QRectF(self._place(centre), QSize(0, 0)), flags, text)

    def ground(self, level: float) -> None:
        """Fill the view with turf and soil, for joints that rest at this height."""
        left, _, width, height = self._viewport.area
        for top, colour in (FOOT - level, TURF), (FOOT + TURF_DEPTH / 2 - level, SOIL):
            right, bottom = left + width, top + height
            self.polygon([(left, top), (right, top), (right, bottom), (left, bottom)], colour)

    def _fill_with(self, colour: Colour) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(self._ink(colour))

    def _ink(self, colour: Colour) -> QColor:
        return QColor(themed(colour, self._is_dark))

    def _place(self, point: Point) -> QPointF:
        return QPointF(*self._viewport.to_pixel(point))


def portrait(body: Body, size: QSize, is_dark: bool) -> QImage:
    """Return a picture of a body that stands on the ground, as large as fits."""
    points = body.standing if body.joints else np.array([(-1.0, 0.0), (1.0, 1.0)])
    (left, _), (right, top) = points.min(axis=0), points.max(axis=0) + PORTRAIT_MARGIN
    left -= PORTRAIT_MARGIN
    area = Area(left, -top, right - left, top + PORTRAIT_MARGIN)
    area = area.grown_to(size.width() / size.height())
    area = area._replace(top=PORTRAIT_MARGIN - area.height)
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(QColor(themed(SKY, is_dark)))
    with smooth_painter(image) as painter:
        brush = QtBrush(painter, Viewport.fitting(area, size.width(), size.height()), is_dark)
        brush.ground(0)
        if body.joints:
            standing = body._replace(joints=tuple(map(tuple, points.tolist())))
            draw_body(brush, body, Pose.as_drawn(standing), SKIN, SKY)
    return image

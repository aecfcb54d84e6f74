"""Marks a run's edits in the margin above a plot, where they cover no data."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

HALF_MARK, MARK_HEIGHT = 4, 7
GAP = 7  # from a mark's middle to a label
LEAST_ROOM = 90  # for a label that is cut short


class EditMark(NamedTuple):
    x: float  # in pixels
    wordings: Sequence[str]  # the fullest first; none for a mark without a label


class EditLabel(NamedTuple):
    left: float
    text: str


class EditStrip(QGraphicsItem):
    def __init__(self) -> None:
        super().__init__()
        self.labels: list[EditLabel] = []
        self._marks: Sequence[EditMark] = ()
        self._area = QRectF()
        self._font = QFont()
        self._colour = QColor()

    def show_marks(
        self, marks: Sequence[EditMark], area: QRectF, font: QFont, colour: QColor
    ) -> None:
        """Show the marks, which must be sorted from left to right."""
        self.prepareGeometryChange()
        self._marks = marks
        self._area = area
        self._font = font
        self._colour = colour
        self.labels = placed_labels(marks, area, QFontMetricsF(font))
        self.update()

    def boundingRect(self) -> QRectF:
        return self._area

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        bottom = self._area.bottom()
        top = bottom - MARK_HEIGHT
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._colour)
        for x, _ in self._marks:
            corners = (x - HALF_MARK, top), (x + HALF_MARK, top), (x, bottom)
            painter.drawPolygon([QPointF(*corner) for corner in corners])
        painter.setPen(self._colour)
        painter.setFont(self._font)
        for left, text in self.labels:
            painter.drawText(QPointF(left, bottom - 3), text)


def placed_labels(
    marks: Sequence[EditMark], area: QRectF, metrics: QFontMetricsF
) -> list[EditLabel]:
    """Place a label beside each mark, clear of the others. The newest is placed first."""
    labels = []
    taken_from = area.right()
    for place, (x, wordings) in reversed(list(enumerate(marks))):
        # A label that came close to the mark before would seem to be that one's.
        free_from = marks[place - 1].x + 4 * GAP if place else area.left()
        right = taken_from - x - GAP
        text = _fitting(wordings, max(right, x - GAP - free_from), metrics)
        width = metrics.horizontalAdvance(text)
        left = x + GAP if width <= right else x - GAP - width
        if text:
            labels.append(EditLabel(left, text))
        taken_from = min(left, x) - 2 * GAP
    return labels


def _fitting(wordings: Sequence[str], room: float, metrics: QFontMetricsF) -> str:
    for text in wordings:
        if metrics.horizontalAdvance(text) <= room:
            return text
    if wordings and room >= LEAST_ROOM:
        return metrics.elidedText(wordings[-1], Qt.TextElideMode.ElideRight, room)
    return ""

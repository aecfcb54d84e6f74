"""Shows a generation's pictures in a grid, and takes the clicks and keys that pick them."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.painting import draw_rounded, rounded, smooth_painter
from neatlab.gui.widgets.plain import ARROWS
from neatlab.gui.widgets.screen import image_of

GAP = 8
TICK = 22  # the width of the round box in a picture's corner
_MARKING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


class GridView(QWidget):
    """A click or Enter picks a picture, with any that are ticked. Ctrl+click or Space ticks one."""

    picked = Signal(list)
    ticked = Signal()
    resized = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAccessibleName("Pictures to pick from")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 80)
        self._theme = theme
        self.images: list[QImage] = []
        self.notes: dict[int, str] = {}  # a word on some of the pictures, by member
        self.ticks: set[int] = set()
        self.pointed: int | None = None

    @property
    def side(self) -> int:
        return self._side_with(self._columns)

    def show_pictures(self, pictures: list[np.ndarray], notes: dict[int, str]) -> None:
        self.images = [image_of(picture) for picture in pictures]
        self.notes = notes
        self.update()

    def area_of(self, member: int) -> QRectF:
        columns, step = self._columns, self.side + GAP
        rows = math.ceil(len(self.images) / columns)
        row, column = divmod(member, columns)
        left = (self.width() + GAP - columns * step) // 2 + column * step
        top = (self.height() + GAP - rows * step) // 2 + row * step
        return QRectF(left, top, self.side, self.side)

    def tick_area(self, member: int) -> QRectF:
        corner = self.area_of(member).topRight()
        return QRectF(corner.x() - TICK - 6, corner.y() + 6, TICK, TICK)

    def member_at(self, point: QPointF) -> int | None:
        return next((m for m in range(len(self.images)) if self.area_of(m).contains(point)), None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self.member_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        member = self.member_at(event.position())
        if member is not None and event.button() == Qt.MouseButton.LeftButton:
            is_on_tick = self.tick_area(member).adjusted(-6, -6, 6, 6).contains(event.position())
            self._choose(member, only_ticks=is_on_tick or bool(event.modifiers() & _MARKING))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Do nothing, or the second click would pick a picture that nobody has seen yet."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in ARROWS and self.images:
            right, up = ARROWS[key]
            moved = 0 if self.pointed is None else self.pointed + right - up * self._columns
            self._point_at(moved % len(self.images))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            if self.pointed is not None and self.pointed < len(self.images):
                self._choose(self.pointed, only_ticks=key == Qt.Key.Key_Space)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for member, image in enumerate(self.images):
                self._paint_picture(painter, member, image)
                if member in self.notes:
                    self._paint_note(painter, member)
                if member in self.ticks or member == self.pointed:
                    self._paint_tick(painter, member)

    @property
    def _columns(self) -> int:
        """The number of columns that makes the pictures largest."""
        return max(range(1, max(len(self.images), 1) + 1), key=self._side_with)

    def _side_with(self, columns: int) -> int:
        rows = math.ceil(max(len(self.images), 1) / columns)
        return max(min(self.width() // columns, self.height() // rows) - GAP, 1)

    def _choose(self, member: int, only_ticks: bool) -> None:
        if only_ticks:
            self.ticks ^= {member}
            self.ticked.emit()
            self.update()
        else:
            self.picked.emit(sorted(self.ticks | {member}))

    def _point_at(self, member: int | None) -> None:
        if member != self.pointed:
            self.pointed = member
            shapes = Qt.CursorShape
            self.setCursor(shapes.ArrowCursor if member is None else shapes.PointingHandCursor)
            self.update()

    def _paint_picture(self, painter: QPainter, member: int, image: QImage) -> None:
        area = self.area_of(member)
        draw_rounded(painter, area, image, self._theme.colour("card"))
        if member in self.ticks or member == self.pointed:
            edge = self._theme.colour("blue" if member in self.ticks else "text")
            painter.strokePath(rounded(area), QPen(edge, 3))

    def _paint_note(self, painter: QPainter, member: int) -> None:
        text, metrics = self.notes[member], self.fontMetrics()
        area = QRectF(0, 0, metrics.horizontalAdvance(text) + 16, metrics.height() + 4)
        area.moveBottomLeft(self.area_of(member).bottomLeft() + QPointF(6, -6))
        painter.fillPath(rounded(area, area.height() / 2), self._theme.colour("card"))
        painter.setPen(self._theme.colour("text"))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)

    def _paint_tick(self, painter: QPainter, member: int) -> None:
        area, is_ticked = self.tick_area(member), member in self.ticks
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._theme.colour("blue" if is_ticked else "card"))
        painter.drawEllipse(area)
        icon = self._theme.icon("check", "card" if is_ticked else "muted")
        icon.paint(painter, area.adjusted(3, 3, -3, -3).toRect())

"""The board on which a creature is drawn with the mouse. Its points are metres with y up."""

import math
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen

from neatlab.gui.models.theme import Theme
from neatlab.gui.models.world_editing import WorldEditing
from neatlab.gui.widgets.body_painting import QtBrush
from neatlab.gui.widgets.painting import rounded, sized_font, smooth_painter
from neatlab.gui.widgets.screen import Screen
from neatlab.tasks.games.creature.body import Body
from neatlab.tasks.games.creature.drawing import MARKS
from neatlab.tasks.games.creature.editor import BodyEditor, OverTheLimit
from neatlab.tasks.games.creature.figure import (
    FOOT,
    JOINT_RADIUS,
    PULLING,
    SKIN,
    Pose,
    draw_body,
    number_joints,
)
from neatlab.tasks.games.creature.rigidity import missing_muscles
from neatlab.tasks.games.kit.colours import FLOOR, themed
from neatlab.tasks.games.kit.editor import SettingChanges, distances_to
from neatlab.tasks.games.kit.viewport import Area, Point, Viewport

FIELD = (-1.6, -0.42), (1.6, 2.3)  # the corners of the least that is shown
MARGIN = 0.3  # metres around a body that reaches past the field
GRID = 0.2
REACH = 10  # pixels
FAULT_RING = 22
CLICK = 5  # pixels; a shorter drag is a click


class Tool(Enum):
    BONE = "Bone"
    MUSCLE = "Muscle"
    HEAD = "Head"
    MOVE = "Move"
    ERASE = "Erase"


class Notes(NamedTuple):
    """What the board says: advice above the body, facts below it, and rings around its flaws."""

    advice: str = ""
    is_warning: bool = False
    facts: str = ""
    flaws: Sequence[Point] = ()


class BodyBoard(Screen):
    """Shows the body as the gesture under way would leave it, and applies that at its end."""

    refused = Signal(str)
    touched = Signal()

    def __init__(self, theme: Theme, editing: WorldEditing) -> None:
        super().__init__(theme)
        self.setAccessibleName("Drawing board")
        self._editing = editing
        self.tool = Tool.BONE
        self.notes = Notes()
        self.falling: Pose | None = None  # shown in place of the drawing, while it is dropped
        self._pressed: Point | None = None
        self._pointer: Point | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    @property
    def editor(self) -> BodyEditor | None:
        editor = self._editing.editor
        return editor if isinstance(editor, BodyEditor) else None

    @property
    def body(self) -> Body:
        return self.editor.body if self.editor else Body()

    def position_of(self, point: Point) -> QPointF:
        return QPointF(*self._viewport().to_pixel((point[0], -point[1])))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.touched.emit()
        self._pointer = point = self._point_at(event)
        self._pressed = point if event.button() == Qt.MouseButton.LeftButton else None
        if event.button() == Qt.MouseButton.RightButton and self.editor:
            self._editing.apply(self.editor.erase(point, self._reach))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = self._point_at(event)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pointer = self._point_at(event)
        try:
            changes = self._gesture()
        except OverTheLimit as limit:
            changes = {}
            self.refused.emit(str(limit))
        self._pressed = None
        self._editing.apply(changes)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = self._pointer if self._pressed else None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        is_dark, viewport = self.theme.palette.is_dark, self._viewport()
        with smooth_painter(self) as painter:
            painter.setClipPath(rounded(QRectF(self.rect())))
            painter.fillRect(self.rect(), QColor(themed(FLOOR, is_dark)))
            self._paint_grid(painter, viewport)
            brush = QtBrush(painter, viewport, is_dark)
            if self.falling:
                brush.ground(0)
                draw_body(brush, self.body, self.falling, SKIN, FLOOR)
            else:
                brush.ground(self.body.points[:, 1].min(initial=0))
                self._paint_drawing(painter, brush)
            self._paint_notes(painter)

    @property
    def _reach(self) -> float:
        return REACH / self._viewport().scale

    def _gesture(self) -> SettingChanges:
        """Return the changes that the gesture under way would make if it ended now."""
        editor, start, end = self.editor, self._pressed, self._pointer
        if editor is None or start is None or end is None:
            return {}
        is_click = math.dist(start, end) * self._viewport().scale < CLICK
        first, last = self._joint_at(start), self._joint_at(end)
        match self.tool:
            case Tool.BONE:
                start = start if first is None else editor.handles[first]
                end = end if last is None else editor.handles[last]
                return editor.add(start, start if is_click else end)
            case Tool.MUSCLE if is_click:
                return editor.add_muscles(self._offers_at(start))
            case Tool.MUSCLE if first is not None and last is not None:
                return editor.add_muscles([(first, last)])
            case Tool.HEAD if last is not None:
                return editor.toggle_head(last)
            case Tool.MOVE if first is not None and not is_click:
                return editor.move(first, end)
            case Tool.ERASE:
                return editor.erase(end, self._reach)
        return {}

    def _joint_at(self, point: Point) -> int | None:
        """Return the joint that the tool would take. A muscle takes the nearest, however far."""
        reach = math.inf if self.tool is Tool.MUSCLE else self._reach
        return self.editor.joint_at(point, reach) if self.editor else None

    def _offers_at(self, point: Point) -> list[tuple[int, int]]:
        """Return the suggested muscle under a point, in a list that is empty if there is none."""
        offers, joints = missing_muscles(self.body), self.body.joints
        distances = distances_to([(joints[a], joints[b]) for a, b in offers], point)
        return [offers[distances.argmin()]] if (distances <= self._reach).any() else []

    def _paint_drawing(self, painter: QPainter, brush: QtBrush) -> None:
        try:
            changes = self._gesture()
        except OverTheLimit:
            changes = {}
        body = Body(*(changes[field] for field in Body._fields)) if changes else self.body
        if self.tool is Tool.MUSCLE or not body.muscles:
            self._paint_offers(painter)
        self._paint_pointed(painter)
        pose = Pose.as_drawn(body)
        draw_body(brush, body, pose, SKIN, FLOOR)
        number_joints(brush, body, pose, 8 / self._viewport().scale, FLOOR)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(self.theme.colour("orange"), 3))
        for place in () if changes else self.notes.flaws:
            painter.drawEllipse(self.position_of(place), FAULT_RING, FAULT_RING)

    def _paint_offers(self, painter: QPainter) -> None:
        """Paint a dashed line where a muscle would work a hinge that now swings freely."""
        is_pointing = self.tool is Tool.MUSCLE and not self._pressed
        pointed = self._offers_at(self._pointer) if self._pointer and is_pointing else []
        colour = QColor(themed(PULLING, self.theme.palette.is_dark))
        for offer in missing_muscles(self.body):
            colour.setAlphaF(1 if offer in pointed else 0.55 if is_pointing else 0.3)
            painter.setPen(QPen(colour, 4 if offer in pointed else 2.5, Qt.PenStyle.DashLine))
            painter.drawLine(*(self.position_of(self.body.joints[end]) for end in offer))

    def _paint_pointed(self, painter: QPainter) -> None:
        """Paint a glow behind the part of the body that the tool would take."""
        editor, point = self.editor, self._pointer
        if editor is None or point is None or (self._pressed and self.tool is Tool.MOVE):
            return
        glow = self.theme.colour("orange" if self.tool is Tool.ERASE else "blue")
        glow.setAlphaF(0.3)
        width = 2 * (REACH + JOINT_RADIUS * self._viewport().scale)
        joint = self._joint_at(point) if self._pressed else editor.joint_at(point, self._reach)
        if joint is not None:
            painter.setPen(QPen(glow, width, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoint(self.position_of(editor.handles[joint]))
        elif self.tool is Tool.ERASE and (link := editor.link_at(point, self._reach)):
            painter.setPen(QPen(glow, 0.7 * width, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(*(self.position_of(editor.handles[end]) for end in link))

    def _paint_grid(self, painter: QPainter, viewport: Viewport) -> None:
        area, gap = viewport.area, GRID * math.ceil(12 / (GRID * viewport.scale))
        xs = gap * np.arange(area.left // gap, area.right // gap + 1)
        ys = gap * np.arange(area.top // gap, area.bottom // gap + 1)
        painter.setPen(QPen(self.theme.colour("line"), 2.5, c=Qt.PenCapStyle.RoundCap))
        painter.drawPoints([QPointF(*viewport.to_pixel((x, y))) for x in xs for y in ys])

    def _paint_notes(self, painter: QPainter) -> None:
        notes, room = self.notes, QRectF(self.rect()).adjusted(16, 12, -16, 0)
        wrapped = Qt.TextFlag.TextWordWrap
        painter.setFont(sized_font(self.font(), self.theme.scaled(15), notes.is_warning))
        painter.setPen(self.theme.colour("orange" if notes.is_warning else "text"))
        painter.drawText(room, Qt.AlignmentFlag.AlignHCenter | wrapped, notes.advice)
        room.setTop(self.position_of((0, self.body.points[:, 1].min(initial=0) - 2 * FOOT)).y())
        painter.setFont(self.font())
        painter.setPen(QColor(themed(MARKS, self.theme.palette.is_dark)))
        painter.drawText(room, Qt.AlignmentFlag.AlignCenter | wrapped, notes.facts)

    def _viewport(self) -> Viewport:
        """Return the view of the field. It widens only for a body that has a joint outside it."""
        aspect = max(self.width(), 1) / max(self.height(), 1)
        points, corners = self.body.points, np.array(FIELD)
        area = _standing_area(corners, aspect)
        is_inside = (points >= (area.left, 0)) & (points <= (area.right, -area.top))
        if not is_inside.all():
            area = _standing_area(np.vstack([corners, points - MARGIN, points + MARGIN]), aspect)
        return Viewport.fitting(area, self.width(), self.height())

    def _point_at(self, event: QMouseEvent) -> Point:
        pixel = np.clip(event.position().toTuple(), 0, self.size().toTuple()).tolist()
        x, y = self._viewport().to_world(pixel)
        return x, -y


def _standing_area(points: np.ndarray, aspect: float) -> Area:
    """Return the area around some points, with y down, and with any spare height above them."""
    (left, low), (right, high) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    area = Area(left, -high, right - left, high - low).grown_to(aspect)
    return area._replace(top=-low - area.height)

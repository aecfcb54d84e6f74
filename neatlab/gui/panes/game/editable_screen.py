"""The picture of a track or a maze, which is edited with the mouse while a genome plays in it."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter, QPen, QPolygonF

from neatlab.gui.models.theme import Theme
from neatlab.gui.models.world_editing import WorldEditing
from neatlab.gui.widgets.painting import CORNER, sized_font
from neatlab.gui.widgets.screen import Screen
from neatlab.settings.values import InvalidSettings
from neatlab.tasks.games.kit.colours import themed
from neatlab.tasks.games.kit.editor import Pen, SettingChanges, WorldEditor
from neatlab.tasks.games.kit.viewport import Point, Viewport
from neatlab.tasks.registry import task_from

HANDLE = 5  # its radius, in pixels
REACH = 12
FAULT_RING = 22
SHORTEST_STROKE = 10  # pixels across; anything less is a click
DRAG_STEPS = 16  # the places along a refused drag that are tried, from its end backwards


class Fault(NamedTuple):
    """Why a gesture could not be carried out in full, and where in the world the trouble is."""

    reason: str
    place: Point
    world: SettingChanges  # as the gesture leaves it


class Drag(NamedTuple):
    handle: int | None
    start: Point
    end: Point

    def changes(self, editor: WorldEditor, share: float = 1) -> SettingChanges:
        """Return the changes to settings if the drag stops after this share of its way."""
        (x, y), (to_x, to_y) = self.start, self.end
        end = x + share * (to_x - x), y + share * (to_y - y)
        if self.handle is None:
            return editor.add(self.start, end)
        return editor.move(self.handle, end) if end != self.start else {}


class EditableScreen(Screen):
    def __init__(self, theme: Theme, editing: WorldEditing) -> None:
        super().__init__(theme)
        self._editing = editing
        self._fault: Fault | None = None
        self._drag: Drag | None = None
        self._dragged: SettingChanges = {}  # the legal part of the drag under way
        self._stroke: list[Point] = []  # of the pen
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    @property
    def editor(self) -> WorldEditor | None:
        """The editor of the world in the picture. A creature has a board of its own."""
        editor = self._editing.editor
        return editor if editor and self.image and not editor.keeps_sketches else None

    @property
    def fault(self) -> Fault | None:
        """What stopped the last gesture, until the world changes in another way."""
        fault, editor = self._fault, self.editor
        is_current = fault and editor and (self._drag or editor.as_it_is() == fault.world)
        return fault if is_current and not self._editing.pen else None

    def position_of(self, point: Point) -> QPointF:
        return self.image_area.topLeft() + QPointF(*self._viewport().to_pixel(point))

    def hideEvent(self, event: QHideEvent) -> None:
        self._fault = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (editor := self.editor) is None:
            return
        point = self._point_at(event)
        if self._editing.pen:
            self._stroke = [point]
        elif event.button() == Qt.MouseButton.RightButton:
            self._drag = None
            erased = editor.erase(point, REACH / self._viewport().scale)
            legal = self._furthest_legal(editor, lambda share: erased if share == 1 else {}, point)
            self._editing.apply(legal)
        elif event.button() == Qt.MouseButton.LeftButton:
            self._drag = Drag(self._handle_at(editor, point), point, point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (editor := self.editor) is None:
            return
        if self._stroke:
            self._stroke.append(self._point_at(event))
            self.update()
        elif self._drag:
            self._drag_to(editor, self._drag._replace(end=self._point_at(event)))
        else:
            is_free = self._editing.pen or self._handle_at(editor, self._point_at(event)) is None
            self.setCursor(Qt.CursorShape.CrossCursor if is_free else Qt.CursorShape.OpenHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        stroke, self._stroke = self._stroke, []
        if stroke and (pen := self._editing.pen):
            reach = max(math.dist(stroke[0], point) for point in stroke) * self._viewport().scale
            self._editing.apply(pen.finish(stroke) if reach >= SHORTEST_STROKE else {})
        elif self._drag and (editor := self.editor):
            self._drag_to(editor, self._drag._replace(end=self._point_at(event)))
            self._editing.apply(self._dragged)
        self._drag = None
        self._dragged = {}

    def _drag_to(self, editor: WorldEditor, drag: Drag) -> None:
        self._drag = drag
        self._dragged = self._furthest_legal(editor, partial(drag.changes, editor), drag.end)

    def _furthest_legal(
        self, editor: WorldEditor, gesture: Callable[[float], SettingChanges], end: Point
    ) -> SettingChanges:
        """Return the changes of as much of a gesture as is legal, and note what stopped it.

        `gesture` gives the changes after a share of its way, and `end` is where it ends.
        """
        refusal = None
        for step in range(DRAG_STEPS, -1, -1):
            changes = gesture(step / DRAG_STEPS) if step else {}
            try:
                after = self._editor_after(changes)
                break
            except InvalidSettings as error:
                place = editor.place_of_fault(changes) or end
                refusal = f"It stops here: {error.problems[0].reason}", place
        self._fault = refusal and Fault(*refusal, after.as_it_is())
        self._editing.changed.emit()
        return changes

    def _editor_after(self, changes: SettingChanges) -> WorldEditor:
        task = self._editing.task
        editor = task_from(task.name, vars(task.settings) | changes).editor()
        assert editor is not None
        return editor

    def paint_over(self, painter: QPainter) -> None:
        if (editor := self.editor) is None:
            return
        if self._editing.pen:
            self._paint_stroke(painter, self._editing.pen)
            return
        handles = editor.handles
        if self._dragged:
            painter.setPen(QPen(self.theme.colour("blue"), 2))
            for line in editor.outline(self._dragged):
                painter.drawPolyline(QPolygonF([self.position_of(point) for point in line]))
            handles = self._editor_after(self._dragged).handles
        if fault := self.fault:
            painter.setPen(QPen(self.theme.colour("orange"), 3))
            painter.drawEllipse(self.position_of(fault.place), FAULT_RING, FAULT_RING)
        painter.setPen(QPen(self.theme.colour("card"), 1.5))
        painter.setBrush(self.theme.colour("blue"))
        for handle in handles:
            painter.drawEllipse(self.position_of(handle), HANDLE, HANDLE)

    def _paint_stroke(self, painter: QPainter, pen: Pen) -> None:
        """Paint the blank field, the stroke so far, and the line that would close it."""
        field, ink = (
            self.theme.colour(themed(each, self.theme.palette.is_dark)) for each in pen[:2]
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(field)
        painter.drawRoundedRect(self.image_area, CORNER, CORNER)
        if not self._stroke:
            painter.setPen(self.theme.colour("muted"))
            painter.setFont(sized_font(self.font(), self.theme.scaled(18)))
            painter.drawText(self.image_area, Qt.AlignmentFlag.AlignCenter, pen.hint)
            return
        line = [self.position_of(point) for point in self._stroke]
        painter.setPen(QPen(self.theme.colour("muted"), 2, Qt.PenStyle.DashLine))
        painter.drawLine(line[-1], line[0])
        road = QPen(ink, pen.width * self._viewport().scale)
        road.setCapStyle(Qt.PenCapStyle.RoundCap)
        road.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(road)
        painter.drawPolyline(QPolygonF(line))

    def _viewport(self) -> Viewport:
        editor = self._editing.editor
        assert editor is not None
        size = self.image_area.size().toSize()
        area = editor.view(size.width() / max(size.height(), 1))
        return Viewport.fitting(area, size.width(), size.height())

    def _point_at(self, event: QMouseEvent) -> Point:
        pixel = event.position() - self.image_area.topLeft()
        return self._viewport().to_world((pixel.x(), pixel.y()))

    def _handle_at(self, editor: WorldEditor, point: Point) -> int | None:
        distances = [math.dist(handle, point) for handle in editor.handles]
        is_near = min(distances) * self._viewport().scale <= REACH
        return distances.index(min(distances)) if is_near else None

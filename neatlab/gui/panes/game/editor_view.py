"""Edits the world with the mouse, while a genome plays in it."""

import math
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QPainter, QPen, QPolygonF, QShortcut
from PySide6.QtWidgets import QLineEdit, QPushButton

from neatlab.gui.models.models import Models
from neatlab.gui.models.theme import Theme
from neatlab.gui.models.world_editing import WorldEditing
from neatlab.gui.panes.game.view import GameView
from neatlab.gui.widgets.plain import (
    STRETCH,
    button,
    column,
    eliding_label,
    named,
    row,
    set_role,
    sized_font,
    tip,
)
from neatlab.gui.widgets.screen import CORNER, Screen
from neatlab.tasks.games.kit.colours import themed
from neatlab.tasks.games.kit.editor import Pen, SettingChanges, WorldEditor
from neatlab.tasks.games.kit.viewport import Point, Viewport

HANDLE = 5  # its radius, in pixels
REACH = 12
FAULT_RING = 22
SHORTEST_STROKE = 10  # pixels across; anything less is a click
NAME_WIDTH, LONGEST_NAME = 220, 60
SAVED = "Saved under Yours"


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

    def position_of(self, point: Point) -> QPointF:
        return self.image_area.topLeft() + QPointF(*self._viewport().to_pixel(point))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (editor := self.editor) is None:
            return
        point = self._point_at(event)
        if self._editing.pen:
            self._stroke = [point]
        elif event.button() == Qt.MouseButton.RightButton:
            self._drag = None
            erased = editor.erase(point, REACH / self._viewport().scale)
            legal = self._editing.furthest_legal(lambda share: erased if share == 1 else {}, point)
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
        self._dragged = self._editing.furthest_legal(partial(drag.changes, editor), drag.end)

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
            handles = self._editing.handles_after(self._dragged)
        if fault := self._editing.fault:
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


class EditingView(GameView):
    """The base of the editors' views, with the controls that each has."""

    saved_caption = "Saved. Press Start to evolve"

    def __init__(self, models: Models, picture: Screen) -> None:
        self._editing = editing = models.stage.editing
        super().__init__(models, editing.preview, picture)
        self.name = named(QLineEdit(maxLength=LONGEST_NAME), "Name", "Its name in the gallery")
        self.name.setFixedWidth(NAME_WIDTH)
        self.name.textEdited.connect(editing.rename)
        self.name.returnPressed.connect(self.name.clearFocus)
        self.undo = button("Undo", editing.undo)
        self.done = button("Done", self._finish)
        QShortcut(QKeySequence.StandardKey.Undo, self, editing.undo)

    @property
    def caption(self) -> str:
        if self._editing.sketch:
            return SAVED if self._editing.creation else ""
        if self.models.selection.is_external:
            return "Only this champion's world changes"
        if self.models.lab.history:
            return "Edits apply at the next generation"
        return self.saved_caption if self._editing.creation else ""

    def refresh(self) -> None:
        self._enable(self.undo, self._editing.can_undo)
        creation = self._editing.creation
        self.name.setVisible(creation is not None)
        if creation and not self.name.hasFocus():
            self.name.setText(creation.name)

    def _enable(self, control: QPushButton, is_enabled: bool) -> None:
        if self.focusWidget() is control and not is_enabled:
            self.picture.setFocus()  # Qt would pass it on to the name, which a key then replaces
        control.setEnabled(is_enabled)

    def _finish(self) -> None:
        """Close the editor. If only a new run can take what was drawn, offer one."""
        is_waiting = self._editing.needs_new_run and not self._editing.sketch_fault
        self.models.stage.set_editing(False)
        if is_waiting and self._editing.sketch:
            self._editing.run_wanted.emit()


class EditorView(EditingView):
    def __init__(self, models: Models) -> None:
        editing = models.stage.editing
        super().__init__(models, EditableScreen(models.theme, editing))
        self.hint = eliding_label("muted")
        self.blank = button("", editing.start_from_blank, "Begin with an empty field")
        controls = row(self.name, STRETCH, self.blank, self.undo, self.done)
        self.setLayout(column(self.picture, self.hint, controls, spacing=3))

    def refresh(self) -> None:
        super().refresh()
        editing = self._editing
        frame = editing.preview.frame
        editor = editing.editor
        editing.preview.canvas = self.picture.canvas()
        self.display(frame and frame.picture)
        hint = editor.hint if editor and not editing.pen else ""
        self.hint.setText(editing.fault.reason if editing.fault else hint)
        self.hint.setFixedHeight(self.fontMetrics().height())  # or the picture would jump
        self.hint.setToolTip(tip(self.hint.text()))
        set_role(self.hint, "changed" if editing.fault else "muted")
        self.blank.setText(f"New {editor.noun}" if editor else "")
        self._enable(self.blank, editing.pen is None)

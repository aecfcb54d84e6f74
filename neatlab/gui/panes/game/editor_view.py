"""Edits the world with the mouse, while a genome plays in it."""

import math
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QPainter, QPen, QPolygonF, QShortcut

from neatlab.gui.models.models import Models
from neatlab.gui.models.theme import Theme
from neatlab.gui.models.world_editing import WorldEditing
from neatlab.gui.panes.game.view import GameView
from neatlab.gui.widgets.plain import button, column, label, row
from neatlab.gui.widgets.screen import Screen
from neatlab.tasks.games.kit.editor import SettingChanges, WorldEditor
from neatlab.tasks.games.kit.viewport import Point, Viewport

HANDLE = 5  # its radius, in pixels
REACH = 12


class Drag(NamedTuple):
    handle: int | None
    start: Point
    end: Point

    def changes(self, editor: WorldEditor) -> SettingChanges:
        if self.handle is None:
            return editor.add(self.start, self.end)
        return editor.move(self.handle, self.end) if self.end != self.start else {}


class EditableScreen(Screen):
    def __init__(self, theme: Theme, editing: WorldEditing) -> None:
        super().__init__(theme)
        self._editing = editing
        self._drag: Drag | None = None
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    def position_of(self, point: Point) -> QPointF:
        return self.image_area.topLeft() + QPointF(*self._viewport().to_pixel(point))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        editor = self._editing.editor
        if editor is None or self.image is None:
            return
        point = self._point_at(event)
        if event.button() == Qt.MouseButton.RightButton:
            self._drag = None
            self._editing.apply(editor.erase(point, REACH / self._viewport().scale))
        elif event.button() == Qt.MouseButton.LeftButton:
            self._drag = Drag(self._handle_at(editor, point), point, point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        editor = self._editing.editor
        if editor is None or self.image is None:
            return
        if self._drag:
            self._drag = self._drag._replace(end=self._point_at(event))
            self.update()
        else:
            is_free = self._handle_at(editor, self._point_at(event)) is None
            self.setCursor(Qt.CursorShape.CrossCursor if is_free else Qt.CursorShape.OpenHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        self._drag = None
        if drag and (editor := self._editing.editor):
            self._editing.apply(drag._replace(end=self._point_at(event)).changes(editor))

    def paint_over(self, painter: QPainter) -> None:
        if (editor := self._editing.editor) is None:
            return
        drag = self._drag
        handles = list(editor.handles)
        # A refused shape stays on show, so that its fault can be found.
        if changes := drag.changes(editor) if drag else self._editing.refused:
            painter.setPen(QPen(self.theme.colour("orange"), 2))
            for line in editor.outline(changes):
                painter.drawPolyline(QPolygonF([self.position_of(point) for point in line]))
            if drag and drag.handle is not None:
                handles[drag.handle] = drag.end
        painter.setPen(QPen(self.theme.colour("card"), 1.5))
        painter.setBrush(self.theme.colour("blue"))
        for handle in handles:
            painter.drawEllipse(self.position_of(handle), HANDLE, HANDLE)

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


class EditorView(GameView):
    def __init__(self, models: Models) -> None:
        self._editing = editing = models.stage.editing
        super().__init__(models, editing.preview, EditableScreen(models.theme, editing))
        self._hint = label(role="muted", wraps=True)
        self.undo = button("Undo", editing.undo)
        self.done = button("Done", lambda: models.stage.set_editing(False))
        QShortcut(QKeySequence.StandardKey.Undo, self, editing.undo)
        controls = row(self._hint, self.undo, self.done)
        controls.setStretch(0, 1)
        self.setLayout(column(self.picture, controls, spacing=4))

    @property
    def caption(self) -> str:
        if self.models.selection.is_external:
            return "Only this champion's world changes"
        return "Edits apply at the next generation" if self.models.lab.history else ""

    def refresh(self) -> None:
        editing = self._editing
        frame = editing.preview.frame
        editor = editing.editor
        editing.preview.canvas = self.picture.canvas()
        message = editing.preview.problem or "Loading…"
        self.picture.display(frame and frame.picture, editing.refusal, message)
        self._hint.setText(editor.hint if editor else "")
        self.undo.setEnabled(editing.can_undo)

"""A button that shows a creature's body above a name."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.body_painting import portrait
from neatlab.gui.widgets.painting import rounded, smooth_painter
from neatlab.tasks.games.creature.body import Body


class BodyTile(QAbstractButton):
    def __init__(self, theme: Theme, name: str, body: Body, on_click: Callable[[], object]) -> None:
        super().__init__()
        self._theme = theme
        self.body = body
        self.is_chosen = False
        self.setText(name)
        self.setMinimumSize(24, 24)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: on_click())

    def show_body(self, body: Body, is_chosen: bool) -> None:
        if (body, is_chosen) != (self.body, self.is_chosen):
            self.body, self.is_chosen = body, is_chosen
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, whole = self._theme, QRectF(self.rect()).adjusted(1, 1, -1, -1)
        line = min(self.fontMetrics().height() + 3, whole.height() - 1)
        picture = whole.adjusted(0, 0, 0, -line)
        outline = rounded(whole)
        with smooth_painter(self) as painter:
            painter.setClipPath(outline)
            painter.fillRect(whole, theme.colour("field"))
            size = (picture.size() * self.devicePixelRatioF()).toSize()
            painter.drawImage(picture, portrait(self.body, size, theme.palette.is_dark))
            painter.setPen(theme.colour("text"))
            name = whole.adjusted(0, picture.height(), 0, 0)
            painter.drawText(name, Qt.AlignmentFlag.AlignCenter, self.text())
            painter.setClipping(False)
            is_marked = self.is_chosen or self.underMouse() or self.hasFocus()
            pen = QPen(theme.colour("blue" if is_marked else "line"), 2 if self.is_chosen else 1.2)
            painter.strokePath(outline, pen)

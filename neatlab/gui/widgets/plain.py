"""Short ways to make the plain widgets that every pane uses. Their text is never markup."""

import html
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QEvent, QObject, QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)
from superqt import QElidingLabel

AnyWidget = TypeVar("AnyWidget", bound=QWidget)
STRETCH = None
# Each arrow key's direction, as (right, up).
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class Grow(NamedTuple):
    """An item of a row or a column that takes this share of the spare room."""

    item: QWidget | QLayout
    share: int = 1


Item = QWidget | QLayout | Grow | None


def label(text: str = "", role: str = "", wraps: bool = False) -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wraps)
    return made


def eliding_label(role: str = "", mode: Qt.TextElideMode = Qt.TextElideMode.ElideRight) -> QLabel:
    made = QElidingLabel()
    made.setElideMode(mode)
    made.setMinimumWidth(1)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    return made


def named(widget: AnyWidget, name: str, help: str = "") -> AnyWidget:
    """Give a widget a name for screen readers and a tooltip, and return it."""
    widget.setAccessibleName(name)
    widget.setToolTip(help)
    return widget


def tool_button(name: str, on_click: Callable[[], object], role: str = "") -> QToolButton:
    """Return a flat button. With a style `role` it shows its name; without, it needs an icon."""
    made = QToolButton()
    made.setText(name)
    made.setAccessibleName(name)
    made.setProperty("role", role)
    made.setToolTip("" if role else name)
    made.clicked.connect(lambda: on_click())
    return made


def button(text: str, on_click: Callable[[], object], help: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setToolTip(help)
    made.clicked.connect(lambda: on_click())
    return made


def offer_menu(widget: QWidget, fill: Callable[[QMenu, QPoint], object]) -> None:
    """Give a widget a context menu, which `fill` builds for the clicked position."""

    def show(position: QPoint) -> None:
        menu = QMenu(widget)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        fill(menu, position)
        if menu.isEmpty():
            menu.deleteLater()
        else:
            menu.popup(widget.mapToGlobal(position))

    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(show)


def row(*items: Item, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing)


def column(*items: Item, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing)


def container(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def move_quietly(slider: QSlider, value: int) -> None:
    """Move a slider to show a model's value, without the signals of a user's move."""
    with QSignalBlocker(slider):
        slider.setValue(value)


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def tip(text: str) -> str:
    """Escape plain text for a tooltip, which Qt would otherwise read as markup."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def ignore_wheel(widget: QWidget) -> None:
    """Make the mouse wheel scroll the panel around a widget, and not change its value."""
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    widget.installEventFilter(_WheelGuard(widget))


class _WheelGuard(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


def _filled(layout: QBoxLayout, items: tuple[Item, ...], spacing: int) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for each in items:
        item, share = each if isinstance(each, Grow) else (each, 0)
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, share)
        else:
            layout.addWidget(item, share)
    return layout

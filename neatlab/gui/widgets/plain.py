"""Short ways to make the plain widgets that every pane uses. Their text is never markup."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QToolButton,
    QVBoxLayout,
    QWidget,
)
from superqt import QElidingLabel

AnyWidget = TypeVar("AnyWidget", bound=QWidget)
STRETCH = None


def label(text: str = "", role: str = "", wraps: bool = False) -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wraps)
    return made


def eliding_label(role: str = "") -> QLabel:
    made = QElidingLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    return made


def named(widget: AnyWidget, name: str, help: str = "") -> AnyWidget:
    """With the name that a screen reader speaks, and a tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(help)
    return widget


def tool_button(name: str, on_click: Callable[[], object], role: str = "") -> QToolButton:
    """With a role it shows its name; without one it is to get an icon."""
    made = QToolButton()
    made.setText(name)
    made.setAccessibleName(name)
    made.setProperty("role", role)
    made.setToolTip("" if role else name)
    made.clicked.connect(lambda: on_click())
    return made


def row(*items: QWidget | QLayout | None, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing)


def column(*items: QWidget | QLayout | None, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing)


def container(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def sized_font(font: QFont, pixels: int, is_bold: bool = False) -> QFont:
    sized = QFont(font)
    sized.setPixelSize(pixels)
    sized.setWeight(QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal)
    return sized


def tip(text: str) -> str:
    """Plain text as a tooltip, which Qt would otherwise read as markup."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def ignore_wheel(widget: QWidget) -> None:
    """The wheel then scrolls the panel around the widget, and leaves its value alone."""
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    widget.installEventFilter(_WheelGuard(widget))


class _WheelGuard(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


def _filled(
    layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout

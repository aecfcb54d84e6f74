"""A dock for one pane. Its header has the tabs of its stack, or a More menu of hidden panes."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QDockWidget, QFrame, QMenu, QToolButton, QWidget

from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets.plain import Grow, row, tool_button

HEADER_HEIGHT = 29


class Dock(QDockWidget):
    double_clicked = Signal()
    resized = Signal()

    def __init__(self, pane: Pane, window: QWidget) -> None:
        super().__init__(pane.title, window)
        self.setObjectName(pane.title)
        self.pane = pane
        self.setWidget(pane)
        self._tabs = row(spacing=4)
        self._stack: list[Dock] = []
        self.more = tool_button("More ▾", lambda: None, "link")
        self.more.setToolTip("Show another pane")
        self.more.setMenu(QMenu(self))
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more.hide()
        layout = row(self._tabs, Grow(_Extras(pane)), self.more)
        self.setTitleBarWidget(_TitleBar(layout, self.double_clicked.emit))
        self.visibilityChanged.connect(pane.set_shown)

    @property
    def tabs(self) -> list[QToolButton]:
        return self.titleBarWidget().findChildren(QToolButton, "tab")

    def show_tabs(self, stack: list["Dock"]) -> None:
        if stack == self._stack:
            return
        self._stack = stack
        for tab in self.tabs:
            tab.setObjectName("")
            tab.hide()
            tab.deleteLater()
        for dock in stack if len(stack) > 1 or self.pane.shows_title else ():
            tab = tool_button(dock.pane.title, dock.come_forward, "tab")
            tab.setObjectName("tab")
            if dock is self:  # dragging or double-clicking its own tab reaches the header
                tab.setCheckable(True)
                tab.setChecked(True)
                tab.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                tab.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            tab.setMinimumWidth(24)
            self._tabs.addWidget(tab)

    def offer_more(self, hidden: list["Dock"]) -> None:
        menu = self.more.menu()
        if [action.text() for action in menu.actions()] != [dock.pane.title for dock in hidden]:
            for action in menu.actions():
                menu.removeAction(action)
                action.deleteLater()
            for dock in hidden:
                menu.addAction(dock.pane.title, dock.come_forward)
        self.more.setVisible(bool(hidden))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()

    def come_forward(self) -> None:
        self.raise_()
        self.titleBarWidget().setFocus()


class _Extras(QWidget):
    def __init__(self, pane: Pane) -> None:
        super().__init__()
        self._pane = pane
        pane.extras.insertStretch(0, 0)
        self.setLayout(pane.extras)
        self.setMinimumWidth(1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._pane.header_room = self.width()
        self._pane.fit_header()


class _TitleBar(QFrame):
    def __init__(self, layout: QBoxLayout, on_double_click: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("header")
        self._on_double_click = on_double_click
        layout.setContentsMargins(8, 5, 8, 3)
        layout.addStrut(HEADER_HEIGHT - 6)
        self.setLayout(layout)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._on_double_click()

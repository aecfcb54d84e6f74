"""Arranges the docks: the default layout, the remembered one, and one pane maximised."""

from functools import partial
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import QByteArray, QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow

from neatlab.algorithms.algorithm import Feature
from neatlab.gui.dock import Dock
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.panes.catalogue import CLOSED_AT_FIRST, COLUMNS

AnyPane = TypeVar("AnyPane", bound=Pane)
ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class DockLayout(QObject):
    def __init__(self, window: QMainWindow, models: Models) -> None:
        super().__init__(window)
        self._window = window
        self._models = models
        kinds = [kind for column in COLUMNS for stack in column.stacks for kind in stack.panes]
        self.docks = {kind: Dock(kind(models)) for kind in kinds}
        self.toggles = {kind: QAction(kind.title, self, checkable=True) for kind in kinds}
        self._unmaximised: QByteArray | None = None
        self._features: frozenset[Feature] | None = None
        self._retab = QTimer(self, singleShot=True, interval=0)
        self._retab.timeout.connect(self._show_tabs)
        window.setDockOptions(
            QMainWindow.DockOption.AllowNestedDocks | QMainWindow.DockOption.AllowTabbedDocks
        )
        for kind, dock in self.docks.items():
            dock.double_clicked.connect(partial(self.toggle_maximised, kind))
            dock.dismissed.connect(partial(self.set_open, kind, False))
            self.toggles[kind].triggered.connect(lambda on, kind=kind: self.set_open(kind, on))
            for moved in (dock.visibilityChanged, dock.dockLocationChanged, dock.topLevelChanged):
                moved.connect(lambda _: self._retab.start())
        models.lab.draft.replaced.connect(self._suit_algorithm)

    def pane(self, kind: type[AnyPane]) -> AnyPane:
        pane = self.docks[kind].pane
        assert isinstance(pane, kind)
        return pane

    def reset(self) -> None:
        window = self._window
        self._unmaximised = None
        for kind, dock in self.docks.items():
            dock.setFloating(False)
            window.removeDockWidget(dock)
            self.toggles[kind].setChecked(kind not in CLOSED_AT_FIRST)
        grid = [[self.docks[stack.panes[0]] for stack in column.stacks] for column in COLUMNS]
        for heads in grid:
            window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, heads[0], ACROSS)
        for column, heads in zip(COLUMNS, grid, strict=True):
            for above, below in pairwise(heads):
                window.splitDockWidget(above, below, DOWN)
            for stack, head in zip(column.stacks, heads, strict=True):
                for kind in stack.panes[1:]:
                    window.tabifyDockWidget(head, self.docks[kind])
        self._features = None
        self._suit_algorithm()
        self._resize()

    def restore(self) -> None:
        preferences = self._models.preferences
        self.reset()
        state = preferences.value("docks")
        closed = str(preferences.value("closed", "")).split("|")
        # A layout saved with other panes would leave the new ones nowhere.
        if isinstance(state, QByteArray) and self._window.restoreState(state, len(self.docks)):
            for kind, toggle in self.toggles.items():
                toggle.setChecked(kind.title not in closed and not kind.opens_maximised)
            self._show_open()

    def remember(self) -> None:
        state = self._unmaximised or self._window.saveState(len(self.docks))
        closed = [kind.title for kind, toggle in self.toggles.items() if not toggle.isChecked()]
        self._models.preferences.setValue("docks", state)
        self._models.preferences.setValue("closed", "|".join(closed))

    def set_open(self, kind: type[Pane], is_open: bool = True) -> None:
        self._unmaximise()
        self.toggles[kind].setChecked(is_open)
        self._show_open()
        if is_open:
            self._window.layout().activate()  # type: ignore[union-attr]
            self.docks[kind].come_forward()
            if kind.opens_maximised:
                self.toggle_maximised(kind)

    def toggle_maximised(self, kind: type[Pane]) -> None:
        if self._unmaximised is not None:
            self._unmaximise()
            return
        self._unmaximised = self._window.saveState(len(self.docks))
        for other, dock in self.docks.items():
            dock.setVisible(other is kind)

    def toggle_focused(self) -> None:
        focus = self._window.focusWidget()
        focused = [kind for kind, dock in self.docks.items() if focus and dock.isAncestorOf(focus)]
        if focused:
            self.toggle_maximised(focused[0])
        else:
            self._unmaximise()

    def _unmaximise(self) -> None:
        if self._unmaximised is not None:
            self._window.restoreState(self._unmaximised, len(self.docks))
            self._unmaximised = None

    def _suit_algorithm(self) -> None:
        features = self._models.lab.features
        if features == self._features:
            return
        self._unmaximise()
        self._features = features
        for kind, toggle in self.toggles.items():
            toggle.setVisible(kind.needs is None or kind.needs in features)
        self._show_open()
        self._window.layout().activate()  # type: ignore[union-attr]
        for dock in reversed(self.docks.values()):
            if self._is_open(type(dock.pane)):
                dock.raise_()

    def _is_open(self, kind: type[Pane]) -> bool:
        return self.toggles[kind].isVisible() and self.toggles[kind].isChecked()

    def _show_open(self) -> None:
        # Showing comes first, so that no stack is empty for a moment and loses its size.
        for kind in sorted(self.docks, key=lambda kind: not self._is_open(kind)):
            self.docks[kind].setVisible(self._is_open(kind))
        self._retab.start()

    def _resize(self) -> None:
        width = self._window.width()
        height = self._window.height()
        fronts = [
            [self.docks[next(filter(self._is_open, stack.panes))] for stack in column.stacks]
            for column in COLUMNS
        ]
        widths = [round(column.share * width) for column in COLUMNS]
        self._window.resizeDocks([docks[0] for docks in fronts], widths, ACROSS)
        for column, docks in zip(COLUMNS, fronts, strict=True):
            self._window.resizeDocks(docks, [round(s.share * height) for s in column.stacks], DOWN)

    def _show_tabs(self) -> None:
        for dock in self.docks.values():
            stacked = [dock, *self._window.tabifiedDockWidgets(dock)]
            dock.show_tabs([d for d in self.docks.values() if d in stacked and not d.isHidden()])

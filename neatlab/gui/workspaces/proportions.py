"""Keeps the docks in proportion. Left to itself, Qt gives all new room to the last of them."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QByteArray, QObject, Qt, QTimer
from PySide6.QtWidgets import QMainWindow

from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.workspaces.catalogue import ACROSS, DOWN, Split, Stack, stacks_of
from neatlab.gui.workspaces.dock import Dock

SETTLE_MILLISECONDS = 100

Shares = Mapping[str, tuple[float, float]]  # of the window's width and height, by a pane's title


def planned_shares(
    part: Split | Stack, is_open: Callable[[type[Pane]], bool], width: float = 1, height: float = 1
) -> Shares:
    """Return each pane's default share. A part with no open pane yields to its neighbours."""
    if isinstance(part, Stack):
        return {pane.title: (width, height) for pane in part.panes}
    filled = sum(
        each.share
        for each in part.parts
        if any(is_open(pane) for stack in stacks_of(each) for pane in stack.panes)
    )
    shares: dict[str, tuple[float, float]] = {}
    for each in part.parts:
        share = each.share / (filled or 1)
        across, down = (share, 1) if part.direction == ACROSS else (1, share)
        shares |= planned_shares(each, is_open, width * across, height * down)
    return shares


class DockShares(QObject):
    """Remembers the docks' proportions as the user sets them, and keeps them on resizing."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._docks: list[Dock] = []
        self._shares: Shares = {}
        self.unmaximised: QByteArray | None = None  # the docks' state, while a pane is maximised
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MILLISECONDS)
        self._settle.timeout.connect(self._measure)

    def add(self, dock: Dock) -> None:
        self._docks.append(dock)
        dock.resized.connect(self._settle.start)

    def settled(self) -> Shares:
        """Return the shares, including any drag that the user has only just made."""
        self._window.layout().activate()  # type: ignore[union-attr]
        if self._settle.isActive():
            self._measure()
        return self._shares

    def apply(self, shares: Shares | None = None) -> None:
        """Resize the docks to the given shares, or else to the remembered ones."""
        self._shares = shares = shares or self._shares
        window = self._window
        window.layout().activate()  # type: ignore[union-attr]
        docks = [dock for dock in self._placed() if dock.pane.title in shares]
        for axis, (direction, room) in enumerate(
            ((ACROSS, window.width()), (DOWN, window.height()))
        ):
            sizes = [max(round(shares[dock.pane.title][axis] * room), 1) for dock in docks]
            window.resizeDocks(docks, sizes, direction)
        window.layout().activate()  # type: ignore[union-attr]
        self._settle.stop()

    def _placed(self) -> list[Dock]:
        nowhere = Qt.DockWidgetArea.NoDockWidgetArea
        docked = (dock for dock in self._docks if self._window.dockWidgetArea(dock) != nowhere)
        return [dock for dock in docked if not dock.isHidden() and not dock.isFloating()]

    def _measure(self) -> None:
        fronts = [dock for dock in self._placed() if dock.pane.is_shown]
        if self.unmaximised or not fronts:
            return
        width = max(dock.geometry().right() for dock in fronts) - min(dock.x() for dock in fronts)
        height = max(dock.geometry().bottom() for dock in fronts) - min(dock.y() for dock in fronts)
        measured = {
            each.windowTitle(): (front.width() / width, front.height() / height)
            for front in fronts
            for each in (front, *self._window.tabifiedDockWidgets(front))
        }
        self._shares = {**self._shares, **measured}

"""Arranges the docks by workspace, remembers each arrangement, and maximises one pane."""

import zlib
from functools import partial
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import QByteArray, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QMainWindow

from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.workspaces.catalogue import PANES, WORKSPACES, Split, Stack, Workspace, stacks_of
from neatlab.gui.workspaces.dock import Dock
from neatlab.gui.workspaces.proportions import DockShares, planned_shares

AnyPane = TypeVar("AnyPane", bound=Pane)

BUILD_MILLISECONDS = 40  # from one pane to the next; most take half of that


class DockLayout(QObject):
    """Shows one workspace's panes, or else the gallery, for which `workspace` is None.

    The panes take a third of a launch to build, so that is done while the gallery is already in
    use, or as soon as any of them is needed.
    """

    entered = Signal()  # another workspace, or the gallery
    built = Signal()  # every pane

    def __init__(self, window: QMainWindow, models: Models) -> None:
        super().__init__(window)
        self._window = window
        self._models = models
        self._docks: dict[type[Pane], Dock] = {}
        self._shares = DockShares(window)
        self._builder = QTimer(self, interval=BUILD_MILLISECONDS)
        self._builder.timeout.connect(self._build_next)
        self.workspace: Workspace | None = None
        self._offered = self._suitable_panes()
        self._retab = QTimer(self, singleShot=True, interval=0)
        self._retab.timeout.connect(self._show_tabs)
        window.setDockOptions(
            QMainWindow.DockOption.AllowNestedDocks | QMainWindow.DockOption.AllowTabbedDocks
        )
        lab = models.lab
        for signal in (lab.draft.replaced, lab.draft.changed, lab.replaced, lab.advanced):
            signal.connect(self._follow_settings)
        models.lab.replaced.connect(self._build_rest)  # the log must miss nothing

    @property
    def docks(self) -> dict[type[Pane], Dock]:
        self._build_rest()
        return self._docks

    def build_when_idle(self) -> None:
        if len(self._docks) < len(PANES):
            self._builder.start()

    def pane(self, kind: type[AnyPane]) -> AnyPane:
        pane = self.docks[kind].pane
        assert isinstance(pane, kind)
        return pane

    def is_offered(self, kind: type[Pane]) -> bool:
        return kind in self._offered

    def is_open(self, kind: type[Pane]) -> bool:
        return self.workspace is not None and kind in self.workspace.panes and self.is_offered(kind)

    def enter(self, workspace: Workspace | None) -> None:
        """Enter a workspace as the user left it, or the gallery for None."""
        if workspace is self.workspace:
            return
        self.remember()
        self.workspace = workspace
        self._restore()
        self.entered.emit()

    def fit(self) -> None:
        """Keep the panes' proportions after the window was resized."""
        if self._shares.unmaximised is None:
            self._shares.apply()

    def reset(self) -> None:
        """Restore the default layout of the current workspace."""
        if self.workspace:
            self._arrange()

    def remember(self) -> None:
        preferences = self._models.preferences
        if self.workspace:
            key = self._key(self._offered)
            preferences.setValue(
                f"{key}/docks", self._shares.unmaximised or self._window.saveState()
            )
            preferences.setValue(f"{key}/shares", dict(self._shares.settled()))

    def set_open(self, kind: type[Pane], workspace: Workspace | None = None) -> None:
        """Bring a pane to the front. If this workspace lacks it, enter one that has it."""
        choices = workspace, self.workspace, *WORKSPACES.values()
        self.unmaximise()
        self.enter(next(each for each in choices if each and kind in each.panes))
        self._window.layout().activate()  # type: ignore[union-attr]
        self.docks[kind].come_forward()

    def toggle_maximised(self, kind: type[Pane]) -> None:
        if self._shares.unmaximised is None:
            self.maximise(kind)
        else:
            self.unmaximise()

    def maximise(self, kind: type[Pane], beside: type[Pane] | None = None) -> None:
        """Give a pane all the room, but for that of the pane `beside` if that is on show."""
        self._shares.unmaximised = self._shares.unmaximised or self._window.saveState()
        kept = [self.docks[beside]] if beside and self.docks[beside].isVisible() else []
        widths = [dock.width() for dock in kept]
        for other, dock in self.docks.items():
            dock.setVisible(other is kind or dock in kept)
        if kept:
            self._window.resizeDocks(kept, widths, Qt.Orientation.Horizontal)

    def unmaximise(self) -> None:
        if self._shares.unmaximised is not None:
            self._take_state(self._shares.unmaximised)
            self._shares.unmaximised = None
            self.fit()

    def toggle_focused(self) -> None:
        focus = self._window.focusWidget()
        focused = [kind for kind, dock in self.docks.items() if focus and dock.isAncestorOf(focus)]
        if focused and self.is_open(focused[0]):
            self.toggle_maximised(focused[0])
        else:
            self.unmaximise()

    def _build_rest(self) -> None:
        while len(self._docks) < len(PANES):
            self._build_next()

    def _build_next(self) -> None:
        kind = PANES[len(self._docks)]
        dock = Dock(kind(self._models), self._window)
        dock.hide()
        dock.double_clicked.connect(partial(self.toggle_maximised, kind))
        for moved in (dock.visibilityChanged, dock.dockLocationChanged, dock.topLevelChanged):
            moved.connect(lambda _: self._retab.start())
        self._docks[kind] = dock
        self._shares.add(dock)
        if len(self._docks) == len(PANES):
            self._builder.stop()
            self.built.emit()

    def _key(self, offered: set[type[Pane]]) -> str:
        """Return the name under which the current workspace is remembered, with these panes.

        Each default layout has its own name, so methods with different plots are remembered apart.
        So are releases with different panes, since an older layout has no place for a new pane.
        """
        if self.workspace is None:
            return ""
        stacks = stacks_of(self.workspace.arrange(offered.__contains__))
        titles = [[pane.title for pane in stack.panes] for stack in stacks]
        return f"layouts/{self.workspace.name}-{zlib.crc32(repr(titles).encode()):x}"

    def _restore(self) -> None:
        """Dock the workspace's panes as the user left them, or else in their default places."""
        self._arrange()
        key = self._key(self._offered)
        state = self._models.preferences.value(f"{key}/docks")
        shares = self._models.preferences.value(f"{key}/shares")
        if self.workspace and isinstance(state, QByteArray) and self._take_state(state):
            self._shares.apply(shares if isinstance(shares, dict) else None)

    def _take_state(self, state: QByteArray) -> bool:
        """Restore saved docks. Layout is suspended, or Qt would grow the window to fit them all."""
        layout = self._window.layout()
        assert layout is not None
        layout.setEnabled(False)
        is_taken = self._window.restoreState(state)
        self._show_open()
        layout.setEnabled(True)
        layout.invalidate()
        return is_taken

    def _suitable_panes(self) -> set[type[Pane]]:
        """Return the panes that suit the settings, either now or at the run's start."""
        lab = self._models.lab
        is_on: dict[str, bool] = {}
        for experiment in (lab.draft.experiment, *([lab.file.experiment] if lab.file else [])):
            unused = experiment.unused
            for key, value in experiment.settings.items():
                is_on[key] = is_on.get(key, False) or (bool(value) and key not in unused)
        return {kind for kind in PANES if kind.suits(lab.features, is_on)}

    def _arrange(self) -> None:
        """Dock the workspace's panes in their default places."""
        window = self._window
        self._shares.unmaximised = None
        for dock in self.docks.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        window.centralWidget().setVisible(self.workspace is None)  # type: ignore[union-attr]
        if self.workspace is None:
            return
        whole = self.workspace.arrange(self.is_offered)
        window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self._head(whole))
        self._split(whole)
        for stack in stacks_of(whole):
            for kind in stack.panes[1:]:
                window.tabifyDockWidget(self._head(stack), self.docks[kind])
        self._show_open()
        window.layout().activate()  # type: ignore[union-attr]
        for stack in stacks_of(whole):
            for kind in filter(self.is_open, reversed(stack.panes)):
                self.docks[kind].raise_()
        self._shares.apply(planned_shares(whole, self.is_open))

    def _head(self, part: Split | Stack) -> Dock:
        return self.docks[next(stacks_of(part)).panes[0]]

    def _split(self, split: Split) -> None:
        for first, second in pairwise(split.parts):
            self._window.splitDockWidget(self._head(first), self._head(second), split.direction)
        for part in split.parts:
            if isinstance(part, Split):
                self._split(part)

    def _follow_settings(self) -> None:
        if (offered := self._suitable_panes()) == self._offered:
            return
        self.unmaximise()
        is_rearranged = self._key(offered) != self._key(self._offered)
        self.remember()
        self._offered = offered
        if is_rearranged:
            self._restore()
        elif self.workspace:
            self._show_open()

    def _show_open(self) -> None:
        # Showing comes first, so that no stack is empty for a moment and loses its size.
        for kind in sorted(self.docks, key=lambda kind: not self.is_open(kind)):
            self.docks[kind].setVisible(self.is_open(kind))
        self._retab.start()

    def _show_tabs(self) -> None:
        """Give each dock its stack's tabs. Without tabs, the deepest stack gets the More menu."""
        if self.workspace is None:
            return
        docks = [self.docks[kind] for kind in self.workspace.panes]
        docks = [dock for dock in docks if not dock.isHidden()]
        stacks = {}
        for dock in docks:
            stacked = [dock, *self._window.tabifiedDockWidgets(dock)]
            stacks[dock] = [each for each in docks if each in stacked]
        has_tabs = self.workspace.has_tabs
        deepest = max(stacks.values(), key=len, default=[])
        hidden = [dock for dock in docks if not dock.pane.is_shown]
        for dock, stack in stacks.items():
            dock.show_tabs(stack if has_tabs else [dock])
            dock.offer_more(hidden if dock in deepest and not has_tabs else [])

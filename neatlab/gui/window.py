"""The main window, which only assembles the models, the bars and the panes."""

from pathlib import Path

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QMainWindow

from neatlab.gui.bars.menus import Menus
from neatlab.gui.bars.status_bar import StatusBar
from neatlab.gui.bars.toolbar import Toolbar
from neatlab.gui.commands.commands import Commands
from neatlab.gui.gallery.gallery import Gallery
from neatlab.gui.models.models import Models
from neatlab.gui.models.theme import RESOURCES
from neatlab.gui.panes.champion import ChampionPane
from neatlab.gui.panes.what_if import WhatIfPane
from neatlab.gui.widgets import dialogs
from neatlab.gui.workspaces.catalogue import EVOLVE
from neatlab.gui.workspaces.layout import DockLayout


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("neatlab")
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setContentsMargins(6, 0, 6, 0)
        self.models = models = Models(self)
        self.panes = DockLayout(self, models)
        self.commands = Commands(self, models, self.panes)
        self.menus = Menus(self, models, self.commands, self.panes)
        self.toolbar = Toolbar(models, self.menus, self.panes)
        self.gallery = Gallery(models, self.commands)
        self.setCentralWidget(self.gallery)
        self.status = StatusBar(models, self.commands)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        models.failed.connect(self.commands.report_failure)
        models.lab.unsaved.connect(self.commands.offer_retry)
        models.library.opening.connect(self.commands.open)
        models.library.forking.connect(self.commands.fork)
        self.panes.built.connect(self._connect_panes)
        self.panes.entered.connect(
            lambda: models.stage.set_evolving(self.panes.workspace is EVOLVE)
        )
        models.study.watching.connect(self.commands.watch)
        models.study.replaying.connect(self.commands.start_run_of)
        models.selection.saving.connect(self.commands.saving.save_shown)
        for contest in models.stage.contests.values():
            contest.adding.connect(lambda: self.commands.racing.choose_files(is_added=True))
        models.what_if.wanted.connect(self._show_what_if)
        geometry = models.preferences.value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(1366, 768)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.panes.fit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        self.commands.open_all([Path(file) for file in files])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.models.lab.is_unsaved:
            event.ignore()
            question = "The last generations could not be saved. Quit without them?"
            dialogs.ask(self, question, "Quit", self.quit_unasked)
            return
        self.panes.remember()
        self.models.preferences.setValue("geometry", self.saveGeometry())
        self.models.close()

    def _connect_panes(self) -> None:
        self.panes.pane(ChampionPane).evolving.connect(self.commands.evolve_shown)

    def quit_unasked(self) -> None:
        self.models.lab.close()
        self.close()

    def _show_what_if(self) -> None:
        if not self.models.what_if.is_open:
            self.panes.set_open(WhatIfPane)

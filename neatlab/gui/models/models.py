"""Creates and closes all the models that the panes show."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from neatlab.core.files import home
from neatlab.gui.models.background import BackgroundQueue
from neatlab.gui.models.births import Births
from neatlab.gui.models.champion_grid import ChampionGrid
from neatlab.gui.models.code_watcher import CodeWatcher
from neatlab.gui.models.compiler import Compiler
from neatlab.gui.models.exploration import Exploration
from neatlab.gui.models.film import Film
from neatlab.gui.models.job import Job
from neatlab.gui.models.lab import Lab
from neatlab.gui.models.library import Library
from neatlab.gui.models.picking import Picking
from neatlab.gui.models.playback import Playback
from neatlab.gui.models.recent import Recent
from neatlab.gui.models.seats import Seats
from neatlab.gui.models.selection import Selection
from neatlab.gui.models.stage import StageModel
from neatlab.gui.models.study_model import StudyModel
from neatlab.gui.models.theme import Theme
from neatlab.gui.models.timeline import Timeline
from neatlab.gui.models.what_if import WhatIf
from neatlab.gui.models.yours import Yours
from neatlab.runs.warmup import FIRST_PRESET
from neatlab.storage.presets import load_preset


class Models(QObject):
    failed = Signal(str)  # a message for a dialog
    noted = Signal(str)  # a word for the status bar
    code_loaded = Signal()  # the replays must be loaded again
    closing = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.preferences = QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat, self)
        self.recent = Recent(self.preferences)
        is_large = bool(self.preferences.value("larger_text", False, bool))
        self.theme = Theme(window, str(self.preferences.value("theme", "system")), is_large)
        self.code_watcher = CodeWatcher(self)
        first = load_preset(FIRST_PRESET)
        self.compiler = Compiler(self, first)
        self.background = BackgroundQueue(self)
        self.lab = Lab(self, first, self.compiler.ready, self.background)
        self.selection = Selection(self, self.lab)
        self.playback = Playback(self, self.lab, self.selection)
        self.timeline = Timeline(self, self.lab)
        self.yours = Yours(self)
        self.stage = StageModel(
            self, self.lab, self.selection, self.playback, self.timeline, self.yours, self.new_job()
        )
        self.seats = Seats(self, self.lab, self.selection, self.playback, self.stage)
        self.champion_grid = ChampionGrid(self, self.lab, self.new_job())
        self.exploration = Exploration(self, self.lab, self.selection)
        self.library = Library(self, self.lab)
        self.job = self.new_job()  # for the menus' slow commands
        self.film = Film(self, self.new_job())
        self.what_if = WhatIf(self, self.selection, self.new_job())
        self.study = StudyModel(self, self.lab, self.new_job(), self.recent)
        self.births = Births(self, self.lab, self.selection, self.new_job())
        self.picking = Picking(self, self.lab, self.selection)
        self.closing.connect(self.picking.close)
        self.picking.failed.connect(self.failed)
        self.background.failed.connect(self.failed)
        self.lab.began.connect(self.recent.add)
        self.lab.failed.connect(self.failed)
        self.yours.failed.connect(self.failed)
        self.code_loaded.connect(self.playback.reload)
        self.code_loaded.connect(self.stage.reload)
        self.code_loaded.connect(self.champion_grid.forget)

    def new_job(self) -> Job:
        job = Job(self, self.lab)
        job.failed.connect(self.failed)
        self.closing.connect(job.close)
        return job

    def save(self, path: Path, write: Callable[[], object]) -> None:
        """Call `write` in the background, and then announce that `path` is saved."""

        def note(_: object) -> None:
            self.noted.emit(f"Saved {path}")
            if path.suffix.lower() in (".json", ".toml"):  # the exports that open here again
                self.recent.add(path)

        self.background.submit(write, note)

    def close(self) -> None:
        self.lab.stop()
        self.closing.emit()
        self.playback.close()
        self.lab.close()
        self.lab.executors.close()
        self.stage.close()
        self.background.close()
        self.compiler.close()
        self.preferences.setValue("theme", self.theme.choice)
        self.preferences.setValue("larger_text", self.theme.has_large_text)
        self.preferences.sync()

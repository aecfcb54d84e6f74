"""Makes a film or a GIF, while the window and the run go on."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from neatlab.gui.models.job import Job, JobContext


class Film(QObject):
    """Holds a job of its own for films, so that no other command cancels one."""

    finished = Signal(Path)

    def __init__(self, parent: QObject, job: Job) -> None:
        super().__init__(parent)
        self.job = job

    def start(self, write: Callable[[Path, JobContext], None], path: Path) -> None:
        self.job.start(partial(write, path), lambda _: self.finished.emit(path))

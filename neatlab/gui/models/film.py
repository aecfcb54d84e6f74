"""Makes a film of the open run, while the window and the run go on."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from neatlab.exchange.film.saving import save_film
from neatlab.gui.models.job import Job, JobContext
from neatlab.gui.models.lab import Lab


class Film(QObject):
    """It has a job of its own, so that no other command cancels it."""

    finished = Signal(Path)

    def __init__(self, parent: QObject, lab: Lab, job: Job) -> None:
        super().__init__(parent)
        self._lab = lab
        self.job = job

    def of_open_run(self, is_dark: bool) -> Callable[[Path], None]:
        """Return a function that starts the film of the run that is open now."""
        lab = self._lab
        assert lab.champion is not None
        saved = lab.file_when_saved()
        code = lab.code.bind(lab.champion).task.code

        def start(path: Path) -> None:
            def make(context: JobContext) -> None:
                save_film(saved(), path, code, context.stop, context.report, is_dark)

            self.job.start(make, lambda _: self.finished.emit(path))

        return start

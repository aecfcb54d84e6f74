"""The part of the status bar that shows a film's progress, and then offers to play it."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from neatlab.gui.models.film import Film
from neatlab.gui.widgets.job_bar import JobBar
from neatlab.gui.widgets.plain import button, label, row, tip


class FilmBar(QWidget):
    def __init__(self, film: Film) -> None:
        super().__init__()
        self._film = film
        self._url = QUrl()
        self._doing = label("Making the film")
        self.progress = JobBar(film.job)
        self.progress.bar.setFixedWidth(160)
        self.play = button("Play the film", self._play)
        self.play.setProperty("role", "offer")
        self.setLayout(row(self._doing, self.progress, self.play))
        film.job.changed.connect(self._show_job)
        film.finished.connect(self._offer)
        self._show_job()

    def _show_job(self) -> None:
        self._doing.setVisible(self._film.job.is_busy)
        self.play.hide()

    def _offer(self, path: Path) -> None:
        self._url = QUrl.fromLocalFile(path.absolute())
        self.play.setToolTip(tip(str(path)))
        self.play.show()

    def _play(self) -> None:
        QDesktopServices.openUrl(self._url)
        self.play.hide()

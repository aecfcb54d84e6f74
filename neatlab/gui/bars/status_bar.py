"""The status bar, which sums up the state of the run in one line."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStatusBar

from neatlab.engine.history.summary import STOP_REASONS
from neatlab.gui import wording
from neatlab.gui.bars.film_bar import FilmBar
from neatlab.gui.commands.commands import Commands
from neatlab.gui.models.models import Models
from neatlab.gui.models.open_run import Status
from neatlab.gui.widgets.job_bar import JobBar
from neatlab.gui.widgets.plain import button, eliding_label, label, tip

COLOURS = {Status.RUNNING: "green", Status.PAUSED: "orange", Status.FOLLOWING: "blue"}
RATE_GENERATIONS = 10
NOTE_MILLISECONDS = 6000


class StatusBar(QStatusBar):
    def __init__(self, models: Models, commands: Commands) -> None:
        super().__init__(sizeGripEnabled=False)
        self._models = models
        self._lab = models.lab
        self._dot = label("●")
        self.line = eliding_label()
        self.note = label(role="strong")
        self.reload = button("", commands.reload_code)
        self.reload.setProperty("role", "offer")
        self.addWidget(self._dot)
        self.addWidget(self.line, 1)
        self.addPermanentWidget(self.note)
        self.addPermanentWidget(self.reload)
        models.code_watcher.changed.connect(self._offer_reload)
        self._offer_reload()
        self.progress = JobBar(models.job)
        self.addPermanentWidget(self.progress)
        self.film = FilmBar(models.film)
        self.addPermanentWidget(self.film)
        self._fade = QTimer(self, singleShot=True, interval=NOTE_MILLISECONDS)
        self._fade.timeout.connect(self.note.clear)
        self._clock = QTimer(self, interval=500)
        self._clock.start()
        self._lab.replaced.connect(self.film.play.hide)  # that film was of another run
        models.noted.connect(self._show_note)
        models.film.finished.connect(lambda path: self._show_note(f"Saved {path}"))
        for signal in (self._lab.changed, self._lab.advanced, self._clock.timeout):
            signal.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        colour = self._models.theme.colour(COLOURS.get(self._lab.status, "faint"))
        if self._dot.styleSheet() != (style := f"color: {colour.name()}"):
            self._dot.setStyleSheet(style)
        parts = [*self._parts(), self._lab.notice]
        self.line.setText("  ·  ".join(part for part in parts if part))
        self.line.setToolTip(tip(self._lab.notice) if self._lab.notice else "")

    def _parts(self) -> list[str]:
        lab = self._lab
        history = self._lab.history
        reason = "" if lab.message == STOP_REASONS["stopped"] else lab.message.removesuffix(".")
        parts = ["Testing the champion" if lab.is_testing else lab.status.value, reason]
        if lab.is_followed:
            parts = [f"Following {lab.writer}"]
        if lab.is_compiling or not self._models.compiler.ready.is_set():
            return [*parts, "Compiling the engine. This happens once."]
        if self._models.picking.is_waiting:
            return ["Waiting for your click", f"generation {len(history):,}"]
        if history.last is None:
            return [*parts, "starting…" if lab.is_advancing else ""]
        last = history.last.generation
        statistics = history.last.statistics
        parts.append(f"generation {last:,}")
        if "species" in statistics:
            parts.append(f"{statistics['species']:g} species")
        parts.append(f"{wording.compact(statistics['env_steps'])} steps")
        if lab.is_advancing and (before := max(last - RATE_GENERATIONS, 0)) < last:
            steps, seconds = (
                statistics[n] - history.value(n, before) for n in ("env_steps", "seconds")
            )
            parts.append(f"{wording.compact(steps / max(seconds, 1e-9))} steps/s")
        if lab.file is not None and (lab.is_unsaved or not lab.is_advancing):
            parts.append("not saved" if lab.is_unsaved else f"saved in {lab.file.path.name}")
        return parts

    def _offer_reload(self) -> None:
        saved = self._models.code_watcher.saved
        self.reload.setText(
            f"{saved.name} has changed. Reload it".replace("&", "&&") if saved else ""
        )
        self.reload.setVisible(saved is not None)

    def _show_note(self, text: str) -> None:
        self.note.setText(text if len(text) < 70 else f"{text[:25]}…{text[-44:]}")
        self._fade.start()

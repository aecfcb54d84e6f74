"""The behaviours that the run has reached, up to the selected generation or else the newest."""

from PySide6.QtCore import QObject, QTimer, Signal

from neatlab.gui.models.lab import Lab
from neatlab.gui.models.selection import Selection
from neatlab.runs.reached import Reached, read_reached
from neatlab.settings.declaration import Effect
from neatlab.tasks.scenes import Footprints

REST_MILLISECONDS = 600  # between two readings, since each makes the run save


class Exploration(QObject):
    """Reads the run's behaviours in the background when a pane asks for them."""

    changed = Signal()

    def __init__(self, parent: QObject, lab: Lab, selection: Selection) -> None:
        super().__init__(parent)
        self._lab = lab
        self._selection = selection
        self._background = lab.background
        self._reached: Reached | None = None
        self._footprints: Footprints | None = None
        self._asked: int | None = None
        self._is_reading = False
        self._rest = QTimer(self, singleShot=True, interval=REST_MILLISECONDS)
        self._rest.timeout.connect(self.changed)
        lab.replaced.connect(self._forget)

    def reached(self) -> Reached | None:
        """Return the behaviours that were read last, and start a new read if they are stale."""
        history = self._lab.history
        chosen = self._selection.generation
        wanted = len(history) - 1 if chosen is None else chosen
        may_read = not self._is_reading and (chosen is not None or not self._rest.isActive())
        has_measures = self._lab.file is not None and self._lab.file.spec.measures
        if history and has_measures and may_read and wanted != self._asked:
            self._read(wanted)
        return self._reached

    def footprints(self) -> Footprints | None:
        """Return where episodes have ended, if the selected genome's picture can show that."""
        is_placed = self._lab.draft.experiment.task.measures_are_place
        is_shown = is_placed and not self._selection.is_outside_generations
        return self._footprints if is_shown and self.reached() else None

    def _read(self, generation: int) -> None:
        saved = self._lab.file_when_saved()
        first = self._last_change_of_rules(generation)
        known = self._reached
        self._asked = generation
        self._is_reading = True
        self._background.submit(
            lambda: read_reached(saved(), first, generation, known),
            self._take,
            self,
            otherwise=lambda error: self._take(None),
        )

    def _take(self, reached: Reached | None) -> None:
        self._reached = reached
        self._footprints = reached.footprints() if reached else None
        self._is_reading = False
        self._rest.start()
        self.changed.emit()

    def _last_change_of_rules(self, generation: int) -> int:
        """Return the generation in which the rules last changed. Older behaviours do not count."""
        history = self._lab.history
        declared = self._lab.draft.experiment.settings.declared
        changes = [at for at, edit in history.edits if declared[edit.key].effect is Effect.RULES]
        changes += [at for at, _ in history.task_changes]
        return max((at for at in changes if at <= generation), default=0)

    def _forget(self) -> None:
        self._background.drop(self)
        self._reached = self._footprints = self._asked = None
        self._is_reading = False
        self.changed.emit()

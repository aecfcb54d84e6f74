"""What the user has made: drawings and loaded tasks. Each change is saved at once."""

from collections.abc import Callable
from itertools import count
from typing import Any

from PIL import Image
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from neatlab.core.errors import FileError
from neatlab.engine.experiment import Experiment
from neatlab.gui.models.render_process import RenderProcess
from neatlab.storage.creations import Creation, list_creations, remove_creation, save_creation
from neatlab.tasks.scenes import Canvas
from neatlab.tasks.task import Task

PICTURE_SIZE = 320, 200


class Yours(QObject):
    changed = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.creations = list_creations()
        self._unpictured: set[str] = set()  # the ids of those whose pictures are out of date

    def reload(self) -> None:
        """Read the folder again, since another window may have added to it."""
        self.creations = list_creations()
        self.changed.emit()

    def holding(self, task: Task[Any]) -> Creation | None:
        return next((each for each in self.creations if each.holds(task)), None)

    def free_name(self, noun: str) -> str:
        taken = {each.name for each in self.creations}
        return next(name for n in count(1) if (name := f"{noun.capitalize()} {n}") not in taken)

    def keep(self, creation: Creation) -> None:
        """Save a new creation or a new version of one, which is pictured when it next plays."""
        self._unpictured.add(creation.id)
        try:
            save_creation(creation)
        except FileError as error:
            self.failed.emit(
                f"{creation.name} could not be kept under Yours. To keep it elsewhere, save the "
                f"settings as a preset.\n\n{error}"
            )
        self.reload()

    def keep_code(self, experiment: Experiment) -> None:
        """Keep an experiment's task if loaded code defines it. Drop any that the code has lost."""
        if (code := experiment.code) is None:
            return
        imports = [each.name for each in code.imports]
        for creation in self.creations:
            if creation.imports == imports and not code.offer(creation.task):
                self.remove(creation)
        title = experiment.task.title
        self.keep(
            self.holding(experiment.task) or Creation(name=title, task=title, imports=imports)
        )

    def rename(self, creation: Creation, name: str) -> None:
        if name := " ".join(name.split()):
            self.keep(creation.with_changes(name=name))

    def remove(self, creation: Creation) -> None:
        try:
            remove_creation(creation)
        except FileError as error:
            self.failed.emit(str(error))
        self.reload()

    def take_pictures(self, task: Task[Any], renderer: RenderProcess) -> None:
        """Picture the task's creation in both themes, if need be, from the frame just drawn."""
        creation = self.holding(task) if self._unpictured else None
        if creation is None or creation.id not in self._unpictured:
            return
        self._unpictured.remove(creation.id)
        for is_dark in (False, True):
            self._take_picture(creation, is_dark, renderer)

    def keep_pictures(self, creation: Creation, picture: Callable[[bool], QImage]) -> None:
        """Picture a creation without playing it. `picture` is told whether the theme is dark."""
        self._unpictured.discard(creation.id)
        for is_dark in (False, True):
            picture(is_dark).save(str(creation.picture_path(is_dark)))

    def _take_picture(self, creation: Creation, is_dark: bool, renderer: RenderProcess) -> None:
        def save(frame: Any) -> None:
            if creation.path.exists():
                Image.fromarray(frame.picture).save(creation.picture_path(is_dark))
                self.changed.emit()

        renderer.fetch_again(lambda _: Canvas(*PICTURE_SIZE, is_dark), save, lambda _: None)

"""Lists, renames, annotates and trashes the user's runs."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QFile, QObject, Signal

from neatlab.core.errors import FileError
from neatlab.gui.models.lab import Lab
from neatlab.storage.library import RunListing, list_runs
from neatlab.storage.ownership import is_being_written, writer_of
from neatlab.storage.run_file import RunFile


class Library(QObject):
    changed = Signal()
    outdated = Signal()
    opening = Signal(Path)
    forking = Signal(int)

    def __init__(self, parent: QObject, lab: Lab) -> None:
        super().__init__(parent)
        self._lab = lab
        self._background = lab.background
        self.entries: list[RunListing] = []
        self.opened: frozenset[Path] = frozenset()
        self._seen: object = None
        lab.changed.connect(self._check)
        lab.advanced.connect(self._check)

    def reload(self) -> None:
        self._background.submit(partial(list_runs, self.opened), self._listed, topic=self)

    def annotate(self, path: Path, **meta: str) -> None:
        is_ours = self._lab.is_active and self._lab.file is not None and self._lab.file.path == path

        def work() -> None:
            file = RunFile(path)
            if not is_ours and (writer := writer_of(file)):
                raise FileError(f"{path.name} belongs to {writer}. Wait for its end.")
            file.annotate(**meta)

        self._background.submit(work, lambda _: self.reload())

    def trash(self, paths: list[Path]) -> None:
        def work() -> None:
            for path in paths:
                if is_being_written(path):
                    raise FileError(f"{path.name} is still running. Stop it first.")
                if not QFile(str(path)).moveToTrash():
                    raise FileError(f"{path} could not be moved to the trash, and is still there.")

        self._background.submit(work, lambda _: None)
        self.reload()

    def _listed(self, found: list[RunListing]) -> None:
        self.entries = found
        self.changed.emit()
        file = self._lab.file
        if file and not self._lab.is_active and not file.path.exists():
            self._lab.choose(self._lab.draft.experiment)

    def _check(self) -> None:
        now = self._lab.file and self._lab.file.path, self._lab.status
        if now != self._seen:
            self._seen = now
            if self._lab.file:
                self.opened |= {self._lab.file.path}
            self.outdated.emit()

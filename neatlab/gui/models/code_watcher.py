"""Notices when the user saves a file of the code that was loaded last."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

LOOK_MILLISECONDS = 500


class CodeWatcher(QObject):
    """Polls the files' times, since editors that save by renaming defeat a file watcher."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.imports: list[str] = []  # what to load again
        self.saved: Path | None = None  # a file that has been saved since
        self._times: dict[Path, int | None] = {}
        self._timer = QTimer(self, interval=LOOK_MILLISECONDS)
        self._timer.timeout.connect(self._look)

    def watch(self, imports: list[str]) -> None:
        """Watch these imports in place of any others.

        Call this before reading the files, or a save in between would be missed.
        """
        self.imports = imports
        self.saved = None
        self._times = {}
        self.add_files(imports)
        self._timer.start()
        self.changed.emit()

    def add_files(self, paths: list[str]) -> None:
        self._times = {path: _time_of(path) for path in map(Path, paths)} | self._times

    def _look(self) -> None:
        for path, before in self._times.items():
            if _time_of(path) not in (before, None):
                self.saved = path
                self._timer.stop()
                self.changed.emit()
                return


def _time_of(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None

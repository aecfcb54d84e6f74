"""The files last opened or saved, remembered from one launch to the next."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings

MOST = 10


class Recent:
    def __init__(self, preferences: QSettings) -> None:
        self._preferences = preferences

    def paths(self) -> list[Path]:
        """Return the recent files that can still be read, the newest first."""
        names = str(self._preferences.value("recent", "")).splitlines()
        return [path for path in map(Path, names) if os.access(path, os.R_OK)]

    def add(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.resolve(), *self.paths()]))[:MOST]
        self._preferences.setValue("recent", "\n".join(map(str, paths)))

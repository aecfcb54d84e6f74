"""The list of the newest runs and files, beside the gallery."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.widgets.plain import tip

MOST_RUNS = 5
MOST_FILES = 4
KINDS = {".json": "Saved champion", ".toml": "Preset", ".neatstudy": "Study", ".neatlab": "Run"}


class RecentList(QListWidget):
    opening = Signal(Path)

    def __init__(self, models: Models) -> None:
        super().__init__()
        self._models = models
        self.setObjectName("recent")
        self.setAccessibleName("Recent")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWordWrap(True)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.itemClicked.connect(self._open)

    def refresh(self) -> None:
        runs = [entry for entry in self._models.library.entries if entry.created][:MOST_RUNS]
        lines = {entry.path: f"{entry.name}\n{wording.run_summary(entry)}" for entry in runs}
        files = [path for path in self._models.recent.paths() if path not in lines][:MOST_FILES]
        lines |= {path: f"{path.name}\n{KINDS.get(path.suffix.lower(), 'File')}" for path in files}
        self.clear()
        for path, text in lines.items():
            item = QListWidgetItem(text, self)
            item.setData(Qt.ItemDataRole.UserRole, str(path))
            item.setToolTip(tip(str(path)))

    def _open(self, item: QListWidgetItem) -> None:
        self.opening.emit(Path(item.data(Qt.ItemDataRole.UserRole)))

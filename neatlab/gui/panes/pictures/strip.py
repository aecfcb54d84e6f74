"""The strip of the pictures that the user has picked so far, one for each generation."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from neatlab.gui.models.models import Models
from neatlab.gui.widgets.screen import image_of
from neatlab.storage.run_file import RunFile
from neatlab.tasks.patterns.painting import paint

SIDE = 52
MOST_AT_ONCE = 20  # a long run's pictures come in batches, the newest first


class PickStrip(QListWidget):
    """Lists the picks. The last item stands for the generation that has no pick yet."""

    def __init__(self, models: Models) -> None:
        super().__init__()
        self.setObjectName("picks")
        self.setAccessibleName("Your picks, by generation")
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setIconSize(QSize(SIDE, SIDE))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setFixedHeight(SIDE + 22)  # with room for the scroll bar
        self._models = models
        self._unpainted: list[int] = []
        models.lab.replaced.connect(self._forget)
        self.currentRowChanged.connect(models.picking.go_to)

    def refresh(self, shown: int) -> None:
        """Add any new picks, and mark the generation that is `shown`."""
        count = len(self._models.lab.history)
        self.blockSignals(True)
        if not self.count():
            self.insertItem(0, _item("Next", "Go on from your last pick"))
        if added := range(self.count() - 1, count):
            for generation in added:
                self.insertItem(generation, _item("", f"Go back to generation {generation}"))
            self._unpainted += added
            self._paint_some()
        self.item(count).setHidden(not count)  # before the first pick, there is nowhere to go
        self.setCurrentRow(min(shown, count))
        if added:
            self.scrollToItem(self.currentItem())
        self.blockSignals(False)

    def _paint_some(self) -> None:
        lab, generations = self._models.lab, self._unpainted[-MOST_AT_ONCE:]
        rows = [lab.history.featured_at(generation)[0].copy() for generation in generations]

        def show(pictures: list[np.ndarray]) -> None:
            for generation, picture in zip(generations, pictures, strict=True):
                icon, pixmap = QIcon(), QPixmap(image_of(picture))
                for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):  # or Qt would tint it
                    icon.addPixmap(pixmap, mode)
                self.item(generation).setIcon(icon)
                self._unpainted.remove(generation)
            self._paint_some()

        if rows:
            work = partial(_pictures_of, lab.file_when_saved(), rows)
            self._models.background.submit(work, show, topic=self)

    def _forget(self) -> None:
        self._models.background.drop(self)
        self._unpainted = []
        with QSignalBlocker(self):
            self.clear()


def _item(text: str, help: str) -> QListWidgetItem:
    item = QListWidgetItem(text)
    item.setToolTip(help)
    item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
    item.setSizeHint(QSize(SIDE + 10, SIDE + 10))
    return item


def _pictures_of(saved: Callable[[], RunFile], rows: list[np.void]) -> list[np.ndarray]:
    file = saved()
    return [paint(file.agent_of_row(row).network, 2 * SIDE) for row in rows]

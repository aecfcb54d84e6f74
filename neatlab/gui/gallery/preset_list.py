"""The list of the presets that have no card, under More games."""

import math
from collections.abc import Container
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from neatlab.gui.commands.commands import Commands
from neatlab.gui.widgets.plain import tip
from neatlab.storage.preset_folders import built_in_presets, saved_presets
from neatlab.storage.presets import load_preset

PUBLISHED = "paper-"  # these presets have a menu of their own
COLUMNS, GAP = 4, 14  # the gap is the right margin of a tile in the theme
CHOOSE = Qt.ItemDataRole.UserRole


class PresetList(QListWidget):
    """Lists the other built-in presets, and then those that the user has saved."""

    def __init__(self, commands: Commands, with_cards: Container[str]) -> None:
        super().__init__()
        self._commands = commands
        self._with_cards = with_cards
        self.setObjectName("presets")
        self.setAccessibleName("Other presets")
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.itemClicked.connect(lambda item: item.data(CHOOSE)())
        self.itemDoubleClicked.connect(lambda _: commands.start_chosen())

    def showEvent(self, event: QShowEvent) -> None:
        self.clear()
        for name in built_in_presets():
            if not name.startswith(PUBLISHED) and name not in self._with_cards:
                preset = load_preset(name)
                choose = partial(self._commands.choose_preset, preset)
                self._add(preset.label, preset.description, choose)
        for path in saved_presets():
            self._add(path.stem, str(path), partial(self._commands.open, path))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _add(self, text: str, help: str, choose: partial[None]) -> None:
        item = QListWidgetItem(text, self)
        item.setToolTip(tip(help))
        item.setData(CHOOSE, choose)

    def _fit(self) -> None:
        """Line the tiles up with the cards above them, unless a scroll bar needs the room."""
        height = round(2.6 * self.fontMetrics().height())
        scrolls = math.ceil(self.count() / COLUMNS) * height > self.height()
        bar = self.verticalScrollBar().sizeHint().width()
        self.setViewportMargins(0, 0, 0 if scrolls else -GAP - 2 * bar, 0)
        size = QSize((self.width() + (-bar - 1 if scrolls else GAP)) // COLUMNS, height)
        for place in range(self.count()):
            self.item(place).setSizeHint(size)

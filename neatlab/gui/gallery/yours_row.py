"""The gallery's row of what the user has made, after the cards that begin a new drawing."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QMenu, QPushButton, QScrollArea

from neatlab.gui import wording
from neatlab.gui.commands.making import MakingCommands, edit_text
from neatlab.gui.models.models import Models
from neatlab.gui.widgets.plain import STRETCH, button, container, label, offer_menu, row, tip
from neatlab.storage.creations import Creation
from neatlab.storage.library import RunListing

DRAWINGS = {"creature": "Draw a creature", "race": "Draw a track", "maze": "Draw a maze"}
THUMBNAIL = QSize(67, 42)
CARD_HEIGHT, SCROLL_BAR = 54, 10
LONGEST_LINE = 170  # pixels

MOST_RUNS = 8  # in a card's menu


class YoursRow(QScrollArea):
    """A row of cards that scrolls sideways once it is full, so the gallery stays one screen."""

    def __init__(self, models: Models, making: MakingCommands) -> None:
        super().__init__(widgetResizable=True)
        self._models = models
        self._making = making
        self.drawings = {
            preset: button(f" {text}", partial(making.draw, preset))
            for preset, text in DRAWINGS.items()
        }
        for card in self.drawings.values():
            card.setProperty("role", "blank")
            card.setFixedHeight(CARD_HEIGHT)
            card.setIconSize(QSize(20, 20))
            card.setCursor(Qt.CursorShape.PointingHandCursor)
            models.theme.set_icon(card, "draw", "blue")
        self.cards: list[QPushButton] = []
        self._creations: list[Creation] = []  # of those cards
        self._row = row(label("Yours", "strong"), *self.drawings.values(), STRETCH, spacing=12)
        self._row.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setWidget(container(self._row))
        self.setFixedHeight(CARD_HEIGHT + SCROLL_BAR)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for signal in (models.yours.changed, models.theme.changed, models.lab.draft.replaced):
            signal.connect(self._refresh)
        models.library.changed.connect(self._label_cards)

    def _refresh(self) -> None:
        if not self.isVisible():  # the gallery reloads the creations whenever it is shown
            return
        for card in self.cards:
            card.hide()
            card.deleteLater()
        chosen = self._models.yours.holding(self._models.lab.draft.experiment.task)
        self._creations = self._models.yours.creations
        self.cards = [self._card(each, each is chosen) for each in self._creations]
        self._label_cards()
        for card in self.cards:
            self._row.insertWidget(self._row.count() - 1, card)

    def _label_cards(self) -> None:
        elided = self.fontMetrics().elidedText
        for card, creation in zip(self.cards, self._creations, strict=True):
            lines = creation.name, _second_line(creation, self._runs_of(creation))
            short = (elided(line, Qt.TextElideMode.ElideRight, LONGEST_LINE) for line in lines)
            card.setText("\n".join(f" {line}" for line in short).replace("&", "&&"))
            loads = (f"A click loads {name}" for name in creation.imports)
            card.setToolTip(tip("\n".join([*lines, *loads, "Right-click for its runs, and more."])))

    def _card(self, creation: Creation, is_chosen: bool) -> QPushButton:
        theme = self._models.theme
        card = button("", partial(self._making.open, creation))
        card.setProperty("role", "chosen" if is_chosen else "made")
        card.setFixedHeight(CARD_HEIGHT)
        card.setCursor(Qt.CursorShape.PointingHandCursor)
        picture = QPixmap(str(creation.picture_path(theme.palette.is_dark)))
        blank = theme.icon("language-python" if creation.imports else "draw", "muted")
        card.setIcon(QIcon(blank.pixmap(24) if picture.isNull() else picture))
        card.setIconSize(THUMBNAIL)
        offer_menu(card, partial(self._fill_menu, creation))
        return card

    def _runs_of(self, creation: Creation) -> list[RunListing]:
        """Return a creation's runs, the last first. Older ones belong to a removed namesake."""
        return [
            run
            for run in self._models.library.entries
            if run.created and run.experiment and creation.has_run(run.experiment)
            if creation.imports or run.created.timestamp() >= int(creation.made)
        ]

    def _fill_menu(self, creation: Creation, menu: QMenu, position: QPoint) -> None:
        for run in self._runs_of(creation)[:MOST_RUNS]:
            text = f"Open {run.name}: {wording.run_summary(run)}".replace("&", "&&")
            menu.addAction(text, partial(self._models.library.opening.emit, run.path))
        menu.addSeparator()
        if creation.imports and Path(creation.imports[0]).is_file():  # and not a package
            menu.addAction("Edit its code", partial(edit_text, Path(creation.imports[0])))
        menu.addAction("Rename…", partial(self._making.rename, creation))
        menu.addAction("Remove…", partial(self._making.remove, creation))


def _second_line(creation: Creation, runs: list[RunListing]) -> str:
    if not runs:
        return f"Load {Path(creation.imports[0]).name}" if creation.imports else "No runs yet"
    count, score = wording.counted(len(runs), "run"), wording.listed_score(runs[0])
    return f"{count} · {'last ' * (len(runs) > 1)}{score}" if score else count

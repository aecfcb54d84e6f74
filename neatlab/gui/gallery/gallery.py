"""The gallery of tasks, with the choice of method and the recent files."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QMenu, QPushButton, QSizePolicy, QStackedWidget

from neatlab.algorithms.algorithm import Feature
from neatlab.algorithms.registry import ALGORITHMS
from neatlab.gui import wording
from neatlab.gui.commands.commands import Commands
from neatlab.gui.gallery.card import Card
from neatlab.gui.gallery.entries import ENTRIES, METHODS
from neatlab.gui.gallery.hover_preview import HoverPreview
from neatlab.gui.gallery.preset_list import COLUMNS, GAP, PUBLISHED, PresetList
from neatlab.gui.gallery.recent_list import RecentList
from neatlab.gui.gallery.yours_row import YoursRow
from neatlab.gui.models.models import Models
from neatlab.gui.widgets.plain import (
    Grow,
    button,
    column,
    container,
    eliding_label,
    label,
    row,
    tip,
)
from neatlab.gui.widgets.segments import Segments
from neatlab.storage.preset_folders import built_in_presets
from neatlab.storage.presets import load_preset

ROWS = 2
MORE, BACK = "More games", "Back"
RECENT_WIDTH = 230
NO_MEASURES = (
    "This task reports no behaviour to make a map of. Set its Behaviour under All settings."
)
BY_EYE = "Here you are the method: the pictures that you click are the parents."
INVITATION = "Pick a game and press Start. Point at one to see a trained champion play."


class Gallery(QFrame):
    def __init__(self, models: Models, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("gallery")
        self._models = models
        self._commands = commands
        self._draft = models.lab.draft
        self._methods = {wording.capitalised(ALGORITHMS[name].title): name for name in METHODS}
        self._making = commands.making
        self.methods = Segments(self._methods)
        self.methods.clicked.connect(self._choose_method)
        self.chosen = eliding_label("muted")
        self.chosen.setWordWrap(True)
        self.chosen.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.cards = {entry.preset: Card(entry, models.theme) for entry in ENTRIES}
        self.presets = PresetList(commands, self.cards)
        self.pages = QStackedWidget()
        self.yours = YoursRow(models, commands.making)
        self.recent = RecentList(models)
        self.recent.opening.connect(commands.open)
        self._side = container(column(label("Recent", "strong"), self.recent))
        self.hover = HoverPreview(self, models)
        self._lay_out()
        self._draft.replaced.connect(self._refresh)
        self._draft.changed.connect(self._refresh)
        models.yours.changed.connect(self._refresh)
        models.library.changed.connect(self._list_recent)
        models.library.outdated.connect(self._reload_runs)
        models.closing.connect(self.hover.stop)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._models.library.reload()
        self._models.yours.reload()

    def hideEvent(self, event: QHideEvent) -> None:
        self.hover.stop()

    def _reload_runs(self) -> None:
        if self.isVisible():
            self._models.library.reload()

    def _lay_out(self) -> None:
        cards = list(self.cards.values())
        self.pages.addWidget(container(self._grid(cards[: COLUMNS * ROWS])))
        second = self._grid(further := cards[COLUMNS * ROWS :])
        second.addWidget(self.presets, math.ceil(len(further) / COLUMNS), 0, -1, COLUMNS)
        self.presets.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.pages.addWidget(container(second))
        invitation = label(INVITATION, "muted")
        invitation.setWordWrap(True)  # with larger text, the methods need its room
        heading = column(label("What shall we evolve?", "title"), invitation, spacing=2)
        top = row(Grow(heading), label("Method", "muted"), self.methods)
        under = row(Grow(self.chosen), *self._buttons(), spacing=8)
        middle = row(self.pages, self._side, spacing=GAP)
        layout = column(top, Grow(middle), under, self.yours, spacing=12)
        layout.setContentsMargins(24, 12, 24, 2)
        self.setLayout(layout)
        self._side.hide()

    def _grid(self, cards: list[Card]) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(GAP)
        for place, card in enumerate(cards):
            card.clicked.connect(partial(self._choose_card, card))
            card.double_clicked.connect(self._commands.start_chosen)
            card.hovered.connect(partial(self.hover.follow, card))
            grid.addWidget(card, *divmod(place, COLUMNS))
        for place in range(COLUMNS):
            grid.setColumnStretch(place, 1)
        for place in range(ROWS):
            grid.setRowStretch(place, 1)
        return grid

    def _buttons(self) -> tuple[QPushButton, ...]:
        tasks = self._commands.tasks
        self.more = button(MORE, lambda: self.show_more(self.pages.currentIndex() == 0))
        self.environment = button("From Gymnasium…", tasks.choose_environment)
        self.own = QPushButton("Your own task")
        menu = QMenu(self.own)
        menu.addAction("Start a new game from a template…", self._making.start_new_game)
        menu.addAction("Load a Python file…", tasks.choose_code)
        self.own.setMenu(menu)
        self.published = QPushButton("Published experiments")
        published = QMenu(self.published, toolTipsVisible=True)
        published.aboutToShow.connect(partial(self._list_published, published))
        self.published.setMenu(published)
        buttons = self.environment, self.own, self.published, self.more
        for wide in buttons:
            wide.setProperty("role", "wide")
        self.show_more(False)
        return buttons

    def show_more(self, is_more: bool) -> None:
        """Turn to the page of the less used tasks, or back to the first page."""
        self.more.setMinimumWidth(self.more.width() if is_more else 0)  # it stays under the mouse
        self.pages.setCurrentIndex(is_more)
        self.more.setText(BACK if is_more else MORE)
        self._models.theme.set_icon(self.more, "arrow-left" if is_more else "apps", "blue")

    def _list_published(self, menu: QMenu) -> None:
        menu.clear()
        for name in built_in_presets():
            if name.startswith(PUBLISHED):
                preset = load_preset(name)
                action = menu.addAction(preset.label, partial(self._commands.choose_preset, preset))
                action.setToolTip(tip(preset.description))

    def _choose_card(self, card: Card) -> None:
        """Choose a card's task, with its preset for the chosen method if it has one."""
        entry = card.entry
        preset = load_preset(entry.tuned.get(self._making.method or "", entry.preset))
        method = self._making.method or preset.algorithm_name
        self._commands.choose_preset(preset.with_algorithm(method))

    def _choose_method(self, title: str) -> None:
        self._making.method = method = self._methods[title]
        card = next((card for card in self.cards.values() if card.is_chosen), None)
        if card:
            self._choose_card(card)
        else:
            experiment = self._draft.experiment.with_algorithm(method)
            if creation := self._models.yours.holding(experiment.task):
                experiment = replace(experiment, title=creation.name)
            self._commands.choose_preset(experiment)

    def _refresh(self) -> None:
        preset = self._draft.preset
        self.methods.show_chosen(wording.capitalised(preset.algorithm_type.title))
        is_yours = preset.code or self._models.yours.holding(self._draft.experiment.task)
        self.chosen.setText(f"Chosen: {preset.label}. {'' if is_yours else preset.description}")
        self.chosen.setToolTip(tip(self.chosen.text()))
        for card in self.cards.values():
            card.is_chosen = card.entry.is_for(preset.task) and not is_yours
            card.update()
        # A map needs measures of behaviour, which a stock environment has only if it is given some.
        is_unmeasured = self._draft.experiment.settings.get("environment.measures") == ()
        is_card = any(card.is_chosen for card in self.cards.values())
        for title, name in self._methods.items():
            needs_measures = Feature.MAP in ALGORITHMS[name].features
            works = is_card or bool(preset.code) or not (needs_measures and is_unmeasured)
            why_not = BY_EYE if preset.task.is_scored_by_person else "" if works else NO_MEASURES
            self.methods.buttons[title].setEnabled(not why_not)
            self.methods.buttons[title].setToolTip(why_not)

    def _list_recent(self) -> None:
        if self.isVisible():
            self.recent.refresh()
            self._side.setFixedWidth(self._models.theme.scaled(RECENT_WIDTH))
            self._side.setVisible(self.recent.count() > 0)

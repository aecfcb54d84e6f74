"""The row of controls: preset, start, step, stop, continue, pace, seed, and the champion."""

from functools import partial

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import QAction, QRegularExpressionValidator
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolBar,
    QWidget,
)

from neatlab.gui import wording
from neatlab.gui.commands import Commands
from neatlab.gui.menus import Menus
from neatlab.gui.models.lab import Status
from neatlab.gui.models.models import Models
from neatlab.gui.widgets.plain import ignore_wheel, label, named, tip, tool_button
from neatlab.storage.presets import built_in_presets, load_preset, saved_presets
from neatlab.streams import MAX_SEED

PACES = (1.0, 2.0, 5.0, 10.0, 30.0, 0.0)


class Toolbar(QToolBar):
    def __init__(self, models: Models, commands: Commands, menus: Menus) -> None:
        super().__init__("Controls", movable=False)
        self.setObjectName("controls")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._lab = models.lab
        self._theme = models.theme
        self._commands = commands
        self.preset = named(QPushButton(), "Preset")
        self.preset.setObjectName("preset")
        self.preset.setFixedWidth(200)
        self.presets = QMenu(self.preset, toolTipsVisible=True)
        self.presets.aboutToShow.connect(self._list_presets)
        self.preset.setMenu(self.presets)
        self.addWidget(self.preset)
        self._buttons: dict[QPushButton, QAction] = {}
        self.start = self._button(menus.start, "play")
        self.start.setProperty("role", "primary")
        self.step = self._button(menus.step, "skip-next")
        self.stop = self._button(menus.stop, "stop")
        self.go_on = self._button(menus.go_on, "fast-forward")
        self.pace = named(QComboBox(), "Pace", "The most generations a second")
        self.pace.setMinimumContentsLength(7)
        self.pace.activated.connect(
            lambda: self._lab.draft.edit({"run.pace": self.pace.currentData()})
        )
        ignore_wheel(self.pace)
        self.seed = named(QLineEdit(alignment=Qt.AlignmentFlag.AlignRight), "Seed")
        self.seed.setToolTip("The same seed, settings and edits give the same run.")
        self.seed.setValidator(
            QRegularExpressionValidator(QRegularExpression(r"[0-9]{0,10}"), self)
        )
        self.seed.setFixedWidth(76)
        self.seed.textEdited.connect(self._take_seed)
        self.seed.editingFinished.connect(self.refresh)
        self.lock = tool_button("Keep this seed for new runs", self._toggle_lock)
        self._title = label(role="muted")
        self.score = label(role="score")
        self._unit = label(role="muted")
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        widget: QWidget
        for widget in (label(" Pace", "muted"), self.pace, label(" Seed", "muted"), self.seed):
            self.addWidget(widget)
        for widget in (self.lock, spacer, self._title, self.score, self._unit):
            self.addWidget(widget)
        self.save = self._button(menus.save, "content-save-outline")
        self.save.setText("Save")
        draft = self._lab.draft
        for signal in (menus.changed, draft.changed, draft.replaced):
            signal.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        lab = self._lab
        is_running = self._lab.status is Status.RUNNING
        for button, action in self._buttons.items():
            button.setEnabled(action.isEnabled())
        self.start.setText(self._buttons[self.start].iconText())
        self._theme.adorn(self.start, "pause" if is_running else "play", "card")
        name = self.fontMetrics().elidedText(
            lab.draft.preset.label, Qt.TextElideMode.ElideRight, 165
        )
        self.preset.setText("  " + name.replace("&", "&&"))
        self.preset.setToolTip(
            tip(f"{lab.draft.preset.label}\n{lab.draft.preset.description}".strip())
        )
        self._show_pace(lab.draft.value("run.pace"))
        if self.seed.text() != str(lab.seed):
            self.seed.setText(str(lab.seed))
        self.seed.setReadOnly(lab.is_active)
        lock = ("lock", "orange") if lab.is_seed_locked else ("lock-open-variant-outline", "muted")
        self._theme.adorn(self.lock, *lock)
        self._show_champion()

    def _show_pace(self, pace: float) -> None:
        if self.pace.currentData() != pace:
            self.pace.clear()
            for choice in sorted({*PACES, pace}, key=lambda choice: choice or float("inf")):
                self.pace.addItem(f"{choice:g} gen/s" if choice else "Max", choice)
            self.pace.setCurrentIndex(self.pace.findData(pace))

    def _show_champion(self) -> None:
        champion = self._lab.champion
        texts = ("", "", "")
        if champion and champion.validation:
            how = "test" if champion.test else "validation"
            score = str(champion.test or wording.number(champion.validation.mean))
            mean, sign, error = score.partition(" ± ")
            title = "Champion" if champion.spec.is_exact else f"Champion, {how}"
            texts = title, mean, f"{sign}{error} {champion.spec.unit} ".lstrip()
        for shown, text in zip((self._title, self.score, self._unit), texts, strict=True):
            shown.setText(text)

    def _button(self, action: QAction, icon: str) -> QPushButton:
        button = QPushButton(action.iconText())
        keys = action.shortcut().toString()
        button.setToolTip(f"{action.toolTip()} ({keys})" if keys else action.toolTip())
        button.clicked.connect(action.trigger)
        self._theme.adorn(button, icon)
        self._buttons[button] = action
        self.addWidget(button)
        return button

    def _list_presets(self) -> None:
        self.presets.clear()
        for old in self.presets.findChildren(QMenu):
            old.deleteLater()
        published = QMenu("Published experiments", self.presets, toolTipsVisible=True)
        for name in built_in_presets():
            preset = load_preset(name)
            menu = published if name.startswith("paper-") else self.presets
            action = menu.addAction(preset.label, partial(self._commands.choose_preset, preset))
            action.setToolTip(preset.description)
        self.presets.addMenu(published)
        self.presets.addSeparator()
        for path in saved_presets():
            self.presets.addAction(path.stem.replace("&", "&&"), partial(self._commands.open, path))

    def _take_seed(self) -> None:
        """As it is typed, since F5 starts a run without leaving the field."""
        if self.seed.text():
            self._lab.set_seed(min(int(self.seed.text()), MAX_SEED))

    def _toggle_lock(self) -> None:
        self._lab.is_seed_locked = not self._lab.is_seed_locked
        self.refresh()

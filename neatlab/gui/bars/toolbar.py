"""The row of controls: the task, the run's buttons, pace, seed, workspaces, and the champion."""

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import QAction, QRegularExpressionValidator
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton, QSizePolicy, QToolBar, QWidget

from neatlab.core.streams import MAX_SEED
from neatlab.gui import wording
from neatlab.gui.bars.menus import Menus
from neatlab.gui.models.lab import Status
from neatlab.gui.models.models import Models
from neatlab.gui.widgets.plain import (
    STRETCH,
    container,
    ignore_wheel,
    label,
    named,
    row,
    tip,
    tool_button,
)
from neatlab.gui.widgets.segments import Segments
from neatlab.gui.workspaces.catalogue import WORKSPACES
from neatlab.gui.workspaces.layout import DockLayout

PACES = (1.0, 2.0, 5.0, 20.0, 0.0)
WATCH_EACH = -1.0  # its place in the list of paces
PACE_HELP = (
    "Watch each lets every generation play on screen before the next is bred. The others limit the "
    "generations a second. No pace changes a result."
)
TASK_WIDTH = 158
MAIN_ICONS = {Status.RUNNING: ("pause", "card"), Status.FOLLOWING: ("eye-outline", "muted")}


class Toolbar(QToolBar):
    def __init__(self, models: Models, menus: Menus, layout: DockLayout) -> None:
        super().__init__("Controls", movable=False)
        self.setObjectName("controls")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._lab = models.lab
        self._theme = models.theme
        self._menus = menus
        self._layout = layout
        self._buttons: dict[QPushButton, QAction] = {}
        self.task = named(self._button(menus.gallery, "view-grid-outline"), "Task")
        self.task.setObjectName("task")
        self.task.setFixedWidth(TASK_WIDTH)
        self.start = self._button(menus.start, "play")
        self.start.setProperty("role", "primary")
        self.step = self._button(menus.step, "skip-next", has_text=False)
        self.stop = self._button(menus.stop, "stop", has_text=False)
        self.continue_run = self._button(menus.continue_run)
        self.new_run = self._button(menus.new_run)
        self.pace = named(QComboBox(), "Pace", tip(PACE_HELP))
        self.pace.setMinimumContentsLength(8)
        self.pace.activated.connect(self._take_pace)
        ignore_wheel(self.pace)
        self.seed = named(QLineEdit(alignment=Qt.AlignmentFlag.AlignRight), "Seed")
        self.seed.setToolTip("The same seed, settings and edits give the same run.")
        self.seed.setValidator(
            QRegularExpressionValidator(QRegularExpression(r"[0-9]{0,10}"), self)
        )
        self.seed.setFixedWidth(68)
        self.seed.textEdited.connect(self._take_seed)
        self.seed.editingFinished.connect(self.refresh)
        self.lock = tool_button("Keep this seed for new runs", self._toggle_lock)
        self.workspaces = Segments(WORKSPACES)
        self.workspaces.clicked.connect(lambda name: layout.enter(WORKSPACES[name]))
        for name, action in menus.workspaces.items():
            self.workspaces.buttons[name].setToolTip(_with_keys(action))
        self._title = label(role="muted")
        self.score = label(role="score")
        self._unit = label(role="muted")
        self.save = self._button(menus.save, "content-save-outline", has_text=False)
        self.addWidget(self._laid_out())
        draft = self._lab.draft
        for signal in (menus.changed, draft.changed, draft.replaced, layout.entered):
            signal.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        lab = self._lab
        for button, action in self._buttons.items():
            button.setEnabled(action.isEnabled())
        self.start.setText(self._menus.start.iconText())
        self._theme.set_icon(self.start, *MAIN_ICONS.get(lab.status, ("play", "card")))
        self.pace.setEnabled(not lab.is_followed)
        # Beside the main button stands the other way on.
        self.continue_run.setVisible(lab.can_continue and not lab.is_resumable)
        self.new_run.setVisible(self.continue_run.isHidden())
        preset = lab.draft.preset
        name = self.fontMetrics().elidedText(
            preset.label, Qt.TextElideMode.ElideRight, TASK_WIDTH - 42
        )
        self.task.setText(" " + name.replace("&", "&&"))
        self.task.setToolTip(tip(f"{preset.label}\n{preset.description}\nClick for the gallery."))
        self._show_pace(
            WATCH_EACH if lab.draft.value("run.watch_each") else lab.draft.value("run.pace")
        )
        if lab.is_followed:  # the writer keeps its own
            self.pace.setCurrentIndex(-1)
        if self.seed.text() != str(lab.seed.value):
            self.seed.setText(str(lab.seed.value))
        self.seed.setReadOnly(lab.is_active or lab.is_followed)
        lock = ("lock", "orange") if lab.seed.is_locked else ("lock-open-variant-outline", "muted")
        self._theme.set_icon(self.lock, *lock)
        workspace = self._layout.workspace
        self.workspaces.show_chosen(workspace.name if workspace else None)
        self._show_champion()

    def _laid_out(self) -> QWidget:
        """Build the row. The score takes the spare room, so that a longer one moves nothing."""
        champion = container(row(STRETCH, self._title, self.score, self._unit, spacing=5))
        champion.setMinimumWidth(1)
        champion.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for button in (self.continue_run, self.new_run):
            button.setFixedWidth(button.fontMetrics().horizontalAdvance("Continue") + 24)
        run = self.start, self.step, self.stop, self.continue_run, self.new_run
        pace = label(" Pace", "muted"), self.pace
        seed = label(" Seed", "muted"), self.seed, self.lock
        layout = row(self.task, *run, *pace, *seed, self.workspaces, champion, self.save, spacing=5)
        layout.setStretchFactor(champion, 1)
        layout.setContentsMargins(0, 2, 0, 6)
        whole = container(layout)
        whole.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        return whole

    def _show_pace(self, pace: float) -> None:
        if self.pace.currentData() != pace:
            self.pace.clear()
            names = {WATCH_EACH: "Watch each", 0.0: "Full speed"}
            for choice in sorted({WATCH_EACH, *PACES, pace}, key=lambda each: each or float("inf")):
                self.pace.addItem(names.get(choice, f"{choice:g} a second"), choice)
            self.pace.setCurrentIndex(self.pace.findData(pace))

    def _take_pace(self) -> None:
        pace = self.pace.currentData()
        self._lab.draft.edit({"run.pace": max(pace, 0), "run.watch_each": pace == WATCH_EACH})

    def _show_champion(self) -> None:
        champion = self._lab.champion
        texts = ("", "", "")
        if champion and champion.validation:
            how = "Test" if champion.test else "Validation"
            texts = "Champion" if champion.spec.is_exact else how, *wording.score_parts(champion)
        elif champion and champion.training:
            texts = "Best", *wording.score_parts(champion)
        for shown, text in zip((self._title, self.score, self._unit), texts, strict=True):
            shown.setText(text)
            shown.setToolTip("The score of the run's champion")

    def _button(self, action: QAction, icon: str = "", has_text: bool = True) -> QPushButton:
        button = named(QPushButton(action.iconText() if has_text else ""), action.iconText())
        button.setToolTip(_with_keys(action))
        button.clicked.connect(action.trigger)
        if icon:
            self._theme.set_icon(button, icon)
        self._buttons[button] = action
        return button

    def _take_seed(self) -> None:
        """Take the seed as it is typed, since F5 starts a run without leaving the field."""
        if self.seed.text():
            self._lab.set_seed(min(int(self.seed.text()), MAX_SEED))

    def _toggle_lock(self) -> None:
        self._lab.seed.is_locked = not self._lab.seed.is_locked
        self.refresh()


def _with_keys(action: QAction) -> str:
    return f"{action.toolTip()} ({action.shortcut().toString()})"

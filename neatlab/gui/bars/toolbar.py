"""The row of controls: the task, the run's buttons, the pace, the workspaces and the score."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QPushButton, QSizePolicy, QToolBar, QWidget

from neatlab.engine.agent import Agent
from neatlab.gui import wording
from neatlab.gui.bars.menus import Menus
from neatlab.gui.models.models import Models
from neatlab.gui.models.open_run import Status
from neatlab.gui.widgets.plain import (
    STRETCH,
    Grow,
    container,
    ignore_wheel,
    label,
    named,
    row,
    set_role,
    tip,
)
from neatlab.gui.widgets.segments import Segments
from neatlab.gui.workspaces.catalogue import WORKSPACES
from neatlab.gui.workspaces.layout import DockLayout


class Pace(NamedTuple):
    """The values of the settings `run.pace`, `run.watch_each` and `run.watch_first`."""

    pace: float = 0.0
    watch_each: bool = False
    watch_first: int = 0

    @property
    def name(self) -> str:
        if self.watch_each or self.watch_first:
            return "Watch each" if self.watch_each else "Slow start"
        return f"{self.pace:g} generation{'s' * (self.pace != 1)}/s" if self.pace else "Full speed"


PACES = (Pace(watch_each=True), Pace(watch_first=3), Pace(1), Pace(2), Pace(5), Pace(20), Pace())
PACE_HELP = (
    "Watch each lets every generation play on screen before the next is bred. Slow start does so "
    "for the first few, and then goes at full speed. No pace changes a result."
)
TASK_WIDTH, NARROW_TASK_WIDTH, PACE_WIDTH = 216, 170, 150
MAIN_ICONS = {Status.RUNNING: ("pause", "card"), Status.FOLLOWING: ("eye-outline", "muted")}


class Toolbar(QToolBar):
    """Shows the main actions. Each keeps its place, whatever the state of the run."""

    def __init__(self, models: Models, menus: Menus, layout: DockLayout) -> None:
        super().__init__("Controls", movable=False)
        self.setObjectName("controls")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._lab = models.lab
        self._selection = models.selection
        self._theme = models.theme
        self._menus = menus
        self._layout = layout
        self._buttons: dict[QPushButton, QAction] = {}
        self._paces: list[Pace] = []
        self.task = named(self._button(menus.gallery, "view-grid-outline"), "Task")
        self.task.setObjectName("task")
        self.start = self._button(menus.start, "play")
        self.start.setProperty("role", "primary")
        self.stop = self._button(menus.stop, "stop", has_text=False)
        self.new_run = self._button(menus.new_run)
        self.pace = named(QComboBox(), "Pace", tip(PACE_HELP))
        self._pace_label = label(" Pace", "muted")
        self.pace.activated.connect(self._take_pace)
        ignore_wheel(self.pace)
        self.workspaces = Segments(WORKSPACES)
        self.workspaces.clicked.connect(lambda name: layout.enter(WORKSPACES[name]))
        for name, action in menus.workspaces.items():
            self.workspaces.buttons[name].setToolTip(_with_keys(action))
        self.headline = label(role="muted")
        self.score = label(role="score")
        self._unit = label(role="muted")
        self.save = self._button(menus.save)
        self.share = self._button(menus.share)
        self.addWidget(self._laid_out())
        draft = self._lab.draft
        for signal in (menus.changed, draft.changed, draft.replaced, layout.entered):
            signal.connect(self.refresh)
        self._theme.resized.connect(self.refresh)
        self._selection.tested.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        lab = self._lab
        for button, action in self._buttons.items():
            button.setEnabled(action.isEnabled())
        self.start.setText(self._menus.start.iconText())
        self._theme.set_icon(self.start, *MAIN_ICONS.get(lab.status, ("play", "card")))
        has_champion = self.save.isEnabled()
        self.share.setVisible(has_champion)
        self.save.setVisible(
            has_champion and not self._theme.has_large_text
        )  # the score needs room
        workspace = self._layout.workspace
        self.workspaces.show_chosen(workspace.name if workspace else None)
        opened = self._selection.opened if workspace else None
        self._show_task(opened)
        self._show_pace()
        self._show_champion(opened or lab.champion)

    def _laid_out(self) -> QWidget:
        """Build the row. The score takes the spare room, so that a longer one moves nothing."""
        champion = container(row(STRETCH, self.headline, self.score, self._unit, spacing=5))
        champion.setMinimumWidth(1)
        champion.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        run = self.start, self.stop, self.new_run, self._pace_label, self.pace
        layout = row(self.task, *run, self.workspaces, Grow(champion), self.save, self.share)
        layout.insertSpacing(layout.indexOf(self.workspaces), 10)
        layout.setContentsMargins(0, 2, 0, 6)
        whole = container(layout)
        whole.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        return whole

    def _show_task(self, opened: Agent | None) -> None:
        preset = self._lab.draft.preset
        name, about = preset.label, preset.description
        if opened and self._selection.is_of_another_task and not self._lab.is_active:
            name, about = opened.spec.title, "The task of the champion that you have opened."
        self.task.setFixedWidth(NARROW_TASK_WIDTH if self._theme.has_large_text else TASK_WIDTH)
        room = self.task.width() - 46
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room)
        self.task.setText(" " + short.replace("&", "&&"))
        self.task.setToolTip(tip(f"{name}\n{about}\nClick for the gallery."))

    def _show_pace(self) -> None:
        now = Pace(*(self._lab.draft.value(f"run.{field}") for field in Pace._fields))
        paces = list({pace.name: pace for pace in (*PACES, now)}.values())
        if paces != self._paces:
            self._paces = paces
            self.pace.clear()
            self.pace.addItems([pace.name for pace in paces])
        widest = max(self.pace.fontMetrics().horizontalAdvance(pace.name) for pace in paces)
        self.pace.view().setMinimumWidth(widest + 24)
        self.pace.setFixedWidth(min(widest + 42, PACE_WIDTH))
        has_pace = not self._lab.draft.experiment.task.is_scored_by_person
        self.pace.setVisible(has_pace)
        # With larger text, the score needs the label's room.
        self._pace_label.setVisible(has_pace and not self._theme.has_large_text)
        self.pace.setEnabled(not self._lab.is_followed)  # its writer keeps a pace of its own
        self.pace.setCurrentIndex(-1 if self._lab.is_followed else paces.index(now))

    def _take_pace(self, index: int) -> None:
        values = self._paces[index]._asdict()
        self._lab.draft.edit({f"run.{field}": value for field, value in values.items()})

    def _show_champion(self, champion: Agent | None) -> None:
        texts, help = ("", "", ""), ""
        champion = champion and self._selection.as_tested(champion)
        has_score = champion and (champion.test or champion.validation or champion.training)
        if champion and has_score and not champion.task.is_scored_by_person:
            texts = "Champion", *wording.score_parts(champion)
            help = wording.how_it_was_scored(champion)
            if champion.spec.coach:
                texts, help = self._headline_for_two(champion)
        set_role(self._unit, "small" if "\n" in texts[2] else "muted")
        for shown, text in zip((self.headline, self.score, self._unit), texts, strict=True):
            shown.setText(text)
            shown.setToolTip(help)

    def _headline_for_two(self, champion: Agent) -> tuple[tuple[str, str, str], str]:
        """Return the run's rating and a tooltip. Another run's champion has only its score."""
        score, unit = wording.score_parts(champion)
        help = f"{score} {unit}. {wording.how_it_was_scored(champion)}"
        history = self._lab.history
        if self._lab.champion is None or champion.network is not self._lab.champion.network:
            return ("Champion", score, unit.replace(" against ", "\nagainst ", 1)), tip(help)
        rating = wording.number(round(history.value("champion_rating", len(history) - 1)))
        return ("Champion", rating, "rating"), tip(f"{wording.RATING}\n\n{help}")

    def _button(self, action: QAction, icon: str = "", has_text: bool = True) -> QPushButton:
        button = named(QPushButton(action.iconText() if has_text else ""), action.iconText())
        button.setToolTip(_with_keys(action))
        button.clicked.connect(action.trigger)
        if icon:
            self._theme.set_icon(button, icon)
        self._buttons[button] = action
        return button


def _with_keys(action: QAction) -> str:
    return f"{action.toolTip()} ({action.shortcut().toString()})"

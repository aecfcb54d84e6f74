"""The menus, with the actions that the toolbar shares."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QMenu, QMessageBox

from neatlab import __version__
from neatlab.core.files import home
from neatlab.exchange.opening import example_champions
from neatlab.gui.commands.commands import Commands
from neatlab.gui.models import theme
from neatlab.gui.models.models import Models
from neatlab.gui.models.open_run import Status
from neatlab.gui.panes.study.pane import StudyPane
from neatlab.gui.widgets import dialogs
from neatlab.gui.widgets.manual import LESSON, TOUR, Manual
from neatlab.gui.widgets.plain import tip
from neatlab.gui.workspaces.catalogue import WORKSPACES
from neatlab.gui.workspaces.layout import DockLayout

GUIDE = """Press Start, and a population of networks learns the game.

• Change a setting at any time. It applies at the next generation, and is marked on the plots.
• The game shows the whole Population or the Champion. You can Play it, or Race it against others.
• Click a plot to watch the best genome of that generation. Follow live returns to the champion.
• Scroll on a plot or on the network to zoom, and drag to pan. Right-click for more.
• Double-click a pane's header to maximise it, and drag the header to move it.

Fitness decides which networks become parents, and may reward more than the game's own score. The \
champion is the network with the best score so far. Point at its score to see how that was \
measured."""
ABOUT = f"""neatlab {__version__}, a desktop lab for neuroevolution.

NEAT follows Stanley and Miikkulainen (2002) and Zadro (2019). Snake and the genetic algorithm \
follow Kulju (2018).

Your runs and presets are in """


class Menus(QObject):
    changed = Signal()

    def __init__(
        self, window: QMainWindow, models: Models, commands: Commands, layout: DockLayout
    ) -> None:
        super().__init__(window)
        self._window = window
        self._commands = commands
        self._models = models
        self._conditions: dict[QAction, Callable[[], object]] = {}
        bar = window.menuBar()
        lab = models.lab
        selection = models.selection
        self._file_menu(bar.addMenu("&File"), window, commands)
        run = bar.addMenu("&Run")
        self.start = self._add(run, "&Start", commands.start_or_pause, "", lambda: lab.can_drive)
        self.start.setShortcuts([QKeySequence("F5"), QKeySequence("F7")])
        self.start.setToolTip("Start, pause or continue the run")
        self.step = self._add(run, "S&tep", commands.step, "F6", lambda: lab.can_drive)
        self.step.setToolTip("Play one generation")
        self.stop = self._add(run, "St&op", lab.stop, "Shift+F5", lambda: lab.is_active)
        self.stop.setToolTip("End the run. It stays saved")
        self.new_run = self._add(
            run,
            "&New run",
            commands.start_new_run,
            "Ctrl+N",
            lambda: lab.file and not lab.draft.experiment.task.runs_only_in_script,
        )
        self.new_run.setToolTip(
            "Begin again with these settings, and a new seed unless it is locked"
        )
        run.addSeparator()
        self._add(
            run, "Follow &live", selection.follow_live, "Ctrl+L", lambda: not selection.is_newest
        )
        self._add(
            run, "&Go to generation…", commands.choose_generation, "Ctrl+G", lambda: lab.history
        )
        self.fork = self._add(run, "&Fork from here", commands.fork, "", lambda: len(lab.history))
        self._add(run, "Start from c&hampions…", commands.start_from_champions)
        self._add(
            run, "T&est the genome on show", commands.test_shown, "Ctrl+T", lambda: selection.agent
        )
        self._add(run, "Stud&y…", lambda: layout.set_open(StudyPane))
        self._add(run, "Cl&uster…", commands.choose_cluster)
        self._view_menu(bar.addMenu("&View"), layout)
        help_menu = bar.addMenu("&Help")
        information = QMessageBox.Icon.NoIcon
        self._add(help_menu, "&Quick guide", lambda: dialogs.tell(window, GUIDE, information), "F1")
        self._add(help_menu, "&Manual", lambda: self.manual.show_page(TOUR))
        self.lesson = self._add(
            help_menu, "A &lesson of 90 minutes", lambda: self.manual.show_page(LESSON)
        )
        self._add(
            help_menu, "&About", lambda: dialogs.tell(window, f"{ABOUT}{home()}", information)
        )
        for signal in (lab.changed, lab.advanced, selection.changed, layout.entered):
            signal.connect(self._refresh)
        for signal in (
            models.film.job.changed,
            *(c.loaded for c in models.stage.contests.values()),
        ):
            signal.connect(self._refresh)
        self._refresh()

    @cached_property
    def manual(self) -> Manual:
        return Manual(self._window, self._models.theme)

    def _file_menu(self, menu: QMenu, window: QMainWindow, commands: Commands) -> None:
        lab = self._models.lab
        selection = self._models.selection
        self._add(menu, "&Open…", commands.choose_file, "Ctrl+O")
        self.recent = menu.addMenu("Open &recent")
        self.recent.setToolTipsVisible(True)
        menu.aboutToShow.connect(lambda: self._list_recent(commands))
        self.examples = menu.addMenu("E&xample champions")
        for path in example_champions():
            self._add(
                self.examples,
                path.stem.replace("-", " ").capitalize().replace("Xor", "XOR"),
                partial(commands.open, path),
            )
        self._add(menu, "Race &champions…", commands.racing.choose_files)
        self._add(menu, "&Load task…", commands.tasks.choose_code)
        self._add(menu, "G&ymnasium environment…", commands.tasks.choose_environment)
        menu.addSeparator()
        self.save = self._add(
            menu,
            "&Save champion…",
            commands.saving.save_champion,
            "Ctrl+S",
            lambda: lab.champion or selection.agent,
        )
        self._add(
            menu,
            "Save the &genome on show…",
            commands.saving.save_shown,
            "Ctrl+Shift+S",
            lambda: selection.agent,
        )
        self._add(menu, "Save settings as a &preset…", commands.saving.save_preset)
        self.share = self._add(
            menu,
            "S&hare a film…",
            commands.saving.share_film,
            "Ctrl+E",
            lambda: commands.saving.can_share,
        )
        self.save.setIconText("Save")
        self.save.setToolTip("Save the champion")
        self.share.setIconText("Share")
        self.share.setToolTip("Make a film of how this run has learned, or of the race on show")
        self._add(menu, "&Export run…", commands.saving.export_run, "", lambda: len(lab.history))
        self._add(
            menu,
            "Export episo&de…",
            commands.saving.export_episode,
            "",
            lambda: selection.agent and not self._models.film.job.is_busy,
        )
        menu.addSeparator()
        self._add(menu, "&Quit", window.close, "Ctrl+Q")

    def _list_recent(self, commands: Commands) -> None:
        self.recent.clear()
        for path in self._models.recent.paths():
            name = path.name.replace("&", "&&")
            self.recent.addAction(name, partial(commands.open, path)).setToolTip(tip(str(path)))
        self.recent.setEnabled(not self.recent.isEmpty())

    def _view_menu(self, menu: QMenu, layout: DockLayout) -> None:
        self.gallery = self._add(menu, "Go to the &gallery", lambda: layout.enter(None), "Ctrl+0")
        self.workspaces: dict[str, QAction] = {}
        for number, (name, workspace) in enumerate(WORKSPACES.items(), start=1):
            enter = partial(layout.enter, workspace)
            self.workspaces[name] = self._add(menu, f"Go to {name}", enter, f"Ctrl+{number}")
            self.workspaces[name].setToolTip(workspace.help)
        menu.addSeparator()
        themes = menu.addMenu("&Theme")
        group = QActionGroup(self)
        for choice in theme.CHOICES:
            action = self._add(
                themes, choice.capitalize(), partial(self._models.theme.choose, choice)
            )
            action.setCheckable(True)
            action.setChecked(choice == self._models.theme.choice)
            group.addAction(action)
        look = self._models.theme
        larger = self._add(
            menu,
            "&Larger text",
            lambda: look.set_large_text(not look.has_large_text),
            "Ctrl+Shift+L",
        )
        larger.setCheckable(True)
        larger.setChecked(look.has_large_text)
        self._add(menu, "&Maximise the pane in focus", layout.toggle_focused, "Ctrl+Shift+M")
        self._add(menu, "&Reset this workspace", layout.reset)

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        keys: str = "",
        when: Callable[[], object] | None = None,
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: _after_typing(act))
        if when is not None:
            self._conditions[action] = when
        return action

    def _refresh(self) -> None:
        for action, holds in self._conditions.items():
            action.setEnabled(bool(holds()))
        lab = self._models.lab
        verbs = {Status.RUNNING: "Pau&se", Status.FOLLOWING: "Following"}
        is_resumable = lab.status is Status.PAUSED or self._commands.continues_ended_run
        self.start.setText(verbs.get(lab.status, "&Continue" if is_resumable else "&Start"))
        self.changed.emit()


def _after_typing(act: Callable[[], object]) -> None:
    """Commit any half-typed field, and then act. A shortcut does not move the focus."""
    field = QApplication.focusWidget()
    if isinstance(field, QLineEdit) and field.isModified():
        field.editingFinished.emit()
        if QApplication.activeModalWidget():  # the value was refused
            return
    act()

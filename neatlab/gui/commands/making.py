"""Commands that begin a drawing or a game, and that open what the user has made."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from neatlab.engine.experiment import Experiment
from neatlab.gui.models.models import Models
from neatlab.gui.models.stage import View
from neatlab.gui.panes.game.pane import GamePane
from neatlab.gui.panes.settings import SettingsPane
from neatlab.gui.widgets import dialogs
from neatlab.gui.workspaces.catalogue import EVOLVE
from neatlab.gui.workspaces.layout import DockLayout
from neatlab.runs.choosing import experiment_for, experiment_to_evolve
from neatlab.storage.creations import Creation, write_new_game
from neatlab.storage.presets import load_preset

if TYPE_CHECKING:
    from neatlab.gui.commands.commands import Commands

# These systems would run a Python file that they are simply asked to open.
TEXT_EDITORS = {"win32": ["notepad"], "darwin": ["open", "-t"]}
NARROWEST_BOARD = 640  # pixels


class MakingCommands:
    """Opens the editors, and starts runs of what is drawn in them."""

    def __init__(
        self, window: QWidget, models: Models, layout: DockLayout, commands: "Commands"
    ) -> None:
        self._window = window
        self._models = models
        self._layout = layout
        self._commands = commands
        self.method: str | None = None  # the algorithm that was picked in the gallery, if any
        self._has_made_room = False
        models.stage.editing.run_wanted.connect(self.evolve_drawing)
        models.stage.changed.connect(self._make_room)

    def draw(self, preset: str) -> None:
        """Open a game's editor on a blank world."""

        def begin() -> None:
            self._models.stage.set_editing(True)
            self._models.stage.editing.start_from_blank()

        self._choose(load_preset(preset), begin)

    def evolve_drawing(self) -> None:
        """Start a run of what is drawn, from what the selected genome can bring to it."""
        models = self._models
        editing, agent = models.stage.editing, models.selection.current
        editor, creation = editing.editor, editing.creation
        assert editor is not None
        if editing.sketch_fault:
            self._layout.set_open(GamePane, workspace=EVOLVE)
            models.stage.set_editing(True)
            dialogs.tell(
                self._window, f"This {editor.noun} cannot work yet. {editing.sketch_fault}"
            )
            return
        if not editing.has_run:
            editing.resume(editing.sketch)  # the settings can take it, with no run in the way
            self._commands.start_or_pause()
            return
        opened = models.selection.opened
        base = experiment_to_evolve(opened) if opened else models.lab.draft.experiment
        section = editing.task.section.name
        drawn = base.changed({f"{section}.{k}": new for k, new in vars(editor.settings).items()})
        network = agent and editor.carried_over(agent.network, agent.task.settings)
        fits = network and not drawn.algorithm(drawn.task.describe()).misfit(network)
        founders = (network,) if network and fits else ()
        title = creation.name if creation else drawn.task.title

        def start() -> None:
            models.lab.close()
            self._commands.start_run_of(replace(drawn, title=title, founders=founders))
            models.lab.draft.set_founders(())  # they would not fit the body after its next edit

        keeps = "keeps what was learned for the old muscles" if founders else "learns from nothing"
        question = f"This {editor.noun} needs a new run, which {keeps}. The old run stays saved."
        dialogs.ask(self._window, question, "Start a new run", start)

    def start_new_game(self) -> None:
        """Write a game from the template, and open it both in a text editor and here."""

        def write(path: Path) -> None:
            self._models.background.submit(lambda: write_new_game(path), partial(show, path))

        def show(path: Path, name: str) -> None:
            edit_text(path)
            self._load([str(path)], name, name)

        kinds = {".py": "Python"}
        dialogs.choose_target(self._window, "Name your game", Path("my_game"), kinds, write)

    def open(self, creation: Creation) -> None:
        """Show a drawn world in its editor, or load a task's code and let the user play it."""
        if creation.imports:
            self._load(creation.imports, creation.task, creation.name)
        else:
            self._models.background.submit(creation.sketch, partial(self._edit, creation))

    def rename(self, creation: Creation) -> None:
        rename = partial(self._models.yours.rename, creation)
        dialogs.ask_text(self._window, "Name:", creation.name, rename)

    def remove(self, creation: Creation) -> None:
        stays = "Its file stays where it is." if creation.imports else "Its runs stay saved."
        question = f"Remove {creation.name} from Yours? {stays}"
        remove = partial(self._models.yours.remove, creation)
        dialogs.ask(self._window, question, "Remove", remove, is_destructive=True)

    def _edit(self, creation: Creation, sketch: dict[str, Any]) -> None:
        def begin() -> None:
            self._models.stage.set_editing(True)
            if sketch:
                self._models.stage.editing.resume(sketch)

        self._choose(load_preset(creation.task) if sketch else creation.experiment(), begin)

    def _make_room(self) -> None:
        """Hide the other panes while a creature is drawn, if they are empty or leave no room."""
        stage = self._models.stage
        editor = stage.editing.editor if stage.is_editing else None
        is_wanted = bool(editor and editor.keeps_sketches) and (
            self._has_made_room
            or not stage.editing.has_run
            or self._layout.pane(GamePane).width() < NARROWEST_BOARD
        )
        if is_wanted != self._has_made_room:
            self._has_made_room = is_wanted
            if is_wanted:
                self._layout.maximise(GamePane, beside=SettingsPane)
            else:
                self._layout.unmaximise()

    def _load(self, imports: list[str], task: str, name: str) -> None:
        def choose() -> None:
            code = self._models.lab.code.newest
            if offer := code.offer(task):
                experiment = replace(experiment_for(offer, code), title=name)
                self._choose(experiment, partial(self._models.stage.show, View.PLAY))
            else:  # the user has renamed it in the file
                self._commands.tasks.use(code)

        load = partial(self._commands.tasks.load, imports, choose)
        self._commands.after_closing_run(f"load {name}", load)

    def _choose(self, experiment: Experiment, then: Callable[[], object]) -> None:
        def show() -> None:
            self._layout.set_open(GamePane, workspace=EVOLVE)
            then()

        chosen = experiment.with_algorithm(self.method or experiment.algorithm_name)
        self._commands.choose_preset(replace(chosen, title=experiment.title), show)


def edit_text(path: Path) -> None:
    if editor := TEXT_EDITORS.get(sys.platform):
        QProcess.startDetached(editor[0], [*editor[1:], str(path)])
    else:
        QDesktopServices.openUrl(QUrl.fromLocalFile(path))

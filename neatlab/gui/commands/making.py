"""Commands that begin a track, a maze or a game, and that open what the user has made."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from neatlab.engine.experiment import Experiment
from neatlab.gui.models.models import Models
from neatlab.gui.models.stage import View
from neatlab.gui.panes.game.pane import GamePane
from neatlab.gui.widgets import dialogs
from neatlab.gui.workspaces.catalogue import EVOLVE
from neatlab.gui.workspaces.layout import DockLayout
from neatlab.runs.choosing import experiment_for
from neatlab.storage.creations import Creation, write_new_game
from neatlab.storage.presets import load_preset

if TYPE_CHECKING:
    from neatlab.gui.commands.commands import Commands

# These systems would run a Python file that they are simply asked to open.
TEXT_EDITORS = {"win32": ["notepad"], "darwin": ["open", "-t"]}


class MakingCommands:
    """`method` names the algorithm that the user has picked in the gallery, if any."""

    def __init__(
        self, window: QWidget, models: Models, layout: DockLayout, commands: "Commands"
    ) -> None:
        self._window = window
        self._models = models
        self._layout = layout
        self._commands = commands
        self.method: str | None = None

    def draw(self, preset: str) -> None:
        """Open a game's editor on a blank world."""

        def begin() -> None:
            self._models.stage.set_editing(True)
            self._models.stage.editing.start_from_blank()

        self._choose(load_preset(preset), begin)

    def start_new_game(self) -> None:
        """Write a game from the template, and open it both in a text editor and here."""

        def write(path: Path) -> None:
            self._models.background.submit(lambda: write_new_game(path), partial(show, path))

        def show(path: Path, name: str) -> None:
            _edit_text(path)
            self._load([str(path)], name, name)

        kinds = {".py": "Python"}
        dialogs.choose_target(self._window, "Name your game", Path("my_game"), kinds, write)

    def open(self, creation: Creation) -> None:
        """Show a drawn world in its editor, or load a task's code and let the user play it."""
        if creation.imports:
            self._load(creation.imports, creation.task, creation.name)
        else:
            edit = partial(self._models.stage.set_editing, True)
            self._models.background.submit(
                creation.experiment, lambda experiment: self._choose(experiment, edit)
            )

    def edit_code(self, creation: Creation) -> None:
        _edit_text(Path(creation.imports[0]))

    def rename(self, creation: Creation) -> None:
        rename = partial(self._models.yours.rename, creation)
        dialogs.ask_text(self._window, "Name:", creation.name, rename)

    def remove(self, creation: Creation) -> None:
        stays = "Its file stays where it is." if creation.imports else "Its runs stay saved."
        question = f"Remove {creation.name} from Yours? {stays}"
        remove = partial(self._models.yours.remove, creation)
        dialogs.ask(self._window, question, "Remove", remove, is_destructive=True)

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


def _edit_text(path: Path) -> None:
    if editor := TEXT_EDITORS.get(sys.platform):
        QProcess.startDetached(editor[0], [*editor[1:], str(path)])
    else:
        QDesktopServices.openUrl(QUrl.fromLocalFile(path))

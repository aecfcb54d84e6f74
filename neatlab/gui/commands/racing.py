"""Commands that enter saved champions in a race or a tournament."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from neatlab.core.errors import NeatlabError
from neatlab.engine.agent import Agent
from neatlab.exchange.contest import Entrant, rule_differences
from neatlab.exchange.opening import open_champion
from neatlab.exchange.tournament import admit
from neatlab.gui.models.models import Models
from neatlab.gui.models.stage import View
from neatlab.gui.models.world_mover import moved
from neatlab.gui.panes.game.pane import GamePane
from neatlab.gui.widgets import dialogs
from neatlab.gui.widgets.dialogs import CHAMPION_FILES
from neatlab.gui.workspaces.layout import DockLayout


class RacingCommands:
    def __init__(
        self,
        window: QWidget,
        models: Models,
        layout: DockLayout,
        watch: Callable[[Agent, str], None],
    ) -> None:
        self._window = window
        self._models = models
        self._layout = layout
        self._watch = watch

    def choose_files(self, is_added: bool = False) -> None:
        race = partial(self.race, is_added=is_added)
        dialogs.choose_files(self._window, "Race champions", CHAMPION_FILES, race, many=True)

    def race(self, paths: list[Path], is_added: bool = False) -> None:
        """Race these files, or add them to the race on show. A bad one holds up no others."""
        problems: list[str] = []

        def read() -> dict[Path, Agent]:
            opened = {}
            for path in paths:
                try:
                    opened[path.resolve()] = open_champion(path)
                except NeatlabError as error:
                    problems.append(str(error))
            return opened

        self._models.background.submit(read, partial(self._enter, problems, is_added))

    def _enter(self, problems: list[str], is_added: bool, opened: dict[Path, Agent]) -> None:
        stage = self._models.stage
        if opened:
            if not is_added:
                stage.contest.files.clear()
            host = (is_added and self._models.selection.current) or self._watch_typical(opened)
            if not stage.offers(stage.contest_view):
                self._models.failed.emit(f"{host.spec.title} has no race. Open one file at a time.")
                return
            for path, agent in opened.items():
                try:
                    if host.task.seats == 2:
                        admit(Entrant(path.name, agent), Entrant("the champion on show", host))
                    else:
                        Entrant(path.name, agent).beside(host)
                    stage.contest.files[path] = agent
                except NeatlabError as error:
                    problems.append(str(error))
            self._layout.set_open(GamePane)
            stage.show(stage.contest_view)
            stage.play_again()
        if problems:
            noun = "race" if stage.contest_view is View.RACE else "tournament"
            self._models.failed.emit("\n\n".join([f"These are not in the {noun}:", *problems]))

    def _watch_typical(self, opened: dict[Path, Agent]) -> Agent:
        """Select the champion whose rules differ least from the others', in any drawn world."""
        models = self._models

        def oddness(agent: Agent) -> tuple[int, int]:
            rivals = [each for each in opened.values() if each.spec.title == agent.spec.title]
            return -len(rivals), sum(len(rule_differences(each, agent)) for each in rivals)

        path = min(opened, key=lambda path: oddness(opened[path]))
        host = opened[path]
        if models.yours.holding(models.lab.draft.experiment.task):
            host = moved(host, models.stage.editing.mover.settings_task) or host
        self._watch(host, path.stem)
        return host

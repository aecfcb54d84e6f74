"""The commands that start, open and fork runs, and open files."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from neatlab.core.errors import SettingsError
from neatlab.core.files import stem_as_text
from neatlab.engine.agent import Agent
from neatlab.engine.evaluation.testing import require_code
from neatlab.engine.experiment import Experiment
from neatlab.exchange.neat_python import is_config
from neatlab.exchange.neat_python_config import read_config
from neatlab.exchange.neat_python_network import IMPORTED
from neatlab.exchange.opening import open_champion, open_file
from neatlab.gui.commands.making import MakingCommands
from neatlab.gui.commands.racing import RacingCommands
from neatlab.gui.commands.saving import SavingCommands
from neatlab.gui.commands.tasks import TaskCommands
from neatlab.gui.models.models import Models
from neatlab.gui.models.open_run import Status
from neatlab.gui.models.stored_run import StoredRun
from neatlab.gui.panes.champion import ChampionPane
from neatlab.gui.panes.study.pane import StudyPane
from neatlab.gui.widgets import dialogs
from neatlab.gui.widgets.dialogs import CHAMPION_FILES
from neatlab.gui.workspaces.catalogue import EVOLVE, WATCH
from neatlab.gui.workspaces.layout import DockLayout
from neatlab.network.network import Network
from neatlab.runs import forking
from neatlab.runs.choosing import experiment_to_evolve
from neatlab.storage import library
from neatlab.storage.run_file import RunFile
from neatlab.storage.study_file import StudyFile
from neatlab.tasks.task import Backend
from neatlab.tasks.user.code import MODULE_REMEDY, REMEDY


class Commands:
    def __init__(self, window: QWidget, models: Models, layout: DockLayout) -> None:
        self._window = window
        self._models = models
        self._lab = models.lab
        self._background = models.background
        self._layout = layout
        self._chosen: Experiment | None = None
        self.asks_for_code = True  # for the next run that opens; a script has given all that it can
        self.tasks = TaskCommands(window, models, self.choose_preset)
        self.making = MakingCommands(window, models, layout, self)
        self.racing = RacingCommands(window, models, layout, self.watch)
        self.saving = SavingCommands(window, models)

    @property
    def continues_ended_run(self) -> bool:
        """Whether the main button extends the open run, and does not start another task."""
        return self._lab.can_continue and not self._names_another_task

    @property
    def _names_another_task(self) -> bool:
        """Whether the toolbar names an opened champion's task, which no active run overrules."""
        is_another = (
            self._layout.workspace is not None and self._models.selection.is_of_another_task
        )
        return is_another and not self._lab.is_active

    def start_or_pause(self) -> None:
        """Do what the main button says: start, pause or continue the run."""
        if self._lab.has_just_solved:
            return  # the click was meant for Pause
        if self._lab.status is Status.RUNNING:
            self._lab.pause()
        elif self.continues_ended_run:
            self.continue_run()
        else:
            self._start_shown_task()

    def start_chosen(self) -> None:
        if self._lab.status is Status.READY:
            self._start(self._lab.start)

    def start_new_run(self) -> None:
        if self._models.stage.editing.sketch:
            self.making.evolve_drawing()
        else:
            self.after_closing_run("start a new one", self._start_shown_task)

    def reload_code(self) -> None:
        self.after_closing_run("reload its code", self.tasks.reload)

    def step(self) -> None:
        self._start(self._lab.step)

    def continue_run(self) -> None:
        self._start(self._lab.continue_run)

    def choose_preset(self, preset: Experiment, then: Callable[[], object] = lambda: None) -> None:
        """Switch to a preset. Its task is checked first if that means stopping a run."""

        def switch() -> None:
            self._lab.choose(preset)
            self._models.yours.keep_code(preset)
            then()

        def choose(_: object = None) -> None:
            if self._chosen is preset:  # or the user has chosen another during the check
                self.after_closing_run("switch the task", switch)

        self._chosen = preset
        if self._lab.is_active and preset.task.backend is Backend.PROCESSES:
            self.tasks.describe(preset, choose)
        else:
            choose()

    def watch(self, agent: Agent, caption: str) -> None:
        """Play a champion that belongs to no open run, in the Watch workspace."""
        self._models.selection.show(agent, caption)
        self._layout.enter(WATCH)
        self._ask_for_code(agent)

    def start_run_of(self, experiment: Experiment) -> None:
        def start() -> None:
            self._lab.choose(experiment)
            self._layout.enter(EVOLVE)
            self._lab.start()

        self.after_closing_run("start the new one", start)

    def evolve_shown(self, is_from_scratch: bool = False) -> None:
        """Start a run of the selected genome's task, from its mutants unless `is_from_scratch`."""

        def start(experiment: Experiment) -> None:
            self.start_run_of(replace(experiment, founders=()) if is_from_scratch else experiment)

        if agent := self._models.selection.agent:
            read = partial(experiment_to_evolve, self._lab.code.bind(agent))
            self._background.submit(read, start)

    def report_failure(self, message: str) -> None:
        """Show an error. If it is about missing code, offer to load the user's file."""
        named = (each for each in self._models.yours.creations if f'"{each.task}"' in message)
        need, has_modules, modules = message.partition(MODULE_REMEDY)
        if has_modules:  # the names come from a file, so the user must agree
            names = modules.partition(" (")[0].split(" --import ")
            question = f"{need}Import {', '.join(names)}?"
            dialogs.ask(self._window, question, "Import", partial(self.tasks.load, names))
        elif REMEDY not in message:
            dialogs.tell(self._window, message)
        elif imports := next((each.imports for each in named if each.imports), None):
            question = message.replace(REMEDY, f"Load it from {', '.join(imports)}?")
            dialogs.ask(self._window, question, "Load", partial(self.tasks.load, imports))
        else:
            question = message.replace(REMEDY, "Load the Python file that defines it?")
            dialogs.ask(self._window, question, "Load task…", self.tasks.choose_code)

    def choose_file(self) -> None:
        kinds = "neatlab (*.toml *.neatlab *.json *.neatstudy);;neat-python config, or any file (*)"
        dialogs.choose_files(self._window, "Open", kinds, self.open_all, many=True)

    def open_all(self, paths: list[Path]) -> None:
        """Open one file, or let the champions of several compete."""
        if len(paths) > 1:
            self.racing.race(paths)
        else:
            self.open(paths[0])

    def open(self, path: Path) -> None:
        if path.suffix.lower() == ".py":
            self._models.failed.emit("Code runs only when you name it, with File > Load task.")
        elif is_config(path):
            self._background.submit(lambda: read_config(path), lambda _: self.tasks.convert(path))
        else:
            self._background.submit(
                lambda: open_file(path), lambda content: self._present(content, path)
            )

    def _present(self, content: object, path: Path) -> None:
        """Show what a file holds. A champion plays beside the run, and never stops it."""
        self._models.recent.add(path)
        if isinstance(content, Agent):
            self.watch(content, path.stem)
            if content.origin.algorithm == IMPORTED and not content.task.can_play:
                self.tasks.choose_task_for(content, lambda moved: self.watch(moved, path.stem))
        elif isinstance(content, Experiment):
            self.choose_preset(replace(content, title=content.title or stem_as_text(path)))
        elif isinstance(content, RunFile):
            find = partial(RunFile, path.resolve())  # by the name that the library lists
            self.after_closing_run("open the other", lambda: self._show_run(find))
        elif isinstance(content, StudyFile):
            self._models.study.show(content)
            self._layout.set_open(StudyPane)

    def choose_generation(self) -> None:
        def show(generation: int) -> None:
            if generation < len(self._lab.history):
                self._models.selection.show_generation(generation)

        last = len(self._lab.history) - 1
        dialogs.ask_number(self._window, f"Watch the best of generation (0 to {last}):", last, show)

    def test_shown(self) -> None:
        self._layout.set_open(ChampionPane)
        self._layout.pane(ChampionPane).start_test()

    def choose_cluster(self) -> None:
        def use(address: str) -> None:
            self._lab.cluster = address.strip()
            self._models.noted.emit(
                f"New runs and studies use {self._lab.cluster or 'this machine'}"
            )

        prompt = "The address of a Dask scheduler that you trust, or nothing for this machine:"
        dialogs.ask_text(self._window, prompt, self._lab.cluster, use)

    def fork(self, generation: int | None = None) -> None:
        """Fork the run at the given generation, or else at the selected or the last one."""
        if not self._lab.history:
            return
        saved = self._lab.file_when_saved()
        choices = generation, self._models.selection.generation, len(self._lab.history) - 1
        at = next(choice for choice in choices if choice is not None)

        def forked() -> RunFile:
            file = saved()
            return library.create_file(
                partial(forking.fork, file, at), None, f"{file.meta()['name']} fork"
            )

        message = f"Forked at generation {at}. Change any settings, then press Continue."
        self.after_closing_run("fork it", lambda: self._show_run(forked, message))

    def start_from_champions(self) -> None:
        def read(paths: list[Path]) -> None:
            self._background.submit(
                lambda: tuple(open_champion(path).network for path in paths), begin
            )

        def begin(founders: tuple[Network, ...]) -> None:
            def start() -> None:
                self._lab.draft.set_founders(founders)
                self._start(self._lab.start)

            self.after_closing_run("start the new one", start)

        dialogs.choose_files(self._window, "Start from champions", CHAMPION_FILES, read, many=True)

    def offer_recovery(self) -> None:
        """Offer to continue the last run that a crash cut off."""

        def offer(crashed: library.RunListing | None) -> None:
            if crashed is None or self._lab.is_active:
                return
            dialogs.ask(
                self._window,
                f"{crashed.name} was cut off after {crashed.generations:,} generations, which are "
                "all saved. Continue it?",
                "Continue",
                lambda: self._show_run(lambda: RunFile(crashed.path), then=self._lab.continue_run),
                lambda: self._models.library.annotate(crashed.path, stop_reason="stopped"),
            )

        self._background.submit(library.find_last_crashed, offer, topic=self)

    def offer_retry(self, message: str) -> None:
        question = f"The run is paused, and nothing is lost yet.\n\n{message}"
        dialogs.ask(self._window, question, "Retry", self._lab.start)

    def _start_shown_task(self) -> None:
        """Start the task that the toolbar names. That may be an opened champion's."""
        agent = self._models.selection.agent
        if agent and self._names_another_task and not agent.task.runs_only_in_script:
            self.evolve_shown(is_from_scratch=True)
        else:
            self._start(self._lab.start)

    def _start(self, start: Callable[[], None]) -> None:
        """Call `start`. If the gallery or another run's champion is shown, open Evolve first."""
        stage = self._models.stage
        if stage.editing.sketch and (stage.is_editing or not stage.editing.has_run):
            self.making.evolve_drawing()  # the settings do not hold what the user has drawn
            return
        if self._layout.workspace is None or self._models.selection.is_external:
            self._models.selection.follow_live()
            self._layout.enter(EVOLVE)
        start()

    def _ask_for_code(self, agent: Agent | None) -> None:
        try:
            if agent:
                require_code(self._lab.code.bind(agent).task, agent.spec)
        except SettingsError as error:
            self._models.failed.emit(str(error))

    def after_closing_run(self, purpose: str, then: Callable[[], None]) -> None:
        """Call `then`, after asking to stop the run if one is active."""

        def stop_first() -> None:
            self._lab.close()
            then()

        if not self._lab.is_active:
            then()
            return
        fate = "Its last generations are not saved." if self._lab.is_unsaved else "It stays saved."
        question = f"Stop this run and {purpose}? {fate}"
        dialogs.ask(self._window, question, "Stop the run", stop_first)

    def _show_run(
        self, find: Callable[[], RunFile], message: str = "", then: Callable[[], None] | None = None
    ) -> None:
        def show(stored: StoredRun) -> None:
            self._lab.show_stored(stored._replace(message=message or stored.message))
            if self._layout.workspace in (None, WATCH):
                self._layout.enter(EVOLVE)
            if then:
                then()
            elif self.asks_for_code and not stored.writer:
                self._ask_for_code(stored.champion)
            self.asks_for_code = True

        self._background.submit(lambda: StoredRun.read(find()), show)

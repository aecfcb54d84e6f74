"""What menus and buttons do when that takes a file, a question or slow work."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from neatlab.exchange import exports
from neatlab.exchange.animation import save_gif
from neatlab.exchange.neat_python import is_config
from neatlab.exchange.neat_python_config import read_config
from neatlab.exchange.opening import open_champion, open_file
from neatlab.experiments.experiment import Experiment
from neatlab.files import home, make_folder
from neatlab.gui.layout import DockLayout
from neatlab.gui.models.lab import Status, StoredRun
from neatlab.gui.models.models import Models
from neatlab.gui.panes.score_test import ScoreTestPane
from neatlab.gui.panes.study import StudyPane
from neatlab.gui.task_commands import TaskCommands
from neatlab.gui.widgets import dialogs
from neatlab.network.network import Network
from neatlab.replay.agent import Agent
from neatlab.runs import rewind
from neatlab.storage import library
from neatlab.storage.presets import save_preset
from neatlab.storage.run_file import RunFile
from neatlab.storage.study_file import StudyFile

AGENT_KINDS = {".json": "Champion", ".py": "Python policy", ".svg": "Drawing of the network"}
RUN_KINDS = {".csv": "One row per generation", ".toml": "Preset that repeats the run"}


class Commands:
    def __init__(self, window: QWidget, models: Models, layout: DockLayout) -> None:
        self._window = window
        self._models = models
        self._lab = models.lab
        self._background = models.background
        self._layout = layout
        self.tasks = TaskCommands(window, models, self.choose_preset)

    def start_or_pause(self) -> None:
        if self._lab.status is Status.RUNNING:
            self._lab.pause()
        else:
            self._lab.start()

    def choose_preset(self, preset: Experiment) -> None:
        self._after_this_run("switch the preset", lambda: self._lab.choose(preset))

    def choose_file(self) -> None:
        kinds = "neatlab (*.toml *.neatlab *.json *.neatstudy);;neat-python config, or any file (*)"
        dialogs.choose_files(self._window, "Open", kinds, lambda paths: self.open(paths[0]))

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
            self._models.selection.show(content, path.stem)
        elif isinstance(content, Experiment):
            self.choose_preset(replace(content, title=content.title or path.stem))
        elif isinstance(content, RunFile):
            find = partial(RunFile, path.resolve())  # by the name that the library lists
            self._after_this_run("open the other", lambda: self._show_run(find))
        elif isinstance(content, StudyFile):
            self._layout.pane(StudyPane).show_study(content)
            self._layout.set_open(StudyPane)

    def choose_generation(self) -> None:
        def show(generation: int) -> None:
            if generation < len(self._lab.history):
                self._models.selection.show_generation(generation)

        last = len(self._lab.history) - 1
        dialogs.ask_number(self._window, f"Watch the best of generation (0 to {last}):", last, show)

    def test_shown(self) -> None:
        self._layout.set_open(ScoreTestPane)
        self._layout.pane(ScoreTestPane).test()

    def choose_cluster(self) -> None:
        def use(address: str) -> None:
            self._lab.cluster = address.strip()
            self._models.noted.emit(
                f"New runs and studies use {self._lab.cluster or 'this machine'}"
            )

        prompt = "The address of a Dask scheduler that you trust, or nothing for this machine:"
        dialogs.ask_text(self._window, prompt, self._lab.cluster, use)

    def export_episode(self) -> None:
        playback = self._models.playback
        agent = playback.agent
        episode = (playback.seed, playback.limit)

        def chosen(path: Path) -> None:
            assert agent is not None
            self._models.job.start(
                lambda context: save_gif(
                    self._lab.code.bind(agent), path, episode, context.stop, context.report
                ),
                lambda _: self._models.noted.emit(f"Saved {path}"),
            )

        if agent is not None:
            title = f"Export the episode on show: {self._models.selection.caption}"
            kinds = {".gif": "Animation"}
            dialogs.choose_target(self._window, title, Path("episode"), kinds, chosen)

    def save_champion(self) -> None:
        if (champion := self._lab.champion) is None:
            self.save_shown()
            return
        self._models.selection.catch_up()
        generation = champion.origin.generation
        self._save_agent(f"Save the run's champion, of generation {generation}", champion)

    def save_shown(self) -> None:
        selection = self._models.selection
        self._save_agent(f"Save the genome on show: {selection.caption}", selection.agent)

    def save_preset(self) -> None:
        lab = self._lab
        folder = home() / "presets"
        experiment = replace(lab.draft.experiment, seed=lab.seed if lab.is_seed_locked else None)

        def write(path: Path) -> None:
            save_preset(replace(experiment, title=path.stem, description=""), path)

        def choose(_: None) -> None:
            self._write("Save settings", folder / "my-settings", {".toml": "Preset"}, write)

        self._background.submit(lambda: make_folder(folder), choose)

    def export_run(self) -> None:
        if self._lab.file is not None:
            stem = Path(self._lab.file.path.stem)
            saved = self._lab.file_when_saved()
            self._write("Export run", stem, RUN_KINDS, lambda path: exports.export(saved(), path))

    def fork(self, generation: int | None = None) -> None:
        """From a generation, the selected one, or else the last."""
        if not self._lab.history:
            return
        saved = self._lab.file_when_saved()
        choices = generation, self._models.selection.generation, len(self._lab.history) - 1
        at = next(choice for choice in choices if choice is not None)

        def forked() -> RunFile:
            file = saved()
            return library.create_file(
                partial(rewind.fork, file, at), None, f"{file.meta()['name']} fork"
            )

        message = f"Forked at generation {at}. Change any settings, then press Continue."
        self._after_this_run("fork it", lambda: self._show_run(forked, message))

    def start_from_champions(self) -> None:
        def read(paths: list[Path]) -> None:
            self._background.submit(
                lambda: tuple(open_champion(path).network for path in paths), begin
            )

        def begin(founders: tuple[Network, ...]) -> None:
            def start() -> None:
                self._lab.draft.set_founders(founders)
                self._lab.start()

            self._after_this_run("start the new one", start)

        kinds = "Champions and runs (*.json *.neatlab)"
        dialogs.choose_files(self._window, "Start from champions", kinds, read, many=True)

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
                lambda: self._show_run(lambda: RunFile(crashed.path), then=self._lab.go_on),
                lambda: self._models.library.annotate(crashed.path, stop_reason="stopped"),
            )

        self._background.submit(library.find_last_crashed, offer, topic=self)

    def offer_retry(self, message: str) -> None:
        question = f"The run is paused, and nothing is lost yet.\n\n{message}"
        dialogs.ask(self._window, question, "Retry", self._lab.start)

    def _after_this_run(self, purpose: str, then: Callable[[], None]) -> None:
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
        self,
        find: Callable[[], RunFile],
        message: str = "",
        then: Callable[[], None] = lambda: None,
    ) -> None:
        def show(stored: StoredRun) -> None:
            self._lab.show_stored(stored._replace(message=message or stored.message))
            then()

        self._background.submit(lambda: StoredRun.read(find()), show)

    def _save_agent(self, title: str, agent: Agent | None) -> None:
        if agent is not None:
            stem = Path(f"{library.slug(agent.origin.run)}-gen-{agent.origin.generation}")
            self._write(
                title,
                stem,
                AGENT_KINDS,
                lambda path: exports.export(self._lab.code.bind(agent), path),
            )

    def _write(
        self, title: str, stem: Path, kinds: dict[str, str], write: Callable[[Path], None]
    ) -> None:
        def chosen(path: Path) -> None:
            self._background.submit(lambda: write(path), lambda _: saved(path))

        def saved(path: Path) -> None:
            self._models.noted.emit(f"Saved {path}")
            if path.suffix.lower() in (".json", ".toml"):  # the exports that open here again
                self._models.recent.add(path)

        dialogs.choose_target(self._window, title, stem, kinds, chosen)

"""Commands that write a file: a champion, a preset or an export."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from neatlab.core.files import home, make_folder, stem_as_text
from neatlab.engine.agent import Agent
from neatlab.exchange import exports
from neatlab.exchange.film.saving import save_film
from neatlab.gui.models.job import JobContext
from neatlab.gui.models.models import Models
from neatlab.gui.panes.game.exporting import FILM, GIF, export_episode
from neatlab.gui.widgets import dialogs
from neatlab.storage import library
from neatlab.storage.presets import save_preset

AGENT_KINDS = {
    ".json": "Champion",
    ".py": "Python policy",
    ".onnx": "ONNX model",
    ".svg": "Drawing of the network",
}
RUN_KINDS = {".csv": "One row per generation", ".toml": "Preset that repeats the run"}


class SavingCommands:
    def __init__(self, window: QWidget, models: Models) -> None:
        self._window = window
        self._models = models
        self._lab = models.lab
        self._background = models.background

    def export_episode(self) -> None:
        export_episode(self._window, self._models)

    @property
    def can_share(self) -> bool:
        has_film = self._shares_episode or (self._lab.file and self._lab.champion)
        return bool(has_film) and not self._models.film.job.is_busy

    @property
    def _shares_episode(self) -> bool:
        """Whether the game shows a contest or another run's champion, and not this run's story."""
        stage, opened = self._models.stage, self._models.selection.opened
        is_contest = stage.contests[stage.contest_view].group is not None
        return is_contest or (opened is not None and opened.task.can_play)

    def share_film(self) -> None:
        if self._shares_episode:
            export_episode(self._window, self._models, FILM | GIF)
            return
        lab, is_dark = self._lab, self._models.theme.palette.is_dark
        assert lab.file is not None
        assert lab.champion is not None
        saved, task = lab.file_when_saved(), lab.code.bind(lab.champion).task

        def write(path: Path, context: JobContext) -> None:
            save_film(saved(), path, task.code, context.stop, context.report, is_dark)

        story, noun = "how this run has learned", "learning"
        if task.is_scored_by_person:
            story, noun = "your picture's ancestry", "ancestry"
        stem, start = Path(f"{lab.file.path.stem}-{noun}"), partial(self._models.film.start, write)
        dialogs.choose_target(self._window, f"Save a film of {story}", stem, FILM, start)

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
        experiment = replace(
            lab.draft.experiment, seed=lab.seed.value if lab.seed.is_locked else None
        )

        def write(path: Path) -> None:
            save_preset(replace(experiment, title=stem_as_text(path), description=""), path)

        def choose(_: None) -> None:
            stem = folder / "my-settings"
            self._write("Save settings", stem, {".toml": "Preset"}, write)

        self._background.submit(lambda: make_folder(folder), choose)

    def export_run(self) -> None:
        if self._lab.file is not None:
            stem = Path(self._lab.file.path.stem)
            saved = self._lab.file_when_saved()
            self._write("Export run", stem, RUN_KINDS, lambda path: exports.export(saved(), path))

    def _save_agent(self, title: str, agent: Agent | None) -> None:
        if agent is not None:
            stem = Path(f"{library.slug(agent.origin.run)}-gen-{agent.origin.generation}")
            write = partial(exports.export, self._lab.code.bind(agent))
            self._write(title, stem, AGENT_KINDS, write)

    def _write(
        self, title: str, stem: Path, kinds: dict[str, str], write: Callable[[Path], None]
    ) -> None:
        def save(path: Path) -> None:
            self._models.save(path, partial(write, path))

        dialogs.choose_target(self._window, title, stem, kinds, save)

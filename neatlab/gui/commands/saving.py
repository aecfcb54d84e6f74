"""Commands that write a file: a champion, a preset or an export."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from neatlab.core.files import home, make_folder, stem_as_text
from neatlab.engine.agent import Agent
from neatlab.exchange import exports
from neatlab.gui.models.models import Models
from neatlab.gui.panes.game.exporting import export_gif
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
        export_gif(self._window, self._models)

    def share_film(self) -> None:
        assert self._lab.file is not None
        start = self._models.film.of_open_run(self._models.theme.palette.is_dark)
        title = "Save a film of how this run has learned"
        stem = Path(f"{self._lab.file.path.stem}-learning")
        kinds = {exports.FILM: "Film of the learning, from generation 0 to the champion"}
        if self._lab.file.experiment.task.is_scored_by_person:
            title, stem = (
                "Save a film of your picture",
                Path(f"{self._lab.file.path.stem}-ancestry"),
            )
            kinds = {exports.FILM: "Film of the ancestry, from generation 0 to your last pick"}
        dialogs.choose_target(self._window, title, stem, kinds, start)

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
            self._write(
                title,
                stem,
                AGENT_KINDS,
                lambda path: exports.export(self._lab.code.bind(agent), path),
            )

    def _write(
        self,
        title: str,
        stem: Path,
        kinds: dict[str, str],
        write: Callable[[Path], None],
    ) -> None:
        def chosen(path: Path) -> None:
            self._models.save(path, lambda: write(path))

        dialogs.choose_target(self._window, title, stem, kinds, chosen)

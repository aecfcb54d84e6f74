"""A script analyses a run's file through a `SavedRun`."""

from functools import cached_property
from pathlib import Path
from typing import Any

from neatlab.algorithms.map_elites.events import map_at
from neatlab.api.champion import Champion
from neatlab.api.front import ParetoFront
from neatlab.api.individual import Member
from neatlab.api.script_code import ScriptCode
from neatlab.core.errors import FileError, SettingsError
from neatlab.core.files import refuse_existing
from neatlab.engine.history.history import History
from neatlab.exchange.columns import Columns, history_columns, species_columns
from neatlab.exchange.exports import export
from neatlab.exchange.figures import counted
from neatlab.runs.groups import generation_agents
from neatlab.storage.run_file import RunFile


class SavedRun:
    """A saved run holds the generations that its file had when `neatlab.read` opened it.

    `stop_reason` is None if the run was still going on, or had crashed.
    """

    def __init__(self, file: RunFile) -> None:
        meta = file.meta()
        self._file = file
        self._history = History(file.records())
        self.generations = len(self._history)
        self._last_scored = self.generations - 1 + bool(meta["task_change"])
        experiment = file.experiment_at(self.generations - 1)
        self.path = file.path
        self.name: str = meta["name"]
        self.stop_reason: str | None = meta["stop_reason"]
        self.task = file.spec.title
        self.unit = file.spec.unit
        self.algorithm = experiment.algorithm_name
        self.seed = experiment.seed
        self.settings: dict[str, Any] = dict(experiment.settings)

    @cached_property
    def history(self) -> Columns:
        """Return the run's statistics as named columns, with a row for each generation."""
        return history_columns(self._history, self._file.experiment.task.can_play)

    @cached_property
    def species(self) -> Columns:
        """Return named columns with a row for each species in each generation."""
        return species_columns(self._history)

    @cached_property
    def map(self) -> Columns | None:
        """Return named columns with a row for each filled MAP-Elites cell, or None with no map."""
        featured = self._history.featured
        latest = map_at(self._history.events, featured, self.generations)
        return latest.columns(featured) if latest else None

    @cached_property
    def front(self) -> ParetoFront | None:
        """Return the Pareto front, or None unless the run has had several objectives."""
        return ParetoFront.of(self._file, self._history)

    @cached_property
    def champion(self) -> Champion:
        return Champion(self._file.champion(self._last_scored))

    def population(self, generation: int) -> list[Member]:
        """Return every genome of a generation, best first. Pass -1 for the last generation."""
        if not self.generations:
            raise FileError(f"{self.path} had no finished generation when it was read.")
        if generation not in range(-self.generations, self.generations):
            raise SettingsError(
                f"There is no generation {generation!r}: {self.path} has generations 0 to "
                f"{self.generations - 1}."
            )
        members = generation_agents(self._file, int(generation) % self.generations)
        return [Member(*member) for member in members]

    def save(self, path: str | Path, replace: bool = False, imports: Any = ()) -> None:
        """Export the run by the file's extension: a film (.mp4), its history (.csv), a preset that
        repeats it (.toml), or anything that its champion saves as.

        To show a task of your own, pass its code in `imports`, as to `neatlab.resume`.
        """
        if not replace:
            refuse_existing(Path(path), "pass replace=True")
        export(self._file, Path(path), ScriptCode(imports).code_for(self._file.experiment))

    def __repr__(self) -> str:
        return (
            f"<SavedRun {self.name}: {self.task} by {self.algorithm}, seed {self.seed}, "
            f"{counted(self.generations, 'generation')}>"
        )

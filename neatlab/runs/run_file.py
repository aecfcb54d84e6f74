"""Reads a run file: its history, its champions, and any stored genome ready to play."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from neatlab.errors import FileError
from neatlab.evaluation.championship import Champion, Title
from neatlab.evaluation.scores import Estimate
from neatlab.evolution.catalogue import ALGORITHMS
from neatlab.network.network import Network
from neatlab.runs import run_format
from neatlab.runs.database import damaged
from neatlab.runs.experiment import Experiment
from neatlab.runs.player import Episode, Origin, Player
from neatlab.runs.preset_document import document_of, experiment_from
from neatlab.runs.records import Edit, Outcome, Record
from neatlab.runs.run_format import RUN, Genome, Row
from neatlab.settings.values import InvalidSettings
from neatlab.tasks.task import Spec

_NEWEST = 2**31
_PACKAGES = ("neatlab", "numpy", "numba", "gymnasium")


def first_meta(experiment: Experiment, name: str) -> list[Row]:
    """The `meta` rows of a new run."""
    meta = {
        "experiment": document_of(experiment),
        "limits": vars(experiment.limits),
        "name": name,
        "notes": "",
        "parent": None,
        "stop_reason": "stopped",
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {package: metadata.version(package) for package in _PACKAGES},
    }
    return [(key, json.dumps(value)) for key, value in meta.items()]


class RunFile:
    """Holds nothing open, so any thread may use it, also while the run is being written."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._decoding():
            self.experiment = experiment_from(self.meta()["experiment"])  # as it began
            self.spec = self.spec_at(0)

    @classmethod
    def create(cls, path: Path, experiment: Experiment, spec: Spec) -> "RunFile":
        with RUN.creating(path) as database:
            database.executemany(
                "INSERT INTO meta VALUES (?, ?)", first_meta(experiment, path.stem)
            )
            database.execute("INSERT INTO specs VALUES (0, ?)", (spec.model_dump_json(),))
        return cls(path)

    def meta(self) -> dict[str, Any]:
        """`stop_reason` is None while the run is being written, and stays so after a crash."""
        with self._decoding():
            return {key: json.loads(value) for key, value in self._rows("SELECT * FROM meta")}

    def annotate(self, **meta: str) -> None:
        with RUN.writing(self.path) as database:
            rows = [(key, json.dumps(value)) for key, value in meta.items()]
            database.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", rows)

    def generations(self) -> int:
        return self._rows("SELECT coalesce(max(generation) + 1, 0) FROM generations")[0][0]

    def records(self, first: int = 0, last: int = _NEWEST) -> list[Record]:
        query = "SELECT * FROM generations WHERE generation BETWEEN ? AND ? ORDER BY generation"
        with self._decoding():
            return [run_format.record_from(row) for row in self._rows(query, first, last)]

    def outcomes(self, first: int, last: int) -> list[Outcome]:
        query = "SELECT * FROM outcomes WHERE generation BETWEEN ? AND ? ORDER BY generation"
        with self._decoding():
            return [run_format.outcome_from(row) for row in self._rows(query, first, last)]

    def edits(self) -> dict[int, tuple[Edit, ...]]:
        query = "SELECT generation, edits FROM generations WHERE edits NOT NULL ORDER BY generation"
        with self._decoding():
            return {at: run_format.edits_from(text) for at, text in self._rows(query)}

    def experiment_at(self, generation: int = _NEWEST) -> Experiment:
        """With the edits up to that generation, and the limits last set."""
        edits = [edit for at, made in self.edits().items() if at <= generation for edit in made]
        with self._decoding():
            limits = {f"run.{field}": value for field, value in self.meta()["limits"].items()}
            return self.experiment.changed({edit.key: edit.new for edit in edits} | limits)

    def spec_at(self, generation: int) -> Spec:
        with self._decoding():
            return Spec.model_validate_json(self._latest("specs", "spec", generation)[0][1])

    def checkpoint_at(self, generation: int) -> tuple[int, Any]:
        """The last checkpoint up to a generation, or (-1, None) for the very start."""
        state_type = ALGORITHMS[self.experiment.algorithm_name].state_type
        with self._decoding():
            for at, data in self._latest("checkpoints", "state", generation):
                return at, run_format.state_from(data, state_type)
        return -1, None

    def genome(self, id: int) -> Genome | None:
        with self._decoding():
            rows = self._rows("SELECT * FROM genomes WHERE id = ?", id)
            return run_format.genome_from(rows[0]) if rows else None

    def ancestry(self, id: int) -> list[Genome]:
        """A genome and its stored first parents, the eldest first."""
        line: list[Genome] = []
        with self._decoding(), RUN.reading(self.path) as database:
            while row := database.execute("SELECT * FROM genomes WHERE id = ?", (id,)).fetchone():
                line.append(run_format.genome_from(row))
                if not line[-1].parents or line[-1].parents[0] >= id:
                    break
                id = line[-1].parents[0]
        return line[::-1]

    def title_at(self, generation: int = _NEWEST) -> Title | None:
        with self._decoding():
            for _, text in self._latest("generations", "title", generation):
                return Title.model_validate_json(text)
        return None

    def test_of(self, title: Title) -> Estimate | None:
        with self._decoding():
            for (text,) in self._rows("SELECT test FROM tests WHERE generation = ?", title.scored):
                return Estimate.model_validate_json(text)
        return title.test

    def champion(self, generation: int = _NEWEST) -> Player:
        title = self.title_at(generation)
        if title is None:
            raise FileError(f"{self.path} has no finished generation yet. Resume it first.")
        genome = self._stored(title.genome)
        champion = Champion(title, self._network(genome, title.crowned))
        experiment, spec = self.experiment_at(title.scored), self.spec_at(title.scored)
        player = crowned_player(champion, genome, experiment, spec, self.meta()["name"])
        return replace(player, test=self.test_of(title))

    def player(self, genome: Genome, generation: int) -> Player:
        """A genome under the scaling and the rules of a generation."""
        experiment = self.experiment_at(generation)
        origin = origin_of(genome, generation, experiment, self.meta()["name"])
        network = self._network(genome, generation)
        return Player(experiment.task, self.spec_at(generation), network, origin)

    def listed_player(self, row: np.void, genome: Genome | None = None) -> Player:
        """The genome of a LISTED row, with its first training episode."""
        player = self.player(genome or self._stored(int(row["genome"])), int(row["generation"]))
        seed, limit, score = row[["first_seed", "first_limit", "first_score"]].item()
        return replace(player, episode=Episode(seed=seed, limit=limit, score=score))

    def _stored(self, id: int) -> Genome:
        if (genome := self.genome(id)) is None:
            raise damaged(self.path, f"genome {id} is missing")
        return genome

    def _network(self, genome: Genome, generation: int) -> Network:
        with self._decoding():
            scaling = self.outcomes(generation, generation)[0].scaling
            network = Network(len(self.spec.outputs), genome.nodes, genome.connections, scaling)
            network.check()
            return network

    def _latest(self, table: str, column: str, generation: int) -> list[Row]:
        return self._rows(
            f"SELECT generation, {column} FROM {table} WHERE generation <= ? AND {column} NOT NULL "
            "ORDER BY generation DESC LIMIT 1",
            generation,
        )

    def _rows(self, query: str, *values: int) -> list[Row]:
        with RUN.reading(self.path) as database:
            return database.execute(query, values).fetchall()

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except InvalidSettings as error:
            raise FileError(f"{self.path} cannot be opened: {error}") from None
        except (ValueError, LookupError, TypeError, zlib.error, zipfile.BadZipFile) as error:
            raise damaged(self.path, str(error).partition("\n")[0]) from error


def origin_of(genome: Genome, generation: int, experiment: Experiment, run: str) -> Origin:
    return Origin(
        run=run,
        algorithm=experiment.algorithm_name,
        seed=experiment.seed or 0,
        generation=generation,
        genome=genome.id,
        born=genome.born,
        parents=genome.parents,
    )


def crowned_player(
    champion: Champion, genome: Genome, experiment: Experiment, spec: Spec, run: str
) -> Player:
    """A champion with its first validation episode."""
    title, task = champion.title, experiment.task
    return Player(
        task,
        spec,
        champion.network,
        origin_of(genome, title.crowned, experiment, run),
        Episode(seed=title.seeds[0], limit=spec.step_limit, score=title.scores[0]),
        Estimate.of(np.array(title.scores)) if task.has_episodes else Estimate.exact(title.score),
        title.test,
    )

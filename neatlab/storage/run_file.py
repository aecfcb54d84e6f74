"""This module reads a run file: its history, its champions, and any stored genome."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from neatlab.core.errors import FileError, FileLost
from neatlab.core.files import stem_as_text
from neatlab.engine.agent import Agent, Episode, champion_agent, origin_of
from neatlab.engine.evaluation.champion import ChampionRecord, RunChampion
from neatlab.engine.evaluation.scores import Estimate
from neatlab.engine.experiment import Experiment
from neatlab.engine.history.front import FrontPoint
from neatlab.engine.history.genome import Genome
from neatlab.engine.history.records import Edit, GenerationRecord
from neatlab.engine.learning.training import Networks
from neatlab.engine.outcome import Outcome
from neatlab.engine.self_play.hall import Hall, Opponent
from neatlab.engine.self_play.settings import SelfPlaySettings
from neatlab.network.network import Network
from neatlab.settings.values import InvalidSettings
from neatlab.storage import run_format
from neatlab.storage.checkpoints import unpack_state
from neatlab.storage.database import damaged
from neatlab.storage.genome_rows import read_ancestry, read_genome
from neatlab.storage.preset_document import experiment_from
from neatlab.storage.run_format import RUN
from neatlab.storage.tables import Damage, Row, Tables
from neatlab.tasks.seats import opponent_of
from neatlab.tasks.task import Spec

NEWEST = 2**31
PAGE = 100  # generations
# What decoding raises on damage that no checksum has caught.
UNDECODABLE = (
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError, EOFError),
    *(zlib.error, zipfile.BadZipFile),
)


class RunFile:
    """A reader of a run's file. It holds nothing open, so any thread may use it during the run.

    It knows its run by the id in the file, and refuses any other that comes to have its name.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        with RUN.reading(self.path) as tables:
            self.id: str = tables.read_manifest("id")
        with self._decoding():
            self.experiment = experiment_from(self.meta()["experiment"])  # as it began
        self.spec = self.spec_at(0)

    @classmethod
    def create(cls, path: Path, experiment: Experiment, spec: Spec) -> Self:
        path = path.parent.resolve() / path.name
        with RUN.creating(path) as tables:
            tables.write_manifest(generations=0, stamp="")
            meta = run_format.first_meta(experiment, stem_as_text(path))
            tables.put("meta", run_format.meta_rows(meta))
            tables.put("specs", [run_format.spec_row(0, spec)])
        return cls(path)

    def copy_until(
        self, generation: int, path: Path, experiment: Experiment, meta: Mapping[str, Any]
    ) -> Self:
        """Create a new run file that holds this run's generations up to the given one."""
        path = path.parent.resolve() / path.name
        with RUN.creating(path) as copy, self.reading() as original:
            copy.write_manifest(generations=generation + 1, stamp="")
            own = run_format.first_meta(experiment, stem_as_text(path)) | dict(meta)
            copy.put("meta", run_format.meta_rows(own))
            for table in ("edits", "champions", "specs"):
                copy.put(table, [row for row in original.read_all(table) if row[0] <= generation])
            for table in ("generations", "outcomes"):
                copy.put(table, _span(original, table, 0, generation))
            copy.put("checkpoints", original.rows("checkpoints", "generation <= ?", generation))
            copy.put("genomes", (row for row in original.rows("genomes") if row[1] <= generation))
        return type(self)(path)

    @contextmanager
    def reading(self) -> Iterator[Tables]:
        with self._decoding(), RUN.reading(self.path) as tables:
            self.check_id(tables)
            yield tables

    def check_id(self, tables: Tables) -> None:
        if tables.read_manifest("id") != self.id:
            raise FileLost(f"{self.path} is another run now. This one's file was moved or deleted.")

    def meta(self) -> dict[str, Any]:
        """Return the run's metadata. `stop_reason` is None during the run, and after a crash."""
        with self.reading() as tables:
            return {key: json.loads(value) for key, value in tables.read_all("meta")}

    def annotate(self, **meta: Any) -> None:
        with RUN.writing(self.path) as tables:
            self.check_id(tables)
            tables.put("meta", run_format.meta_rows(meta))

    def generation_count(self) -> int:
        with self.reading() as tables:
            return tables.read_manifest("generations")

    def records(self, first: int = 0, last: int = NEWEST) -> list[GenerationRecord]:
        with self.reading() as tables:
            edits = {at: run_format.edits_from(text) for at, text in tables.read_all("edits")}
            champions = {at: text for at, text, _ in tables.read_all("champions")}
            return [
                run_format.record_from(row, edits.get(row[0], ()), champions.get(row[0]))
                for row in _span(tables, "generations", first, last)
            ]

    def outcomes(self, first: int, last: int) -> list[Outcome]:
        with self.reading() as tables:
            return [run_format.outcome_from(row) for row in _span(tables, "outcomes", first, last)]

    def outcomes_since(self, first: int) -> Iterator[Outcome]:
        """Yield the outcomes up to the newest, read a page at a time to bound the memory."""
        for page in range(first, self.generation_count(), PAGE):
            yield from self.outcomes(page, page + PAGE - 1)

    def edits(self) -> dict[int, tuple[Edit, ...]]:
        with self.reading() as tables:
            return {at: run_format.edits_from(text) for at, text in tables.read_all("edits")}

    def pending_edits(self) -> dict[str, Any]:
        """Return the edits to settings that were accepted, but that no generation has used yet."""
        with self._decoding():
            return self.experiment.settings.parsed(self.meta()["pending_edits"])

    def experiment_at(self, generation: int = NEWEST) -> Experiment:
        """Return the experiment with its edits up to a generation, and with the newest limits."""
        edits = [edit for at, made in self.edits().items() if at <= generation for edit in made]
        with self._decoding():
            limits = {f"run.{field}": value for field, value in self.meta()["limits"].items()}
            return self.experiment.changed({edit.key: edit.new for edit in edits} | limits)

    def spec_at(self, generation: int = NEWEST) -> Spec:
        with self.reading() as tables:
            return Spec.model_validate_json(_until(tables, "specs", generation)[-1][1])

    def checkpoint_at(self, generation: int) -> tuple[int, Any]:
        """Return the last checkpoint up to a generation as (generation, state), or (-1, None)."""
        at, state, _ = self._checkpoint_row(generation)
        with self._decoding():
            return at, unpack_state(
                state, self.experiment.algorithm_type.state_type
            ) if state else None

    def learner_at(self, generation: int) -> tuple[int, Networks | None]:
        """Return the last checkpoint up to a generation, with its learner's networks or None."""
        at, _, learner = self._checkpoint_row(generation)
        with self._decoding():
            return at, unpack_state(learner, Networks) if learner else None

    def _checkpoint_row(self, generation: int) -> Row:
        last = "generation = (SELECT max(generation) FROM checkpoints WHERE generation <= ?)"
        with self.reading() as tables:
            rows = (
                row for row in tables.rows("checkpoints", last, generation) if row[0] <= generation
            )
            return next(rows, (-1, b"", b""))

    def genome(self, id: int) -> Genome | None:
        with self.reading() as tables:
            return read_genome(tables, id)

    def ancestry(self, id: int) -> list[Genome]:
        """Return a genome with its stored line of first parents, the eldest first."""
        with self.reading() as tables:
            return read_ancestry(tables, id)

    def champion_record(
        self, generation: int = NEWEST
    ) -> tuple[ChampionRecord, Estimate | None] | None:
        """Return the record of the champion as of a generation, and its test score if any."""
        with self.reading() as tables:
            for _, text, test in _until(tables, "champions", generation)[-1:]:
                record = ChampionRecord.model_validate_json(text)
                return record, Estimate.model_validate_json(test) if test else record.test
        return None

    def champion(self, generation: int = NEWEST) -> Agent:
        if (found := self.champion_record(generation)) is None:
            raise FileError(f"{self.path} has no finished generation yet. Resume it first.")
        record, test = found
        genome = self._stored(record.genome)
        champion = RunChampion(record, self._network(genome, record.promoted))
        experiment = self.experiment_at(record.scored)
        spec = self.spec_at(record.scored)
        with self._decoding():
            agent = champion_agent(champion, genome, experiment, spec, self.meta()["name"])
        return replace(agent, test=test)

    def agent(self, genome: Genome, generation: int) -> Agent:
        """Return a genome as an agent, with the input scaling and the rules of a generation."""
        experiment = self.experiment_at(generation)
        origin = origin_of(genome, generation, experiment, self.meta()["name"])
        network = self._network(genome, generation)
        return Agent(experiment.task, self.spec_at(generation), network, origin)

    def front_agent(self, point: FrontPoint) -> Agent:
        """Return a genome of the front as an agent, with its score and its first episode."""
        agent = self.agent(self._stored(point.genome), point.generation)
        spec, score = self.spec_at(point.scored), point.estimates[0]
        return replace(
            agent,
            task=self.experiment_at(point.scored).task,
            spec=spec,
            episode=Episode(seed=point.first_seed, limit=spec.step_limit, score=point.first_score),
            validation=score,
            test=score if point.is_tested else None,
        )

    def agent_of_row(self, row: np.void, genome: Genome | None = None) -> Agent:
        """Return the genome of a GENOME_ROW as an agent, with its first training episode."""
        agent = self.agent(genome or self._stored(int(row["genome"])), int(row["generation"]))
        seed, limit, score = row[["first_seed", "first_limit", "first_score"]].item()
        if not agent.task.can_play:
            return replace(agent, training=Estimate.of(np.array([score])))
        if agent.task.seats == 2:
            opponents = self.training_opponents(int(row["generation"]))
            agent = agent.facing(*opponents[opponent_of(seed, len(opponents))])
        return replace(agent, episode=Episode(seed=seed, limit=limit, score=score))

    def hall_after(self, generation: int) -> Hall:
        """Return the hall of fame that a generation left. It is empty in a task for one."""
        members = self.outcomes(generation, generation)[0].hall if generation >= 0 else ()
        networks = {
            each.generation: self._network(self._stored(each.genome), each.generation)
            for each in members
        }
        return Hall(members, networks)

    def training_opponents(self, generation: int) -> list[Opponent]:
        """Return the opponents of a generation in a task for two. Each seed tells one of them."""
        settings = self.experiment_at(generation).settings.of(SelfPlaySettings)
        hall = self.hall_after(generation - 1)
        return hall.training_opponents(settings, self.spec_at(generation))

    def _stored(self, id: int) -> Genome:
        if (genome := self.genome(id)) is None:
            raise damaged(self.path, f"genome {id} is missing")
        return genome

    def _network(self, genome: Genome, generation: int) -> Network:
        with self._decoding():
            scaling = self.outcomes(generation, generation)[0].results.scaling
            network = Network(len(self.spec.outputs), genome.nodes, genome.connections, scaling)
            network.check()
            return network

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except InvalidSettings as error:
            raise damaged(self.path, error) from None
        except UNDECODABLE as error:
            raise damaged(self.path, str(error).partition("\n")[0]) from error


def _span(tables: Tables, table: str, first: int, last: int) -> Iterator[Row]:
    """Yield a table's rows for generations `first` to `last`. Raise Damage if one is missing."""
    last = min(last, tables.read_manifest("generations") - 1)
    expected = iter(range(first, last + 1))
    for row in tables.rows(table, "generation BETWEEN ? AND ?", first, last):
        if row[0] != next(expected, None):
            raise Damage(f"rows of {table} are missing")
        yield row
    if next(expected, None) is not None:
        raise Damage(f"rows of {table} are missing")


def _until(tables: Tables, table: str, generation: int) -> list[Row]:
    return [row for row in tables.read_all(table) if row[0] <= generation]

"""Rebuilds any past generation from a checkpoint and the stored outcomes, playing no episode."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from neatlab.errors import FileError, SettingsError
from neatlab.evaluation.championship import Champion
from neatlab.evolution.algorithm import Population
from neatlab.runs import records
from neatlab.runs.experiment import Experiment, Scheduled
from neatlab.runs.generation import RunState, proposed
from neatlab.runs.lineage import Lineage
from neatlab.runs.records import Outcome
from neatlab.runs.run_file import RunFile, first_meta
from neatlab.runs.run_format import RUN, Genome
from neatlab.tasks.observed import SUMS

_BY_GENERATION = {
    "generations": "generation",
    "outcomes": "generation",
    "specs": "generation",
    "tests": "generation",
    "checkpoints": "generation",
    "genomes": "born",
}


class Rebuilt(NamedTuple):
    generation: int
    search: Any
    population: Population
    outcome: Outcome

    def listing(self, outputs: int) -> np.ndarray:
        merit, tried = self.outcome.standings().merit, self.outcome.tried
        return records.listing(self.population, tried, merit, self.generation, outputs)

    def genome(self, id: int) -> Genome:
        return Genome.of(self.population, self.population.members["id"].tolist().index(id))


def rebuilt(file: RunFile, generation: int) -> Rebuilt:
    for last in _replayed(file, generation):  # noqa: B007 - earlier ones need not be kept
        pass
    return last


def restored(file: RunFile, lineage: Lineage) -> RunState:
    """The state after the file's last generation. `lineage` follows from the last checkpoint."""
    generation = file.generations() - 1
    if generation < 0:
        return RunState(file.experiment_at(0), file.spec, np.zeros(len(file.spec.inputs), SUMS))
    for last in _replayed(file, generation):
        lineage.follow(last.generation, last.population)
    title, history = file.title_at(), file.records()
    assert title is not None
    fired = {edit.scheduled for record in history for edit in record.edits}
    fired |= {event.get("scheduled") for record in history for event in record.events}
    return RunState(
        file.experiment_at(),
        file.spec_at(generation),
        last.outcome.observed,
        last.search,
        Champion(title, file.champion().network),
        history[-1],
        frozenset(place for place in fired if place is not None),
    )


def fork(file: RunFile, generation: int, path: Path) -> RunFile:
    """A run of its own with the generations up to this one. Later edits join its schedule."""
    rebuilt(file, generation)
    schedule = [*file.experiment.schedule]
    for at, edits in file.edits().items():
        by_hand = {edit.key: edit.new for edit in edits if edit.scheduled is None}
        if at > generation and by_hand:
            schedule.append(Scheduled(by_hand, generation=at))
    meta = file.meta()
    parent = {"name": meta["name"], "file": file.path.name, "generation": generation}
    with RUN.creating(path) as copy, RUN.reading(file.path) as original:
        experiment = replace(file.experiment, schedule=tuple(schedule))
        own = [("parent", json.dumps(parent)), ("limits", json.dumps(meta["limits"]))]
        rows = first_meta(experiment, path.stem) + own
        copy.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", rows)
        for table, column in _BY_GENERATION.items():
            kept = original.execute(f"SELECT * FROM {table} WHERE {column} <= ?", (generation,))
            marks = ", ".join("?" * len(kept.description))
            copy.executemany(f"INSERT INTO {table} VALUES ({marks})", kept)
    return RunFile(path)


def repeating(file: RunFile) -> Experiment:
    """An experiment that gives the same run again, with the logged edits as its schedule."""
    edits, count = file.edits(), file.generations()
    fired = {edit.scheduled for made in edits.values() for edit in made}
    schedule = [
        Scheduled({edit.key: edit.new for edit in made}, generation=at)
        for at, made in edits.items()
    ]
    schedule += [
        entry
        for place, entry in enumerate(file.experiment.schedule)
        if place not in fired and (entry.generation is None or entry.generation >= count)
    ]
    went_on = any(record.solved or record.ending for record in file.records(last=count - 2))
    limits = {"generations": count, "max_steps": 0, "max_seconds": 0, "keep_going": went_on}
    experiment = file.experiment.changed({f"run.{name}": value for name, value in limits.items()})
    return replace(experiment, schedule=tuple(schedule))


def _replayed(file: RunFile, last: int) -> Iterator[Rebuilt]:
    """Each generation from the nearest checkpoint to this one."""
    if not 0 <= last < (count := file.generations()):
        span = f"generations 0 to {count - 1}" if count else "no finished generation"
        raise SettingsError(f"There is no generation {last}: {file.path} has {span}.")
    checkpoint, search = file.checkpoint_at(last)
    experiment, edits = file.experiment_at(checkpoint), file.edits()
    first = max(checkpoint, 0)
    for generation, outcome in enumerate(file.outcomes(first, last), start=first):
        if generation > checkpoint:
            if made := edits.get(generation, ()):
                experiment = experiment.changed({edit.key: edit.new for edit in made})
            search = proposed(experiment, file.spec, search, generation, made)
        algorithm = experiment.algorithm(file.spec)
        population = algorithm.population(search)
        if records.fingerprint(population) != outcome.fingerprint:
            raise FileError(
                f"Generation {generation} of {file.path} comes out differently with the package "
                f"versions installed now. Its checkpoints still work: fork at generation {first}."
            )
        if generation > checkpoint:
            search, _ = algorithm.tell(search, generation, outcome.standings())
        yield Rebuilt(generation, search, population, outcome)

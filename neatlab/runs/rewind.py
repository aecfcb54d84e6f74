"""Any past generation is rebuilt from a checkpoint and stored results, without playing episodes."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from neatlab.algorithms.event import Event
from neatlab.algorithms.population import Population
from neatlab.algorithms.results import Results
from neatlab.core.errors import FileError, SettingsError
from neatlab.engine.evaluation import novelty
from neatlab.engine.evaluation.champion import RunChampion
from neatlab.engine.experiment import Experiment
from neatlab.engine.generation import Stages, play_generation
from neatlab.engine.history import records
from neatlab.engine.history.events import EditSkipped
from neatlab.engine.history.front import Front, front_at
from neatlab.engine.history.genome import Genome
from neatlab.engine.history.records import GenerationRecord
from neatlab.engine.outcome import Outcome
from neatlab.engine.setup import Setup
from neatlab.engine.stages.front import FrontState
from neatlab.engine.stages.learner import LearnerState
from neatlab.engine.stages.rankers import RankerState, archive_after
from neatlab.engine.stages.search import Search
from neatlab.engine.stages.stage import (
    ArchiveKeeper,
    Keeper,
    Learner,
    Plan,
    Ranker,
    Schedule,
    Scorer,
)
from neatlab.engine.state import RunState
from neatlab.storage.layouts import fingerprint
from neatlab.storage.lineage import Lineage
from neatlab.storage.run_file import RunFile
from neatlab.tasks.task import Spec


class PastGeneration(NamedTuple):
    setup: Setup
    search: Any  # the algorithm's state after it
    population: Population
    outcome: Outcome
    events: Sequence[Event] = ()  # as the algorithm reports them today; none at a checkpoint

    @property
    def generation(self) -> int:
        return self.setup.generation

    def genome_rows(self, outputs: int) -> np.ndarray:
        evaluations = self.outcome.results.evaluations
        return records.genome_rows(self.population, evaluations, self.generation, outputs)

    def genome(self, id: int) -> Genome:
        return Genome.of(self.population, self.population.members["id"].tolist().index(id))


class StoredStages(Schedule, Scorer, Ranker, Keeper, ArchiveKeeper, Learner):
    """A stand-in that answers from the run's file, in place of every stage but the search."""

    follows_fitness = False

    def __init__(self, file: RunFile, record: GenerationRecord, outcome: Outcome) -> None:
        self._stored = file, record.generation, outcome
        self._champion_score = record.statistics.get("champion_score", -math.inf)

    def plan(self, population: Population, explorers: np.ndarray) -> Plan:
        return Plan(np.zeros((population.size, 0), np.int64), [], 0)

    def play(self, population: Population, plan: Plan) -> Results:
        check_rebuilt(population, *self._stored)
        return self._stored[-1].results

    def rank(self, population: Population, results: Results) -> Results:
        return results

    def update(self, population: Population, results: Results, challengers: np.ndarray) -> Results:
        return results._replace(champion_score=self._champion_score)

    def collect(self, population: Population, results: Results, challengers: np.ndarray) -> None:
        pass

    def teach(self, results: Results, explorers: np.ndarray) -> Results:
        return results

    def review(self, results: Results) -> None:
        pass


def rebuild_generation(file: RunFile, generation: int) -> PastGeneration:
    for last in rebuild_span(file, generation, generation):  # noqa: B007 - only it is kept
        pass
    return last


def rebuild_span(file: RunFile, since: int, last: int) -> Iterator[PastGeneration]:
    """Yield each generation up to `last`, from the nearest checkpoint at or before `since`."""
    if not 0 <= last < (count := file.generation_count()):
        span = f"generations 0 to {count - 1}" if count else "no finished generation"
        raise SettingsError(f"There is no generation {last}: {file.path} has {span}.")
    checkpoint, state = file.checkpoint_at(since)
    first = max(checkpoint, 0)
    experiment, spec = file.experiment_at(checkpoint), file.spec_at(first)
    for record, outcome in zip(file.records(first, last), file.outcomes(first, last), strict=True):
        generation = record.generation
        if generation == checkpoint:
            population = experiment.algorithm(spec).population(state)
            check_rebuilt(population, file, generation, outcome)
            yield PastGeneration(setup_of(record, experiment, spec), state, population, outcome)
            continue
        if record.edits:
            experiment = experiment.changed({edit.key: edit.new for edit in record.edits})
        setup = setup_of(record, experiment, spec)
        if setup.changes_rules:
            setup = setup._replace(spec=(spec := file.spec_at(generation)))
        search, stored = Search(setup, state), StoredStages(file, record, outcome)
        population, _ = play_generation(Stages(search, *[stored] * 6))
        state = search.state
        yield PastGeneration(setup, state, population, outcome, search.events)


def setup_of(record: GenerationRecord, experiment: Experiment, spec: Spec) -> Setup:
    return Setup.after(record.edits, record.events, experiment, spec, record.generation)


def check_rebuilt(population: Population, file: RunFile, generation: int, outcome: Outcome) -> None:
    """Raise a FileError if a rebuilt population differs from the one that the run had."""
    if fingerprint(population) != outcome.fingerprint:
        checkpoint = max(file.checkpoint_at(generation)[0], 0)
        raise FileError(
            f"Generation {generation} of {file.path} comes out differently on this system, or "
            "with the package versions installed now. Its checkpoints still work: fork at "
            f"generation {checkpoint}."
        )


def restore_state(file: RunFile, lineage: Lineage) -> RunState:
    """Return the state after the file's last generation, and let `lineage` catch up with it."""
    experiment, spec = file.experiment_at(), file.spec_at()
    if (found := file.champion_record()) is None:
        return RunState.first(experiment, spec)
    champion = RunChampion(found[0], file.champion().network)
    history = file.records()
    for last in rebuild_span(file, len(history) - 1, len(history) - 1):
        lineage.follow(last.generation, last.population)
    fired = {edit.scheduled for record in history for edit in record.edits}
    events = (event for record in history for event in record.events)
    fired |= {event.scheduled for event in events if isinstance(event, EditSkipped)}
    return RunState(
        experiment,
        spec,
        last.outcome.inputs,
        last.search,
        last.outcome.schedule,
        RankerState(_refilled_archive(file, experiment, spec, history), last.outcome.giving_up),
        champion,
        champion.has_solved(spec, experiment.episodes),
        LearnerState(),  # `restore_learner` must play episodes to fill it in
        file.hall_after(len(history) - 1),
        history[-1],
        frozenset(index for index in fired if index is not None),
        file.meta()["task_change"],
        front=_restored_front(file, history),
    )


def _restored_front(file: RunFile, history: list[GenerationRecord]) -> FrontState:
    events = [(record.generation, event) for record in history for event in record.events]
    front = front_at(events, len(history)) or Front()
    return FrontState(front, {each.genome: file.front_agent(each).network for each in front.points})


def _refilled_archive(
    file: RunFile, experiment: Experiment, spec: Spec, history: list[GenerationRecord]
) -> np.ndarray:
    """Rebuild the novelty archive from as many stored generations' behaviours as it can hold."""
    settings = experiment.novelty
    span = settings.archive // settings.admitted + 1 if spec.measures else 1
    while True:
        first = max(len(history) - span, 0)
        archive = novelty.EMPTY_ARCHIVE
        for record, outcome in zip(history[first:], file.outcomes_since(first), strict=True):
            archive = archive_after(archive, setup_of(record, experiment, spec), outcome.results)
        if not first or not spec.measures or len(archive) == settings.archive:
            return archive
        span *= 4  # fewer behaviours were admitted than the settings allow

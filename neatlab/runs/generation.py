"""One generation, as a function from a run's state to the next. It changes nothing in place."""

import math
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from neatlab.algorithms.algorithm import NOBODY, Population, Report, Standings
from neatlab.errors import EndlessEpisode
from neatlab.evaluation import championship
from neatlab.evaluation.champion import Incumbent
from neatlab.evaluation.championship import Candidates, ChampionChoice
from neatlab.evaluation.evaluator import Evaluator
from neatlab.evaluation.scaling import scaling_of
from neatlab.evaluation.training import selection_fitness_of, train, unscored
from neatlab.execution.executors import Executor
from neatlab.experiments.experiment import Experiment
from neatlab.history import records
from neatlab.history.events import NeverBeaten
from neatlab.history.records import GenerationRecord, Outcome
from neatlab.network.compilation import compile_networks
from neatlab.network.network import Network
from neatlab.runs.editing import Changes, apply_edits
from neatlab.runs.state import RunState
from neatlab.settings.declaration import Effect
from neatlab.storage.layouts import fingerprint
from neatlab.streams import Purpose, stream
from neatlab.tasks.observed import merged
from neatlab.tasks.task import Spec


class Generation(NamedTuple):
    """A finished generation, and the run's state after it."""

    state: RunState
    record: GenerationRecord
    outcome: Outcome
    population: Population
    doubted: Incumbent | None  # a champion that did not repeat its scores: has the task changed?


def play_generation(state: RunState, pending: Mapping[str, Any], executor: Executor) -> Generation:
    """`pending` holds the user's edits since the last generation."""
    began = time.perf_counter()
    state, changes = apply_edits(state, pending, executor)
    algorithm = state.experiment.algorithm(state.spec)
    evaluator = state.evaluator(executor)

    # Breed.
    search = breed_generation(state.experiment, state.spec, state.search, state.generation, changes)
    population = algorithm.population(search)

    # Evaluate, and choose the champion.
    scaling = _input_scaling(state)
    try:
        evaluations = train(
            evaluator, compile_networks(population.graphs, scaling), state.generation
        )
        candidates = _candidates(state, population, scaling, evaluations)
        choice = _choose_champion(state, changes, evaluator, candidates)
    except EndlessEpisode as endless:
        evaluations = unscored(len(population.members), endless.seed, state.spec.step_limit)
        candidates = _candidates(state, population, scaling, evaluations)
        choice = _keep_unbeaten(state, candidates, endless)
        changes = changes._replace(events=[*changes.events, NeverBeaten(explanation=str(endless))])
    standings = Standings(candidates.selection_fitness, evaluations["score"], choice.crowned)
    search, report = algorithm.tell(search, state.generation, standings)

    # Record.
    costs = {"env_steps": evaluator.steps, "seconds": time.perf_counter() - began}
    record = _record(state, changes, population, candidates, choice, report, costs)
    observed = state.observed
    if evaluator.observed is not None:
        observed = merged(np.array([observed, evaluator.observed]))
    outcome = Outcome(fingerprint(population), evaluations, choice.crowned, scaling, observed)
    state = replace(
        state,
        search=search,
        champion=choice.champion,
        is_solved=choice.is_solved,
        last=record,
        observed=observed,
    )
    return Generation(state, record, outcome, population, choice.doubted)


def breed_generation(
    experiment: Experiment, spec: Spec, search: Any, generation: int, changes: Changes
) -> Any:
    """The algorithm's state once it has bred a generation. `experiment` is edited already."""
    assert experiment.seed is not None
    algorithm = experiment.algorithm(spec)
    rng = stream(experiment.seed, generation, Purpose.BREEDING)
    if search is None:
        return algorithm.begin(experiment.aligned_founders(algorithm.inputs), rng)
    if changes.effects(experiment) & {Effect.FITNESS, Effect.RULES}:
        search = algorithm.forget_fitness(search, generation)
    return algorithm.ask(search, generation, {edit.key for edit in changes.edits}, rng)


def _input_scaling(state: RunState) -> np.ndarray:
    """A run that began from champions keeps the first one's."""
    if founders := state.experiment.founders:
        return founders[0].scaling
    return scaling_of(state.observed, state.experiment.episodes.scale_inputs)


def _candidates(
    state: RunState, population: Population, scaling: np.ndarray, evaluations: np.ndarray
) -> Candidates:
    def network(member: int) -> Network:
        nodes, connections = population.graphs.graph(member)
        return Network(len(state.spec.outputs), nodes.copy(), connections.copy(), scaling)

    founders = len(state.experiment.founders) if state.generation == 0 else 0
    ids = population.members["id"]
    return Candidates(
        state.generation, ids, evaluations, selection_fitness_of(evaluations), network, founders
    )


def _choose_champion(
    state: RunState, changes: Changes, evaluator: Evaluator, candidates: Candidates
) -> ChampionChoice:
    champion, was_solved = state.champion, state.is_solved
    if champion and Effect.RULES in changes.effects(state.experiment):
        champion = championship.score_again(evaluator, champion, state.generation)
        was_solved = False
    choice = championship.choose_champion(evaluator, champion, candidates)
    if choice.champion is state.champion:
        return choice._replace(is_solved=was_solved)
    with championship.blaming(choice.crowned):
        champion, is_solved = championship.decide_solved(evaluator, choice.champion, was_solved)
    return choice._replace(champion=champion, is_solved=is_solved)


def _keep_unbeaten(
    state: RunState, candidates: Candidates, endless: EndlessEpisode
) -> ChampionChoice:
    if endless.network == NOBODY and state.champion:
        return ChampionChoice(state.champion.never_beaten(endless.seed, state.generation))
    return ChampionChoice(
        candidates.crown(endless.network, [endless.seed], [math.nan]), endless.network
    )


def _record(
    state: RunState,
    changes: Changes,
    population: Population,
    candidates: Candidates,
    choice: ChampionChoice,
    report: Report,
    costs: dict[str, float],
) -> GenerationRecord:
    outputs = len(state.spec.outputs)
    champion = choice.champion
    rows = records.genome_rows(
        population, candidates.evaluations, candidates.selection_fitness, state.generation, outputs
    )
    statistics = records.population_statistics(rows) | report.statistics
    if math.isfinite(score := champion.record.score):
        statistics["champion_score"] = score
    for name, cost in {"evaluations": len(rows), **costs}.items():
        statistics[name] = state.total(name) + cost
    return GenerationRecord(
        state.generation,
        statistics,
        records.featured_rows(rows, report.featured),
        tuple(changes.edits),
        (*changes.events, *report.events),
        None if champion is state.champion else champion.record,
        choice.is_solved,
        report.ending,
    )

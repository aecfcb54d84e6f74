"""One generation, as a function from a run's state to the next. It changes nothing in place."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from neatlab.algorithms.algorithm import NOBODY, Algorithm, Population, Report
from neatlab.algorithms.trace import BreedingTrace
from neatlab.errors import EndlessEpisode
from neatlab.evaluation import championship, novelty, survivors
from neatlab.evaluation.champion import Incumbent
from neatlab.evaluation.championship import Candidates, ChampionChoice, Spending
from neatlab.evaluation.effort import Effort, effort_statistics, next_effort
from neatlab.evaluation.evaluator import Evaluator
from neatlab.evaluation.novelty import NO_BEHAVIOURS, Judgement
from neatlab.evaluation.scaling import updated_statistics
from neatlab.evaluation.survivors import GivingUp
from neatlab.evaluation.training import train, unscored
from neatlab.execution.executors import Executor
from neatlab.experiments.experiment import Experiment
from neatlab.history import records
from neatlab.history.events import NeverBeaten, SurvivorsFavoured
from neatlab.history.records import GenerationRecord, Outcome
from neatlab.network.compilation import compile_networks
from neatlab.runs.editing import Changes, apply_edits
from neatlab.runs.state import RunState
from neatlab.settings.declaration import Effect
from neatlab.storage.layouts import fingerprint
from neatlab.streams import Purpose, named_stream, stream
from neatlab.tasks.task import Spec


class StepResult(NamedTuple):
    """A finished generation, and the run's state after it."""

    state: RunState
    record: GenerationRecord
    outcome: Outcome
    population: Population
    mismatched: Incumbent | None  # a champion that did not repeat its scores: has the task changed?


def play_generation(state: RunState, pending: Mapping[str, Any], executor: Executor) -> StepResult:
    """Breed, evaluate, choose the champion, record. `pending` holds the user's newest edits."""
    began = executor.clock()
    state, changes = apply_edits(state, pending, executor)
    if Effect.RULES in changes.effects(state.experiment):
        state = replace(state, archive=NO_BEHAVIOURS)
    algorithm = state.experiment.algorithm(state.spec)
    evaluator = state.evaluator(executor)

    search = breed_generation(
        state.experiment, state.spec, state.algorithm_state, state.generation, changes
    )
    population = algorithm.population(search)

    effort = _effort(state, changes, evaluator)
    try:
        candidates = _evaluate(state, population, evaluator, effort)
        judgement = _judge(state, candidates)
        ranked = _challengers(state, algorithm, search, candidates, judgement)
        choice = _choose_champion(state, changes, candidates, ranked, evaluator)
    except EndlessEpisode as endless:
        candidates, choice = _keep_endless_network(state, population, endless)
        judgement = Judgement()
        changes = changes.with_event(NeverBeaten(explanation=str(endless)))

    outcome = _outcome(state, candidates, choice, evaluator, judgement.selection)
    search, report = algorithm.tell(search, state.generation, outcome.standings())
    measured = effort_statistics(
        evaluator, effort, outcome.evaluations, candidates.selection_fitness
    )
    if judgement.mean_novelty is not None:
        measured["novelty"] = judgement.mean_novelty
    giving_up = _giving_up_after(state, changes, candidates.evaluations)
    if math.isfinite(giving_up.score):
        measured |= {"giving_up": giving_up.score, "giving_up_streak": giving_up.streak}
        if giving_up.streak == survivors.PATIENCE:
            changes = changes.with_event(SurvivorsFavoured())
    measured |= _totals(state, candidates, evaluator, executor.clock() - began)
    record = _build_record(state, changes, candidates, choice, report, measured)
    state = replace(
        state,
        algorithm_state=search,
        champion=choice.champion,
        is_solved=choice.is_solved,
        last=record,
        observed=outcome.observed,
        archive=novelty.with_admissions(
            state.archive, outcome.behaviours, state.generation, state.experiment.novelty
        ),
    )
    return StepResult(state, record, outcome, population, choice.mismatched)


def breed_generation(
    experiment: Experiment,
    spec: Spec,
    search: Any,
    generation: int,
    changes: Changes,
    trace: BreedingTrace | None = None,
) -> Any:
    """The algorithm's state once it has bred a generation. `experiment` is edited already."""
    assert experiment.seed is not None
    algorithm = replace(experiment.algorithm(spec), trace=trace)
    rng = stream(experiment.seed, generation, Purpose.BREEDING)
    if search is None:
        return algorithm.begin(experiment.aligned_founders(algorithm.inputs), rng)
    if changes.effects(experiment) & {Effect.FITNESS, Effect.RULES}:
        search = algorithm.forget_fitness(search, generation)
    return algorithm.ask(search, generation, {edit.key for edit in changes.edits}, rng)


def _effort(state: RunState, changes: Changes, evaluator: Evaluator) -> Effort:
    last = state.last.statistics if state.last else {}
    edited = {edit.key for edit in changes.edits}
    champion_age = state.generation - state.champion.record.crowned if state.champion else 0
    return next_effort(evaluator, state.generation, last, edited, champion_age)


def _evaluate(
    state: RunState, population: Population, evaluator: Evaluator, effort: Effort
) -> Candidates:
    scaling = state.input_scaling()
    networks = compile_networks(population.graphs, scaling)
    evaluator.executor.announce(population, networks)
    evaluations, behaviours = train(evaluator, networks, state.generation, effort)
    if state.experiment.needs_behaviour:
        novelty.check_finite(evaluations, behaviours, state.spec.measures)
    return _candidates(state, population, scaling, evaluations, behaviours)


def _judge(state: RunState, candidates: Candidates) -> Judgement:
    """What selection goes by, if not by fitness alone."""
    settings = state.experiment.novelty
    if settings.random:
        rng = named_stream(stream(state.seed, state.generation, Purpose.BREEDING), "selection")
        return Judgement(rng.random(len(candidates.evaluations)))
    if not settings.weight:
        giving_up = _giving_up(state)
        if not giving_up.has_prevailed:
            return Judgement()
        return Judgement(giving_up.survivors_first(candidates.evaluations))
    return novelty.judge(
        candidates.evaluations, candidates.behaviours, state.archive, state.spec.measures, settings
    )


def _giving_up(state: RunState) -> GivingUp:
    last = state.last.statistics if state.last else {}
    return GivingUp(last.get("giving_up", math.nan), int(last.get("giving_up_streak", 0)))


def _giving_up_after(state: RunState, changes: Changes, evaluations: np.ndarray) -> GivingUp:
    experiment = state.experiment
    applies = experiment.episodes.favour_survivors and experiment.task.can_cut_episodes
    if not (applies and experiment.algorithm_type.selects_by_fitness):
        return GivingUp()
    if state.last is None:
        return GivingUp.first_seen(evaluations, state.spec.step_limit)
    if Effect.RULES in changes.effects(experiment):
        return GivingUp()
    return _giving_up(state).after(evaluations, state.spec.step_limit)


def _challengers(
    state: RunState,
    algorithm: Algorithm[Any],
    search: Any,
    candidates: Candidates,
    judgement: Judgement,
) -> np.ndarray:
    """An algorithm that was told something else than fitness cannot know who will do well."""
    if len(judgement.selection) and (
        state.experiment.novelty.random or state.experiment.novelty.weight
    ):
        return (-candidates.selection_fitness).argsort(kind="stable")
    return algorithm.ranked_challengers(
        search, judgement.selection if len(judgement.selection) else candidates.selection_fitness
    )


def _choose_champion(
    state: RunState,
    changes: Changes,
    candidates: Candidates,
    ranked: np.ndarray,
    evaluator: Evaluator,
) -> ChampionChoice:
    """Validate the best against the champion, and test a new champion that may solve the task."""
    champion = state.champion
    was_solved = state.is_solved
    if champion and Effect.RULES in changes.effects(state.experiment):
        champion = championship.score_again(evaluator, champion, state.generation)
        was_solved = False
    spent = Spending(*map(state.total, ("evaluations", "env_steps", "validation_steps")))
    choice = championship.choose_champion(evaluator, champion, candidates, ranked, spent)
    if choice.champion is state.champion:
        return choice._replace(is_solved=was_solved)
    with championship.attribute_endless_episode(choice.crowned):
        champion, is_solved = championship.run_solve_test(evaluator, choice.champion, was_solved)
    return choice._replace(champion=champion, is_solved=is_solved)


def _keep_endless_network(
    state: RunState, population: Population, endless: EndlessEpisode
) -> tuple[Candidates, ChampionChoice]:
    """Nobody has a fitness, and the network whose episode never ended is the champion."""
    evaluations = unscored(len(population.members), endless.seed, state.spec.step_limit)
    behaviours = np.full((len(evaluations), len(state.spec.measures)), math.nan, np.float32)
    candidates = _candidates(state, population, state.input_scaling(), evaluations, behaviours)
    if endless.network == NOBODY and state.champion:
        champion = state.champion.with_endless_episode(endless.seed, state.generation)
    else:
        champion = candidates.crown(endless.network, [endless.seed], [math.nan])
    return candidates, ChampionChoice(champion, endless.network)


def _candidates(
    state: RunState,
    population: Population,
    scaling: np.ndarray,
    evaluations: np.ndarray,
    behaviours: np.ndarray,
) -> Candidates:
    founders = len(state.experiment.founders) if state.generation == 0 else 0
    outputs = len(state.spec.outputs)
    return Candidates(
        state.generation, population, outputs, scaling, evaluations, behaviours, founders
    )


def _outcome(
    state: RunState,
    candidates: Candidates,
    choice: ChampionChoice,
    evaluator: Evaluator,
    selection: np.ndarray,
) -> Outcome:
    observed = state.observed
    if evaluator.observed is not None:
        observed = updated_statistics(observed, evaluator.observed, evaluator.settings.scale_inputs)
    return Outcome(
        fingerprint(candidates.population),
        candidates.evaluations,
        choice.crowned,
        candidates.scaling,
        observed,
        candidates.behaviours,
        selection,
    )


def _totals(
    state: RunState, candidates: Candidates, evaluator: Evaluator, seconds: float
) -> dict[str, float]:
    """What the run has cost, with this generation."""
    training_steps = int(candidates.evaluations["steps"].sum()) + evaluator.audit_steps
    costs = {
        "evaluations": len(candidates.evaluations),
        "env_steps": evaluator.steps,
        "validation_steps": evaluator.steps - training_steps,
        "seconds": seconds,
    }
    return {name: state.total(name) + cost for name, cost in costs.items()}


def _build_record(
    state: RunState,
    changes: Changes,
    candidates: Candidates,
    choice: ChampionChoice,
    report: Report,
    measured: dict[str, float],
) -> GenerationRecord:
    champion = choice.champion
    rows = records.genome_rows(
        candidates.population, candidates.evaluations, state.generation, candidates.outputs
    )
    statistics = records.population_statistics(rows) | report.statistics
    if (score := champion.record.score) > -math.inf:
        statistics["champion_score"] = score
    statistics |= measured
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

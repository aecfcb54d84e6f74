"""A generation is played by a row of stages. Start reading here.

A live run, a neat-python script and a rewind all call `play_generation`. They differ only in the
stages that they give it.
"""

from dataclasses import replace
from typing import NamedTuple

from neatlab.algorithms.population import Population
from neatlab.algorithms.results import Results
from neatlab.core.errors import EndlessEpisode
from neatlab.engine.evaluation.champion import RunChampion
from neatlab.engine.history.records import (
    GenerationRecord,
    featured_rows,
    genome_rows,
    population_statistics,
)
from neatlab.engine.outcome import Outcome
from neatlab.engine.score_source import ScoreSource
from neatlab.engine.setup import Setup
from neatlab.engine.stages.front import FrontKeeper
from neatlab.engine.stages.learner import CriticLearner
from neatlab.engine.stages.rankers import ranker_for
from neatlab.engine.stages.schedule import EpisodeSchedule
from neatlab.engine.stages.search import Search
from neatlab.engine.stages.self_play import SelfPlaySchedule
from neatlab.engine.stages.stage import ArchiveKeeper, Keeper, Learner, Ranker, Schedule, Scorer
from neatlab.engine.state import RunState
from neatlab.engine.task_review import evaluator_of


class Stages(NamedTuple):
    """The stages of one generation, in order. `stages/stage.py` says what each must do."""

    search: Search  # breeds the genomes: NEAT, an evolution strategy, a genetic algorithm...
    schedule: Schedule  # decides which episodes they play
    scorer: Scorer  # plays those, asks a script, or reads the run's file
    ranker: Ranker  # decides what parents are chosen by: fitness, novelty, several objectives...
    keeper: Keeper  # chooses the champion, and tests it
    front: ArchiveKeeper  # keeps the best trade-offs, if there are several objectives
    learner: Learner  # learns from every step, if the settings have one


def play_generation(stages: Stages) -> tuple[Population, Results]:
    """Call each stage in turn. Afterwards each holds its state for the next generation."""
    search, schedule, scorer, ranker, keeper, front, learner = stages
    population = search.ask()
    plan = schedule.plan(population, search.explorers)
    try:
        results = scorer.play(population, plan)
        results = ranker.rank(population, results)
        challengers = (
            search.likely_best(results) if ranker.follows_fitness else results.fittest_first
        )
        results = keeper.update(population, results, challengers)
        front.collect(population, results, challengers)
    except EndlessEpisode as endless:  # an episode never ended, so the run stops
        results = keeper.keep_endless(population, scorer.unscored(population, endless), endless)
    results = learner.teach(results, search.explorers)
    schedule.review(results)
    search.tell(results)
    return population, results


class Generation(NamedTuple):
    """A finished generation, and the state of its run after it."""

    state: RunState
    population: Population
    record: GenerationRecord  # what the window and the reports show
    outcome: Outcome  # what a rewind needs
    mismatched: RunChampion | None  # one that did not repeat its scores: has the task changed?


def schedule_for(setup: Setup, state: RunState) -> EpisodeSchedule:
    if setup.experiment.task.seats == 2:
        return SelfPlaySchedule(setup, state.schedule, state.champion_age, state.hall)
    return EpisodeSchedule(setup, state.schedule, state.champion_age)


def next_generation(state: RunState, setup: Setup, source: ScoreSource) -> Generation:
    """Play a run's next generation. `state` is not changed, so a cancelled one leaves no trace."""
    began = source.executor.clock()
    search = Search(setup, state.search)
    schedule = schedule_for(setup, state)
    scorer = source.scorer(setup, state)
    ranker = ranker_for(setup, state.ranker, state.front.front)
    keeper = source.keeper(setup, state)
    front = FrontKeeper(setup, state.front, state.totals, evaluator_of(state, source.executor))
    learner = CriticLearner(setup, state.learner)
    stages = Stages(search, schedule, scorer, ranker, keeper, front, learner)

    population, results = play_generation(stages)

    costs = {
        "evaluations": population.size,
        "env_steps": results.steps + keeper.steps + front.steps,
        "validation_steps": keeper.steps,
        "seconds": source.executor.clock() - began,
    }
    statistics = {name: state.total(name) + cost for name, cost in costs.items()}
    for stage in stages:
        statistics |= stage.statistics
    rows = genome_rows(population, results.evaluations, setup.generation, len(setup.spec.outputs))
    assert keeper.champion is not None
    record = GenerationRecord(
        setup.generation,
        population_statistics(rows) | statistics,
        featured_rows(rows, search.report.featured, front.joined),
        setup.edits,
        (*setup.events, *(event for stage in stages for event in stage.events)),
        None if keeper.champion is state.champion else keeper.champion.record,
        keeper.is_solved,
        search.report.ending,
    )
    state = replace(
        state,
        search=search.state,
        schedule=schedule.state,
        inputs=scorer.state,
        ranker=ranker.state,
        learner=learner.state,
        front=front.state,
        champion=keeper.champion,
        is_solved=keeper.is_solved,
        hall=keeper.hall,
        last=record,
    )
    giving_up = ranker.state.giving_up
    outcome = Outcome(results, scorer.state, schedule.state, giving_up, keeper.hall.members)
    return Generation(state, population, record, outcome, keeper.mismatched)

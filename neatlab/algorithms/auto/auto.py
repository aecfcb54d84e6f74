"""One generation of the self-tuning search where steps are dear: NEAT and a learner take turns.

In evolution's turn, the population is that of adaptive NEAT, and then the learner's centre. In the
learner's turn, it is NEAT's leading centre, the learner's centre, and explorers around the latter.
The learner's weights come with the results, as their `lesson`.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.algorithm import Algorithm, Feature, Featured, Report
from neatlab.algorithms.auto.births import learner_births
from neatlab.algorithms.auto.genome import explorer_genomes, hidden_nodes, learner_genome
from neatlab.algorithms.auto.settings import LearnerSettings
from neatlab.algorithms.auto.shares import StepShares
from neatlab.algorithms.birth import Operators
from neatlab.algorithms.es.es import EvolutionStrategy
from neatlab.algorithms.population import NOBODY, Population, newborn
from neatlab.algorithms.results import Results, selection_fitness_of
from neatlab.algorithms.species.neat import Neat
from neatlab.algorithms.species.state import NeatState
from neatlab.algorithms.strategy.family import with_numbers
from neatlab.core.streams import named_stream
from neatlab.network.graphs import Graphs
from neatlab.network.network import Network
from neatlab.settings.values import Settings

LEARNER = -1  # this is the species of the learner's genomes
TURN_STEPS = 1500  # the explorers of a turn should play about so many
FEWEST_EXPLORERS, MOST_EXPLORERS = 4, 32
AVERAGING = 0.6  # the learner's centre keeps this share of its last weights
_NONE = np.zeros(0)


class AutoState(NamedTuple):
    evolution: NeatState  # as of its last turn
    population: Population
    shares: StepShares = StepShares()
    lesson: np.ndarray = _NONE  # the learner's newest biases and weights
    centre: np.ndarray = _NONE  # a moving average of the lessons
    centre_id: int = NOBODY  # of the learner's last centre
    length: float = math.inf  # of the episodes of the learner's last turn, on average
    evolution_fitness: float = math.nan  # of the two centres, in that turn
    learner_fitness: float = math.nan


class SelfTuningStrategy(EvolutionStrategy):
    """Where steps are cheap, the self-tuning search is the evolution strategy alone."""

    name = "auto"
    title = "self-tuning"


class SelfTuning(Algorithm[AutoState]):
    name = "auto"
    title = "self-tuning"
    sections = (LearnerSettings, *Neat.sections)
    state_type = AutoState
    features = frozenset({Feature.LEARNER})
    general = Neat.general

    @classmethod
    def suited_to(cls, steps_are_dear: bool) -> type[Algorithm[Any]]:
        return cls if steps_are_dear else SelfTuningStrategy

    @classmethod
    def conflicts(cls, settings: Settings) -> Iterator[tuple[str, str]]:
        return Neat.conflicts(settings)

    @classmethod
    def unused(cls, settings: Settings) -> Iterator[str]:
        return Neat.unused(settings)

    @cached_property
    def _evolution(self) -> Neat:
        return Neat(self.settings, self.inputs, self.outputs, trace=self.trace)

    def forget_fitness(self, state: AutoState, generation: int) -> AutoState:
        return state._replace(evolution=self._evolution.forget_fitness(state.evolution, generation))

    def genes_each(self) -> int:
        return self._evolution.genes_each()

    def misfit(self, founder: Network) -> str | None:
        return self._evolution.misfit(founder)

    def begin(self, founders: Sequence[Network], rng: Generator) -> AutoState:
        evolution = self._evolution.begin(founders, rng)
        return AutoState(evolution, evolution.population)

    def ask(
        self, state: AutoState, generation: int, edited: Collection[str], rng: Generator
    ) -> AutoState:
        has_learner = self.settings.of(LearnerSettings).enabled and len(state.lesson) > 0
        is_evolution_edited = any(not key.startswith("learner.") for key in edited)
        if has_learner and state.shares.is_learners_turn and not is_evolution_edited:
            evolved = state.population.take(np.arange(1))
            explorers = round(TURN_STEPS / max(state.length, 1) / 2) * 2
            explorers = min(max(explorers, FEWEST_EXPLORERS), MOST_EXPLORERS)
            return self._with_learner(state, evolved, explorers, generation, rng)
        evolution = self._evolution.ask(state.evolution, generation, edited, rng)
        state = state._replace(evolution=evolution, population=evolution.population)
        if not has_learner:
            return state
        return self._with_learner(state, evolution.population, 0, generation, rng)

    def population(self, state: AutoState) -> Population:
        return state.population

    def explorers(self, state: AutoState) -> np.ndarray:
        return _learners(state)[1:]

    def likely_best(self, state: AutoState, selection_fitness: np.ndarray) -> np.ndarray:
        """The centre that leads comes first, unless the other has just moved past it."""
        learners = _learners(state)
        if not len(learners):
            return self._evolution.likely_best(state.evolution, selection_fitness)
        centre = learners[0]
        if len(learners) > 1:  # evolution's centre has not moved
            first = [centre]
        else:
            evolved = self._evolution.likely_best(state.evolution, selection_fitness[:centre])[0]
            is_ahead = selection_fitness[centre] >= selection_fitness[evolved]
            first = (
                [centre, evolved] if is_ahead and state.shares.learner_leads else [evolved, centre]
            )
        ranked = (-selection_fitness).argsort(kind="stable")
        return np.concatenate([first, ranked[~np.isin(ranked, first)]])

    def tell(self, state: AutoState, generation: int, results: Results) -> tuple[AutoState, Report]:
        learners = _learners(state)
        evolved = state.population.size - len(learners)
        is_learners_turn = len(learners) > 1
        report = Report(self._evolution.breeding_statistics(state.evolution), [Featured(0, 1)])
        if not is_learners_turn:
            evolution, report = self._evolution.tell(
                state.evolution, generation, results.first(evolved)
            )
            state = state._replace(evolution=evolution)
        statistics, featured = dict(report.statistics), report.featured
        shares = state.shares.after_turn(results.steps, is_learners_turn)
        shares = shares.after_champion(results.champion_score)
        if len(learners):
            member = int(learners[0])
            evolution_fitness, learner_fitness = selection_fitness_of(results.evaluations)[
                [0, member]
            ].tolist()
            shares = shares.after_match(evolution_fitness, learner_fitness)
            featured = [*featured, Featured(member, len(learners))]
            statistics["learner_share"] = shares.learner_share
        if is_learners_turn:
            state = state._replace(
                length=float(results.lengths.mean()),
                evolution_fitness=evolution_fitness,
                learner_fitness=learner_fitness,
            )
        if len(learners) and math.isfinite(state.length):
            statistics["evolution_fitness"] = state.evolution_fitness
            statistics["learner_fitness"] = state.learner_fitness
        state = state._replace(shares=shares)
        if len(results.lesson):
            lesson = results.lesson.astype(float)
            centre = lesson + AVERAGING * (state.centre - lesson) if len(state.centre) else lesson
            state = state._replace(lesson=lesson, centre=centre.astype(np.float32).astype(float))
        return state, Report(statistics, featured)

    def operators(self, state: AutoState, generation: int) -> Operators:
        return self._evolution.operators(state.evolution, generation)

    def _with_learner(
        self, state: AutoState, evolved: Population, explorers: int, generation: int, rng: Generator
    ) -> AutoState:
        """Return the state whose population has the learner's genomes after the evolved ones."""
        hidden = hidden_nodes(self.settings.of(LearnerSettings), self.inputs, self.outputs)
        sizes = self.inputs, hidden, self.outputs
        graphs = with_numbers(*learner_genome(*sizes), state.centre[None])
        if explorers:
            own_stream = named_stream(rng, "explorers")
            copies = explorer_genomes(*sizes, state.lesson, explorers, generation, own_stream)
            graphs = Graphs.joined([graphs, copies])
        first_id = state.evolution.next_id
        members = newborn(first_id, graphs.size, generation)
        members["species"] = LEARNER
        parents = np.full((graphs.size, evolved.parents.shape[1]), NOBODY)
        parents[:, 0] = state.centre_id
        population = Population(
            np.concatenate([evolved.members, members]),
            np.concatenate([evolved.parents, parents]),
            Graphs.joined([evolved.graphs, graphs]),
        )
        if self.trace:
            self.trace.births = learner_births(
                self.trace.births, population, evolved.size, state.population
            )
        evolution = state.evolution._replace(next_id=first_id + graphs.size)
        return state._replace(evolution=evolution, population=population, centre_id=first_id)


def _learners(state: AutoState) -> np.ndarray:
    """Return the learner's members: its centre, and then its explorers."""
    return np.flatnonzero(state.population.members["species"] == LEARNER)

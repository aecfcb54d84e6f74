"""Classic breeding: species share the offspring by fitness, and mate their best members."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.algorithm import (
    NOBODY,
    Population,
    newborn,
    offspring_identities,
    orphans,
)
from neatlab.algorithms.birth import Numbering
from neatlab.algorithms.neat import stagnation
from neatlab.algorithms.neat.births import ClassicOperators, classic_births
from neatlab.algorithms.neat.breeding import breed
from neatlab.algorithms.neat.founding import founded_genomes, pair_count, random_genomes
from neatlab.algorithms.neat.innovation import ENTRY, Innovations
from neatlab.algorithms.neat.offspring import MatingRules, choose_parents, offspring_shares
from neatlab.algorithms.neat.rates import rates_of
from neatlab.algorithms.neat.settings import (
    CrossoverSettings,
    MutationSettings,
    NetworkSettings,
    PopulationSettings,
    SpeciationSettings,
)
from neatlab.algorithms.neat.shares import classic_shares
from neatlab.algorithms.neat.state import NeatState, ranking
from neatlab.algorithms.trace import BreedingTrace
from neatlab.network.graphs import Graphs
from neatlab.network.network import Network
from neatlab.settings.values import Settings

CHANGES_PER_CHILD = 4  # a connection, and a split with its two connections


class Brood(NamedTuple):
    """A new generation, with what sorting it into species needs."""

    state: NeatState
    representatives: Graphs  # a random member of each old species
    homes: np.ndarray  # the species of each child's first parent


@dataclass(frozen=True)
class ClassicBreeding:
    """Its states await speciation."""

    settings: Settings
    inputs: int
    outputs: int
    trace: BreedingTrace | None = None

    def begin(self, founders: Sequence[Network], rng: Generator) -> NeatState:
        size = self.settings.of(PopulationSettings).size
        rates = rates_of(self.settings, self.inputs, self.outputs, 0)
        network = self.settings.of(NetworkSettings)
        room = pair_count(network, self.inputs, self.outputs)
        room += sum(len(founder.connections) for founder in founders)
        innovations = Innovations.with_room(
            np.zeros(0, ENTRY), room + size * CHANGES_PER_CHILD, 0, self.inputs + self.outputs
        )
        if founders:
            graphs, parents = founded_genomes(size, founders, rates, innovations, rng)
        else:
            graphs = random_genomes(size, network, rates, innovations, rng)
            parents = orphans(size)
        population = Population(newborn(0, size, 0), parents, graphs)
        threshold = self.settings.of(SpeciationSettings).threshold
        return NeatState(population, *innovations.contents(), size, threshold)

    def ask(self, state: NeatState, generation: int, rng: Generator) -> Brood:
        scored = state
        parents = state.population
        settings = self.settings.of(PopulationSettings)
        groups, ranked, start = ranking(state)
        old_sizes = np.diff(start)
        above_lowest = state.selection_fitness - state.selection_fitness.min()

        # Remove stagnant species, and share the offspring among the rest.
        state, alive = self._without_stagnant(state, generation - 1)
        fitness = np.bincount(groups, above_lowest) / old_sizes
        leader = int(state.species["best"].argmax())
        sizes = np.zeros_like(old_sizes)
        sizes[alive] = offspring_shares(fitness[alive], old_sizes[alive], leader, settings)
        if self.trace:
            self.trace.shares = classic_shares(scored, fitness, alive, sizes, settings)

        # Choose parents, cross them and mutate the children.
        mating_rules = MatingRules.of(settings, self.settings.of(CrossoverSettings))
        matings, is_spared = choose_parents(
            ranked, start, sizes, above_lowest[ranked], mating_rules, rng
        )
        state = self._breed(state, matings, is_spared, generation, rng)

        representatives = ranked[start[:-1][alive] + rng.integers(old_sizes[alive])]
        homes = parents.members["species"][matings[:, 0]]
        return Brood(state, parents.graphs.take(representatives), homes)

    def operators(self, state: NeatState, generation: int) -> ClassicOperators:
        rates = rates_of(self.settings, self.inputs, self.outputs, generation + 1)
        return ClassicOperators(rates, Numbering(state.next_innovation, state.next_key))

    def _without_stagnant(self, state: NeatState, scored: int) -> tuple[NeatState, np.ndarray]:
        settings = self.settings.of(SpeciationSettings)
        species = state.species
        protected = species["id"] == state.champion_species
        protected[species["best"].argmax()] = True
        removed = stagnation.stagnant(species, scored, protected, settings)
        if 0 < settings.refocus_after < scored - state.improved:
            removed |= stagnation.outside_the_best(species, protected)
            state = state._replace(improved=scored)
        return state._replace(species=species[~removed], stagnated=species["id"][removed]), ~removed

    def _breed(
        self,
        state: NeatState,
        matings: np.ndarray,
        is_spared: np.ndarray,
        generation: int,
        rng: Generator,
    ) -> NeatState:
        remembers = self.settings.of(MutationSettings).innovations == "run"
        innovations = Innovations.with_room(
            state.innovations if remembers else state.innovations[:0],
            len(matings) * CHANGES_PER_CHILD,
            state.next_innovation,
            state.next_key,
        )
        rates = rates_of(self.settings, self.inputs, self.outputs, generation)
        if self.trace:
            self.trace.births = classic_births(
                state.population, matings, is_spared, rates, innovations, rng
            )
        members, parents, graphs = state.population
        is_elite = is_spared & (matings[:, 1] == NOBODY)
        children = Population(
            *offspring_identities(members, parents, matings, is_elite, state.next_id, generation),
            breed(graphs, matings, is_spared, rates, innovations, rng),
        )
        entries, next_innovation, next_key = innovations.contents()
        return state._replace(
            population=children,
            innovations=entries,
            next_innovation=next_innovation,
            next_key=next_key,
            next_id=state.next_id + len(matings),
        )

"""In classic breeding, species share the offspring by fitness, and mate their best members."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.birth import Numbering
from neatlab.algorithms.genes.births import ClassicOperators, classic_births
from neatlab.algorithms.genes.breeding import breed
from neatlab.algorithms.genes.founding import first_population
from neatlab.algorithms.genes.innovation import CHANGES_PER_CHILD, NO_ENTRIES, Innovations
from neatlab.algorithms.genes.rates import Rates, rates_of
from neatlab.algorithms.genes.settings import CrossoverSettings, MutationSettings, NetworkSettings
from neatlab.algorithms.population import NOBODY, Population, offspring_identities
from neatlab.algorithms.results import Results
from neatlab.algorithms.species import stagnation
from neatlab.algorithms.species.offspring import MatingRules, choose_parents, offspring_shares
from neatlab.algorithms.species.reproduction import Breeding, Brood
from neatlab.algorithms.species.settings import PopulationSettings, SpeciationSettings
from neatlab.algorithms.species.shares import classic_shares
from neatlab.algorithms.species.state import NeatState, ranking
from neatlab.algorithms.strategy.settings import StrategySettings
from neatlab.network.network import Network


class ClassicBreeding(Breeding):
    @staticmethod
    def unused() -> Iterator[str]:
        yield from (each.key for each in StrategySettings.declared.values())
        yield "speciation.restart_after"

    def begin(self, founders: Sequence[Network], rng: Generator) -> Brood:
        size = self.settings.of(PopulationSettings).size
        rates = rates_of(self.settings, self.inputs, self.outputs, 0)
        network = self.settings.of(NetworkSettings)
        population, innovations = first_population(size, founders, network, rates, rng)
        threshold = self.settings.of(SpeciationSettings).threshold
        state = NeatState(population, *innovations.contents(), size, threshold)
        return Brood(state, population.graphs.take(np.zeros(0, np.int64)), np.zeros(0, np.int64))

    def ask(
        self, state: NeatState, generation: int, edited: Collection[str], rng: Generator
    ) -> Brood:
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

    def tell(self, state: NeatState, generation: int, results: Results) -> NeatState:
        best = float(results.selection_fitness.max())
        return state._replace(record=best, improved=generation) if best > state.record else state

    def operators(self, state: NeatState, generation: int) -> ClassicOperators:
        rates = self._rates(generation + 1)
        return ClassicOperators(rates, Numbering(state.next_innovation, state.next_key))

    def _rates(self, generation: int) -> Rates:
        rates = rates_of(self.settings, self.inputs, self.outputs, generation)
        return rates._replace(delete_connection=max(rates.delete_connection, self.pruning))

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
        known = state.innovations if remembers else NO_ENTRIES
        room = len(matings) * CHANGES_PER_CHILD
        innovations = Innovations.with_room(room, state.next_innovation, state.next_key, known)
        rates = self._rates(generation)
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
        return state.with_offspring(children, innovations)

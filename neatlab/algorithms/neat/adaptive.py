"""Adaptive breeding: each species draws its children around a centre, with steps that it learns."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.algorithm import NOBODY, Population, newborn, orphans
from neatlab.algorithms.birth import Numbering
from neatlab.algorithms.neat import growth, stagnation
from neatlab.algorithms.neat.births import fresh_innovations
from neatlab.algorithms.neat.founding import blank_genome, founded_genomes, pair_count
from neatlab.algorithms.neat.innovation import ENTRY, Innovations
from neatlab.algorithms.neat.niches import FEWEST_CHILDREN, Niche, child_counts, next_niches
from neatlab.algorithms.neat.rates import rates_of
from neatlab.algorithms.neat.settings import (
    CrossoverSettings,
    NetworkSettings,
    PopulationSettings,
    SpeciationSettings,
)
from neatlab.algorithms.neat.shares import adaptive_shares
from neatlab.algorithms.neat.state import NeatState
from neatlab.algorithms.strategy.births import FamilyBirths, FamilyOperators
from neatlab.algorithms.strategy.family import Family, Units, population_of
from neatlab.algorithms.strategy.settings import StrategySettings
from neatlab.algorithms.trace import BreedingTrace
from neatlab.network.graphs import Graphs
from neatlab.network.network import Network
from neatlab.settings.values import Settings


@dataclass(frozen=True)
class AdaptiveBreeding:
    """Its states await speciation. Their species are in the order of their niches, and so are the
    centres, which are the population's first members."""

    settings: Settings
    inputs: int
    outputs: int
    trace: BreedingTrace | None = None

    def begin(self, founders: Sequence[Network], rng: Generator) -> NeatState:
        """A species for each founder, or one around a network that does nothing."""
        network = self.settings.of(NetworkSettings)
        rates = rates_of(self.settings, self.inputs, self.outputs, 0)
        room = sum(len(founder.connections) for founder in founders)
        innovations = self._first_innovations(room)
        if founders:
            centres, _ = founded_genomes(len(founders), founders, rates, innovations, rng)
        else:
            centres = blank_genome(network, rates, innovations, rng)

        count = centres.size
        step = self.settings.of(StrategySettings).step
        species = [(place, 0, -math.inf, -math.inf) for place in range(count)]
        niches = [
            Niche(place, Family.of(centres, place, step, self._units)) for place in range(count)
        ]
        state = NeatState(
            Population(newborn(0, count, 0), orphans(count), centres),
            *innovations.contents(),
            next_id=count,
            threshold=self.settings.of(SpeciationSettings).threshold,
            species=np.array(species, stagnation.SPECIES),
            next_species=count,
            niches=tuple(niches),
        )
        return self._noted(state, self._breed(state, 0, rng))

    def ask(
        self, state: NeatState, generation: int, edited: Collection[str], rng: Generator
    ) -> NeatState:
        if 0 < self.settings.of(SpeciationSettings).restart_after < generation - 1 - state.improved:
            fresh = self._restarted(state, generation, rng)
            return self._noted(state, self._breed(fresh, generation, rng))

        strategy = self.settings.of(StrategySettings)
        crosses = self.settings.of(CrossoverSettings).enabled
        niches = next_niches(
            state.niches, state.population, state.selection_fitness, self._units, strategy, crosses
        )
        if "strategy.step" in edited:
            niches = [each._replace(family=each.family.with_step(strategy.step)) for each in niches]

        waited = generation - 1 - state.species["improved"]
        is_stalled = waited > self.settings.of(SpeciationSettings).patience
        best_first = np.argsort([-niche.standing for niche in niches], kind="stable")
        stays = ~is_stalled | (state.species["id"] == state.champion_species)
        stays[best_first[0]] = True
        most = max(self.settings.of(PopulationSettings).size // FEWEST_CHILDREN, 1)
        kept = best_first[stays[best_first]][:most]
        breeders = state._replace(
            species=state.species[kept],
            stagnated=np.delete(state.species["id"], kept),
            niches=tuple(niches[place] for place in kept),
        )
        return self._noted(state, self._breed(breeders, generation, rng))

    def operators(self, state: NeatState, generation: int) -> FamilyOperators:
        rates = rates_of(self.settings, self.inputs, self.outputs, generation + 1)

        def grow(family: Family, numbering: Numbering, rng: Generator) -> Graphs:
            innovations = fresh_innovations(numbering)
            return growth.grow_children(family, self._units, rates, innovations, rng)

        strategy = self.settings.of(StrategySettings)
        numbering = Numbering(state.next_innovation, state.next_key)
        families = [niche.family for niche in state.niches]
        return FamilyOperators(families, state.population, self._units, strategy, grow, numbering)

    def _restarted(self, state: NeatState, generation: int, rng: Generator) -> NeatState:
        """With one new species in place of all, around a network that does nothing."""
        rates = rates_of(self.settings, self.inputs, self.outputs, generation)
        innovations = self._first_innovations()
        centre = blank_genome(self.settings.of(NetworkSettings), rates, innovations, rng)
        family = Family.of(centre, 0, self.settings.of(StrategySettings).step, self._units)
        _, next_innovation, next_key = innovations.contents()
        species = state.next_species, generation, -math.inf, -math.inf
        return state._replace(
            species=np.array([species], stagnation.SPECIES),
            next_species=state.next_species + 1,
            stagnated=state.species["id"],
            niches=(Niche(state.next_species, family._replace(parents=np.array([NOBODY]))),),
            next_innovation=max(next_innovation, state.next_innovation),
            next_key=max(next_key, state.next_key),
            record=-math.inf,
            improved=generation,
        )

    def _first_innovations(self, more_room: int = 0) -> Innovations:
        """A restart numbers its first genes as the run's start did, so that the two match."""
        network = self.settings.of(NetworkSettings)
        room = pair_count(network, self.inputs, self.outputs) + self.outputs**2 + more_room
        return Innovations.with_room(np.zeros(0, ENTRY), room, 0, self.inputs + self.outputs)

    def _noted(self, last: NeatState, bred: NeatState) -> NeatState:
        """`bred`, whose births go into the trace if there is one."""
        if self.trace:
            self.trace.births = FamilyBirths(
                [niche.family for niche in bred.niches],
                bred.population,
                [niche.family for niche in last.niches],
                last.population,
                last.selection_fitness,
                self.settings.of(StrategySettings),
            )
        return bred

    @property
    def _units(self) -> Units:
        has_node_biases = self.settings.of(NetworkSettings).bias == "node"
        return Units.of(self.settings.of(StrategySettings), self.inputs, has_node_biases)

    def _breed(self, state: NeatState, generation: int, rng: Generator) -> NeatState:
        population = self.settings.of(PopulationSettings)
        strategy = self.settings.of(StrategySettings)
        counts = child_counts(len(state.niches), population)
        if self.trace:
            self.trace.shares = adaptive_shares(state, population)
        niches = tuple(
            niche._replace(family=niche.family.with_children(count, strategy, rng))
            for niche, count in zip(state.niches, counts.tolist(), strict=True)
        )
        families = [niche.family for niche in niches]

        rates = rates_of(self.settings, self.inputs, self.outputs, generation)
        room = population.size * growth.MOST_NEW_GENES
        innovations = Innovations.with_room(
            state.innovations[:0], room, state.next_innovation, state.next_key
        )
        children = [
            growth.grow_children(family, self._units, rates, innovations, rng)
            for family in families
        ]
        entries, next_innovation, next_key = innovations.contents()
        return state._replace(
            population=population_of(
                families, children, state.population, state.next_id, generation
            ),
            innovations=entries,
            next_innovation=next_innovation,
            next_key=next_key,
            next_id=state.next_id + population.size,
            niches=niches,
        )

"""In adaptive breeding, each species samples children around a centre, with a learned step size."""

import math
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.birth import Numbering
from neatlab.algorithms.genes.births import fresh_innovations
from neatlab.algorithms.genes.founding import blank_genome, founded_genomes, pair_count
from neatlab.algorithms.genes.innovation import Innovations
from neatlab.algorithms.genes.rates import rates_of
from neatlab.algorithms.genes.settings import CrossoverSettings, MutationSettings, NetworkSettings
from neatlab.algorithms.population import NOBODY, Population, newborn, orphans
from neatlab.algorithms.results import Results
from neatlab.algorithms.species import growth, stagnation
from neatlab.algorithms.species.niches import (
    FEWEST_CHILDREN,
    Niche,
    child_counts,
    next_niches,
    scored_niches,
)
from neatlab.algorithms.species.reproduction import Breeding, Brood
from neatlab.algorithms.species.settings import PopulationSettings, SpeciationSettings
from neatlab.algorithms.species.shares import adaptive_shares
from neatlab.algorithms.species.state import NeatState
from neatlab.algorithms.strategy.births import FamilyBirths, FamilyOperators
from neatlab.algorithms.strategy.family import Family, Units, centre_first, population_of
from neatlab.algorithms.strategy.settings import StrategySettings
from neatlab.network.graphs import Graphs
from neatlab.network.network import Network

PROGRESS = 0.1  # a smaller rise of the best fitness does not put off a restart
_SHARED_WITH_CLASSIC = {
    "mutation.structural",
    "mutation.add_connection",
    "mutation.add_node",
    "crossover.enabled",
}


class AdaptiveBreeding(Breeding):
    """Breeding that samples around each species' centre. A population lists the centres first."""

    @staticmethod
    def unused() -> Iterator[str]:
        for section in (MutationSettings, CrossoverSettings):
            yield from {each.key for each in section.declared.values()} - _SHARED_WITH_CLASSIC
        yield from ("speciation.survivors", "speciation.refocus_after")

    def begin(self, founders: Sequence[Network], rng: Generator) -> Brood:
        """Make a species for each saved network, or else one around a network of zero weights."""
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
        niches = [
            Niche(place, Family.of(centres, place, step, self._units)) for place in range(count)
        ]
        state = NeatState(
            Population(newborn(0, count, 0), orphans(count), centres),
            *innovations.contents(),
            next_id=count,
            threshold=self.settings.of(SpeciationSettings).threshold,
            species=stagnation.new_species(0, count, 0),
            next_species=count,
            niches=tuple(niches),
        )
        offspring = self._offspring(state, self._breed(state, 0, rng))
        # A threshold that rose now would merge founders before any had been scored.
        return offspring._replace(may_adapt=len(founders) < 2)

    def ask(
        self, state: NeatState, generation: int, edited: Collection[str], rng: Generator
    ) -> Brood:
        if 0 < self.settings.of(SpeciationSettings).restart_after < generation - 1 - state.improved:
            fresh = self._restarted(state, generation, rng)
            return self._offspring(state, self._breed(fresh, generation, rng))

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
        return self._offspring(state, self._breed(breeders, generation, rng))

    def tell(self, state: NeatState, generation: int, results: Results) -> NeatState:
        state = state._replace(niches=scored_niches(state.niches, results.lengths))
        best = float(results.selection_fitness.max())
        if best - PROGRESS * abs(best) > state.record:
            state = state._replace(record=best, improved=generation)
        if results.new_champion != NOBODY:  # a lucky start can set a record that stands for long
            species = state.species.copy()
            species["improved"][species["id"] == state.champion_species] = generation
            state = state._replace(species=species)
        return state

    def likely_best(self, state: NeatState, selection_fitness: np.ndarray) -> np.ndarray:
        return centre_first([niche.family for niche in state.niches], selection_fitness)

    def statistics(self, state: NeatState) -> dict[str, float]:
        return {"step": state.niches[0].family.gaussian.step}

    def operators(self, state: NeatState, generation: int) -> FamilyOperators:
        rates = rates_of(self.settings, self.inputs, self.outputs, generation + 1)

        def grow(family: Family, numbering: Numbering, rng: Generator) -> Graphs:
            innovations = fresh_innovations(numbering)
            return growth.grow_children(family, self._units, rates, self.pruning, innovations, rng)

        strategy = self.settings.of(StrategySettings)
        numbering = Numbering(state.next_innovation, state.next_key)
        families = [niche.family for niche in state.niches]
        return FamilyOperators(families, state.population, self._units, strategy, grow, numbering)

    def _restarted(self, state: NeatState, generation: int, rng: Generator) -> NeatState:
        """Replace all species with a new one, centred on a network that does nothing."""
        rates = rates_of(self.settings, self.inputs, self.outputs, generation)
        innovations = self._first_innovations()
        centre = blank_genome(self.settings.of(NetworkSettings), rates, innovations, rng)
        family = Family.of(centre, 0, self.settings.of(StrategySettings).step, self._units)
        _, next_innovation, next_key = innovations.contents()
        return state._replace(
            species=stagnation.new_species(state.next_species, 1, generation),
            next_species=state.next_species + 1,
            stagnated=state.species["id"],
            niches=(Niche(state.next_species, family._replace(parents=np.array([NOBODY]))),),
            next_innovation=max(next_innovation, state.next_innovation),
            next_key=max(next_key, state.next_key),
            record=-math.inf,
            improved=generation,
        )

    def _first_innovations(self, more_room: int = 0) -> Innovations:
        """Return an empty table of innovations, so that a restart's genes match the first ones."""
        network = self.settings.of(NetworkSettings)
        room = pair_count(network, self.inputs, self.outputs) + self.outputs**2 + more_room
        return Innovations.with_room(room, 0, self.inputs + self.outputs)

    def _offspring(self, last: NeatState, bred: NeatState) -> Brood:
        """Return the bred generation, and note its births in the trace if there is one."""
        if self.trace:
            self.trace.births = FamilyBirths(
                [niche.family for niche in bred.niches],
                bred.population,
                [niche.family for niche in last.niches],
                last.population,
                last.selection_fitness,
                self.settings.of(StrategySettings),
            )
        species = np.array([niche.species for niche in bred.niches])
        children = [len(niche.family.noise) for niche in bred.niches]
        centres = bred.population.graphs.take(np.arange(len(species)))
        return Brood(bred, centres, np.concatenate([species, species.repeat(children)]))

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
        innovations = Innovations.with_room(room, state.next_innovation, state.next_key)
        children = [
            growth.grow_children(family, self._units, rates, self.pruning, innovations, rng)
            for family in families
        ]
        offspring = population_of(families, children, state.population, state.next_id, generation)
        return state.with_offspring(offspring, innovations)._replace(niches=niches)

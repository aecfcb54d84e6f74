"""One generation of NEAT."""

import math
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.algorithm import (
    NOBODY,
    Algorithm,
    Feature,
    Featured,
    Population,
    Report,
    Standings,
    newborn,
    offspring_identities,
    orphans,
)
from neatlab.algorithms.birth import Numbering, Operators
from neatlab.algorithms.neat import speciation, stagnation
from neatlab.algorithms.neat.adaptive import AdaptiveBreeding
from neatlab.algorithms.neat.births import ClassicOperators, classic_births
from neatlab.algorithms.neat.breeding import breed
from neatlab.algorithms.neat.distance import DistanceCoefficients
from neatlab.algorithms.neat.founding import founded_genomes, loop_count, pair_count, random_genomes
from neatlab.algorithms.neat.general import GENERAL
from neatlab.algorithms.neat.innovation import ENTRY, Innovations
from neatlab.algorithms.neat.niches import scored_niches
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
from neatlab.algorithms.neat.state import NeatState
from neatlab.algorithms.neat.turnover import niche_homes, species_events, splits, with_turnover
from neatlab.algorithms.strategy.family import centre_first
from neatlab.algorithms.strategy.settings import StrategySettings
from neatlab.network.graphs import BIAS_INPUT, Graphs, starts
from neatlab.network.network import Network
from neatlab.settings.values import Settings

CHANGES_PER_CHILD = 4  # a connection, and a split with its two connections
PROGRESS = 0.1  # a smaller rise of the best fitness does not put off a restart
_NONE = np.zeros(0, np.int64)
_IN_BOTH_BREEDINGS = {
    "mutation.structural",
    "mutation.add_connection",
    "mutation.add_node",
    "crossover.enabled",
}


class Neat(Algorithm[NeatState]):
    name = "neat"
    title = "NEAT"
    sections = (
        PopulationSettings,
        StrategySettings,
        MutationSettings,
        SpeciationSettings,
        CrossoverSettings,
        NetworkSettings,
    )
    state_type = NeatState
    features = frozenset({Feature.SPECIES, Feature.GROWTH})
    general = GENERAL

    @classmethod
    def conflicts(cls, settings: Settings) -> Iterator[tuple[str, str]]:
        population = settings.of(PopulationSettings)
        crossover = settings.of(CrossoverSettings)
        if population.selection == "tournament" and population.tournament_size < crossover.parents:
            yield (
                "population.tournament_size",
                f"a tournament of {population.tournament_size} cannot give {crossover.parents} "
                "parents. Raise it, or lower crossover.parents.",
            )

    @classmethod
    def unused(cls, settings: Settings) -> Iterator[str]:
        if settings.of(PopulationSettings).breeding == "classic":
            yield from (each.key for each in StrategySettings.declared.values())
            yield "speciation.restart_after"
            return
        for section in (MutationSettings, CrossoverSettings):
            yield from {each.key for each in section.declared.values()} - _IN_BOTH_BREEDINGS
        yield from ("speciation.survivors", "speciation.refocus_after")

    @property
    def _adaptive(self) -> AdaptiveBreeding | None:
        if self.settings.of(PopulationSettings).breeding == "classic":
            return None
        return AdaptiveBreeding(self.settings, self.inputs, self.outputs, self.trace)

    def genes_each(self) -> int:
        network = self.settings.of(NetworkSettings)
        loops = loop_count(network, self.outputs) if self._adaptive else 0
        return round((pair_count(network, self.inputs, self.outputs) + loops) * network.wiring)

    def misfit(self, founder: Network) -> str | None:
        settings = self.settings.of(NetworkSettings)
        links = founder.connections
        loops = links[links["recurrent"]]
        needs = "any" if (loops["source"] != loops["target"]).any() else "self"
        if len(loops) and settings.recurrence not in (needs, "any"):
            return f'it has recurrent connections. Set network.recurrence to "{needs}"'
        if settings.bias == "node" and (links["source"] == BIAS_INPUT).any():
            return 'it has a bias input. Set network.bias to "input"'
        if settings.bias == "input" and founder.nodes["bias"].any():
            return 'its nodes have biases. Set network.bias to "node"'
        return None

    def begin(self, founders: Sequence[Network], rng: Generator) -> NeatState:
        if adaptive := self._adaptive:
            state = adaptive.begin(founders, rng)
            # A threshold that rose now would merge founders before any had been scored.
            state = self._speciate(state, _centres(state), 0, may_adapt=len(founders) < 2)
            return state._replace(founded=splits(state, niche_homes(state), 0))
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
        state = NeatState(population, *innovations.contents(), size, threshold)
        return self._speciate(state, graphs.take(_NONE), 0, may_adapt=True)

    def ask(
        self, state: NeatState, generation: int, edited: Collection[str], rng: Generator
    ) -> NeatState:
        is_set = "speciation.threshold" in edited
        state = state._replace(threshold=self._threshold(state, len(state.species), is_set))
        scored = state
        patience = self.settings.of(SpeciationSettings).patience
        if adaptive := self._adaptive:
            state = adaptive.ask(state, generation, edited, rng)
            state = self._speciate(state, _centres(state), generation, not is_set)
            return with_turnover(scored, state, niche_homes(state), generation, patience)

        parents = state.population
        settings = self.settings.of(PopulationSettings)
        groups, ranked, start = _ranking(state)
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

        # Sort the children into species, around a random member of each old one.
        representatives = ranked[start[:-1][alive] + rng.integers(old_sizes[alive])]
        state = self._speciate(state, parents.graphs.take(representatives), generation, not is_set)
        homes = parents.members["species"][matings[:, 0]]
        return with_turnover(scored, state, homes, generation, patience)

    def operators(self, state: NeatState, generation: int) -> Operators:
        if adaptive := self._adaptive:
            return adaptive.operators(state, generation)
        rates = rates_of(self.settings, self.inputs, self.outputs, generation + 1)
        return ClassicOperators(rates, Numbering(state.next_innovation, state.next_key))

    def population(self, state: NeatState) -> Population:
        return state.population

    def ranked_challengers(self, state: NeatState, selection_fitness: np.ndarray) -> np.ndarray:
        if not self._adaptive:
            return super().ranked_challengers(state, selection_fitness)
        return centre_first([niche.family for niche in state.niches], selection_fitness)

    def tell(
        self, state: NeatState, generation: int, standings: Standings
    ) -> tuple[NeatState, Report]:
        state = state._replace(selection_fitness=standings.selection_fitness)
        if state.niches:
            state = state._replace(niches=scored_niches(state.niches, standings.lengths))
        _, ranked, start = _ranking(state)
        leaders = ranked[start[:-1]]
        species = stagnation.with_progress(
            state.species, state.selection_fitness[leaders], generation
        )
        state = state._replace(species=species)
        best = float(state.selection_fitness.max())
        if best - (PROGRESS * abs(best) if self._adaptive else 0) > state.record:
            state = state._replace(record=best, improved=generation)
        if standings.crowned != NOBODY:
            home = state.population.members["species"][standings.crowned]
            state = state._replace(champion_species=int(home))
            if self._adaptive:  # a lucky start can set a record of fitness that stands for long
                species["improved"][species["id"] == home] = generation
        stale = generation - species["improved"]
        featured = zip(leaders.tolist(), np.diff(start).tolist(), stale.tolist(), strict=True)
        events = species_events(state)
        return state, Report(_statistics(state), [Featured(*f) for f in featured], events)

    def forget_fitness(self, state: NeatState, generation: int) -> NeatState:
        species = state.species.copy()
        species["record"] = -math.inf
        species["improved"] = generation
        return state._replace(species=species, record=-math.inf, improved=generation)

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

    def _threshold(self, state: NeatState, species: int, is_set: bool) -> float:
        settings = self.settings.of(SpeciationSettings)
        if is_set:
            return settings.threshold
        if settings.enabled and settings.adapt and settings.rule == "step":
            return speciation.step_threshold(state.threshold, species, settings)
        return state.threshold

    def _speciate(
        self, state: NeatState, representatives: Graphs, generation: int, may_adapt: bool
    ) -> NeatState:
        settings = self.settings.of(SpeciationSettings)
        children = state.population
        coefficients = DistanceCoefficients.of(self.settings, self.inputs, self.outputs)
        threshold = state.threshold
        if settings.enabled and settings.adapt and settings.rule == "search" and may_adapt:
            threshold, sorting = speciation.search_threshold(
                children.graphs, representatives, threshold, coefficients, settings
            )
        else:
            reach = threshold if settings.enabled else math.inf
            sorting = speciation.assign(children.graphs, representatives, reach, coefficients)
        sizes = np.bincount(sorting.groups, minlength=len(state.species))
        founded = len(sizes) - len(state.species)
        species = np.empty(len(sizes), stagnation.SPECIES)
        species[: len(state.species)] = state.species
        species[len(state.species) :] = [
            (state.next_species + new, generation, -math.inf, -math.inf) for new in range(founded)
        ]
        children.members["species"] = species["id"][sorting.groups]
        living = species[sizes > 0]
        return state._replace(
            species=living[living["id"].argsort()],
            emptied=species["id"][sizes == 0],
            next_species=state.next_species + founded,
            threshold=threshold,
            mean_terms=sorting.mean_terms,
        )


def _centres(state: NeatState) -> Graphs:
    return state.population.graphs.take(np.arange(len(state.niches)))


def _ranking(state: NeatState) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sort the members by species, and within each from best to worst.

    Returns each member's place in `state.species`, the sorted members, and where each species
    starts among them. Of two equally fit genomes, the one with fewer connections is first.
    """
    groups = state.species["id"].searchsorted(state.population.members["species"])
    genes = np.diff(state.population.graphs.connection_start)
    return (
        groups,
        np.lexsort((genes, -state.selection_fitness, groups)),
        starts(np.bincount(groups)),
    )


def _statistics(state: NeatState) -> dict[str, float]:
    excess, disjoint, weights = state.mean_terms.tolist()
    leader = {"step": state.niches[0].family.gaussian.step} if state.niches else {}
    return leader | {
        "threshold": state.threshold,
        "species": len(state.species),
        "species_size": len(state.selection_fitness) / len(state.species),
        "distance_excess": excess,
        "distance_disjoint": disjoint,
        "distance_weights": weights,
    }

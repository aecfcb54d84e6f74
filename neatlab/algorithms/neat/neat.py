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
)
from neatlab.algorithms.birth import Operators
from neatlab.algorithms.neat import speciation, stagnation
from neatlab.algorithms.neat.adaptive import AdaptiveBreeding
from neatlab.algorithms.neat.classic import ClassicBreeding
from neatlab.algorithms.neat.distance import DistanceCoefficients
from neatlab.algorithms.neat.founding import loop_count, pair_count
from neatlab.algorithms.neat.general import GENERAL
from neatlab.algorithms.neat.niches import scored_niches
from neatlab.algorithms.neat.settings import (
    CrossoverSettings,
    MutationSettings,
    NetworkSettings,
    PopulationSettings,
    SpeciationSettings,
)
from neatlab.algorithms.neat.state import NeatState, ranking
from neatlab.algorithms.neat.turnover import niche_homes, species_events, splits, with_turnover
from neatlab.algorithms.strategy.family import centre_first
from neatlab.algorithms.strategy.settings import StrategySettings
from neatlab.network.graphs import BIAS_INPUT, Graphs
from neatlab.network.network import Network
from neatlab.settings.values import Settings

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

    @property
    def _classic(self) -> ClassicBreeding:
        return ClassicBreeding(self.settings, self.inputs, self.outputs, self.trace)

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
        state = self._classic.begin(founders, rng)
        return self._speciate(state, state.population.graphs.take(_NONE), 0, may_adapt=True)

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

        state, representatives, homes = self._classic.ask(state, generation, rng)
        state = self._speciate(state, representatives, generation, not is_set)
        return with_turnover(scored, state, homes, generation, patience)

    def operators(self, state: NeatState, generation: int) -> Operators:
        return (self._adaptive or self._classic).operators(state, generation)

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
        _, ranked, start = ranking(state)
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
            sorting = speciation.assign(
                children.graphs, representatives, reach, coefficients, children.graphs.size
            )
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

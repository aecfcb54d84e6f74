"""The evolution strategy has one family of networks that all have the same structure."""

from collections.abc import Collection, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.algorithm import Algorithm, Featured, Report
from neatlab.algorithms.es.layout import connection_count, silent_network
from neatlab.algorithms.es.settings import EsNetworkSettings, EsPopulationSettings
from neatlab.algorithms.population import Population, newborn, orphans
from neatlab.algorithms.results import Results
from neatlab.algorithms.strategy.births import FamilyBirths, FamilyOperators
from neatlab.algorithms.strategy.family import (
    Family,
    Units,
    centre_first,
    children_of,
    population_of,
    with_survival,
)
from neatlab.algorithms.strategy.settings import StrategySettings
from neatlab.network.graphs import Graphs
from neatlab.network.network import Network


class EsState(NamedTuple):
    """A run has one family, except in generation 0, which has one for each founder."""

    population: Population
    families: tuple[Family, ...]
    next_id: int
    selection_fitness: np.ndarray = np.zeros(0)


class EvolutionStrategy(Algorithm[EsState]):
    name = "es"
    title = "evolution strategy"
    sections = (EsPopulationSettings, StrategySettings, EsNetworkSettings)
    state_type = EsState
    general_if_cheap = MappingProxyType(
        {
            "population.size": 33,
            "strategy.rule": "adam",
            "strategy.step": 0.6,
            "strategy.rate": 0.6,
            "strategy.averaging": 0.75,
            "strategy.decay": 0.006,
            "network.hidden": 8,
            "network.hidden_activation": "clamped",  # tanh would take half of a game's time
            "episodes.lengthening": 0.05,  # a generation is large, so there are few of them
        }
    )
    general_in_self_play = MappingProxyType(  # changing opponents add noise, so it moves slowly
        {
            "population.size": 65,
            "strategy.step": 0.7,
            "strategy.rate": 0.25,
            "strategy.averaging": 0.95,
            "strategy.decay": 0.003,
        }
    )

    def genes_each(self) -> int:
        return connection_count(self.settings.of(EsNetworkSettings), self.inputs, self.outputs)

    def misfit(self, founder: Network) -> str | None:
        """Accept any founder, since its own structure becomes the fixed one."""
        return None

    def begin(self, founders: Sequence[Network], rng: Generator) -> EsState:
        strategy = self.settings.of(StrategySettings)
        network = self.settings.of(EsNetworkSettings)
        genomes = [(founder.nodes, founder.connections) for founder in founders]
        graphs = Graphs.of(genomes or [silent_network(network, self.inputs, self.outputs, rng)])
        units = Units.of(strategy, self.inputs)
        families = [Family.of(graphs, place, strategy.step, units) for place in range(graphs.size)]
        centres = Population(newborn(0, graphs.size, 0), orphans(graphs.size), graphs)
        return self._drawn(EsState(centres, tuple(families), graphs.size), families, 0, rng)

    def ask(
        self, state: EsState, generation: int, edited: Collection[str], rng: Generator
    ) -> EsState:
        """Let the family of the fittest centre learn from its children, and draw new ones."""
        strategy = self.settings.of(StrategySettings)
        fitness = state.selection_fitness
        centre = int(fitness[: len(state.families)].argmax())
        children = children_of(state.families)[centre]
        family = state.families[centre].recombined(centre, children, fitness, strategy)
        if "strategy.step" in edited:
            family = family.with_step(strategy.step)
        return self._drawn(state, [family], generation, rng)

    def operators(self, state: EsState, generation: int) -> FamilyOperators:
        strategy = self.settings.of(StrategySettings)
        units = Units.of(strategy, self.inputs)
        return FamilyOperators(state.families, state.population, units, strategy)

    def population(self, state: EsState) -> Population:
        return state.population

    def likely_best(self, state: EsState, selection_fitness: np.ndarray) -> np.ndarray:
        return centre_first(state.families, selection_fitness)

    def tell(self, state: EsState, generation: int, results: Results) -> tuple[EsState, Report]:
        fitness = results.selection_fitness
        best = Featured(int(fitness.argmax()), len(fitness))
        statistics = {"step": state.families[0].gaussian.step}
        families = with_survival(state.families, results.lengths)
        state = state._replace(families=families, selection_fitness=fitness)
        return state, Report(statistics, [best])

    def _drawn(
        self, state: EsState, breeders: Sequence[Family], generation: int, rng: Generator
    ) -> EsState:
        """Return the next generation: these families' centres, and new children around them."""
        strategy = self.settings.of(StrategySettings)
        size = self.settings.of(EsPopulationSettings).size
        count = len(breeders)
        families = tuple(
            family.with_children(len(range(count + place, size, count)), strategy, rng)
            for place, family in enumerate(breeders)
        )
        children = [family.children() for family in families]
        population = population_of(families, children, state.population, state.next_id, generation)
        if self.trace:
            last = state.families, state.population, state.selection_fitness
            self.trace.births = FamilyBirths(families, population, *last, strategy)
        return EsState(population, families, state.next_id + size)

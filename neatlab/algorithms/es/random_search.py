"""Random search is a baseline that learns nothing and keeps only its champion."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from numpy.random import Generator

from neatlab.algorithms.algorithm import Algorithm, Featured, Report
from neatlab.algorithms.es.layout import connection_count, silent_network
from neatlab.algorithms.es.settings import EsNetworkSettings, EsPopulationSettings, SamplingSettings
from neatlab.algorithms.population import Population, newborn, orphans
from neatlab.algorithms.results import Results
from neatlab.algorithms.strategy.family import with_numbers
from neatlab.network.graphs import Graphs
from neatlab.network.network import Network


class RandomState(NamedTuple):
    population: Population
    next_id: int


class RandomSearch(Algorithm[RandomState]):
    name = "random"
    title = "random search"
    sections = (EsPopulationSettings, SamplingSettings, EsNetworkSettings)
    state_type = RandomState
    selects_by_fitness = False

    def genes_each(self) -> int:
        return connection_count(self.settings.of(EsNetworkSettings), self.inputs, self.outputs)

    def misfit(self, founder: Network) -> str | None:
        """Accept any founder, since founders only play in generation 0 and have no children."""
        return None

    def begin(self, founders: Sequence[Network], rng: Generator) -> RandomState:
        return self._drawn(founders, 0, 0, rng)

    def ask(
        self, state: RandomState, generation: int, edited: Collection[str], rng: Generator
    ) -> RandomState:
        return self._drawn((), state.next_id, generation, rng)

    def population(self, state: RandomState) -> Population:
        return state.population

    def tell(
        self, state: RandomState, generation: int, results: Results
    ) -> tuple[RandomState, Report]:
        fitness = results.selection_fitness
        return state, Report({}, [Featured(int(fitness.argmax()), len(fitness))])

    def _drawn(
        self, founders: Sequence[Network], first_id: int, generation: int, rng: Generator
    ) -> RandomState:
        size = self.settings.of(EsPopulationSettings).size
        network = self.settings.of(EsNetworkSettings)
        nodes, connections = silent_network(network, self.inputs, self.outputs, rng)
        spread = self.settings.of(SamplingSettings).spread / math.sqrt(self.inputs + 1)
        numbers = rng.normal(0, spread, (size - len(founders), len(nodes) + len(connections)))
        given = [Graphs.of([(founder.nodes, founder.connections)]) for founder in founders]
        graphs = Graphs.joined([*given, with_numbers(nodes, connections, numbers)])
        population = Population(newborn(first_id, size, generation), orphans(size), graphs)
        return RandomState(population, first_id + size)

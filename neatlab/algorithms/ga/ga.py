"""The genetic algorithm evolves the weights of a network with a fixed topology."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.algorithm import Algorithm, Feature, Featured, Report
from neatlab.algorithms.event import Event
from neatlab.algorithms.ga import variation
from neatlab.algorithms.ga.encoding import Encoding
from neatlab.algorithms.ga.harvest import CodedGenomes, Harvest, update_harvest
from neatlab.algorithms.ga.harvest_report import FinalRunBegan, HarvestSummary
from neatlab.algorithms.ga.operators import CodeOperators
from neatlab.algorithms.ga.selection import select_pairs
from neatlab.algorithms.ga.settings import (
    GENERAL,
    GaCrossoverSettings,
    GaMutationSettings,
    GaNetworkSettings,
    GaPopulationSettings,
    HarvestSettings,
)
from neatlab.algorithms.population import NOBODY, Population, newborn, offspring_identities
from neatlab.algorithms.results import Results
from neatlab.network.network import Network
from neatlab.settings.values import Settings


class GaState(NamedTuple):
    genomes: CodedGenomes
    harvest: Harvest
    next_id: int
    selection_fitness: np.ndarray = np.zeros(0)
    record: float = -math.inf  # the best fitness of this round


class GeneticAlgorithm(Algorithm[GaState]):
    name = "ga"
    title = "genetic algorithm"
    sections = (
        GaPopulationSettings,
        GaMutationSettings,
        GaCrossoverSettings,
        GaNetworkSettings,
        HarvestSettings,
    )
    state_type = GaState
    general = GENERAL
    features = frozenset({Feature.DIVERSITY, Feature.HARVEST})
    summary_fields = MappingProxyType({"harvest": HarvestSummary})

    @classmethod
    def conflicts(cls, settings: Settings) -> Iterator[tuple[str, str]]:
        harvest = settings.of(HarvestSettings)
        size = settings.of(GaPopulationSettings).size
        if harvest.enabled and harvest.keep > size:
            yield (
                "harvest.keep",
                f"{harvest.keep} kept genomes do not fit in a population of {size}. "
                "Lower it, or raise population.size.",
            )
        if settings["mutation.step"] and settings["network.encoding"] != "float":
            yield "mutation.step", 'only network.encoding = "float" can nudge. Set the step to 0.'

    @cached_property
    def _encoding(self) -> Encoding:
        return Encoding(self.settings.of(GaNetworkSettings), self.inputs, self.outputs)

    @property
    def _size(self) -> int:
        return self.settings.of(GaPopulationSettings).size

    def genes_each(self) -> int:
        return self._encoding.connection_count

    def misfit(self, founder: Network) -> str | None:
        return self._encoding.misfit(founder)

    def begin(self, founders: Sequence[Network], rng: Generator) -> GaState:
        nobody = CodedGenomes.empty(self._encoding.length)
        state = GaState(nobody, Harvest(kept=nobody, leader=nobody), 0)
        if not founders:
            return self._random(state, 0, rng)
        codes = np.array([self._encoding.codes(each.nodes, each.connections) for each in founders])
        return self._found(state._replace(next_id=len(codes)), _newborn(0, codes, 0), 0, rng)

    def ask(
        self, state: GaState, generation: int, edited: Collection[str], rng: Generator
    ) -> GaState:
        if not state.harvest.is_round_over:
            elites = (-state.selection_fitness).argsort(kind="stable")
            elites = elites[: self.settings.of(GaPopulationSettings).elites]
            return self._breed(state, elites, generation, rng)
        harvest = state.harvest.next_round(generation, self.settings.of(HarvestSettings))
        state = state._replace(harvest=harvest, record=-math.inf)
        if harvest.is_final:
            return self._found(state, harvest.kept.take(slice(self._size)), generation, rng)
        return self._random(state, generation, rng)

    def population(self, state: GaState) -> Population:
        return state.genomes.decoded(self._encoding)

    def operators(self, state: GaState, generation: int) -> CodeOperators:
        crossover = self.settings.of(GaCrossoverSettings)
        step = self.settings.of(GaMutationSettings).step
        return CodeOperators(self._encoding, crossover, step, self._threshold(state))

    def tell(self, state: GaState, generation: int, results: Results) -> tuple[GaState, Report]:
        settings = self.settings.of(HarvestSettings)
        harvest = state.harvest
        best = int(results.selection_fitness.argmax())
        featured = [Featured(best, len(results.selection_fitness))]
        events: list[Event] = []
        if settings.enabled and not harvest.is_final:
            harvest, leader, events = update_harvest(
                harvest, state.genomes, results, generation, settings
            )
            if leader not in (NOBODY, best):
                featured.append(Featured(leader, 0))
        elif harvest.is_final and generation == harvest.began:
            events = [FinalRunBegan()]
        record = max(state.record, float(results.selection_fitness[best]))
        state = state._replace(
            harvest=harvest, selection_fitness=results.selection_fitness, record=record
        )
        statistics = {
            "diversity": float(self._encoding.fractions(state.genomes.codes).std(axis=0).mean()),
            "mutation_threshold": self._threshold(state),
        }
        return state, Report(statistics, featured, events, harvest.ending(generation, settings))

    def forget_fitness(self, state: GaState, generation: int) -> GaState:
        return state._replace(record=-math.inf, harvest=state.harvest.without_leader())

    def summary(
        self, last: Mapping[str, float], events: Sequence[tuple[int, Event]], featured: np.ndarray
    ) -> dict[str, Any]:
        is_harvest = self.settings.of(HarvestSettings).enabled
        return {"harvest": HarvestSummary.of(events, featured)} if is_harvest else {}

    def _threshold(self, state: GaState) -> float:
        return variation.mutation_threshold(state.record, self.settings.of(GaMutationSettings))

    def _random(self, state: GaState, generation: int, rng: Generator) -> GaState:
        codes = rng.integers(2**self._encoding.bits, size=(self._size, self._encoding.length))
        genomes = _newborn(state.next_id, codes, generation)
        return state._replace(genomes=genomes, next_id=state.next_id + self._size)

    def _found(
        self, state: GaState, founders: CodedGenomes, generation: int, rng: Generator
    ) -> GaState:
        """Start a population from saved networks, unchanged, and fill it with their children."""
        count = len(founders.members)
        state = state._replace(genomes=founders, selection_fitness=np.zeros(count))
        return self._breed(state, np.arange(count), generation, rng)

    def _breed(
        self, state: GaState, elites: np.ndarray, generation: int, rng: Generator
    ) -> GaState:
        members, parents, codes = state.genomes
        count = self._size - len(elites)
        population = self.settings.of(GaPopulationSettings)
        pairs = select_pairs(state.selection_fitness, (count + 1) // 2, population, rng)
        operators = self.operators(state, generation)
        if self.trace:
            self.trace.births = operators.births(state.genomes, pairs, len(elites), rng)
        children, matings = operators.cross_pairs(codes, pairs, rng)
        operators.mutate_codes(children, rng)
        unchanged = np.column_stack([elites, np.full(len(elites), NOBODY)])
        matings = np.concatenate([unchanged, matings[:count]])
        is_elite = np.arange(self._size) < len(elites)
        genomes = CodedGenomes(
            *offspring_identities(members, parents, matings, is_elite, state.next_id, generation),
            np.concatenate([codes[elites], children[:count]]),
        )
        return state._replace(genomes=genomes, next_id=state.next_id + self._size)


def _newborn(first_id: int, codes: np.ndarray, generation: int) -> CodedGenomes:
    parents = np.full((len(codes), 2), NOBODY, np.int64)
    return CodedGenomes(newborn(first_id, len(codes), generation), parents, codes)

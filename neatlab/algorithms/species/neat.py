"""NEAT (Stanley and Miikkulainen, 2002) evolves weights and structure, in species."""

import math
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.algorithm import Algorithm, Feature, Report
from neatlab.algorithms.birth import Operators
from neatlab.algorithms.genes.founding import loop_count, misfit, pair_count
from neatlab.algorithms.genes.settings import CrossoverSettings, MutationSettings, NetworkSettings
from neatlab.algorithms.population import NOBODY, Population
from neatlab.algorithms.results import Results
from neatlab.algorithms.species import speciation, stagnation
from neatlab.algorithms.species.adaptive import AdaptiveBreeding
from neatlab.algorithms.species.classic import ClassicBreeding
from neatlab.algorithms.species.distance import DistanceCoefficients
from neatlab.algorithms.species.general import GENERAL
from neatlab.algorithms.species.reproduction import Breeding, Brood
from neatlab.algorithms.species.settings import PopulationSettings, SpeciationSettings
from neatlab.algorithms.species.state import NeatState, ranking
from neatlab.algorithms.species.turnover import species_report, splits, with_turnover
from neatlab.algorithms.strategy.settings import StrategySettings
from neatlab.network.graphs import concatenated
from neatlab.network.network import Network
from neatlab.settings.values import Settings

BREEDINGS: dict[str, type[Breeding]] = {"classic": ClassicBreeding, "adaptive": AdaptiveBreeding}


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
        return BREEDINGS[settings.of(PopulationSettings).breeding].unused()

    @cached_property
    def _breeding(self) -> Breeding:
        kind = BREEDINGS[self.settings.of(PopulationSettings).breeding]
        return kind(self.settings, self.inputs, self.outputs, self.trace)

    def genes_each(self) -> int:
        network = self.settings.of(NetworkSettings)
        pairs = pair_count(network, self.inputs, self.outputs)
        if self.settings["population.breeding"] == "adaptive":  # its first genome has loops too
            pairs += loop_count(network, self.outputs)
        return round(pairs * network.wiring)

    def misfit(self, founder: Network) -> str | None:
        return misfit(founder, self.settings.of(NetworkSettings))

    def begin(self, founders: Sequence[Network], rng: Generator) -> NeatState:
        offspring = self._breeding.begin(founders, rng)
        state = self._speciate(offspring, 0)
        has_homes = len(offspring.homes) > 0  # random genomes were bred by no species
        return state._replace(founded=splits(state, offspring.homes, 0)) if has_homes else state

    def ask(
        self, state: NeatState, generation: int, edited: Collection[str], rng: Generator
    ) -> NeatState:
        """Move the threshold, breed the offspring, and assign them to species."""
        is_set = "speciation.threshold" in edited
        settings = self.settings.of(SpeciationSettings)
        threshold = settings.threshold if is_set else state.threshold
        if settings.enabled and settings.adapt and settings.rule == "step" and not is_set:
            threshold = speciation.step_threshold(threshold, len(state.species), settings)
        scored = state._replace(threshold=threshold)
        offspring = self._breeding.ask(scored, generation, edited, rng)
        state = self._speciate(offspring._replace(may_adapt=not is_set), generation)
        return with_turnover(scored, state, offspring.homes, generation, settings.patience)

    def operators(self, state: NeatState, generation: int) -> Operators:
        return self._breeding.operators(state, generation)

    def population(self, state: NeatState) -> Population:
        return state.population

    def likely_best(self, state: NeatState, selection_fitness: np.ndarray) -> np.ndarray:
        return self._breeding.likely_best(state, selection_fitness)

    def tell(self, state: NeatState, generation: int, results: Results) -> tuple[NeatState, Report]:
        """Note each species' progress, and report its best member for the run to store."""
        fitness = results.selection_fitness
        state = state._replace(selection_fitness=fitness)
        _, ranked, start = ranking(state)
        species = stagnation.with_progress(state.species, fitness[ranked[start[:-1]]], generation)
        state = state._replace(species=species)
        if results.new_champion != NOBODY:
            home = state.population.members["species"][results.new_champion]
            state = state._replace(champion_species=int(home))
        state = self._breeding.tell(state, generation, results)
        report = species_report(state, generation, ranked, start, state.mean_terms.tolist())
        report.statistics.update(self.breeding_statistics(state))
        return state, report

    def breeding_statistics(self, state: NeatState) -> dict[str, float]:
        return self._breeding.statistics(state)

    def forget_fitness(self, state: NeatState, generation: int) -> NeatState:
        species = state.species.copy()
        species["record"] = -math.inf
        species["improved"] = generation
        return state._replace(species=species, record=-math.inf, improved=generation)

    def _speciate(self, offspring: Brood, generation: int) -> NeatState:
        state, representatives, _, may_adapt = offspring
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
        new = stagnation.new_species(state.next_species, founded, generation)
        species = concatenated([state.species, new])
        children.members["species"] = species["id"][sorting.groups]
        living = species[sizes > 0]
        return state._replace(
            species=living[living["id"].argsort()],
            emptied=species["id"][sizes == 0],
            next_species=state.next_species + founded,
            threshold=threshold,
            mean_terms=sorting.mean_terms,
        )

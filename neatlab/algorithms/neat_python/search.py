"""This algorithm breeds and speciates each generation of NEAT by the rules of neat-python 2.0."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.algorithm import Algorithm, Feature, Report
from neatlab.algorithms.birth import Numbering, Operators
from neatlab.algorithms.genes.births import classic_births
from neatlab.algorithms.genes.innovation import CHANGES_PER_CHILD, Innovations
from neatlab.algorithms.neat_python import founding, reproduction
from neatlab.algorithms.neat_python.births import NeatPythonOperators, expressed_birth
from neatlab.algorithms.neat_python.breeding import breed, first_free_innovation
from neatlab.algorithms.neat_python.expression import express
from neatlab.algorithms.neat_python.rates import ConfigRates
from neatlab.algorithms.neat_python.settings import ConfigSettings, ScriptPopulationSettings
from neatlab.algorithms.neat_python.speciation import Compatibility, speciate
from neatlab.algorithms.population import NOBODY, Population, newborn, offspring_identities, orphans
from neatlab.algorithms.results import Results
from neatlab.algorithms.species.shares import classic_shares
from neatlab.algorithms.species.stagnation import new_species, with_progress
from neatlab.algorithms.species.state import NeatState, ranking
from neatlab.algorithms.species.turnover import species_report, with_turnover
from neatlab.network.graphs import Graphs
from neatlab.network.network import Network
from neatlab.settings.values import Settings

FIRST_KEY = 1  # neat-python counts genomes and species from 1
THRESHOLD_STEP = 1.1  # the factor by which too many species raise the threshold
LOWEST_RAISED = 0.1  # so that a threshold of 0 can rise too
_NONE = np.zeros(0, np.int64)


class ExpressedPopulation(Population):
    """A population of networks, with the genes that they were made of."""

    genes: Graphs


class NeatPython(Algorithm[NeatState]):
    """NEAT over neat-python's genes. If all species stagnate, it starts a new population."""

    name = "neat-python 2.0"
    title = "NEAT as in neat-python"
    sections = (ScriptPopulationSettings, ConfigSettings)
    state_type = NeatState
    features = frozenset({Feature.SPECIES, Feature.GROWTH})

    @classmethod
    def conflicts(cls, settings: Settings) -> Iterator[tuple[str, str]]:
        for name in ("weight", "bias", "response"):
            if settings[f"config.{name}_min_value"] > settings[f"config.{name}_max_value"]:
                yield f"config.{name}_min_value", f"it is above {name}_max_value."
        if not settings["config.activation_options"]:
            yield "config.activation_options", "list at least one."

    @property
    def _config(self) -> Any:
        return self.settings.of(ConfigSettings)

    @property
    def _population(self) -> ScriptPopulationSettings:
        return self.settings.of(ScriptPopulationSettings)

    def genes_each(self) -> int:
        pairs = founding.possible_pairs(self._config, self.inputs, self.outputs)
        return founding.wired_count(self._config, len(pairs), self.inputs)

    def misfit(self, founder: Network) -> str | None:
        return None  # its only founders are genomes that a script gives it

    def begin(self, founders: Sequence[Network], rng: Generator) -> NeatState:
        numbering = Numbering(
            first_free_innovation(self.inputs, self.outputs), self.inputs + self.outputs
        )
        population, innovations = self._first_population(founders, FIRST_KEY, numbering, 0, rng)
        next_id = FIRST_KEY + self._population.size
        state = NeatState(population, *innovations.contents(), next_id, 0.0, next_species=FIRST_KEY)
        return self._speciate(state, population.graphs.take(_NONE), 0)

    def ask(
        self, state: NeatState, generation: int, edited: Collection[str], rng: Generator
    ) -> NeatState:
        scored = state
        is_stagnant = reproduction.stagnant(scored.species, generation - 1, self._config)
        sizes = np.zeros(len(scored.species), np.int64)
        if is_stagnant.all():
            numbering = Numbering(scored.next_innovation, scored.next_key)
            children, innovations = self._first_population(
                (), scored.next_id, numbering, generation, rng
            )
            homes = np.full(len(children.members), NOBODY)
        else:
            matings, is_elite, sizes = self._choose_parents(scored, ~is_stagnant, rng)
            children, innovations = self._breed(scored, matings, is_elite, generation, rng)
            homes = scored.population.members["species"][matings[:, 0]]
        _, next_innovation, next_key = innovations.contents()
        state = scored._replace(
            population=children,
            next_innovation=next_innovation,
            next_key=next_key,
            next_id=scored.next_id + len(children.members),
            species=scored.species[sizes > 0],
            stagnated=scored.species["id"][is_stagnant],
            emptied=scored.species["id"][(sizes == 0) & ~is_stagnant],
        )
        representatives = scored.population.graphs.take(scored.representatives[sizes > 0])
        is_set = "config.compatibility_threshold" in edited
        last_threshold = -math.inf if is_set else state.threshold
        state = self._speciate(state, representatives, generation, last_threshold)
        return with_turnover(scored, state, homes, generation, self._config.max_stagnation - 1)

    def population(self, state: NeatState) -> Population:
        members, parents, genes = state.population
        population = ExpressedPopulation(members, parents, express(genes, self._population.network))
        population.genes = genes
        return population

    def tell(self, state: NeatState, generation: int, results: Results) -> tuple[NeatState, Report]:
        state = state._replace(selection_fitness=results.selection_fitness)
        _, ranked, start = ranking(state)
        measure = reproduction.SPECIES_FITNESS[self._config.species_fitness_func]
        by_species = np.split(state.selection_fitness[ranked], start[1:-1])
        species = with_progress(state.species, np.array([*map(measure, by_species)]), generation)
        state = state._replace(species=species)
        terms = [0.0, *state.mean_terms.tolist()]  # neat-python counts excess genes as disjoint
        return state, species_report(state, generation, ranked, start, terms)

    def operators(self, state: NeatState, generation: int) -> Operators:
        numbering = Numbering(state.next_innovation, state.next_key)
        rates = self._rates(generation + 1)
        return NeatPythonOperators(rates, numbering, self._population.network, breed=breed)

    def _rates(self, generation: int) -> ConfigRates:
        return ConfigRates.of(self._config, self.inputs, self.outputs, generation)

    def _innovations(self, numbering: Numbering) -> Innovations:
        room = self._population.size * CHANGES_PER_CHILD
        return Innovations.with_room(room, *numbering)

    def _first_population(
        self,
        founders: Sequence[Network],
        first_id: int,
        numbering: Numbering,
        generation: int,
        rng: Generator,
    ) -> tuple[Population, Innovations]:
        """Return any saved networks to start from, and random genomes to fill the population."""
        size, rates = self._population.size, self._rates(generation)
        innovations = self._innovations(numbering)
        parts = [founding.founded_genomes(founders, rates, innovations)] if founders else []
        if missing := size - len(founders):
            parts.append(founding.random_genomes(missing, self._config, rates, innovations, rng))
        members = newborn(first_id, size, generation)
        return Population(members, orphans(size), Graphs.joined(parts)), innovations

    def _choose_parents(
        self, scored: NeatState, alive: np.ndarray, rng: Generator
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return each child's parents, which children are elites, and each species' new size."""
        members, fitness = scored.population.members, scored.selection_fitness
        groups = scored.species["id"].searchsorted(members["species"])
        old_sizes = np.bincount(groups)
        adjusted = np.bincount(groups, fitness - fitness.min()) / old_sizes
        rules = reproduction.share_rules(int(alive.sum()), self._population.size, self._config)
        leader = int(scored.species["best"][alive].argmax())
        sizes = np.zeros_like(old_sizes)
        sizes[alive] = reproduction.species_sizes(adjusted[alive], old_sizes[alive], leader, rules)
        if self.trace:
            self.trace.shares = classic_shares(scored, adjusted, alive, sizes, rules)
        # Where the elites of all species do not fit, each keeps half of its places for children.
        elites = np.minimum(self._config.elitism, sizes if rules.elites else sizes // 2)
        # Of equally fit genomes the newest is first, which lets a population drift on a plateau.
        ranked = np.lexsort((-members["id"], -fitness, groups))
        matings, is_elite = reproduction.choose_parents(
            ranked, old_sizes, sizes, elites, fitness, self._config.survival_threshold, rng
        )
        return matings, is_elite, sizes

    def _breed(
        self,
        scored: NeatState,
        matings: np.ndarray,
        is_elite: np.ndarray,
        generation: int,
        rng: Generator,
    ) -> tuple[Population, Innovations]:
        innovations = self._innovations(Numbering(scored.next_innovation, scored.next_key))
        arguments = matings, is_elite, self._rates(generation), innovations, rng
        if self.trace:
            birth = classic_births(scored.population, *arguments, breed)
            self.trace.births = lambda child: expressed_birth(
                birth(child), self._population.network
            )
        members, parents, genes = scored.population
        identities = offspring_identities(
            members, parents, matings, is_elite, scored.next_id, generation
        )
        return Population(*identities, breed(genes, *arguments)), innovations

    def _speciate(
        self, state: NeatState, old: Graphs, generation: int, last_threshold: float = -math.inf
    ) -> NeatState:
        """Assign the genomes to species, given the `old` representative of each species.

        neat-python gives up when its species are too many for the population. Here the threshold
        then rises until they are few, and falls back over the next generations as far as it can.
        """
        members, _, genes = state.population
        config, size = self._config, len(members)
        few = max(old.size, reproduction.few_species(size, config))
        is_crowded = last_threshold > config.compatibility_threshold
        compatibility = Compatibility(
            max(config.compatibility_threshold, last_threshold / THRESHOLD_STEP),
            config.compatibility_disjoint_coefficient,
            config.compatibility_weight_coefficient,
        )
        while True:
            groups, representatives, terms = speciate(
                genes, members["id"].argsort(), old, compatibility
            )
            is_crowded |= not reproduction.has_room(len(representatives), size, config)
            if not is_crowded or len(representatives) <= few:
                break
            raised = max(compatibility.threshold * THRESHOLD_STEP, LOWEST_RAISED)
            compatibility = compatibility._replace(threshold=raised)
        founded = new_species(state.next_species, len(representatives) - old.size, generation)
        species = np.concatenate([state.species, founded])
        members["species"] = species["id"][groups]
        return state._replace(
            species=species,
            representatives=representatives,
            next_species=state.next_species + len(founded),
            threshold=compatibility.threshold,
            mean_terms=terms,
        )

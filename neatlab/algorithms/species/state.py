"""Both kinds of NEAT's breeding share this state."""

import math
from typing import NamedTuple

import numpy as np

from neatlab.algorithms.genes.innovation import Innovations
from neatlab.algorithms.population import NOBODY, Population
from neatlab.algorithms.species import stagnation
from neatlab.algorithms.species.niches import Niche
from neatlab.network.graphs import starts

_NONE = np.zeros(0, np.int64)


class NeatState(NamedTuple):
    """The population, species and counters that NEAT carries from one generation to the next."""

    population: Population
    innovations: np.ndarray  # the structural changes that have innovation numbers
    next_innovation: int
    next_key: int  # for a new hidden node
    next_id: int  # for a new genome
    threshold: float  # the compatibility threshold
    species: np.ndarray = np.zeros(0, stagnation.SPECIES)  # sorted by id
    next_species: int = 0
    champion_species: int = NOBODY
    selection_fitness: np.ndarray = np.zeros(0)
    record: float = -math.inf  # the population's best fitness ever
    improved: int = 0  # the generation that set that record
    # What the last breeding found, for the report:
    mean_terms: np.ndarray = np.zeros(3)  # of the distance: excess, disjoint, weights
    stagnated: np.ndarray = _NONE  # the species that were removed for making no progress
    emptied: np.ndarray = _NONE  # and those that no child joined
    outranked: np.ndarray = _NONE  # and those that made room for better ones
    founded: np.ndarray = _NONE  # a row for each new species: its id and its parent's
    representatives: np.ndarray = _NONE  # each species' member that neat-python measures from
    niches: tuple[Niche, ...] = ()  # the species of adaptive breeding, the best first

    def with_offspring(self, offspring: Population, innovations: Innovations) -> "NeatState":
        """Return the state with the next generation, and the ids and numbers that it has used."""
        entries, innovation, key = innovations.contents()
        state = self._replace(innovations=entries, next_innovation=innovation, next_key=key)
        return state._replace(population=offspring, next_id=self.next_id + offspring.size)


def ranking(state: NeatState) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sort the members by species, and within each from best to worst.

    Returns each member's place in `state.species`, the sorted members, and where each species
    starts among them. Of two equally fit genomes, the one with fewer connections is first.
    """
    groups = state.species["id"].searchsorted(state.population.members["species"])
    genes = np.diff(state.population.graphs.connection_start)
    ranked = np.lexsort((genes, -state.selection_fitness, groups))
    return groups, ranked, starts(np.bincount(groups))

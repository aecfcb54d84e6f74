"""These rules of neat-python decide which species survive, their sizes and their parents."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.population import NOBODY
from neatlab.algorithms.species.offspring import offspring_shares
from neatlab.algorithms.species.settings import PopulationSettings
from neatlab.network.graphs import starts

ROOMY = 5  # a species has room enough at so many times its least size
SPECIES_FITNESS: dict[str, Callable[[np.ndarray], Any]] = {
    "max": np.max,
    "min": np.min,
    "mean": np.mean,
    "median": partial(np.quantile, q=0.5, method="higher"),
    "median2": np.median,
}


def stagnant(species: np.ndarray, generation: int, config: Any) -> np.ndarray:
    """Return which species are removed. The fittest `species_elitism` of them always stay."""
    is_removed = generation - species["improved"] >= config.max_stagnation
    is_removed[species["best"].argsort(kind="stable")[::-1][: config.species_elitism]] = False
    return is_removed


def has_room(species: int, size: int, config: Any) -> bool:
    """Return whether a population fits so many species at their least size, and a child too."""
    return species * _least_size(config) <= size and species * config.elitism < size


def few_species(size: int, config: Any) -> int:
    """Return a number of species small enough that most of the population can be children."""
    return max(size // (ROOMY * _least_size(config)), 1)


def share_rules(species: int, size: int, config: Any) -> PopulationSettings:
    """Return the settings for sharing offspring. Their `elites` is the least size of a species."""
    least = _least_size(config) if has_room(species, size, config) else 0
    return PopulationSettings(size=size, elites=least, smoothing=0.5)


def _least_size(config: Any) -> int:
    return max(config.min_species_size, config.elitism, 1)


def species_sizes(
    adjusted_fitness: np.ndarray, old_sizes: np.ndarray, leader: int, rules: PopulationSettings
) -> np.ndarray:
    sizes = offspring_shares(adjusted_fitness, old_sizes, leader, rules).clip(min=rules.elites)
    for _ in range(sizes.sum() - rules.size):
        sizes[sizes.argmax()] -= 1
    return sizes


def choose_parents(
    ranked: np.ndarray,
    old_sizes: np.ndarray,
    sizes: np.ndarray,
    elites: np.ndarray,
    fitness: np.ndarray,
    survival_threshold: float,
    rng: Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Return a row of two parents for each child, the fitter first, and which children are elites.

    `ranked` lists the members species by species, the best first. The sizes and `elites` have an
    entry for each species. A parent may be chosen twice, and its child is then a mutated copy.
    """
    homes = np.arange(len(sizes)).repeat(sizes)
    places = np.arange(len(homes)) - starts(sizes)[homes]
    is_elite = places < np.minimum(elites, old_sizes)[homes]
    breeders = np.minimum(np.ceil(survival_threshold * old_sizes).clip(min=2), old_sizes)
    ranks = (rng.random((len(homes), 2)) * breeders[homes, None]).astype(np.int64)
    ranks[is_elite] = places[is_elite, None]
    matings = ranked[starts(old_sizes)[homes, None] + ranks]
    is_reversed = fitness[matings[:, 0]] < fitness[matings[:, 1]]
    matings[is_reversed] = matings[is_reversed, ::-1]
    matings[matings[:, 0] == matings[:, 1], 1] = NOBODY
    return matings, is_elite

"""These functions decide how many children each species gets, and who their parents are."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.draws import draw_to_front, sort_front, spin_to_front
from neatlab.algorithms.genes.settings import CrossoverSettings
from neatlab.algorithms.population import NOBODY
from neatlab.algorithms.species.settings import PopulationSettings
from neatlab.core.compiled import kernel


class MatingRules(NamedTuple):
    """The settings for choosing parents, in a kernel's form. A `tournament` of 0 means none."""

    elites: int
    breeding_share: float
    clones: float
    parents: int
    tournament: int
    proportional: bool
    centres: bool = False

    @classmethod
    def of(cls, population: PopulationSettings, crossover: CrossoverSettings) -> "MatingRules":
        return cls(
            population.elites,
            population.breeding_share,
            crossover.clones if crossover.enabled else 1.0,
            crossover.parents,
            population.tournament_size if population.selection == "tournament" else 0,
            population.selection == "proportional",
            crossover.centres and crossover.enabled,
        )


def offspring_shares(
    fitness: np.ndarray, old_sizes: np.ndarray, leader: int, settings: PopulationSettings
) -> np.ndarray:
    """Divide the population among the species by fitness. The `leader` gets at least one child.

    `fitness` is each species' mean above the population's lowest. The method also divides it by
    the population's range, which cancels out of a share.
    """
    earned = np.maximum(earned_shares(fitness, settings) * settings.size, settings.elites)
    sizes = apportion(earned + settings.smoothing * (old_sizes - earned), settings.size)
    if sizes[leader] == 0:
        sizes[sizes.argmax()] -= 1
        sizes[leader] = 1
    return sizes


def earned_shares(fitness: np.ndarray, settings: PopulationSettings) -> np.ndarray:
    """Return the share of the offspring that each species earns by its fitness."""
    top = fitness.max()
    claims = (fitness / top) ** settings.pressure if top > 0 else np.ones(len(fitness))
    return claims / claims.sum()


def apportion(claims: np.ndarray, total: int) -> np.ndarray:
    """Divide `total` into whole numbers in proportion to `claims`, by largest remainder."""
    # Rounding keeps a tie a tie when every fitness is shifted by a constant.
    exact = (claims * (total / claims.sum())).round(6)
    whole = exact.astype(np.int64)
    whole[(whole - exact).round(6).argsort(kind="stable")[: total - whole.sum()]] += 1
    return whole


@kernel
def choose_parents(
    ranked: np.ndarray,
    species_start: np.ndarray,
    sizes: np.ndarray,
    above_lowest: np.ndarray,
    mating_rules: MatingRules,
    rng: Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Return a row of parents for each child, fittest first, and which children escape mutation.

    `ranked` lists the members species by species, the best first. `above_lowest` gives, in that
    order, how far their fitness is above the population's lowest.
    """
    matings = np.full((sizes.sum(), mating_rules.parents), NOBODY, np.int64)
    is_spared = np.zeros(len(matings), np.bool_)
    child = 0
    for species, size in enumerate(sizes):
        first = species_start[species]
        count = species_start[species + 1] - species_start[species]
        breeders = min(count, max(2, int(np.ceil(mating_rules.breeding_share * count - 1e-9))))
        pool = np.arange(first, first + breeders)
        for place in range(size):
            if place < min(mating_rules.elites, count):
                matings[child, 0] = ranked[first + place]
                is_spared[child] = True
            elif mating_rules.centres and place == min(mating_rules.elites, count) and breeders > 1:
                for parent in range(min(mating_rules.parents, breeders)):
                    matings[child, parent] = ranked[first + parent]
                    is_spared[child] = True
            else:
                for parent in range(_draw_parents(pool, above_lowest, mating_rules, rng)):
                    matings[child, parent] = ranked[pool[parent]]
            child += 1
    return matings, is_spared


@kernel
def _draw_parents(
    pool: np.ndarray, above_lowest: np.ndarray, mating_rules: MatingRules, rng: Generator
) -> int:
    """Move one child's parents to the front of the pool, fittest first, and count them."""
    count = 1 if rng.random() < mating_rules.clones else min(mating_rules.parents, len(pool))
    drawn = mating_rules.tournament if 1 < count <= mating_rules.tournament <= len(pool) else count
    if mating_rules.proportional:
        spin_to_front(pool, drawn, above_lowest, rng)
    else:
        draw_to_front(pool, drawn, rng)
    sort_front(pool, drawn)
    return count

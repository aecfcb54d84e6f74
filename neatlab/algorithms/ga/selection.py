"""The genetic algorithm chooses pairs of parents by roulette, by tournament or by linear rank."""

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.draws import draw_to_front, sort_front, spin_to_front
from neatlab.algorithms.ga.settings import GaPopulationSettings
from neatlab.core.compiled import kernel


def select_pairs(
    fitness: np.ndarray, count: int, settings: GaPopulationSettings, rng: Generator
) -> np.ndarray:
    """Return `count` pairs of two different genomes' indices, with the fitter first."""
    ranked = (-fitness).argsort(kind="stable")
    if len(fitness) == 1:
        return np.zeros((count, 2), np.int64)
    if settings.selection == "tournament":
        places = _tournament_pairs(len(fitness), count, settings.tournament_size, rng)
    elif settings.selection == "rank":
        places = _wheel_pairs(np.arange(len(fitness), 0.0, -1), count, rng)
    else:
        places = _wheel_pairs(fitness[ranked] - min(fitness.min(), 0.0), count, rng)
    return ranked[np.sort(places, axis=1)]


@kernel
def _wheel_pairs(weights: np.ndarray, count: int, rng: Generator) -> np.ndarray:
    pairs = np.empty((count, 2), np.int64)
    pool = np.arange(len(weights))
    for pair in pairs:
        spin_to_front(pool, len(pair), weights, rng)
        pair[0], pair[1] = pool[0], pool[1]
    return pairs


@kernel
def _tournament_pairs(size: int, count: int, entrants: int, rng: Generator) -> np.ndarray:
    """Return the ranks of pairs of tournament winners. The first winner sits out the second."""
    pairs = np.empty((count, 2), np.int64)
    pool = np.arange(size)
    for pair in pairs:
        for parent in range(2):
            drawn = min(entrants, size - parent)
            draw_to_front(pool[parent:], drawn, rng)
            sort_front(pool[parent:], drawn)
            pair[parent] = pool[parent]
    return pairs

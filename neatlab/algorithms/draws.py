"""These kernels make the random choices that NEAT and the genetic algorithm share."""

import numpy as np
from numpy.random import Generator

from neatlab.core.compiled import kernel, lean_kernel


@lean_kernel
def below(count: int, rng: Generator) -> int:
    """Sample a whole number from 0 to count - 1. This compiles far faster than `rng.integers`."""
    return int(rng.random() * count)


@lean_kernel
def draw_to_front(pool: np.ndarray, count: int, rng: Generator) -> None:
    """Move `count` different entries, all equally likely, to the front of the pool."""
    for place in range(count):
        drawn = place + below(len(pool) - place, rng)
        pool[place], pool[drawn] = pool[drawn], pool[place]


@kernel
def spin_to_front(pool: np.ndarray, count: int, weights: np.ndarray, rng: Generator) -> None:
    """Move `count` different entries to the pool's front, by roulette on `weights` (>= 0)."""
    for place in range(count):
        total = 0.0
        for entry in pool[place:]:
            total += weights[entry]
        drawn = place
        if total > 0.0:
            left = rng.random() * total - weights[pool[drawn]]
            while left >= 0.0 and drawn < len(pool) - 1:
                drawn += 1
                left -= weights[pool[drawn]]
        else:
            drawn += below(len(pool) - place, rng)
        pool[place], pool[drawn] = pool[drawn], pool[place]


@lean_kernel
def sort_front(pool: np.ndarray, count: int) -> None:
    """Sort the first `count` entries of the pool in place."""
    for place in range(1, count):
        while place > 0 and pool[place] < pool[place - 1]:
            pool[place], pool[place - 1] = pool[place - 1], pool[place]
            place -= 1

"""This module sums up what networks observe in episodes, so that their inputs can be scaled."""

import numpy as np

from neatlab.core.compiled import kernel, lean_kernel

SAMPLES = 8
GOLDEN_RATIO = 1.618033988749895  # its multiples have evenly spread fractions
# SUMS describes one input in one episode: the sums of its values, and samples from start to end.
SUMS = np.dtype(
    [
        *(("count", "<f8"), ("total", "<f8"), ("sizes", "<f8"), ("squares", "<f8")),
        ("samples", "<f4", SAMPLES),
    ]
)


def without_samples(sums: np.ndarray) -> np.ndarray:
    """Return the count and the three sums of each SUMS record as floats, along a new last axis."""
    return sums.view("<f8").reshape(*sums.shape, -1)[..., :4]


@lean_kernel
def observe(observation: np.ndarray, sums: np.ndarray) -> None:
    """Add an observation to each input's running sums. Skip any number that is not finite."""
    step = sums[0].count
    # This is reservoir sampling, with a fixed sequence in place of random numbers.
    turn = step * GOLDEN_RATIO
    slot = int(step if step < SAMPLES else (turn - int(turn)) * (step + 1))
    for index in range(len(sums)):
        value = observation[index]
        own = sums[index]
        if abs(value) < 1e100:
            own.count += 1
            own.total += value
            own.sizes += abs(value)
            own.squares += value * value
            if slot < SAMPLES:
                own.samples[slot] = value


@kernel
def observe_rows(rows: np.ndarray, sums: np.ndarray) -> None:
    for row in range(len(rows)):
        observe(rows[row], sums)

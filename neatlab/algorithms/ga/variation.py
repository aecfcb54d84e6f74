"""These kernels cross integer-coded genomes, and mutate them at a rate set by fitness."""

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.draws import below, draw_to_front
from neatlab.algorithms.ga.settings import GaMutationSettings
from neatlab.core.compiled import kernel


@kernel
def cross(
    codes: np.ndarray, pairs: np.ndarray, cuts: int, bits: int, stride: int, rng: Generator
) -> np.ndarray:
    """Return two complementary children of each pair, cut at multiples of `stride` bits."""
    length = codes.shape[1]
    children = np.empty((2 * len(pairs), length), np.int64)
    places = np.arange(stride, length * bits, stride)
    every_bit = (1 << bits) - 1
    cuts = min(cuts, len(places))
    for index, pair in enumerate(pairs):
        draw_to_front(places, cuts, rng)
        # A cut swaps the rest of its own weight, and all the weights after it.
        tails, turns = np.zeros(length, np.int64), np.zeros(length, np.int64)
        for place in places[:cuts]:
            tails[place // bits] ^= every_bit >> place % bits
            turns[place // bits] ^= every_bit
        carried = 0
        for weight in range(length):
            ours, theirs = codes[pair[0], weight], codes[pair[1], weight]
            swapped = (ours ^ theirs) & (carried ^ tails[weight])
            children[2 * index, weight] = ours ^ swapped
            children[2 * index + 1, weight] = theirs ^ swapped
            carried ^= turns[weight]
    return children


def mutation_threshold(best: float, settings: GaMutationSettings) -> float:
    return min(settings.ceiling, settings.scale / best) if best > 0 else settings.ceiling


@kernel
def flip_bits(codes: np.ndarray, threshold: float, bits: int, rng: Generator) -> None:
    for genome in codes:
        while rng.random() < threshold:
            genome[below(len(genome), rng)] ^= 1 << below(bits, rng)


@kernel
def change_weights(
    codes: np.ndarray, threshold: float, bits: int, step: float, rng: Generator
) -> None:
    """Nudge random weights by `step` times their range, or resample them if `step` is 0."""
    top = (1 << bits) - 1
    for genome in codes:
        while rng.random() < threshold:
            weight = below(len(genome), rng)
            if step:
                nudged = genome[weight] + int(rng.standard_normal() * step * top)
                genome[weight] = min(max(nudged, 0), top)
            else:
                genome[weight] = below(top + 1, rng)

"""Interactive evolution begins with random networks that already draw something.

A person will not click through the many generations that NEAT needs to grow its first nodes.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.birth import Numbering
from neatlab.network.activations import ABS, GAUSS, IDENTITY, SINE, TANH
from neatlab.network.graphs import BIAS_INPUT, CONNECTION, NODE

# Gauss and abs give symmetry, sine gives repetition, and tanh gives edges.
ACTIVATION_CHANCES = {GAUSS: 0.3, SINE: 0.45, TANH: 0.15, ABS: 0.1}
LAYER = 3  # nodes in each of the two hidden layers
MIRROR_CHANCES = 0.4, 0.35, 0.25  # that a network is symmetric in none, one or two of its inputs
HIDDEN_WEIGHT, OUTPUT_WEIGHT = 2.2, 1.0  # typical sizes
LARGEST_SHIFT = 3.5  # of the first output's bias, which gives each picture a hue of its own


def random_activation(rng: Generator) -> int:
    return int(rng.choice(list(ACTIVATION_CHANCES), p=list(ACTIVATION_CHANCES.values())))


def numbering_after(inputs: int, outputs: int) -> Numbering:
    """Return the first innovation number and node key that no random network can have."""
    keys = inputs + outputs + 2 * LAYER
    return Numbering((keys + 1) * keys, keys)


def random_pattern(inputs: int, outputs: int, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return the nodes and connections of a sparse network with two hidden layers.

    All such networks have the same node keys, and number their connections alike, so they cross.
    """
    keys = numbering_after(inputs, outputs).key
    nodes = np.zeros(keys - inputs, NODE)
    nodes["key"] = np.arange(inputs, keys)
    nodes["activation"] = [IDENTITY] * outputs + [random_activation(rng) for _ in range(2 * LAYER)]
    last, first, second = (part.tolist() for part in np.split(nodes["key"], [outputs, -LAYER]))
    links = []

    def connect(sources: Sequence[int], count: int, target: int, size: float) -> None:
        for source in rng.permutation(sources)[:count].tolist():
            weight = rng.choice([-size, size]) * rng.uniform(0.5, 1.5)
            links.append(((source + 1) * keys + target, source, target, 0, weight, True, False))

    # A mirrored input is read by one node alone, whose activation is an even function.
    mirrored = rng.choice(len(MIRROR_CHANCES), p=MIRROR_CHANCES)
    plain = range(mirrored, inputs)
    for source, target in enumerate(first[:mirrored]):
        nodes["activation"][target - inputs] = rng.choice([GAUSS, ABS])
        connect([source], 1, target, HIDDEN_WEIGHT)
    for target in first[mirrored:]:
        connect(plain, 2, target, HIDDEN_WEIGHT)
    for target in second:
        connect(first, 2, target, HIDDEN_WEIGHT)
        connect([*plain, BIAS_INPUT], 1, target, OUTPUT_WEIGHT)
    for target in last:
        connect(second, 2, target, OUTPUT_WEIGHT)
        connect(first, 1, target, OUTPUT_WEIGHT)
    connect([BIAS_INPUT], 1, last[0], rng.uniform(0, LARGEST_SHIFT))
    return nodes, np.sort(np.array(links, CONNECTION), order="innovation")

"""The learner's network as an ordinary genome."""

import math
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.auto.settings import LearnerSettings
from neatlab.algorithms.es.layout import silent_network
from neatlab.algorithms.es.settings import EsNetworkSettings
from neatlab.algorithms.strategy.family import with_numbers
from neatlab.algorithms.strategy.gaussian import draw_noise
from neatlab.network.activations import ACTIVATIONS
from neatlab.network.graphs import CONNECTION, NODE, Graphs
from neatlab.network.network import MAX_CONNECTIONS

WEIGHT_NOISE = 0.2  # for a node with one input
FIRST_BOOST = 3  # the first explorers have so many times that noise on top, and later ones less
BOOST_GENERATIONS = 3
TREMOR = 1.0  # each explorer adds up to a random share of this to its outputs' sums
TREMOR_INPUTS = 8
TREMOR_STEEPNESS = 100.0
FIRST_NUMBER = 100_000  # of its hidden nodes and connections, so none matches an evolved gene


def hidden_nodes(settings: LearnerSettings, inputs: int, outputs: int) -> int:
    """Return as many as the settings ask for, or as fit into one network."""
    room = MAX_CONNECTIONS - (inputs + TREMOR_INPUTS + 1) * outputs
    return max(min(settings.hidden, room // (inputs + outputs)), 1)


@lru_cache(maxsize=8)
def learner_genome(inputs: int, hidden: int, outputs: int) -> tuple[np.ndarray, np.ndarray]:
    """Return its nodes and connections, whose numbers the caller replaces in a copy."""
    layout = EsNetworkSettings(hidden=hidden, hidden_activation="tanh", output_activation="tanh")
    nodes, connections = silent_network(layout, inputs, outputs, np.random.default_rng(0))
    for keys in (nodes["key"], connections["source"], connections["target"]):
        keys[keys >= inputs + outputs] += FIRST_NUMBER
    connections["innovation"] += FIRST_NUMBER
    return nodes, connections


def explorer_genomes(
    inputs: int,
    hidden: int,
    outputs: int,
    lesson: np.ndarray,
    count: int,
    generation: int,
    rng: Generator,
) -> Graphs:
    """Return copies of the learner that play a little differently, so that the critic sees why.

    Each has noise on its weights, and a node for each output that makes its actions tremble.
    That node is a sine of so steep a sum of the inputs that it acts as noise, and yet the genome
    repeats its episodes exactly.
    """
    nodes, connections = learner_genome(inputs, hidden, outputs)
    boost = 1 + FIRST_BOOST / (1 + (generation - 1) / BOOST_GENERATIONS) ** 2
    spread = boost * WEIGHT_NOISE / math.sqrt(inputs + 1 + hidden / 2)
    numbers = lesson + spread * draw_noise(count, len(lesson), True, rng)
    genomes = []
    for row in numbers:
        own_nodes, own_connections = with_numbers(nodes, connections, row[None]).graph(0)
        sines, links = _tremor(inputs, outputs, 2 * FIRST_NUMBER, rng)
        genomes.append(
            (np.concatenate([own_nodes, sines]), np.concatenate([own_connections, links]))
        )
    return Graphs.of(genomes)


def _tremor(inputs: int, outputs: int, first: int, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return a sine node for each output, and the connections into and out of those nodes."""
    sines = np.zeros(outputs, NODE)
    sines["key"] = first + np.arange(outputs)
    sines["activation"] = ACTIVATIONS.index("sine")
    sines["bias"] = rng.uniform(0, 2 * math.pi, outputs)
    read = min(inputs, TREMOR_INPUTS)
    links = np.zeros((outputs, read + 1), CONNECTION)
    links["source"][:, :read] = np.sort(rng.random((outputs, inputs)).argsort()[:, :read])
    links["target"][:, :read] = sines["key"][:, None]
    links["weight"][:, :read] = rng.normal(0, TREMOR_STEEPNESS, (outputs, read))
    links["source"][:, read] = sines["key"]
    links["target"][:, read] = inputs + np.arange(outputs)
    links["weight"][:, read] = TREMOR * rng.random()
    links["innovation"] = first + np.arange(links.size).reshape(links.shape)
    links["enabled"] = True
    return sines, links.ravel()

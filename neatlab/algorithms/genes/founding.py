"""The first generation's genomes are random, or founders (saved networks) and their mutants."""

import math
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import product

import numpy as np
from numba import boolean, int64

from neatlab.algorithms.genes.breeding import breed
from neatlab.algorithms.genes.innovation import (
    CHANGES_PER_CHILD,
    Innovations,
    connection_number,
)
from neatlab.algorithms.genes.rates import Rates
from neatlab.algorithms.genes.settings import NetworkSettings
from neatlab.algorithms.population import MAX_POPULATION_GENES, NOBODY, Population, newborn, orphans
from neatlab.core.compiled import kernel
from neatlab.core.streams import named_stream
from neatlab.network.activations import ACTIVATIONS
from neatlab.network.graphs import BIAS_INPUT, CONNECTION, NODE, Graphs, starts
from neatlab.network.network import MAX_CONNECTIONS, Network

NODE_GAIN = 1.5  # the spread of a new node's sum, which takes it past its linear range
Wiring = tuple[np.ndarray, np.ndarray]  # a genome's pairs, in order, and a normal draw for each


def first_population(
    size: int,
    founders: Sequence[Network],
    settings: NetworkSettings,
    rates: Rates,
    rng: np.random.Generator,
) -> tuple[Population, Innovations]:
    """Return the founders and their mutants, or random genomes if there are none."""
    room = pair_count(settings, rates.inputs, rates.outputs) + size * CHANGES_PER_CHILD
    room += sum(len(founder.connections) for founder in founders)
    innovations = Innovations.with_room(room, 0, rates.inputs + rates.outputs)
    if founders:
        graphs, parents = founded_genomes(size, founders, rates, innovations, rng)
    else:
        graphs, parents = random_genomes(size, settings, rates, innovations, rng), orphans(size)
    return Population(newborn(0, size, 0), parents, graphs), innovations


def misfit(founder: Network, settings: NetworkSettings) -> str | None:
    """Return why a saved network cannot start a population under these settings, or None."""
    links = founder.connections
    loops = links[links["recurrent"]]
    needs = "any" if (loops["source"] != loops["target"]).any() else "self"
    if len(loops) and settings.recurrence not in (needs, "any"):
        return f'it has recurrent connections. Set network.recurrence to "{needs}"'
    if settings.bias == "node" and (links["source"] == BIAS_INPUT).any():
        return 'it has a bias input. Set network.bias to "input"'
    if settings.bias == "input" and founder.nodes["bias"].any():
        return 'its nodes have biases. Set network.bias to "node"'
    return None


def pair_count(settings: NetworkSettings, inputs: int, outputs: int) -> int:
    """Return how many connections a fully connected genome of the first generation has."""
    return sum(len(sources) * len(ends) for sources, ends in _layers(settings, inputs, outputs))


def _layers(settings: NetworkSettings, inputs: int, outputs: int) -> list[tuple[range, range]]:
    """Return the ranges of source and target nodes that the first generation may connect."""
    input_keys = range(BIAS_INPUT if settings.bias == "input" else 0, inputs)
    output_keys = range(inputs, inputs + outputs)
    hidden_keys = range(output_keys.stop, output_keys.stop + settings.first_hidden)
    is_direct = settings.direct or not hidden_keys
    direct_keys = input_keys if is_direct else range(input_keys.start, 0)  # or only the bias
    return [(direct_keys, output_keys), (input_keys, hidden_keys), (hidden_keys, output_keys)]


def random_genomes(
    size: int,
    settings: NetworkSettings,
    rates: Rates,
    innovations: Innovations,
    rng: np.random.Generator,
) -> Graphs:
    """Return random genomes, which have each possible connection with the chance `wiring`."""
    count = rates.outputs + settings.first_hidden
    nodes = np.zeros((size, count), NODE)
    nodes["key"] = np.arange(rates.inputs, rates.inputs + count)
    nodes["activation"] = rates.hidden_activation
    nodes["activation"][:, : rates.outputs] = ACTIVATIONS.index(settings.output_activation)
    nodes["bias"] = rng.standard_normal(nodes.shape) * rates.bias.new
    innovations.counters["next_key"] += settings.first_hidden

    layers = _layers(settings, rates.inputs, rates.outputs)
    pairs = np.concatenate([pairs_between(*layer) for layer in layers])
    _number_pairs(pairs, innovations)

    could_be_full = len(pairs) <= MAX_CONNECTIONS and size * len(pairs) <= MAX_POPULATION_GENES
    draw = _draw_every_pair if could_be_full else _draw_wired_pairs
    wired, normals = zip(*draw(size, len(pairs), settings.wiring, rng), strict=True)
    connections = pairs[np.concatenate(wired)]
    connections["weight"] = np.concatenate(normals) * rates.weight.new
    node_start = starts([count] * size)
    return Graphs(nodes.ravel(), node_start, connections, starts([len(each) for each in wired]))


def pairs_between(sources: range, targets: range) -> np.ndarray:
    pairs = np.zeros(len(sources) * len(targets), CONNECTION)
    pairs["source"] = np.repeat(sources, len(targets))
    pairs["target"] = np.tile(targets, len(sources))
    pairs["enabled"] = True
    return pairs


@kernel
def _number_pairs(pairs: np.ndarray, innovations: Innovations) -> None:
    for pair in pairs:
        source, target = int64(pair.source), int64(pair.target)
        pair.innovation = connection_number(innovations, source, target, boolean(False))


def _draw_every_pair(
    size: int, pairs: int, chance: float, rng: np.random.Generator
) -> Iterator[Wiring]:
    """Yield each genome's connections and weights, sampling for every possible pair of nodes.

    Stored runs rely on the order in the stream: all the weights, and then all the chances.
    """
    weights = deepcopy(rng)
    for _ in range(size):
        rng.standard_normal(pairs)
    for _ in range(size):
        wired = np.flatnonzero(rng.random(pairs) < chance)
        yield wired, weights.standard_normal(pairs)[wired]


def _draw_wired_pairs(
    size: int, pairs: int, chance: float, rng: np.random.Generator
) -> Iterator[Wiring]:
    """Yield each genome's connections and weights, sampling only for the connections it gets."""
    for count in rng.binomial(pairs, chance, size).clip(max=MAX_CONNECTIONS).tolist():
        yield np.sort(rng.choice(pairs, count, replace=False)), rng.standard_normal(count)


def loop_count(settings: NetworkSettings, outputs: int) -> int:
    """Return how many recurrent connections there can be between the outputs."""
    return {"none": 0, "self": outputs, "any": outputs**2}[settings.recurrence]


def blank_genome(
    settings: NetworkSettings, rates: Rates, innovations: Innovations, rng: np.random.Generator
) -> Graphs:
    """Return a genome whose outputs are constant and, with recurrence, wired to each other.

    Its weights and biases are zero, except that weights into hidden nodes are random. Otherwise all
    hidden nodes would compute the same value.
    """
    nodes, connections = random_genomes(1, settings, rates, innovations, rng).graph(0)
    pairs = [
        (source, target)
        for source, target in product(nodes["key"][: rates.outputs].tolist(), repeat=2)
        if rates.any_recurrence or (rates.self_loops and source == target)
    ]
    loops = np.zeros(len(pairs), CONNECTION)
    loops["innovation"] = [connection_number(innovations, *pair, True) for pair in pairs]
    loops["source"], loops["target"] = np.reshape(pairs, (-1, 2)).T
    loops["enabled"] = loops["recurrent"] = True
    connections = np.concatenate([connections, loops[rng.random(len(loops)) < settings.wiring]])
    nodes["bias"] = connections["weight"] = 0.0
    into_hidden = connections["target"] >= rates.inputs + rates.outputs
    spread = NODE_GAIN / math.sqrt(max(rates.inputs * settings.wiring, 1))
    weights = named_stream(rng, "first hidden").normal(0, spread, into_hidden.sum())
    connections["weight"][into_hidden] = weights
    return Graphs.of([(nodes, connections)])


def founded_genomes(
    size: int,
    founders: Sequence[Network],
    rates: Rates,
    innovations: Innovations,
    rng: np.random.Generator,
) -> tuple[Graphs, np.ndarray]:
    """Return the founders followed by their mutants, and the index of each mutant's founder."""
    graphs = Graphs.of([_renumber(founder, innovations) for founder in founders])
    matings = (np.arange(size) % len(founders)).reshape(size, 1)
    is_founder = np.arange(size) < len(founders)
    children = breed(graphs, matings, is_founder, rates, innovations, rng)
    return children, np.where(is_founder[:, None], NOBODY, matings)


def _renumber(founder: Network, innovations: Innovations) -> tuple[np.ndarray, np.ndarray]:
    """Give a network from another run this run's node keys and innovation numbers."""
    nodes, connections = founder.nodes.copy(), founder.connections.copy()
    hidden = nodes["key"][founder.outputs :]
    first_key = int(innovations.counters["next_key"][0])
    innovations.counters["next_key"] += len(hidden)
    for end in (connections["source"], connections["target"]):
        is_hidden = end >= founder.inputs + founder.outputs
        end[is_hidden] = first_key + np.searchsorted(hidden, end[is_hidden])
    hidden[:] = first_key + np.arange(len(hidden))
    ends = connections[["source", "target", "recurrent"]].tolist()
    connections["innovation"] = [connection_number(innovations, *end) for end in ends]
    nodes["born"] = connections["born"] = 0
    return nodes, connections[connections["innovation"].argsort()]

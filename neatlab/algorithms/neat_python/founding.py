"""The first generation's genomes are made as a config's `initial_connection` describes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.genes.founding import pairs_between
from neatlab.algorithms.genes.innovation import Innovations
from neatlab.algorithms.neat_python.attributes import draw_attributes
from neatlab.algorithms.neat_python.breeding import direct_number
from neatlab.algorithms.neat_python.expression import NODE_GENE, as_genes
from neatlab.algorithms.neat_python.rates import ConfigRates
from neatlab.core.compiled import kernel
from neatlab.network.graphs import Graphs, starts
from neatlab.network.network import Network


def possible_pairs(config: Any, inputs: int, outputs: int) -> np.ndarray:
    """Return the connections that a first genome may have. Those with a hidden node come last."""
    wiring = config.initial_connection
    input_keys, output_keys = range(inputs), range(inputs, inputs + outputs)
    hidden_keys = range(output_keys.stop, output_keys.stop + config.num_hidden)
    if wiring.startswith("fs_neat"):
        layers = [(input_keys, output_keys)]
        layers += [(input_keys, hidden_keys)] * (wiring == "fs_neat_hidden")
    else:
        layers = [(input_keys, output_keys)] * (wiring.endswith("_direct") or not hidden_keys)
        looped = () if config.feed_forward else (*output_keys, *hidden_keys)
        layers += [(range(key, key + 1), range(key, key + 1)) for key in looped]
        layers += [(input_keys, hidden_keys), (hidden_keys, output_keys)]
    pairs = np.concatenate([pairs_between(*layer) for layer in layers])
    pairs["recurrent"] = (pairs["source"] >= inputs) & (not config.feed_forward)
    return pairs


def wired_count(config: Any, pairs: int, inputs: int) -> int:
    """Return how many of the possible pairs each first genome has."""
    kind = config.initial_connection.partition("_")[0]
    partial = round(pairs * config.connection_fraction)
    return {"unconnected": 0, "fs": pairs // inputs, "partial": partial, "full": pairs}[kind]


def random_genomes(
    size: int, config: Any, rates: ConfigRates, innovations: Innovations, rng: Generator
) -> Graphs:
    """Return random first genomes. As in neat-python, no two of them share a hidden node."""
    pairs = possible_pairs(config, rates.inputs, rates.outputs)
    count = wired_count(config, len(pairs), rates.inputs)
    if config.initial_connection.startswith("fs_neat"):
        by_input = pairs["source"].argsort(kind="stable").reshape(rates.inputs, count)
        wired = by_input[rng.integers(rates.inputs, size=size)]
    elif 0 < count < len(pairs):
        wired = np.sort([rng.choice(len(pairs), count, replace=False) for _ in range(size)])
    else:
        wired = np.tile(np.arange(count), (size, 1))
    connections = pairs[wired]

    first_hidden = rates.inputs + rates.outputs
    nodes = np.zeros((size, rates.outputs + config.num_hidden), NODE_GENE)
    nodes["key"] = np.arange(rates.inputs, first_hidden + config.num_hidden)
    own_first_hidden = innovations.counters["next_key"] + np.arange(size) * config.num_hidden
    innovations.counters["next_key"] += size * config.num_hidden
    for keys in (nodes["key"], connections["source"], connections["target"]):
        keys += (keys >= first_hidden) * (own_first_hidden - first_hidden)[:, None]

    nodes["born"] = connections["born"] = rates.generation
    graphs = Graphs(
        nodes.ravel(), starts([nodes.shape[1]] * size), connections.ravel(), starts([count] * size)
    )
    _number_connections(graphs.connections, rates, innovations)
    draw_attributes(graphs.nodes, graphs.connections, rates, rng)
    return graphs


def founded_genomes(
    founders: Sequence[Network], rates: ConfigRates, innovations: Innovations
) -> Graphs:
    """Return saved networks as genes with new innovation numbers, but with their old node keys."""
    genes = as_genes(Graphs.of([(founder.nodes, founder.connections) for founder in founders]))
    nodes, _, connections, connection_start = genes
    innovations.counters["next_key"] = nodes["key"].max() + 1
    ends = connections["source"].astype(np.int64) << 32 | connections["target"]
    _, firsts, places = np.unique(ends, return_index=True, return_inverse=True)
    distinct = connections[firsts]
    _number_connections(distinct, rates, innovations)
    connections["innovation"] = distinct["innovation"][places]
    nodes["born"] = connections["born"] = 0
    owners = np.arange(genes.size).repeat(np.diff(connection_start))
    return genes._replace(connections=connections[np.lexsort((connections["innovation"], owners))])


@kernel
def _number_connections(
    connections: np.ndarray, rates: ConfigRates, innovations: Innovations
) -> None:
    """Number the connections. Each with a hidden node gets a new innovation number."""
    counters = innovations.counters[0]
    for gene in connections:
        gene.innovation = direct_number(gene.source, gene.target, rates.inputs, rates.outputs)
        if gene.innovation < 0:
            gene.innovation = counters.next_innovation
            counters.next_innovation += 1

"""In adaptive breeding, a structural mutation leaves a network's behaviour nearly as it was.

A new connection has the size of one nudge. A new node reads a few inputs at full strength, and
reaches an output through such a connection. Pruning removes a weak connection.
"""

import math

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.genes.breeding import breed
from neatlab.algorithms.genes.founding import NODE_GAIN
from neatlab.algorithms.genes.innovation import Innovations, connection_number
from neatlab.algorithms.genes.rates import NumberMutation, Rates
from neatlab.algorithms.strategy.family import Family, Units
from neatlab.network.graphs import CONNECTION, NODE, Graphs

NODE_INPUTS = 3
NODE_BIAS = 1.0  # the spread of its bias
MOST_NEW_GENES = NODE_INPUTS + 2
_STILL = NumberMutation(0.0, 0.0, 0.0, 0.0)


def grow_children(
    family: Family,
    units: Units,
    rates: Rates,
    pruning: float,
    innovations: Innovations,
    rng: Generator,
) -> Graphs:
    """Return a species' children, of which some have gained or lost genes."""
    children = family.children()
    if not children.size:
        return children
    nudge = family.gaussian.step * units.weight
    only_connections = rates._replace(
        add_node=0.0,
        delete_connection=0.0,
        delete_node=0.0,
        change_activation=0.0,
        weight=_STILL._replace(new=nudge),
        bias=_STILL,
    )
    clones = np.arange(children.size).reshape(-1, 1)
    is_spared = np.zeros(children.size, bool)
    children = breed(children, clones, is_spared, only_connections, innovations, rng)
    genomes = [children.graph(child) for child in range(children.size)]
    for child in np.flatnonzero(rng.random(children.size) < rates.add_node):
        bias = rng.normal(0, NODE_BIAS) if units.node_bias else 0.0
        nodes, connections = genomes[child]
        genomes[child] = _with_node(nodes, connections, bias, nudge, rates, innovations, rng)
    for child in np.flatnonzero(rng.random(children.size) < pruning) if pruning else ():
        nodes, connections = genomes[child]
        genomes[child] = nodes, _pruned(connections, rng)
    return Graphs.of(genomes)


def _pruned(connections: np.ndarray, rng: Generator) -> np.ndarray:
    """Return the connections without the weakest of a random half of them."""
    drawn = rng.permutation(len(connections))[::2]
    return np.delete(connections, drawn[np.abs(connections["weight"][drawn]).argsort()[:1]])


def _with_node(
    nodes: np.ndarray,
    connections: np.ndarray,
    bias: float,
    nudge: float,
    rates: Rates,
    innovations: Innovations,
    rng: Generator,
) -> tuple[np.ndarray, np.ndarray]:
    count = min(NODE_INPUTS, rates.inputs)
    is_full = len(connections) + count + 1 > rates.max_connections
    if is_full or len(nodes) - rates.outputs >= rates.max_hidden:
        return nodes, connections
    key = int(innovations.counters["next_key"][0])
    innovations.counters["next_key"] += 1
    node = np.array([(key, rates.generation, bias, rates.hidden_activation)], NODE)

    sources = np.sort(rng.choice(rates.inputs, count, replace=False)).tolist()
    output = rates.inputs + int(rng.integers(rates.outputs))
    ends = [*((source, key) for source in sources), (key, output)]
    links = np.zeros(len(ends), CONNECTION)
    links["innovation"] = [connection_number(innovations, *pair, False) for pair in ends]
    links["source"], links["target"] = np.transpose(ends)
    links["weight"] = rng.normal(0, [NODE_GAIN / math.sqrt(count)] * count + [nudge])
    links["born"] = rates.generation
    links["enabled"] = True
    return np.concatenate([nodes, node]), np.concatenate([connections, links])

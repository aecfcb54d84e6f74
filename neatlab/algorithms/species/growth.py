"""In adaptive breeding, a structural mutation leaves a network's behaviour nearly as it was.

A new connection has the size of one nudge. A new node reads a few inputs at full strength, and
reaches an output through such a connection. Pruning removes a weak connection.
"""

import math

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.genes.breeding import begin_child, end_child, room_for, trimmed
from neatlab.algorithms.genes.founding import NODE_GAIN
from neatlab.algorithms.genes.innovation import Innovations, connection_number
from neatlab.algorithms.genes.rates import Rates
from neatlab.algorithms.genes.structure import USED, add_connection
from neatlab.algorithms.strategy.family import Family, Units
from neatlab.core.compiled import kernel
from neatlab.network.graphs import CONNECTION, NODE, Graphs, concatenated

NODE_INPUTS = 3
NODE_BIAS = 1.0  # the spread of its bias
MOST_NEW_GENES = NODE_INPUTS + 2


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
    nudging = rates._replace(weight=rates.weight._replace(new=nudge))
    clones = np.arange(children.size).reshape(-1, 1)
    children = _with_connections(children, clones, np.zeros(1, USED), nudging, innovations, rng)
    changed = {}
    for child in np.flatnonzero(rng.random(children.size) < rates.add_node).tolist():
        bias = rng.normal(0, NODE_BIAS) if units.node_bias else 0.0
        changed[child] = _with_node(*children.graph(child), bias, nudge, rates, innovations, rng)
    for child in np.flatnonzero(rng.random(children.size) < pruning).tolist() if pruning else ():
        nodes, connections = changed.get(child) or children.graph(child)
        changed[child] = nodes, _pruned(connections, rng)
    if not changed:
        return children
    places = np.arange(children.size)
    places[list(changed)] = children.size + np.arange(len(changed))
    return Graphs.joined([children, Graphs.of(list(changed.values()))]).take(places)


@kernel
def _with_connections(
    graphs: Graphs,
    clones: np.ndarray,
    used: np.ndarray,
    rates: Rates,
    innovations: Innovations,
    rng: Generator,
) -> Graphs:
    """Give each genome its chance of a new connection.

    Stored runs rely on the stream moving on as it does in `mutate`, which is slow to compile.
    """
    children = room_for(graphs, clones)
    for child in range(len(clones)):
        buffer = begin_child(children, child, used, graphs, child)
        for _ in range(2):
            rng.random()
        if rng.random() < rates.add_connection:
            add_connection(buffer, rates, innovations, rng)
        for _ in range(1 + used[0].connections + 2 * used[0].nodes):
            rng.random()
        end_child(children, child, used)
    return trimmed(children)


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
    return concatenated([nodes, node]), concatenated([connections, links])

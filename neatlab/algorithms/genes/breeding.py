"""One kernel call breeds a whole generation of NEAT's children."""

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.genes.crossover import cross_connections, cross_nodes
from neatlab.algorithms.genes.innovation import Innovations
from neatlab.algorithms.genes.mutation import mutate
from neatlab.algorithms.genes.rates import Rates
from neatlab.algorithms.genes.structure import (
    MOST_NEW_CONNECTIONS,
    MOST_NEW_NODES,
    USED,
    GenomeBuffer,
    connections_of,
    nodes_of,
)
from neatlab.algorithms.population import NOBODY
from neatlab.core.compiled import kernel, lean_kernel
from neatlab.network.graphs import CONNECTION, Graphs, span


@kernel
def breed(
    graphs: Graphs,
    matings: np.ndarray,
    is_spared: np.ndarray,
    rates: Rates,
    innovations: Innovations,
    rng: Generator,
) -> Graphs:
    """Breed a child for each row of `matings`: parents' indices, fittest first, then NOBODY."""
    children, used = room_for(graphs, matings), np.zeros(1, USED)
    for child, parents in enumerate(matings):
        buffer = begin_child(children, child, used, graphs, parents[0])
        count = 1
        while count < len(parents) and parents[count] != NOBODY:
            count += 1
        if count > 1:
            cross_connections(connections_of(buffer), graphs, parents[1:count], rates, rng)
            cross_nodes(nodes_of(buffer), graphs, parents[1:count], rates, rng)
        if not is_spared[child]:
            mutate(buffer, rates, innovations, rng)
        end_child(children, child, used)
    return trimmed(children)


@kernel
def room_for(graphs: Graphs, matings: np.ndarray) -> Graphs:
    """Return empty arrays with room for the children, however they mutate."""
    nodes, connections = len(matings) * MOST_NEW_NODES, len(matings) * MOST_NEW_CONNECTIONS
    for parents in matings:
        nodes += len(span(graphs.nodes, graphs.node_start, parents[0]))
        connections += len(span(graphs.connections, graphs.connection_start, parents[0]))
    return Graphs(
        np.empty(nodes, graphs.nodes.dtype),
        np.zeros(len(matings) + 1, np.int64),
        np.empty(connections, CONNECTION),
        np.zeros(len(matings) + 1, np.int64),
    )


@kernel
def begin_child(
    children: Graphs, child: int, used: np.ndarray, graphs: Graphs, parent: int
) -> GenomeBuffer:
    """Return a buffer in the children's free room, which holds a copy of the parent."""
    nodes = children.nodes[children.node_start[child] :]
    connections = children.connections[children.connection_start[child] :]
    used[0].nodes = _copy_span(graphs.nodes, graphs.node_start, parent, nodes)
    used[0].connections = _copy_span(
        graphs.connections, graphs.connection_start, parent, connections
    )
    return GenomeBuffer(nodes, connections, used)


@lean_kernel
def end_child(children: Graphs, child: int, used: np.ndarray) -> None:
    children.node_start[child + 1] = children.node_start[child] + used[0].nodes
    children.connection_start[child + 1] = children.connection_start[child] + used[0].connections


@kernel
def trimmed(children: Graphs) -> Graphs:
    nodes, node_start, connections, connection_start = children
    return Graphs(
        nodes[: node_start[-1]], node_start, connections[: connection_start[-1]], connection_start
    )


@lean_kernel
def _copy_span(genes: np.ndarray, start: np.ndarray, index: int, room: np.ndarray) -> int:
    count = start[index + 1] - start[index]
    for place in range(count):
        room[place] = genes[start[index] + place]
    return count

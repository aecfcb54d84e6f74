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
from neatlab.core.compiled import kernel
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
    nodes, node_start, connections, connection_start = room_for(graphs, matings)
    used = np.zeros(1, USED)
    for child, parents in enumerate(matings):
        buffer = GenomeBuffer(
            nodes[node_start[child] :], connections[connection_start[child] :], used
        )
        copy_genome(graphs, parents[0], buffer)
        count = 1
        while count < len(parents) and parents[count] != NOBODY:
            count += 1
        if count > 1:
            cross_connections(connections_of(buffer), graphs, parents[1:count], rates, rng)
            cross_nodes(nodes_of(buffer), graphs, parents[1:count], rates, rng)
        if not is_spared[child]:
            mutate(buffer, rates, innovations, rng)
        node_start[child + 1] = node_start[child] + used[0].nodes
        connection_start[child + 1] = connection_start[child] + used[0].connections
    return Graphs(
        nodes[: node_start[-1]], node_start, connections[: connection_start[-1]], connection_start
    )


@kernel
def room_for(graphs: Graphs, matings: np.ndarray) -> Graphs:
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
def copy_genome(graphs: Graphs, parent: int, buffer: GenomeBuffer) -> None:
    nodes = span(graphs.nodes, graphs.node_start, parent)
    connections = span(graphs.connections, graphs.connection_start, parent)
    for index in range(len(nodes)):
        buffer.node_room[index] = nodes[index]
    for index in range(len(connections)):
        buffer.connection_room[index] = connections[index]
    buffer.used[0].nodes, buffer.used[0].connections = len(nodes), len(connections)

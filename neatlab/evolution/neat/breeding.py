"""Makes a whole generation of children in one kernel call."""

import numpy as np
from numpy.random import Generator

from neatlab.compiled import kernel
from neatlab.evolution.algorithm import NOBODY
from neatlab.evolution.neat.crossover import cross_connections, cross_nodes
from neatlab.evolution.neat.innovation import Innovations
from neatlab.evolution.neat.mutation import mutate
from neatlab.evolution.neat.rates import Rates
from neatlab.evolution.neat.structure import (
    MOST_NEW_CONNECTIONS,
    MOST_NEW_NODES,
    USED,
    Draft,
    connections_of,
    nodes_of,
)
from neatlab.network.graphs import CONNECTION, NODE, Graphs, span


@kernel
def breed(
    graphs: Graphs,
    matings: np.ndarray,
    is_spared: np.ndarray,
    rates: Rates,
    innovations: Innovations,
    rng: Generator,
) -> Graphs:
    """One child per row of `matings`: indices of its parents, fittest first, then NOBODY."""
    nodes, node_start, connections, connection_start = _room_for(graphs, matings)
    used = np.zeros(1, USED)
    for child, parents in enumerate(matings):
        draft = Draft(nodes[node_start[child] :], connections[connection_start[child] :], used)
        _copy(graphs, parents[0], draft)
        count = 1
        while count < len(parents) and parents[count] != NOBODY:
            count += 1
        if count > 1:
            cross_connections(connections_of(draft), graphs, parents[1:count], rates, rng)
            cross_nodes(nodes_of(draft), graphs, parents[1:count], rates, rng)
        if not is_spared[child]:
            mutate(draft, rates, innovations, rng)
        node_start[child + 1] = node_start[child] + used[0].nodes
        connection_start[child + 1] = connection_start[child] + used[0].connections
    return Graphs(
        nodes[: node_start[-1]], node_start, connections[: connection_start[-1]], connection_start
    )


@kernel
def _room_for(graphs: Graphs, matings: np.ndarray) -> Graphs:
    nodes, connections = len(matings) * MOST_NEW_NODES, len(matings) * MOST_NEW_CONNECTIONS
    for parents in matings:
        nodes += len(span(graphs.nodes, graphs.node_start, parents[0]))
        connections += len(span(graphs.connections, graphs.connection_start, parents[0]))
    return Graphs(
        np.empty(nodes, NODE),
        np.zeros(len(matings) + 1, np.int64),
        np.empty(connections, CONNECTION),
        np.zeros(len(matings) + 1, np.int64),
    )


@kernel
def _copy(graphs: Graphs, parent: int, draft: Draft) -> None:
    nodes = span(graphs.nodes, graphs.node_start, parent)
    connections = span(graphs.connections, graphs.connection_start, parent)
    for index in range(len(nodes)):
        draft.node_room[index] = nodes[index]
    for index in range(len(connections)):
        draft.connection_room[index] = connections[index]
    draft.used[0].nodes, draft.used[0].connections = len(nodes), len(connections)

"""This module turns neat-python's genes into the network that neat-python would make of them.

Its nodes have a response, and the same genes give one network as a `FeedForwardNetwork` and another
as a `RecurrentNetwork`. The search breeds the genes. A run scores, shows and saves the networks.
"""

import numpy as np

from neatlab.algorithms.neat_python.settings import NetworkKind
from neatlab.core.compiled import kernel, lean_kernel
from neatlab.network.activations import UNCUT_IDENTITY
from neatlab.network.graphs import NODE, Graphs, node_index, span

NODE_GENE = np.dtype([*NODE.descr, ("response", "<f8")])


def has_responses(graphs: Graphs) -> bool:
    """Return whether these are neat-python's genes, whose nodes have a response."""
    return graphs.nodes.dtype == NODE_GENE


def as_genes(graphs: Graphs) -> Graphs:
    """Give each node of these networks a response of 1."""
    nodes = np.ones(len(graphs.nodes), NODE_GENE)
    nodes[list(NODE.names or ())] = graphs.nodes
    return graphs._replace(nodes=nodes)


def with_responses_in_weights(genes: Graphs) -> Graphs:
    """Multiply each node's response into the weights that enter it."""
    nodes = np.empty(len(genes.nodes), NODE)
    connections = genes.connections.copy()
    _fold_responses(genes, nodes, connections)
    return genes._replace(nodes=nodes, connections=connections)


def express(genes: Graphs, kind: NetworkKind) -> Graphs:
    """Return the feed-forward or the recurrent networks that these genomes make."""
    if has_responses(genes):
        networks = with_responses_in_weights(genes)
        _rewire(networks, kind == "recurrent")
        return networks
    connections = genes.connections.copy()
    connections["enabled"] &= ~connections["recurrent"] | (kind == "recurrent")
    return genes._replace(connections=connections)


@kernel
def _fold_responses(genes: Graphs, nodes: np.ndarray, connections: np.ndarray) -> None:
    for index, gene in enumerate(genes.nodes):
        node = nodes[index]
        node.key, node.born, node.bias = gene.key, gene.born, gene.bias
        node.activation = gene.activation
    for index in range(len(genes.node_start) - 1):
        own = span(genes.nodes, genes.node_start, index)
        for connection in span(connections, genes.connection_start, index):
            connection.weight *= own[node_index(own, connection.target)].response


@kernel
def _rewire(networks: Graphs, is_recurrent: bool) -> None:
    """Mark the recurrent connections, and hold at 0 each node that neat-python never computes."""
    is_computed = np.zeros(len(networks.nodes), np.bool_)
    scratch = np.zeros(len(networks.nodes), np.bool_)
    for index in range(len(networks.node_start) - 1):
        nodes = span(networks.nodes, networks.node_start, index)
        connections = span(networks.connections, networks.connection_start, index)
        computed = span(is_computed, networks.node_start, index)
        if is_recurrent:
            _lag_between_nodes(nodes, connections, computed)
        else:
            _cut_cycles(nodes, connections, computed, scratch)
    for index, node in enumerate(networks.nodes):
        if not is_computed[index]:
            node.bias, node.activation = 0.0, UNCUT_IDENTITY


@lean_kernel
def _lag_between_nodes(nodes: np.ndarray, connections: np.ndarray, is_computed: np.ndarray) -> None:
    """Delay every connection between nodes by a step, and mark the nodes that have an input."""
    for connection in connections:
        connection.recurrent = connection.source >= nodes[0].key
        is_computed[node_index(nodes, connection.target)] |= connection.enabled


@lean_kernel
def _cut_cycles(
    nodes: np.ndarray, connections: np.ndarray, is_computed: np.ndarray, is_ready: np.ndarray
) -> None:
    """Leave out each node that is in a cycle or fed by one, as a feed-forward network does."""
    may_have_cycle = False
    for connection in connections:
        may_have_cycle |= connection.recurrent
    for index in range(len(nodes)):
        is_computed[index] = not may_have_cycle
    if not may_have_cycle:
        return
    while _compute_ready_nodes(nodes, connections, is_computed, is_ready):
        pass
    for connection in connections:
        connection.enabled &= is_computed[node_index(nodes, connection.target)]
        # Only a recurrent connection may close a cycle, even if it is disabled.
        connection.recurrent = not connection.enabled and connection.source >= nodes[0].key


@lean_kernel
def _compute_ready_nodes(
    nodes: np.ndarray, connections: np.ndarray, is_computed: np.ndarray, is_ready: np.ndarray
) -> bool:
    """Mark the nodes whose sources are all computed. Return whether any of them is new."""
    for index in range(len(nodes)):
        is_ready[index] = True
    for connection in connections:
        source = node_index(nodes, connection.source)
        if connection.enabled and source >= 0 and not is_computed[source]:
            is_ready[node_index(nodes, connection.target)] = False
    has_new = False
    for index in range(len(nodes)):
        has_new |= is_ready[index] and not is_computed[index]
        is_computed[index] = is_ready[index]
    return has_new

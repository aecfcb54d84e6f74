"""Structural mutation adds and deletes connections and nodes.

A child is built in a `GenomeBuffer`, which has room for one node and three connections more.
"""

from typing import NamedTuple

import numpy as np
from numba import int64
from numpy.random import Generator

from neatlab.algorithms.draws import below
from neatlab.algorithms.genes.innovation import Innovations, connection_number, split_key
from neatlab.algorithms.genes.rates import Rates
from neatlab.core.compiled import kernel, lean_kernel
from neatlab.network.graphs import node_index

MOST_NEW_NODES, MOST_NEW_CONNECTIONS = 1, 3
USED = np.dtype([("nodes", "i8"), ("connections", "i8")])


class GenomeBuffer(NamedTuple):
    node_room: np.ndarray
    connection_room: np.ndarray
    used: np.ndarray  # one USED record


@kernel
def nodes_of(buffer: GenomeBuffer) -> np.ndarray:
    return buffer.node_room[: buffer.used[0].nodes]


@kernel
def connections_of(buffer: GenomeBuffer) -> np.ndarray:
    return buffer.connection_room[: buffer.used[0].connections]


@kernel
def add_connection(
    buffer: GenomeBuffer, rates: Rates, innovations: Innovations, rng: Generator
) -> None:
    """Connect a random unconnected pair of nodes, in reverse if that avoids a cycle."""
    nodes = nodes_of(buffer)
    connections = connections_of(buffer)
    if len(connections) >= rates.max_connections:
        return
    wired = _wiring(nodes, connections, rates.inputs)
    choice = _one_of(_open_pairs(wired, rates).reshape(-1), rng)
    if choice < 0:
        return
    layer, pair = divmod(choice, wired[0].size)
    row, column = divmod(pair, len(nodes))
    first_node = rates.inputs + 1
    recurrent = layer == 1
    source = int64(nodes[row - first_node].key if row >= first_node else row - 1)
    target = int64(nodes[column].key)
    if not recurrent and row >= first_node and _reaches(wired[0], column, row - first_node):
        source, target = target, source
    weight = rng.standard_normal() * rates.weight.new
    _connect(buffer, source, target, recurrent, weight, rates.generation, innovations)


@kernel
def add_node(buffer: GenomeBuffer, rates: Rates, innovations: Innovations, rng: Generator) -> None:
    """Disable a connection that has not been split, and bridge it with a new node.

    The connection into the node has a weight of 1, and the one out of it has the old weight.
    """
    nodes = nodes_of(buffer)
    connections = connections_of(buffer)
    is_full = len(connections) + 2 > rates.max_connections
    if is_full or len(nodes) - rates.outputs >= rates.max_hidden:
        return
    wired = _wiring(nodes, connections, rates.inputs)
    unbridged = np.ones(len(connections), np.bool_)
    for index, connection in enumerate(connections):
        for hidden in range(rates.outputs, len(nodes)):
            if _bridges(hidden, connection, nodes, wired):
                unbridged[index] = False
    choice = _one_of(unbridged, rng)
    if choice < 0:
        return
    split = connections[choice]
    key = split_key(innovations, split)
    if node_index(nodes, key) >= 0:  # an old bridge whose connections were deleted
        return
    split.enabled = False
    source = int64(split.source)
    target = int64(split.target)
    weight = split.weight
    _insert_node(buffer, key, rng.standard_normal() * rates.bias.new, rates)
    _connect(buffer, source, key, split.recurrent, 1.0, rates.generation, innovations)
    _connect(buffer, key, target, np.bool_(False), weight, rates.generation, innovations)


@kernel
def delete_connection(buffer: GenomeBuffer, rng: Generator) -> None:
    connections = connections_of(buffer)
    if len(connections):
        for index in range(below(len(connections), rng), len(connections) - 1):
            connections[index] = connections[index + 1]
        buffer.used[0].connections -= 1


@kernel
def delete_node(buffer: GenomeBuffer, rates: Rates, rng: Generator) -> None:
    """Remove a hidden node with its connections, and enable those that it bridged."""
    nodes = nodes_of(buffer)
    connections = connections_of(buffer)
    if len(nodes) == rates.outputs:
        return
    hidden = rates.outputs + below(len(nodes) - rates.outputs, rng)
    wired = _wiring(nodes, connections, rates.inputs)
    for connection in connections:
        connection.enabled |= _bridges(hidden, connection, nodes, wired)
    remove_node(buffer, hidden)


@kernel
def remove_node(buffer: GenomeBuffer, hidden: int) -> None:
    """Remove the node at index `hidden`, and its connections."""
    nodes = nodes_of(buffer)
    connections = connections_of(buffer)
    key = nodes[hidden].key
    kept = 0
    for connection in connections:
        if connection.source != key and connection.target != key:
            connections[kept] = connection
            kept += 1
    for index in range(hidden, len(nodes) - 1):
        nodes[index] = nodes[index + 1]
    buffer.used[0].nodes = len(nodes) - 1
    buffer.used[0].connections = kept


@kernel
def _wiring(nodes: np.ndarray, connections: np.ndarray, inputs: int) -> np.ndarray:
    """Return wired[recurrent, source, target], with rows for the bias, the inputs and the nodes."""
    wired = np.zeros((2, inputs + 1 + len(nodes), len(nodes)), np.bool_)
    for connection in connections:
        row = _row(nodes, connection.source, inputs)
        column = node_index(nodes, connection.target)
        wired[int(connection.recurrent), row, column] = True
    return wired


@lean_kernel
def _row(nodes: np.ndarray, key: int, inputs: int) -> int:
    return key + 1 if key < inputs else inputs + 1 + node_index(nodes, key)


@kernel
def _open_pairs(wired: np.ndarray, rates: Rates) -> np.ndarray:
    """Return which pairs of nodes may get a new connection, in an array shaped like `wired`."""
    is_open = np.zeros(wired.shape, np.bool_)
    first_node = rates.inputs + 1
    nodes = wired.shape[2]
    for target in range(nodes):
        for row in range(0 if rates.has_bias_input else 1, first_node):
            is_open[0, row, target] = not wired[0, row, target]
        for source in range(nodes):
            row = first_node + source
            joined = wired[0, row, target] or wired[0, first_node + target, source]
            both_outputs = source < rates.outputs and target < rates.outputs
            is_open[0, row, target] = source != target and not joined and not both_outputs
            may_loop = rates.any_recurrence or (rates.self_loops and source == target)
            is_open[1, row, target] = may_loop and not wired[1, row, target]
    return is_open


@kernel
def _one_of(flags: np.ndarray, rng: Generator) -> int:
    """Return the index of a random true flag, or -1 if there is none."""
    count = 0
    for flag in flags:
        count += flag
    left = below(count, rng)
    for index, flag in enumerate(flags):
        left -= flag
        if left < 0:
            return index
    return -1


@kernel
def _reaches(forward: np.ndarray, start: int, goal: int) -> bool:
    """Return whether forward connections, disabled ones too, lead from one node to another."""
    rows, nodes = forward.shape
    seen = np.zeros(nodes, np.bool_)
    stack = np.empty(nodes + 1, np.int64)
    stack[0] = start
    depth = 1
    while depth:
        depth -= 1
        row = rows - nodes + stack[depth]
        for target in range(nodes):
            if forward[row, target] and not seen[target]:
                seen[target] = True
                stack[depth] = target
                depth += 1
    return seen[goal]


@lean_kernel
def _bridges(hidden: int, connection: np.record, nodes: np.ndarray, wired: np.ndarray) -> bool:
    first_node = wired.shape[1] - len(nodes)
    enters = wired[
        int(connection.recurrent), _row(nodes, connection.source, first_node - 1), hidden
    ]
    return enters and wired[0, first_node + hidden, node_index(nodes, connection.target)]


@kernel
def _connect(
    buffer: GenomeBuffer,
    source: int,
    target: int,
    recurrent: bool | np.bool_,
    weight: float,
    born: int,
    innovations: Innovations,
) -> None:
    innovation = connection_number(innovations, source, target, bool(recurrent))
    insert_connection(buffer, innovation, source, target, bool(recurrent), weight, born)


@lean_kernel
def insert_connection(
    buffer: GenomeBuffer,
    innovation: int,
    source: int,
    target: int,
    recurrent: bool,
    weight: float,
    born: int,
) -> int:
    """Add an enabled connection in the order of innovation numbers, and return its place."""
    room, place = buffer.connection_room, buffer.used[0].connections
    while place > 0 and room[place - 1].innovation > innovation:
        room[place] = room[place - 1]
        place -= 1
    gene = room[place]
    gene.innovation, gene.source, gene.target, gene.born = innovation, source, target, born
    gene.weight = weight
    gene.enabled = True
    gene.recurrent = recurrent
    buffer.used[0].connections += 1
    return place


@lean_kernel
def _insert_node(buffer: GenomeBuffer, key: int, bias: float, rates: Rates) -> None:
    room, place = buffer.node_room, buffer.used[0].nodes
    while room[place - 1].key > key:
        room[place] = room[place - 1]
        place -= 1
    gene = room[place]
    gene.key = key
    gene.born = rates.generation
    gene.bias = bias
    gene.activation = rates.hidden_activation
    buffer.used[0].nodes += 1

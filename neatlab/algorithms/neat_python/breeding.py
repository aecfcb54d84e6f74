"""One kernel call crosses and mutates a whole generation by neat-python's rules."""

import numpy as np
from numba import int64
from numpy.random import Generator

from neatlab.algorithms.draws import below
from neatlab.algorithms.genes.breeding import begin_child, end_child, room_for, trimmed
from neatlab.algorithms.genes.crossover import FIRST, seek
from neatlab.algorithms.genes.innovation import Innovations, connection_number
from neatlab.algorithms.genes.structure import (
    USED,
    GenomeBuffer,
    connections_of,
    delete_connection,
    insert_connection,
    nodes_of,
    remove_node,
)
from neatlab.algorithms.neat_python.attributes import draw_attributes, mutate_attributes
from neatlab.algorithms.neat_python.rates import ConfigRates
from neatlab.algorithms.population import NOBODY
from neatlab.core.compiled import kernel, lean_kernel
from neatlab.network.graphs import Graphs, node_index, span
from neatlab.network.network import MAX_CONNECTIONS, MAX_NODES

ADD_NODE, DELETE_NODE, ADD_CONNECTION, DELETE_CONNECTION = range(4)
STAY_DISABLED = 0.75  # the chance that a gene stays disabled because one parent has it disabled


@kernel
def breed(
    graphs: Graphs,
    matings: np.ndarray,
    is_spared: np.ndarray,
    rates: ConfigRates,
    innovations: Innovations,
    rng: Generator,
) -> Graphs:
    """Make a child for each row of `matings`: its fitter parent, and then any other or NOBODY."""
    children, used = room_for(graphs, matings), np.zeros(1, USED)
    for child, parents in enumerate(matings):
        buffer = begin_child(children, child, used, graphs, parents[0])
        if len(parents) > 1 and parents[1] != NOBODY:
            _cross(buffer, graphs, parents[1], rng)
        if not is_spared[child]:
            _mutate_structure(buffer, rates, innovations, rng)
            mutate_attributes(nodes_of(buffer), connections_of(buffer), rates, rng)
        end_child(children, child, used)
    return trimmed(children)


@kernel
def _cross(buffer: GenomeBuffer, graphs: Graphs, mate: int, rng: Generator) -> None:
    """Take each attribute of each matching gene from the mate, with an even chance."""
    nodes = span(graphs.nodes, graphs.node_start, mate)
    for node in nodes_of(buffer):
        place = node_index(nodes, node.key)
        if place >= 0:
            node.bias = nodes[place].bias if rng.random() < 0.5 else node.bias
            node.response = nodes[place].response if rng.random() < 0.5 else node.response
            node.activation = nodes[place].activation if rng.random() < 0.5 else node.activation
    theirs = span(graphs.connections, graphs.connection_start, mate)
    place = FIRST
    for gene in connections_of(buffer):
        place, is_match = seek(theirs["innovation"], gene.innovation, place)
        if is_match:
            gene.weight = theirs[place].weight if rng.random() < 0.5 else gene.weight
            if gene.enabled != theirs[place].enabled:
                gene.enabled = rng.random() < 0.5 * (1.0 - STAY_DISABLED)


@kernel
def _mutate_structure(
    buffer: GenomeBuffer, rates: ConfigRates, innovations: Innovations, rng: Generator
) -> None:
    """Apply each of the four structural mutations by its chance, or at most one if `is_single`."""
    total = 0.0
    for chance in rates.structural:
        total += chance
    draw = rng.random() * max(total, 1.0)
    for mutation, chance in enumerate(rates.structural):
        happens = 0.0 <= draw < chance if rates.is_single else rng.random() < chance
        draw -= chance
        if not happens:
            continue
        if mutation == DELETE_CONNECTION:
            delete_connection(buffer, rng)
        elif mutation == DELETE_NODE:
            hidden = buffer.used[0].nodes - rates.outputs
            if hidden > 0:
                remove_node(buffer, rates.outputs + below(hidden, rng))
        elif mutation == ADD_NODE and buffer.used[0].connections > 0:
            _add_node(buffer, rates, innovations, rng)
        elif mutation == ADD_CONNECTION or rates.is_surer:
            _add_connection(buffer, rates, innovations, rng)


@kernel
def _add_node(
    buffer: GenomeBuffer, rates: ConfigRates, innovations: Innovations, rng: Generator
) -> None:
    """Split a random connection with a new node, whose key no other genome has."""
    used = buffer.used[0]
    if used.nodes >= MAX_NODES or used.connections + 2 > MAX_CONNECTIONS:
        return
    split = buffer.connection_room[below(used.connections, rng)]
    split.enabled = False
    source, target, weight = int64(split.source), int64(split.target), split.weight
    key = innovations.counters[0].next_key
    innovations.counters[0].next_key += 1
    added = buffer.node_room[used.nodes : used.nodes + 1]  # the newest key is the largest
    draw_attributes(added, buffer.connection_room[:0], rates, rng)
    added[0].key, added[0].born, added[0].bias = key, rates.generation, 0.0
    used.nodes += 1
    _connect(buffer, source, key, 1.0, rates, innovations)
    _connect(buffer, key, target, weight, rates, innovations)


@kernel
def _add_connection(
    buffer: GenomeBuffer, rates: ConfigRates, innovations: Innovations, rng: Generator
) -> None:
    """Try to connect one random pair of nodes. If they are connected already, add nothing."""
    nodes = nodes_of(buffer)
    connections = connections_of(buffer)
    target = int64(nodes[below(len(nodes), rng)].key)
    source = below(rates.inputs + len(nodes) - rates.outputs, rng)
    if source >= rates.inputs:
        source = int64(nodes[source - rates.inputs + rates.outputs].key)
    for connection in connections:
        if connection.source == source and connection.target == target:
            connection.enabled |= rates.is_surer
            return
    if len(connections) >= MAX_CONNECTIONS:
        return
    if rates.feed_forward and source >= rates.inputs and _feeds(buffer, target, source):
        return
    place = _connect(buffer, source, target, 0.0, rates, innovations)
    draw_attributes(nodes[:0], buffer.connection_room[place : place + 1], rates, rng)


@kernel
def _feeds(buffer: GenomeBuffer, start: int, goal: int) -> bool:
    """Return whether node `start` is `goal` or leads to it. Disabled connections count."""
    nodes = nodes_of(buffer)
    is_reached = np.zeros(len(nodes) + 1, np.bool_)  # the last place stands for the inputs
    is_reached[node_index(nodes, start)] = True
    has_grown = True
    while has_grown:
        has_grown = False
        for connection in connections_of(buffer):
            if is_reached[node_index(nodes, connection.source)]:
                target = node_index(nodes, connection.target)
                has_grown |= not is_reached[target]
                is_reached[target] = True
    return is_reached[node_index(nodes, goal)]


@kernel
def _connect(
    buffer: GenomeBuffer,
    source: int,
    target: int,
    weight: float,
    rates: ConfigRates,
    innovations: Innovations,
) -> int:
    """Add a connection with its innovation number, and return its index in the genome."""
    lags = source >= rates.inputs and not rates.feed_forward
    innovation = direct_number(source, target, rates.inputs, rates.outputs)
    if innovation < 0:
        innovation = connection_number(innovations, source, target, lags)
    return insert_connection(buffer, innovation, source, target, lags, weight, rates.generation)


@lean_kernel
def direct_number(source: int, target: int, inputs: int, outputs: int) -> int:
    """Return the lasting innovation number of a pair without a hidden node, or else -1.

    Such a connection then matches its like in other genomes, however often it was added again.
    """
    if max(source, target) >= inputs + outputs:
        return -1
    return source * outputs + target - inputs


def first_free_innovation(inputs: int, outputs: int) -> int:
    """Return the first number after those that `direct_number` gives."""
    return (inputs + outputs) * outputs

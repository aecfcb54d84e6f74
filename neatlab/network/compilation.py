"""This module prepares graphs for the forward pass: it orders the nodes and lays out their values.

A network's values lie in one array of slots: the scaled inputs, a constant 1, its nodes by key
(so the outputs come first), and those nodes' values of the step before.
"""

import math
from typing import NamedTuple

import numpy as np

from neatlab.core.compiled import kernel, lean_kernel
from neatlab.network.graphs import BIAS_INPUT, Graphs, node_index, span, take_spans

# A unit is a node to compute, from links[first:end]; a link is an enabled connection.
UNIT = np.dtype(
    [("bias", "f8"), ("slot", "u4"), ("activation", "u4"), ("first", "u4"), ("end", "u4")]
)
LINK = np.dtype([("weight", "f8"), ("slot", "u8")])
# An input enters the network as (observation - offset) / spread, and then through `squash` if it
# is squashed.
SCALING = np.dtype([("offset", "<f8"), ("spread", "<f8"), ("squashed", "?")])


class CompiledNetworks(NamedTuple):
    """This holds many networks, ready to run, in flat arrays. They share one input scaling."""

    units: np.ndarray
    unit_start: np.ndarray
    links: np.ndarray
    link_start: np.ndarray
    scaling: np.ndarray

    def take(self, indices: np.ndarray) -> "CompiledNetworks":
        return CompiledNetworks(
            *take_spans(self.units, self.unit_start, indices),
            *take_spans(self.links, self.link_start, indices),
            self.scaling,
        )


def unscaled(inputs: int) -> np.ndarray:
    return np.array([(0.0, 1.0, False)] * inputs, SCALING)


@lean_kernel
def squash(value: float) -> float:
    """Return sign(x) * log(1 + |x|), which is about x near zero and tames large values."""
    return math.copysign(math.log(1.0 + abs(value)), value)


def observations_of(inputs: np.ndarray, scaling: np.ndarray) -> np.ndarray:
    """Convert scaled inputs back to observations. The last axis has an entry for each input."""
    inputs = inputs.copy()
    squashed = inputs[..., scaling["squashed"]]
    inputs[..., scaling["squashed"]] = np.sign(squashed) * np.expm1(np.abs(squashed))
    return inputs * scaling["spread"] + scaling["offset"]


@kernel
def compile_networks(graphs: Graphs, scaling: np.ndarray) -> CompiledNetworks:
    units = np.zeros(len(graphs.nodes), UNIT)
    links = np.zeros(len(graphs.connections), LINK)
    for index in range(len(graphs.node_start) - 1):
        nodes = span(graphs.nodes, graphs.node_start, index)
        connections = span(graphs.connections, graphs.connection_start, index)
        its_units = span(units, graphs.node_start, index)
        its_links = span(links, graphs.connection_start, index)
        _link(nodes, connections, len(scaling), its_units, its_links)
        _sort_topologically(its_units, its_links, len(scaling) + 1)
    return CompiledNetworks(units, graphs.node_start, links, graphs.connection_start, scaling)


@lean_kernel
def _link(
    nodes: np.ndarray, connections: np.ndarray, inputs: int, units: np.ndarray, links: np.ndarray
) -> None:
    """Fill in a unit for each node, and group the enabled connections by target as its links."""
    for connection in connections:
        units[node_index(nodes, connection.target)].end += connection.enabled
    first = 0
    for index, unit in enumerate(units):
        count = int(unit.end)
        unit.bias, unit.activation = nodes[index].bias, nodes[index].activation
        unit.slot = inputs + 1 + index
        unit.first = first
        unit.end = first
        first += count
    for connection in connections:
        if connection.enabled:
            unit = units[node_index(nodes, connection.target)]
            links[unit.end].weight = connection.weight
            links[unit.end].slot = _source_slot(nodes, connection, inputs)
            unit.end += 1


@lean_kernel
def _source_slot(nodes: np.ndarray, connection: np.record, inputs: int) -> int:
    if connection.source == BIAS_INPUT:
        return inputs
    if connection.source < inputs:
        return connection.source
    return inputs + 1 + node_index(nodes, connection.source) + connection.recurrent * len(nodes)


@kernel
def _sort_topologically(units: np.ndarray, links: np.ndarray, first_slot: int) -> None:
    """Sort nodes so that each follows those that feed it. Only recurrent links may form cycles."""
    known = np.ones(first_slot + 2 * len(units), np.bool_)
    for unit in units:
        known[unit.slot] = False
    by_key = units.copy()
    placed = 0
    for _ in range(len(units)):
        for unit in by_key:
            if not known[unit.slot] and _is_ready(unit, links, known):
                known[unit.slot] = True
                units[placed] = unit
                placed += 1
        if placed == len(units):
            return


@lean_kernel
def _is_ready(unit: np.record, links: np.ndarray, known: np.ndarray) -> bool:
    for index in range(unit.first, unit.end):  # noqa: SIM110 - numba has no generators
        if not known[links[index].slot]:
            return False
    return True

"""This module runs the forward pass of up to eight networks at once, one in each SIMD lane.

They must be wired alike, and may differ in their weights: one genome in several episodes, or
members of a population with a fixed topology. Each lane adds in the order that `forward` does, so
the two give the same numbers to the last bit.
"""

from typing import Any, NamedTuple

import numpy as np

from neatlab.core.compiled import kernel, lean_kernel
from neatlab.network.activations import CLAMPED, IDENTITY, LARGEST_SUM, RELU, activate
from neatlab.network.compilation import CompiledNetworks, squash
from neatlab.network.graphs import span
from neatlab.network.lanes import LANES, if_above, load, repeat, store


class Bundle(NamedTuple):
    """A bundle holds networks of one topology. Its arrays have a column, or lane, per network."""

    units: np.ndarray
    links: np.ndarray
    scaling: np.ndarray
    is_recurrent: bool
    activations: np.ndarray  # each node's activation, in key order, so the outputs' come first
    observations: np.ndarray  # a row per input
    biases: np.ndarray  # a row per unit
    weights: np.ndarray  # a row per link
    values: np.ndarray  # a row per slot


@kernel
def new_bundle(compiled: CompiledNetworks, network: int) -> Bundle:
    """Return an empty bundle for networks with the topology of the network at index `network`."""
    units = span(compiled.units, compiled.unit_start, network)
    links = span(compiled.links, compiled.link_start, network)
    inputs = len(compiled.scaling)
    first_memory = inputs + 1 + len(units)
    is_recurrent = False
    for link in links:
        is_recurrent |= link.slot >= first_memory
    activations = np.zeros(len(units), np.int64)
    for unit in units:
        activations[unit.slot - inputs - 1] = unit.activation
    return Bundle(
        units,
        links,
        compiled.scaling,
        is_recurrent,
        activations,
        _table(inputs),
        _table(len(units)),
        _table(len(links)),
        _table(first_memory + len(units)),
    )


@kernel
def _table(rows: int) -> np.ndarray:
    return np.zeros((rows, LANES))


@lean_kernel
def fits(bundle: Bundle, compiled: CompiledNetworks, network: int) -> bool:
    """Return whether a network has the same topology and activations as the bundle."""
    first_unit, first_link = compiled.unit_start[network], compiled.link_start[network]
    if compiled.unit_start[network + 1] - first_unit != len(bundle.units):
        return False
    for index, unit in enumerate(bundle.units):
        other = compiled.units[first_unit + index]
        if other.slot != unit.slot or other.activation != unit.activation:
            return False
        if other.first != unit.first or other.end != unit.end:
            return False
        for link in range(unit.first, unit.end):
            if compiled.links[first_link + np.int64(link)].slot != bundle.links[link].slot:
                return False
    return True


@lean_kernel
def load_lane(bundle: Bundle, lane: int, compiled: CompiledNetworks, network: int) -> None:
    """Copy a network's weights into one lane of a bundle, and clear that lane's state."""
    first_unit, first_link = compiled.unit_start[network], compiled.link_start[network]
    for index, unit in enumerate(bundle.units):
        bundle.biases[index, lane] = compiled.units[first_unit + index].bias
        bundle.values[unit.slot, lane] = 0.0
        for link in range(unit.first, unit.end):
            bundle.weights[link, lane] = compiled.links[first_link + np.int64(link)].weight
    bundle.values[len(bundle.scaling), lane] = 1.0


@lean_kernel
def forward_bundle(bundle: Bundle, lanes: np.ndarray) -> None:
    """Run one forward pass on `bundle.observations`. Only the listed lanes get valid values."""
    units, links, values = bundle.units, bundle.links, bundle.values
    for index, scaling in enumerate(bundle.scaling):
        centred = load(bundle.observations, index) - repeat(scaling.offset)
        store(values, index, centred / repeat(scaling.spread))
        if scaling.squashed:
            for lane in lanes:
                values[index, lane] = squash(values[index, lane])
    if bundle.is_recurrent:
        for unit in units:
            store(values, unit.slot + len(units), load(values, unit.slot))
    for index, unit in enumerate(units):
        total = load(bundle.biases, index)
        for link in range(unit.first, unit.end):
            total = total + load(bundle.weights, link) * load(values, links[link].slot)
        if unit.activation in (IDENTITY, RELU, CLAMPED):  # these three only clamp
            bound = 1.0 if unit.activation == CLAMPED else LARGEST_SUM
            low, high = repeat(0.0 if unit.activation == RELU else -bound), repeat(bound)
            total = if_above(low, total, low, total)
            store(values, unit.slot, if_above(total, high, high, total))
        else:
            store(values, unit.slot, total)
            for lane in lanes:
                values[unit.slot, lane] = activate(unit.activation, values[unit.slot, lane])


@lean_kernel
def find_largest(bundle: Bundle, outputs: int, choices: np.ndarray) -> None:
    """Write the index of each lane's largest output to `choices[0]`. A tie goes to the first."""
    first = len(bundle.scaling) + 1
    largest = _nan_as_infinity(load(bundle.values, first))
    choice = repeat(0.0)
    for output in range(1, outputs):
        value = _nan_as_infinity(load(bundle.values, first + output))
        choice = if_above(value, largest, repeat(float(output)), choice)
        largest = if_above(value, largest, value, largest)
    store(choices, 0, choice)


@lean_kernel
def _nan_as_infinity(values: Any) -> Any:
    """Replace NaN with infinity, to match NumPy's argmax, which replays and exports use."""
    return if_above(repeat(np.inf), values, values, repeat(np.inf))

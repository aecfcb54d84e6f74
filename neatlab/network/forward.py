"""This module runs one network's forward pass, over the array of values `compilation` lays out."""

import numpy as np

from neatlab.core.compiled import kernel, lean_kernel
from neatlab.network.activations import activate, level
from neatlab.network.compilation import LINK, SCALING, UNIT, CompiledNetworks, squash


@kernel
def cleared_values(inputs: int, nodes: int) -> np.ndarray:
    """Return the array of node values for a network that has not yet taken a step."""
    values = np.zeros(inputs + 1 + 2 * nodes)
    values[inputs] = 1.0
    return values


@lean_kernel
def forward(
    units: np.ndarray,
    links: np.ndarray,
    scaling: np.ndarray,
    observation: np.ndarray,
    values: np.ndarray,
) -> None:
    """Run one forward pass on an observation, leaving every node's value in `values`."""
    for index in range(len(scaling)):
        values[index] = (observation[index] - scaling[index].offset) / scaling[index].spread
        if scaling[index].squashed:
            values[index] = squash(values[index])
    for unit in units:
        values[unit.slot + len(units)] = values[unit.slot]
    for unit in units:
        total = unit.bias
        for index in range(unit.first, unit.end):
            total += links[index].weight * values[links[index].slot]
        values[unit.slot] = activate(unit.activation, total)


@lean_kernel
def respond(
    units: np.ndarray,
    links: np.ndarray,
    scaling: np.ndarray,
    observation: np.ndarray,
    values: np.ndarray,
    levels: np.ndarray,
) -> None:
    """Run one forward pass, and fill `levels` with the outputs on the scale 0..1."""
    forward(units, links, scaling, observation, values)
    for unit in units:
        output = unit.slot - len(scaling) - 1
        if output < len(levels):
            levels[output] = level(unit.activation, values[unit.slot])


class Controller:
    """A controller runs one compiled network step by step, and holds its state between steps.

    After `step`, `outputs` holds the output nodes' values, and `levels` the same scaled to 0..1.
    """

    def __init__(self, compiled: CompiledNetworks, index: int, outputs: int) -> None:
        units = compiled.units[compiled.unit_start[index] : compiled.unit_start[index + 1]]
        links = compiled.links[compiled.link_start[index] : compiled.link_start[index + 1]]
        # Unpickled arrays have copies of their dtypes, which numba would compare at every step.
        self.wiring = units.view(UNIT), links.view(LINK), compiled.scaling.view(SCALING)
        self.inputs = len(compiled.scaling)
        first_node = self.inputs + 1
        self.slots = cleared_values(self.inputs, len(units))
        self.values = self.slots[: first_node + len(units)]
        self.outputs = self.slots[first_node : first_node + outputs]
        self.levels = np.zeros(outputs)

    def reset(self) -> None:
        self.slots[self.inputs + 1 :] = 0

    def step(self, observation: np.ndarray) -> None:
        """Run one forward pass on a flat float64 array with one number for each input."""
        if len(observation) != self.inputs:
            raise ValueError(f"expected {self.inputs} inputs, but got {len(observation)}")
        respond(*self.wiring, observation, self.slots, self.levels)

"""This module runs a network's forward pass over all rows of a table, in one compiled call.

A network without memory is computed node by node for a block of rows, in loops that the processor
vectorises. Its sums are those of `forward`. Its sigmoids and tanh differ in the last bit or two.
"""

import math

import numpy as np

from neatlab.core.compiled import kernel, lean_kernel
from neatlab.network.activations import SIGMOID, STEEP_SIGMOID, STEEP_TANH, TANH, activate, within
from neatlab.network.compilation import squash
from neatlab.network.forward import forward

BLOCK = 512  # rows; a small network's values for so many stay in the fastest cache
_ROUNDER = 1.5 * 2.0**52  # adding it rounds to a whole number, and leaves that in the low bits
_LN2_HIGH = float.fromhex("0x1.62e42fee00000p-1")  # so short that its multiples are exact
_LN2_LOW = 1.9082149292705877e-10  # the rest of ln 2
_SERIES = tuple(1 / math.factorial(power) for power in range(13, -1, -1))


@kernel
def forward_rows(
    units: np.ndarray,
    links: np.ndarray,
    scaling: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    outputs: int,
) -> np.ndarray:
    """Run a forward pass on each row of a (rows, inputs) array in turn. Return (rows, outputs).

    Afterwards `values` holds the nodes' values for the last row.
    """
    results = np.empty((len(rows), outputs))
    first_output = len(scaling) + 1
    is_needed = _needed_slots(units, links, len(values), first_output, outputs)
    if is_needed[first_output + len(units) :].any():  # the network is recurrent
        for row in range(len(rows)):
            forward(units, links, scaling, rows[row], values)
            for output in range(outputs):
                results[row, output] = values[first_output + output]
        return results

    block = np.empty((first_output + len(units), BLOCK))
    for first in range(0, len(rows), BLOCK):
        count = min(BLOCK, len(rows) - first)
        _take_inputs(scaling, is_needed, rows[first : first + count], block)
        for unit in units:
            if is_needed[unit.slot]:
                _compute_unit(unit, links, block, count)
        for output in range(outputs):
            computed, column = block[first_output + output], results[first:, output]
            for row in range(count):
                column[row] = computed[row]
    if len(rows):
        forward(units, links, scaling, rows[-1], values)
    return results


@kernel
def _needed_slots(
    units: np.ndarray, links: np.ndarray, slots: int, first_output: int, outputs: int
) -> np.ndarray:
    """Return a boolean for each of a network's values: whether an output depends on it."""
    is_needed = np.zeros(slots, np.bool_)
    is_needed[first_output : first_output + outputs] = True
    for unit in units[::-1]:
        if is_needed[unit.slot]:
            for index in range(unit.first, unit.end):
                is_needed[links[index].slot] = True
    return is_needed


@lean_kernel
def _take_inputs(
    scaling: np.ndarray, is_needed: np.ndarray, rows: np.ndarray, block: np.ndarray
) -> None:
    """Fill a block's first rows with the scaled inputs and the constant 1."""
    for slot in range(len(scaling)):
        if is_needed[slot]:
            offset, spread = scaling[slot].offset, scaling[slot].spread
            own = block[slot]
            for row in range(len(rows)):
                own[row] = rows[row, slot]
            if offset != 0.0 or spread != 1.0:
                for row in range(len(rows)):
                    own[row] = (own[row] - offset) / spread
            if scaling[slot].squashed:
                for row in range(len(rows)):
                    own[row] = squash(own[row])
    if is_needed[len(scaling)]:
        block[len(scaling)] = 1.0


@lean_kernel
def _compute_unit(unit: np.record, links: np.ndarray, block: np.ndarray, count: int) -> None:
    own = block[unit.slot]
    bias, activation = unit.bias, unit.activation
    for row in range(count):
        own[row] = bias
    for index in range(unit.first, unit.end):
        weight, source = links[index].weight, block[links[index].slot]
        for row in range(count):
            own[row] += weight * source[row]
    if activation in (SIGMOID, STEEP_SIGMOID):
        slope, bound = (4.9, 700.0) if activation == SIGMOID else (5.0, 60.0)
        for row in range(count):
            own[row] = 1.0 / (1.0 + _exp(within(-slope * own[row], bound)))
    elif activation in (TANH, STEEP_TANH):
        slope = 1.0 if activation == TANH else 2.5
        for row in range(count):
            own[row] = 1.0 - 2.0 / (1.0 + _exp(within(2.0 * slope * own[row], 700.0)))
    else:
        for row in range(count):
            own[row] = activate(activation, own[row])


@lean_kernel
def _exp(power: float) -> float:
    """Return e to a power within ±700. Unlike a call of math.exp, this can be vectorised."""
    rounded = np.float64(power * (1 / math.log(2.0)) + _ROUNDER)
    twos = rounded - _ROUNDER
    rest = power - twos * _LN2_HIGH - twos * _LN2_LOW
    total = 0.0
    for coefficient in _SERIES:
        total = total * rest + coefficient
    scale: np.int64 = np.int64((rounded.view(np.int64) + 1023) << 52)
    return total * scale.view(np.float64)

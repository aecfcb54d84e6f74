"""The activation functions. Files store a node's activation by its place in this list.

The last six are neat-python's, which steepens the usual ones.
"""

import math
from typing import Literal, get_args

from neatlab.compiled import kernel, lean_kernel

# fmt: off
Activation = Literal[
    "sigmoid", "tanh", "relu", "identity", "sine", "gauss",
    "clamped", "abs", "steep_sigmoid", "steep_tanh", "steep_sine", "steep_gauss",
]
ACTIVATIONS: tuple[str, ...] = get_args(Activation)
(
    SIGMOID, TANH, RELU, IDENTITY, SINE, GAUSS,
    CLAMPED, ABS, STEEP_SIGMOID, STEEP_TANH, STEEP_SINE, STEEP_GAUSS,
) = range(len(ACTIVATIONS))
# fmt: on
CENTRED = TANH, IDENTITY, SINE, CLAMPED, STEEP_TANH, STEEP_SINE  # their values lie around 0
LARGEST_SUM = 1e6  # keeps a loop of unbounded nodes finite


@lean_kernel
def activate(activation: int, total: float) -> float:
    total = within(total, LARGEST_SUM)
    if activation == IDENTITY:
        return total
    if activation == SIGMOID:
        return 1.0 / (1.0 + math.exp(min(-4.9 * total, 700.0)))
    if activation == TANH:
        return math.tanh(total)
    if activation == RELU:
        return max(total, 0.0)
    if activation == SINE:
        return math.sin(total)
    if activation == GAUSS:
        return math.exp(-total * total)
    if activation == STEEP_SIGMOID:
        return 1.0 / (1.0 + math.exp(-within(5.0 * total, 60.0)))
    if activation == STEEP_TANH:
        return math.tanh(2.5 * total)
    if activation == CLAMPED:
        return within(total, 1.0)
    if activation == ABS:
        return abs(total)
    if activation == STEEP_SINE:
        return math.sin(within(5.0 * total, 60.0))
    return math.exp(-5.0 * within(total, 3.4) ** 2)


@lean_kernel
def within(value: float, bound: float) -> float:
    return min(max(value, -bound), bound)


@kernel
def level(activation: int, value: float) -> float:
    """An output on the scale 0..1: centred activations map there from -1..1. NaN gives 0."""
    if activation in CENTRED:
        value = (value + 1.0) / 2.0
    return min(value, 1.0) if value > 0.0 else 0.0

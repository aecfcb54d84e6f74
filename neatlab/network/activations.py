"""The activation functions. Files store a node's activation by its place in this list."""

import math
from typing import Literal, get_args

from neatlab.compiled import kernel, lean_kernel

Activation = Literal["sigmoid", "tanh", "relu", "identity", "sine", "gauss"]
ACTIVATIONS: tuple[str, ...] = get_args(Activation)
SIGMOID, TANH, RELU, IDENTITY, SINE, GAUSS = range(len(ACTIVATIONS))
LARGEST_SUM = 1e6  # keeps a loop of unbounded nodes finite


@lean_kernel
def activate(activation: int, total: float) -> float:
    total = min(max(total, -LARGEST_SUM), LARGEST_SUM)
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
    return math.exp(-total * total)


@kernel
def level(activation: int, value: float) -> float:
    """An output on the scale 0..1: centred activations map there from -1..1. NaN gives 0."""
    if activation in (TANH, IDENTITY, SINE):
        value = (value + 1.0) / 2.0
    return min(value, 1.0) if value > 0.0 else 0.0

"""These are the activation functions. Files store a node's activation by its index in this list.

The settings offer the first twelve, of which six are neat-python's. The others are the rest of
neat-python's, for its scripts and networks. As in neat-python, they take a sum of any size.
"""

import math
from typing import Literal, get_args

from neatlab.core.compiled import kernel, lean_kernel

# fmt: off
Activation = Literal[
    "sigmoid", "tanh", "relu", "identity", "sine", "gauss",
    "clamped", "abs", "steep_sigmoid", "steep_tanh", "steep_sine", "steep_gauss",
]
UncutActivation = Literal[
    "uncut_identity", "uncut_relu", "uncut_abs",
    "elu", "lelu", "selu", "softplus", "inv", "log", "exp", "hat", "square", "cube",
]
ACTIVATIONS: tuple[str, ...] = get_args(Activation) + get_args(UncutActivation)
(
    SIGMOID, TANH, RELU, IDENTITY, SINE, GAUSS,
    CLAMPED, ABS, STEEP_SIGMOID, STEEP_TANH, STEEP_SINE, STEEP_GAUSS,
    UNCUT_IDENTITY, UNCUT_RELU, UNCUT_ABS,
    ELU, LELU, SELU, SOFTPLUS, INV, LOG, EXP, HAT, SQUARE, CUBE,
) = range(len(ACTIVATIONS))
# fmt: on
# These activations give values around 0.
CENTRED = TANH, IDENTITY, SINE, CLAMPED, STEEP_TANH, STEEP_SINE, UNCUT_IDENTITY
LARGEST_SUM = 1e6  # keeps a loop of unbounded nodes finite
LEAK = 0.005  # the slope of lelu below 0
SELU_SCALE, SELU_ALPHA = 1.0507009873554805, 1.6732632423543772
SMALLEST_LOGGED = 1e-7


@lean_kernel
def activate(activation: int, total: float) -> float:
    if activation >= UNCUT_IDENTITY:
        return _activate_uncut(activation, total)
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


@kernel
def _activate_uncut(activation: int, total: float) -> float:
    """Apply an activation that takes an unclamped sum. It is not inlined, to save compile time."""
    if activation == UNCUT_IDENTITY:
        return total
    if activation == UNCUT_RELU:
        return total if total > 0.0 else 0.0
    if activation == UNCUT_ABS:
        return abs(total)
    if activation == ELU:
        return total if total > 0.0 else math.exp(total) - 1.0
    if activation == LELU:
        return total if total > 0.0 else LEAK * total
    if activation == SELU:
        return SELU_SCALE * (total if total > 0.0 else SELU_ALPHA * (math.exp(total) - 1.0))
    if activation == SOFTPLUS:
        return 0.2 * math.log(1.0 + math.exp(within(5.0 * total, 60.0)))
    if activation == INV:
        return 1.0 / total if total else 0.0
    if activation == LOG:
        return math.log(max(total, SMALLEST_LOGGED))
    if activation == EXP:
        return math.exp(within(total, 60.0))
    if activation == HAT:
        return max(1.0 - abs(total), 0.0)
    return total * total if activation == SQUARE else total * total * total


@lean_kernel
def within(value: float, bound: float) -> float:
    return min(max(value, -bound), bound)


@kernel
def level(activation: int, value: float) -> float:
    """Map an output to 0..1, from -1..1 if its activation is centred on 0. NaN gives 0."""
    if activation in CENTRED:
        value = (value + 1.0) / 2.0
    return min(value, 1.0) if value > 0.0 else 0.0

"""The learner's two kinds of network, with their gradients, for a batch of rows at a time.

Each keeps its weights in one flat array. The last column of its inputs is always 1, and so stands
for the first biases. The kernels work in the precision of their arguments.
"""

from typing import NamedTuple

import numpy as np

from neatlab.core.compiled import kernel, lean_kernel


class Actor(NamedTuple):
    """Inputs reach the outputs directly, and through one layer of tanh nodes."""

    direct: np.ndarray  # (inputs + 1, outputs)
    inward: np.ndarray  # (inputs + 1, hidden)
    outward: np.ndarray  # (hidden, outputs)


class Critic(NamedTuple):
    """Two layers of ReLU units lead from a state and an action's amounts to the heads."""

    first: np.ndarray  # (inputs + amounts + 1, width)
    second: np.ndarray  # (width, width)
    second_biases: np.ndarray  # (1, width)
    heads: np.ndarray  # (width, heads)
    head_biases: np.ndarray  # (1, heads)


def actor_shapes(inputs: int, hidden: int, outputs: int) -> list[tuple[int, int]]:
    return [(inputs + 1, outputs), (inputs + 1, hidden), (hidden, outputs)]


def critic_shapes(inputs: int, width: int, heads: int) -> list[tuple[int, int]]:
    return [(inputs + 1, width), (width, width), (1, width), (width, heads), (1, heads)]


def views(weights: np.ndarray, shapes: list[tuple[int, int]]) -> list[np.ndarray]:
    """Return the matrices of these shapes, which share their memory with the flat weights."""
    ends = np.cumsum([rows * columns for rows, columns in shapes])
    return [
        part.reshape(shape) for part, shape in zip(np.split(weights, ends), shapes, strict=False)
    ]


@kernel
def actor_forward(actor: Actor, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the hidden nodes' values, and the outputs' sums before their own tanh."""
    hidden = states @ actor.inward
    apply_tanh(hidden)
    sums = states @ actor.direct
    _add(sums, hidden @ actor.outward)
    return hidden, sums


@kernel
def actor_backward(
    actor: Actor, states: np.ndarray, hidden: np.ndarray, slopes: np.ndarray, gradient: Actor
) -> None:
    """Fill in a loss's `gradient`, from its `slopes` along the outputs' sums."""
    np.dot(states.T, slopes, gradient.direct)
    np.dot(hidden.T, slopes, gradient.outward)
    inner = slopes @ actor.outward.T
    flat, values = inner.reshape(-1), hidden.reshape(-1)
    for index in range(len(flat)):
        flat[index] -= flat[index] * values[index] * values[index]
    np.dot(states.T, inner, gradient.inward)


@kernel
def critic_forward(critic: Critic, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the values of the two layers, and those of the heads."""
    first = rows @ critic.first
    _rectify(first)
    second = first @ critic.second
    _add_to_rows(second, critic.second_biases)
    _rectify(second)
    heads = second @ critic.heads
    _add_to_rows(heads, critic.head_biases)
    return first, second, heads


@kernel
def critic_slopes(
    critic: Critic, first: np.ndarray, second: np.ndarray, slopes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Carry a loss's `slopes` along the heads back to the sums of the first and second layer."""
    along_second = slopes @ critic.heads.T
    _keep_where_active(along_second, second)
    along_first = along_second @ critic.second.T
    _keep_where_active(along_first, first)
    return along_first, along_second


@kernel
def critic_backward(
    critic: Critic,
    rows: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    slopes: np.ndarray,
    gradient: Critic,
) -> None:
    """Fill in a loss's `gradient`, from its `slopes` along the heads."""
    along_first, along_second = critic_slopes(critic, first, second, slopes)
    np.dot(rows.T, along_first, gradient.first)
    np.dot(first.T, along_second, gradient.second)
    _sum_rows(along_second, gradient.second_biases)
    np.dot(second.T, slopes, gradient.heads)
    _sum_rows(slopes, gradient.head_biases)


@kernel
def apply_tanh(table: np.ndarray) -> None:
    """Use a Padé approximation, which is within 0.0001 and which the processor can vectorise."""
    flat = table.reshape(-1)
    number = np.float32
    for index in range(len(flat)):
        x = min(max(flat[index], number(-4.97)), number(4.97))
        square = x * x
        above = number(135135) + square * (number(17325) + square * (number(378) + square))
        below = number(135135) + square * (
            number(62370) + square * (number(3150) + square * number(28))
        )
        flat[index] = x * above / below


@kernel
def _rectify(table: np.ndarray) -> None:
    flat = table.reshape(-1)
    for index in range(len(flat)):
        flat[index] = flat[index] if flat[index] > 0 else np.float32(0)


@kernel
def _keep_where_active(slopes: np.ndarray, values: np.ndarray) -> None:
    flat, active = slopes.reshape(-1), values.reshape(-1)
    for index in range(len(flat)):
        flat[index] = flat[index] if active[index] > 0 else np.float32(0)


@kernel
def _add(table: np.ndarray, other: np.ndarray) -> None:
    flat, added = table.reshape(-1), other.reshape(-1)
    for index in range(len(flat)):
        flat[index] += added[index]


@lean_kernel
def _add_to_rows(table: np.ndarray, biases: np.ndarray) -> None:
    for row in range(len(table)):
        for column in range(table.shape[1]):
            table[row, column] += biases[0, column]


@lean_kernel
def _sum_rows(table: np.ndarray, sums: np.ndarray) -> None:
    for column in range(table.shape[1]):
        sums[0, column] = 0
    for row in range(len(table)):
        for column in range(table.shape[1]):
            sums[0, column] += table[row, column]

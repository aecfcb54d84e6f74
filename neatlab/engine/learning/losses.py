"""What the critic and the actor minimise, and the gradients of that."""

from typing import NamedTuple

import numpy as np

from neatlab.core.compiled import kernel
from neatlab.engine.learning.actions import Actions, choose_largest, soften
from neatlab.engine.learning.dense import (
    Actor,
    Critic,
    actor_backward,
    actor_forward,
    apply_tanh,
    critic_backward,
    critic_forward,
    critic_slopes,
)

PENALTY = 0.001  # on the squares of the actor's sums, so that its outputs do not saturate


class Batch(NamedTuple):
    """A row for each of some steps. States are scaled, and have a last column of ones."""

    states: np.ndarray
    actions: np.ndarray
    returns: np.ndarray  # the discounted rewards of this step and the next few
    discounts: np.ndarray  # of the state after those, or 0 if the episode ended before it
    next_states: np.ndarray
    bans: np.ndarray  # for each output, 0 if it is legal and else a large negative number
    next_bans: np.ndarray


@kernel
def target_values(
    actor: Actor, critics: tuple[Critic, Critic], batch: Batch, noise: np.ndarray, kinds: Actions
) -> np.ndarray:
    """Return what the critic should say of each step: its return, and the value of what follows.

    That value is the lower of the two critics', for the actor's next action with some `noise`.
    """
    _, sums = actor_forward(actor, batch.next_states)
    actions = sums.copy()
    apply_tanh(actions)
    for row in range(len(actions)):
        for output in range(actions.shape[1]):
            actions[row, output] = min(max(actions[row, output] + noise[row, output], -1), 1)
            sums[row, output] += batch.next_bans[row, output]
    choose_largest(sums, kinds.choices, actions)
    rows = critic_rows(batch.next_states, actions, kinds)
    one = values_of(critic_forward(critics[0], rows)[2], actions, kinds)
    other = values_of(critic_forward(critics[1], rows)[2], actions, kinds)
    for row in range(len(one)):
        one[row] = batch.returns[row] + batch.discounts[row] * min(one[row], other[row])
    return one


@kernel
def critic_gradient(
    critic: Critic, batch: Batch, targets: np.ndarray, kinds: Actions, gradient: Critic
) -> None:
    """Fill in the gradient of half the mean squared error of the critic's values."""
    rows = critic_rows(batch.states, batch.actions, kinds)
    first, second, heads = critic_forward(critic, rows)
    errors = values_of(heads, batch.actions, kinds)
    for row in range(len(errors)):
        errors[row] = (errors[row] - targets[row]) / len(errors)
    slopes = _along_heads(errors, batch.actions, kinds, heads)
    critic_backward(critic, rows, first, second, slopes, gradient)


@kernel
def actor_gradient(
    actor: Actor, critic: Critic, batch: Batch, kinds: Actions, gradient: Actor
) -> None:
    """Fill in the gradient of the actor's loss.

    Its amounts climb the critic's value. Each of its choices learns, by cross-entropy, the option
    that the critic values most. A small penalty keeps its sums near zero.
    """
    hidden, sums = actor_forward(actor, batch.states)
    actions = sums.copy()
    apply_tanh(actions)
    soften(sums + batch.bans, kinds.choices, actions)
    first, second, heads = critic_forward(critic, critic_rows(batch.states, actions, kinds))
    slopes = np.zeros_like(sums)
    if len(kinds.choices):
        choose_largest(heads[:, 1:] + batch.bans, kinds.choices, slopes)
        for row in range(len(slopes)):
            for output in range(slopes.shape[1]):
                slopes[row, output] = actions[row, output] - slopes[row, output]
    if len(kinds.amounts):
        upward = _along_heads(np.ones(len(heads), heads.dtype), actions, kinds, heads)
        weights = critic.first[: len(kinds.amounts)]
        along_amounts = critic_slopes(critic, first, second, upward)[0] @ weights.T
        for row in range(len(slopes)):
            for place, output in enumerate(kinds.amounts):
                slopes[row, output] = (actions[row, output] ** 2 - 1) * along_amounts[row, place]
    for row in range(len(slopes)):
        for output in range(slopes.shape[1]):
            slopes[row, output] = (slopes[row, output] + PENALTY * sums[row, output]) / len(slopes)
    actor_backward(actor, batch.states, hidden, slopes, gradient)


@kernel
def critic_rows(states: np.ndarray, actions: np.ndarray, kinds: Actions) -> np.ndarray:
    """Return the critic's inputs: each action's amounts, and then its state."""
    count = len(kinds.amounts)
    rows = np.empty((len(states), count + states.shape[1]), states.dtype)
    for row in range(len(rows)):
        for place in range(count):
            rows[row, place] = actions[row, kinds.amounts[place]]
        for column in range(states.shape[1]):
            rows[row, count + column] = states[row, column]
    return rows


@kernel
def values_of(heads: np.ndarray, actions: np.ndarray, kinds: Actions) -> np.ndarray:
    """Return each action's value: the first head, plus each option's head times its chance."""
    values = np.empty(len(heads), heads.dtype)
    for row in range(len(heads)):
        values[row] = heads[row, 0]
        for choice in range(len(kinds.choices)):
            for option in range(kinds.choices[choice, 0], kinds.choices[choice, 1]):
                values[row] += heads[row, 1 + option] * actions[row, option]
    return values


@kernel
def _along_heads(
    along_values: np.ndarray, actions: np.ndarray, kinds: Actions, heads: np.ndarray
) -> np.ndarray:
    """Turn a loss's slopes along `values_of` into its slopes along the heads."""
    slopes = np.zeros_like(heads)
    for row in range(len(heads)):
        slopes[row, 0] = along_values[row]
        for choice in range(len(kinds.choices)):
            for option in range(kinds.choices[choice, 0], kinds.choices[choice, 1]):
                slopes[row, 1 + option] = along_values[row] * actions[row, option]
    return slopes

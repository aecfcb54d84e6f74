"""The replay buffer: the newest steps that any genome has played, in a bounded amount of memory."""

import numpy as np

from neatlab.core.compiled import kernel
from neatlab.engine.learning.actions import Actions, choose_largest
from neatlab.engine.learning.losses import Batch
from neatlab.network.compilation import squash
from neatlab.tasks.task import Spec, Trajectory

MOST_STEPS = 250_000
MOST_BYTES = 100_000_000
DISCOUNT = 0.99  # so the critics look about a hundred steps ahead, unless they look further
RETURN_STEPS = 3  # a step's return sums so many rewards before the critic takes over
LARGEST = 1e12  # numbers are cut here, so that single precision can hold their squares
BANNED = -1e9


def capacity_for(spec: Spec) -> int:
    """Return how many steps of this task the buffer holds."""
    return min(MOST_STEPS, MOST_BYTES // (4 * _row_width(spec)))


def _row_width(spec: Spec) -> int:
    return 2 * len(spec.inputs) + 3 * len(spec.outputs) + 2


class ReplayBuffer:
    """A ring of rows. Each has a step's state, action and bans, its return and discount, and the
    next state with its bans."""

    def __init__(self, spec: Spec, discount: float = DISCOUNT) -> None:
        self._kinds = Actions.of(spec.action_space)
        self._discount = discount
        self.capacity = capacity_for(spec)
        # It takes memory only as it fills.
        self.rows = np.empty((self.capacity, _row_width(spec)), np.float32)
        self._added = 0

    def __len__(self) -> int:
        return min(self._added, self.capacity)

    def add(self, trajectory: Trajectory) -> None:
        rows = self._rows_of(trajectory)[-self.capacity :]
        self.rows[(self._added + np.arange(len(rows))) % self.capacity] = rows
        self._added += len(rows)

    def draw(self, shape: tuple[int, int], rng: np.random.Generator) -> np.ndarray:
        """Return random places among the rows. They go by age, so a refilled ring draws alike."""
        return (self._added - 1 - rng.integers(len(self), size=shape)) % self.capacity

    def _rows_of(self, trajectory: Trajectory) -> np.ndarray:
        """A cut episode is not an ending: its last state only gives the value of what follows."""
        states, rewards = bounded(trajectory.inputs), bounded(trajectory.rewards)
        steps = len(rewards) - (not trajectory.is_terminal)
        actions = 2 * trajectory.levels - 1
        choose_largest(trajectory.outputs, self._kinds.choices, actions)
        bans = np.where(trajectory.outputs == -np.inf, BANNED, 0)
        now = np.arange(steps)
        later = np.minimum(now + RETURN_STEPS, steps)
        padded = np.concatenate([rewards[:steps], np.zeros(RETURN_STEPS)])
        returns = sum(
            self._discount**lag * padded[lag : lag + steps] for lag in range(RETURN_STEPS)
        )
        discounts = self._discount ** (later - now) * (later < len(rewards))
        later = np.minimum(later, len(rewards) - 1)
        columns = states[:steps], actions[:steps], bans[:steps], returns, discounts
        return np.column_stack([*columns, states[later], bans[later]])


def bounded(numbers: np.ndarray) -> np.ndarray:
    return np.nan_to_num(numbers).clip(-LARGEST, LARGEST)


@kernel
def empty_batch(size: int, inputs: int, outputs: int) -> Batch:
    return Batch(
        np.ones((size, inputs + 1), np.float32),
        np.empty((size, outputs), np.float32),
        np.empty(size, np.float32),
        np.empty(size, np.float32),
        np.ones((size, inputs + 1), np.float32),
        np.empty((size, outputs), np.float32),
        np.empty((size, outputs), np.float32),
    )


@kernel
def fill_batch(
    batch: Batch,
    rows: np.ndarray,
    places: np.ndarray,
    scaling: np.ndarray,
    reward_scale: float,
    foresight: float,
) -> None:
    """Copy these rows of a buffer into the batch, with the states scaled as a genome sees them.

    The discounts are those for looking `foresight` times as far ahead as the buffer's own.
    """
    inputs, outputs = len(scaling), batch.actions.shape[1]
    later = inputs + 2 * outputs + 2
    for index, place in enumerate(places):
        for column in range(inputs):
            batch.states[index, column] = rows[place, column]
            batch.next_states[index, column] = rows[place, later + column]
        for column in range(outputs):
            batch.actions[index, column] = rows[place, inputs + column]
            batch.bans[index, column] = rows[place, inputs + outputs + column]
            batch.next_bans[index, column] = rows[place, later + inputs + column]
        batch.returns[index] = rows[place, later - 2] * reward_scale
        batch.discounts[index] = rows[place, later - 1] ** np.float32(1 / foresight)
    _scale(batch.states, scaling)
    _scale(batch.next_states, scaling)


@kernel
def _scale(states: np.ndarray, scaling: np.ndarray) -> None:
    for column, own in enumerate(scaling):
        offset, factor = own.offset, 1 / own.spread
        for row in range(len(states)):
            states[row, column] = (states[row, column] - offset) * factor
        if own.squashed:
            for row in range(len(states)):
                states[row, column] = squash(states[row, column])

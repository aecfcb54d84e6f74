"""The replay buffer: the newest steps that any genome has played, in a bounded amount of memory."""

from typing import NamedTuple

import numpy as np

from neatlab.core.compiled import kernel
from neatlab.engine.learning.actions import Actions, choose_largest
from neatlab.engine.learning.losses import Batch
from neatlab.network.compilation import squash
from neatlab.tasks.task import Spec, Trajectory

MOST_STEPS = 250_000
MOST_BYTES = 100_000_000
LARGEST = 1e12  # numbers are cut here, so that single precision can hold their squares
BANNED = -1e9
RECENCY = 2  # a drawn step's age is a random share of the buffer, raised to this power
# A row ends with its reward, how many rows of its episode follow, and whether that episode ended.
REWARD, FOLLOWING, ENDS = -3, -2, -1


class Returns(NamedTuple):
    """A step's return sums the rewards of at most so many `steps`, and a critic adds the rest."""

    scale: float
    discount: float
    steps: int


def capacity_for(spec: Spec) -> int:
    """Return how many steps of this task the buffer holds."""
    return min(MOST_STEPS, MOST_BYTES // (4 * _row_width(spec)))


def _row_width(spec: Spec) -> int:
    return len(spec.inputs) + 2 * len(spec.outputs) + 3


class ReplayBuffer:
    """A ring with a row for each step, in the order of play.

    A row has the state, the action and its bans, and then the three columns named above.
    """

    def __init__(self, spec: Spec) -> None:
        self._kinds = Actions.of(spec.action_space)
        self.capacity = capacity_for(spec)
        # It takes memory only as it fills.
        self.rows = np.empty((self.capacity, _row_width(spec)), np.float32)
        self._added = 0
        self._added_at_ending = 0

    def __len__(self) -> int:
        return min(self._added, self.capacity)

    @property
    def has_endings(self) -> bool:
        """Some episode in the buffer came to an end, and was not just cut."""
        return self._added - self._added_at_ending < len(self)

    def add(self, trajectory: Trajectory) -> None:
        steps = len(trajectory.rewards)
        actions = 2 * trajectory.levels - 1
        choose_largest(trajectory.outputs, self._kinds.choices, actions)
        columns = (
            bounded(trajectory.inputs),
            actions,
            np.where(trajectory.outputs == -np.inf, BANNED, 0),
            bounded(trajectory.rewards),
            np.arange(steps)[::-1],
            np.full(steps, trajectory.is_terminal),
        )
        rows = np.column_stack(columns)[-self.capacity :]
        self.rows[(self._added + np.arange(len(rows))) % self.capacity] = rows
        self._added += len(rows)
        if trajectory.is_terminal:
            self._added_at_ending = self._added

    def draw(self, shape: tuple[int, int], rng: np.random.Generator) -> np.ndarray:
        """Return random places among the rows, of which half are in the newest quarter.

        Old steps were played by worse networks, in states that the learner has left behind.
        """
        ages = (len(self) * rng.random(shape) ** RECENCY).astype(np.int64)
        return (self._added - 1 - ages) % self.capacity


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
    returns: Returns,
) -> None:
    """Copy these rows of a buffer into the batch, with the states scaled as a genome sees them.

    A cut episode is not an ending: its last state only gives the value of what follows.
    """
    inputs, outputs = len(scaling), batch.actions.shape[1]
    for index, place in enumerate(places):
        following = int(rows[place, FOLLOWING])
        steps = min(returns.steps, following + int(rows[place, ENDS]))
        later = (place + min(steps, following)) % len(rows)
        for column in range(inputs):
            batch.states[index, column] = rows[place, column]
            batch.next_states[index, column] = rows[later, column]
        for column in range(outputs):
            batch.actions[index, column] = rows[place, inputs + column]
            batch.bans[index, column] = rows[place, inputs + outputs + column]
            batch.next_bans[index, column] = rows[later, inputs + outputs + column]
        total, weight = 0.0, 1.0
        for lag in range(steps):
            total += weight * rows[(place + lag) % len(rows), REWARD]
            weight *= returns.discount
        batch.returns[index] = total * returns.scale
        batch.discounts[index] = weight if steps <= following else 0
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

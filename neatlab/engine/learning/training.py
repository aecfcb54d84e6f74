"""Trains the actor and its two critics on batches from the buffer, with Adam."""

import math
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from neatlab.core.compiled import kernel
from neatlab.engine.learning.actions import Actions
from neatlab.engine.learning.buffer import ReplayBuffer, Returns, empty_batch, fill_batch
from neatlab.engine.learning.dense import Actor, Critic, actor_shapes, critic_shapes, views
from neatlab.engine.learning.losses import actor_gradient, critic_gradient, target_values

if TYPE_CHECKING:
    from threadpoolctl import ThreadpoolController

CRITIC_WIDTH = 64
BATCH = 128
RATE = 0.001
FOLLOWING = 0.01  # in each update, a network's slow copy moves this share of the way to it
ACTOR_EVERY = 2  # updates
NEXT_ACTION_NOISE = 0.2
REWARD_SPREAD = 0.3  # rewards are scaled to about this standard deviation
CONSTANT_SHARE = 0.3
REWARD_MEMORY = 0.9  # in each generation, the sums of earlier rewards fade to this share
DISCOUNT = 0.99  # so the critics look about a hundred steps ahead, unless they look further
RETURN_STEPS = 3
MOST_FORESIGHT = 10
FORESIGHT_DOUBLES = 20_000  # the critics look at most twice as far after each so many updates
UPDATES_AT_ONCE = 256
# The rows of a network's table.
WEIGHTS, SLOW_COPY, MOMENTUM, VARIANCE = range(4)


class Sizes(NamedTuple):
    inputs: int
    hidden: int  # the actor's nodes
    kinds: Actions

    @property
    def actor(self) -> list[tuple[int, int]]:
        return actor_shapes(self.inputs, self.hidden, self.kinds.outputs)

    @property
    def critic(self) -> list[tuple[int, int]]:
        return critic_shapes(self.inputs + len(self.kinds.amounts), CRITIC_WIDTH, self.kinds.heads)


class Networks(NamedTuple):
    """All that the learner has learned. Each network is a table with the four rows named above."""

    actor: np.ndarray
    critics: np.ndarray  # two such tables
    updates: int = 0
    rewards: np.ndarray = np.zeros(3)  # the count, the sum and the sum of squares of recent ones
    reward_scale: float = 0.0  # 0 until rewards have varied

    @classmethod
    def first(cls, sizes: Sizes, rng: np.random.Generator) -> Self:
        """Return an actor whose outputs are zero, and critics that say about zero."""
        actor = np.zeros((4, sum(map(math.prod, sizes.actor))), np.float32)
        critics = np.zeros((2, 4, sum(map(math.prod, sizes.critic))), np.float32)
        layers = [Actor(*views(actor[WEIGHTS], sizes.actor)).inward]
        for table in critics:
            critic = Critic(*views(table[WEIGHTS], sizes.critic))
            layers += critic.first, critic.second
            critic.heads[:] = rng.normal(0, 0.01, critic.heads.shape)
        for layer in layers:
            layer[:] = rng.normal(0, 1 / math.sqrt(len(layer)), layer.shape)
        for table in (actor, *critics):
            table[SLOW_COPY] = table[WEIGHTS]
        return cls(actor, critics)

    @property
    def foresight(self) -> float:
        """The critics look so many times as far ahead as usual.

        Rewards that mostly cancel out, like a swimmer's strokes, show their worth only over
        about variance / mean² times as many steps. Steady rewards are better learned from near.
        """
        mean, variance = _mean_and_variance(self.rewards)
        most = 2 ** min(self.updates / FORESIGHT_DOUBLES, math.log2(MOST_FORESIGHT))
        return most if variance >= most * mean**2 else max(variance / mean**2, 1.0)

    def returns(self, has_endings: bool) -> Returns:
        """Return how the critics sum rewards.

        A sum of several steps carries the news of an ending or a late reward back sooner. It also
        holds the explorers' mistakes against the actor, so a task with neither takes single steps.
        """
        steps = RETURN_STEPS if has_endings else min(round(self.foresight), RETURN_STEPS)
        return Returns(self.reward_scale, DISCOUNT ** (1 / self.foresight), steps)

    def with_rewards(self, rewards: np.ndarray, sizes: Sizes) -> Self:
        """Shrink the rewards' scale if they have come to vary more, and the critics' values too."""
        sums = REWARD_MEMORY * self.rewards + [len(rewards), rewards.sum(), (rewards**2).sum()]
        mean, variance = _mean_and_variance(sums)
        # Where every step pays the same, only the episodes' lengths tell policies apart.
        spread = max(math.sqrt(variance), abs(mean) * CONSTANT_SHARE)
        scale = REWARD_SPREAD / spread if spread else 0.0
        if not self.reward_scale:
            return self._replace(rewards=sums, reward_scale=scale)
        if scale > self.reward_scale / 2:
            return self._replace(rewards=sums)
        critics = self.critics.copy()
        for weights in [table[row] for table in critics for row in (WEIGHTS, SLOW_COPY)]:
            for last in views(weights, sizes.critic)[-2:]:
                last *= scale / self.reward_scale
        return self._replace(critics=critics, rewards=sums, reward_scale=scale)

    def actor_numbers(self, sizes: Sizes) -> np.ndarray:
        """Return the actor's slow copy in the order of a genome's biases and weights."""
        direct, inward, outward = views(self.actor[SLOW_COPY], sizes.actor)
        from_inputs = np.hstack([direct, inward])
        return np.concatenate([from_inputs[-1], from_inputs[:-1].ravel(), outward.ravel()])


def _mean_and_variance(sums: np.ndarray) -> tuple[float, float]:
    """Return both from a count, a sum and a sum of squares."""
    mean, mean_square = (sums[1:] / max(sums[0], 1)).tolist()
    return mean, max(mean_square - mean**2, 0)


class _Trainee(NamedTuple):
    """A network's table and a flat gradient, with the matrices that share their memory."""

    table: np.ndarray
    flat_gradient: np.ndarray
    network: Any
    slow_copy: Any
    gradient: Any

    @classmethod
    def of(cls, table: np.ndarray, kind: Any, shapes: list[tuple[int, int]]) -> Self:
        gradient = np.zeros_like(table[WEIGHTS])
        flat = table[WEIGHTS], table[SLOW_COPY], gradient
        return cls(table, gradient, *(kind(*views(each, shapes)) for each in flat))


def trained(
    networks: Networks,
    sizes: Sizes,
    buffer: ReplayBuffer,
    scaling: np.ndarray,
    updates: int,
    rng: np.random.Generator,
) -> Networks:
    """Return the networks after so many updates, or as they were if those overflow."""
    after = networks._replace(actor=networks.actor.copy(), critics=networks.critics.copy())
    actor = _Trainee.of(after.actor, Actor, sizes.actor)
    critics = tuple(_Trainee.of(table, Critic, sizes.critic) for table in after.critics)
    # The last bits of a matrix product can depend on the number of threads.
    with _blas().limit(limits=1, user_api="blas"):
        for done in range(0, updates, UPDATES_AT_ONCE):
            count = min(UPDATES_AT_ONCE, updates - done)
            places = buffer.draw((count, BATCH), rng)
            noise = rng.normal(0, NEXT_ACTION_NOISE, (count + BATCH, sizes.kinds.outputs))
            noise = noise.clip(-0.5, 0.5).astype(np.float32)
            steps = buffer.rows, places, noise, scaling, networks.returns(buffer.has_endings)
            _update(actor, critics, sizes.kinds, networks.updates + done, *steps, RATE, FOLLOWING)
    is_sound = np.isfinite(after.actor).all() and np.isfinite(after.critics).all()
    return after._replace(updates=networks.updates + updates) if is_sound else networks


@cache
def _blas() -> "ThreadpoolController":
    """The kernels call SciPy's BLAS, which must be loaded before it can be controlled."""
    import scipy.linalg.cython_blas  # noqa: F401
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@kernel
def _update(
    actor: _Trainee,
    critics: tuple[_Trainee, ...],
    kinds: Actions,
    updates: int,
    rows: np.ndarray,
    places: np.ndarray,
    noise: np.ndarray,
    scaling: np.ndarray,
    returns: Returns,
    rate: float,
    following: float,
) -> None:
    """Make an update for each row of `places`. `updates` have been made before."""
    size = places.shape[1]
    batch = empty_batch(size, len(scaling), noise.shape[1])
    slow_critics = critics[0].slow_copy, critics[1].slow_copy
    for index in range(len(places)):
        updates += 1
        fill_batch(batch, rows, places[index], scaling, returns)
        targets = target_values(
            actor.slow_copy, slow_critics, batch, noise[index : index + size], kinds
        )
        for critic in critics:
            critic_gradient(critic.network, batch, targets, kinds, critic.gradient)
            adam_step(critic.table, critic.flat_gradient, updates, rate, following)
        if updates % ACTOR_EVERY == 0:
            actor_gradient(actor.network, critics[0].network, batch, kinds, actor.gradient)
            adam_step(
                actor.table,
                actor.flat_gradient,
                updates // ACTOR_EVERY,
                rate,
                ACTOR_EVERY * following,
            )


@kernel
def adam_step(
    table: np.ndarray, gradient: np.ndarray, step: int, rate: float, following: float
) -> None:
    """Take Adam's step number `step` down the gradient, and let the slow copy follow."""
    number = np.float32
    stride = number(rate * math.sqrt(1 - 0.999**step) / (1 - 0.9**step))
    tiny = number(1e-20)  # it keeps an idle weight's sums clear of the slow subnormal numbers
    weights, slow, momentum, variance = (
        table[WEIGHTS],
        table[SLOW_COPY],
        table[MOMENTUM],
        table[VARIANCE],
    )
    for index in range(len(gradient)):
        slope = gradient[index]
        momentum[index] = number(0.9) * momentum[index] + number(0.1) * slope + tiny
        variance[index] = number(0.999) * variance[index] + number(0.001) * slope * slope + tiny
    for index in range(len(gradient)):
        weights[index] -= stride * momentum[index] / (np.sqrt(variance[index]) + number(1e-8))
        slow[index] += number(following) * (weights[index] - slow[index])

"""The learner's gradients, against differences of plain losses, and its buffer."""

import math

import numpy as np
import pytest

from neatlab.algorithms.auto.genome import learner_genome
from neatlab.algorithms.strategy.family import with_numbers
from neatlab.engine.experiment import Experiment
from neatlab.engine.learning import buffer as buffers
from neatlab.engine.learning.actions import Actions
from neatlab.engine.learning.dense import Actor, Critic, actor_forward, views
from neatlab.engine.learning.losses import (
    PENALTY,
    Batch,
    actor_gradient,
    critic_gradient,
    target_values,
)
from neatlab.engine.learning.training import SLOW_COPY, Networks, Sizes, adam_step
from neatlab.network.compilation import unscaled
from neatlab.network.network import Network
from neatlab.tasks.task import Trajectory

BOX, CHOICE = {"kind": "box", "shape": [2]}, {"kind": "discrete", "n": 3}
SPACES = {"amounts": BOX, "choice": CHOICE, "mixed": {"parts": [CHOICE, BOX, CHOICE]}}
spaces = pytest.mark.parametrize("space", SPACES.values(), ids=SPACES)
ROWS = 6


class Problem:
    """Random networks and a random batch, in the single precision that training uses."""

    def __init__(self, space):
        rng = np.random.default_rng(0)
        self.kinds = kinds = Actions.of(space)
        self.sizes = sizes = Sizes(3, 4, kinds)

        def draw(*shape, spread=1.0):
            return rng.normal(0, spread, shape).astype(np.float32)

        self.actor = draw(sum(map(math.prod, sizes.actor)), spread=0.4)
        self.critics = draw(2, sum(map(math.prod, sizes.critic)), spread=0.2)
        bans = np.zeros((ROWS, kinds.outputs), np.float32)
        bans[::2, kinds.choices[:, 0]] = buffers.BANNED
        actions = self.taken(draw(ROWS, kinds.outputs)).astype(np.float32)
        self.batch = Batch(
            draw(ROWS, 4), actions, draw(ROWS), draw(ROWS), draw(ROWS, 4), bans, bans
        )

    def sums(self, actor, states):
        direct, inward, outward = views(actor.astype(float), self.sizes.actor)
        return states @ direct + np.tanh(states @ inward) @ outward

    def taken(self, sums):
        actions = np.tanh(sums)
        for first, end in self.kinds.choices:
            actions[:, first:end] = np.eye(end - first)[sums[:, first:end].argmax(axis=1)]
        return actions

    def heads(self, critic, states, actions):
        first, second, biases, heads, head_biases = views(critic.astype(float), self.sizes.critic)
        rows = np.hstack([actions[:, self.kinds.amounts], states])
        return np.maximum(np.maximum(rows @ first, 0) @ second + biases, 0) @ heads + head_biases

    def values(self, critic, states, actions):
        heads = self.heads(critic, states, actions)
        chosen = [
            heads[:, 1 + o] * actions[:, o] for a, b in self.kinds.choices for o in range(a, b)
        ]
        return heads[:, 0] + sum(chosen)

    def as_actor(self, weights):
        return Actor(*views(weights, self.sizes.actor))

    def as_critic(self, weights):
        return Critic(*views(weights, self.sizes.critic))


def slopes(loss, weights, places):
    steps = 1e-6 * np.eye(len(weights), dtype=np.int8)[places]
    return [(loss(weights + step) - loss(weights - step)) / 2e-6 for step in steps]


@spaces
def test_the_critics_gradient_is_that_of_its_squared_error(space):
    problem = Problem(space)
    batch, weights = problem.batch, problem.critics[0]
    gradient = np.zeros_like(weights)
    as_critic = problem.as_critic
    critic_gradient(as_critic(weights), batch, batch.returns, problem.kinds, as_critic(gradient))

    def loss(critic):
        return (
            (problem.values(critic, batch.states, batch.actions) - batch.returns) ** 2
        ).mean() / 2

    places = [*range(0, len(weights), 17), len(weights) - 1]
    assert gradient[places] == pytest.approx(slopes(loss, weights, places), abs=1e-5)
    assert np.count_nonzero(gradient[places]) > len(places) / 3


@spaces
def test_the_actors_gradient_climbs_the_critic(space):
    problem = Problem(space)
    batch, critic, kinds = problem.batch, problem.critics[0], problem.kinds
    gradient = np.zeros_like(problem.actor)
    as_actor = problem.as_actor
    actor_gradient(
        as_actor(problem.actor), problem.as_critic(critic), batch, kinds, as_actor(gradient)
    )

    def chances(sums):
        actions = np.tanh(sums)
        for first, end in kinds.choices:
            odds = np.exp(sums + batch.bans)[:, first:end]
            actions[:, first:end] = odds / odds.sum(axis=1, keepdims=True)
        return actions

    now = chances(problem.sums(problem.actor, batch.states))
    heads = problem.heads(critic, batch.states, now)

    def loss(actor):
        sums = problem.sums(actor, batch.states)
        actions = now.copy()
        actions[:, kinds.amounts] = np.tanh(sums[:, kinds.amounts])
        total = PENALTY * (sums**2).sum() / 2 - problem.values(critic, batch.states, actions).sum()
        for first, end in kinds.choices:
            best = first + (heads[:, 1:] + batch.bans)[:, first:end].argmax(axis=1)
            total -= np.log(chances(sums)[np.arange(ROWS), best]).sum()
        return total / ROWS

    places = list(range(len(gradient)))
    assert gradient == pytest.approx(slopes(loss, problem.actor, places), abs=1e-4)


@spaces
def test_a_target_takes_the_lower_critics_value_of_the_best_legal_action(space):
    problem = Problem(space)
    batch = problem.batch
    critics = tuple(map(problem.as_critic, problem.critics))
    noise = np.zeros_like(batch.actions)
    targets = target_values(problem.as_actor(problem.actor), critics, batch, noise, problem.kinds)
    actions = problem.taken(problem.sums(problem.actor, batch.next_states) + batch.next_bans)
    values = [problem.values(critic, batch.next_states, actions) for critic in problem.critics]
    assert targets == pytest.approx(batch.returns + batch.discounts * np.minimum(*values), abs=1e-4)


def test_adams_first_step_has_the_length_of_its_rate():
    table = np.zeros((4, 3), np.float32)
    adam_step(table, np.array([5, -0.01, 300], np.float32), 1, 0.1, 0.5)
    assert table[:2] == pytest.approx(np.array([[-0.1, 0.1, -0.1], [-0.05, 0.05, -0.05]]), abs=1e-4)


def test_the_taught_genome_computes_what_the_actor_does():
    problem = Problem(BOX)
    networks = Networks.first(problem.sizes, np.random.default_rng(0))
    networks.actor[SLOW_COPY] = problem.actor
    numbers = networks.actor_numbers(problem.sizes)[None]
    genome = with_numbers(*learner_genome(3, 4, 2), numbers).graph(0)
    controller = Network(2, *genome, unscaled(3)).controller()
    controller.step(np.array([0.5, -1.0, 2.0]))
    _, sums = actor_forward(
        problem.as_actor(problem.actor), np.array([[0.5, -1, 2, 1]], np.float32)
    )
    assert controller.outputs == pytest.approx(np.tanh(sums[0]), abs=1e-3)


def buffer_after(rewards, is_terminal, buffer=None):
    """Return a buffer with one more episode of XOR's shape, whose first input counts its steps."""
    count = len(rewards)
    if buffer is None:
        buffer = buffers.ReplayBuffer(Experiment.of("xor").task.describe())
    inputs = np.column_stack([np.arange(count), np.zeros(count)])
    outputs = np.zeros((count, 1))
    buffer.add(Trajectory(inputs, outputs, outputs, np.array(rewards, float), is_terminal))
    return buffer


def batch_of(buffer, places, steps=3):
    batch = buffers.empty_batch(len(places), 2, 1)
    returns = buffers.Returns(scale=1.0, discount=0.5, steps=steps)
    buffers.fill_batch(batch, buffer.rows, np.array(places), unscaled(2), returns)
    return batch


def test_nothing_follows_the_end_of_an_episode():
    batch = batch_of(buffer_after([8] * 7, is_terminal=True), [5, 6])
    assert (batch.returns.tolist(), batch.discounts.tolist()) == ([12, 8], [0, 0])


def test_the_last_state_of_a_cut_episode_still_has_a_value():
    buffer = buffer_after([8] * 7, is_terminal=False)
    batch = batch_of(buffer, [4, 5])
    assert batch.next_states[:, 0].tolist() == [6, 6]
    assert (batch.returns.tolist(), batch.discounts.tolist()) == ([12, 8], [0.25, 0.5])


def test_a_return_follows_its_episode_round_the_ring(monkeypatch):
    monkeypatch.setattr(buffers, "MOST_STEPS", 5)
    buffer = buffer_after([0] * 4, is_terminal=True)
    batch = batch_of(buffer_after([4, 8, 16, 32], True, buffer), [4])
    assert (batch.returns[0], batch.discounts[0], batch.next_states[0, 0]) == (12, 0.125, 3)


def test_the_buffer_forgets_an_ending_with_its_last_step(monkeypatch):
    monkeypatch.setattr(buffers, "MOST_STEPS", 5)
    buffer = buffer_after([0] * 3, is_terminal=False)
    seen = [buffer.has_endings]
    for steps, is_terminal in (2, True), (4, False), (1, False):
        seen.append(buffer_after([0] * steps, is_terminal, buffer).has_endings)
    assert seen == [False, True, True, False]


def test_half_of_the_drawn_steps_are_among_the_newest_quarter():
    buffer = buffer_after([0] * 800, is_terminal=False)
    places = buffer.draw((1, 10_000), np.random.default_rng(0))
    assert (places >= 600).mean() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(
    ("rewards", "has_endings", "steps", "discount"),
    [([4, 6], False, 1, 0.99), ([4, 6], True, 3, 0.99), ([-1, 1], False, 3, 0.999)],
)
def test_returns_sum_several_steps_only_for_endings_or_late_rewards(
    rewards, has_endings, steps, discount
):
    sums = np.array([len(rewards), sum(rewards), np.square(rewards).sum()], float)
    returns = Networks(None, None, 10**6, sums).returns(has_endings)
    assert (returns.steps, returns.discount) == (steps, pytest.approx(discount, abs=1e-4))


@pytest.mark.parametrize(
    ("rewards", "updates", "foresight"),
    [
        ([4, 6], 10**6, 1),
        ([-1, 3], 10**6, 4),
        ([-1, 1], 10**9, 10),
        ([0, 0], 10**6, 10),
        ([-1, 1], 20_000, 2),
    ],
)
def test_the_critics_look_further_where_rewards_cancel_out(rewards, updates, foresight):
    sums = np.array([len(rewards), sum(rewards), np.square(rewards).sum()], float)
    assert Networks(None, None, updates, sums).foresight == pytest.approx(foresight)


def test_a_full_buffer_keeps_the_newest_steps(monkeypatch):
    monkeypatch.setattr(buffers, "MOST_STEPS", 4)
    buffer = buffer_after([1] * 10, is_terminal=True)
    places = buffer.draw((1, 100), np.random.default_rng(0))[0]
    assert set(batch_of(buffer, places).states[:, 0]) == {6, 7, 8, 9}

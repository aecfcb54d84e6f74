"""These tests cover the check of an environment before a run."""

import random

import gymnasium as gym
import numpy as np
import pytest
from building import network_of, played, small

from neatlab.core.errors import SettingsError
from neatlab.execution.executors import Executor
from neatlab.replay.replay import Replay
from neatlab.tasks.registry import task_from
from neatlab.tasks.scenes import Canvas


class Plain(gym.Env):
    """The agent guesses ten draws. Subclasses say where the draws come from."""

    metadata = {"render_modes": ["rgb_array"]}
    observation_space = gym.spaces.Box(0, 1, (1,))
    action_space = gym.spaces.Discrete(2)
    length = 10

    def __init__(self, render_mode=None):
        self.render_mode = render_mode

    def reset(self, seed=None, options=None):
        self.steps = 0
        return np.ones(1, "f4"), {}

    def step(self, action):
        self.steps += 1
        reward = float(action == self.draw())
        return np.ones(1, "f4"), reward, self.steps == self.length, False, {}

    def render(self):
        return np.full((2, 2, 3), random.random() + self.np_random.random(), np.uint8)

    def draw(self):
        return 1


class FromGlobals(Plain):
    def draw(self):
        return random.randrange(2)


class SeedsGlobalsOnce(FromGlobals):
    def __init__(self):
        random.seed(42)


class NeverPassesItsSeedOn(Plain):
    def draw(self):
        return self.np_random.integers(2)


class SamplesItsSpace(Plain):
    def draw(self):
        return self.action_space.sample()


class SeldomUsesItsOwn(Plain):
    def reset(self, seed=None, options=None):
        self.rng = random.Random(seed)
        return super().reset()

    def draw(self):
        return self.rng.random() > 1e-4


class OutOfReach(Plain):
    def draw(self):
        return random.SystemRandom().randrange(2)


class SeededOnce(Plain):
    def __init__(self):
        self.rng = np.random.default_rng(42)

    def draw(self):
        return self.rng.integers(2)


class SeededOnceWithVariedStarts(SeededOnce):
    def reset(self, seed=None, options=None):
        return super().reset()[0] * random.random(), {}


class CountsItsEpisodes(Plain):
    level = 0

    def reset(self, seed=None, options=None):
        self.level += 1
        return super().reset()

    def draw(self):
        return self.level % 2


class Endless(Plain):
    length = -1


class OldReset(Plain):
    def reset(self):
        return np.ones(1, "f4")


class OldStep(Plain):
    def step(self, action):
        return np.ones(1, "f4"), 0, True, {}


def task_of(environment):
    gym.register("Mine-v0", environment)
    return task_from("gymnasium", {"id": "Mine-v0"})


@pytest.mark.parametrize(
    ("environment", "is_exact", "repeats", "ends"),
    [
        (Plain, True, True, True),
        (FromGlobals, False, True, True),
        (SeedsGlobalsOnce, False, True, True),
        (NeverPassesItsSeedOn, False, True, True),
        (SamplesItsSpace, False, True, True),
        (SeldomUsesItsOwn, False, True, True),
        (OutOfReach, False, False, True),
        (Endless, True, True, False),
    ],
)
def test_what_the_check_finds(environment, is_exact, repeats, ends):
    spec = Executor().check(task_of(environment))
    assert (spec.is_exact, spec.repeats, spec.ends) == (is_exact, repeats, ends)


@pytest.mark.parametrize(
    ("environment", "message"),
    [
        (SeededOnce, r"self.rng is seeded only once.*self.rng = np.random.default_rng\(seed\)"),
        (SeededOnceWithVariedStarts, "self.rng is seeded only once"),
        (CountsItsEpisodes, r"varies only while one instance is reused.*reset\(seed=seed\)"),
        (OldReset, "reset takes no seed.*import gymnasium"),
        (OldStep, "step returns 4 values"),
    ],
)
def test_what_it_refuses(environment, message):
    with pytest.raises(SettingsError, match=message):
        Executor().check(task_of(environment))


@pytest.mark.parametrize("environment", [SeedsGlobalsOnce, NeverPassesItsSeedOn])
def test_draws_that_cannot_be_seen_cannot_be_learned(environment):
    task_of(environment)
    test = played(small("gymnasium", {"environment.id": "Mine-v0"}), 3).test_champion()
    assert test.mean == pytest.approx(5, abs=0.6)
    assert test.error > 0.1


@pytest.mark.parametrize(("first_limit", "steps"), [(0, 24 * 10), (4, 24 * 4 + 10)])
def test_an_exact_environment_plays_no_episode_twice(first_limit, steps):
    task_of(Plain)
    limits = {"episodes.limit": 0, "episodes.first_limit": first_limit}
    run = played(small("gymnasium", {"environment.id": "Mine-v0"} | limits), 1)
    assert run.state.total("env_steps") == steps
    assert (run.champion.validation.mean, run.champion.validation.episodes) == (10, 1)


@pytest.mark.parametrize("environment", [FromGlobals, NeverPassesItsSeedOn])
def test_replays_side_by_side_show_their_own_scores(environment):
    task = task_of(environment)
    network = network_of(1, 2, [(1, 0, "identity"), (2, 1, "identity")], [])
    replays = [Replay(task, network, seed, 10) for seed in range(6)]
    for step in range(11):
        frames = [replay.frame(step, Canvas(9, 9, dark=True)) for replay in replays]
        expected = [replay.trace.rewards[:step].sum() for replay in replays]
        assert [float(frame.gauges["Return"]) for frame in frames] == expected

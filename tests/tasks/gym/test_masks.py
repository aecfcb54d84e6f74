"""These tests cover environments that say which of their actions are legal."""

import runpy

import gymnasium as gym
import numpy as np
import onnxruntime
import pytest
from building import experiment_of, network_of

from neatlab.api.individual import Individual
from neatlab.core.errors import SettingsError
from neatlab.engine.agent import Agent, Origin
from neatlab.exchange.exports import export
from neatlab.execution.executors import Executor
from neatlab.replay.replay import Replay
from neatlab.storage.migration.documents import upgraded_preset
from neatlab.tasks import spaces
from neatlab.tasks.gym.space_descriptions import described
from neatlab.tasks.task import episodes_of

BEST_FIRST = [1, 2, 0]  # the order in which `agent_in` likes the shelves


class Shelves(gym.Env):
    """Empty three shelves. The return spells out the order, with the shelves counted from 1."""

    observation_space = gym.spaces.Box(0, 1, (1,))
    action_space = gym.spaces.Discrete(3)

    def reset(self, seed=None, options=None):
        self.full = np.ones(3, np.int8)
        return self.look(), self.info()

    def step(self, action):
        was_full, self.full[action] = self.full[action], 0
        reward = (action + 1) * 10 ** int(self.full.sum()) if was_full else -1000
        return self.look(), reward, not (was_full and self.full.any()), False, self.info()

    def look(self):
        return np.zeros(1)

    def info(self):
        return {}


class ByMethod(Shelves):
    def action_masks(self):
        return [bool(each) for each in self.full]


class ByInfo(Shelves):
    def info(self):
        return {"action_mask": self.full}


class ByObservation(Shelves):
    observation_space = gym.spaces.Dict({"action_mask": gym.spaces.MultiBinary(3)})

    def look(self):
        return {"action_mask": self.full.copy()}


WAYS = [ByMethod, ByInfo, ByObservation]


def agent_in(environment, **changes):
    task = experiment_of(environment).changed(changes).task
    spec = Executor().check(task)
    inputs = len(spec.inputs)
    nodes = [(inputs + shelf, bias, "tanh") for shelf, bias in enumerate([-0.9, -0.1, -0.5])]
    origin = Origin(run="", algorithm="neat", seed=0, generation=0, genome=0, born=0, parents=())
    return Agent(task, spec, network_of(inputs, 3, nodes, []), origin)


def score_of(agent):
    episodes = episodes_of(np.arange(1), np.arange(1), 9)
    return Executor().play(agent.task, agent.network.compiled, episodes).results["score"][0]


@pytest.mark.parametrize("way", WAYS)
def test_training_takes_the_best_legal_action(way):
    assert score_of(agent_in(way)) == 231


@pytest.mark.parametrize("way", WAYS)
def test_a_replay_takes_the_best_legal_action(way):
    agent = agent_in(way)
    trace = Replay(agent.task, agent.network, 0, 9).trace
    assert (trace.score, trace.choices.tolist()) == (231, BEST_FIRST)


@pytest.mark.parametrize("way", WAYS)
def test_exports_take_the_best_legal_action(way, tmp_path):
    agent = agent_in(way)
    export(agent, tmp_path / "policy.py")
    export(agent, tmp_path / "model.onnx")
    policies = runpy.run_path(str(tmp_path / "policy.py"))["Policy"](), Individual(agent)
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    environment = way()
    observation, _ = environment.reset()
    for shelf in BEST_FIRST:
        given = () if way is ByObservation else (environment.full,)
        assert [policy.act(observation, *given) for policy in policies] == [shelf, shelf]
        feed = {"inputs": np.zeros((1, agent.network.inputs)), "mask": 1.0 * environment.full[None]}
        assert session.run(["outputs"], feed)[0].argmax() == shelf
        observation, *_ = environment.step(shelf)


def test_a_policy_that_is_given_no_mask_asks_for_it():
    with pytest.raises(ValueError, match="this task has an action mask"):
        Individual(agent_in(ByInfo)).act(np.zeros(1))


def test_an_older_run_goes_on_without_masks():
    masks = upgraded_preset({"version": 2, "task": "gymnasium"})["environment"]["masks"]
    assert score_of(agent_in(ByInfo, **{"environment.masks": masks})) == 200 - 1000


@pytest.mark.parametrize("mask", [[1, 1], [0, 1, 2], "all"])
def test_a_mask_that_does_not_fit_is_refused(mask):
    class Odd(Shelves):
        def info(self):
            return {"action_mask": mask}

    with pytest.raises(SettingsError, match="a 0 or a 1 for each of 3 options"):
        agent_in(Odd)


@pytest.mark.parametrize(
    ("space", "mask"),
    [
        (gym.spaces.MultiDiscrete([2, 3]), [1, 0, 0, 1, 0]),
        (gym.spaces.MultiDiscrete([2, 3]), (np.array([1, 0]), np.array([0, 1, 0]))),
        (
            gym.spaces.Dict(a=gym.spaces.Discrete(2), b=gym.spaces.Discrete(3)),
            {"b": [0, 1, 0], "a": [1, 0]},
        ),
    ],
)
def test_each_of_several_choices_is_masked(space, mask):
    legal = spaces.mask_flattener(described(space))(mask)
    assert legal.tolist() == [True, False, False, True, False]

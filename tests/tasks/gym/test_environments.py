import json
from datetime import date

import gymnasium
import numpy as np
import pytest
from building import Breeder, network_of, random_network
from gymnasium import spaces as gym
from gymnasium.envs.registration import EnvSpec

from neatlab.core.errors import SettingsError
from neatlab.execution.executors import Executor
from neatlab.network.compilation import compile_networks, unscaled
from neatlab.replay.replay import Replay
from neatlab.tasks import spaces
from neatlab.tasks.gym import space_descriptions
from neatlab.tasks.gym.known import KNOWN
from neatlab.tasks.registry import task_from
from neatlab.tasks.task import episodes_of

SPACES = [
    gym.Discrete(3, start=5),
    gym.Box(np.float32([[-3, 0.1], [7, -np.inf]]), np.float32([[-1, 0.7], [np.inf, np.inf]])),
    gym.Box(-0.3, 0.1, (), np.float64),
    gym.Box(2, 9, (2,), np.int32),
    gym.MultiDiscrete([[2, 3], [4, 2]], start=[[1, -1], [0, 6]]),
    gym.MultiBinary([2, 2]),
    gym.Tuple([gym.Discrete(2), gym.Box(0, 1, (2,))]),
    gym.Dict(b=gym.Discrete(4), a=gym.Tuple([gym.MultiBinary(3), gym.Dict(c=gym.Discrete(2))])),
]


def stored(space):
    return json.loads(json.dumps(space_descriptions.described(space), allow_nan=False))


@pytest.mark.parametrize("space", SPACES, ids=str)
def test_observations_flatten_as_in_gymnasium(space):
    described = stored(space)
    names = set(space_descriptions.names(described, "x"))
    assert spaces.width(described) == gym.flatdim(space) == len(names)
    space.seed(0)
    for sample in (space.sample() for _ in range(50)):
        assert spaces.reader(described)(sample).tolist() == gym.flatten(space, sample).tolist()


@pytest.mark.parametrize("space", SPACES, ids=str)
def test_any_outputs_give_a_legal_action(space):
    rng, width = np.random.default_rng(0), gym.flatdim(space)
    nodes = [(width + n, 0.0, rng.choice(["identity", "sigmoid", "relu"])) for n in range(width)]
    links = [(n, width + n, 1.0) for n in range(width)]
    controller = network_of(width, width, nodes, links).controller()
    for _ in range(50):
        controller.step(rng.choice([np.nan, np.inf, -np.inf, -1, 0.3, 1], width))
        action = spaces.actor(stored(space))(controller.outputs, controller.levels)
        assert space.contains(action)
        assert np.isfinite(gym.flatten(space, action)).all()


def test_a_weight_for_each_step_changes_only_the_fitness():
    compiled = compile_networks(Breeder("neat", {}, 4, 2).population.graphs, unscaled(4))
    task = task_from("gymnasium", {"id": "CartPole-v1", "step_weight": -0.25})
    results = Executor().play(task, compiled, episodes_of(np.arange(5), np.arange(1), 99)).results
    assert (results["score"] == results["steps"]).all()
    assert (results["fitness"] == 0.75 * results["score"]).all()


@pytest.mark.parametrize("id", [id for id, known in KNOWN.items() if known.outputs])
def test_known_names_fit_their_environment(id):
    spec = task_from("gymnasium", {"id": id}).describe()
    assert spec.outputs == list(KNOWN[id].outputs)
    assert not KNOWN[id].inputs or spec.inputs == list(KNOWN[id].inputs)


@pytest.mark.parametrize("id", [id for id, known in KNOWN.items() if known.is_reusable])
def test_a_reused_environment_plays_as_a_fresh_stock_one_does(id):
    task = task_from("gymnasium", {"id": id})
    spec = task.describe()
    read, act = spaces.reader(spec.observation_space), spaces.actor(spec.action_space)
    breeder = Breeder("neat", {"population.size": 3}, len(spec.inputs), len(spec.outputs))
    compiled = compile_networks(breeder.population.graphs, unscaled(len(spec.inputs)))
    episodes = episodes_of(np.arange(3), np.array([4, 5, 6]), 120)
    results = Executor().play(task, compiled, episodes).results
    for (member, seed, limit), score in zip(episodes.tolist(), results["score"], strict=True):
        env, network = gymnasium.make(id, max_episode_steps=limit), breeder.networks()[member]
        observation, _ = env.reset(seed=seed)
        controller, total, is_over = network.controller(), 0.0, False
        while not is_over:
            controller.step(read(observation))
            observation, reward, *ends, _ = env.step(act(controller.outputs, controller.levels))
            total, is_over = total + float(reward), any(ends)
        assert score == total == Replay(task, network, seed, limit).trace.score


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"id": "LunarLander-v3"}, (8, 4, 200, 1000)),
        ({"id": "LunarLander-v3", "options": {"continuous": True}}, (8, 2, 200, 1000)),
        ({"id": "HalfCheetah-v5"}, (17, 6, None, 1000)),
        ({"id": "CartPole-v1", "hide": [1, 3]}, (2, 2, 475, 500)),
        ({"id": "FrozenLake-v1"}, (16, 4, 0.7, 100)),
        ({"id": "Blackjack-v1"}, (45, 2, None, 1000)),  # it has no limit of its own
    ],
)
def test_the_spec_comes_from_the_environment(settings, expected):
    spec = task_from("gymnasium", settings).describe()
    assert (len(spec.inputs), len(spec.outputs), spec.threshold, spec.step_limit) == expected


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"id": "CarRacing-v3"}, "27,648 numbers, past the limit of 1,000"),
        ({"id": "CartPol-v1"}, "Did you mean: `CartPole`"),
        ({"id": "FlappyBird-v0"}, "from a package, write MODULE:FlappyBird-v0"),
        ({"id": "Pendulum-v0"}, r"use `Pendulum-v1` instead\.$"),
        ({"id": "CartPole-v1", "options": {"gust": 1}}, "keyword argument 'gust'$"),
        ({"id": "os:Evil-v0"}, "would run the code that it names"),
        ({"id": "phys2d/CartPole-v1"}, "needs a missing package"),
        ({"id": "CartPole-v1", "options": {"wind": 1}}, "environment.options: .*wind"),
        ({"id": "CartPole-v1", "options": {"render_mode": "human"}}, "sets render_mode itself"),
        ({"id": "CartPole-v1", "options": {"when": date(2020, 1, 1)}}, "expected a table"),
        ({"id": "CartPole-v1", "hide": [4]}, "the inputs are 0 to 3"),
    ],
)
def test_an_unusable_environment_is_refused_with_the_cause(settings, message):
    with pytest.raises(SettingsError, match=message):
        task_from("gymnasium", settings).describe()


@pytest.fixture
def counter(monkeypatch):
    class Counter(gymnasium.Env):
        metadata = {"input_names": ["count"], "output_names": ["wait", "add"], "render_modes": []}
        observation_space = gymnasium.spaces.Box(0, 9, (1,))
        action_space = gymnasium.spaces.Discrete(2)

        def reset(self, seed=None, options=None):
            return np.zeros(1), {"fuel_left": 12.34}

        def step(self, action):
            return np.zeros(1), 1, True, False, {"fuel_left": np.int64(7), "log": [], "steps": 9}

    monkeypatch.setitem(gymnasium.registry, "Counter", EnvSpec("Counter", Counter))
    return task_from("gymnasium", {"id": "Counter"})


def test_metadata_names_each_number_of_a_space(counter):
    assert (counter.describe().inputs, counter.describe().outputs) == (["count"], ["wait", "add"])
    gymnasium.spec("Counter").entry_point.metadata["input_names"].append("spare")
    with pytest.raises(SettingsError, match=r'metadata\["input_names"\] must list 1 names'):
        counter.describe()


def test_a_replay_shows_the_numbers_in_info(counter):
    replay = Replay(counter, random_network(np.random.default_rng(0), 1, 2), 0, 5)
    assert replay.frame(0, None).gauges["Fuel left"] == "12.3"
    assert replay.frame(1, None).gauges == {"Return": "1.0", "Steps": "1", "Fuel left": "7"}


def test_the_landers_legs_are_named_by_their_sides():
    names = task_from("gymnasium", {"id": "LunarLander-v3"}).describe().inputs
    with gymnasium.make("LunarLander-v3") as environment:
        environment.reset(seed=0)
        core = environment.unwrapped
        sides = [
            "right" if leg.position.x > core.lander.position.x else "left" for leg in core.legs
        ]
    assert names[6:] == [f"contact: {side} leg" for side in sides]

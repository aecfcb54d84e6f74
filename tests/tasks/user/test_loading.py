"""Ordinary code loads, from files and from the calling script, or is told why not."""

import pickle
import subprocess
import sys
import threading
from contextlib import closing

import gymnasium as gym
import numpy as np
import pytest
from building import ROOT
from PIL import Image

import neatlab
from neatlab.core.errors import NeatlabError
from neatlab.execution.discovery import load_code
from neatlab.execution.executors import executor_for
from neatlab.runs.choosing import experiment_named
from neatlab.storage.study_file import FailedTrial
from neatlab.studies.arms import arms_of
from neatlab.studies.report import report_of
from neatlab.studies.trials import StudyRunner
from neatlab.tasks.gym.from_script import environment_from
from neatlab.tasks.user.sources import read_import

BRIEF = {"population.size": 6, "run.generations": 1, "episodes.validation": 2}
WALK = """
import os, gymnasium as gym, numpy as np
from world.rules import LENGTH
from . import rules

class Walk(gym.Env):
    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}
    observation_space, action_space = gym.spaces.Box(-9, 9, (1,)), gym.spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        self.steps = 0
        return np.zeros(1, "f4"), {}

    def step(self, action):
        self.steps += 1
        return np.zeros(1, "f4"), 1.0, self.steps == LENGTH, False, {}

    def render(self):  # like highway-env, it draws nothing for the dummy driver
        return np.full((32, 32, 3), 200 * (os.environ.get("SDL_VIDEODRIVER") != "dummy"), np.uint8)
"""
WRAPPERS = """
import gymnasium as gym
import registers

class AngleOnly(gym.ObservationWrapper):
    def __init__(self, render_mode=None):
        super().__init__(gym.make("Pole-v0", render_mode=render_mode))
        self.observation_space = gym.spaces.Box(-9, 9, (2,))

    def observation(self, observation):
        return observation[2:]

class Halved(gym.RewardWrapper):
    def __init__(self):
        super().__init__(gym.make("Pole-v0"))

    def reward(self, reward):
        return reward / 2

class Generic(gym.Wrapper):
    pass
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "world").mkdir()
    (tmp_path / "world" / "rules.py").write_text("LENGTH = 5")
    (tmp_path / "world" / "walk_no_mujoco.py").write_text(WALK)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("has_init", [True, False])
@pytest.mark.parametrize("name", ["world/walk_no_mujoco.py", "world.walk_no_mujoco"])
def test_a_module_of_a_package_is_read_with_its_helpers(name, has_init, project):
    if has_init:
        (project / "world" / "__init__.py").touch()
    named = read_import(name)
    assert named.module == "world.walk_no_mujoco"
    assert {source.module for source in named.sources} == {"world", "world.rules", named.module}


def test_a_task_in_a_package_works_whatever_its_file_is_called(project):
    run = neatlab.evolve("Walk", BRIEF, imports=["world/walk_no_mujoco.py"], workers=1)
    assert run.finish().champion.score == 5
    run.champion.save("walk.gif")
    with Image.open("walk.gif") as picture:
        assert np.array(picture.convert("RGB")).min() > 150
    assert "world" not in sys.modules


def test_a_file_does_not_take_the_name_of_an_installed_module(tmp_path):
    (tmp_path / "numbers.py").write_text("import random, numpy")
    (tmp_path / "random.py").write_text("")
    (source,) = read_import(tmp_path / "numbers.py").sources
    assert source.module == "neatlab_task_numbers"


def test_a_wrapper_has_the_limits_of_what_it_wraps(tmp_path):
    (tmp_path / "wrappers.py").write_text(WRAPPERS)
    (tmp_path / "registers.py").write_text(
        "import gymnasium\ngymnasium.register('Pole-v0', "
        "'gymnasium.envs.classic_control:CartPoleEnv', max_episode_steps=50, reward_threshold=45)"
    )
    code = load_code([tmp_path / "wrappers.py"])
    assert {offer.name for offer in code.offers} == {"AngleOnly", "Halved", "Pole-v0"}
    tasks = [experiment_named(name, code).task for name in ("AngleOnly", "Halved")]
    with closing(executor_for(tasks[0], 1)) as executor:
        specs = [executor.describe(task) for task in tasks]
    limits = [(len(spec.inputs), spec.step_limit, spec.threshold) for spec in specs]
    assert limits == [(2, 50, 45), (4, 50, None)]
    assert experiment_named("cartpole", code).code is None


SCRIPT = """
import gymnasium as gym, numpy as np, helper

class Pay(gym.Env):
    observation_space, action_space = gym.spaces.Box(0, 1, (1,)), gym.spaces.Discrete(2)

    def __init__(self, pay=1):
        self.pay = pay

    def reset(self, seed=None, options=None):
        return np.zeros(1, "f4"), {}

    def step(self, action):
        return np.zeros(1, "f4"), self.pay * helper.FACTOR, True, False, {}

gym.register("Pay-v0", "__main__:Pay", kwargs={"pay": 2})
import neatlab

helper.FACTOR = 10
altered = gym.wrappers.TransformReward(gym.make("Pay-v0", pay=3), lambda reward: reward + 1)
for what in (Pay, "Pay-v0", altered):
    summary = neatlab.evolve(what, {"population.size": 4, "run.generations": 1}, workers=1).finish()
    print(summary.champion.score)
try:
    neatlab.resume(summary.run)
except neatlab.NeatlabError as error:
    print(error)
print(neatlab.resume(summary.run, {"run.generations": 2}, imports=[altered]).finish().generations)
"""


def test_a_scripts_environment_runs_in_any_form(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "helper.py").write_text("FACTOR = 1")
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    *scores, refusal, generations = done.stdout.splitlines()
    assert (scores, generations, done.stderr) == (["10.0", "20.0", "31.0"], "2", "")
    assert 'needs the code of "Pay-v0 (TransformReward)"' in refusal


def test_a_stock_instance_needs_no_code_unless_it_was_altered():
    made = environment_from(gym.make("LunarLander-v3", gravity=-5.0, max_episode_steps=300))
    assert made.constructor is None
    assert made.settings == {
        "environment.id": "LunarLander-v3",
        "environment.options": {"gravity": -5.0},
        "environment.step_limit": 300,
    }
    heavy = gym.make("CartPole-v1")
    heavy.unwrapped.gravity = 30
    assert environment_from(heavy).constructor().unwrapped.gravity == 30
    light = gym.make("LunarLander-v3")
    light.unwrapped.gravity = -1  # its copies are made from its constructor's arguments
    with pytest.raises(NeatlabError, match="Pass a function that makes it"):
        environment_from(light)


@pytest.mark.parametrize(
    ("what", "message"),
    [
        ("winner.pkl", "a pickle, which neatlab never opens"),
        ("winner", "a pickle"),
        ("world.walk:Walk", "no file or module world.walk"),
        (lambda network: 0, "Mark the function first"),
        (7, "is no task"),
    ],
)
def test_what_is_no_task_is_refused_with_the_cause(what, message, project):
    for name in ("winner.pkl", "winner"):
        (project / name).write_bytes(pickle.dumps({"genome": 1}))
    with pytest.raises(NeatlabError, match=message):
        neatlab.evolve(what)
    with pytest.raises(NeatlabError, match="a pickle"):
        neatlab.load("winner.pkl")


def test_a_file_for_the_old_gym_is_told_what_to_change(tmp_path):
    source = (ROOT / "examples" / "catch.py").read_text().replace("gymnasium as gym", "gym")
    (tmp_path / "old.py").write_text(source)
    with pytest.raises(NeatlabError, match=r"old gym.*import gymnasium as gym"):
        load_code([tmp_path / "old.py"])


def test_a_study_outlives_its_failed_trials(tmp_path):
    source = (
        "import neatlab, os, random\n"
        "@neatlab.task(inputs=1, outputs=1)\n"
        "def rare(network):\n"
        "    luck = random.random()\n"
        "    if luck < 0.0007: os._exit(3)\n"
        "    return 1 / (luck > 0.004)\n"
    )
    (tmp_path / "rare.py").write_text(source)
    runner = StudyRunner(2, threading.Event(), code=load_code([tmp_path / "rare.py"]))
    experiment = experiment_named("rare", runner.code).changed(BRIEF)
    study = runner.create(arms_of([("rare", experiment)], {}, 12, seed=1), tmp_path / "study", "")
    unfinished = runner.create(study.arms, tmp_path / "unfinished", "")
    failed = [trial for trial in runner.play(study) if isinstance(trial, FailedTrial)]
    (arm,) = report_of(runner.reopen(study.path)).arms
    assert sorted(each.seed for each in [*arm.trials, *arm.failures]) == list(range(1, 13))
    assert {"ZeroDivisionError" in each.error for each in arm.failures} == {True, False}
    assert len(arm.trials) >= len(arm.failures) == len(failed)

    (tmp_path / "rare.py").write_text(source.replace("1 /", "2 /"))
    with pytest.raises(NeatlabError, match="has changed since this study began"):
        runner._replace(code=load_code([tmp_path / "rare.py"])).reopen(unfinished.path)

"""These tests use tasks in other libraries' styles, and names that are not ASCII."""

import os
import subprocess
import sys

import pettingzoo
import pytest

from neatlab.api.script_code import ScriptCode
from neatlab.core.errors import NeatlabError, SettingsError
from neatlab.execution.discovery import load_code
from neatlab.execution.executors import Executor
from neatlab.runs.choosing import experiment_named
from neatlab.storage.champion_file import load_champion, save_champion
from neatlab.storage.run_file import RunFile
from neatlab.tasks.registry import task_from

ENVIRONMENT = """\
import gymnasium as gym
import numpy as np

class Once(gym.Env):
    observation_space, action_space = gym.spaces.Box(0, 1, (1,)), gym.spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        return np.zeros(1), {{}}

    def step(self, action):
        return np.zeros(1), {reward}, True, False, {{}}

gym.register("Once-v2", Once)
gym.register("Once-v10", Once)
"""
BRIEFLY = "--generations", "1", "--workers", "1"
STRICT_ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def neatlab(folder, *words, **variables):
    command = [sys.executable, "-m", "neatlab", *words]
    return subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, encoding="utf-8"
    )


def test_an_id_with_no_version_is_the_newest():
    assert experiment_named("Acrobot").task.title == "Acrobot-v1"
    spec = task_from("gymnasium", {"id": "CartPole"}).describe()
    assert (spec.threshold, spec.step_limit, spec.outputs[0]) == (475, 500, "push left")


def test_an_id_after_its_module_is_stored_without_the_module(tmp_path):
    (tmp_path / "once.py").write_text(ENVIRONMENT.format(reward="action"))
    done = neatlab(tmp_path, "run", "once:Once", *BRIEFLY, "--out", "run.neatlab")
    assert done.returncode == 0, done.stderr
    assert RunFile(tmp_path / "run.neatlab").experiment.task.title == "Once-v10"


def test_a_saved_run_names_the_module_that_it_needs(tmp_path):
    (tmp_path / "once.py").write_text(ENVIRONMENT.format(reward="action"))
    neatlab(tmp_path, "run", "once:Once", "--seed", "1", *BRIEFLY, "--out", "run.neatlab")
    save_champion(RunFile(tmp_path / "run.neatlab").champion(), tmp_path / "best.json")
    (tmp_path / "once.py").write_text("open('imported', 'w')")
    for words in (("resume", "run.neatlab"), ("eval", "best.json")):
        assert "Load it with --import once " in neatlab(tmp_path, *words).stderr
    assert not (tmp_path / "imported").exists()


def test_an_id_that_its_module_lacks_gets_a_suggestion(tmp_path):
    (tmp_path / "once.py").write_text(ENVIRONMENT.format(reward="action"))
    code = load_code([tmp_path / "once.py"])
    with pytest.raises(SettingsError, match=r"no environment once-v2\. Did you mean Once-v2"):
        experiment_named("once:once-v2", code)
    with pytest.raises(SettingsError, match="The loaded code defines: Once-v2, Once-v10"):
        experiment_named("Elsewhere-v0", code)


def test_a_script_can_name_an_id_after_its_module(tmp_path):
    (tmp_path / "once.py").write_text(ENVIRONMENT.format(reward="action"))
    script = ScriptCode([])
    experiment = script.experiment("once:Once-v2")
    assert experiment.task.title == "Once-v2"
    assert script.code_for(experiment).import_options == ["--import", "once"]


def test_a_reward_of_several_numbers_gives_a_front(tmp_path):
    (tmp_path / "once.py").write_text(ENVIRONMENT.format(reward="np.array([action, -2 * action])"))
    done = neatlab(tmp_path, "run", "Once", "--import", "once.py", "--seed", "1", *BRIEFLY)
    assert done.returncode == 0, done.stderr
    rows = [line.split()[1:] for line in done.stdout.splitlines()[2:4]]
    assert rows == [["1", "-2"], ["0", "0"]]


def test_a_file_that_only_makes_a_pettingzoo_environment_is_told_what_to_give(tmp_path):
    (tmp_path / "duel.py").write_text("import pettingzoo\nDUEL = 'classic/rps-v2'")
    with pytest.raises(SettingsError, match="Give a PettingZoo environment as its class"):
        load_code([tmp_path / "duel.py"])


def test_a_scripts_function_that_makes_a_pettingzoo_environment_is_told_what_to_give():
    script = ScriptCode([])
    experiment = script.experiment(lambda: pettingzoo.make("aec", "classic/rps-v2"))
    with pytest.raises(NeatlabError, match="Give a PettingZoo environment as its class"):
        Executor().describe(experiment.with_code(script.code_for(experiment)).task)


@pytest.mark.skipif(sys.platform != "linux", reason="only here can file names be ASCII")
def test_an_accented_title_names_its_run_in_ascii(tmp_path):
    (tmp_path / "own.toml").write_text('title = "Évolution 進化"\ntask = "xor"', "utf-8")
    done = neatlab(tmp_path, "run", "own.toml", *BRIEFLY, **STRICT_ASCII)
    assert done.returncode == 0, done.stderr
    assert "evolution-1.neatlab" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only here can file names be ASCII")
def test_an_accented_file_name_stays_the_runs_name_in_ascii(tmp_path):
    neatlab(tmp_path, "run", "xor", *BRIEFLY, "--out", "été.neatlab", **STRICT_ASCII)
    done = neatlab(tmp_path, "export", "été.neatlab", "été.json", **STRICT_ASCII)
    assert done.returncode == 0, done.stderr
    assert load_champion(tmp_path / "été.json").origin.run == "été"

"""These tests follow a user's game from its file to a run, a champion and its settings."""

import pickle
from contextlib import closing
from dataclasses import replace

import pytest
from building import ROOT, continued, experiment_of, network_of
from playing import example_game

from neatlab.core.errors import SettingsError, TaskError
from neatlab.execution.discovery import load_code
from neatlab.execution.executors import Executor, executor_for
from neatlab.games import Game, parameter
from neatlab.replay.replay import Replay
from neatlab.runs.choosing import experiment_named
from neatlab.runs.run import Run
from neatlab.storage.champion_file import load_champion, save_champion
from neatlab.storage.presets import load_preset, save_preset
from neatlab.storage.run_file import RunFile
from neatlab.tasks.scenes import Canvas


def test_a_games_edited_run_opens_without_its_code(tmp_path):
    code = load_code([ROOT / "examples" / "bounce.py"])
    experiment = replace(experiment_named("Bounce", code).with_algorithm("neat"), seed=1)
    experiment = experiment.changed({"game.width": 0.02})
    with closing(executor_for(experiment.task, 1)) as executor:
        run = Run.start(experiment, executor, tmp_path / "run.neatlab")
        continued(run, 12, {4: {"game.width": 0.5}})
    scores = [run.history.value("champion_score", generation) for generation in (3, 11)]
    assert scores[0] < 15 < 28 <= scores[1]
    assert not run.state.spec.is_exact

    stored = RunFile(tmp_path / "run.neatlab").experiment
    slider = stored.settings.declared["game.width"]
    assert (stored.code, slider.low, slider.high, slider.type) == (None, 0.02, 0.5, float)
    save_champion(run.champion, tmp_path / "champion.json")
    task = load_champion(tmp_path / "champion.json").task
    assert (task.title, task.settings.width) == ("Bounce", 0.5)
    with pytest.raises(SettingsError, match='needs the game "Bounce"'):
        task.describe()


def test_parameters_act_as_any_other_settings(tmp_path):
    class Harder(example_game()):
        balls = parameter(2, 1, 5)
        is_windy = parameter(False)

    experiment = experiment_of(Harder).changed({"game.balls": 3, "game.is_windy": True})
    save_preset(experiment, tmp_path / "preset.toml")
    assert load_preset(tmp_path / "preset.toml").settings == experiment.settings
    assert pickle.loads(pickle.dumps(experiment.settings)) == experiment.settings
    assert experiment.task.game.rules == (0.12, 0.014, 3, True)
    with pytest.raises(SettingsError, match=r"game\.balls: expected a whole number from 1 to 5"):
        experiment.changed({"game.balls": 2.5})
    with pytest.raises(SettingsError, match=r"Did you mean game\.width"):
        experiment.changed({"game.widht": 0.1})


@pytest.mark.parametrize(
    "table", [3, {"a": 1}, {"a": [1, 2]}, {"a b": [1, 0, 2, ""]}, {"conflicts": [1, 0, 2, ""]}]
)
def test_a_damaged_table_of_parameters_is_refused(table):
    with pytest.raises(SettingsError, match="game: "):
        experiment_of(example_game()).changed({"game.parameters": table})


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("inputs", "height"),
        ("outputs", []),
        ("step_limit", 2e9),
        ("threshold", "high"),
        ("area", (0, 0, 0, 1)),
        ("keys", {"up": ("jump", 7)}),
        ("keys", {"a": ("jump", 0)}),
        ("measures", {"height": (0, 1)}),
        ("state", dict),
        ("step", None),
    ],
)
def test_a_faulty_declaration_is_named(field, value):
    faulty = type("Faulty", (example_game(),), {field: value})
    with pytest.raises(SettingsError, match=f"Faulty cannot be used:\n.*{field}"):
        Executor().describe(experiment_of(faulty).task)


class Counter(Game):
    inputs, outputs = ["one"], ["only"]

    def start(state, rules):
        pass

    def observe(state, rules, inputs):
        inputs[0] = 1

    def step(state, rules, action):
        return 1 / (5 - state.steps)


def test_a_game_that_draws_no_random_number_is_exact():
    assert experiment_of(Counter).task.describe().is_exact


def test_a_game_without_drawing_methods_has_no_picture():
    replay = Replay(experiment_of(Counter).task, network_of(1, 1, [(1, 0.0, "tanh")], []), 0, 5)
    assert replay.frame(0, Canvas(50, 50, True)).picture is None


def test_an_error_in_compiled_rules_shows_its_line():
    with pytest.raises(TaskError, match=r"in step\n +return 1 / \(5 - state.steps\)"):
        Executor().check(experiment_of(Counter).task)

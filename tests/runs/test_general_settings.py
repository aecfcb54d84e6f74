"""Any task runs under any algorithm with the general settings."""

from dataclasses import replace

import pytest
from building import played, small

from neatlab.algorithms.registry import ALGORITHMS
from neatlab.core.errors import SettingsError
from neatlab.engine.experiment import Experiment, Scheduled
from neatlab.runs.choosing import experiment_named
from neatlab.storage.preset_folders import built_in_presets
from neatlab.storage.presets import load_preset
from neatlab.tasks.registry import TASKS


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_task_has_general_settings_that_name_real_keys(name):
    for task in TASKS:
        experiment = Experiment.general(task, name)
        general = set(experiment.algorithm_type.general)
        if experiment.task.fixed_episodes is not None:
            general = {key for key in general if not key.startswith("episodes.")}
        assert general <= set(experiment.settings) - experiment.unused


@pytest.mark.parametrize("name", ["neat", "es"])
def test_the_general_settings_solve_xor_in_a_few_hundred_evaluations(name):
    assert played(replace(Experiment.general("xor", name), seed=1), 40).state.is_solved


@pytest.mark.parametrize("name", [name for name in ALGORITHMS if name != "map-elites"])
def test_an_environment_is_learned_in_short_episodes_with_little_validation(name):
    experiment = replace(experiment_named("CartPole-v1").with_algorithm(name), seed=1)
    run = played(experiment.changed({"environment.threshold": "none"}), 6)
    assert run.history.series("training_limit")[0] == 100
    assert len(run.state.champion.record.seeds) == 4
    assert run.state.champion.record.score > 50


def test_another_algorithm_keeps_only_the_settings_outside_the_search():
    schedule = (
        Scheduled({"snake.board": 9, "mutation.add_node": 0.5}, generation=3),
        Scheduled({"mutation.add_node": 0.1}, generation=4),
    )
    neat = replace(small("snake", {"snake.board": 12, "run.generations": 7}), schedule=schedule)
    es = neat.with_algorithm("ES")
    kept = {key: neat.settings[key] for key in neat.settings if key.startswith(("snake", "run"))}
    assert dict(es.settings) == dict(Experiment.general("snake", "es").settings) | kept
    assert (es.seed, es.schedule) == (1, (Scheduled({"snake.board": 9}, generation=3),))
    assert es.label == "Snake (evolution strategy)"
    assert neat.with_algorithm("neat") is neat
    with pytest.raises(SettingsError, match="Did you mean random"):
        neat.with_algorithm("randon")


def test_an_id_alone_gets_the_gymnasium_preset():
    assert dict(experiment_named("Acrobot-v1").settings) == dict(load_preset("gymnasium").settings)


def test_published_presets_adapt_nothing():
    for name in built_in_presets():
        if name.startswith("paper-"):
            preset = load_preset(name)
            assert preset.settings.get("population.breeding", "classic") == "classic"
            assert (preset.episodes.limit, preset.episodes.validation_share) == (0, 1)

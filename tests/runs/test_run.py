from dataclasses import replace

import numpy as np
import pytest
from building import continued, played, small, story

from neatlab.core.errors import Cancelled, SettingsError
from neatlab.engine.experiment import Scheduled
from neatlab.engine.history.records import Edit
from neatlab.execution.executors import Executor
from neatlab.runs.forking import experiment_that_repeats
from neatlab.runs.run import Run
from neatlab.storage.presets import load_preset, save_preset
from neatlab.storage.run_file import RunFile
from neatlab.studies.trials import play_trial


def test_the_published_xor_experiment_is_reproduced():
    experiment = replace(load_preset("paper-xor"), seed=500)
    trials = [play_trial(experiment, 0, number).summary for number in range(100)]
    assert sum(trial.solved for trial in trials) >= 98
    assert 3200 <= np.mean([trial.evaluations for trial in trials]) <= 4500
    assert np.mean([trial.champion.hidden_nodes for trial in trials]) <= 1.35


@pytest.mark.parametrize(
    ("preset", "generations", "score"), [("snake", 60, 20), ("snake-ga", 25, 15)]
)
def test_the_snake_presets_learn(preset, generations, score):
    assert played(replace(load_preset(preset), seed=500), generations).test_champion().mean > score


def test_an_edit_is_made_once_at_the_next_generation():
    run = Run.start(small("snake"), Executor(), None)
    threshold = run.step().statistics["threshold"]
    for changes in ({"population.size": 50}, {"population.size": 40, "speciation.threshold": 0.9}):
        run.edit(changes)
    record = run.step()
    assert record.edits == (
        Edit("population.size", 24, 40),
        Edit("speciation.threshold", threshold, 0.9),
    )
    assert (record.statistics["population"], record.statistics["threshold"]) == (40, 0.9)
    run.edit({"population.size": 40, "run.generations": 3})
    assert (run.step().edits, run.stop_reason()) == ((), "generations")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"snake.movement": "four"}, "cannot change during a run"),
        ({"population.size": 1}, "from 2"),
    ],
)
def test_a_refused_edit_leaves_the_run_going(changes, message):
    run = Run.start(small("snake"), Executor(), None)
    with pytest.raises(SettingsError, match=message):
        run.edit(changes | {"mutation.add_node": 0.9})
    assert run.step().edits == ()


def test_new_fitness_resets_the_species_records():
    history = played(small("snake"), 13, edits={12: {"snake.fruit_weight": 0.1}}).history
    assert history.featured_at(11)["stale"].max() > 0
    assert history.featured_at(12)["stale"].max() == 0


def test_new_rules_score_the_champion_again():
    history = played(small("snake"), 14, edits={13: {"snake.energy": 1}}).history
    assert history.value("champion_score", 12) > 0
    assert (history.champion.scored, history.champion.score) == (13, 0)


def test_rules_that_the_task_refuses_are_dropped():
    brief = small("lunar-lander", {"episodes.first_limit": 5, "episodes.validation": 1})
    run = Run.start(brief, Executor(), None)
    run.edit({"environment.options": {"continuous": True}})
    record = run.step()
    assert "now has 8 inputs and 2 outputs" in record.events[0].reason
    assert record.edits == run.step().edits == ()


def test_a_scheduled_edit_that_conflicts_is_reported_as_skipped():
    schedule = (Scheduled({"population.elites": 20}, generation=2),)
    run = played(replace(small("xor"), schedule=schedule), 4, edits={1: {"population.size": 10}})
    assert [at for at, event in run.history.events if event.kind == "skipped"] == [2]


def test_a_cancelled_generation_is_played_again_with_its_edit(tmp_path):
    played(small("snake"), 4, tmp_path / "whole", {2: {"population.size": 30}})
    run = Run.start(small("snake"), Executor(), tmp_path / "cancelled")
    run.step(), run.step()
    run.edit({"population.size": 30})
    run.executor.cancel()
    with pytest.raises(Cancelled):
        run.step()
    run.source.executor = Executor()
    continued(run, 4)
    assert story(tmp_path / "cancelled") == story(tmp_path / "whole")


@pytest.mark.parametrize(
    ("limits", "reason"),
    [({"run.max_steps": 1}, "max_steps"), ({"run.max_seconds": 1e-6}, "max_seconds")],
)
def test_limits_are_checked_between_generations(limits, reason):
    run = Run.start(small("snake", limits), Executor(), None)
    assert (len(list(run.evolve())), run.stop_reason()) == (1, reason)


@pytest.mark.parametrize("preset", ["snake", "snake-ga"])
def test_a_run_founded_by_champions_repeats_from_its_preset(preset, tmp_path):
    champions = [played(small(preset, seed=seed), 12).champion for seed in (1, 2)]
    founders = tuple(champion.network for champion in champions)
    changes = {"population.size": 20, "episodes.drop_early": False}
    same = replace(small(preset, changes), founders=founders)
    if preset == "snake-ga":  # room for the second's weights under the first's scaling
        same = same.changed({"network.lowest": -10, "network.highest": 10})
    assert played(same, 1).champion.validation.mean >= champions[0].validation.mean
    played(same.changed({"snake.board": 40}), 3, tmp_path / "larger")
    save_preset(experiment_that_repeats(RunFile(tmp_path / "larger")), tmp_path / "again.toml")
    played(load_preset(tmp_path / "again.toml"), 3, tmp_path / "again")
    assert story(tmp_path / "again") == story(tmp_path / "larger")


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [
        ("xor", "snake", "it has 2 inputs and 1 outputs, but Snake has 14 and 7"),
        ("snake", "paper-snake-2", "not a fully connected 14-12-7 network"),
        ("paper-xor-bias-input", "paper-xor", "it has a bias input"),
    ],
)
def test_a_champion_that_does_not_fit_is_refused_with_the_reason(source, target, reason, tmp_path):
    founder = played(small(source), 1).champion.network
    experiment = replace(load_preset(target), founders=(founder,))
    with pytest.raises(SettingsError, match=reason):
        Run.start(experiment, Executor(), tmp_path / "never")
    assert not (tmp_path / "never").exists()


def test_a_population_too_large_for_memory_is_refused_at_once():
    experiment = small("paper-snake-2", {"population.size": 10_000, "network.layers": [100, 100]})
    with pytest.raises(SettingsError, match="past the limits"):
        Run.start(experiment, Executor(), None)

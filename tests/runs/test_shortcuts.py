"""The general settings take a shortcut only while it is harmless."""

import json
import math
import runpy
from dataclasses import replace

import numpy as np
import pytest
from building import FIXTURES, Breeder, network_of, played

from neatlab.api.script_code import ScriptCode
from neatlab.engine.evaluation.audit import do_short_episodes_mislead
from neatlab.engine.evaluation.testing import fresh_seeds, play_test
from neatlab.engine.history.events import SurvivorsFavoured
from neatlab.execution.executors import Executor
from neatlab.runs.run import Run
from neatlab.storage.champion_file import champion_from, champion_text
from neatlab.storage.run_file import RunFile


def general(name, changes=(), seed=1, algorithm="neat"):
    task = runpy.run_path(str(FIXTURES / "misleading.py"))[name]
    script = ScriptCode(())
    experiment = script.experiment(task).with_algorithm(algorithm).changed(dict(changes))
    return replace(experiment.with_code(script.code_for(experiment)), seed=seed)


def evolved(experiment, generations, path=None):
    return played(experiment, generations, path, executor=Executor())


@pytest.mark.parametrize("seed", range(1, 7))
def test_chance_that_only_a_good_network_meets_does_not_solve_the_task(seed):
    run = Run.start(general("lottery", {"run.generations": 15}, seed), Executor(), None)
    assert run.state.spec.is_exact
    assert run.finish() == "generations"
    assert run.champion.test.mean == pytest.approx(25, abs=10)


def test_a_test_confirms_that_a_task_is_exact():
    task = general("rare_lottery").task
    spec = Executor().check(task)
    saturated = network_of(1, 1, [(1, 1000.0, "sigmoid")], [])
    test = play_test(Executor(), task, spec, saturated, fresh_seeds(1)).estimate
    assert spec.is_exact
    assert (test.episodes, test.mean) == (100, pytest.approx(0.5, abs=0.4))


def test_a_confirmed_exact_task_has_one_score():
    task = general("rare_lottery").task
    plain = network_of(1, 1, [(1, 0.0, "sigmoid")], [])
    test = play_test(Executor(), task, Executor().check(task), plain, fresh_seeds(1)).estimate
    assert (test.mean, test.error, test.episodes) == (1, 0, 1)


@pytest.mark.parametrize("algorithm", ["neat", "es", "ga", "random"])
@pytest.mark.parametrize("steps", [150, 700])
def test_a_late_reward_is_found(algorithm, steps):
    experiment = general("Wait", {"environment.options": {"steps": steps}}, algorithm=algorithm)
    assert evolved(experiment, 4).state.champion.record.score == 2000 - steps


def test_a_late_reward_outweighs_smaller_early_ones():
    assert evolved(general("Invest"), 6).state.champion.record.score == 1200


@pytest.mark.parametrize(
    ("short", "full", "lasted", "misleads"),
    [
        ([1, 2, 3, 4], [10, 20, 30, 40], [9, 9, 9, 9], False),
        ([1, 2, 3, 4], [10, 30, 20, 40], [9, 9, 9, 9], False),
        ([1, 2, 3, 4], [40, 30, 20, 10], [9, 9, 9, 9], True),
        ([0, 0, 0, 0], [10, 20, 30, 40], [9, 9, 9, 9], True),
        ([0, 0, 0, 0], [0, 0, 0, 0], [9, 9, 9, 9], True),
        ([-900, -800, -100, -1], [-900, -800, 50, -1], [0, 0, 9, 0], True),
        ([1, 2, 3, 4], [40, 30, 20, 10], [9, 9, 1.5, 1.2], False),
        ([1, 2, 3, 4], [40, 30, 20, 10], [9, 9, 5, 4], True),
        ([1, 2, 3, 4], [40, 30, 20, 10], [1.5, 1.5, 1.5, 1.5], True),
        ([math.nan, 2, 3, 4], [math.nan, 20, 30, math.inf], [0, 9, 9, 9], False),
    ],
)
def test_short_episodes_must_rank_as_full_ones_do(short, full, lasted, misleads):
    arrays = np.array(short, float), np.array(full, float), np.array(lasted, float)
    assert do_short_episodes_mislead(*arrays) == misleads


@pytest.mark.parametrize("signal", ["inverse", "spikes", "far"])
def test_outliers_do_not_break_the_scaling_of_inputs(signal):
    run = evolved(general("Sign", {"environment.options": {"signal": signal}}), 40)
    assert run.history.series("mean_fitness")[-5:].mean() > 35
    assert run.state.inputs["has_outliers"].tolist() == [True, False]


def test_a_search_does_not_settle_for_giving_up():
    run = evolved(general("Current"), 120)
    assert any(isinstance(event, SurvivorsFavoured) for _, event in run.history.events)
    assert run.test_champion().mean > -9.7  # one that always gives up scores -10


def test_children_that_all_fail_at_once_shorten_the_step():
    breeder = Breeder("es")
    lengths = np.array([100.0] + [1.0] * 16)
    breeder.step(lambda _: lengths, lengths=lengths)
    assert breeder.state.families[0].gaussian.step < 0.6


def test_the_qd_score_of_costs_never_falls():
    run = evolved(general("costly", algorithm="map-elites"), 8)
    scores = run.history.series("qd_score")
    assert scores[0] > 0
    assert (np.diff(scores) > 0).all()
    assert run.summary("stopped").map.qd_score == scores[-1]


def test_an_infinite_fitness_wins(tmp_path):
    run = Run.start(
        general("inverse_mistakes", {"run.generations": 200}), Executor(), tmp_path / "r"
    )
    assert run.finish() == "solved"
    run.close("solved")
    assert json.loads(run.summary("solved").model_dump_json())["champion"]["score"] == "Infinity"
    saved = champion_from(champion_text(RunFile(tmp_path / "r").champion()), "")
    assert saved.test.mean == math.inf

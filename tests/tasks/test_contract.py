"""These tests hold for every task in the registry."""

import random

import numpy as np
import pytest
from building import experiment_of, random_network
from playing import example_game, plans_of

import neatlab
from neatlab.engine.experiment import Experiment
from neatlab.replay.replay import Replay
from neatlab.tasks.registry import TASKS
from neatlab.tasks.scenes import Canvas
from neatlab.tasks.task import episodes_of, new_heartbeat

LIMIT = 40
SEEDS = np.array([5, 6, 7])


@neatlab.task(inputs=2, outputs=1)
def guess(network):
    return float(network([random.random(), 1.0])[0])


@neatlab.task(inputs=2, outputs=1, together=True)
def guess_together(networks):
    question = [random.random(), 1.0]
    return [float(network(question)[0]) for network in networks]


# A task that is a user's code has no default to play.
USERS_CODE = {"game": example_game(), "function": guess, "population": guess_together}
USERS_CODE["two-player game"] = example_game("Pong")


@pytest.fixture(params=[name for name, kind in TASKS.items() if kind.can_play])
def task(request):
    if request.param not in USERS_CODE:
        return Experiment.of(request.param).task
    return experiment_of(USERS_CODE[request.param]).task


@pytest.fixture
def networks(task):
    spec, rng = task.describe(), np.random.default_rng(0)
    made = [random_network(rng, len(spec.inputs), len(spec.outputs)) for _ in range(3)]
    for network in made:
        network.scaling[:] = made[0].scaling
    return made


def results_of(task, networks, seeds=SEEDS):
    episodes = episodes_of(np.arange(len(networks)), seeds, LIMIT)
    return task.play(plans_of(networks), episodes, new_heartbeat()).results


def test_its_check_keeps_its_description(task):
    described, checked = task.describe(), task.check(new_heartbeat())
    assert (checked.inputs, checked.outputs) == (described.inputs, described.outputs)
    assert len(set(checked.inputs)) == len(checked.inputs)
    assert checked.repeats


def test_a_result_does_not_depend_on_the_rest_of_its_batch(task, networks):
    alone = [results_of(task, [each], seed[None]) for each in networks for seed in SEEDS]
    results = results_of(task, networks)
    assert results.tobytes() == np.concatenate(alone).tobytes()
    assert np.isfinite(results["score"]).all()
    assert (results["steps"] >= 1).all()
    assert (results["steps"] <= LIMIT).all() or not task.can_cut_episodes


def test_a_replay_is_the_episode_that_was_scored(task, networks):
    for network in networks:
        (result,) = results_of(task, [network], SEEDS[:1])
        replay = Replay(task, network, int(SEEDS[0]), LIMIT)
        assert (replay.trace.score, replay.trace.steps) == (result["score"], result["steps"])
        picture = replay.frame(1, Canvas(300, 200, dark=False)).picture
        assert picture is None or (picture.shape[2], picture.dtype) == (3, np.uint8)
        replay.close()

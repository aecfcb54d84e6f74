"""A reported score is the score of that champion on that task."""

import random
import threading
import tracemalloc
from itertools import combinations

import gymnasium as gym
import numpy as np
import pytest
from building import played, small

import neatlab
from neatlab.engine.evaluation import evaluator
from neatlab.engine.evaluation.scores import mean_score
from neatlab.replay.replay import Replay
from neatlab.storage.presets import load_preset
from neatlab.storage.run_file import RunFile
from neatlab.tasks.registry import task_from

SMALL = {"population.size": 12, "run.generations": 10}


def test_the_mean_is_exact_in_any_order():
    scores = np.random.default_rng(0).random(20).tolist()
    assert len({mean_score(random.Random(n).sample(scores, 20)) for n in range(50)}) == 1
    assert [mean_score([value] * 20) for value in (0.1, 0.7, 1.1)] == [0.1, 0.7, 1.1]


def test_a_tie_does_not_take_the_title():
    @neatlab.task(inputs=1, outputs=1, together=True)
    def luck(networks):
        return [random.random()] * len(networks)

    for seed in range(6):
        run = neatlab.evolve(luck, SMALL | {"population.elites": 0}, algorithm="neat", seed=seed)
        assert sum(generation.champion is not None for generation in run) == 1


def test_solved_describes_the_champion_that_is_reported():
    @neatlab.task(inputs=1, outputs=1, threshold=0.9, together=True)
    def risky(networks):
        luck, stakes = random.random(), [network([1.0])[0] for network in networks]
        return [-30 if luck < stake**2 / 50 else 1 + stake / 10 for stake in stakes]

    lost_it = 0
    bold = {key: value for key, value in load_preset("xor").settings.items() if "run." not in key}
    bold |= {"episodes.validation_share": 1, "episodes.validation": 8}
    for seed in range(18):
        settings = (bold if seed < 12 else {}) | SMALL | {"run.keep_going": True}
        run = neatlab.evolve(risky, settings, algorithm="neat", seed=seed)
        flags, summary = [generation.solved for generation in run], run.finish()
        champion = summary.champion
        assert summary.solved == (champion.score - 2 * champion.score_error >= 0.9)
        assert summary.solved or not flags[-1]
        lost_it += any(flags) and not summary.solved
    assert lost_it


@pytest.mark.parametrize(
    ("settings", "threshold"),
    [
        ({}, -110),
        ({"step_limit": 200}, -110),
        ({"step_limit": 100}, None),
        ({"step_limit": 900}, None),
        ({"step_limit": 100, "threshold": -95}, -95),
        ({"threshold": "none"}, None),
    ],
)
def test_the_registered_threshold_holds_for_the_registered_limit(settings, threshold):
    task = task_from("gymnasium", {"id": "MountainCar-v0"} | settings)
    assert task.describe().threshold == threshold


def test_a_new_threshold_lets_a_solved_run_go_on():
    solved = neatlab.evolve("cartpole", {"environment.threshold": 12}, seed=1, workers=1).finish()
    harder = {"environment.threshold": 501, "run.generations": solved.generations + 1}
    after = neatlab.resume(solved.run, harder, workers=1).finish()
    assert (solved.solved, after.solved, after.stop_reason) == (True, False, "generations")


def test_the_champion_remembers_between_calls():
    @neatlab.task(inputs=1, outputs=1, together=True)
    def echo(networks):
        return [network([1])[0] * -1 + network([1])[0] for network in networks]

    recurrent = {"network.recurrence": "self", "mutation.add_connection": 1.0}
    run = neatlab.evolve(echo, SMALL | recurrent, algorithm="neat", seed=1)
    score = run.finish().champion.score
    assert score > 0.01
    assert -run.champion([1])[0] + run.champion([1])[0] == score


@pytest.mark.parametrize("noise", [0, 0.01])
def test_in_self_play_a_challenger_meets_the_champion(noise, caplog):
    misses = []

    @neatlab.task(inputs=1, outputs=1, threshold=1, together=True)
    def duel(networks):
        target = 0.37 + (random.gauss(0, noise) if noise else 0)
        miss = [abs(network([1.0])[0] - target) for network in networks]
        misses.append(min(miss))
        wins = [0] * len(networks)
        for a, b in combinations(range(len(networks)), 2):
            wins[a if miss[a] < miss[b] else b] += 1
        return [count / (len(networks) - 1) for count in wins]

    run = neatlab.evolve(
        duel, {"population.size": 20, "run.generations": 30}, algorithm="neat", seed=1
    )
    summary = run.finish()
    assert abs(run.champion([1.0])[0] - 0.37) < 0.03
    assert (summary.generations, summary.solved) == (30, False)
    assert summary.champion.generation > 0
    assert caplog.text.count("only against others") == 1


def test_an_exact_function_is_called_a_few_times_a_generation():
    sizes = []

    @neatlab.task(inputs=1, outputs=1, together=True)
    def steady(networks):
        sizes.append(len(networks))
        return [-abs(network([1])[0] - 0.3) for network in networks]

    run = neatlab.evolve(steady, SMALL | {"episodes.training": 5}, seed=1)
    champion = run.finish().champion
    assert (champion.score, champion.score_error) == (-abs(run.champion([1])[0] - 0.3), 0)
    assert sizes.count(12) == 10
    assert sizes.count(1) == 4 + 100  # the check, the first and last champion, and the test
    assert len(sizes) <= 3 * 10 + 100


def test_chance_that_only_a_good_network_meets_ends_the_shortcut(caplog):
    @neatlab.task(inputs=1, outputs=1, threshold=1.5, together=True)
    def gamble(networks):
        stakes = [network([1])[0] for network in networks]
        luck = random.random() if max(stakes) > 0.9999 else 0
        return [2 * (luck < 0.5) if stake > 0.9999 else stake / 2 for stake in stakes]

    run = neatlab.evolve(gamble, SMALL | {"run.generations": 40}, seed=1)
    summary = run.finish()
    assert RunFile(run.path).spec_at(0).is_exact
    assert not summary.solved
    assert 0.7 < summary.champion.score < 1.3
    assert run.champion.test_score.episodes == 100
    assert "has chance in it after all" in caplog.text


def test_a_function_is_never_cut_short_in_training_or_in_replay():
    @neatlab.task(inputs=1, outputs=1, together=True)
    def long(networks):
        return [sum(network([step])[0] for step in range(9)) for network in networks]

    run = neatlab.evolve(long, SMALL | {"episodes.first_limit": 2}, seed=1)
    run.finish()
    file = RunFile(run.path)
    agent = file.agent_of_row(file.records()[0].featured[0])
    agent = agent.with_code(run.champion.agent.task.code)
    assert agent.episode.limit == agent.spec.step_limit
    assert Replay(agent.task, agent.network, 0, 2).trace.score == agent.episode.score


def test_runs_in_one_process_are_isolated():
    def paying(value):
        @neatlab.task(inputs=1, outputs=1, together=True)
        def fitness(networks):
            return [value + 0 * random.random()] * len(networks)

        return fitness

    states = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    runs = [neatlab.evolve(paying(value), SMALL, seed=1) for value in (1.0, 2.0)]
    assert [run.finish().best_fitness for run in runs] == [1, 2]
    assert (random.getstate(), np.random.get_state()[1].tolist()) == states  # noqa: NPY002


def test_watching_in_another_thread_changes_nothing():
    @neatlab.task(inputs=1, outputs=1, together=True)
    def noisy(networks):
        targets = [random.random() for _ in range(200)]
        return [-abs(network([1])[0] - sum(targets) / 200) for network in networks]

    alone = neatlab.evolve(noisy, SMALL, seed=1)
    expected, agent = [each.statistics["mean_fitness"] for each in alone], alone.champion.agent
    done, scores = threading.Event(), set()

    def watch():
        while not done.is_set():
            scores.add(Replay(agent.task, agent.network, agent.episode.seed, 9).trace.score)

    watcher = threading.Thread(target=watch)
    watcher.start()
    watched = [each.statistics["mean_fitness"] for each in neatlab.evolve(noisy, SMALL, seed=1)]
    done.set()
    watcher.join()
    assert (watched, scores) == (expected, {agent.episode.score})


class Wide(gym.Env):
    observation_space = gym.spaces.Box(-1, 1, (1000,))
    action_space = gym.spaces.Discrete(1)

    def reset(self, seed=None, options=None):
        return np.full(1000, random.random(), "f4"), {}

    def step(self, action):
        return self.reset()[0], random.random(), True, False, {}


def test_memory_does_not_grow_with_episodes_times_inputs(monkeypatch):
    gym.register("Wide-v0", Wide)
    monkeypatch.setattr(evaluator, "MOST_SUMS_AT_ONCE", 50_000)
    peaks, sums = [], []
    for training in (5, 30):
        settings = {"environment.id": "Wide-v0", "episodes.training": training, "episodes.heats": 0}
        tracemalloc.start()
        sums.append(played(small("gymnasium", settings), 1).state.inputs)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]
    monkeypatch.undo()
    assert played(small("gymnasium", settings), 1).state.inputs.tobytes() == sums[1].tobytes()

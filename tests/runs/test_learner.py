"""Runs in which a learner works beside evolution, on real environments."""

from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest
from building import continued, played, story

from neatlab.algorithms.auto.auto import LEARNER
from neatlab.algorithms.auto.shares import StepShares
from neatlab.core.errors import SettingsError
from neatlab.engine.experiment import Experiment
from neatlab.engine.learning import buffer
from neatlab.execution.executors import Executor, ProcessExecutor
from neatlab.replay.replay import Replay
from neatlab.runs.ancestry import trace_ancestors
from neatlab.runs.births import trace_birth
from neatlab.runs.choosing import experiment_named
from neatlab.runs.forking import fork
from neatlab.runs.rewind import rebuild_generation
from neatlab.runs.run import Run
from neatlab.storage.run_file import RunFile

GENERATIONS = 14
EDITS = {
    4: {"episodes.training": 2, "episodes.heats": 1},
    6: {"learner.enabled": False, "episodes.training": 1, "episodes.heats": 0},
    8: {"learner.enabled": True},
    11: {"environment.step_limit": 50},
}


def auto(name, changes=(), seed=1):
    return replace(experiment_named(name).changed(dict(changes)), seed=seed)


def short_pendulum():
    return auto("Pendulum-v1", {"environment.step_limit": 60, "episodes.limit": 30})


@pytest.fixture(autouse=True, scope="module")
def small_buffer():
    """So that these short runs overflow it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(buffer, "MOST_STEPS", 3000)
        yield


@pytest.fixture(scope="module")
def whole(small_buffer, tmp_path_factory):
    path = tmp_path_factory.mktemp("learner") / "whole"
    played(short_pendulum(), GENERATIONS, path, EDITS)
    return RunFile(path)


def test_a_task_with_no_preset_gets_a_learner_only_if_its_steps_are_dear():
    assert experiment_named("Pendulum-v1").learns
    assert not experiment_named("Pendulum-v1").with_algorithm("es").learns
    assert not Experiment.general("snake", "auto").learns


def test_a_setting_of_another_algorithm_names_that_one():
    with pytest.raises(SettingsError, match='belongs to the algorithm "neat"'):
        Experiment.general("xor", "auto").changed({"mutation.add_node": 0.1})


def test_the_learner_swings_up_the_pendulum(monkeypatch):
    monkeypatch.setattr(buffer, "MOST_STEPS", 250_000)
    run = Run.start(auto("Pendulum-v1", {"run.max_steps": 60_000}), Executor(), None)
    run.finish()
    assert run.champion.network.hidden_nodes == 64
    assert run.champion.test.mean > -250


class Cards(gym.Env):
    """Each step pays the worth of the chosen card. The best card may be banned."""

    observation_space = gym.spaces.Box(0, 1, (4,), np.float64)
    action_space = gym.spaces.Discrete(4)

    def deal(self):
        self.worth, self.legal = self.np_random.random(4), np.ones(4, np.int8)
        self.legal[self.np_random.integers(4)] = 0
        return self.worth, {"action_mask": self.legal}

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        return self.deal()

    def step(self, action):
        assert self.legal[action]
        reward = self.worth[action] - self.worth[self.legal == 1].max()
        worth, info = self.deal()
        return worth, reward, False, False, info


def test_the_learner_takes_the_best_legal_choice():
    gym.register("Cards-v0", Cards, max_episode_steps=20)
    history = played(auto("Cards-v0"), 12).history
    assert history.series("learner_fitness")[-3:].mean() > -0.7  # chance gets -5


def test_the_switch_takes_the_learner_out_of_the_population(whole):
    has_learner = [LEARNER in record.featured["species"] for record in whole.records()]
    assert [at for at, has in enumerate(has_learner) if not has] == [0, 6, 7]


@pytest.mark.parametrize("generation", [2, 7, 10, 12])
def test_a_fork_repeats_the_original(whole, generation, tmp_path):
    forked = fork(whole, generation, tmp_path / "fork")
    continued(Run.resume(forked, Executor()), GENERATIONS)
    assert story(forked.path) == story(whole.path)


def test_a_run_that_is_resumed_again_and_again_is_the_same(whole, tmp_path):
    played(short_pendulum(), 3, tmp_path / "run", EDITS)
    for generation in (6, 9, 10, GENERATIONS):
        continued(Run.resume(RunFile(tmp_path / "run"), Executor()), generation, EDITS)
    assert story(tmp_path / "run") == story(whole.path)


def test_workers_give_the_same_run(whole, tmp_path):
    played(short_pendulum(), GENERATIONS, tmp_path / "run", EDITS, ProcessExecutor(2, None, None))
    assert story(tmp_path / "run") == story(whole.path)


def test_an_explorer_replays_its_score(whole):
    past = next(
        past
        for past in (rebuild_generation(whole, at) for at in range(GENERATIONS))
        if (past.population.members["species"] == LEARNER).sum() > 1
    )
    row = past.genome_rows(1)[-1]
    agent = whole.agent_of_row(row, past.genome(row["genome"]))
    seed, limit, score = vars(agent.episode).values()
    assert Replay(agent.task, agent.network, seed, limit).trace.score == score


def test_every_members_line_goes_back_to_a_genome_without_parents(whole):
    for id in rebuild_generation(whole, 9).population.members["id"][[0, 5, -1]].tolist():
        assert not trace_ancestors(whole, id, 9)[0].genome.parents


@pytest.mark.parametrize("generation", [1, 2, 3, 8, 9])
def test_every_newborn_has_a_birth(whole, generation):
    members = rebuild_generation(whole, generation).population.members
    for member in members[members["born"] == generation][[0, 1, -1]]:
        method = trace_birth(whole, int(member["id"]), generation).method
        assert ("learner" in method) == (member["species"] == LEARNER)


def learner_share(evolution, learner, champion_scores):
    shares = StepShares()
    for score in champion_scores:
        shares = shares.after_turn(1000, shares.is_learners_turn).after_champion(score)
        shares = shares.after_match(evolution, learner)
    return shares.learner_share


@pytest.mark.parametrize(
    ("evolution", "learner", "share"),
    [(10, 100, 0.9), (100, 10, 0.1), (100, 100, 0.5), (-9, -4, 0.9)],
)
def test_the_steps_go_to_the_side_that_leads(evolution, learner, share):
    assert learner_share(evolution, learner, range(200)) == pytest.approx(share, abs=0.05)


def test_a_leading_learner_loses_its_steps_when_the_run_stalls():
    assert learner_share(10, 100, [100] * 2000) == pytest.approx(0.1, abs=0.05)


def test_a_run_whose_audit_delayed_evolution_is_rebuilt(tmp_path):
    played(auto("Pendulum-v1", {"episodes.limit": 10}), 9, tmp_path / "run")
    file = RunFile(tmp_path / "run")
    assert any(outcome.results.audit_steps for outcome in file.outcomes(0, 7))
    assert rebuild_generation(file, 8).search.shares.steps == (
        file.records()[8].statistics["env_steps"] - file.records()[8].statistics["validation_steps"]
    )

"""These tests play PettingZoo's own environments, and small ones of a user's."""

import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pettingzoo
import pytest
from building import continued, experiment_of, network_of, played, story
from gymnasium import spaces

from neatlab.core.errors import SettingsError
from neatlab.engine.self_play.matches import play_match
from neatlab.exchange.policy import policy_source
from neatlab.execution.discovery import load_code
from neatlab.execution.executors import Executor, ProcessExecutor
from neatlab.runs.choosing import experiment_named
from neatlab.runs.forking import fork
from neatlab.runs.run import Run
from neatlab.storage.run_file import RunFile
from neatlab.tasks.seats import COACH, idle_network
from neatlab.tasks.task import new_heartbeat
from neatlab.tasks.zoo.making import make_for_two

QUICK = {"population.size": 5, "episodes.training": 2, "self_play.games": 4}


class Bids(pettingzoo.ParallelEnv):
    """In each of three rounds, a player wins its lead in the bids. The mask forbids a bid of 3."""

    metadata = {"name": "bids"}
    render_mode = None

    def __init__(self, players=2, shared=False, extra_bids=0):
        self.possible_agents = ["ann", "bob", "cy"][:players]
        self.shared, self.extra_bids = shared, extra_bids

    def observation_space(self, agent):
        return spaces.Box(0, 3, (1,))

    def action_space(self, agent):
        return spaces.Discrete(4 + self.extra_bids * (agent == "bob"))

    def reset(self, seed=None, options=None):
        self.agents, self.round = self.possible_agents[:], 0
        return self.each([0.0]), self.each({"action_mask": np.array([1, 1, 1, 0])})

    def step(self, actions):
        assert 3 not in actions.values()
        self.round += 1
        lead = actions["ann"] - actions["bob"] if self.round > 1 else 0
        rewards = {"ann": lead, "bob": lead if self.shared else -lead}
        self.agents = self.agents if self.round < 3 else []
        ends = self.each(False), self.each(self.round == 3)
        return self.each([self.round]), rewards, *ends, self.each({"action_mask": [1, 1, 1, 0]})

    def each(self, value):
        return dict.fromkeys(self.possible_agents, value)


def bidder(*preferences):
    return network_of(
        1, 4, [(1 + bid, each, "identity") for bid, each in enumerate(preferences)], []
    )


def tic_tac_toe():
    return replace(experiment_named("classic/tictactoe-v3").changed(QUICK), seed=1)


@pytest.mark.parametrize("what", [Bids, Bids()], ids=["class", "instance"])
def test_a_parallel_environment_is_played_with_its_masks_from_both_seats(what):
    task = experiment_of(what).task
    spec = task.check(new_heartbeat())
    match = play_match(Executor(), task, spec, bidder(0, 1, 2, 3), bidder(1, 0, 0, 0), np.arange(1))
    assert match.scores.tolist() == [[4, 4]]  # two rounds of 2 against 0
    assert (spec.is_masked, spec.unit) == (True, "points against a random player")


def test_the_first_free_square_scores_against_a_random_player_as_counting_says():
    def expectation(board, mover, seat):
        lines = np.array(board).reshape(3, 3)
        sums = [*lines.sum(0), *lines.sum(1), lines.trace(), lines[::-1].trace()]
        free = [place for place in range(9) if not board[place]]
        if 3 in np.abs(sums) or not free:
            return -mover * seat * (3 in np.abs(sums))
        moves = free[:1] if mover == seat else free
        boards = ([*board[:place], mover, *board[place + 1 :]] for place in moves)
        return np.mean([expectation(each, -mover, seat) for each in boards])

    task = tic_tac_toe().task
    spec = task.describe()
    match = play_match(Executor(), task, spec, idle_network(spec), COACH, 8 * np.arange(300))
    expected = [expectation([0] * 9, 1, seat) for seat in (1, -1)]
    assert match.scores.mean(axis=0) == pytest.approx(expected, abs=0.15)


def test_a_match_of_two_networks_is_not_one_game_over_and_over():
    task = tic_tac_toe().task
    spec = task.describe()
    idle = idle_network(spec)
    scores = play_match(Executor(), task, spec, idle, idle, 8 * np.arange(30)).scores
    assert len(set(scores[:, 0])) > 1
    assert scores[:, 0].tolist() == (-scores[:, 1]).tolist()


def test_a_run_that_is_resumed_on_workers_is_the_same_run(tmp_path):
    played(tic_tac_toe(), 5, tmp_path / "whole")
    played(tic_tac_toe(), 2, tmp_path / "cut")
    continued(Run.resume(RunFile(tmp_path / "cut"), ProcessExecutor(2, None, None)), 5)
    assert story(tmp_path / "cut") == story(tmp_path / "whole")


def test_a_fork_repeats_the_original(tmp_path):
    played(tic_tac_toe(), 5, tmp_path / "whole")
    forked = fork(RunFile(tmp_path / "whole"), 2, tmp_path / "fork")
    continued(Run.resume(forked, Executor()), 5)
    assert story(forked.path) == story(tmp_path / "whole")


def test_an_exported_policy_makes_legal_moves(tmp_path):
    (tmp_path / "policy.py").write_text(policy_source(played(tic_tac_toe(), 2).champion))
    policy = runpy.run_path(str(tmp_path / "policy.py"))["Policy"]()
    environment = pettingzoo.make("aec", "classic/tictactoe-v3")
    environment.reset(seed=0)
    for _ in range(5):
        observation = environment.last()[0]
        action = policy.act(observation)
        assert observation["action_mask"][action]
        environment.step(action)


def test_a_files_environment_is_offered_as_a_task(tmp_path):
    text = Path(__file__).read_text("utf-8")
    head = "import numpy as np, pettingzoo\nfrom gymnasium import spaces\n"
    (tmp_path / "bids.py").write_text(
        head + text[text.index("class Bids") : text.index("def bidder")]
    )
    code = load_code([tmp_path / "bids.py"])
    assert experiment_named("Bids", code).task_name == "pettingzoo"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 3}, "for two players, but Bids lists 3"),
        ({"shared": True}, "rewards both players alike"),
        (
            {"extra_bids": 1},
            r"action space of ann is Discrete\(4\), and that of bob is Discrete\(5",
        ),
        ({"colour": 1}, "pettingzoo.options: .*colour"),
    ],
)
def test_an_environment_that_self_play_cannot_use_gets_a_plain_message(options, message):
    task = experiment_of(Bids).changed({"pettingzoo.options": options}).task
    with pytest.raises(SettingsError, match=message):
        task.check(new_heartbeat())


def test_an_unknown_id_gets_a_plain_message():
    with pytest.raises(SettingsError, match=r"pettingzoo\.id: .*classic/noughts-v1"):
        experiment_named("classic/noughts-v1").task.describe()


def test_an_environment_that_draws_by_default_trains_unseen():
    class Watched(Bids):
        def __init__(self, render_mode="human"):
            super().__init__()
            self.render_mode = render_mode

    assert make_for_two("Watched", Watched, {}, draws=False).unwrapped.render_mode is None

import itertools

import numpy as np
import plain_games
import pytest
from playing import action_of, champion, outcomes_of, random_players

from neatlab.replay.replay import Replay
from neatlab.tasks.games.double_pole.game import DoublePole
from neatlab.tasks.games.kit.playthrough import Playthrough
from neatlab.tasks.registry import task_from


@pytest.mark.parametrize(
    "options", [{}, {"velocities": False, "short_pole": 0.5, "force": 3, "tilt": 1}]
)
def test_the_kernels_follow_the_plain_rules(options):
    game, endings = DoublePole.with_options(**options), set()
    for network in random_players(game, 20):
        ours, plain = Playthrough(game, 0), plain_games.DoublePole(game.settings)
        controller = network.controller()
        while not ours.is_over:
            assert ours.inputs == pytest.approx(plain.observe(), abs=1e-7)
            action = action_of(game, controller, ours.inputs)
            ours.act(action)
            plain.step(action)
            assert (ours.ending, ours.state.score) == (plain.ending, plain.score)
        endings.add(ours.ending)
    assert "dropped the short pole" in endings


def test_a_balanced_cart_that_drifts_leaves_the_track():
    playthrough = Playthrough(DoublePole.with_options(), 0)
    playthrough.state.long_angle, playthrough.state.speed = 0, 0.7
    while not playthrough.is_over:
        playthrough.press(set())
    assert (playthrough.ending, playthrough.state.score) == ("left the track", 171)


def test_the_calm_fitness_is_gruaus():
    game = DoublePole.with_options(velocities=False, fitness="calm")
    networks = [champion("double-pole-memory").network]
    for network in networks + random_players(game, 2):
        (result,) = outcomes_of(game, [network], [0], 300).results
        plain, controller = plain_games.DoublePole(game.settings), network.controller()
        while plain.ending is None and plain.score < 300:
            plain.step(action_of(game, controller, plain.observe()))
        assert result["fitness"] == pytest.approx(plain.calm_fitness())


def test_the_varied_starts_are_the_published_ones():
    game = DoublePole.with_options(starts="varied")
    fields = ["x", "speed", "long_angle", "long_rate"]
    starts = [Playthrough(game, seed).state[fields].item() for seed in range(625)]
    shares = np.array([0.05, 0.25, 0.5, 0.75, 0.95])
    axes = [(2 * shares - 1) * edge for edge in (2.16, 1.35, 0.0628, 0.1501)]
    np.testing.assert_allclose(sorted(starts), list(itertools.product(*axes)))


def test_without_velocities_a_full_episode_earns_a_point_for_each_start_that_it_lasts():
    network = champion("double-pole-memory").network
    varied = DoublePole.with_options(velocities=False, starts="varied")
    lasted = (outcomes_of(varied, [network], range(625), 1000).results["score"] == 1000).sum()
    task = task_from("double_pole", {"velocities": False, "steps": 500})
    assert 200 <= lasted < 625
    assert task.describe().threshold == 700
    assert outcomes_of(task.game, [network], [0], 500).results["score"] == 500 + lasted
    assert outcomes_of(task.game, [network], [0], 499).results["score"] == 499
    assert Replay(task, network, 0, 500).trace.score == 500 + lasted


def test_a_motion_that_has_died_down_stops_before_it_is_denormal():
    playthrough = Playthrough(DoublePole.with_options(), 0)
    playthrough.state.long_angle = 1e-70
    playthrough.press(set())
    assert not playthrough.inputs.any()

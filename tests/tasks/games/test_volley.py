import numpy as np
import plain_games
import pytest
from playing import action_of, plans_of, random_players

from neatlab.core.streams import PRACTICE
from neatlab.tasks.games.kit.batch import play_batch
from neatlab.tasks.games.kit.crowd import GameCrowd
from neatlab.tasks.games.kit.environment import GameEnv
from neatlab.tasks.games.kit.match import HeadToHead
from neatlab.tasks.games.kit.playthrough import Playthrough
from neatlab.tasks.games.volley.coach import coach
from neatlab.tasks.games.volley.game import Volley
from neatlab.tasks.seats import COACH, idle_network
from neatlab.tasks.task import episodes_of, new_heartbeat

GAME = Volley.with_options()
RIGHT = 4  # a seed that seats the network on the right


@pytest.mark.parametrize("options", [{}, {"gravity": 17.3, "net": 5.1}])
def test_the_kernels_follow_the_plain_rules(options):
    game, rng, returns = Volley.with_options(**options), np.random.default_rng(0), 0
    for seed in (0, 8):
        ours = Playthrough(game, seed)
        bodies = ours.state.bodies
        plain = plain_games.Volley(game.settings, lambda ball=bodies[2]: complex(*ball[2:]))
        while not ours.is_over:
            assert np.allclose(
                [ours.inputs, ours.rivals_inputs()], list(map(plain.observe, (0, 1)))
            )
            # A rally magnifies rounding, so each step begins from the same numbers.
            plain.places = [complex(*body[:2]) for body in bodies]
            plain.speeds = [complex(*body[2:]) for body in bodies]
            actions = (
                list(coach(ours.state, ours.rules, int(ours.state.own_seat))),
                rng.integers(2, size=3).tolist(),
            )
            ours.act(*actions)
            plain.step(actions)
            assert (ours.ending, ours.state.score) == (plain.ending, plain.score)
        assert ours.ending == "game over"
        returns += ours.state.returns.sum()
    assert returns > 3


def test_serves_cover_their_range():
    serves = np.array([Playthrough(GAME, 8 * seed).inputs[6:8] for seed in range(200)]) * 10
    assert np.allclose([serves.min(axis=0), serves.max(axis=0)], [(-20, 10), (20, 25)], atol=1)


def test_a_practice_episode_is_one_rally():
    episodes = episodes_of(np.arange(2), PRACTICE + np.arange(20), 3000)
    results = play_batch(GAME, plans_of(random_players(GAME, 2)), episodes, new_heartbeat()).results
    assert set(results["score"]) == {-1, 1}


@pytest.mark.parametrize("first_seed", [0, PRACTICE])
def test_training_plays_each_opponent_as_a_playthrough_does(first_seed):
    networks = random_players(GAME, 3)
    opponents = COACH, networks[2], networks[0]  # the second has a memory
    episodes = episodes_of(np.arange(3), first_seed + 4 * np.arange(6), 200)
    played = play_batch(GAME, plans_of(networks), episodes, new_heartbeat(), opponents)
    for row, (network, seed, limit) in enumerate(episodes.tolist()):
        ours = Playthrough(GAME, seed, opponents[seed // 8 % 3])
        controller = networks[network].controller()
        while not ours.is_over and ours.state.steps < limit:
            ours.act(action_of(GAME, controller, ours.inputs))
        assert played.results[["score", "steps"]][row] == ours.state[["score", "steps"]]
        assert played.behaviours[row].tolist() == list(ours.behaviour().values())


def test_each_of_a_crowd_has_an_opponent_with_a_memory_of_its_own():
    *networks, opponent = random_players(GAME, 3)
    crowd, alone = (GameCrowd(GAME, each, 0, 300, opponent) for each in (networks, networks[1:]))
    for step in range(0, 301, 20):
        crowd.seek(step)
    alone.seek(300)
    assert crowd.states["bodies"][1].tolist() == alone.states["bodies"][0].tolist()


@pytest.mark.parametrize("seed", [0, RIGHT])
def test_the_left_key_goes_left_from_either_seat(seed):
    ours = Playthrough(GAME, seed)
    before = ours.state.bodies[seed // RIGHT, 0]
    ours.press({"left"})
    assert ours.state.bodies[seed // RIGHT, 0] == pytest.approx(before - 17.5 / 30)


def test_a_humans_points_are_the_networks_losses():
    match = HeadToHead(GAME, idle_network(GAME), RIGHT)
    while match.ending is None:
        match.advance(set())
    assert match.scores[0] == -match.scores[1] != 0


def test_a_32_bit_seed_gives_gymnasium_a_whole_game():
    environment = GameEnv(Volley)
    environment.reset(seed=2**32 - 1)
    steps = (environment.step([0, 0, 0]) for _ in range(3000))
    info = next(info for _, _, terminated, _, info in steps if terminated)
    assert max(info["won"], info["lost"]) == 5

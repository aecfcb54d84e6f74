import numpy as np
import plain_games
import pytest
from playing import action_of, champion, outcomes_of, random_players

from neatlab.tasks.games.flappy.game import Flappy
from neatlab.tasks.games.flappy.rules import RING
from neatlab.tasks.games.kit.playthrough import Playthrough


@pytest.mark.parametrize("options", [{}, {"gap": 30, "speed": 31, "spacing": 55.1, "shift": 9}])
def test_the_kernels_follow_the_plain_rules(options):
    game, endings = Flappy.with_options(**{"speed": 40.3, "pipes": 20} | options), set()
    settings = game.settings
    for seed, network in enumerate([champion("flappy").network] * 2 + random_players(game, 20)):
        ours, controller = Playthrough(game, seed), network.controller()
        openings = ours.state.openings[:2].tolist()
        plain = plain_games.Flappy(settings, openings)
        while not ours.is_over:
            assert ours.inputs == pytest.approx(plain.observe())
            action = action_of(game, controller, ours.inputs)
            if ours.act(action):
                openings.append(ours.state.openings[len(openings) % RING])
            plain.step(action)
            assert (ours.ending, ours.state.score) == (plain.ending, plain.score)
        assert abs(np.diff(openings)).max() <= settings.shift
        assert abs(np.subtract(openings, 50)).max() <= 44 - settings.gap / 2
        endings.add(ours.ending)
    assert endings == set(game.endings)


def test_no_network_of_a_first_generation_comes_near_the_threshold():
    game = Flappy.with_options()
    results = outcomes_of(game, random_players(game, 600), range(5), game.step_limit).results
    assert results["score"].reshape(-1, 5).mean(axis=1).max() < game.threshold / 4

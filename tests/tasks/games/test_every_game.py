"""These tests hold for every game. A built-in game is tested by being in the registry."""

import pickle
import pkgutil

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from playing import action_of, count_of, example_game, outcomes_of, random_players

from neatlab.tasks.games.kit.crowd import GameCrowd
from neatlab.tasks.games.kit.environment import GameEnv
from neatlab.tasks.games.kit.playthrough import Playthrough
from neatlab.tasks.games.kit.task import GameScene
from neatlab.tasks.games.registry import GAMES
from neatlab.tasks.scenes import Canvas

BUILT_IN = {path.partition(":")[2]: pkgutil.resolve_name(path) for path in GAMES}
CASES = [
    *((name, {}) for name in [*BUILT_IN, "Bounce", "Pong"]),
    ("Snake", {"movement": "four", "board": 9}),
    ("Race", {"track": "random"}),
    ("Creature", {"body": "worm", "ground": "hurdles", "evolve_body": True}),
    ("DoublePole", {"velocities": False, "starts": "varied"}),
]
LIMIT = 150
MARK = "#ff00ff"  # a colour that no game uses


@pytest.fixture(params=CASES, ids=str)
def game(request):
    name, options = request.param
    return (BUILT_IN.get(name) or example_game(name)).with_options(**options)


@pytest.mark.parametrize("name", BUILT_IN)
def test_it_passes_gymnasiums_checker_under_its_id(name):
    environment = gymnasium.make(f"neatlab/{name}-v0", render_mode="rgb_array")
    check_env(environment.unwrapped)


def test_every_way_to_play_gives_the_same_episodes(game):
    networks, seeds = random_players(game, 7), [3, 4, 5, 6, 7]
    outcomes = outcomes_of(game, networks, seeds, LIMIT)
    environment, scene = GameEnv(type(game), **vars(game.settings)), GameScene(game)
    for row, (_, score, steps) in enumerate(outcomes.results.tolist()):
        network, seed = networks[row // 5], seeds[row % 5]
        controller, (inputs, _) = network.controller(), environment.reset(seed=seed)
        scene.begin(network, seed)
        stepped = replayed = 0.0
        for _ in range(steps):
            assert scene.ending is None
            inputs, reward, is_over, _, info = environment.step(action_of(game, controller, inputs))
            assert inputs in environment.observation_space
            stepped += reward
            replayed += scene.advance()
        assert stepped == replayed == score
        assert is_over or steps == LIMIT
        assert info["ending"] == scene.ending
        behaviour = environment.playthrough.behaviour()
        assert list(behaviour.values()) == outcomes.behaviours[row].tolist()
    assert list(behaviour) == list(game.measures)
    assert np.ptp(outcomes.behaviours, axis=0).all() or game.unit == "pipes"
    assert scene.gauges()


def test_an_outcome_does_not_depend_on_what_else_is_played(game):
    networks = random_players(game, 12)
    together = outcomes_of(game, networks, range(5), LIMIT)
    alone = [outcomes_of(game, [each], [seed], LIMIT) for each in networks for seed in range(5)]
    for whole, *parts in zip(together, *alone, strict=True):
        assert whole.tobytes() == np.concatenate(parts).tobytes()


def test_seeds_differ_unless_it_is_exact(game):
    # There are several players, since a random body may fall before it has seen anything.
    observed = outcomes_of(game, random_players(game, 4), range(8), LIMIT).observed
    kinds = [len({row.tobytes() for row in rows}) for rows in np.split(observed, 4)]
    assert (max(kinds) == 1) == game.is_exact


def test_each_of_a_crowd_plays_as_it_would_alone(game):
    networks = random_players(game, 9)
    crowd = GameCrowd(game, networks, 2, LIMIT)
    for step in (10, LIMIT, 25):
        crowd.seek(step)
        results = outcomes_of(game, networks, [2], step).results
        assert crowd.states[["score", "steps"]].tolist() == results[["score", "steps"]].tolist()
        assert (crowd.states["steps"][crowd.states["ending"] == 0] == step).all()


@pytest.mark.parametrize("dark", [False, True])
def test_a_player_of_a_crowd_is_found_where_its_colour_is(game, dark):
    crowd = GameCrowd(game, random_players(game, 6), 2, LIMIT)
    crowd.seek(1)
    colours = ["#777777"] * 4 + [MARK, "#777777"]
    picture = crowd.draw(Canvas(700, 500, dark), colours, focus=4)
    picture = pickle.loads(pickle.dumps(picture))
    height, width, _ = picture.pixels.shape
    assert (width == 700 and height <= 500) or (width <= 700 and height == 500)
    marked = np.argwhere((abs(picture.pixels - np.array([255, 0, 255])) < 12).all(axis=2))
    assert len(marked) > 10
    assert {picture.player_at((x + 0.5, y + 0.5)) for y, x in marked} == {4}
    assert picture.player_at((-50, -50)) is None
    assert picture.viewport.to_pixel(picture.viewport.to_world((33, 44))) == pytest.approx((33, 44))


def test_the_dead_are_faded(game):
    crowd, canvas = GameCrowd(game, random_players(game, 2), 2, LIMIT), Canvas(900, 700, True)
    crowd.states["ending"][0] = 1 + (game.good_ending == 1)
    pictures = [crowd.draw(canvas, [MARK, "#777777"], focus).pixels for focus in (1, 0)]
    assert count_of(MARK, pictures[0]) == 0
    assert count_of(MARK, pictures[1]) > 0 or not game.shares_world


def test_a_picture_keeps_nothing_of_those_before(game):
    watched, unwatched = Playthrough(game, 1), Playthrough(game, 1)
    canvas = Canvas(333, 217, True, input=len(game.inputs) - 1)
    first = watched.draw(canvas).pixels
    for _ in range(12):
        watched.press({*list(game.keys)[-2:-1]})
        unwatched.press({*list(game.keys)[-2:-1]})
        last = watched.draw(canvas).pixels
    np.testing.assert_array_equal(last, unwatched.draw(canvas).pixels)
    assert (last != first).any()
    assert watched.draw(canvas._replace(dark=False)).pixels.mean() > last.mean() + 50


def test_a_picture_fits_any_canvas(game):
    watched = Playthrough(game, 1)
    for width, height in ((1, 1), (40, 900), (900, 12), (0, 0)):
        shape = watched.draw(Canvas(width, height, False)).pixels.shape
        assert shape[:2] <= (max(height, 1), max(width, 1))


def test_each_key_does_something(game):
    def played(held, seed):
        playthrough = Playthrough(game, seed)
        for _ in range(20):
            playthrough.press(held)
        return playthrough.state.tobytes()

    assert game.keys
    for key in game.keys:
        others = {"up"} - {key} if game.is_continuous else set()  # nothing steers at rest
        assert any(played({key, *others}, seed) != played(others, seed) for seed in range(4))


def test_an_illegal_action_is_refused(game):
    environment = GameEnv(type(game), **vars(game.settings))
    with pytest.raises(gymnasium.error.ResetNeeded):
        environment.step(environment.action_space.sample())
    environment.reset(seed=0)
    with pytest.raises(ValueError, match="expected an action"):
        environment.step([np.nan] * len(game.outputs) if game.is_continuous else len(game.outputs))


def test_a_colour_of_three_numbers_is_refused():
    crowd = GameCrowd(game := example_game().with_options(), random_players(game, 1), 0, LIMIT)
    with pytest.raises(TypeError, match="#rrggbb"):
        crowd.draw(Canvas(50, 50, True), [(0, 200, 0)], 0)

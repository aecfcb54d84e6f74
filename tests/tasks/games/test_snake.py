from dataclasses import replace

import numpy as np
import plain_versions
import pytest
from building import FIXTURES, network_of, played, small
from playing import count_of, outcomes_of

from neatlab.core.streams import PRACTICE
from neatlab.execution.executors import Executor
from neatlab.replay.replay import Replay
from neatlab.storage.champion_file import load_champion
from neatlab.storage.run_file import RunFile
from neatlab.tasks.games.kit.environment import GameEnv
from neatlab.tasks.games.kit.playthrough import Playthrough
from neatlab.tasks.games.snake.drawing import RAY_COLOURS
from neatlab.tasks.games.snake.game import Snake
from neatlab.tasks.games.snake.rules import FRUIT, ROW
from neatlab.tasks.registry import task_from
from neatlab.tasks.scenes import Canvas
from neatlab.tasks.task import episodes_of

# Each ray's output likes its fruit and shuns its obstacle; else it goes ahead.
GREEDY = network_of(
    14,
    7,
    [(14 + ray, 0.02 * (ray == 3), "identity") for ray in range(7)],
    [(2 * ray + kind, 14 + ray, (50.0, -1.0)[kind]) for ray in range(7) for kind in (0, 1)],
)


def cells(env):
    state = env.playthrough.state
    body = state.body[state.head - np.arange(state.length)[::-1]]
    fruit = [divmod(cell, ROW) for cell in np.flatnonzero(state.board == FRUIT).tolist()]
    return [divmod(cell, ROW) for cell in body.tolist()], next(iter(fruit), None)


@pytest.mark.parametrize(
    ("options", "signal", "turns", "first_seed", "growth"),
    [
        ({"training_growth": 5}, lambda gap: 1 / (1 + gap**2), range(-3, 4), 0, 1),
        (
            {"training_growth": 5, "board": 12, "energy": 9},
            lambda gap: 1 / (1 + gap**2),
            range(-3, 4),
            PRACTICE,
            5,
        ),
        (
            {"board": 8, "signal": "linear", "energy": 9},
            lambda gap: 1 / (1 + 3 * gap),
            range(-3, 4),
            0,
            1,
        ),
        ({"board": 64, "movement": "four"}, lambda gap: 1 / (1 + gap**2), (-2, 0, 2), 0, 1),
    ],
)
def test_the_kernels_follow_the_plain_rules(options, signal, turns, first_seed, growth):
    env, rng, endings, headings = GameEnv(Snake, **options), np.random.default_rng(0), set(), set()
    for seed in range(first_seed, first_seed + 60):
        env._playthrough = Playthrough(env.game, seed)  # reset never gives the rules of training
        observation = env.playthrough.inputs
        heading = int(env.playthrough.state.heading)
        body, fruit = cells(env)
        plain = plain_versions.Snake(
            body, heading, fruit, env.game.rules.side, env.game.rules.energy, signal, turns, growth
        )
        assert [plain.ahead(cell, heading) for cell in body[:-1]] == body[1:]
        assert not any(map(plain.is_wall, [*body, fruit]))
        while plain.ending is None and plain.eaten < 25:
            assert observation.tolist() == plain.look()
            liking = (observation[::2] * 50 - observation[1::2])[[turn + 3 for turn in turns]]
            action = int(rng.integers(len(turns)) if rng.random() < 0.04 else liking.argmax())
            observation, reward, is_over, _, info = env.step(action)
            plain.move(action)
            assert (info["fruit"], info["energy"], info["ending"]) == (
                plain.eaten,
                plain.energy,
                plain.ending,
            )
            assert (cells(env)[0], is_over) == (plain.body, plain.ending is not None)
            if reward:
                plain.fruit = cells(env)[1]
                assert np.abs(np.subtract(plain.fruit, plain.body[-1])).max() >= 2
        endings.add(plain.ending), headings.add(heading)
    assert {"hit its body", "starved"} <= endings
    assert len(headings) == (4 if len(turns) == 3 else 8)


def test_a_full_board_is_a_win():
    env = GameEnv(Snake, board=8, energy=1000, movement="four")
    tour = [(1, c) for c in range(1, 7)]
    tour += [(r, c) for r in range(2, 7) for c in (range(6, 1, -1) if r % 2 == 0 else range(2, 7))]
    tour += [(r, 1) for r in range(6, 1, -1)]
    following = dict(zip(tour, tour[1:] + tour[:1], strict=True))
    for seed in range(500):
        _, info = env.reset(seed=seed)
        if [following[cell] for cell in cells(env)[0][:-1]] == cells(env)[0][1:]:
            break
    while info["ending"] is None:
        head = cells(env)[0][-1]
        wanted = plain_versions.STEPS.index(tuple(np.subtract(following[head], head)))
        *_, info = env.step({6: 0, 0: 1, 2: 2}[(wanted - env.playthrough.state.heading) % 8])
    assert (info["ending"], info["fruit"]) == ("filled the board", 32)


def test_training_weighs_the_replayed_game_as_set():
    weights = {"fruit_weight": 7, "move_weight": 0.5, "turn_weight": 100, "haste_weight": 3}
    task, seeds = task_from("snake", weights), np.arange(8)
    results = (
        Executor().play(task, GREEDY.compiled, episodes_of(np.zeros(1, int), seeds, 900)).results
    )
    assert results["score"].max() > 10
    for seed, (fitness, score, steps) in enumerate(results.tolist()):
        trace = Replay(task, GREEDY, seed, 900).trace
        turns = trace.values[:, 15:].argmax(axis=1) - 3
        waits = np.diff(np.flatnonzero(trace.rewards), prepend=-1)
        sides = int((turns < 0).any()) + int((turns > 0).any())
        assert (trace.score, trace.steps) == (score, steps)
        haste = np.maximum(1 - waits / 100, 0).sum()
        assert fitness == pytest.approx(7 * score + 0.5 * steps + 100 * sides + 3 * haste)


def test_rays_take_the_colour_of_what_they_see_at_any_step():
    replay, canvas = Replay(task_from("snake", {}), GREEDY, 3, 2000), Canvas(800, 800, True)
    sees_fruit = replay.trace.values[:, :14:2].max(axis=1)
    step = int(np.flatnonzero((sees_fruit > 0) & (sees_fruit < 0.05))[0])

    def orange(step):
        return count_of(RAY_COLOURS["sees fruit"], replay.frame(step, canvas).picture)

    with_ray = orange(step)
    assert with_ray > orange(int(np.flatnonzero(sees_fruit == 0)[-1])) + 200
    assert orange(step) == with_ray


def test_keys_give_any_direction_on_the_board_except_back():
    playthrough = Playthrough(Snake.with_options(board=64), 0)
    playthrough.state.heading = 0
    for held, heading in [({"down"}, 0), ({"left"}, 6), ({"left", "down"}, 5), (set(), 5)]:
        action = playthrough.game.action_for(held, playthrough.state)
        playthrough.state.heading = (playthrough.state.heading + action - 3) % 8
        assert playthrough.state.heading == heading


def test_the_first_releases_champion_plays_the_games_that_it_played_then():
    saved = load_champion(FIXTURES / "snake-champion.json")
    results = outcomes_of(saved.task.game, [saved.network], range(100), 10**6).results
    assert (results["score"].sum(), results["steps"].sum()) == (16_167, 686_538)
    assert Replay(saved.task, saved.network, saved.episode.seed, 10**6).trace.score == 207


@pytest.fixture(scope="module")
def practised(tmp_path_factory):
    """A run that began with the greedy snake, and trained with five cells a fruit."""
    path = tmp_path_factory.mktemp("snake") / "run"
    changes = {"snake.training_growth": 5, "episodes.scale_inputs": "none"}
    played(replace(small("snake", changes), founders=(GREEDY,)), 2, path)
    return RunFile(path)


def length_and_fruit(agent):
    """Replay an agent's stored episode, check its score, and return how the snake ended."""
    playthrough = Playthrough(agent.task.game, agent.episode.seed)
    controller = agent.network.controller()
    while not playthrough.is_over and playthrough.state.steps < agent.episode.limit:
        controller.step(playthrough.inputs)
        playthrough.act(int(controller.outputs.argmax()))
    assert playthrough.state.fruit == agent.episode.score > 0
    return playthrough.state.length + playthrough.state.growing, playthrough.state.fruit


def test_a_training_episode_replays_with_the_growth_of_training(practised):
    length, fruit = length_and_fruit(practised.agent_of_row(practised.records()[-1].featured[0]))
    assert length == 4 + 5 * fruit


def test_a_champion_is_scored_on_the_real_rules(practised):
    length, fruit = length_and_fruit(practised.champion())
    assert length == 4 + fruit

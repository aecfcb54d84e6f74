import numpy as np
import plain_games
import pytest
from playing import action_of, champion, count_of, random_players

from neatlab.core.errors import SettingsError
from neatlab.tasks.games.kit.colours import SENSOR
from neatlab.tasks.games.kit.playthrough import Playthrough
from neatlab.tasks.games.maze.game import Maze
from neatlab.tasks.games.maze.layouts import LAYOUTS
from neatlab.tasks.scenes import Canvas

ROOM = [[0, 0, 200, 0], [200, 0, 200, 100], [200, 100, 0, 100], [0, 100, 0, 0]]
OWN = {"start": [21, 52], "goal": [180, 50], "walls": ROOM}


@pytest.mark.parametrize("options", [{"layout": "easy"}, {"reach": 60}, OWN | {"walls": []}])
def test_the_kernels_follow_the_plain_rules(options):
    game, endings = Maze.with_options(**options), []
    for network in [champion("maze").network, *random_players(game, 4)]:
        ours, plain = Playthrough(game, 0), plain_games.Maze(game.settings)
        controller = network.controller()
        while not ours.is_over:
            assert ours.inputs == pytest.approx(plain.observe())
            action = action_of(game, controller, ours.inputs)
            ours.act(action)
            plain.step(action)
            assert (ours.ending, ours.state.score) == (plain.ending, pytest.approx(plain.score))
        assert ours.behaviour() == pytest.approx({"x": plain.x, "y": plain.y})
        endings.append(ours.ending)
    assert endings[0] == "reached the goal" or "layout" not in options


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"start": [5, 50]}, "maze.start: the robot would start inside a wall: one is 5 away"),
        ({"goal": [199, 50]}, "maze.goal: the goal lies inside a wall"),
        ({"walls": [*ROOM, [90, 0, 90, 89]]}, "maze.walls: they leave no way"),
        ({"goal": [300, 50]}, "maze.walls: they leave no way"),
        ({"walls": ROOM * 51}, "204 walls are past the limit of 200"),
        ({"walls": [[1, 2, 3]]}, "expected a list of lists of 4 numbers from 0 to 1000"),
        ({"walls": [[1, 2, 3, float("nan")]]}, "expected a list of lists"),
        ({"walls": [[1, 2, 3, True]]}, "expected a list of lists"),
        ({"start": [30]}, "expected a list of 2 numbers"),
    ],
)
def test_an_impossible_maze_is_refused_with_the_reason(changes, message):
    with pytest.raises(SettingsError, match=message):
        Maze.with_options(**OWN | changes)


def test_any_maze_that_the_robot_fits_through_is_accepted():
    assert not [fault for layout in LAYOUTS.values() for fault in layout.faults()]
    for x in np.linspace(90, 92, 5):
        Maze.with_options(**OWN | {"walls": [*ROOM, [x, 0, x + 9, 84], [50, 20, 50, 20]]})


def test_a_human_stops_by_letting_go():
    playthrough = Playthrough(Maze.with_options(**OWN), 0)
    for held in [{"up"}] * 20 + [set()] * 6:
        playthrough.press(held)
    assert (playthrough.state.x, playthrough.state.speed) == (81, 0)


def test_a_pixel_gives_its_place_in_the_maze():
    picture = Playthrough(Maze.with_options(**OWN), 0).draw(Canvas(500, 500, True))
    x, y = map(round, picture.viewport.to_pixel(OWN["goal"]))
    assert count_of(SENSOR, picture.pixels[y - 5 : y + 5, x - 5 : x + 5]) == 100
    assert picture.viewport.to_world((x, y)) == pytest.approx(OWN["goal"], abs=0.3)

"""Any stroke of the mouse gives a legal track that stays near it."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from neatlab.tasks.games.race.freehand import nearest_track
from neatlab.tasks.games.race.layouts import TRACKS
from neatlab.tasks.games.race.track import track_through

TURN = np.linspace(0, 2 * np.pi, 200)
ELLIPSE = np.column_stack([80 + 55 * np.cos(TURN), 50 + 32 * np.sin(TURN)])


def through(*corners):
    return np.linspace(corners[:-1], corners[1:], 40, axis=1).reshape(-1, 2)


def road(stroke):
    """The middle of the road. This raises if the track is not legal."""
    return track_through(nearest_track(stroke.tolist(), 10), 10).middle


def furthest(points, line):
    return KDTree(line).query(points)[0].max()


@pytest.mark.parametrize("name", TRACKS)
def test_a_traced_track_comes_back_as_it_was(name):
    traced = track_through(TRACKS[name], 10).middle
    assert furthest(traced, road(traced)) < 2.5


@pytest.mark.parametrize(
    "stroke",
    [
        pytest.param(ELLIPSE[:150], id="open"),
        pytest.param(np.vstack([ELLIPSE, ELLIPSE + 2]), id="twice round"),
        pytest.param(ELLIPSE + np.random.default_rng(0).normal(0, 2, (200, 2)), id="jagged"),
        pytest.param(np.column_stack([ELLIPSE[:, 0], 50 + 35 * np.sin(2 * TURN)]), id="an eight"),
        pytest.param(through((20, 50), (140, 55)), id="a line"),
        pytest.param(through((20, 20), (140, 20), (140, 85), (20, 85), (20, 20)), id="a box"),
    ],
)
def test_the_road_passes_near_all_of_a_stroke(stroke):
    assert furthest(stroke, road(stroke)) < 12


def test_a_tiny_loop_is_enlarged():
    assert np.ptp(road(ELLIPSE / 20), axis=0) == pytest.approx((50, 29), abs=3)


@pytest.mark.parametrize("way", [1, -1])
def test_the_race_sets_off_as_the_stroke_did(way):
    stroke = np.roll(ELLIPSE, 30, axis=0)[::way]
    middle = road(stroke)
    assert np.hypot(*(middle[0] - stroke[0])) < 10
    assert (middle[1] - middle[0]) @ (stroke[1] - stroke[0]) > 0


@pytest.mark.parametrize("width", [5, 10, 14])
def test_wild_scribbles_give_tracks_of_their_own_in_the_field(width):
    rng = np.random.default_rng(width)
    for corners in range(1, 12):
        stroke = rng.uniform((-30, -30), (190, 130), (corners, 2))
        points = nearest_track(stroke.tolist(), width)
        middle = track_through(points, width).middle
        assert points != TRACKS["oval"]
        assert (abs(middle - (80, 50)) < np.subtract((80, 50), width / 2 - 1)).all()

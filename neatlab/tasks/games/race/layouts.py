"""This module holds the built-in race tracks, and generates random ones."""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from neatlab.tasks.games.race.track import (
    FIELD,
    BadTrack,
    Points,
    Track,
    distances_along,
    track_through,
)

# fmt: off
TRACKS: dict[str, Points] = {
    "circuit": (
        (52, 88), (85, 88), (115, 88), (134, 88), (146, 81), (147, 67), (135, 59), (117, 61),
        (99, 65), (86, 60), (85, 46), (97, 39), (115, 38), (131, 37), (141, 29), (140, 17),
        (128, 11), (106, 11), (85, 17), (68, 31), (55, 37), (44, 29), (35, 17), (22, 15), (13, 26),
        (13, 48), (13, 68), (17, 81), (31, 88)),
    "oval": (
        (70, 84), (110, 84), (137, 75), (148, 50), (137, 25), (110, 16), (80, 16), (50, 16),
        (23, 25), (12, 50), (23, 75), (46, 83)),
    "hairpins": (
        (60, 90), (100, 90), (131, 90), (144, 84), (149, 70), (149, 45), (149, 24), (142, 12),
        (129, 12), (122, 24), (122, 55), (115, 67), (101, 67), (94, 55), (94, 24), (87, 12),
        (73, 12), (66, 24), (66, 55), (59, 67), (45, 67), (38, 55), (38, 24), (31, 12), (18, 12),
        (11, 24), (11, 45), (11, 70), (16, 84), (29, 90)),
}
# fmt: on
_RANDOM_POINTS = 48
_TIGHTEST_RANDOM = 9.0  # the radius of a corner, in metres


@lru_cache(maxsize=256)
def random_track(seed: int, width: float) -> Track:
    """Return a random track: a jagged star, smoothed until it is drivable, in either direction."""
    rng = np.random.default_rng(seed)
    count = rng.integers(9, 15)
    turns = rng.random() + (np.arange(count) + rng.uniform(-0.3, 0.3, count)) / count
    angles = rng.choice([-2, 2]) * np.pi * turns
    reach = np.where(rng.random(count) < 0.35, rng.uniform(0, 0.3, count), 1.0)
    points = reach[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    while True:  # the loop ends, since smoothing leads to an ellipse
        points = _fitted(_rounded(points), margin=width / 2 + 5)
        if _tightest_corner(points) >= _TIGHTEST_RANDOM:
            with suppress(BadTrack):
                return track_through(tuple(map(tuple, points)), width)


def _rounded(points: np.ndarray) -> np.ndarray:
    """Smooth a closed loop: resample it evenly, and average each point with its neighbours."""
    loop = np.vstack([points, points[:1]])
    covered = distances_along(loop)
    wanted = np.arange(-1, _RANDOM_POINTS + 1) % _RANDOM_POINTS * covered[-1] / _RANDOM_POINTS
    even = np.column_stack([np.interp(wanted, covered, axis) for axis in loop.T])
    return (even[:-2] + even[1:-1] + even[2:]) / 3


def _fitted(points: np.ndarray, margin: float) -> np.ndarray:
    """Stretch the points to fill the field, up to `margin` from its edges."""
    shares = (points - points.min(axis=0)) / np.ptp(points, axis=0)
    return margin + shares * np.subtract(FIELD, 2 * margin)


def _tightest_corner(points: np.ndarray) -> float:
    chords = np.diff(np.vstack([points, points[:2]]) @ (1, 1j))
    return float(1 / (abs(np.angle(chords[1:] / chords[:-1])) / abs(chords[1:])).max())

"""A race track is a closed curve through points, with a width. Distances are in metres."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

FIELD = 160, 100  # the width and height that points must lie within
MAX_POINTS = 60
MAX_LENGTH = 2_000
CELL = 2.0  # the length of a piece of track, roughly
VERGE = 1.0  # the least grass between two parts of a track

Points = tuple[tuple[float, float], ...]


class Track(NamedTuple):
    """A track is a loop of evenly spaced gates across the road. A cell is the road between two."""

    middle: np.ndarray  # (gates, 2)
    forward: np.ndarray  # (gates, 2), unit vectors
    curvature: np.ndarray  # 1 / radius; above 0 it bends to the right
    length: float
    width: float

    def line(self, offset: float) -> np.ndarray:
        """Return the point of each gate that lies `offset` metres right of the road's middle."""
        return self.middle + offset * self.forward[:, ::-1] * (-1, 1)


class BadTrack(ValueError):
    """Some points and a width make no valid track. The message says why, and `place` where."""

    def __init__(self, message: str, place: np.ndarray | None = None) -> None:
        super().__init__(message)
        self.place = None if place is None else (float(place[0]), float(place[1]))


@lru_cache(maxsize=16)
def track_through(points: Points, width: float) -> Track:
    if not 3 <= len(points) <= MAX_POINTS:
        raise BadTrack(f"a track needs 3 to {MAX_POINTS} points, but this has {len(points):,}.")
    loop = np.array([*points, points[0]], float)
    if (is_outside := ((loop < 0) | (loop > FIELD)).any(axis=1)).any():
        place = _spelt(loop[is_outside][0])
        raise BadTrack(f"{place} lies outside the field of {FIELD[0]} by {FIELD[1]} metres.")
    knots = distances_along(loop)
    chords = np.diff(knots)
    if chords.min() < 1:
        raise BadTrack(f"two points in a row lie at {_spelt(loop[chords.argmin()])}. Remove one.")
    curve = curve_through(loop[:-1])
    fine = np.linspace(0, knots[-1], 600)
    covered = distances_along(curve(fine))
    length = float(covered[-1])
    if length > MAX_LENGTH:
        raise BadTrack(f"it is {length:,.0f} metres long, past the limit of {MAX_LENGTH:,}.")
    wanted = np.linspace(0, length, max(round(length / CELL), 8), endpoint=False)
    gates = np.interp(wanted, covered, fine)
    (dx, dy), (ddx, ddy) = curve(gates, 1).T, curve(gates, 2).T
    pace = np.maximum(np.hypot(dx, dy), 1e-9)
    forward = np.column_stack([dx / pace, dy / pace])
    track = Track(curve(gates), forward, (dx * ddy - dy * ddx) / pace**3, length, width)
    _check_crossings(track)
    _check_corners(track)
    return track


def curve_through(points: np.ndarray) -> Any:
    """Return the closed cubic spline through the points, parameterised by chord length."""
    from scipy.interpolate import CubicSpline  # slow to import, and few runs need it

    loop = np.vstack([points, points[:1]])
    return CubicSpline(distances_along(loop), loop, bc_type="periodic")


def distances_along(line: np.ndarray) -> np.ndarray:
    """Return each point's distance along a polyline, from its first point."""
    return np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum())


def _check_corners(track: Track) -> None:
    turns = np.hypot(*(np.roll(track.forward, -1, axis=0) - track.forward).T)
    tightness = np.maximum(abs(track.curvature), turns * len(turns) / track.length)
    if tightness.max() > 2 / (track.width + VERGE):
        corner = track.middle[tightness.argmax()]
        raise BadTrack(
            f"the corner near {_spelt(corner)} is too tight for a width of {track.width:g}. Round "
            "it off, or narrow the track.",
            corner,
        )


def _check_crossings(track: Track) -> None:
    from scipy.spatial import KDTree

    gates = len(track.middle)
    room = track.width + VERGE
    first, second = KDTree(track.middle).query_pairs(room, output_type="ndarray").T
    along = np.minimum(second - first, gates + first - second) * track.length / gates
    first, second = first[along > 2 * room], second[along > 2 * room]
    if len(first):
        gaps = np.hypot(*(track.middle[first] - track.middle[second]).T)
        fault = "crosses itself" if gaps.min() < CELL else "runs into itself"
        place = track.middle[first[gaps.argmin()]]
        raise BadTrack(
            f"the track {fault} near {_spelt(place)}. Its parts must keep {room:g} metres apart, "
            "middle to middle.",
            place,
        )


def _spelt(point: np.ndarray) -> str:
    return f"({point[0]:.0f}, {point[1]:.0f})"

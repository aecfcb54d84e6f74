"""This module turns any stroke of the mouse into a legal track that stays close to it.

The outline of what the stroke encloses is a loop that never crosses itself. That loop is then
treated as a thick, stiff rope, whose parts push each other apart until the road fits. A loop is an
array of complex numbers, x + iy, in metres.
"""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import KDTree

from neatlab.tasks.games.kit.viewport import Point
from neatlab.tasks.games.race.layouts import TRACKS
from neatlab.tasks.games.race.track import FIELD, MAX_POINTS, VERGE, BadTrack, Points, track_through

SMALLEST = 50.0  # metres across; a smaller drawing is enlarged
PIXELS_A_METRE = 2  # of the picture in which the outline is traced
SPACING = 2.5  # metres between the rope's points
SLACK = 1.45  # times the legal gap, since the track only passes through some of those points
SMOOTHINGS = (2.5, 4.0, 6.0, 9.0, 14.0, 22.0)  # metres; each is tried if the one before fails
LEAST_GAP = 14.0  # metres; a car cannot take a narrower hairpin, however narrow the road
TIGHTEST = 0.45  # a corner's radius, in gaps; at a half, every hairpin would keep shrinking
PUSHES, PUSHES_BEFORE_ROUNDING = 200, 12  # a thin spike first widens into a hairpin
SETTLED = 0.1  # metres
METRES_A_POINT, RADIANS_A_POINT = 28.0, 1.4  # corners get more of the track's points
START_AVOIDS_BENDS = 200  # the metres that the start would move, for each radian between points
_NEIGHBOURS = (1, 1 + 1j, 1j, -1 + 1j, -1, -1 - 1j, -1j, 1 - 1j)  # clockwise on the screen


def nearest_track(stroke: Sequence[Point], width: float) -> Points:
    """Return a legal track that starts near where the stroke does, and runs its way.

    A straight line joins the stroke's ends. The oval is the answer if nothing nearer is legal.
    """
    margin = width / 2 + VERGE
    drawn = _placed(np.array(stroke, float) @ (1, 1j), margin)
    outline = _outline(drawn)
    if (drawn.conj() * np.roll(drawn, -1)).imag.sum() < 0:  # it was drawn anticlockwise
        outline = outline[::-1]
    for smoothing in SMOOTHINGS:
        loop = _placed(outline, margin + smoothing - SMOOTHINGS[0])  # with more room to spread
        for _ in range(3):  # a jagged line gets shorter each time, so one pass is too little
            loop = _smoothed(_even(loop), smoothing)
        loop = _relaxed(loop, width, margin)
        bends = ndimage.uniform_filter1d(_turns(_steps(loop)), 7, mode="wrap")
        loop = np.roll(loop, -(abs(loop - drawn[0]) + START_AVOIDS_BENDS * bends).argmin())
        for density in (1, 1.2, 1.5, 2):
            with suppress(BadTrack):
                points = _points_along(loop, density)
                track_through(points, width)
                return points
    return TRACKS["oval"]


def _placed(stroke: np.ndarray, margin: float) -> np.ndarray:
    """Enlarge a tiny stroke, and squeeze or shift it as far as it must be to lie in the field."""
    growth = max(SMALLEST / max(np.ptp(stroke.real), np.ptp(stroke.imag), 1e-6), 1)
    axes = []
    for values, side in zip((stroke.real, stroke.imag), FIELD, strict=True):
        middle, span = (values.max() + values.min()) / 2, max(np.ptp(values), 1e-6)
        half = min(growth * span / 2, side / 2 - margin)
        centre = np.clip(middle, margin + half, side - margin - half)
        axes.append(centre + (values - middle) * 2 * half / span)
    return axes[0] + 1j * axes[1]


def _outline(stroke: np.ndarray) -> np.ndarray:
    """Draw the closed stroke, and walk clockwise round its outside, pixel by pixel."""
    picture = Image.new("1", (FIELD[0] * PIXELS_A_METRE, FIELD[1] * PIXELS_A_METRE))
    corners = np.append(stroke, stroke[0]) * PIXELS_A_METRE
    ImageDraw.Draw(picture).line([(int(each.real), int(each.imag)) for each in corners], 1)
    thick = ndimage.binary_dilation(np.array(picture), np.ones((3, 3)))
    inked = [complex(x, y) for y, x in np.argwhere(thick)]
    is_inked = set(inked)
    walk, heading = inked[:1], 0
    while len(walk) == 1 or walk[-1] != walk[0]:
        turns = ((heading + turn) % 8 for turn in range(-2, 6))  # the leftmost step comes first
        heading = next(turn for turn in turns if walk[-1] + _NEIGHBOURS[turn] in is_inked)
        walk.append(walk[-1] + _NEIGHBOURS[heading])
    return np.array(walk[:-1]) / PIXELS_A_METRE


def _relaxed(loop: np.ndarray, width: float, margin: float) -> np.ndarray:
    """Push apart the parts that are too near each other, and round off the tight corners."""
    gap = max(SLACK * (width + VERGE), LEAST_GAP)
    for push in range(PUSHES):
        loop = _even(loop)
        pushes, rounding = _smoothed(_pushes(loop, gap), SPACING), _rounding(loop, TIGHTEST * gap)
        if abs(pushes + rounding).max() < SETTLED:
            break
        moved = loop + pushes + rounding * (push >= PUSHES_BEFORE_ROUNDING)
        loop = _smoothed(_inside(moved, margin), SPACING / 2)
    return loop


def _pushes(loop: np.ndarray, gap: float) -> np.ndarray:
    """Return a move of at most a metre for each point, away from all that are too near it."""
    tree = KDTree(np.column_stack([loop.real, loop.imag]))
    first, second = tree.query_pairs(gap, output_type="ndarray").T
    along = np.minimum(second - first, len(loop) + first - second) * abs(_steps(loop)).mean()
    # On the tightest corner, points that are `along` apart are the ends of this chord.
    least = gap * np.sin(np.minimum(along / gap, np.pi / 2))
    apart = loop[second] - loop[first]
    pushes = np.maximum(least - abs(apart), 0) * np.exp(1j * np.angle(apart))
    moves = np.zeros(len(loop), complex)
    np.add.at(moves, second, pushes)
    np.add.at(moves, first, -pushes)
    return moves / np.maximum(abs(moves), 4)


def _rounding(loop: np.ndarray, radius: float) -> np.ndarray:
    """Return moves that draw each point of too tight a corner towards its neighbours."""
    steps = _steps(loop)
    excess = _turns(steps) / abs(steps).mean() * radius - 1
    return (steps - np.roll(steps, 1)) / 2 * (3 * excess).clip(0, 1)


def _points_along(loop: np.ndarray, density: float) -> Points:
    steps = _steps(loop)
    shares = density * (abs(steps) / METRES_A_POINT + _turns(steps) / RADIANS_A_POINT)
    points = _spread(loop, shares, min(round(shares.sum()), MAX_POINTS)).round(1)
    return tuple(zip(points.real.tolist(), points.imag.tolist(), strict=True))


def _even(loop: np.ndarray) -> np.ndarray:
    lengths = abs(_steps(loop))
    return _spread(loop, lengths, max(round(lengths.sum() / SPACING), 12))


def _spread(loop: np.ndarray, shares: np.ndarray, count: int) -> np.ndarray:
    """Return `count` points along the loop, with equal sums of its steps' shares between them."""
    covered = np.append(0, shares.cumsum())
    wanted = np.linspace(0, covered[-1], count, endpoint=False)
    return np.interp(wanted, covered, np.append(loop, loop[0]))


def _steps(loop: np.ndarray) -> np.ndarray:
    return np.roll(loop, -1) - loop


def _turns(steps: np.ndarray) -> np.ndarray:
    return abs(np.angle(steps * np.roll(steps, 1).conj()))


def _smoothed(loop: np.ndarray, metres: float) -> np.ndarray:
    """Smooth over about this distance. A second pass puts back what the first took off corners."""
    blurred = ndimage.gaussian_filter1d(loop, metres / SPACING, mode="wrap")
    return 2 * blurred - ndimage.gaussian_filter1d(blurred, metres / SPACING, mode="wrap")


def _inside(loop: np.ndarray, margin: float) -> np.ndarray:
    x, y = np.clip([loop.real, loop.imag], margin, np.subtract(FIELD, margin)[:, None])
    return x + 1j * y

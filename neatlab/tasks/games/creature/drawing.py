"""This module draws the land and the herd. The world's y runs up, so the pictures' is negated."""

import math
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from neatlab.tasks.games.creature.body import NO_HEAD, Body
from neatlab.tasks.games.creature.figure import (
    BONE,
    BONE_WIDTH,
    FOOT,
    HEAD_RADIUS,
    PULLING,
    PUPIL,
    WHITE,
    draw_body,
    draw_keys,
    pose_of,
)
from neatlab.tasks.games.creature.ground import PLACES, Ground
from neatlab.tasks.games.creature.rules import (
    FELL,
    FIRST_LENGTH,
    FIRST_RAY,
    RAYS,
    CreatureRules,
    CreatureState,
)
from neatlab.tasks.games.kit.colours import INK, POINTED_OUT, SENSOR, Colour
from neatlab.tasks.games.kit.viewport import Point

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.painter import Painter

SKY = "#e3f0fa", "#1a2540"
TURF = "#6fae5c", "#3d7d5a"
SOIL = "#e6d6b4", "#231f24"
MARKS = "#7d6a45", "#9a8f86"
LEGEND = {"pulling": PULLING[0]}
TURF_DEPTH = 0.11
_ZENITH, _HORIZON = ("#a9d3f5", "#0a0f1f"), ("#f6f9f6", "#2a3556")
_SUN, _GLOW = ("#fffbe6", "#e4e9f5"), ("#d9e9ee", "#1a2340")
_CLOUD = "#f7fbfe", "#1f2945"
_MOUNTAINS = "#d5e4f1", "#222d4b"
_HILLS = "#d6e9dd", "#1c2b40"
_TREES = "#bcdbc2", "#182737"
_FLAG = "#00875f", "#2fd0a0"
_HURDLE, _STRIPE = "#e2712e", "#fff6ea"
_FAR_HURDLE, _TOP = ("#e9b893", "#6b4a3a"), ("#f8dcc2", "#8f6850")
_HILL_PACE = 0.3  # the hills go by at this share of the ground's speed
_TREE_GAP = 2.3
_TRACK = "#b9dba4", "#264a42"
_TRACK_WIDTH = 0.75  # the herd spreads over the track, which is seen a little from above
_NEAREST, _FURTHEST = 0.1, 0.6  # how pale the herd is
_INKING = 0.3  # the share of bone in a follower's colour, since a species may have the sky's
_LETTER_WIDTH = 0.6  # as a share of the text's height
_PUFFS = (-0.5, 0.0, 0.2), (-0.18, -0.12, 0.32), (0.2, -0.06, 0.26), (0.5, 0.03, 0.17)


def draw_sky(painter: "Painter") -> None:
    """Draw what is too far away to move: the sky, the sun, the clouds and the mountains."""
    left, top, width, height = area = painter.area
    for band in range(96):
        shade = painter.mix(_ZENITH, _HORIZON, min(band / 78, 1))
        painter.box((left, top + height * band / 96, width, height / 48), shade)
    size = height / 5
    sun = left + 0.86 * width, top + 0.17 * height
    painter.circle(sun, 0.42 * size, _GLOW)
    painter.circle(sun, 0.32 * size, _SUN)
    for across, down, scale in (0.13, 0.24, 1.0), (0.42, 0.12, 0.7), (0.68, 0.3, 0.8):
        x, y, scale = left + across * width, top + down * height, scale * size
        for right, lower, radius in _PUFFS:
            painter.circle((x + right * scale, y + lower * scale), radius * scale, _CLOUD)
        painter.box((x - 0.5 * scale, y, scale, 0.2 * scale), _CLOUD)
    xs = np.linspace(left, area.right, 200)
    ridge = 0.47 + 0.06 * np.sin(xs / size * 0.55 + 2) + 0.025 * np.sin(xs / size * 1.37)
    _fill_below(painter, xs, top + height * ridge, _MOUNTAINS)


def draw_land(painter: "Painter", ground: Ground, has_hurdles: bool) -> None:
    """Draw the hills behind, and the ground with its distance marks."""
    _draw_hills(painter)
    area = painter.area
    xs, heights = _corners(ground, area.left, area.right)
    level = np.zeros(len(xs)) if has_hurdles else heights
    _fill_below(painter, xs, -_TRACK_WIDTH - level, _TRACK)
    if has_hurdles:
        _draw_hurdles(painter, xs, heights)
    _fill_below(painter, xs, FOOT - level, TURF)
    _fill_below(painter, xs, FOOT + TURF_DEPTH - level, SOIL)
    every = 1 if painter.pixel < 1 / 50 else 2 if painter.pixel < 1 / 26 else 5
    size = min(max(0.15, 10 * painter.pixel), 0.3)
    for metre in range(math.floor(area.left), math.ceil(area.right) + 1):
        y = FOOT + TURF_DEPTH - float(np.interp(metre, xs, level))
        painter.line([(metre, y), (metre, y + 0.09)], 0.02, MARKS)
        if metre % every == 0:
            painter.text(f"{metre} m", (metre, y + 0.14 + 0.7 * size), size, MARKS)


def draw_record(painter: "Painter", rules: CreatureRules, record: float, x: float) -> None:
    """Draw a flag at the record's distance, or a bar at its height above the ground at `x`."""
    area, size = painter.area, max(0.16, 11 * painter.pixel)
    label = f"{painter.canvas.record_holder}: {record:z.{2 if rules.jumps else 1}f} m"
    half = (_LETTER_WIDTH * len(label) + 1) * size / 2  # of the label's width, with a margin
    if rules.jumps:
        y = -record - _height(rules.physics.ground, x)
        painter.dots((area.left, y), (area.right, y), _FLAG)
        painter.text(label, (area.right - half, y - size), size, _FLAG)
        return
    if record > area.right:
        tip = area.right - size, area.top + 0.42 * area.height
        painter.polygon([(0, 0), (-size, -size / 2), (-size, size / 2)], _FLAG, tip)
        painter.text(label, (tip[0] - size - half, tip[1]), size, _FLAG)
        return
    foot = FOOT - _height(rules.physics.ground, record)
    painter.polygon([(0, 0), (0.6, 0.19), (0, 0.38)], _FLAG, (record, foot - 2.6))
    painter.line([(record, foot), (record, foot - 2.62)], 0.03, INK)
    if record > area.left:
        middle = min(max(record, area.left + half), area.right - half)
        painter.text(label, (middle, foot - 2.68 - 0.7 * size), size, INK)


def draw_leader(painter: "Painter", body: Body, state: CreatureState, colour: Colour) -> None:
    """Draw the creature in focus, with its muscles."""
    pose = pose_of(body, state)._replace(is_knocked_out=state.ending == FELL)
    canvas = painter.canvas
    # The last inputs are the muscles' lengths and the joints' touches, and the outputs follow them.
    muscles, joints = range(len(body.muscles)), range(len(body.joints))
    parts = [*((at, None) for at in muscles), *((None, at) for at in joints)]
    parts += parts[: len(muscles)]
    muscle, joint = dict(enumerate(parts, FIRST_LENGTH)).get(canvas.node or 0, (None, None))
    draw_body(painter, body, pose, colour, SKY, muscle)
    if joint is not None:
        painter.circle(pose.joints[joint], 0.16, POINTED_OUT, outline=0.05)
    if canvas.shows_keys:
        draw_keys(painter, body, pose, max(0.1, 8 * painter.pixel))


def draw_follower(painter: "Painter", body: Body, state: CreatureState, colour: Colour) -> None:
    """Draw one of the herd, with few and pale shapes, since there may be hundreds."""
    area = painter.area
    if not area.left - 3 < state.centre_x < area.right + 3:
        return
    count = len(body.joints)
    depth = round(painter.depth**0.6, 2)
    joints = np.column_stack([state.x[:count], -state.y[:count] - 0.9 * _TRACK_WIDTH * depth])
    paleness = round(_NEAREST + (_FURTHEST - _NEAREST) * depth, 1)
    colour = painter.mix(colour, BONE, _INKING)
    pale, skin = (painter.mix(colour, SKY, share) for share in (paleness, (1 + paleness) / 2))
    plates, chains = _outline_of(body)
    for plate in plates:
        painter.polygon(joints[plate].tolist(), skin)
    painter.strokes(joints, chains, (0.65 - 0.25 * depth) * BONE_WIDTH, pale)
    if body.head != NO_HEAD:
        x, y = joints[body.head].tolist()
        painter.circle((x, y), 0.8 * HEAD_RADIUS, pale)
        painter.circle((x + 0.04, y - 0.03), 0.34 * HEAD_RADIUS, painter.mix(WHITE, pale, paleness))
        painter.circle((x + 0.06, y - 0.03), 0.16 * HEAD_RADIUS, painter.mix(PUPIL, pale, paleness))


def draw_rays(painter: "Painter", body: Body, state: CreatureState, inputs: np.ndarray) -> None:
    x, y = state.centre_x, -state.centre_y
    if body.head != NO_HEAD:
        x, y = state.x[body.head], -state.y[body.head]
    for ray, (across, down) in enumerate(RAYS.tolist(), start=FIRST_RAY):
        end = x + (1 - inputs[ray]) * across, y + (1 - inputs[ray]) * down
        if ray == painter.pointed_out:
            painter.line([(x, y), end], 0.06, POINTED_OUT)
        painter.dots((x, y), end, SENSOR)
        if inputs[ray] > 0:
            painter.circle(end, 0.045, SENSOR)


@lru_cache(maxsize=4)
def _outline_of(body: Body) -> tuple[list[list[int]], list[list[int]]]:
    """Return a body's plates, and its bones joined into a few lines, which are quick to draw."""
    left = [list(pair) for pair in body.bones or body.muscles]
    chains = [left.pop()]
    while left:
        pair = next((pair for pair in left if chains[-1][-1] in pair), left[-1])
        left.remove(pair)
        if chains[-1][-1] in pair:
            chains[-1].append(sum(pair) - chains[-1][-1])
        else:
            chains.append(pair)
    return [list(plate) for plate in body.plates], chains


def _height(ground: Ground, x: float) -> float:
    return float(np.interp(x, PLACES, ground.heights))


def _corners(ground: Ground, left: float, right: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the places and heights of the ground's outline, from beyond `left` to past `right`."""
    first, end = np.searchsorted(PLACES, (left - 1, right + 1))
    xs = np.r_[left - 1, PLACES[first:end], right + 1]
    heights = np.interp(xs, PLACES, ground.heights)
    is_corner = np.r_[True, np.diff(heights, 2) != 0, True]
    return xs[is_corner], heights[is_corner]


def _fill_below(painter: "Painter", xs: np.ndarray, ys: np.ndarray, colour: Colour) -> None:
    bottom = max(painter.area.bottom, ys.max())
    outline: list[Point] = list(zip(xs.tolist(), ys.tolist(), strict=True))
    painter.polygon([(xs[0], bottom), *outline, (xs[-1], bottom)], colour)


def _draw_hills(painter: "Painter") -> None:
    area = painter.area
    size, shift = area.height / 5, (1 - _HILL_PACE) * area.left

    def ridge(xs: np.ndarray) -> np.ndarray:
        along = (xs - shift) / size
        return area.top + size * (2.95 + 0.2 * np.sin(along / 1.7) + 0.1 * np.sin(along / 0.83))

    gap = _TREE_GAP * size
    trees = np.arange((area.left - shift) // gap - 1, (area.right - shift) // gap + 2)
    xs = shift + gap * (trees + 0.4 * np.sin(trees * 2.4))
    for x, y, tall in zip(xs, ridge(xs), size * (0.5 + 0.13 * np.sin(trees * 5.1)), strict=True):
        for base, wide in (0.1, 0.36), (-0.3, 0.27):
            tier = [(-wide, base), (0, base - 0.8), (wide, base)]
            painter.polygon([(a * tall, b * tall) for a, b in tier], _TREES, (x, y))
    xs = np.linspace(area.left, area.right, 48)
    _fill_below(painter, xs, ridge(xs), _HILLS)


def _draw_hurdles(painter: "Painter", xs: np.ndarray, heights: np.ndarray) -> None:
    for foot in np.flatnonzero(np.diff(heights[:-2]) > 0).tolist():
        left, top_left, top_right, right = xs[foot : foot + 4].tolist()
        tall = heights[foot + 1]
        painter.box((left, -_TRACK_WIDTH, right - left, _TRACK_WIDTH), _FAR_HURDLE)
        far = [(left, 0), (top_left, -tall), (top_right, -tall), (right, 0)]
        painter.polygon(far, _FAR_HURDLE, (0, -_TRACK_WIDTH))
        painter.box(
            (top_left, -_TRACK_WIDTH - tall, top_right - top_left, _TRACK_WIDTH + FOOT), _TOP
        )
        for low, high, colour in (0.0, 1.0, _HURDLE), (0.4, 0.7, _STRIPE):
            rising = [(left + (top_left - left) * share, share) for share in (low, high)]
            falling = [(right + (top_right - right) * share, share) for share in (high, low)]
            painter.polygon([(x, FOOT - tall * share) for x, share in rising + falling], colour)

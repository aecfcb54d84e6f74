"""This module draws the track and its cars."""

import math
from typing import TYPE_CHECKING

import numpy as np

from neatlab.tasks.games.kit.colours import PLAYER, POINTED_OUT, SENSOR, Colour
from neatlab.tasks.games.race.rules import RAYS, TRAIL, CarRules, CarState

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.painter import Painter

GRASS = "#dcebd3", "#12231b"
WRECK = "#7a8392", "#343b47"
_BRAKING = "#f0525a"
LEGEND = {"ray": SENSOR, "braking": _BRAKING}
_MOWN = "#d6e7cc", "#14271e"
_VERGE = "#cadfbf", "#183024"
ROAD = "#626b7a", "#2b313c"
_EDGE = "#ffffff", "#8b94a3"
_DASH = "#8b94a3", "#4a5261"
_KERB = "#e2585e", "#b5484e"
_WHITE = "#ffffff", "#d5dae2"
_BLACK = "#171a21"
_KERBED = 1 / 24  # corners that bend more than this, in 1 / radius


def _mirrored(*half: tuple[float, float]) -> list[tuple[float, float]]:
    return [*half, *((x, -y) for x, y in reversed(half))]


_BODY = _mirrored((2.2, 0.45), (1.9, 0.88), (1.2, 1.0), (-1.7, 1.0), (-2.1, 0.75))
_OUTLINE = [(x * 1.1, y * 1.22) for x, y in _BODY]
_GLASS = _mirrored((1.05, 0.35), (0.85, 0.76), (-1.2, 0.72), (-1.4, 0.4))
_ROOF = _mirrored((0.3, 0.66), (-0.85, 0.66))
_LIGHTS = _mirrored((-1.85, 0.9), (-2.45, 0.8))


def draw_track(painter: "Painter", rules: CarRules) -> None:
    area = painter.area
    half, slant = rules.width / 2, area.height / 2
    for stripe in range(math.floor((area.left - area.height) / 20), math.ceil(area.right / 20)):
        corners = [(0, 0), (10, 0), (10 + slant, area.height), (slant, area.height)]
        painter.polygon(corners, _MOWN, at=(20 * stripe, area.top))
    middle, forward = rules.gates[:, :2], rules.gates[:, 2:]
    rightward = forward[:, ::-1] * (-1, 1)

    def paint_band(left: float, right: float, cells: range | np.ndarray, colour: Colour) -> None:
        lefts, rights = (middle + left * rightward).tolist(), (middle + right * rightward).tolist()
        for cell in cells:
            painter.polygon([lefts[cell - 1], lefts[cell], rights[cell], rights[cell - 1]], colour)

    cells = range(len(middle))
    paint_band(-half - 2.2, half + 2.2, cells, _VERGE)
    spacing = math.dist(middle[0], middle[1])
    bends = (forward * np.roll(rightward, 1, axis=0)).sum(axis=1) / spacing
    for side in (-1, 1):
        inside = np.flatnonzero(side * bends > _KERBED)
        paint_band(side * half, side * (half + 1.2), inside[inside % 2 == 0], _KERB)
        paint_band(side * half, side * (half + 1.2), inside[inside % 2 == 1], _WHITE)
    edge = max(0.35, painter.pixel)
    paint_band(-half - edge, half + edge, cells, _EDGE)
    paint_band(-half, half, cells, ROAD)
    paint_band(-0.12, 0.12, cells[3::3], _DASH)
    _draw_start_line(painter, rules)


def draw_car(painter: "Painter", state: CarState, colour: Colour) -> None:
    place = (state.x, state.y)
    heading = state.heading
    if state.throttle < -0.1:
        painter.polygon(_LIGHTS, _BRAKING, place, heading)
    if not painter.fading:  # a pale edge sets even a dark car off from the road
        painter.polygon(_OUTLINE, _WHITE, place, heading)
    painter.polygon(_BODY, colour, place, heading)
    if painter.pixel < 0.5:
        painter.polygon(_GLASS, painter.mix(colour, _BLACK, 0.75), place, heading)
        painter.polygon(_ROOF, colour, place, heading)


def draw_rays(painter: "Painter", state: CarState, inputs: np.ndarray, reach: float) -> None:
    """Draw the line that a car took, in red where it braked, and the car's rays."""
    x, y = place = state.x, state.y
    steps = np.arange(max(state.steps - TRAIL, 0), state.steps)
    trail = [*state.trail[steps % TRAIL].tolist(), (x, y, 0)]
    for at in range(len(steps)):
        colour = _BRAKING if trail[at][2] < -0.1 else PLAYER
        strength = min(round((at + TRAIL - len(steps)) / TRAIL * 1.5, 1), 0.9)
        painter.line([trail[at][:2], trail[at + 1][:2]], 0.4, painter.mix(ROAD, colour, strength))
    for ray, turn in enumerate(RAYS.values()):
        angle, distance = state.heading + math.radians(turn), inputs[ray] * reach
        stop = x + distance * math.cos(angle), y + distance * math.sin(angle)
        if ray == painter.pointed_out:
            painter.line([place, stop], 1.0, POINTED_OUT)
        painter.line([place, stop], 0.15, SENSOR)
        if inputs[ray] < 1:
            painter.circle(stop, 0.55, SENSOR)


def _draw_start_line(painter: "Painter", rules: CarRules) -> None:
    x, y, forward_x, forward_y = rules.gates[0].tolist()
    squares = round(rules.width)
    side = rules.width / squares
    for row in range(2):
        for column in range(squares):
            a, b = row * side, column * side - rules.width / 2
            corners = [(a, b), (a + side, b), (a + side, b + side), (a, b + side)]
            colour = _WHITE if (row + column) % 2 else _BLACK
            painter.polygon(corners, colour, (x, y), math.atan2(forward_y, forward_x))

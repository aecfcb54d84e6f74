"""This module draws Flappy. The sky and the hills stay, while the pipes and the ground go by."""

import math
from typing import TYPE_CHECKING

import numpy as np

from neatlab.tasks.games.flappy.rules import (
    AHEAD,
    BIRD,
    FIRST_PIPE,
    FLAP_STEPS,
    GROUND,
    PIPE,
    RING,
    BirdRules,
    BirdState,
)
from neatlab.tasks.games.kit.colours import POINTED_OUT, SENSOR, Colour
from neatlab.tasks.games.kit.state import PLAYING

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.painter import Painter

SKY = "#d9ecfa", "#121a2b"
LEGEND = {"openings": SENSOR}
_ZENITH = "#b3d9f5", "#0b101d"
_HORIZON = "#f3f8fb", "#1e2a44"
_SUN = "#fffdf0", "#cfd8ea"
_FAR_HILLS = "#cfe2ee", "#1a253c"
_NEAR_HILLS = "#b9d6df", "#151e31"
_SOIL = "#e3d9c0", "#10151f"
_TURF = "#7d93ad", "#3b4a68"
_PIPE = "#6f8fb5", "#44587d"
_PIPE_SHINE = "#8eabcd", "#566d99"
_PIPE_SHADE = "#5b799e", "#364765"
_OUTLINE = "#1b1f27"
_WING = [(0.3, -0.5), (0.2, 0.5), (-0.9, 0.9), (-2.1, 0.6), (-2.9, -0.2), (-1.2, -0.7)]


def draw_landscape(painter: "Painter") -> None:
    area = painter.area
    for y in range(math.floor(area.top), int(GROUND)):
        shade = painter.mix(_ZENITH, _HORIZON, max(y, 0) / GROUND)
        painter.box((area.left, y, area.width, 1.5), shade)
    painter.circle((area.left + 0.8 * area.width, 20), 6, _SUN)
    xs = np.linspace(area.left, area.right, 160)
    far = 72 + 7 * np.sin(xs / 19 + 1) + 3.5 * np.sin(xs / 8.3)
    near = 86 + 5 * np.sin(xs / 23 + 4) + 2 * np.sin(xs / 9.7 + 2)
    for ys, colour in ((far, _FAR_HILLS), (near, _NEAR_HILLS)):
        ridge = zip(xs.tolist(), ys.tolist(), strict=True)
        painter.polygon([(area.left, GROUND), *ridge, (area.right, GROUND)], colour)
    painter.box((area.left, GROUND, area.width, area.bottom - GROUND), _SOIL)
    painter.box((area.left, GROUND, area.width, 0.8), _TURF)


def draw_course(painter: "Painter", state: BirdState, rules: BirdRules) -> None:
    area = painter.area
    first = state.passed + AHEAD - RING
    end = min(state.passed + AHEAD, rules.pipes)
    for pipe in range(max(first, 0), end):
        left = FIRST_PIPE + pipe * rules.spacing
        opening = state.openings[pipe % RING]
        if area.left - PIPE < left < area.right:
            _draw_pipe(painter, left, opening - rules.gap / 2, area.top)
            _draw_pipe(painter, left, opening + rules.gap / 2, GROUND)
            if painter.pixel < 0.4:
                painter.text(str(pipe + 1), (left + PIPE / 2, GROUND + 3.6), 2.8, _TURF)


def draw_bird(painter: "Painter", state: BirdState, colour: Colour) -> None:
    x, y = place = state.x, state.y
    if x < painter.area.left - 2 * BIRD:
        return
    tilt = min(max(state.fall / 160, -0.45), 1.0)
    cos, sin = math.cos(tilt), math.sin(tilt)
    dark = painter.mix(colour, _OUTLINE, 0.45)
    painter.polygon([(-1.8, -0.9), (-3.9, -1.3), (-3.5, 0.3), (-1.8, 0.9)], dark, place, tilt)
    painter.polygon([(1.9, -0.6), (3.9, 0.3), (1.9, 1.1)], SENSOR, place, tilt)
    painter.circle(place, BIRD, dark)
    painter.circle(place, BIRD - 0.25, colour)
    beat = 0.9 * math.sin(math.pi * state.flapping / FLAP_STEPS)
    painter.polygon(_WING, dark, place, tilt + 0.25 - 1.4 * beat)
    eye = x + 1.1 * cos + 0.8 * sin, y + 1.1 * sin - 0.8 * cos
    painter.circle(eye, 0.75, "#ffffff")
    if state.ending == PLAYING:
        painter.circle((eye[0] + 0.2, eye[1]), 0.36, _OUTLINE)


def draw_sight(painter: "Painter", state: BirdState, rules: BirdRules) -> None:
    """Draw lines to the two openings ahead, and highlight the input under the mouse."""
    x, y = place = state.x, state.y
    far_side = FIRST_PIPE + state.passed * rules.spacing + PIPE
    first = far_side, state.openings[state.passed % RING]
    second = far_side + rules.spacing, state.openings[(state.passed + 1) % RING]
    lines = (
        [place, (far_side, y)],
        [(far_side, y), first],
        [(second[0], y), second],
        [place, (x, y + state.fall / 6)],
    )
    if painter.pointed_out is not None:
        painter.line(lines[painter.pointed_out], 1.2, POINTED_OUT)
    painter.line([place, first], 0.3, SENSOR)
    painter.circle(first, 0.9, SENSOR)
    painter.dots(place, second, SENSOR)
    painter.circle(second, 0.9, SENSOR, outline=0.3)


def _draw_pipe(painter: "Painter", left: float, mouth: float, root: float) -> None:
    top = min(mouth, root)
    height = abs(mouth - root)
    painter.box((left + 0.7, top, PIPE - 1.4, height), _PIPE)
    painter.box((left + 2, top, 1.6, height), _PIPE_SHINE)
    painter.box((left + PIPE - 2.9, top, 2.2, height), _PIPE_SHADE)
    lip = mouth if mouth < root else mouth - 4
    painter.box((left + 0.7, lip - 0.6 if mouth > root else lip + 3, PIPE - 1.4, 1.6), _PIPE_SHADE)
    painter.box((left, lip, PIPE, 4), _PIPE_SHINE, 0.7)

"""This module draws Volley on a beach. The picture's y is the negative of the court's."""

import math
from typing import TYPE_CHECKING

import numpy as np

from neatlab.tasks.games.kit.colours import INK, POINTED_OUT, Colour
from neatlab.tasks.games.kit.viewport import Point
from neatlab.tasks.games.volley.rules import (
    BALL,
    BALL_RADIUS,
    GROUND,
    NET_RADIUS,
    PLAYER_RADIUS,
    TRAIL,
    WALL,
    Court,
    CourtRules,
    X,
    Y,
)

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.painter import Painter

SKY = "#d6e9f8", "#131c30"
SAND_DEPTH = 2.6
_ZENITH = "#b7d8f4", "#0b101d"
_HORIZON = "#f3f8fc", "#222f4d"
_SUN = "#fffbe3", "#cfd8ea"
_CLOUD = "#f7fbfe", "#1c2742"
_ISLAND = "#d3e4ee", "#19243c"
_SEA = "#b4d9ea", "#16294a"
_SURF = "#e9f5fa", "#2b4470"
_SAND = "#ecdcb0", "#34323a"
_WET_SAND = "#e0cd9b", "#2b2a33"
_SHADOW = "#c9b585", "#1d1c24"
_NET = "#ffffff", "#d5dbe6"
_NET_EDGE = "#93a0b3", "#6b7891"
_BALL = "#f0a020"
_BALL_SHINE = "#ffd98a"
_MUTED = "#5b6678", "#98a3b6"
_PUPIL = "#1b1f27"
_SHORE = GROUND + 0.7  # the sand goes on behind the players, up to this height
_SEA_LEVEL = _SHORE + 1.6
_DOME = [(math.cos(turn), -math.sin(turn)) for turn in np.linspace(0, math.pi, 33)]
_DISC = [(math.cos(turn), math.sin(turn)) for turn in np.linspace(0, 2 * math.pi, 32)]


def draw_beach(painter: "Painter") -> None:
    area = painter.area
    for y in np.arange(area.top, -_SEA_LEVEL, 0.2):
        painter.box((area.left, y, area.width, 0.4), _sky_at(painter, y))
    sun = 16.5, area.top + 4.2
    painter.circle(sun, 2.3, painter.mix(_sky_at(painter, sun[1]), _SUN, 0.3))
    painter.circle(sun, 1.7, _SUN)
    for x, height, size in ((-15.5, 0.74, 1.0), (9.5, 0.55, 0.7)):
        _draw_cloud(painter, (x, height * area.top), size)
    xs = np.linspace(-WALL, -9, 60)
    ridge = np.sin((xs + 9) / -7) * (1.5 + 0.35 * np.sin(xs * 0.9))
    hills = zip(xs.tolist(), (-_SEA_LEVEL - ridge).tolist(), strict=True)
    painter.polygon([(-WALL, -_SEA_LEVEL), *hills], _ISLAND)
    painter.box((area.left, -_SEA_LEVEL, area.width, _SEA_LEVEL), _SEA)
    painter.box((area.left, -_SHORE - 0.18, area.width, 1), _SURF)
    painter.box((area.left, -_SHORE, area.width, area.bottom + _SHORE), _SAND)
    painter.box((area.left, -_SHORE, area.width, 0.22), _WET_SAND)


def draw_play(painter: "Painter", state: Court, rules: CourtRules) -> None:
    """Draw the score, the shadows, the net, and the ball with its trail."""
    _draw_score(painter, state)
    for body, radius in enumerate((PLAYER_RADIUS, PLAYER_RADIUS, BALL_RADIUS)):
        x, y = state.bodies[body, :2]
        size = 1.1 * radius / (1 + (y - GROUND) / 12)
        painter.polygon([(size * a, 0.2 * size * b) for a, b in _DISC], _SHADOW, (x, 0.1 - GROUND))
    for inset, colour in ((0.0, _NET_EDGE), (0.08, _NET)):
        half = NET_RADIUS - inset
        height = rules.net + half - GROUND + 0.3 - inset
        painter.box((-half, -rules.net - half, 2 * half, height), colour, half)
    for age in range(min(state.flown, TRAIL - 2) // 2 * 2, 0, -2):
        x, y = state.trail[(state.flown - age) % TRAIL]
        fresh = 1 - age / TRAIL
        shade = painter.mix(_sky_at(painter, -y), _BALL, round(0.6 * fresh, 2))
        painter.circle((x, -y), BALL_RADIUS * (0.25 + 0.65 * fresh), shade)
    x, y = _place(state, BALL)
    painter.circle((x, y), BALL_RADIUS, _BALL)
    painter.circle((x - 0.15, y - 0.17), 0.16, _BALL_SHINE)


def draw_slime(painter: "Painter", state: Court, seat: int, colour: Colour) -> None:
    """Draw a player as a dome, with an eye that follows the ball."""
    x, y = place = _place(state, seat)
    facing = -1 if seat else 1
    painter.polygon([(PLAYER_RADIUS * a, PLAYER_RADIUS * b) for a, b in _DOME], colour, place)
    gleam = [(1.15 * facing * a, 1.15 * b) for a, b in _DOME[20:27]]
    painter.line(gleam, 0.16, painter.mix(colour, "#ffffff", 0.45), place)
    eye = x + 0.62 * facing, y - 0.78
    ball = _place(state, BALL)
    gaze = math.atan2(ball[1] - eye[1], ball[0] - eye[0])
    painter.circle(eye, 0.36, "#ffffff")
    painter.circle((eye[0] + 0.16 * math.cos(gaze), eye[1] + 0.16 * math.sin(gaze)), 0.17, _PUPIL)


def draw_pointed_out(painter: "Painter", state: Court, seat: int) -> None:
    """Mark the place or the speed that the input under the mouse tells."""
    if painter.pointed_out is None:
        return
    body = (seat, BALL, 1 - seat)[painter.pointed_out // 4]
    x, y, vx, vy = state.bodies[body]
    ends = (0, -y), (x, -GROUND), (x + vx / 5, -y), (x, -y - vy / 5)
    painter.line([(x, -y), ends[painter.pointed_out % 4]], 0.25, POINTED_OUT)
    reach = BALL_RADIUS if body == BALL else PLAYER_RADIUS
    painter.circle((x, -y), reach + 0.5, POINTED_OUT, outline=0.15)


def _place(state: Court, body: int) -> Point:
    return state.bodies[body, X], -state.bodies[body, Y]


def _sky_at(painter: "Painter", y: float) -> str:
    height = min(max(y / painter.area.top, 0), 1)
    return painter.mix(_HORIZON, _ZENITH, round(height, 2))


def _draw_cloud(painter: "Painter", at: Point, size: float) -> None:
    x, y = at
    painter.box((x - 3 * size, y - 0.6 * size, 6 * size, 1.2 * size), _CLOUD, 0.6 * size)
    painter.circle((x - 0.8 * size, y - 0.7 * size), 1.15 * size, _CLOUD)
    painter.circle((x + 0.9 * size, y - 0.45 * size), 0.9 * size, _CLOUD)


def _draw_score(painter: "Painter", state: Court) -> None:
    top = painter.area.top
    height = max(2.0, 11 * painter.pixel)
    painter.text(f"{state.points[0]} : {state.points[1]}", (0, top + 1.1 * height), height, INK)
    if state.rally > 1 and painter.pixel < 0.1:
        painter.text(f"rally of {state.rally}", (0, top + 2 * height), 0.9, _MUTED)

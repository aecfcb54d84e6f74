"""This module draws the double pole, in metres. The hinges are at y = 0, and up is negative."""

import math
from typing import TYPE_CHECKING

from neatlab.tasks.games.double_pole.rules import LARGEST_ANGLE, LONG_POLE, TRACK, CartState
from neatlab.tasks.games.kit.colours import DANGER, FLOOR, GREY, POINTED_OUT, SENSOR, Colour
from neatlab.tasks.games.kit.viewport import Point

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.painter import Painter

LEGEND = {"long pole": SENSOR, "short pole": DANGER, "push": POINTED_OUT}
_RAIL_HEIGHT = 0.27
_HALF_CART = 0.3
_HINGE = 0.13  # from the cart's middle
_GROUND = "#e6eaf0", "#1a1f28"
_RAIL = "#8b94a3", "#5d6675"
_FAINT = "#c9cfd9", "#333a46"


def draw_track(painter: "Painter") -> None:
    area = painter.area
    painter.box((area.left, _RAIL_HEIGHT, area.width, area.bottom - _RAIL_HEIGHT), _GROUND)
    end = TRACK + _HALF_CART
    painter.line([(-end, _RAIL_HEIGHT), (end, _RAIL_HEIGHT)], 0.025, _RAIL)
    for side in (-1, 1):
        painter.box((side * (end + 0.03) - 0.03, 0.02, 0.06, _RAIL_HEIGHT - 0.01), _RAIL, 0.015)
    for half_metres in range(-4, 5):
        x = half_metres / 2
        is_metre = half_metres % 2 == 0
        painter.line([(x, 0.33), (x, 0.4 if is_metre else 0.36)], 0.01, _RAIL)
        if is_metre and painter.pixel < 0.014:
            painter.text(f"{x:g} m".replace("-", "−"), (x, 0.51), 0.095, GREY)


def draw_cart(painter: "Painter", state: CartState, short_pole: float, colour: Colour) -> None:
    """Draw a cart and its poles. A cart that is not in focus has thin poles in its own colour."""
    x = state.x
    for hinge, angle, length, own_colour in _poles(state, short_pole):
        line = [(hinge, 0), _tip(hinge, angle, length)]
        painter.line(line, *((0.06, own_colour) if painter.in_focus else (0.014, colour)))
    painter.box((x - _HALF_CART - 0.012, -0.012, 2 * _HALF_CART + 0.024, 0.214), FLOOR, 0.055)
    body = colour if painter.in_focus else painter.mix(colour, FLOOR, 0.35)
    painter.box((x - _HALF_CART, 0, 2 * _HALF_CART, 0.19), body, 0.045)
    if painter.in_focus:
        for side in (-1, 1):
            painter.circle((x + side * _HINGE, 0), 0.05, colour)
            painter.circle((x + side * _HINGE, 0), 0.022, FLOOR)
            painter.circle((x + side * 0.18, 0.195), 0.065, _RAIL)
            painter.circle((x + side * 0.18, 0.195), 0.025, FLOOR)


def draw_readings(
    painter: "Painter", state: CartState, short_pole: float, pointed_out: int | None
) -> None:
    """Draw the push, the cart's distance from the centre, and each pole's allowed angles.

    `pointed_out` highlights the cart (0), the long pole (1) or the short pole (2).
    """
    colours = [POINTED_OUT if part == pointed_out else _FAINT for part in range(3)]
    painter.line([(0, _RAIL_HEIGHT + 0.035), (state.x, _RAIL_HEIGHT + 0.035)], 0.02, colours[0])
    for (hinge, _, length, _), colour in zip(_poles(state, short_pole), colours[1:], strict=True):
        arc = [_tip(hinge, LARGEST_ANGLE * part / 8, length + 0.1) for part in range(-8, 9)]
        painter.line(arc, 0.012, colour)
        for end in (arc[0], arc[8], arc[-1]):
            painter.dots((hinge, 0), end, colour)
    side = math.copysign(1, state.push)
    point = state.x - side * (_HALF_CART + 0.03)
    size = 0.03 + 0.05 * abs(state.push)
    head = [(0, 0), (-side * 1.4 * size, -size), (-side * 1.4 * size, size)]
    painter.polygon(head, POINTED_OUT, at=(point, 0.09))
    shaft = [(point - side * size, 0.09), (point - side * size - 0.6 * state.push, 0.09)]
    painter.line(shaft, 0.03, POINTED_OUT)


def _poles(state: CartState, short_pole: float) -> list[tuple[float, float, float, Colour]]:
    """Return each pole's hinge, angle, length and colour. Poles are drawn longer than they are."""
    return [
        (state.x - _HINGE, state.long_angle, 0.4 + 1.6 * LONG_POLE, SENSOR),
        (state.x + _HINGE, state.short_angle, 0.4 + 1.6 * short_pole, DANGER),
    ]


def _tip(hinge: float, angle: float, length: float) -> Point:
    return hinge + length * math.sin(angle), -length * math.cos(angle)

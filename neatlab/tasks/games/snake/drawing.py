"""This module draws Snake, with each ray in the colour of what it sees. A cell is one unit wide."""

import math
from typing import TYPE_CHECKING

import numpy as np

from neatlab.tasks.games.kit.colours import (
    DANGER,
    FLOOR,
    GREY,
    INK,
    PLAYER,
    POINTED_OUT,
    SENSOR,
    Colour,
)
from neatlab.tasks.games.kit.state import PLAYING
from neatlab.tasks.games.kit.viewport import Point
from neatlab.tasks.games.snake.rules import (
    AHEAD,
    BODY,
    EMPTY,
    FRUIT,
    RAY_COUNT,
    ROW,
    STRIDES,
    WALL,
    WON,
    SnakeState,
)

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.painter import Painter

RAY_COLOURS = {"sees fruit": SENSOR, "sees itself": DANGER, "sees wall": GREY}
_SEEN = {FRUIT: SENSOR, BODY: DANGER, WALL: GREY}
_WALL = "#d3d8e0", "#2c323d"


def draw_board(painter: "Painter", side: int) -> None:
    painter.box((0, 0, side, side), _WALL)
    painter.box((1, 1, side - 2, side - 2), FLOOR)


def draw_fruit(painter: "Painter", state: SnakeState) -> None:
    if state.ending != WON:
        painter.circle(_centre(state.fruit_cell), max(0.5, min(1.5 * painter.pixel, 1)), SENSOR)


def draw_snake(painter: "Painter", state: SnakeState, colour: Colour) -> None:
    """Draw the snake from its tail, so that where it crosses itself the newer part is on top."""
    places = state.head - np.arange(state.length)[::-1]
    body = [_centre(cell) for cell in state.body[places].tolist()]
    has_edge = colour != PLAYER  # without one, a species' pale colour is lost on the board
    if has_edge:
        painter.line(body, 0.9 + 2.4 * painter.pixel, painter.mix(colour, INK, 0.6))
    shades = 1 if has_edge else min(len(body) - 1, math.ceil(1 / painter.pixel))
    ends = [round((len(body) - 1) * shade / shades) for shade in range(shades + 1)]
    for shade in range(shades):
        nearness = (shade + 1) / shades
        part = body[ends[shade] : ends[shade + 1] + 1]
        faded = painter.mix(colour, FLOOR, 0.6 * (1 - nearness))
        painter.line(part, max(0.52 + 0.28 * nearness, 1.6 * painter.pixel), faded)
    x, y = body[-1]
    painter.circle((x, y), 0.6, colour if state.ending in (PLAYING, WON) else DANGER)
    if painter.pixel < 0.25:
        for turn in (-50, 50):
            angle = math.radians(45 * state.heading + turn)
            painter.circle((x + 0.3 * math.sin(angle), y - 0.3 * math.cos(angle)), 0.13, FLOOR)


def draw_rays(painter: "Painter", state: SnakeState, side: int) -> None:
    head = int(state.body[state.head])
    unit = side / 280
    for ray in range(RAY_COUNT):
        stride = int(STRIDES[(state.heading + ray - AHEAD) % 8])
        stop = head + stride
        while state.board[stop] == EMPTY:
            stop += stride
        start, end = _centre(head), _centre(stop)
        if painter.pointed_out is not None and ray == painter.pointed_out // 2:
            painter.line([start, end], 0.8, painter.mix(FLOOR, POINTED_OUT, 0.6))
        colour = _SEEN[state.board[stop]]
        if state.board[stop] == FRUIT:
            painter.line([start, end], 1.6 * unit, colour)
        else:
            painter.dots(start, end, colour)
            painter.circle(end, 2.4 * unit, colour)


def _centre(cell: int) -> Point:
    return cell % ROW + 0.5, cell // ROW + 0.5

"""This module draws the maze and its robots."""

import math
from typing import TYPE_CHECKING

import numpy as np

from neatlab.tasks.games.kit.colours import FLOOR, GREY, INK, PLAYER, POINTED_OUT, SENSOR, Colour
from neatlab.tasks.games.maze.layouts import GOAL_REACH, ROBOT
from neatlab.tasks.games.maze.rules import RAYS, TRAIL, TRAIL_EVERY, MazeRules, RobotState

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.painter import Painter

LEGEND = {"goal": SENSOR, "rangefinder": GREY}
_WALL = "#4a5463", "#9aa3b2"
_GRID = "#dfe3ea", "#252a33"
_GRID_SPACING = 10
_WALL_WIDTH = 2.2


def draw_maze(painter: "Painter", rules: MazeRules) -> None:
    area = painter.area
    if painter.pixel < 0.7:
        for x in _grid_lines(area.left, area.right):
            for y in _grid_lines(area.top, area.bottom):
                painter.circle((x, y), 0.4, _GRID)
    painter.circle(rules.start, ROBOT + 1.5, painter.mix(FLOOR, GREY, 0.6), outline=0.6)
    for radius, strength in ((3.2, 0.08), (2.4, 0.16), (1.7, 0.3), (1, 1)):
        painter.circle(rules.goal, radius * GOAL_REACH, painter.mix(FLOOR, SENSOR, strength))
    for x1, y1, x2, y2 in rules.walls.tolist():
        painter.line([(x1, y1), (x2, y2)], _WALL_WIDTH, _WALL)


def draw_robot(painter: "Painter", state: RobotState, colour: Colour) -> None:
    """Draw a robot. Those not in focus are only dots, or they would hide each other."""
    place = state.x, state.y
    radius = ROBOT - _WALL_WIDTH / 2 if painter.in_focus else 3.2
    painter.circle(place, radius, painter.mix(colour, INK, 0.3))
    painter.circle(place, radius - 0.5, colour)
    if not painter.in_focus:
        return
    arrow = [(4.6, 0), (-2.2, -3.2), (-0.6, 0), (-2.2, 3.2)]
    painter.polygon(arrow, FLOOR, place, math.radians(state.heading))


def draw_senses(
    painter: "Painter", state: RobotState, rules: MazeRules, inputs: np.ndarray
) -> None:
    """Draw the robot's trail, its rangefinders, and an arc on the side where it senses the goal."""
    place = state.x, state.y
    end = (state.steps + TRAIL_EVERY - 1) // TRAIL_EVERY
    trail = state.trail[np.arange(max(end - TRAIL, 0), end) % TRAIL].tolist()
    painter.line([*trail, place], 1.0, painter.mix(FLOOR, PLAYER, 0.55))

    def away(turn: float, distance: float) -> tuple[float, float]:
        angle = math.radians(state.heading + turn)
        return place[0] + distance * math.cos(angle), place[1] + distance * math.sin(angle)

    for ray, turn in enumerate(RAYS.values()):
        stop = away(turn, inputs[ray] * rules.reach)
        if ray == painter.pointed_out:
            painter.line([place, stop], 2.5, POINTED_OUT)
        painter.dots(place, stop, GREY)
        if inputs[ray] < 1:
            painter.circle(stop, 1.9, GREY)
    for quarter, is_lit in enumerate(inputs[len(RAYS) :]):
        bow = [away(90 * quarter + turn, ROBOT + 2.5) for turn in range(-40, 41, 10)]
        if len(RAYS) + quarter == painter.pointed_out:
            painter.line(bow, 3.5, POINTED_OUT)
        if is_lit:
            painter.line(bow, 1.6, SENSOR)


def _grid_lines(low: float, high: float) -> range:
    return range(math.ceil(low / _GRID_SPACING) * _GRID_SPACING, math.ceil(high), _GRID_SPACING)

"""This module holds the built-in mazes, and checks that a maze can be solved."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

ROBOT = 8.0  # the robot's radius
GOAL_REACH = 5.0
MAX_WALLS = 200
LARGEST_COORDINATE = 1000
_GRID = 2.0
# A step can hop a neck just narrower than the robot, and a path can pass between the grid's points.
_SURE_CLEARANCE = 6.4

Wall = tuple[float, float, float, float]


class Layout(NamedTuple):
    start: tuple[float, float]
    goal: tuple[float, float]
    walls: tuple[Wall, ...]

    @property
    def corners(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the top left and bottom right corners of the box around walls, start and goal."""
        points = np.vstack([self.start, self.goal, np.reshape(self.walls, (-1, 2))])
        return points.min(axis=0), points.max(axis=0)

    # fmt: off
    def faults(self) -> Iterator[tuple[str, str]]:
        """Yield a (field, reason) pair if the maze has too many walls or cannot be solved."""
        if len(self.walls) > MAX_WALLS:
            yield "walls", f"{len(self.walls):,} walls are past the limit of {MAX_WALLS}."
        elif (room := self._clearance(*self.start)) < ROBOT:
            yield "start", (
                f"the robot would start inside a wall: one is {room:.3g} away, and its radius is "
                f"{ROBOT:g}. Move the start or the wall.")
        elif (room := self._clearance(*self.goal)) < ROBOT - GOAL_REACH:
            yield "goal", (
                f"the goal lies inside a wall: one is {room:.3g} away, and the robot needs "
                f"{ROBOT - GOAL_REACH:g}. Move the goal or the wall.")
        elif not self._has_way():
            yield "walls", (
                f"they leave no way from the start to the goal. The robot is {2 * ROBOT:g} wide.")
    # fmt: on

    def _clearance(self, x: float | np.ndarray, y: float | np.ndarray) -> np.ndarray:
        """Return the distance from a point, or from each point of a grid, to the nearest wall."""
        squares = np.full(np.broadcast(x, y).shape, np.inf)
        for x1, y1, x2, y2 in self.walls:
            run, rise = x2 - x1, y2 - y1
            along = np.clip(((x - x1) * run + (y - y1) * rise) / (run**2 + rise**2 or 1), 0, 1)
            squares = np.minimum(
                squares, (x - x1 - along * run) ** 2 + (y - y1 - along * rise) ** 2
            )
        return np.sqrt(squares)

    def _has_way(self) -> bool:
        from scipy import ndimage  # slow to import, and few runs need it

        (left, top), (right, bottom) = self.corners
        x = np.arange(left - 2 * ROBOT, right + 2 * ROBOT, _GRID)[:, None]
        y = np.arange(top - 2 * ROBOT, bottom + 2 * ROBOT, _GRID)
        rooms, _ = ndimage.label(self._clearance(x, y) >= _SURE_CLEARANCE, np.ones((3, 3)))
        first_room = rooms.flat[np.hypot(x - self.start[0], y - self.start[1]).argmin()]
        at_goal = np.hypot(x - self.goal[0], y - self.goal[1]) <= GOAL_REACH + _GRID
        return first_room in rooms[at_goal]


def _walls(*lines: tuple[float, ...]) -> tuple[Wall, ...]:
    """Split polylines, each given as x1, y1, x2, y2, x3, y3 and so on, into single walls."""
    return tuple(
        (line[at], line[at + 1], line[at + 2], line[at + 3])
        for line in lines
        for at in range(0, len(line) - 2, 2)
    )


_FRAME = 0, 0, 280, 0, 280, 170, 0, 170, 0, 0
EMPTY = Layout(start=(28, 140), goal=(252, 30), walls=_walls(_FRAME))
LAYOUTS = {
    "easy": Layout(
        start=(28, 140),
        goal=(252, 30),
        walls=_walls(
            _FRAME,
            (55, 170, 75, 95),
            (0, 60, 90, 45),
            (115, 0, 125, 125),
            (165, 170, 180, 50),
            (220, 0, 220, 80),
            (235, 125, 280, 105),
        ),
    ),
    # The straight way ends in a pocket just short of the goal. The true one first leads away.
    "deceptive": Layout(
        start=(105, 125),
        goal=(250, 135),
        walls=_walls(
            _FRAME,
            (215, 170, 215, 85, 55, 85, 55, 120),
            (165, 85, 165, 120),
            (100, 0, 100, 42),
            (160, 85, 160, 42),
            (215, 0, 215, 42, 240, 42),
        ),
    ),
}

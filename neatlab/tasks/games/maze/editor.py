"""This module lets the mouse edit a maze's start, goal and walls."""

import math
from collections.abc import Sequence

import numpy as np

from neatlab.tasks.games.kit.editor import SettingChanges, WorldEditor, distances_to
from neatlab.tasks.games.kit.viewport import Point
from neatlab.tasks.games.maze.layouts import EMPTY
from neatlab.tasks.games.maze.settings import MazeSettings

SHORTEST_WALL = 5.0


class MazeEditor(WorldEditor):
    noun = "maze"
    hint = "Drag to draw a wall, and right-click to erase one. The start and the goal can be moved."

    settings: MazeSettings

    @property
    def handles(self) -> Sequence[Point]:
        return self.settings.chosen_layout.start, self.settings.chosen_layout.goal

    def as_it_is(self) -> SettingChanges:
        return self._maze()

    def blank(self) -> SettingChanges:
        return self._maze(**EMPTY._asdict())

    def move(self, handle: int, to: Point) -> SettingChanges:
        return self._maze(**{("start", "goal")[handle]: self._inside(to)})

    def add(self, start: Point, end: Point) -> SettingChanges:
        start, end = self._inside(start), self._inside(end)
        if math.dist(start, end) < SHORTEST_WALL:
            return {}
        return self._maze(walls=(*self.settings.chosen_layout.walls, (*start, *end)))

    def erase(self, at: Point, reach: float) -> SettingChanges:
        walls = self.settings.chosen_layout.walls
        distances = distances_to([(wall[:2], wall[2:]) for wall in walls], at)
        if not (distances <= reach).any():
            return {}
        nearest = distances.argmin()
        return self._maze(walls=walls[:nearest] + walls[nearest + 1 :])

    def outline(self, changes: SettingChanges) -> list[Sequence[Point]]:
        added = changes["walls"][len(self.settings.chosen_layout.walls) :]
        return [(wall[:2], wall[2:]) for wall in added]

    def _inside(self, point: Point) -> Point:
        """Round and clip a point to the maze's bounds, so that an edit never shifts the picture."""
        x, y = np.clip(point, *self.settings.chosen_layout.corners).round()
        return float(x), float(y)

    def _maze(self, **changes: object) -> SettingChanges:
        return {"layout": "own"} | self.settings.chosen_layout._asdict() | changes

"""This module declares the maze's settings. The robot is that of Lehman and Stanley (2011)."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from neatlab.settings.declaration import Effect, Section, setting
from neatlab.tasks.games.maze.layouts import LARGEST_COORDINATE, LAYOUTS, Layout, Wall

_FIRST = LAYOUTS["deceptive"]

# fmt: off


class MazeSettings(Section, name="maze", title="Maze"):
    layout: Literal["own", "easy", "deceptive"] = setting(
        "own", "Layout",
        "own: the walls, start and goal that you can edit, which begin as the deceptive maze. "
        "The others come with neatlab.", effect=Effect.RULES, common=True)
    steps: int = setting(
        400, "Step limit", "The length of an episode. The robot moves at most 3 units a step.",
        10, 5000, effect=Effect.RULES, common=True)
    reach: float = setting(
        100.0, "Sensor reach", "How far the rangefinders see.", 10, 500,
        effect=Effect.RULES, common=True)
    start: tuple[float, float] = setting(
        _FIRST.start, "Start", "Where the robot starts in your own maze, as [x, y] with y down.",
        0, LARGEST_COORDINATE, effect=Effect.RULES)
    goal: tuple[float, float] = setting(
        _FIRST.goal, "Goal", "Where the goal lies in your own maze.", 0, LARGEST_COORDINATE,
        effect=Effect.RULES)
    walls: tuple[Wall, ...] = setting(
        _FIRST.walls, "Walls", "The walls of your own maze, each as [x1, y1, x2, y2].",
        0, LARGEST_COORDINATE, effect=Effect.RULES)
    # fmt: on

    @property
    def chosen_layout(self) -> Layout:
        return LAYOUTS.get(self.layout, Layout(self.start, self.goal, self.walls))

    def conflicts(self) -> Iterator[tuple[str, str]]:
        for field, reason in _faults(self.chosen_layout):
            yield f"maze.{field}", reason


@lru_cache(maxsize=16)
def _faults(layout: Layout) -> list[tuple[str, str]]:
    """Return a maze's faults. They are cached, as every edit asks and the path search is slow."""
    return [] if layout in LAYOUTS.values() else list(layout.faults())

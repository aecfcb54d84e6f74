"""This module joins the maze's rules, settings and drawing into a game."""

from collections.abc import Set
from typing import TYPE_CHECKING

import numpy as np

from neatlab.tasks.games.kit.colours import Colour
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.maze import drawing, rules
from neatlab.tasks.games.maze.editor import MazeEditor
from neatlab.tasks.games.maze.layouts import GOAL_REACH
from neatlab.tasks.games.maze.rules import (
    FASTEST,
    FULL_SCORE,
    QUARTERS,
    RAYS,
    MazeRules,
    RobotState,
)
from neatlab.tasks.games.maze.settings import MazeSettings

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.painter import Painter

BORDER = 9  # the margin around the maze in its picture


class Maze(Game[MazeSettings]):
    section = MazeSettings
    state = RobotState
    start, observe, step, measure = rules.start, rules.observe, rules.step, rules.measure

    is_continuous = True
    inputs = (*(f"wall {ray}" for ray in RAYS), *(f"goal {quarter}" for quarter in QUARTERS))
    outputs = ("turn right", "speed up")
    input_range = 0, 1
    sampled_every = 16
    threshold = FULL_SCORE - GOAL_REACH
    endings, good_ending = rules.ENDINGS, rules.ARRIVED
    is_exact = True
    keys = {
        "left": ("turn left", (-1, 0)),
        "right": ("turn right", (1, 0)),
        "up": ("go forward", (0, 1)),
        "down": ("go back", (0, -1)),
    }
    legend = drawing.LEGEND
    editor = MazeEditor
    measures_are_place = True

    def __init__(self, settings: MazeSettings) -> None:
        super().__init__(settings)
        self.rules = MazeRules.of(settings)
        self.step_limit = settings.steps
        (left, top), (right, bottom) = (each.tolist() for each in settings.chosen_layout.corners)
        # With no walls, the start and the goal may lie in one line.
        self.measures = {"x": (left, max(right, left + 1)), "y": (top, max(bottom, top + 1))}
        width, height = right - left + 2 * BORDER, bottom - top + 2 * BORDER
        self.area = left - BORDER, top - BORDER, width, height

    def info(self, state: RobotState) -> dict[str, float]:
        return {"to goal": state.distance, "steps": state.steps}

    def action_for(self, held: Set[str], state: RobotState) -> np.ndarray:
        """Return the action that nears the speed and turn that the keys ask for. No keys: stop."""
        wanted = FASTEST * super().action_for(held, state)
        return np.clip(2 * (wanted - (state.turn, state.speed)), -1, 1)

    def draw_scenery(self, painter: "Painter", rules: MazeRules) -> None:
        drawing.draw_maze(painter, rules)

    def draw_player(self, painter: "Painter", state: RobotState, colour: Colour) -> None:
        drawing.draw_robot(painter, state, colour)

    def draw_sensors(self, painter: "Painter", state: RobotState, inputs: np.ndarray) -> None:
        drawing.draw_senses(painter, state, self.rules, inputs)

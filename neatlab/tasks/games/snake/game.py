"""This module joins Snake's rules, settings and drawing into a game."""

from collections.abc import Set
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np

from neatlab.tasks.games.kit.colours import Colour
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.snake import drawing, rules
from neatlab.tasks.games.snake.rules import DIRECTIONS, RAYS, SnakeRules, SnakeState
from neatlab.tasks.games.snake.settings import SnakeSettings
from neatlab.tasks.task import MAX_STEPS

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.painter import Painter


class Snake(Game[SnakeSettings]):
    section = SnakeSettings
    state = SnakeState
    start, observe, step = rules.start, rules.observe, rules.step
    fitness, measure = rules.fitness, rules.measure

    inputs = tuple(f"{ray}: {thing}" for ray in RAYS for thing in ("fruit", "obstacle"))
    input_range = 0, 1
    sampled_every = 16
    unit = "fruit"
    step_limit = MAX_STEPS
    endings, good_ending = rules.ENDINGS, rules.WON
    measures = {"share of left turns": (0, 1), "share of right turns": (0, 1)}
    keys = {
        "up": ("go up", (0, -1)),
        "down": ("go down", (0, 1)),
        "left": ("go left", (-1, 0)),
        "right": ("go right", (1, 0)),
    }
    legend = drawing.RAY_COLOURS
    shares_world = False
    human_steps_per_second = 10
    general = MappingProxyType(  # one game says little, so a search needs many, and a slow pace
        {
            "population.size": 257,
            "strategy.step": 1.6,
            "strategy.rate": 0.25,
            "strategy.halving": 1000,
            "strategy.averaging": 0.98,
            "strategy.decay": 0.0015,
            "episodes.scale_inputs": "log",  # far things give faint signals
            "episodes.adapt_training": False,
            "episodes.lengthening": 0.02,
            "episodes.validation_share": 0.05,
        }
    )

    def __init__(self, settings: SnakeSettings) -> None:
        super().__init__(settings)
        self.rules = SnakeRules.of(settings)
        self.has_practice = settings.training_growth > 1
        self.outputs = RAYS if settings.movement == "eight" else RAYS[1::2]
        self.area = 0, 0, settings.board, settings.board

    def info(self, state: SnakeState) -> dict[str, float]:
        return {"fruit": state.fruit, "moves": state.steps, "energy": state.energy}

    def action_for(self, held: Set[str], state: SnakeState) -> int:
        """Return the turn towards the held keys, of which two make a diagonal.

        If the snake cannot turn that way, it goes straight on.
        """
        pushes = [push for key, (_, push) in self.keys.items() if key in held]
        wanted = sum(x for x, _ in pushes), sum(y for _, y in pushes)
        for action in range(len(self.outputs)):
            turn = (action - self.rules.straight) * self.rules.turn
            if DIRECTIONS[(state.heading + turn) % 8] == wanted:
                return action
        return self.rules.straight

    def draw_scenery(self, painter: "Painter", rules: SnakeRules) -> None:
        drawing.draw_board(painter, rules.side)

    def draw_world(self, painter: "Painter", state: SnakeState) -> None:
        drawing.draw_fruit(painter, state)

    def draw_player(self, painter: "Painter", state: SnakeState, colour: Colour) -> None:
        drawing.draw_snake(painter, state, colour)

    def draw_sensors(self, painter: "Painter", state: SnakeState, inputs: np.ndarray) -> None:
        drawing.draw_rays(painter, state, self.rules.side)

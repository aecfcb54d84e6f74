"""This module joins the double pole's rules, settings and drawing into a game."""

from typing import TYPE_CHECKING

import numpy as np

from neatlab.tasks.games.double_pole import drawing, rules
from neatlab.tasks.games.double_pole.rules import TICK, TRACK, VARIED_STARTS, CartRules, CartState
from neatlab.tasks.games.double_pole.settings import DoublePoleSettings
from neatlab.tasks.games.kit.colours import Colour
from neatlab.tasks.games.kit.game import Game, Generalisation
from neatlab.tasks.games.kit.viewport import Area
from neatlab.tasks.task import MAX_STEPS

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.painter import Painter

INPUTS = (
    "cart: position",
    "cart: speed",
    "long pole: angle",
    "long pole: rate",
    "short pole: angle",
    "short pole: rate",
)
STEPS_FROM_EACH = 1_000
STARTS_NEEDED = 200


class DoublePole(Game[DoublePoleSettings]):
    section = DoublePoleSettings
    state = CartState
    start, observe, step = rules.start, rules.observe, rules.step
    fitness, measure = rules.fitness, rules.measure

    is_continuous = True
    outputs = ("push",)
    input_range = -100, 100
    sampled_every = 4
    unit = "steps"
    is_exact = True  # under its default settings
    endings = rules.ENDINGS
    measures = {"last position": (-TRACK, TRACK), "unrest": (0, 5)}
    keys = {"left": ("push left", (-1,)), "right": ("push right", (1,))}
    steps_per_second = 1 / (2 * TICK)
    legend = drawing.LEGEND

    def __init__(self, settings: DoublePoleSettings) -> None:
        super().__init__(settings)
        self.rules = CartRules.of(settings)
        self.inputs = INPUTS if settings.velocities else INPUTS[::2]
        self.is_exact = settings.starts == "usual"
        self.threshold = self.step_limit = settings.steps
        if self.is_exact and not settings.velocities:
            varied = self.with_options(**vars(settings) | {"starts": "varied", "steps": MAX_STEPS})
            self.generalisation = Generalisation(varied, range(VARIED_STARTS), STEPS_FROM_EACH)
            self.threshold += STARTS_NEEDED
            self.unit = "points"

    def info(self, state: CartState) -> dict[str, float]:
        return {"steps": state.steps, "seconds": state.steps / self.steps_per_second}

    def view(self, aspect: float) -> Area:
        height = 5.9 / min(max(aspect, 1.5), 1.95)
        return Area(-2.95, 0.68 - height, 5.9, height).grown_to(max(aspect, 1.5))

    def draw_scenery(self, painter: "Painter", rules: CartRules) -> None:
        drawing.draw_track(painter)

    def draw_player(self, painter: "Painter", state: CartState, colour: Colour) -> None:
        drawing.draw_cart(painter, state, self.settings.short_pole, colour)

    def draw_sensors(self, painter: "Painter", state: CartState, inputs: np.ndarray) -> None:
        pointed_out = painter.pointed_out
        part = None if pointed_out is None else pointed_out * 3 // len(inputs)
        drawing.draw_readings(painter, state, self.settings.short_pole, part)

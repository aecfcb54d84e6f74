"""This module joins Flappy's rules, settings and drawing into a game."""

import math
from typing import TYPE_CHECKING

import numpy as np

from neatlab.tasks.games.flappy import drawing, rules
from neatlab.tasks.games.flappy.rules import (
    FIRST_PIPE,
    FLAP_STEPS,
    GROUND,
    STEPS_PER_SECOND,
    BirdRules,
    BirdState,
)
from neatlab.tasks.games.flappy.settings import FlappySettings
from neatlab.tasks.games.kit.colours import Colour
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.viewport import Area, Point

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.painter import Painter

SHARE_TO_SOLVE = 0.95


class Flappy(Game[FlappySettings]):
    section = FlappySettings
    state = BirdState
    start, observe, step = rules.start, rules.observe, rules.step
    fitness, measure = rules.fitness, rules.measure

    inputs = ("to pipe", "below gap", "below next", "falling")
    outputs = ("glide", "flap")
    input_range = -10, 10
    sampled_every = 16
    unit = "pipes"
    endings, good_ending = rules.ENDINGS, rules.FINISHED
    keys = {"space": ("flap", 1)}
    steps_per_second = STEPS_PER_SECOND
    background = drawing.SKY
    legend = drawing.LEGEND
    general = {"strategy.rule": "cma"}  # only a step that shrinks makes a bird precise enough

    def __init__(self, settings: FlappySettings) -> None:
        super().__init__(settings)
        self.rules = BirdRules(**vars(settings))
        self.threshold = SHARE_TO_SOLVE * settings.pipes
        course = FIRST_PIPE + settings.pipes * settings.spacing
        self.step_limit = math.ceil(course / settings.speed * STEPS_PER_SECOND)
        self.measures = {
            "flaps a second": (0, STEPS_PER_SECOND / FLAP_STEPS),
            "height in the openings": (-settings.gap / 2, settings.gap / 2),
        }

    def info(self, state: BirdState) -> dict[str, float]:
        return {"pipes": state.passed, "flaps": state.flaps}

    def view(self, aspect: float) -> Area:
        height = GROUND + 7
        width = height * min(max(aspect, 1.0), 3.0)
        return Area(-0.28 * width, 0, width, height)

    def camera(self, state: BirdState) -> Point:
        return state.x, 0.0

    def draw_scenery(self, painter: "Painter", rules: BirdRules) -> None:
        drawing.draw_landscape(painter)

    def draw_world(self, painter: "Painter", state: BirdState) -> None:
        drawing.draw_course(painter, state, self.rules)

    def draw_player(self, painter: "Painter", state: BirdState, colour: Colour) -> None:
        drawing.draw_bird(painter, state, colour)

    def draw_sensors(self, painter: "Painter", state: BirdState, inputs: np.ndarray) -> None:
        drawing.draw_sight(painter, state, self.rules)

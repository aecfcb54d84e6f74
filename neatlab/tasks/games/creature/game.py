"""This module joins the creature's rules, settings and drawing into a game."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from neatlab.tasks.games.creature import drawing, rules
from neatlab.tasks.games.creature.editor import BodyEditor
from neatlab.tasks.games.creature.figure import KEYS
from neatlab.tasks.games.creature.ground import PLACES
from neatlab.tasks.games.creature.physics import STEPS_PER_SECOND
from neatlab.tasks.games.creature.rules import FIRST_LENGTH, FIRST_RAY, CreatureRules, CreatureState
from neatlab.tasks.games.creature.settings import CreatureSettings
from neatlab.tasks.games.kit.colours import Colour
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.viewport import Area, Point

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.painter import Painter

LOWEST_VIEW = 4.4  # metres
BELOW_GROUND = 0.16  # the share of the view that is below the ground
BEHIND = 0.58  # and the share that is behind the creature in focus
LEAD = 1.8  # metres; the camera goes this far ahead of that creature to keep the leader in view
LEVELLING = np.linspace(-3, 3, 61)  # the camera rides on the mean of the ground over this stretch


class Creature(Game[CreatureSettings]):
    section = CreatureSettings
    state = CreatureState
    start, observe, step = rules.start, rules.observe, rules.step
    fitness, measure = rules.fitness, rules.measure

    is_continuous = True
    input_range = -1000, 1000
    sampled_every = 64
    unit = "m"
    step_limit = rules.STEPS
    endings, good_ending = rules.ENDINGS, rules.FINISHED
    general = {"episodes.scale_inputs": "none"}  # so that a genome's first outputs never drift
    steps_per_second = STEPS_PER_SECOND
    has_gait = True
    background = drawing.SKY
    legend = drawing.LEGEND
    editor = BodyEditor

    def __init__(self, settings: CreatureSettings) -> None:
        super().__init__(settings)
        self.body = body = settings.chosen_body
        self.rules = CreatureRules.of(settings)
        self.inputs = rules.input_names(body)
        genes = rules.gene_names(body) if settings.evolve_body else []
        self.outputs, self.traits = rules.muscle_names(body) + genes, len(genes)
        muscles = len(body.muscles)
        self.keys = {
            str(key + 1): (
                "pull the muscles",
                [output < muscles and output % KEYS == key for output in range(len(self.outputs))],
            )
            for key in range(min(muscles, KEYS))
        }
        standing = body.standing
        centre = max(float(standing[:, 1].mean()), 0.3)
        self.measures = {
            "time in the air": (0, 0.8),
            "height": (round(0.4 * centre, 1), round(1.6 * centre, 1)),
        }
        self._view_height = max(LOWEST_VIEW, 2.2 * standing[:, 1].max(), np.ptp(standing[:, 0]))

    def info(self, state: CreatureState) -> dict[str, float]:
        return {"metres": state.score, "seconds": state.steps / STEPS_PER_SECOND}

    def view(self, aspect: float) -> Area:
        width = self._view_height * min(max(aspect, 1.4), 4.0)
        height = width / min(max(aspect, 0.8), 4.0)
        return Area(-BEHIND * width, -(1 - BELOW_GROUND) * height, width, height)

    def camera_among(self, state: CreatureState, everyone: Sequence[CreatureState]) -> Point:
        x = min(max(each.centre_x for each in everyone), state.centre_x + LEAD)
        x = state.centre_x if self.rules.jumps else x
        level = np.interp(x + LEVELLING, PLACES, self.rules.physics.ground.heights)
        ground = (level.mean() + level.min()) / 2
        return x, -max(ground, state.centre_y - 0.6 * self._view_height)

    def draw_scenery(self, painter: "Painter", rules: CreatureRules) -> None:
        drawing.draw_sky(painter)

    def draw_world(self, painter: "Painter", state: CreatureState) -> None:
        drawing.draw_land(painter, self.rules.physics.ground, self.settings.ground == "hurdles")
        if (record := painter.canvas.record) is not None and math.isfinite(record):
            drawing.draw_record(painter, self.rules, record, state.centre_x)

    def draw_player(self, painter: "Painter", state: CreatureState, colour: Colour) -> None:
        draw = drawing.draw_leader if painter.in_focus else drawing.draw_follower
        draw(painter, self.body, state, colour)

    def draw_sensors(self, painter: "Painter", state: CreatureState, inputs: np.ndarray) -> None:
        is_asked_for = painter.pointed_out in range(FIRST_RAY, FIRST_LENGTH)
        if state.steps and (self.settings.ground != "flat" or is_asked_for):
            drawing.draw_rays(painter, self.body, state, inputs)

"""This module joins the race's rules, settings and drawing into a game."""

from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from neatlab.tasks.games.kit.colours import Colour
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.viewport import Area
from neatlab.tasks.games.race import drawing, rules
from neatlab.tasks.games.race.editor import TrackEditor
from neatlab.tasks.games.race.layouts import random_track
from neatlab.tasks.games.race.par import par_laps
from neatlab.tasks.games.race.rules import RAYS, STEPS_PER_SECOND, CarRules, CarState
from neatlab.tasks.games.race.settings import RaceSettings
from neatlab.tasks.games.race.track import FIELD, Track, track_through

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.painter import Painter

RANDOM_TRACKS_FOR_PAR = 30
BORDER = 3  # metres of grass around the field, since a track may run along its edge


class Race(Game[RaceSettings]):
    section = RaceSettings
    state = CarState
    start, observe, step, measure = rules.start, rules.observe, rules.step, rules.measure

    is_continuous = True
    inputs = (*RAYS, "speed")
    outputs = ("steer", "throttle")
    input_range = 0, 1
    sampled_every = 16
    unit = "laps"
    is_exact = True  # under its default settings
    endings, good_ending = rules.ENDINGS, rules.FINISHED
    keys = {
        "left": ("steer left", (-1, 0)),
        "right": ("steer right", (1, 0)),
        "up": ("speed up", (0, 1)),
        "down": ("brake", (0, -1)),
    }
    steps_per_second = STEPS_PER_SECOND
    background, faded_into = drawing.GRASS, drawing.WRECK
    legend = drawing.LEGEND
    editor = TrackEditor

    def __init__(self, settings: RaceSettings) -> None:
        super().__init__(settings)
        self.has_many_worlds = settings.track == "random"
        self.is_exact = not self.has_many_worlds
        self.rules = CarRules.of(settings, self.track_for(0))
        self.step_limit = self.rules.steps
        seeds = range(RANDOM_TRACKS_FOR_PAR if self.has_many_worlds else 1)
        self.threshold = round(fmean(par_laps(self.track_for(seed), settings) for seed in seeds), 2)
        self.measures = {"top speed": (0, settings.top_speed), "side of the road": (-1, 1)}

    def track_for(self, seed: int) -> Track:
        if self.has_many_worlds:
            return random_track(seed, self.settings.width)
        return track_through(self.settings.chosen_points, self.settings.width)

    def rules_for(self, seed: int) -> CarRules:
        return CarRules.of(self.settings, self.track_for(seed))

    def info(self, state: CarState) -> dict[str, float]:
        seconds = state.steps / STEPS_PER_SECOND
        return {"laps": state.score, "speed": state.speed, "seconds": seconds}

    def view(self, aspect: float) -> Area:
        width, height = FIELD
        return Area(-BORDER, -BORDER, width + 2 * BORDER, height + 2 * BORDER).grown_to(aspect)

    def draw_scenery(self, painter: "Painter", rules: CarRules) -> None:
        drawing.draw_track(painter, rules)

    def draw_player(self, painter: "Painter", state: CarState, colour: Colour) -> None:
        drawing.draw_car(painter, state, colour)

    def draw_sensors(self, painter: "Painter", state: CarState, inputs: np.ndarray) -> None:
        drawing.draw_rays(painter, state, inputs, self.settings.reach)

"""This module joins Volley's rules, settings, coach and drawing into a game."""

from collections.abc import Set
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from neatlab.tasks.games.kit.colours import Colour
from neatlab.tasks.games.kit.two_player_game import TwoPlayerGame
from neatlab.tasks.games.kit.viewport import Area
from neatlab.tasks.games.volley import coach, drawing, rules
from neatlab.tasks.games.volley.rules import GROUND, STEPS_PER_SECOND, WALL, Court, CourtRules
from neatlab.tasks.games.volley.settings import VolleySettings

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.painter import Painter

LOWEST_VIEW, HIGHEST_VIEW = 22.0, 30.0


class Volley(TwoPlayerGame[VolleySettings]):
    section = VolleySettings
    state = Court
    start, observe, step = rules.start, rules.observe, rules.step
    fitness, measure, coach = rules.fitness, rules.measure, coach.coach

    inputs = tuple(
        f"{body}: {part}"
        for body in ("me", "ball", "rival")
        for part in ("x", "y", "speed", "rise")
    )
    outputs = ("forward", "back", "jump")
    is_continuous = has_switches = True
    input_range = -10, 10
    sampled_every = 16
    step_limit = 3_000
    endings = rules.ENDINGS
    has_practice = True
    measures = {"distance from the net": (2, 22.5), "share of time in the air": (0, 1)}
    keys = {
        "left": ("go left", (0, 1, 0)),
        "right": ("go right", (1, 0, 0)),
        "up": ("jump", (0, 0, 1)),
    }
    steps_per_second = STEPS_PER_SECOND
    background = drawing.SKY
    general = MappingProxyType(
        {
            **TwoPlayerGame.general,
            "episodes.training": 4,
            "episodes.limit": 300,
            "episodes.validation_share": 0.08,
            "episodes.adapt_limit": False,
            "strategy.step": 0.45,
            "strategy.rate": 0.2,
            "strategy.halving": 2000,
            "strategy.averaging": 0.98,
            "strategy.decay": 0.0006,
            "strategy.bias_scale": 1.0,
        }
    )

    def __init__(self, settings: VolleySettings) -> None:
        super().__init__(settings)
        self.rules = CourtRules.of(settings)

    def info(self, state: Any) -> dict[str, float]:
        own = state.own_seat
        return {"won": state.points[own], "lost": state.points[1 - own], "rally": state.rally}

    def action_for(self, held: Set[str], state: Any) -> np.ndarray:
        """Return the switches for these keys. On the right, the way to the net is to the left."""
        forward, back, jump = super().action_for(held, state)
        return np.array([back, forward, jump] if state.own_seat else [forward, back, jump])

    def view(self, aspect: float) -> Area:
        height = min(max(2 * WALL / aspect, LOWEST_VIEW), HIGHEST_VIEW)
        return Area(-WALL, drawing.SAND_DEPTH - GROUND - height, 2 * WALL, height)

    def draw_scenery(self, painter: "Painter", rules: CourtRules) -> None:
        drawing.draw_beach(painter)

    def draw_world(self, painter: "Painter", state: Court) -> None:
        drawing.draw_play(painter, state, self.rules)

    def draw_seat(self, painter: "Painter", state: Court, seat: int, colour: Colour) -> None:
        drawing.draw_slime(painter, state, seat, colour)

    def draw_sensors(self, painter: "Painter", state: Any, inputs: np.ndarray) -> None:
        drawing.draw_pointed_out(painter, state, state.own_seat)

"""These types go into and come out of drawing a game. They do not need pygame."""

from typing import Any, NamedTuple

import numpy as np

from neatlab.tasks.games.kit.colours import Colour
from neatlab.tasks.games.kit.viewport import Point, Viewport

CLICK_REACH = 14  # pixels


class Figure(NamedTuple):
    """A figure is a player to draw: its state and its colour."""

    state: Any
    colour: Colour


class Picture(NamedTuple):
    """A picture holds RGB pixels and the players' places, to tell who is under the mouse."""

    pixels: np.ndarray
    viewport: Viewport
    places: np.ndarray  # a row for each player: the left, top, right and bottom of its pixels
    order: np.ndarray  # the players, from the one on top downwards

    def player_at(self, pixel: Point) -> int | None:
        """Return the topmost player at a pixel, or else the nearest within reach, or else None."""
        places = self.places[self.order]
        outside = np.maximum(places[:, :2] - pixel, pixel - places[:, 2:]).clip(min=0)
        distances = np.hypot(*outside.T)
        nearest = distances.argmin()
        return int(self.order[nearest]) if distances[nearest] <= CLICK_REACH else None

"""What goes into a picture of a game, and what comes out. Neither needs pygame."""

from typing import Any, NamedTuple

import numpy as np

from neatlab.tasks.games.kit.colours import Colour
from neatlab.tasks.games.kit.viewport import Point, Viewport

CLICK_REACH = 14  # pixels


class Figure(NamedTuple):
    """A player to draw."""

    state: Any
    colour: Colour


class Picture(NamedTuple):
    """RGB rows, and what is needed to tell what lies under the mouse."""

    pixels: np.ndarray
    viewport: Viewport
    places: np.ndarray  # a row for each player: the left, top, right and bottom of its pixels
    order: np.ndarray  # the players, from the one on top downwards

    def player_at(self, pixel: Point) -> int | None:
        """The topmost player at a pixel, or else the nearest within reach."""
        places = self.places[self.order]
        outside = np.maximum(places[:, :2] - pixel, pixel - places[:, 2:]).clip(min=0)
        distances = np.hypot(*outside.T)
        nearest = distances.argmin()
        return int(self.order[nearest]) if distances[nearest] <= CLICK_REACH else None

"""This module draws many of LunarLander's landers at once, placed from their observations.

The measures are those of Gymnasium's environment, in its pixels: 600 by 400, here with y down.
"""

from typing import Any

from neatlab.tasks.games.kit.colours import GREY, SENSOR, Colour
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.painter import Painter
from neatlab.tasks.games.kit.viewport import Area, Point

WIDTH, HEIGHT = 600, 400
PIXELS_A_METRE = 30
PAD_HEIGHT, LEG_LENGTH = 100, 18
LANDED = 2  # the `ending` of a flight that has ended well
HEADROOM = 45  # a lander starts at the environment's top edge, and would be cut in half
STARS = 70
_SKY = "#dce8f7", "#0e1420"
_STAR = "#ffffff", "#5d6b85"
_GROUND = "#aab3c2", "#3a4250"
_RIDGE = "#8b94a3", "#5d6675"
_HULL = (-14, -17), (-17, 0), (-17, 10), (17, 10), (17, 0), (14, -17)
_WINDOW = (-7, -11), (-8, -3), (8, -3), (7, -11)
_LEGS = ((-15, 8), (-23, 19)), ((15, 8), (23, 19))
# By the number of the action. An engine pushes away from its flame.
_FLAMES = {
    1: ((16, -13), (30, -9), (17, -5)),
    2: ((-6, 11), (0, 30), (6, 11)),
    3: ((-16, -13), (-30, -9), (-17, -5)),
}


class LanderDrawing(Game[Any]):
    """A `Game` that only draws. Its `rules` hold the ground's outline, as points in metres."""

    background = _SKY
    good_ending = LANDED

    def view(self, aspect: float) -> Area:
        world = Area(0, -HEADROOM, WIDTH, HEIGHT + HEADROOM)
        return world.grown_to(max(aspect, world.width / world.height))

    def draw_scenery(self, painter: Painter, rules: list[Point]) -> None:
        skyline = [(x * PIXELS_A_METRE, HEIGHT - y * PIXELS_A_METRE) for x, y in rules]
        # In a wide picture, the ground goes on level past the edges of the environment's.
        left, right = painter.area.left, painter.area.right
        horizon = [(left, skyline[0][1]), *skyline, (right, skyline[-1][1])]
        for star in range(1, STARS):  # scattered by two irrational steps
            place = left + (star * 0.7549 % 1) * (right - left), (star * 0.5698 % 1) * HEIGHT
            painter.circle(place, 0.6 + star % 3 * 0.3, _STAR)
        painter.polygon([*horizon, (right, HEIGHT), (left, HEIGHT)], _GROUND)
        painter.line(horizon, 2, _RIDGE)
        for x, y in skyline[4], skyline[6]:
            painter.line([(x, y), (x, y - 46)], 1.5, GREY)
            painter.polygon([(0, -46), (22, -40), (0, -34)], SENSOR, at=(x, y))

    def draw_player(self, painter: Painter, state: Any, colour: Colour) -> None:
        across = (1 + state["x"]) * WIDTH / 2
        down = HEIGHT - PAD_HEIGHT - LEG_LENGTH - state["y"] * HEIGHT / 2
        place = across, down
        turn = -state["angle"]
        for leg in _LEGS:
            painter.line(leg, 3 if painter.in_focus else 1.2, colour, place, turn)
        if state["action"] in _FLAMES and not state["ending"]:
            flame = SENSOR if painter.in_focus else painter.mix(SENSOR, _SKY, 0.5)
            painter.polygon(_FLAMES[state["action"]], flame, place, turn)
        if painter.in_focus:
            painter.polygon(_HULL, colour, place, turn)
            painter.polygon(_WINDOW, _SKY, place, turn)
        else:
            painter.line([*_HULL, _HULL[0]], 1.2, colour, place, turn)

"""This module draws a herd of MuJoCo's bodies in one flat picture, with no need of OpenGL.

Each of a body's geoms is drawn as a thick line with round ends. Distances are in metres.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from mujoco import mjtGeom

from neatlab.tasks.games.kit.colours import GREY, Colour
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.painter import Painter
from neatlab.tasks.games.kit.renderer import Renderer
from neatlab.tasks.games.kit.state import PLAYING
from neatlab.tasks.games.kit.viewport import Area, Point
from neatlab.tasks.gym.recording import FAILED, Recording

SEEN_FROM_ABOVE = ("Swimmer", "Reacher", "Pusher")
STAYING_IN_PLACE = ("InvertedPendulum", "InvertedDoublePendulum", "Reacher", "Pusher")
# These turn MuJoCo's (x, y, z) into the picture's (right, down).
_FROM_THE_SIDE = np.array([[1, 0], [0, 0], [0, -1]])
_FROM_ABOVE = np.array([[1, 0], [0, -1], [0, 0]])
VIEW_IN_BODIES = 2.4  # the picture's height, in lengths of the body
FOCUS_AT = 0.65  # of the picture's width, which leaves room for those behind
GROUND_AT = 0.8  # of the picture's height
_SKY = "#dce8f7", "#0e1420"
_EARTH = "#e4d5b4", "#2a2620"
_GRASS = "#7cb069", "#3f6b3c"
_MARK = "#77684a", "#a89c84"
_RIM = "#1b2a3d", "#ffffff"


class Geoms(NamedTuple):
    """These are the shapes of a model's geoms, a row for each, and how the model is looked at."""

    radii: np.ndarray
    half_lengths: np.ndarray  # along each geom's own z axis
    moving: np.ndarray  # the numbers of the body's own geoms
    fixed: np.ndarray  # those of rails and walls
    is_seen_from_above: bool
    travels: bool

    def ends(self, state: dict[str, Any], geoms: np.ndarray) -> np.ndarray:
        """Return both ends of these geoms in the picture, with the shape (geoms, 2, 2)."""
        middles, halves = state["middles"], state["axes"] * self.half_lengths[:, None]
        ends = np.stack([middles - halves, middles + halves], axis=1)[geoms]
        return ends @ (_FROM_ABOVE if self.is_seen_from_above else _FROM_THE_SIDE)


class Gait(Recording):
    """A gait records where one body's geoms are after each step."""

    def renderer(self) -> Renderer:
        core: Any = self.scene.environment.unwrapped
        model, name = core.model, type(core).__name__.removesuffix("Env")
        is_long = np.isin(model.geom_type, [mjtGeom.mjGEOM_CAPSULE, mjtGeom.mjGEOM_CYLINDER])
        body = Geoms(
            radii=model.geom_size[:, 0],
            half_lengths=model.geom_size[:, 1] * is_long,
            moving=np.flatnonzero(model.geom_bodyid > 0),
            fixed=np.flatnonzero((model.geom_bodyid == 0) & is_long),
            is_seen_from_above=name in SEEN_FROM_ABOVE,
            travels=name not in STAYING_IN_PLACE,
        )
        return Renderer(HerdDrawing(body, self.states[0]), None)

    def _pose(self) -> dict[str, Any]:
        core: Any = self.scene.environment.unwrapped
        return {
            "middles": core.data.geom_xpos.copy(),
            "axes": core.data.geom_xmat[:, 2::3].copy(),
            "ending": PLAYING if self.scene.ending in (None, "out of time") else FAILED,
        }


class HerdDrawing(Game[Any]):
    """This `Game` has no rules, and only draws. The view is fitted to the body's first pose."""

    background = _SKY

    def __init__(self, body: Geoms, first: dict[str, Any]) -> None:
        self._body = body
        self._first = first
        self._has_ground = body.travels and not body.is_seen_from_above
        ends = body.ends(first, np.append(body.moving, body.fixed)).reshape(-1, 2)
        self._middle = (ends.min(axis=0) + ends.max(axis=0)) / 2
        self._height = np.ptp(ends, axis=0).max() * (VIEW_IN_BODIES if body.travels else 1.4)

    def view(self, aspect: float) -> Area:
        width, height = self._height * max(aspect, 1), self._height
        x, y = self._middle
        left = -FOCUS_AT * width if self._body.travels else x - width / 2
        top = -GROUND_AT * height if self._has_ground else y - height / 2
        return Area(left, top, width, height)

    def camera(self, state: Any) -> Point:
        x, y = self._body.ends(state, self._body.moving[:1])[0].mean(axis=0)
        return (x, 0 if self._has_ground else y) if self._body.travels else (0, 0)

    def draw_scenery(self, painter: Painter, rules: None) -> None:
        area = painter.area
        if self._has_ground:
            painter.box((area.left, 0, area.width, area.height), _EARTH)
            painter.box((area.left, 0, area.width, 5 * painter.pixel), _GRASS)
        self._draw_geoms(painter, self._first, self._body.fixed, GREY)

    def draw_world(self, painter: Painter, state: Any) -> None:
        """Draw a mark for each metre, which is all that shows the speed."""
        area, pixel = painter.area, painter.pixel
        top = 5 * pixel if self._has_ground else area.bottom - 40 * pixel
        apart = math.ceil(50 * pixel)
        marks = range(math.floor(area.left / apart), math.ceil(area.right / apart) + 1)
        for x in (apart * mark for mark in marks if self._body.travels):
            painter.line([(x, top), (x, top + 9 * pixel)], 1.5 * pixel, _MARK)
            painter.text(f"{x} m", (x, top + 22 * pixel), 13 * pixel, _MARK)

    def draw_player(self, painter: Painter, state: Any, colour: Colour) -> None:
        """Give the body in focus a rim, and slim the others, so that a pile is legible."""
        geoms = self._body.moving
        if painter.in_focus:
            self._draw_geoms(painter, state, geoms, _RIM, rim=2 * painter.pixel)
            self._draw_geoms(painter, state, geoms, colour)
        else:
            self._draw_geoms(painter, state, geoms, painter.mix(colour, _SKY, 0.25), girth=0.6)

    def _draw_geoms(
        self,
        painter: Painter,
        state: Any,
        geoms: np.ndarray,
        colour: Colour,
        girth: float = 1,
        rim: float = 0,
    ) -> None:
        ends = self._body.ends(state, geoms).tolist()
        for line, radius in zip(ends, self._body.radii[geoms].tolist(), strict=True):
            painter.line(line, 2 * (girth * radius + rim), colour)

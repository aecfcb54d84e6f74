"""This module composes a game's picture from its scenery, world, players and sensors."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from neatlab.tasks.games.kit.colours import FOOTPRINT, GREY, PAGE, PLAYER, RIVAL
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.painter import Painter
from neatlab.tasks.games.kit.picture import Figure, Picture
from neatlab.tasks.games.kit.sheet import Sheet
from neatlab.tasks.games.kit.state import PLAYING
from neatlab.tasks.games.kit.viewport import Point, Viewport, tile
from neatlab.tasks.scenes import Canvas, Footprints

FADING = 0.72
FADING_ON_OWN_BOARD = 0.3  # where a cross marks the dead, and they are in nobody's way
FULL_DEPTH = 20  # so many players reach all the way back, in a game that draws them in depth
FOOTPRINT_LEVELS = 6
SMALLEST_WITH_SENSORS = 140  # pixels; in a smaller picture they would hide the player
NOWHERE = (-math.inf,) * 4


class Renderer:
    """A renderer draws a game's players: on one board if they share a world, or on one each."""

    def __init__(self, game: Game[Any], rules: Any) -> None:
        self._game, self._rules = game, rules
        self._prepared_for: object = None

    def render(
        self, canvas: Canvas, figures: Sequence[Figure], focus: int, inputs: np.ndarray
    ) -> Picture:
        """Draw all players, fading the dead. `inputs` is the observation of player `focus`."""
        game = self._game
        self._prepare(canvas, 1 if game.shares_world else len(figures))
        painter = Painter(self._sheet, canvas, game.faded_into or game.background)
        painter.rivals_colour = GREY if len(figures) > 1 else RIVAL  # no species is grey
        is_alive = [figure.state["ending"] in (PLAYING, game.good_ending) for figure in figures]
        order = sorted(range(len(figures)), key=lambda each: (each == focus, is_alive[each], -each))
        places = np.zeros((len(figures), 4))
        if game.shares_world:
            viewport = self._begin_board(painter, 0, figures[focus].state, figures)
        for player in order:
            state, colour = figures[player]
            painter.in_focus = player == focus
            painter.depth = player / max(len(figures), FULL_DEPTH)
            fading = FADING if game.shares_world else FADING_ON_OWN_BOARD
            painter.fading = 0.0 if is_alive[player] or painter.in_focus else fading
            if not game.shares_world:
                viewport = self._begin_board(painter, player, state, [figures[player]])
            if painter.in_focus and is_alive[player] and self._has_room_for_sensors:
                game.draw_sensors(painter, state, inputs)
            mark = len(self._sheet.painted)
            game.draw_player(painter, state, colour)
            if not game.shares_world and not is_alive[player] and len(figures) > 1:
                self._mark_ended(painter, state)
            extent = self._sheet.extent(mark) if game.shares_world else self._board_pixels(player)
            places[player] = extent or NOWHERE
        return Picture(self._sheet.develop(), viewport, places, np.array(order[::-1]))

    @property
    def _has_room_for_sensors(self) -> bool:
        return max(self._view.width, self._view.height) * self._whole.scale >= SMALLEST_WITH_SENSORS

    def _prepare(self, canvas: Canvas, boards: int) -> None:
        """Lay out the boards and draw their scenery, unless the canvas is the same as last time."""
        wanted = canvas.width, canvas.height, canvas.dark, canvas.footprints, boards
        if wanted == self._prepared_for:
            return
        game = self._game
        aspect = max(canvas.width, 1) / max(canvas.height, 1)
        self._view = game.view(aspect)
        whole, self._shifts = tile(self._view, boards, aspect)
        self._whole = Viewport.fitting(whole, canvas.width, canvas.height)
        self._sheet = Sheet(
            self._whole.size, (PAGE if boards > 1 else game.background), canvas.dark
        )
        painter = Painter(self._sheet, canvas, game.background)
        for board in range(boards):
            self._aim(painter, board, (0, 0))
            painter.box(self._view, game.background)
            game.draw_scenery(painter, self._rules)
            if canvas.footprints:
                self._draw_footprints(painter, canvas.footprints)
        self._sheet.keep_as_backdrop()
        self._prepared_for = wanted

    def _draw_footprints(self, painter: Painter, footprints: Footprints) -> None:
        """Draw spots where episodes have ended, larger and stronger where more have."""
        left, top, width, height = footprints.area
        side = footprints.side
        levels = np.frombuffer(footprints.levels, np.uint8).reshape(side, side)
        levels = levels.clip(max=FOOTPRINT_LEVELS)
        for level in range(1, FOOTPRINT_LEVELS + 1):
            shares = (np.argwhere(levels == level)[:, ::-1] + 0.5) / side
            strength = level / FOOTPRINT_LEVELS
            colour = painter.mix(self._game.background, FOOTPRINT, 0.3 + 0.7 * strength)
            radius = max(width, height) / side * (0.3 + 0.9 * strength)
            painter.spots((left, top) + shares * (width, height), radius, colour)

    def _begin_board(
        self, painter: Painter, board: int, state: Any, figures: Sequence[Figure]
    ) -> Viewport:
        camera = self._game.camera_among(state, [figure.state for figure in figures])
        viewport = self._aim(painter, board, camera)
        self._game.draw_world(painter, state)
        return viewport

    def _aim(self, painter: Painter, board: int, camera: Point) -> Viewport:
        shift = self._shifts[board]
        area = self._whole.area.moved((camera[0] - shift[0], camera[1] - shift[1]))
        viewport = self._whole._replace(area=area)
        painter.look_through(viewport, self._view.moved(camera))
        return viewport

    def _mark_ended(self, painter: Painter, state: Any) -> None:
        """Cross out a board whose episode has ended. A match that was won gets a tick instead."""
        area = painter.area
        arm = 0.045 * min(area.width, area.height)
        corner = area.left + 2.6 * arm, area.top + 2.6 * arm
        painter.fading = 0.0
        if self._game.seats == 2 and state.score > 0:
            painter.line([(-arm, 0), (-arm / 3, arm), (1.3 * arm, -arm)], arm / 2.5, PLAYER, corner)
            return
        for slope in (-1, 1):
            painter.line([(-arm, slope * arm), (arm, -slope * arm)], arm / 2.5, GREY, corner)

    def _board_pixels(self, board: int) -> tuple[float, ...]:
        area = self._view.moved(self._shifts[board])
        first = self._whole.to_pixel((area.left, area.top))
        return *first, *self._whole.to_pixel((area.right, area.bottom))

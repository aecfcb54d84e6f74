"""This module draws shapes with pygame, in a game's world coordinates and a theme's colours."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pygame
from pygame import Color, Rect

from neatlab.tasks.games.kit.colours import RIVAL, Colour, themed
from neatlab.tasks.games.kit.sheet import Sheet
from neatlab.tasks.games.kit.viewport import Area, Point, Viewport
from neatlab.tasks.scenes import Canvas

THIN = 4  # pixels of the surface; lines below this need no round joints


class Painter:
    """A painter draws shapes in world coordinates. `pixel` is the size of one pixel in those.

    `area` is the visible part of the world, and `pointed_out` the input under the mouse, if any.
    `canvas` holds whatever else the window asks to see.
    `in_focus` says whether the player that is being drawn is the one that the view follows, and
    `depth` how far back among the others it is drawn, from 0 for the first of them to nearly 1.
    """

    def __init__(self, sheet: Sheet, canvas: Canvas, faded_into: Colour) -> None:
        self.canvas, self.pointed_out = canvas, canvas.input
        self.in_focus = True
        self.depth = 0.0
        self.rivals_colour: Colour = RIVAL  # for the other seat of a game for two
        self.fading = 0.0  # how far every colour is mixed with `faded_into`
        self._surface, self._painted = sheet.surface, sheet.painted
        self._oversampling = sheet.oversampling
        self._is_dark, self._faded_into = canvas.dark, faded_into

    def look_through(self, viewport: Viewport, area: Area) -> None:
        """Draw through this viewport from now on, and only within `area`."""
        self.area = area
        self.pixel = 1 / viewport.scale
        self._left, self._top = viewport.area.left, viewport.area.top
        self._scale = viewport.scale * self._oversampling
        self._surface.set_clip(self._rect(*area))

    def mix(self, colour: Colour, other: Colour, share: float) -> str:
        """Return the colour that lies `share` of the way from `colour` to `other`."""
        return _mixed(themed(colour, self._is_dark), themed(other, self._is_dark), share)

    def circle(self, centre: Point, radius: float, colour: Colour, outline: float = 0) -> None:
        """Draw a disc, or a ring that is `outline` thick."""
        radius = max(radius * self._scale, self._oversampling * 0.7)
        thickness = round(self._width(outline)) if outline else 0
        ink = self._ink(colour)
        place = self._place(centre)
        self._painted.append(
            pygame.draw.circle(self._surface, ink, place, round(radius), thickness)
        )

    def spots(self, centres: np.ndarray, radius: float, colour: Colour) -> None:
        """Draw many equal discs. `centres` has a row of (x, y) for each."""
        size = max(round(radius * self._scale), 1)
        spot = pygame.Surface((2 * size, 2 * size), pygame.SRCALPHA)
        pygame.draw.circle(spot, self._ink(colour), (size, size), size)
        corners = (centres - (self._left, self._top)) * self._scale - size
        self._surface.fblits([(spot, corner) for corner in corners.tolist()])
        self._painted.append(self._surface.get_clip())

    def box(self, area: Iterable[float], colour: Colour, rounding: float = 0) -> None:
        """Draw the rectangle (left, top, width, height), with corners of radius `rounding`."""
        ink = self._ink(colour)
        radius = round(rounding * self._scale)
        self._painted.append(pygame.draw.rect(self._surface, ink, self._rect(*area), 0, radius))

    def polygon(
        self, corners: Iterable[Point], colour: Colour, at: Point = (0, 0), turn: float = 0
    ) -> None:
        """Fill a polygon, turned clockwise by `turn` radians and then moved to `at`."""
        self._fill(self._placed(corners, at, turn), colour)

    def line(
        self,
        points: Iterable[Point],
        width: float,
        colour: Colour,
        at: Point = (0, 0),
        turn: float = 0,
    ) -> None:
        """Draw a round-ended line, at least a pixel wide, turned by `turn` and moved to `at`."""
        ink = self._ink(colour)
        width = self._width(width)
        places = self._placed(points, at, turn)
        if width < THIN and len(places) > 1:
            self._painted.append(pygame.draw.lines(self._surface, ink, False, places, round(width)))
            return
        for place in places:
            self._painted.append(pygame.draw.circle(self._surface, ink, place, int(width / 2)))
        for (x1, y1), (x2, y2) in pairwise(places):
            share = (width - 1) / 2 / (math.hypot(x2 - x1, y2 - y1) or math.inf)
            a, b = (y1 - y2) * share, (x2 - x1) * share
            corners = [(x1 + a, y1 + b), (x2 + a, y2 + b), (x2 - a, y2 - b), (x1 - a, y1 - b)]
            self._fill(corners, colour)

    def strokes(
        self, points: np.ndarray, lines: Iterable[Sequence[int]], width: float, colour: Colour
    ) -> None:
        """Draw lines through numbered rows of `points`. They have square ends, which is quick."""
        ink, thickness = self._ink(colour), round(self._width(width))
        places = ((points - (self._left, self._top)) * self._scale).tolist()
        for line in lines:
            corners = [places[point] for point in line]
            self._painted.append(pygame.draw.lines(self._surface, ink, False, corners, thickness))

    def dots(self, start: Point, end: Point, colour: Colour) -> None:
        """Draw a dotted line."""
        count = int(min(math.dist(start, end) / self.pixel / 6, 1000))
        across, down = end[0] - start[0], end[1] - start[1]
        for dot in range(1, count):
            centre = start[0] + across * dot / count, start[1] + down * dot / count
            self.circle(centre, self.pixel, colour)

    def text(self, text: str, centre: Point, height: float, colour: Colour) -> None:
        label = _font(round(height * self._scale * 1.4)).render(text, True, self._ink(colour))
        self._painted.append(self._surface.blit(label, label.get_rect(center=self._place(centre))))

    def _fill(self, places: list[Point], colour: Colour) -> None:
        self._painted.append(pygame.draw.polygon(self._surface, self._ink(colour), places))

    def _placed(self, points: Iterable[Point], at: Point, turn: float) -> list[Point]:
        x, y = self._place(at)
        cos, sin = math.cos(turn) * self._scale, math.sin(turn) * self._scale
        return [(float(x + a * cos - b * sin), float(y + a * sin + b * cos)) for a, b in points]

    def _place(self, point: Point) -> Point:
        x, y = point
        return (float(x) - self._left) * self._scale, (float(y) - self._top) * self._scale

    def _rect(self, left: float, top: float, width: float, height: float) -> Rect:
        x1, y1 = map(round, self._place((left, top)))
        x2, y2 = map(round, self._place((left + width, top + height)))
        return Rect(x1, y1, x2 - x1, y2 - y1)

    def _width(self, width: float) -> float:
        return max(width * self._scale, self._oversampling)

    def _ink(self, colour: Colour) -> Color:
        return _parsed(self.mix(colour, self._faded_into, self.fading))


_parsed = lru_cache(maxsize=1024)(Color)


@lru_cache(maxsize=1024)
def _mixed(colour: str, other: str, share: float) -> str:
    return Color(colour).lerp(other, share).hex


@lru_cache(maxsize=16)
def _font(size: int) -> pygame.font.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # closing a Gymnasium environment quits pygame
    return pygame.font.Font(None, size)

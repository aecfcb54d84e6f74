"""This module maps a picture's pixels to a game's world. In both, x runs right and y down."""

import math
from typing import NamedTuple, Self

Point = tuple[float, float]


class Area(NamedTuple):
    """An area is a rectangle in world coordinates."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def moved(self, by: Point) -> Self:
        return self._replace(left=self.left + by[0], top=self.top + by[1])

    def grown_to(self, aspect: float) -> "Area":
        """Return the smallest area around this one whose width is `aspect` times its height."""
        width = max(self.width, self.height * aspect)
        height = width / aspect
        left = self.left - (width - self.width) / 2
        top = self.top - (height - self.height) / 2
        return Area(left, top, width, height)


class Viewport(NamedTuple):
    """A viewport is the area of the world that a picture shows, and its pixels per world unit."""

    area: Area
    scale: float

    @classmethod
    def fitting(cls, area: Area, width: int, height: int) -> Self:
        """Return the viewport that shows `area` as large as fits in `width` by `height` pixels."""
        return cls(area, min(max(width, 1) / area.width, max(height, 1) / area.height))

    @property
    def size(self) -> tuple[int, int]:
        width = round(self.area.width * self.scale)
        height = round(self.area.height * self.scale)
        return max(width, 1), max(height, 1)

    def to_pixel(self, point: Point) -> Point:
        return (point[0] - self.area.left) * self.scale, (point[1] - self.area.top) * self.scale

    def to_world(self, pixel: Point) -> Point:
        return self.area.left + pixel[0] / self.scale, self.area.top + pixel[1] / self.scale


def tile(board: Area, count: int, aspect: float) -> tuple[Area, list[Point]]:
    """Arrange `count` boards in the grid that best fits `aspect`. Return its area and offsets."""
    gap = 0.04 * min(board.width, board.height)
    across, down = board.width + gap, board.height + gap

    def width_needed(columns: int) -> float:
        return max(columns * across, math.ceil(count / columns) * down * aspect)

    columns = min(range(1, count + 1), key=width_needed)
    rows = math.ceil(count / columns)
    whole = Area(board.left, board.top, columns * across - gap, rows * down - gap)
    return whole, [(place % columns * across, place // columns * down) for place in range(count)]

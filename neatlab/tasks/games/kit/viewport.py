"""Between a picture's pixels and a game's world. In both, x runs to the right and y downwards."""

import math
from typing import NamedTuple, Self

Point = tuple[float, float]


class Area(NamedTuple):
    """A rectangle of the world."""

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
        """The smallest area around this one whose width is `aspect` times its height."""
        width = max(self.width, self.height * aspect)
        height = width / aspect
        left = self.left - (width - self.width) / 2
        top = self.top - (height - self.height) / 2
        return Area(left, top, width, height)


class Viewport(NamedTuple):
    """The area that a picture shows, and how many pixels a unit of the world takes."""

    area: Area
    scale: float

    @classmethod
    def fitting(cls, area: Area, width: int, height: int) -> Self:
        """The largest picture of an area within so many pixels."""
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
    """Copies of a board in rows, as large as fit: the area of all, and the shift of each."""
    gap = 0.04 * min(board.width, board.height)
    across, down = board.width + gap, board.height + gap

    def width_needed(columns: int) -> float:
        return max(columns * across, math.ceil(count / columns) * down * aspect)

    columns = min(range(1, count + 1), key=width_needed)
    rows = math.ceil(count / columns)
    whole = Area(board.left, board.top, columns * across - gap, rows * down - gap)
    return whole, [(place % columns * across, place // columns * down) for place in range(count)]

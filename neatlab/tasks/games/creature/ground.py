"""The ground is a row of heights with straight pieces between them, in metres with y up."""

import math
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from neatlab.core.compiled import lean_kernel

CELL = 0.1  # the distance between two heights
FIRST, LAST = -60.0, 300.0  # beyond these, the ground is level
PLACES = FIRST + CELL * np.arange(round((LAST - FIRST) / CELL) + 1)
RUN_UP = 3.0  # the ground is flat up to here
HILL_LENGTH, STEP_LENGTH, STEP_HEIGHT = 9.0, 2.0, 0.16
HURDLE_GAP, HURDLE_TOP = 5.0, 0.2


class Ground(NamedTuple):
    heights: np.ndarray  # at each of PLACES
    top: float  # nothing above this height can touch the ground
    is_flat: bool

    @classmethod
    def of(cls, heights: np.ndarray) -> Self:
        return cls(heights, float(heights.max()), not np.ptp(heights))


@cache
def ground_named(name: str) -> Ground:
    """Return one of the grounds. Hills and hurdles begin low, and grow with the distance."""
    along = np.maximum(PLACES - RUN_UP, 0) + CELL / 2  # no edge then falls on a rounding
    growth = np.minimum(along / 40, 1)
    heights: np.ndarray = np.zeros(len(PLACES))
    if name == "hills":
        heights = (0.5 + 0.8 * growth) * np.sin(np.pi * (along - CELL / 2) / HILL_LENGTH) ** 2
    elif name == "steps":
        heights = STEP_HEIGHT * np.ceil((along - CELL) / STEP_LENGTH).clip(min=0)
    elif name == "hurdles":
        is_hurdle = (along - 1) % HURDLE_GAP < HURDLE_TOP + CELL
        heights = np.where(is_hurdle, np.minimum(0.2 + 0.05 * (along // HURDLE_GAP), 0.6), 0)
    return Ground.of(heights.round(6))


@lean_kernel
def height_at(ground: Ground, x: float) -> float:
    if ground.is_flat:
        return ground.top
    cell = _cell_at(x)
    share = min(max((x - FIRST) / CELL - cell, 0.0), 1.0)
    return ground.heights[cell] + share * (ground.heights[cell + 1] - ground.heights[cell])


@lean_kernel
def way_out(ground: Ground, x: float, y: float, depth: float) -> tuple[float, float]:
    """Return the shortest move to the surface, for a point that lies `depth` below it."""
    best_x, best_y = 0.0, depth
    if ground.is_flat:
        return best_x, best_y
    for cell in range(_cell_at(x - depth), _cell_at(x + depth) + 1):
        left, low = FIRST + cell * CELL - x, ground.heights[cell] - y
        rise = ground.heights[cell + 1] - ground.heights[cell]
        share = min(max(-(left * CELL + low * rise) / (CELL * CELL + rise * rise), 0.0), 1.0)
        move_x, move_y = left + share * CELL, low + share * rise
        if move_x * move_x + move_y * move_y < best_x * best_x + best_y * best_y:
            best_x, best_y = move_x, move_y
    return best_x, best_y


@lean_kernel
def ray_length(ground: Ground, x: float, y: float, across: float, down: float) -> float:
    """Return the share of a ray that is above the ground. It runs `across` right and `down`."""
    share = max(y - ground.top, 0.0) / down
    gap = y - share * down - height_at(ground, x + share * across)
    edge = math.floor((x + share * across - FIRST) / CELL)
    while gap > 1e-9 and share < 1:
        edge += 1
        next_share = (FIRST + edge * CELL - x) / across
        next_gap = y - next_share * down - height_at(ground, FIRST + edge * CELL)
        if next_gap <= 0:
            next_share = share + (next_share - share) * gap / (gap - next_gap)
        share, gap = next_share, next_gap
    return min(share, 1.0)


@lean_kernel
def _cell_at(x: float) -> int:
    return min(max(int((x - FIRST) * (1 / CELL)), 0), len(PLACES) - 2)

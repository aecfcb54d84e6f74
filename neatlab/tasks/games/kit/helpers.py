"""Users' rules call these versions of the kit's functions, which check their arguments."""

import math

import numpy as np

from neatlab.core.compiled import lean_kernel
from neatlab.tasks.games.kit import randomness
from neatlab.tasks.games.kit import walls as geometry
from neatlab.tasks.games.kit.state import State


@lean_kernel
def uniform(state: State, low: float, high: float) -> float:
    """Return a random number from `low` up to `high`."""
    if not (math.isfinite(low) and math.isfinite(high)):
        raise ValueError("uniform needs two finite numbers")
    return randomness.uniform(state, low, high)


@lean_kernel
def below(state: State, count: int) -> int:
    """Return a random whole number from 0 to `count` - 1."""
    if not 1 <= count <= 2**31 or count != int(count):
        raise ValueError("below needs a whole count from 1 to 2**31")
    return randomness.below(state, int(count))


@lean_kernel
def cast_ray(walls: np.ndarray, x: float, y: float, dx: float, dy: float, reach: float) -> float:
    """Return the distance from (x, y) along the unit vector (dx, dy) to a wall, up to `reach`."""
    _check_walls(walls)
    if not (math.isfinite(x + y + dx + dy) and reach >= 0):
        raise ValueError("cast_ray needs a finite place and direction, and a reach of 0 or more")
    return geometry.cast_ray(walls, x, y, dx, dy, reach)


@lean_kernel
def touches_wall(walls: np.ndarray, x: float, y: float, radius: float) -> bool:
    """Return whether any wall is nearer to (x, y) than `radius`."""
    _check_walls(walls)
    if not (math.isfinite(x + y) and radius >= 0):
        raise ValueError("touches_wall needs a finite place, and a radius of 0 or more")
    return geometry.touches_wall(walls, x, y, radius)


@lean_kernel
def _check_walls(walls: np.ndarray) -> None:
    for index in range(len(walls)):
        wall = walls[index]
        if len(wall) != 4:
            raise ValueError("a wall has four numbers: x1, y1, x2, y2")
        if not math.isfinite(wall[0] + wall[1] + wall[2] + wall[3]):
            raise ValueError("a wall's four numbers must be finite")

"""These functions find rays' and circles' hits on walls. A wall is a row (x1, y1, x2, y2)."""

import math

import numpy as np

from neatlab.core.compiled import lean_kernel


@lean_kernel
def cast_ray(walls: np.ndarray, x: float, y: float, dx: float, dy: float, reach: float) -> float:
    """Return the distance from (x, y) along the unit vector (dx, dy) to a wall, up to `reach`."""
    for index in range(len(walls)):
        reach = min(reach, ray_to_wall(walls[index], x, y, dx, dy))
    return reach


@lean_kernel
def ray_to_wall(wall: np.ndarray, x: float, y: float, dx: float, dy: float) -> float:
    """Return the distance from (x, y) along the unit vector (dx, dy) to one wall, or inf."""
    x1, y1, x2, y2 = wall[0] - x, wall[1] - y, wall[2] - x, wall[3] - y
    side1, side2 = dx * y1 - dy * x1, dx * y2 - dy * x2
    if side1 * side2 > 0 or side1 == side2:
        return math.inf
    distance = (x1 * y2 - y1 * x2) / (side2 - side1)
    return distance if distance >= 0 else math.inf


@lean_kernel
def touches_wall(walls: np.ndarray, x: float, y: float, radius: float) -> bool:
    """Return whether any wall is nearer to (x, y) than `radius`."""
    for index in range(len(walls)):
        wall = walls[index]
        run, rise = wall[2] - wall[0], wall[3] - wall[1]
        across, down = x - wall[0], y - wall[1]
        along = (across * run + down * rise) / max(run * run + rise * rise, 1e-300)
        along = min(max(along, 0.0), 1.0)
        if (across - along * run) ** 2 + (down - along * rise) ** 2 < radius * radius:
            return True
    return False

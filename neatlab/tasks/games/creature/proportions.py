"""This module turns genes into a body's proportions, at a fixed total size."""

import math

import numpy as np

from neatlab.core.compiled import lean_kernel
from neatlab.tasks.games.creature.body import CLOSEST
from neatlab.tasks.games.creature.physics import Physics

REACH = 0.8  # how far a gene moves its joint, in mean lengths of a bone
RETREAT = 0.8  # genes that bring two joints too close count this much less, until they do not
MOST_RETREATS = 20
ROOM = 2 * CLOSEST


@lean_kernel
def place_joints(physics: Physics, genes: np.ndarray, x: np.ndarray, y: np.ndarray) -> None:
    """Fill `x` and `y` with the standing joints. Each has two genes in -1..1, which move it.

    The bones keep their total length, so that a body cannot win by growing.
    """
    drawn = physics.joints
    count = len(drawn)
    links = physics.bones if len(physics.bones) else physics.muscles
    size = _total_length(links, drawn[:, 0], drawn[:, 1])
    reach = REACH * size / len(links)
    for retreat in range(MOST_RETREATS + 1):
        share = reach * RETREAT**retreat if retreat < MOST_RETREATS else 0.0
        for joint in range(count):
            x[joint] = drawn[joint, 0] + share * genes[2 * joint]
            y[joint] = drawn[joint, 1] + share * genes[2 * joint + 1]
        scale = size / _total_length(links, x, y)
        if scale * _least_distance(x, y, count) >= ROOM:
            break
    middle, lowest = 0.0, math.inf
    for joint in range(count):
        middle += x[joint] / count
        lowest = min(lowest, y[joint])
    for joint in range(count):
        x[joint], y[joint] = (x[joint] - middle) * scale, (y[joint] - lowest) * scale


@lean_kernel
def _total_length(links: np.ndarray, x: np.ndarray, y: np.ndarray) -> float:
    total = 0.0
    for link in range(len(links)):
        a, b = links[link, 0], links[link, 1]
        total += math.sqrt((x[b] - x[a]) ** 2 + (y[b] - y[a]) ** 2)
    return total


@lean_kernel
def _least_distance(x: np.ndarray, y: np.ndarray, count: int) -> float:
    least = math.inf
    for a in range(count):
        for b in range(a):
            least = min(least, (x[b] - x[a]) ** 2 + (y[b] - y[a]) ** 2)
    return math.sqrt(least)

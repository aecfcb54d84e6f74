"""This module finds which parts of a body can move, from the rank of its rigidity matrix."""

import math
from functools import lru_cache
from itertools import combinations

import numpy as np

from neatlab.tasks.games.creature.body import MOST_MUSCLES, Body, Flaw, Pair

ALL_LOCKED = "The bones are too rigid for any muscle to move. Erase a bone, or add a limb."


def fault_of(body: Body) -> Flaw | None:
    """Return the first reason why a body cannot work, which may be that it is too rigid to move."""
    if fault := body.fault():
        return fault
    if len(locked_muscles(body)) == len(body.muscles):
        return Flaw("bones", ALL_LOCKED, tuple(map(body.middle_of, body.muscles)))
    return None


@lru_cache(maxsize=4)
def locked_muscles(body: Body) -> list[Pair]:
    """Return the muscles whose ends the bones hold at a fixed distance."""
    held = _rank(body, body.bones)
    return [pair for pair in body.muscles if _rank(body, (*body.bones, pair)) == held]


@lru_cache(maxsize=4)
def missing_muscles(body: Body) -> list[Pair]:
    """Return muscles that would work the hinges that now swing freely, the squarest hinge first."""
    links = body.bones + body.muscles
    missing: list[Pair] = []
    held = _rank(body, links)
    for _, pair in sorted(_hinges(body)):
        has_room = len(body.muscles) + len(missing) < MOST_MUSCLES
        if has_room and _rank(body, (*links, *missing, pair)) > held + len(missing):
            missing.append(pair)
    return missing


def _hinges(body: Body) -> list[tuple[float, Pair]]:
    """Return (|cos| of the angle, the two far ends) for each two bones that share a joint."""
    hinges = []
    for joint, (x, y) in enumerate(body.joints):
        ends = sorted({sum(bone) - joint for bone in body.bones if joint in bone})
        angles = {end: math.atan2(body.joints[end][1] - y, body.joints[end][0] - x) for end in ends}
        hinges += [(abs(math.cos(angles[a] - angles[b])), (a, b)) for a, b in combinations(ends, 2)]
    return hinges


def _rank(body: Body, links: tuple[Pair, ...]) -> int:
    """Return how many degrees of freedom these links take from the joints.

    The joints are placed at random, or a straight leg would count as stiff although it can buckle.
    """
    points = np.random.default_rng(0).random((len(body.joints), 2))
    matrix = np.zeros((len(links), *points.shape))
    for row, (a, b) in zip(matrix, links, strict=True):
        row[a], row[b] = points[a] - points[b], points[b] - points[a]
    return int(np.linalg.matrix_rank(matrix.reshape(len(links), -1))) if links else 0

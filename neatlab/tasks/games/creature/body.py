"""This module defines a creature's body, and finds what keeps a body from working."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from neatlab.tasks.games.kit.viewport import Point

MOST_JOINTS, MOST_BONES, MOST_MUSCLES = 30, 60, 24
MOST_PARTS = {"joints": MOST_JOINTS, "bones": MOST_BONES, "muscles": MOST_MUSCLES}
FURTHEST = 10.0  # metres from the origin, along either axis
CLOSEST = 0.05  # metres; two joints that are closer than this are in one place
HEAD_CLEARANCE = 0.12  # metres; a head that is lower than this touches the ground
NO_HEAD = -1

Pair = tuple[int, int]


class Flaw(NamedTuple):
    """A flaw of a body: the field that it is in, what is wrong, and the places to mark."""

    field: str
    reason: str
    places: tuple[Point, ...] = ()


class Body(NamedTuple):
    """A body has joints in metres, with y up. Bones and muscles are pairs of joint numbers."""

    joints: tuple[Point, ...] = ()
    bones: tuple[Pair, ...] = ()
    muscles: tuple[Pair, ...] = ()
    head: int = NO_HEAD

    @property
    def points(self) -> np.ndarray:
        return np.array(self.joints, float).reshape(-1, 2)

    @property
    def standing(self) -> np.ndarray:
        """Return the joints with their centre at x = 0, and the lowest of them at y = 0."""
        points = self.points
        return points - (points[:, 0].mean(), points[:, 1].min())

    @property
    def plates(self) -> list[tuple[int, int, int]]:
        """Return the triangles of bones, which are the rigid parts of the body."""
        bones = {frozenset(bone) for bone in self.bones}
        return [
            (a, b, c)
            for a, b in sorted(map(sorted, bones))
            for c in range(b + 1, len(self.joints))
            if {a, c} in bones and {b, c} in bones
        ]

    def hinge_of(self, muscle: Pair) -> int | None:
        """Return a joint that has a bone to each end of a muscle, as a knee has, or None."""
        bones = {frozenset(bone) for bone in self.bones}
        joints = range(len(self.joints))
        return next((at for at in joints if all({at, end} in bones for end in muscle)), None)

    def middle_of(self, pair: Pair) -> Point:
        x, y = self.points[list(pair)].mean(axis=0).tolist()
        return x, y

    def fault(self) -> Flaw | None:
        """Return the first reason why this body cannot work, or None if it can."""
        return next(self._faults(), None)

    def _faults(self) -> Iterator[Flaw]:
        """Yield the faults. Each check relies on those before it having found nothing."""
        joints = self.joints
        if not joints:
            yield Flaw("joints", "The body has no joints. Draw one with Edit creature.")
        yield from self._faults_of_numbers()
        for (a, one), (b, other) in combinations(enumerate(joints), 2):
            if math.dist(one, other) < CLOSEST:
                reason = f"Two joints, {a} and {b}, are in one place. Move or erase one of them."
                yield Flaw("joints", reason, (one,))
        if loose := self._loose_joints():
            reason = "The body is in separate pieces. Join them with a bone."
            yield Flaw("bones", reason, tuple(joints[joint] for joint in loose))
        if not self.muscles:
            yield Flaw("muscles", "The body has no muscle, so it cannot move. Add one.")
        if self.head != NO_HEAD and self.standing[self.head, 1] <= HEAD_CLEARANCE:
            reason = "The head would start on the ground. Put it on a higher joint."
            yield Flaw("head", reason, (joints[self.head],))

    def _faults_of_numbers(self) -> Iterator[Flaw]:
        for field, most in MOST_PARTS.items():
            if (count := len(getattr(self, field))) > most:
                yield Flaw(field, f"A body has at most {most} {field}, but this one has {count}.")
        last = len(self.joints) - 1
        numbered = f"but the joints are numbered from 0 to {last}."
        for field, pairs in (("bones", self.bones), ("muscles", self.muscles)):
            for a, b in pairs:
                if max(a, b) > last:
                    yield Flaw(field, f"[{a}, {b}] names joint {max(a, b)}, {numbered}")
                if a == b:
                    yield Flaw(field, f"[{a}, {b}] joins a joint to itself.")
        if self.head > last:
            yield Flaw("head", f"The head is joint {self.head}, {numbered}")

    def _loose_joints(self) -> list[int]:
        """Return the joints that no bones or muscles join to the body's largest piece."""
        pieces = list(range(len(self.joints)))
        for a, b in self.bones + self.muscles:
            pieces = [pieces[a] if piece == pieces[b] else piece for piece in pieces]
        largest = max(pieces, key=pieces.count)
        return [joint for joint, piece in enumerate(pieces) if piece != largest]

"""This module draws one body, in the game's pictures and in the window's editor alike.

Its coordinates are metres with y down, as in every picture of the kit.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol, Self

import numpy as np

from neatlab.tasks.games.creature.body import HEAD_CLEARANCE, NO_HEAD, Body
from neatlab.tasks.games.creature.physics import BodyState
from neatlab.tasks.games.kit.colours import POINTED_OUT, Colour
from neatlab.tasks.games.kit.viewport import Point

SKIN = "#2f8fd0", "#56b4e9"  # of a body that is no player, and so has no colour of its own
BONE = "#1f4468", "#d3e0f0"
PULLING = "#d92f2b", "#ff4d45"
SLACK = "#f4b9ae", "#8d5560"
WHITE, PUPIL = "#ffffff", "#14181f"
FOOT = 0.05  # the ground is drawn this far below the joints that rest on it
BONE_WIDTH, JOINT_RADIUS, HEAD_RADIUS = 0.07, 0.062, HEAD_CLEARANCE + FOOT
KEYS = 9  # with more muscles than this, a key pulls several
MUSCLE_WIDTH = 0.055  # from its axis, at rest
# A muscle's outline, as the share of its length and of its width.
_SPINDLE = [(at / 12, 0.12 + 0.88 * math.sin(math.pi * at / 12) ** 2) for at in range(13)]
_KEY_SPOTS = 0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8  # as shares of a muscle's length, the best first


class Brush(Protocol):
    """A brush draws shapes in metres. The kit's painter is one, and the window has another."""

    def mix(self, colour: Colour, other: Colour, share: float) -> str: ...
    def circle(self, centre: Point, radius: float, colour: Colour) -> None: ...
    def line(self, points: Iterable[Point], width: float, colour: Colour) -> None: ...
    def polygon(self, corners: Iterable[Point], colour: Colour) -> None: ...
    def text(self, text: str, centre: Point, height: float, colour: Colour) -> None: ...


class Pose(NamedTuple):
    """A pose is a body at one moment."""

    joints: Sequence[Point]
    pulls: Sequence[float]  # of each muscle, from -1 to 1
    tilt: float = 0.0  # clockwise, in radians
    is_knocked_out: bool = False

    @classmethod
    def as_drawn(cls, body: Body) -> Self:
        return cls([(x, -y) for x, y in body.joints], [0.3] * len(body.muscles))


def pose_of(body: Body, state: BodyState) -> Pose:
    count = len(body.joints)
    now = state.x[:count] - 1j * state.y[:count]
    drawn = body.points @ (1, -1j)
    tilt = float(np.angle(np.vdot(drawn - drawn.mean(), now)))
    return Pose([(joint.real, joint.imag) for joint in now.tolist()], state.pull.tolist(), tilt)


def draw_body(
    brush: Brush, body: Body, pose: Pose, colour: Colour, behind: Colour, lit: int | None = None
) -> None:
    """Draw a body against the colour `behind`, with a glow around the muscle `lit`."""
    joints = pose.joints
    for plate in body.plates:
        brush.polygon([joints[joint] for joint in plate], brush.mix(colour, behind, 0.3))
    for muscle in sorted(range(len(body.muscles)), key=lambda muscle: muscle == lit):
        (a, b), pull = body.muscles[muscle], pose.pulls[muscle]
        width = MUSCLE_WIDTH * (1 + 0.6 * pull)
        if muscle == lit:
            brush.line([joints[a], joints[b]], 2 * width + 0.14, POINTED_OUT)
        shade = brush.mix(SLACK, PULLING, round((pull + 1) / 2, 1))
        brush.polygon(_spindle(joints[a], joints[b], width), shade)
    for a, b in body.bones:
        brush.line([joints[a], joints[b]], BONE_WIDTH, BONE)
    for joint in joints:
        brush.circle(joint, JOINT_RADIUS, BONE)
        brush.circle(joint, 0.62 * JOINT_RADIUS, colour)
    if body.head != NO_HEAD:
        _draw_head(brush, joints[body.head], pose, colour)


def draw_keys(brush: Brush, body: Body, pose: Pose, radius: float) -> None:
    """Write on each muscle the key that pulls it, near its middle and clear of the other keys."""
    taken: list[Point] = []
    for muscle, (a, b) in enumerate(body.muscles):
        spots = {share: _between(body.joints[a], body.joints[b], share) for share in _KEY_SPOTS}
        room = {
            share: min([2.2 * radius, *(math.dist(spot, other) for other in taken)])
            for share, spot in spots.items()
        }
        share = max(room, key=room.__getitem__)
        taken.append(spots[share])
        place = _between(pose.joints[a], pose.joints[b], share)
        brush.circle(place, radius, PULLING[0])
        brush.text(str(muscle % KEYS + 1), place, 1.3 * radius, WHITE)


def number_joints(brush: Brush, body: Body, pose: Pose, radius: float, behind: Colour) -> None:
    """Number the joints from 0, as the settings and the network's inputs do."""
    for number, (x, y) in enumerate(pose.joints):
        aside = 0.6 * HEAD_RADIUS * (number == body.head)  # or it would cover the face
        brush.circle((x - aside, y + aside), radius, BONE)
        brush.text(str(number), (x - aside, y + aside), 1.3 * radius, behind)


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def _spindle(start: Point, end: Point, width: float) -> list[Point]:
    x, y = start
    across, down = end[0] - x, end[1] - y
    wide = width / (math.hypot(across, down) or 1)
    outline = [*_SPINDLE, *((along, -out) for along, out in reversed(_SPINDLE))]
    return [
        (x + along * across - out * wide * down, y + along * down + out * wide * across)
        for along, out in outline
    ]


def _draw_head(brush: Brush, centre: Point, pose: Pose, colour: Colour) -> None:
    cos, sin = HEAD_RADIUS * math.cos(pose.tilt), HEAD_RADIUS * math.sin(pose.tilt)

    def at(right: float, down: float) -> Point:
        return centre[0] + right * cos - down * sin, centre[1] + right * sin + down * cos

    brush.circle(centre, 1.08 * HEAD_RADIUS, BONE)
    brush.circle(centre, 0.9 * HEAD_RADIUS, colour)
    brush.circle(at(0.3, -0.22), 0.42 * HEAD_RADIUS, WHITE)
    if pose.is_knocked_out:
        brush.line([at(0.1, -0.42), at(0.5, -0.02)], 0.02, PUPIL)
        brush.line([at(0.1, -0.02), at(0.5, -0.42)], 0.02, PUPIL)
    else:
        brush.circle(at(0.43, -0.2), 0.21 * HEAD_RADIUS, PUPIL)
        brush.line([at(0.1, 0.42), at(0.38, 0.53), at(0.68, 0.46)], 0.018, PUPIL)

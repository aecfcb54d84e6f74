"""This module moves a body by position-based dynamics with small steps (Macklin et al. 2019).

A joint is a point mass of 1 kg. A bone keeps two joints at their distance, and a muscle is a damped
spring with a limited force. Only joints touch the ground. Units are metres and seconds, with y up.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from neatlab.core.compiled import lean_kernel
from neatlab.tasks.games.creature.body import MOST_BONES, MOST_JOINTS, MOST_MUSCLES, Body, Pair
from neatlab.tasks.games.creature.ground import Ground, height_at, way_out
from neatlab.tasks.games.kit.state import State, array

STEPS_PER_SECOND = 30
EARTH = 9.81
STROKE = 0.25  # a muscle aims for a length within this share of its drawn length
HARD_STOP = 0.4  # and nothing takes it further from that length than this share
HINGE_STOP = 0.1  # a hinge stops short of straight or folded by this share of its shorter bone
FULL_FORCE_AT = 0.2  # a muscle pulls its hardest when it is this share away from its aim
DAMPING = 0.15  # the share of its full force with which it resists a speed of 1 m/s
TINY = 1e-12  # keeps two joints that pass through each other from dividing by zero


class BodyState(State):
    x: np.ndarray = array(float, MOST_JOINTS)
    y: np.ndarray = array(float, MOST_JOINTS)
    last_x: np.ndarray = array(float, MOST_JOINTS)  # one substep ago, which gives the velocity
    last_y: np.ndarray = array(float, MOST_JOINTS)
    touches: np.ndarray = array(bool, MOST_JOINTS)  # the joint met the ground in the last step
    bone_squares: np.ndarray = array(float, MOST_BONES)  # each bone's length, squared
    rest: np.ndarray = array(float, MOST_MUSCLES)  # each muscle's drawn length
    shortest: np.ndarray = array(float, MOST_MUSCLES)  # its hard stops, squared
    longest: np.ndarray = array(float, MOST_MUSCLES)
    pull: np.ndarray = array(float, MOST_MUSCLES)  # from -1, at its longest, to 1, at its shortest
    stiffness: np.ndarray = array(float, MOST_MUSCLES)  # these two give its move in one substep
    damping: np.ndarray = array(float, MOST_MUSCLES)


class Physics(NamedTuple):
    """These are the constants of a body and of its world."""

    joints: np.ndarray  # (joints, 2), standing on the ground
    bones: np.ndarray  # (bones, 2), unsigned, which spares numba a check of each index
    muscles: np.ndarray
    hinges: np.ndarray  # for each muscle, the joint that it bends, or -1
    ground: Ground
    gravity: float
    grip: float  # the coefficient of friction
    force: float  # the most that a muscle exerts, in newtons
    substeps: int

    @classmethod
    def of(
        cls, body: Body, ground: Ground, gravity: float, grip: float, strength: float, substeps: int
    ) -> Self:
        """Return the constants. `strength` is a muscle's force over the body's weight on Earth."""
        bones, muscles = (
            np.array(pairs, np.uint64).reshape(-1, 2)
            for pairs in (_interleaved(body.bones), body.muscles)
        )
        hinges = np.array(
            [-1 if at is None else at for at in map(body.hinge_of, body.muscles)], np.int64
        )
        force = strength * EARTH * len(body.joints)
        return cls(body.standing, bones, muscles, hinges, ground, gravity, grip, force, substeps)


def _interleaved(bones: Sequence[Pair]) -> list[Pair]:
    """Order the bones in rounds that share no joint, so that a processor can overlap their work."""
    rounds: list[list[Pair]] = [[] for _ in bones]
    for bone in bones:
        next(each for each in rounds if not any({*bone} & {*other} for other in each)).append(bone)
    return [bone for each in rounds for bone in each]


@lean_kernel
def assemble(state: BodyState, physics: Physics) -> None:
    """Make a body at rest of the joints at `state.x` and `state.y`, which give all its lengths."""
    for joint in range(len(physics.joints)):
        state.last_x[joint], state.last_y[joint] = state.x[joint], state.y[joint]
    for bone in range(len(physics.bones)):
        state.bone_squares[bone] = length_of(state, physics.bones, bone) ** 2 + TINY
    most = physics.force * substep_of(physics) ** 2
    for muscle in range(len(physics.muscles)):
        state.rest[muscle] = length_of(state, physics.muscles, muscle) + TINY
        stiffness = most / (FULL_FORCE_AT * state.rest[muscle])
        damping = max(most * DAMPING / substep_of(physics), stiffness)
        softening = max(2 * (stiffness + damping), 1.0)  # or a short, strong muscle would overshoot
        state.stiffness[muscle] = stiffness / softening
        state.damping[muscle] = damping / softening
        _set_stops(state, physics, muscle)


@lean_kernel
def _set_stops(state: BodyState, physics: Physics, muscle: int) -> None:
    """Limit a muscle's length, so that it cannot stretch wildly, or snap a knee inside out."""
    rest, hinge = state.rest[muscle], physics.hinges[muscle]
    shortest, longest = rest * (1 - HARD_STOP), rest * (1 + HARD_STOP)
    if hinge >= 0:
        a, b = physics.muscles[muscle, 0], physics.muscles[muscle, 1]
        one, other = _distance(state, a, hinge), _distance(state, b, hinge)
        margin = HINGE_STOP * min(one, other)
        shortest = min(max(shortest, abs(one - other) + margin), rest)
        longest = max(min(longest, one + other - margin), rest)
    state.shortest[muscle], state.longest[muscle] = shortest**2, longest**2


@lean_kernel
def advance(state: BodyState, physics: Physics) -> None:
    """Move the body on by one step."""
    for joint in range(len(physics.joints)):
        state.touches[joint] = False
    for _ in range(physics.substeps):
        _work_muscles(state, physics)
        _coast(state, physics)
        _hold_lengths(state, physics)
        _meet_ground(state, physics)


@lean_kernel
def substep_of(physics: Physics) -> float:
    return 1.0 / (STEPS_PER_SECOND * physics.substeps)


@lean_kernel
def length_of(state: BodyState, pairs: np.ndarray, index: int) -> float:
    return _distance(state, pairs[index, 0], pairs[index, 1])


@lean_kernel
def _distance(state: BodyState, a: int, b: int) -> float:
    return math.sqrt((state.x[b] - state.x[a]) ** 2 + (state.y[b] - state.y[a]) ** 2)


@lean_kernel
def _work_muscles(state: BodyState, physics: Physics) -> None:
    """Give the two ends of each muscle equal and opposite impulses."""
    x, y, last_x, last_y = state.x, state.y, state.last_x, state.last_y
    most = physics.force * substep_of(physics) ** 2
    for muscle in range(len(physics.muscles)):
        a, b = physics.muscles[muscle, 0], physics.muscles[muscle, 1]
        across, up = x[b] - x[a], y[b] - y[a]
        length = math.sqrt(across * across + up * up + TINY)
        inverse = 1 / length
        along_x, along_y = across * inverse, up * inverse
        growth = length - (last_x[b] - last_x[a]) * along_x - (last_y[b] - last_y[a]) * along_y
        excess = length - state.rest[muscle] * (1 - STROKE * state.pull[muscle])
        move = state.stiffness[muscle] * excess + state.damping[muscle] * growth
        move = min(max(move, -most), most)
        last_x[a] -= move * along_x
        last_y[a] -= move * along_y
        last_x[b] += move * along_x
        last_y[b] += move * along_y


@lean_kernel
def _coast(state: BodyState, physics: Physics) -> None:
    fall = physics.gravity * substep_of(physics) ** 2
    for joint in range(len(physics.joints)):
        x, y = state.x[joint], state.y[joint]
        state.x[joint] = x + (x - state.last_x[joint])
        state.y[joint] = y + (y - state.last_y[joint] - fall)
        state.last_x[joint], state.last_y[joint] = x, y


@lean_kernel
def _hold_lengths(state: BodyState, physics: Physics) -> None:
    """Bring each muscle back within its hard stops, and each bone back to its length."""
    for muscle in range(len(physics.muscles)):
        a, b = physics.muscles[muscle, 0], physics.muscles[muscle, 1]
        square = (state.x[b] - state.x[a]) ** 2 + (state.y[b] - state.y[a]) ** 2
        shortest, longest = state.shortest[muscle], state.longest[muscle]
        if not shortest <= square <= longest:
            _hold(state, a, b, min(max(square, shortest), longest))
    for bone in range(len(physics.bones)):
        _hold(state, physics.bones[bone, 0], physics.bones[bone, 1], state.bone_squares[bone])


@lean_kernel
def _hold(state: BodyState, a: int, b: int, square: float) -> None:
    """Move two joints equally towards the distance √square. One Newton step stands for the root."""
    across, up = state.x[b] - state.x[a], state.y[b] - state.y[a]
    share = 0.5 - square / (across * across + square + up * up)
    state.x[a] += share * across
    state.y[a] += share * up
    state.x[b] -= share * across
    state.y[b] -= share * up


@lean_kernel
def _meet_ground(state: BodyState, physics: Physics) -> None:
    """Lift each joint out of the ground, and undo its slip by up to the grip times that lift."""
    ground = physics.ground
    for joint in range(len(physics.joints)):
        x, y = state.x[joint], state.y[joint]
        if y >= ground.top:
            continue
        depth = height_at(ground, x) - y
        if depth <= TINY:
            continue
        out_x, out_y = way_out(ground, x, y, depth)
        slip = (x - state.last_x[joint]) * out_y - (y - state.last_y[joint]) * out_x
        held = min(
            max(slip / (out_x * out_x + out_y * out_y + TINY**2), -physics.grip), physics.grip
        )
        state.x[joint] = x + out_x - held * out_y
        state.y[joint] = y + out_y + held * out_x
        state.touches[joint] = True

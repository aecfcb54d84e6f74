"""These are the creature's rules: what it senses, how it works its muscles, and what it scores."""

import math
from typing import NamedTuple, Self

import numpy as np

from neatlab.core.compiled import lean_kernel
from neatlab.tasks.games.creature.body import HEAD_CLEARANCE, MOST_JOINTS, NO_HEAD, Body
from neatlab.tasks.games.creature.ground import ground_named, height_at, ray_length
from neatlab.tasks.games.creature.physics import (
    STEPS_PER_SECOND,
    STROKE,
    BodyState,
    Physics,
    advance,
    assemble,
    length_of,
    substep_of,
)
from neatlab.tasks.games.creature.proportions import place_joints
from neatlab.tasks.games.creature.settings import CreatureSettings
from neatlab.tasks.games.kit.randomness import uniform
from neatlab.tasks.games.kit.state import array

SECONDS = 10
STEPS = SECONDS * STEPS_PER_SECOND
ENDINGS = "hit its head", "finished"
FELL, FINISHED = 1, 2
# No two episodes are alike, or evolution would learn the errors of the physics.
NUDGE = 0.3  # the most speed that a joint starts with along each axis, in m/s
FORM = 0.15  # the share by which a muscle's stiffness and damping vary
FASTEST_PULL = 0.35  # the most that a muscle's pull changes in a step
RESPONSE = 0.5  # the share of the way to its output that it goes, which smooths a tremble away
BRISK = 4.0  # the speed in m/s that reads as 1
FALL_COST = 1.0  # metres of fitness, or a dive would beat every first attempt at a stride
LOWEST_STANCE = 0.05  # metres; a body that is drawn lying flat counts as this tall

BEAT = 20  # the steps in one turn of the clock
_TURNS = 2 * np.pi * np.arange(BEAT) / BEAT
CLOCK = np.column_stack([np.sin(_TURNS), np.cos(_TURNS)])
RAY_REACH = 5.0
RAY_NAMES = "near", "middle", "far"
_DIPS = np.radians([55, 32, 18])
RAYS = RAY_REACH * np.column_stack([np.cos(_DIPS), np.sin(_DIPS)])  # each runs across and down


class CreatureState(BodyState):
    drawn_x: np.ndarray = array(float, MOST_JOINTS)  # the joints at the start, around their centre
    drawn_y: np.ndarray = array(float, MOST_JOINTS)
    centre_x: float
    centre_y: float
    standing_height: float  # of the centre, at the start
    height: float  # of the centre, above the ground
    greatest_height: float
    total_height: float
    steps_in_air: int


class CreatureRules(NamedTuple):
    physics: Physics
    head: int
    jumps: bool
    evolves: bool

    @classmethod
    def of(cls, settings: CreatureSettings) -> Self:
        body = settings.chosen_body
        return cls(
            physics_of(body, settings), body.head, settings.goal == "jump", settings.evolve_body
        )


def physics_of(body: Body, settings: CreatureSettings) -> Physics:
    world = settings.gravity, settings.grip, settings.strength, settings.substeps
    return Physics.of(body, ground_named(settings.ground), *world)


def input_names(body: Body) -> list[str]:
    """Return the inputs' names, in the order of `observe`."""
    return [
        *("clock: sine", "clock: cosine"),
        *(f"body: {name}" for name in ("tilt", "upright", "speed", "climb", "height")),
        *(f"ray: {name}" for name in RAY_NAMES),
        *(f"length: {name}" for name in muscle_names(body)),
        *(f"touch: joint {joint}" for joint in range(len(body.joints))),
    ]


def muscle_names(body: Body) -> list[str]:
    """Name each muscle after the two joints that it joins."""
    return [f"muscle {min(pair)}-{max(pair)}" for pair in body.muscles]


def gene_names(body: Body) -> list[str]:
    return [f"joint {joint} {axis}" for joint in range(len(body.joints)) for axis in "xy"]


FIRST_RAY = 7
FIRST_LENGTH = FIRST_RAY + len(RAYS)


@lean_kernel
def start(state: CreatureState, rules: CreatureRules) -> None:
    drawn = rules.physics.joints
    for joint in range(len(drawn)):
        state.x[joint], state.y[joint] = drawn[joint, 0], drawn[joint, 1]
    _stand_up(state, rules.physics)


@lean_kernel
def observe(state: CreatureState, rules: CreatureRules, inputs: np.ndarray) -> None:
    physics = rules.physics
    if rules.evolves and state.steps == 0:  # so the first outputs depend on the genome alone
        for index in range(len(inputs)):
            inputs[index] = 0.0
        return
    count = len(physics.joints)
    inputs[0], inputs[1] = CLOCK[state.steps % BEAT, 0], CLOCK[state.steps % BEAT, 1]
    turned = kept = across = up = 0.0
    for joint in range(count):
        x, y = state.x[joint] - state.centre_x, state.y[joint] - state.centre_y
        turned += state.drawn_x[joint] * y - state.drawn_y[joint] * x
        kept += state.drawn_x[joint] * x + state.drawn_y[joint] * y
        across += state.x[joint] - state.last_x[joint]
        up += state.y[joint] - state.last_y[joint]
        inputs[FIRST_LENGTH + len(physics.muscles) + joint] = state.touches[joint]
    size = math.sqrt(turned * turned + kept * kept) + 1e-12
    inputs[2], inputs[3] = turned / size, kept / size
    brisk = BRISK * count * substep_of(physics)
    inputs[4], inputs[5] = across / brisk, up / brisk
    inputs[6] = state.height - state.standing_height
    eye_x, eye_y = state.centre_x, state.centre_y
    if rules.head != NO_HEAD:
        eye_x, eye_y = state.x[rules.head], state.y[rules.head]
    for ray in range(len(RAYS)):
        share = ray_length(physics.ground, eye_x, eye_y, RAYS[ray, 0], RAYS[ray, 1])
        inputs[FIRST_RAY + ray] = 1 - share
    for muscle in range(len(physics.muscles)):
        stretch = length_of(state, physics.muscles, muscle) / state.rest[muscle] - 1
        inputs[FIRST_LENGTH + muscle] = stretch * (1 / STROKE)


@lean_kernel
def step(state: CreatureState, rules: CreatureRules, action: np.ndarray) -> float:
    """Work the muscles. If the body evolves, the first action's further outputs shape it."""
    physics = rules.physics
    muscles = len(physics.muscles)
    if state.steps == 0:
        if rules.evolves:
            place_joints(physics, action[muscles:], state.x, state.y)
            _stand_up(state, physics)
        _nudge(state, physics)
    for muscle in range(muscles):
        change = RESPONSE * (action[muscle] - state.pull[muscle])
        state.pull[muscle] += min(max(change, -FASTEST_PULL), FASTEST_PULL)
    advance(state, physics)
    _find_centre(state, physics)
    is_in_air = True
    for joint in range(len(physics.joints)):
        is_in_air &= not state.touches[joint]
    state.steps_in_air += is_in_air
    state.total_height += state.height
    state.greatest_height = max(state.greatest_height, state.height)
    if rules.head != NO_HEAD and _clearance(state, physics, rules.head) < HEAD_CLEARANCE:
        state.ending = FELL
    elif state.steps + 1 == STEPS:
        state.ending = FINISHED
    if not rules.jumps:
        return state.centre_x - state.score
    lowest = math.inf
    for joint in range(len(physics.joints)):
        lowest = min(lowest, _clearance(state, physics, joint))
    return max(lowest - state.score, 0.0)


@lean_kernel
def fitness(state: CreatureState, rules: CreatureRules) -> float:
    """Return the score, shaped so that selection finds a stride or a leap, and not a crawl."""
    if rules.jumps:  # rising counts too, for a body that cannot yet leave the ground
        shaped = state.score + max(state.greatest_height - state.standing_height, 0.0)
    else:
        posture = state.total_height / (state.steps * max(state.standing_height, LOWEST_STANCE))
        shaped = min(state.score, state.score * posture**2)
    return shaped - FALL_COST * (state.ending == FELL)


@lean_kernel
def measure(state: CreatureState, rules: CreatureRules, behaviour: np.ndarray) -> None:
    steps = max(state.steps, 1)
    behaviour[0] = state.steps_in_air / steps
    behaviour[1] = state.total_height / steps


@lean_kernel
def _stand_up(state: CreatureState, physics: Physics) -> None:
    """Assemble the body where its joints are, lifted clear of any ground that it reaches over."""
    lift = 0.0
    for joint in range(len(physics.joints)):
        lift = max(lift, -_clearance(state, physics, joint))
    for joint in range(len(physics.joints)):
        state.y[joint] += lift
    assemble(state, physics)
    _find_centre(state, physics)
    state.standing_height = state.height
    for joint in range(len(physics.joints)):
        state.drawn_x[joint] = state.x[joint] - state.centre_x
        state.drawn_y[joint] = state.y[joint] - state.centre_y


@lean_kernel
def _nudge(state: CreatureState, physics: Physics) -> None:
    for joint in range(len(physics.joints)):
        state.last_x[joint] -= uniform(state, -NUDGE, NUDGE) * substep_of(physics)
        state.last_y[joint] -= uniform(state, -NUDGE, NUDGE) * substep_of(physics)
    for muscle in range(len(physics.muscles)):
        state.stiffness[muscle] *= uniform(state, 1 - FORM, 1 + FORM)
        state.damping[muscle] *= uniform(state, 1 - FORM, 1 + FORM)


@lean_kernel
def _find_centre(state: CreatureState, physics: Physics) -> None:
    x = y = 0.0
    for joint in range(len(physics.joints)):
        x += state.x[joint]
        y += state.y[joint]
    state.centre_x, state.centre_y = x / len(physics.joints), y / len(physics.joints)
    state.height = state.centre_y - height_at(physics.ground, state.centre_x)


@lean_kernel
def _clearance(state: CreatureState, physics: Physics, joint: int) -> float:
    return state.y[joint] - height_at(physics.ground, state.x[joint])

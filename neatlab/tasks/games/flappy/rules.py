"""These are Flappy's rules. x grows as the bird flies, and y from 0 at the top to the ground."""

from typing import NamedTuple

import numpy as np

from neatlab.core.compiled import lean_kernel
from neatlab.tasks.games.kit.randomness import uniform
from neatlab.tasks.games.kit.state import State, array

ENDINGS = ("hit a pipe", "hit the ground", "flew too high", "passed every pipe")
HIT_PIPE, HIT_GROUND, TOO_HIGH, FINISHED = range(1, 5)
STEPS_PER_SECOND = 60
GROUND = 100.0
BIRD = 2.5  # the bird's radius
PIPE = 12.0  # a pipe's width
FIRST_PIPE = 70.0
MARGIN = 6.0  # the least length of pipe above and below an opening
FLAP_STEPS = 8  # a flap takes this long, and no other can begin meanwhile
RING = 16  # how many openings the state holds
AHEAD = 12  # how many of those lie ahead of the bird


class BirdState(State):
    x: float
    y: float
    fall: float  # the downward speed, per second
    passed: int
    flaps: int
    flapping: int  # the steps that are left of a flap
    offsets: float  # the bird's summed offsets from the middles of the openings it passed
    openings: np.ndarray = array(float, RING)  # the y of their middles, by pipe number


class BirdRules(NamedTuple):
    gap: float
    speed: float
    spacing: float
    shift: float
    gravity: float
    flap: float
    pipes: int


@lean_kernel
def start(state: BirdState, rules: BirdRules) -> None:
    state.y = state.openings[RING - 1] = GROUND / 2
    for pipe in range(AHEAD):
        _place_opening(state, rules, pipe)


@lean_kernel
def observe(state: BirdState, rules: BirdRules, inputs: np.ndarray) -> None:
    opening = _opening(state, state.passed)
    inputs[0] = (_pipe_left(rules, state.passed) + PIPE - state.x) * (1 / 50)
    inputs[1] = (state.y - opening) * (1 / 50)
    inputs[2] = (state.y - _opening(state, state.passed + 1)) * (1 / 50)
    inputs[3] = state.fall * (1 / 100)


@lean_kernel
def step(state: BirdState, rules: BirdRules, action: int) -> float:
    """Move the bird one step. Return a reward of 1 when the whole bird has just passed a pipe."""
    state.fall += rules.gravity * (1 / STEPS_PER_SECOND)
    if state.flapping:
        state.flapping -= 1
    elif action == 1:
        state.fall = -rules.flap
        state.flapping = FLAP_STEPS - 1
        state.flaps += 1
    state.x += rules.speed * (1 / STEPS_PER_SECOND)
    state.y += state.fall * (1 / STEPS_PER_SECOND)
    left = _pipe_left(rules, state.passed)
    offset = state.y - _opening(state, state.passed)
    across = max(left - state.x, state.x - left - PIPE, 0.0)
    upright = max(rules.gap / 2 - abs(offset), 0.0)
    if across * across + upright * upright < BIRD * BIRD:
        state.ending = HIT_PIPE
    elif state.y > GROUND - BIRD:
        state.ending = HIT_GROUND
    elif state.y < 0:
        state.ending = TOO_HIGH
    elif state.x >= left + PIPE + BIRD:
        _place_opening(state, rules, state.passed + AHEAD)
        state.passed += 1
        state.offsets += offset
        if state.passed == rules.pipes:
            state.ending = FINISHED
        return 1.0
    return 0.0


@lean_kernel
def fitness(state: BirdState, rules: BirdRules) -> float:
    """Return the distance flown, in pipes, less a little for ending far from the next opening."""
    if state.ending == FINISHED:
        return (_pipe_left(rules, rules.pipes) + PIPE) / rules.spacing
    return state.x / rules.spacing - abs(state.y - _opening(state, state.passed)) / GROUND


@lean_kernel
def measure(state: BirdState, rules: BirdRules, behaviour: np.ndarray) -> None:
    behaviour[0] = state.flaps * STEPS_PER_SECOND / max(state.steps, 1)
    behaviour[1] = -state.offsets / max(state.passed, 1)


@lean_kernel
def _pipe_left(rules: BirdRules, pipe: int) -> float:
    return FIRST_PIPE + pipe * rules.spacing


@lean_kernel
def _opening(state: BirdState, pipe: int) -> float:
    return state.openings[pipe & (RING - 1)]


@lean_kernel
def _place_opening(state: BirdState, rules: BirdRules, pipe: int) -> None:
    before = _opening(state, pipe - 1)
    edge = MARGIN + rules.gap / 2
    highest = max(before - rules.shift, edge)
    lowest = min(before + rules.shift, GROUND - edge)
    state.openings[pipe & (RING - 1)] = uniform(state, highest, lowest)

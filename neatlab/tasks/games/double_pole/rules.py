"""These are the double pole's rules, in metres, kilograms, seconds and radians from upright."""

import math
from typing import NamedTuple

import numpy as np

from neatlab.core.compiled import lean_kernel
from neatlab.tasks.games.double_pole.settings import DoublePoleSettings
from neatlab.tasks.games.kit.state import State, array

ENDINGS = ("left the track", "dropped the long pole", "dropped the short pole")
OFF_TRACK, LONG_FELL, SHORT_FELL = range(1, 4)
TRACK = 2.4  # the track's length to either side of its middle
LARGEST_ANGLE = math.radians(36)
LONG_POLE = 1.0
MASS_PER_METRE = 0.1
GRAVITY = -9.8
HINGE_FRICTION = 0.000002
TICK = 0.01  # the integration step, in seconds; a game step has two
AT_REST = 1e-60  # smaller motion is set to zero, since denormal numbers are slow
CALM_STEPS = 100
VARIED_STARTS = 5**4

# The cart's position and speed, and then each pole's angle and its rate.
Motion = tuple[float, float, float, float, float, float]


class CartState(State):
    x: float
    speed: float
    long_angle: float
    long_rate: float
    short_angle: float
    short_rate: float
    push: float  # the last action
    unrest: np.ndarray = array(float, CALM_STEPS)  # a ring buffer of how far from rest it was


class Pole(NamedTuple):
    mass: float
    half_length: float

    @classmethod
    def of_length(cls, length: float) -> "Pole":
        return cls(MASS_PER_METRE * length, length / 2)


class CartRules(NamedTuple):
    long: Pole
    short: Pole
    force: float
    tilt: float
    has_varied_starts: bool
    shows_velocities: bool
    wants_calm: bool

    @classmethod
    def of(cls, settings: DoublePoleSettings) -> "CartRules":
        return cls(
            long=Pole.of_length(LONG_POLE),
            short=Pole.of_length(settings.short_pole),
            force=settings.force,
            tilt=math.radians(settings.tilt),
            has_varied_starts=settings.starts == "varied",
            shows_velocities=settings.velocities,
            wants_calm=settings.fitness == "calm",
        )


@lean_kernel
def start(state: CartState, rules: CartRules) -> None:
    if not rules.has_varied_starts:
        state.long_angle = rules.tilt
        return
    shares = -0.9, -0.5, 0.0, 0.5, 0.9
    state.x = 2.16 * shares[state.seed % 5]
    state.speed = 1.35 * shares[state.seed // 5 % 5]
    state.long_angle = 0.0628 * shares[state.seed // 25 % 5]
    state.long_rate = 0.1501 * shares[state.seed // 125 % 5]


@lean_kernel
def observe(state: CartState, rules: CartRules, inputs: np.ndarray) -> None:
    stride = 2 if rules.shows_velocities else 1
    inputs[0] = state.x / 4.8
    inputs[stride] = state.long_angle / 0.52
    inputs[2 * stride] = state.short_angle / 0.52
    if rules.shows_velocities:
        inputs[1] = state.speed / 2
        inputs[3] = state.long_rate / 2
        inputs[5] = state.short_rate / 2


@lean_kernel
def step(state: CartState, rules: CartRules, action: np.ndarray) -> float:
    """Push the cart for one step. Return a reward of 1 if cart and poles stay within bounds."""
    state.push = action[0]
    motion = (
        state.x,
        state.speed,
        state.long_angle,
        state.long_rate,
        state.short_angle,
        state.short_rate,
    )
    for _ in range(2):
        motion = _runge_kutta(motion, rules.force * state.push, rules)
    if max(max(motion), -min(motion)) < AT_REST:
        motion = 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
    state.x, state.speed, state.long_angle, state.long_rate = motion[:4]
    state.short_angle, state.short_rate = motion[4:]
    if abs(state.x) > TRACK:
        state.ending = OFF_TRACK
    elif abs(state.long_angle) > LARGEST_ANGLE:
        state.ending = LONG_FELL
    elif abs(state.short_angle) > LARGEST_ANGLE:
        state.ending = SHORT_FELL
    else:
        unrest = abs(state.x) + abs(state.speed) + abs(state.long_angle) + abs(state.long_rate)
        state.unrest[state.steps % CALM_STEPS] = unrest
        return 1.0
    return 0.0


@lean_kernel
def fitness(state: CartState, rules: CartRules) -> float:
    if not rules.wants_calm:
        return state.score
    calm = 0.75 / max(_unrest(state), 1e-9) if state.score >= CALM_STEPS else 0.0
    return 0.1 * state.score / 1000 + 0.9 * calm


@lean_kernel
def measure(state: CartState, rules: CartRules, behaviour: np.ndarray) -> None:
    behaviour[0] = state.x
    behaviour[1] = _unrest(state) / min(max(state.score, 1), CALM_STEPS)


@lean_kernel
def _unrest(state: CartState) -> float:
    total = 0.0
    for unrest in state.unrest:
        total += unrest
    return total


@lean_kernel
def _runge_kutta(motion: Motion, force: float, rules: CartRules) -> Motion:
    """Return the motion of cart and poles one tick later, by fourth-order Runge-Kutta."""
    first = _rates(motion, force, rules)
    second = _rates(_moved(motion, first, TICK / 2), force, rules)
    third = _rates(_moved(motion, second, TICK / 2), force, rules)
    fourth = _rates(_moved(motion, third, TICK), force, rules)
    weighted = _moved(_moved(_moved(first, second, 2.0), third, 2.0), fourth, 1.0)
    return _moved(motion, weighted, TICK / 6)


@lean_kernel
def _moved(motion: Motion, rates: Motion, time: float) -> Motion:
    return (
        motion[0] + rates[0] * time,
        motion[1] + rates[1] * time,
        motion[2] + rates[2] * time,
        motion[3] + rates[3] * time,
        motion[4] + rates[4] * time,
        motion[5] + rates[5] * time,
    )


@lean_kernel
def _rates(motion: Motion, force: float, rules: CartRules) -> Motion:
    """Return the time derivatives of the motion of the poles and of a cart of 1 kg."""
    _, speed, long_angle, long_rate, short_angle, short_rate = motion
    long_cos, long_pull, long_force, long_mass = _pole_terms(rules.long, long_angle, long_rate)
    short_cos, short_pull, short_force, short_mass = _pole_terms(
        rules.short, short_angle, short_rate
    )
    acceleration = (force + long_force + short_force) / (1.0 + long_mass + short_mass)
    return (
        speed,
        acceleration,
        long_rate,
        -0.75 / rules.long.half_length * (acceleration * long_cos + long_pull),
        short_rate,
        -0.75 / rules.short.half_length * (acceleration * short_cos + short_pull),
    )


@lean_kernel
def _pole_terms(pole: Pole, angle: float, rate: float) -> tuple[float, float, float, float]:
    """Return a pole's cosine, its gravity and friction term, and its effective force and mass."""
    sin, cos = _sin_cos(angle)
    pull = GRAVITY * sin + HINGE_FRICTION / (pole.mass * pole.half_length) * rate
    force = pole.mass * pole.half_length * rate * rate * sin + 0.75 * pole.mass * cos * pull
    return cos, pull, force, pole.mass * (1.0 - 0.75 * cos * cos)


@lean_kernel
def _sin_cos(angle: float) -> tuple[float, float]:
    """Return sine and cosine by Taylor series: 3 times as quick as math's, within 1e-12 to 36°."""
    a2 = angle * angle
    a4 = a2 * a2
    sin = (1 - a2 * (1 / 6)) + a4 * (
        (1 / 120 - a2 * (1 / 5040)) + a4 * (1 / 362880 - a2 * (1 / 39916800))
    )
    cos = (1 - a2 * (1 / 2)) + a4 * (
        (1 / 24 - a2 * (1 / 720)) + a4 * ((1 / 40320 - a2 * (1 / 3628800)) + a4 * (1 / 479001600))
    )
    return angle * sin, cos

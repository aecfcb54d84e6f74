"""These are the race's rules, in metres and seconds. Headings are radians clockwise from right."""

import math
from typing import NamedTuple

import numpy as np

from neatlab.core.compiled import lean_kernel
from neatlab.tasks.games.kit.state import State, array
from neatlab.tasks.games.kit.walls import ray_to_wall
from neatlab.tasks.games.race.settings import RaceSettings
from neatlab.tasks.games.race.track import Track

ENDINGS = ("left the road", "stalled", "took the flag")
CRASHED, STALLED, FINISHED = range(1, 4)
RAYS = {
    "left": -90,
    "front-left": -40,
    "ahead-left": -15,
    "ahead": 0,
    "ahead-right": 15,
    "front-right": 40,
    "right": 90,
}
STEPS_PER_SECOND = 30
TICK = 1 / STEPS_PER_SECOND
HALF_CAR = 1.0  # half of the car's width
TIGHTEST_TURN = 5.0  # the turning radius at full lock
PATIENCE = 4 * STEPS_PER_SECOND  # a car stalls after this many steps without progress
LEFT, RIGHT = 0, 1
TRAIL = 128  # steps kept for the picture

_RAY_TURNS = np.array([[math.cos(turn), math.sin(turn)] for turn in np.radians([*RAYS.values()])])


class CarState(State):
    x: float
    y: float
    heading: float
    forward_x: float
    forward_y: float
    speed: float
    throttle: float  # the last action's throttle; below 0 it brakes
    cell: int
    passed: int  # the gates passed, less those passed backwards
    furthest: int  # the most gates passed so far
    furthest_at: int  # the step at which the car got that far
    top_speed: float
    sides: float  # the car's place across the road, from -1 (left) to 1, summed over the steps
    trail: np.ndarray = array(np.float32, TRAIL, 3)  # a ring buffer of (x, y, throttle)


class CarRules(NamedTuple):
    edges: np.ndarray  # (cells, 2, 4): each cell's LEFT and RIGHT edge, as walls that run forward
    gates: np.ndarray  # (cells, 4): the middle and the forward direction of each cell's first gate
    width: float
    grip: float
    engine: float
    brakes: float
    top_speed: float
    reach: float
    steps: int

    @classmethod
    def of(cls, settings: RaceSettings, track: Track) -> "CarRules":
        sides = np.stack([track.line(-track.width / 2), track.line(track.width / 2)], axis=1)
        return cls(
            edges=np.concatenate([sides, np.roll(sides, -1, axis=0)], axis=2),
            gates=np.hstack([track.middle, track.forward]),
            width=track.width,
            grip=settings.grip,
            engine=settings.engine,
            brakes=settings.brakes,
            top_speed=settings.top_speed,
            reach=settings.reach,
            steps=round(settings.seconds * STEPS_PER_SECOND),
        )


@lean_kernel
def start(state: CarState, rules: CarRules) -> None:
    """Put the car just past the start line. On the line, side rays could slip between two edges."""
    _head(state, math.atan2(rules.gates[0, 3], rules.gates[0, 2]))
    state.x = rules.gates[0, 0] + 0.001 * state.forward_x
    state.y = rules.gates[0, 1] + 0.001 * state.forward_y


@lean_kernel
def observe(state: CarState, rules: CarRules, inputs: np.ndarray) -> None:
    """Fill in the inputs: each ray's distance to the road's edge, and the speed, all in 0..1."""
    for ray in range(len(_RAY_TURNS)):
        cos, sin = _RAY_TURNS[ray, 0], _RAY_TURNS[ray, 1]
        dx = state.forward_x * cos - state.forward_y * sin
        dy = state.forward_x * sin + state.forward_y * cos
        inputs[ray] = min(_cast(state, rules, dx, dy) / rules.reach, 1.0)
    inputs[len(_RAY_TURNS)] = state.speed / rules.top_speed


@lean_kernel
def step(state: CarState, rules: CarRules, action: np.ndarray) -> float:
    """Steer and drive the car for one step. Return the fraction of a lap that it gained."""
    steer, state.throttle = action[0], action[1]
    place = state.steps % TRAIL
    state.trail[place, 0], state.trail[place, 1] = state.x, state.y
    state.trail[place, 2] = state.throttle
    power = rules.engine * (1 - state.speed / rules.top_speed)
    gain = state.throttle * (power if state.throttle > 0 else rules.brakes)
    state.speed = max(state.speed + gain * TICK, 0.0)
    state.top_speed = max(state.top_speed, state.speed)
    # Full lock turns as tightly as the wheels can when slow, and as the grip allows when fast.
    turn_rate = min(state.speed / TIGHTEST_TURN, rules.grip / max(state.speed, 1e-9))
    _head(state, state.heading + steer * turn_rate * TICK)
    state.x += state.speed * state.forward_x * TICK
    state.y += state.speed * state.forward_y * TICK
    laps = _follow_road(state, rules)
    left = _right_of(rules.edges[state.cell, LEFT], state.x, state.y)
    right = -_right_of(rules.edges[state.cell, RIGHT], state.x, state.y)
    state.sides += (left - right) / rules.width
    if state.passed > state.furthest:
        state.furthest, state.furthest_at = state.passed, state.steps
    if min(left, right) < HALF_CAR:
        state.ending = CRASHED
    elif state.steps - state.furthest_at >= PATIENCE:
        state.ending = STALLED
    elif state.steps + 1 == rules.steps:
        state.ending = FINISHED
    return laps - state.score


@lean_kernel
def measure(state: CarState, rules: CarRules, behaviour: np.ndarray) -> None:
    behaviour[0] = state.top_speed
    behaviour[1] = state.sides / max(state.steps, 1)


@lean_kernel
def _head(state: CarState, heading: float) -> None:
    state.heading = heading
    state.forward_x, state.forward_y = math.cos(heading), math.sin(heading)


@lean_kernel
def _follow_road(state: CarState, rules: CarRules) -> float:
    """Update which cell of the track the car is in, and return the laps that it has driven."""
    for _ in range(len(rules.gates)):
        behind = _past_gate(rules.gates[state.cell], state.x, state.y)
        ahead = -_past_gate(rules.gates[_beside(rules, state.cell, 1)], state.x, state.y)
        if behind >= 0 and ahead > 0:
            return (state.passed + behind / (behind + ahead)) / len(rules.gates)
        way = -1 if behind < 0 else 1
        state.cell = _beside(rules, state.cell, way)
        state.passed += way
    return state.score


@lean_kernel
def _cast(state: CarState, rules: CarRules, dx: float, dy: float) -> float:
    """Return the distance from the car to the road's edge along (dx, dy), walking cell by cell."""
    cell, x, y = state.cell, state.x, state.y
    for way in (1, -1):
        far = 2 if way > 0 else 0  # the offset in an edge of the end by which the ray would leave
        for _ in range(len(rules.gates)):
            left, right = rules.edges[cell, LEFT], rules.edges[cell, RIGHT]
            left_post = dx * (left[far + 1] - y) - dy * (left[far] - x)
            right_post = dx * (right[far + 1] - y) - dy * (right[far] - x)
            if way * left_post >= 0 or way * right_post <= 0:
                break
            cell = _beside(rules, cell, way)
    to_left = ray_to_wall(rules.edges[cell, LEFT], x, y, dx, dy)
    return min(to_left, ray_to_wall(rules.edges[cell, RIGHT], x, y, dx, dy))


@lean_kernel
def _beside(rules: CarRules, cell: int, way: int) -> int:
    """Return the track's next cell if `way` is 1, or its previous cell if `way` is -1."""
    cell += way
    return 0 if cell == len(rules.gates) else len(rules.gates) - 1 if cell < 0 else cell


@lean_kernel
def _past_gate(gate: np.ndarray, x: float, y: float) -> float:
    return (x - gate[0]) * gate[2] + (y - gate[1]) * gate[3]


@lean_kernel
def _right_of(edge: np.ndarray, x: float, y: float) -> float:
    """Return how far a point lies to the right of the line through a road edge."""
    run, rise = edge[2] - edge[0], edge[3] - edge[1]
    return (run * (y - edge[1]) - rise * (x - edge[0])) / math.sqrt(run * run + rise * rise)

"""These are the maze's rules. Headings are in degrees, clockwise from the right."""

import math
from typing import NamedTuple

import numpy as np

from neatlab.core.compiled import lean_kernel
from neatlab.tasks.games.kit.state import State, array
from neatlab.tasks.games.kit.walls import cast_ray, touches_wall
from neatlab.tasks.games.maze.layouts import GOAL_REACH, ROBOT
from neatlab.tasks.games.maze.settings import MazeSettings

ENDINGS = ("reached the goal",)
ARRIVED = 1
RAYS = {"left": -90, "front-left": -45, "ahead": 0, "front-right": 45, "right": 90, "behind": 180}
QUARTERS = ("ahead", "right", "behind", "left")
FASTEST = 3.0  # the limit of both the speed and the rate of turn
FULL_SCORE = 300.0  # the score at the goal itself
TRAIL, TRAIL_EVERY = 256, 2  # places kept for the picture, and the steps between them

_RAY_TURNS = np.array([[math.cos(turn), math.sin(turn)] for turn in np.radians([*RAYS.values()])])


class RobotState(State):
    x: float
    y: float
    heading: float
    forward_x: float
    forward_y: float
    speed: float
    turn: float  # degrees a step
    distance: float  # the distance to the goal
    trail: np.ndarray = array(np.float32, TRAIL, 2)  # a ring buffer of past positions


class MazeRules(NamedTuple):
    walls: np.ndarray
    start: tuple[float, float]
    goal: tuple[float, float]
    reach: float

    @classmethod
    def of(cls, settings: MazeSettings) -> "MazeRules":
        start, goal, walls = settings.chosen_layout
        return cls(
            walls=np.array(walls, float).reshape(-1, 4),
            start=(float(start[0]), float(start[1])),
            goal=(float(goal[0]), float(goal[1])),
            reach=settings.reach,
        )


@lean_kernel
def start(state: RobotState, rules: MazeRules) -> None:
    state.x, state.y = rules.start
    state.forward_x = 1.0
    state.distance = _distance_to_goal(state, rules)


@lean_kernel
def observe(state: RobotState, rules: MazeRules, inputs: np.ndarray) -> None:
    """Fill in the inputs: six rangefinders, and four flags for the direction of the goal."""
    forward_x, forward_y = state.forward_x, state.forward_y
    rays = len(_RAY_TURNS)
    for ray in range(rays):
        cos, sin = _RAY_TURNS[ray, 0], _RAY_TURNS[ray, 1]
        dx, dy = forward_x * cos - forward_y * sin, forward_x * sin + forward_y * cos
        inputs[ray] = cast_ray(rules.walls, state.x, state.y, dx, dy, rules.reach) / rules.reach
    across, down = rules.goal[0] - state.x, rules.goal[1] - state.y
    ahead, right = across * forward_x + down * forward_y, down * forward_x - across * forward_y
    is_sideways = abs(right) > abs(ahead)
    quarter = (1 if right > 0 else 3) if is_sideways else (0 if ahead >= 0 else 2)
    for sensor in range(4):
        inputs[rays + sensor] = sensor == quarter


@lean_kernel
def step(state: RobotState, rules: MazeRules, action: np.ndarray) -> float:
    """Move the robot unless a wall blocks it, and then turn it. Return the change in score."""
    place = state.steps // TRAIL_EVERY % TRAIL
    state.trail[place, 0], state.trail[place, 1] = state.x, state.y
    state.turn = min(max(state.turn + action[0] / 2, -FASTEST), FASTEST)
    state.speed = min(max(state.speed + action[1] / 2, -FASTEST), FASTEST)
    x = state.x + state.speed * state.forward_x
    y = state.y + state.speed * state.forward_y
    if not touches_wall(rules.walls, x, y, ROBOT):
        state.x, state.y = x, y
    state.heading = (state.heading + state.turn) % 360
    state.forward_x = math.cos(math.radians(state.heading))
    state.forward_y = math.sin(math.radians(state.heading))
    state.distance = _distance_to_goal(state, rules)
    if state.distance <= GOAL_REACH:
        state.ending = ARRIVED
    return FULL_SCORE - state.distance - state.score


@lean_kernel
def measure(state: RobotState, rules: MazeRules, behaviour: np.ndarray) -> None:
    behaviour[0], behaviour[1] = state.x, state.y


@lean_kernel
def _distance_to_goal(state: RobotState, rules: MazeRules) -> float:
    return math.sqrt((rules.goal[0] - state.x) ** 2 + (rules.goal[1] - state.y) ** 2)

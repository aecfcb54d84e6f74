"""These are Volley's rules. x is 0 at the net, y grows upwards, and seat 0 is on the left.

With the default settings they are those of Slime Volleyball (David Ha, 2020), to the last bit. The
order of the arithmetic matters for that, since a rally magnifies any difference in rounding.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from neatlab.core.compiled import lean_kernel
from neatlab.core.streams import PRACTICE
from neatlab.tasks.games.kit.randomness import below, uniform
from neatlab.tasks.games.kit.state import State, array
from neatlab.tasks.games.volley.settings import USUAL_GRAVITY, VolleySettings

ENDINGS = ("game over", "rally over")
GAME_OVER, RALLY_OVER = 1, 2
STEPS_PER_SECOND = 30
TICK = 1 / STEPS_PER_SECOND
WALL, GROUND, CEILING = 24.0, 1.5, 48.0
PLAYER_RADIUS, BALL_RADIUS, NET_RADIUS = 1.5, 0.5, 0.5
RUN, JUMP, FASTEST_BALL = 17.5, 13.5, 22.5
HOP = 0.1  # the ball leaves an obstacle in hops of this length
CLEARANCE = HOP * TICK
SERVE_HEIGHT = 12.0
HANG_STEPS = 30
LIVES = 5
HITTING_HEIGHT = 4.0  # about where a jumping player meets the ball
TRAIL = 16  # how many of the ball's last places the state holds, for the picture

# These shape practice only.
SHOT_SHARE = 0.5
DECOY_SHARE = 0.2
SHORTEST_RETURN = 0.25  # what a return is worth at the net; one to the far wall adds 1
COST_OF_DISTANCE = 0.03  # for each unit by which a player misses the ball

BALL = 2  # the row of `bodies` after those of the two seats
DECOY = 3  # a further row of `seen`
X, Y, VX, VY = range(4)
FORWARD, BACK, UP = range(3)


class Court(State):
    bodies: np.ndarray = array(float, 3, 4)  # the x, y, vx and vy of each seat, and of the ball
    seen: np.ndarray = array(float, 4, 4)  # a tenth of those, not renewed in a step with a point
    points: np.ndarray = array(int, 2)
    returns: np.ndarray = array(int, 2)  # how often each seat has sent the ball over the net
    merits: np.ndarray = array(float, 2)  # what those returns are worth in training
    distances: np.ndarray = array(float, 2)  # each seat's distance from the net, summed over steps
    airborne: np.ndarray = array(int, 2)  # the steps that each seat has spent in the air
    trail: np.ndarray = array(float, TRAIL, 2)
    has_decoy: bool
    hanging: int  # the steps until the serve
    flown: int  # the steps since the serve
    rally: int  # the returns since the serve
    has_hit: np.ndarray = array(bool, 2)  # the seat has hit the ball since it came to its side


class CourtRules(NamedTuple):
    fall: float  # the speed that gravity adds in a step
    net: float
    return_reward: float

    @classmethod
    def of(cls, settings: VolleySettings) -> Self:
        gravity = settings.gravity / USUAL_GRAVITY * (9.8 * 3)  # which is not quite 29.4 as a float
        return cls(gravity * TICK, settings.net, settings.return_reward)


@lean_kernel
def side_of(seat: int) -> float:
    """Return the sign of x on a seat's side of the net."""
    return 2.0 * seat - 1.0


@lean_kernel
def start(state: Court, rules: CourtRules) -> None:
    """Begin a game. In practice it is one rally, with the players at random places."""
    is_practice = state.seed >= PRACTICE
    _serve(state)
    for seat in range(2):
        distance = uniform(state, 3.0, 21.0) if is_practice else WALL / 2
        state.bodies[seat, X], state.bodies[seat, Y] = side_of(seat) * distance, GROUND
    if is_practice and uniform(state, 0.0, 1.0) < SHOT_SHARE:
        _shoot(state, below(state, 2))
    if is_practice and uniform(state, 0.0, 1.0) < DECOY_SHARE:
        _place_decoy(state)
    _renew_sight(state)


@lean_kernel
def observe(state: Court, rules: CourtRules, seat: int, inputs: np.ndarray) -> None:
    """Show a seat itself, the ball and its rival, mirrored so that each player's x is positive."""
    side = side_of(seat)
    _show(state, seat, side, inputs, 0)
    _show(state, BALL, side, inputs, 4)
    if state.has_decoy:
        _show(state, DECOY, 1.0, inputs, 8)
    else:
        _show(state, 1 - seat, -side, inputs, 8)


@lean_kernel
def step(state: Court, rules: CourtRules, actions: np.ndarray) -> float:
    """Move everything one step. Return 1 if the left seat has won a point, or -1 if the right."""
    bodies = state.bodies
    for seat in range(2):
        _move_player(state, rules, seat, actions)
    was_at = bodies[BALL, X]
    if state.hanging:
        state.hanging -= 1
    else:
        _move_ball(state, rules)
    for seat in range(2):
        x, y, vx, vy = bodies[seat, X], bodies[seat, Y], bodies[seat, VX], bodies[seat, VY]
        if _bounce(state, x, y, vx, vy, PLAYER_RADIUS + BALL_RADIUS):
            state.has_hit[seat] = True
    _bounce(state, 0.0, rules.net, 0.0, 0.0, NET_RADIUS + BALL_RADIUS)
    _meet_walls(state)
    if bodies[BALL, Y] <= GROUND + BALL_RADIUS:
        return _award_point(state, 1 if bodies[BALL, X] <= 0 else 0)
    _meet_net(state, rules, was_at)
    _count_return(state, rules)
    _renew_sight(state)
    return 0.0


@lean_kernel
def fitness(state: Court, rules: CourtRules, seat: int) -> float:
    """Return the score with the worth of a seat's returns, less a little for missing by far."""
    missed_by = abs(state.bodies[BALL, X] - state.bodies[seat, X]) if state.score < 0 else 0.0
    shaping = state.merits[seat] - COST_OF_DISTANCE * missed_by
    return float(state.score + rules.return_reward * shaping)


@lean_kernel
def measure(state: Court, rules: CourtRules, seat: int, behaviour: np.ndarray) -> None:
    behaviour[0] = state.distances[seat] / max(state.steps, 1)
    behaviour[1] = state.airborne[seat] / max(state.steps, 1)


@lean_kernel
def seconds_to_fall(state: Court, rules: CourtRules) -> float:
    """Return the time until the ball comes down to the hitting height, if it meets nothing."""
    gravity, rise = rules.fall / TICK, state.bodies[BALL, VY]
    drop = max(state.bodies[BALL, Y] - HITTING_HEIGHT, 0.0)
    return float((rise + math.sqrt(rise * rise + 2 * gravity * drop)) / gravity)


@lean_kernel
def _serve(state: Court) -> None:
    state.bodies[BALL, X], state.bodies[BALL, Y] = 0.0, SERVE_HEIGHT
    state.bodies[BALL, VX] = uniform(state, -20.0, 20.0)
    state.bodies[BALL, VY] = uniform(state, 10.0, 25.0)
    state.hanging, state.flown, state.rally = HANG_STEPS, 0, 0
    state.has_hit[0] = state.has_hit[1] = False


@lean_kernel
def _shoot(state: Court, seat: int) -> None:
    """Replace the serve with a random shot from above a seat.

    Players that only meet their own past settle on a few kinds of shot, and miss all others.
    """
    angle, speed = uniform(state, 0.2, 2.0), uniform(state, 16.0, FASTEST_BALL)
    state.bodies[BALL, X], state.bodies[BALL, Y] = state.bodies[seat, X], uniform(state, 3.6, 7.0)
    state.bodies[BALL, VX] = -side_of(seat) * speed * math.cos(angle)
    state.bodies[BALL, VY] = speed * math.sin(angle)
    state.hanging = 0


@lean_kernel
def _place_decoy(state: Court) -> None:
    """Let both seats see a made-up rival for this rally.

    A player that only meets its own past comes to time its moves by its rival's, and then fails
    against a stranger.
    """
    state.has_decoy = True
    state.seen[DECOY, X] = uniform(state, 2.0, 22.0) / 10
    state.seen[DECOY, Y] = max(uniform(state, 0.0, 4.5), GROUND) / 10
    state.seen[DECOY, VX] = RUN * (below(state, 3) - 1) / 10
    state.seen[DECOY, VY] = uniform(state, -JUMP, JUMP) / 10


@lean_kernel
def _renew_sight(state: Court) -> None:
    for body in range(3):
        for part in range(4):
            state.seen[body, part] = state.bodies[body, part] / 10.0


@lean_kernel
def _show(state: Court, body: int, mirror: float, inputs: np.ndarray, first: int) -> None:
    inputs[first + X] = state.seen[body, X] * mirror
    inputs[first + Y] = state.seen[body, Y]
    inputs[first + VX] = state.seen[body, VX] * mirror
    inputs[first + VY] = state.seen[body, VY]


@lean_kernel
def _move_player(state: Court, rules: CourtRules, seat: int, actions: np.ndarray) -> None:
    bodies, side = state.bodies, side_of(seat)
    vx = RUN * side * (int(actions[seat, BACK] > 0) - int(actions[seat, FORWARD] > 0))
    vy = bodies[seat, VY] - rules.fall
    if bodies[seat, Y] <= GROUND + CLEARANCE:
        vy = JUMP if actions[seat, UP] > 0 else 0.0
    distance, y = (bodies[seat, X] + vx * TICK) * side, bodies[seat, Y] + vy * TICK
    if y <= GROUND:
        y, vy = GROUND, 0.0
    nearest, furthest = NET_RADIUS + PLAYER_RADIUS, WALL - PLAYER_RADIUS
    if not nearest < distance < furthest:
        distance, vx = min(max(distance, nearest), furthest), 0.0
    bodies[seat, X], bodies[seat, Y] = distance * side, y
    bodies[seat, VX], bodies[seat, VY] = vx, vy
    state.distances[seat] += distance
    state.airborne[seat] += y > GROUND


@lean_kernel
def _move_ball(state: Court, rules: CourtRules) -> None:
    bodies = state.bodies
    state.trail[state.flown % TRAIL, X] = bodies[BALL, X]
    state.trail[state.flown % TRAIL, Y] = bodies[BALL, Y]
    state.flown += 1
    vx, vy = bodies[BALL, VX], bodies[BALL, VY] - rules.fall
    if vx * vx + vy * vy > FASTEST_BALL * FASTEST_BALL:
        speed = math.sqrt(vx * vx + vy * vy)
        vx, vy = vx / speed * FASTEST_BALL, vy / speed * FASTEST_BALL
    bodies[BALL, VX], bodies[BALL, VY] = vx, vy
    bodies[BALL, X] += vx * TICK
    bodies[BALL, Y] += vy * TICK


@lean_kernel
def _bounce(state: Court, x: float, y: float, vx: float, vy: float, reach: float) -> bool:
    """Bounce the ball off a disc at (x, y), if it is within reach. Return whether it was."""
    bodies = state.bodies
    squared = _squared_distance(state, x, y)
    if not 0 < squared < reach * reach:
        return False
    distance = math.sqrt(squared)
    across, up = (bodies[BALL, X] - x) / distance, (bodies[BALL, Y] - y) / distance
    while _squared_distance(state, x, y) < reach * reach:
        bodies[BALL, X] += across * HOP
        bodies[BALL, Y] += up * HOP
    relative_vx, relative_vy = bodies[BALL, VX] - vx, bodies[BALL, VY] - vy
    kick = 2.0 * (relative_vx * across + relative_vy * up)
    bodies[BALL, VX] = relative_vx - across * kick + vx
    bodies[BALL, VY] = relative_vy - up * kick + vy
    return True


@lean_kernel
def _squared_distance(state: Court, x: float, y: float) -> float:
    across, up = state.bodies[BALL, X] - x, state.bodies[BALL, Y] - y
    return float(across * across + up * up)


@lean_kernel
def _meet_walls(state: Court) -> None:
    bodies = state.bodies
    if abs(bodies[BALL, X]) >= WALL - BALL_RADIUS:
        bodies[BALL, VX] = -bodies[BALL, VX]
        bodies[BALL, X] = math.copysign(WALL - BALL_RADIUS - CLEARANCE, bodies[BALL, X])
    if bodies[BALL, Y] >= CEILING - BALL_RADIUS:
        bodies[BALL, VY] = -bodies[BALL, VY]
        bodies[BALL, Y] = CEILING - BALL_RADIUS - CLEARANCE


@lean_kernel
def _meet_net(state: Court, rules: CourtRules, was_at: float) -> None:
    """Turn the ball round if it has just reached a side of the net. `was_at` is its last x."""
    bodies, reach, side = state.bodies, NET_RADIUS + BALL_RADIUS, math.copysign(1.0, was_at)
    if bodies[BALL, Y] <= rules.net and bodies[BALL, X] * side <= reach < was_at * side:
        bodies[BALL, VX] = -bodies[BALL, VX]
        bodies[BALL, X] = side * (reach + CLEARANCE)


@lean_kernel
def _count_return(state: Court, rules: CourtRules) -> None:
    other = 0 if state.bodies[BALL, X] > 0 else 1  # the seat on whose side the ball is not
    if state.has_hit[other]:
        state.has_hit[other] = False
        state.returns[other] += 1
        state.rally += 1
        depth = abs(state.bodies[BALL, VX]) * seconds_to_fall(state, rules)
        state.merits[other] += SHORTEST_RETURN + min(depth / WALL, 1.0)


@lean_kernel
def _award_point(state: Court, seat: int) -> float:
    state.points[seat] += 1
    if state.seed >= PRACTICE:
        state.ending = RALLY_OVER
    elif state.points[seat] == LIVES:
        state.ending = GAME_OVER
    else:
        _serve(state)
    return -side_of(seat)

"""The coach is Volley's scripted player. It runs to where the ball will come down, and jumps."""

from neatlab.core.compiled import lean_kernel
from neatlab.tasks.games.volley.rules import (
    BALL,
    BALL_RADIUS,
    RUN,
    TICK,
    VX,
    WALL,
    Court,
    CourtRules,
    X,
    seconds_to_fall,
    side_of,
)

HOME = 11.0  # where it waits, as a distance from the net
BEHIND = 0.7  # it stands so far behind the ball, to send it forward
JUMP_AHEAD = 0.07  # seconds before the ball comes down to the hitting height


@lean_kernel
def coach(state: Court, rules: CourtRules, seat: int) -> tuple[bool, bool, bool]:
    """Return the coach's switches for a seat: towards the net, away from it, and jump."""
    bodies, side, seconds = state.bodies, side_of(seat), seconds_to_fall(state, rules)
    landing = (bodies[BALL, X] + bodies[BALL, VX] * seconds) * side
    landing = min(landing, 2 * (WALL - BALL_RADIUS) - landing)  # it may bounce off the wall first
    ahead = (landing + BEHIND if landing > 0 else HOME) - bodies[seat, X] * side
    half_a_step = RUN * TICK / 2
    jumps = landing > 0 and seconds < JUMP_AHEAD and not state.hanging
    return ahead < -half_a_step, ahead > half_a_step, jumps

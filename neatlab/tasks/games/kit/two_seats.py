"""These templates make a game for two look like a game for one, whose world holds an opponent.

So the loops of `rollout`, and all that builds on them, serve both kinds. As there, `kernels`
compiles a copy for each game, in which the names below stand for that game's functions.
"""

from typing import Any

import numpy as np

from neatlab.core.compiled import lean_kernel
from neatlab.network.bundle import find_largest, forward_bundle, load_lane
from neatlab.tasks.games.kit.randomness import below, uniform
from neatlab.tasks.games.kit.rollout import Scratch
from neatlab.tasks.games.kit.state import State
from neatlab.tasks.seats import SEAT_BIT

start: Any = None
observe_seat: Any = None
step_both: Any = None
coach: Any = None
fitness_of_seat: Any = None
measure_seat: Any = None
read_action: Any = None
put_action: Any = None  # put_choice or put_amounts
OUTPUTS = 0


class Seating(State):
    """The kit adds these fields to the state of a game for two. `score` is that of `own_seat`."""

    own_seat: int  # the seat whose episode this is
    has_rival: bool  # a network or a person has the other seat, and not the coach
    seat_actions: np.ndarray  # each seat's latest action


def begin(state: Seating, rules: Any, seed: int) -> None:
    """Seed a zeroed state, and start a game in it. The rules get the same seed from either seat."""
    state.own_seat = seed // SEAT_BIT % 2
    state.seed = seed & ~SEAT_BIT
    state.random = np.uint64(state.seed)
    start(state, rules)


def observe(state: Seating, rules: Any, inputs: np.ndarray) -> None:
    observe_seat(state, rules, state.own_seat, inputs)


def step(state: Seating, rules: Any, action: Any) -> float:
    """Act for the own seat, and return what it won. A rival's action must be in the state."""
    put_action(state, state.own_seat, action)
    if not state.has_rival:
        ask_coach(state, rules, 1 - state.own_seat)
    won = float(step_both(state, rules, state.seat_actions[:]))
    return 0.0 - won if state.own_seat else won


def fitness(state: Seating, rules: Any) -> float:
    return float(fitness_of_seat(state, rules, state.own_seat))


def measure(state: Seating, rules: Any, behaviour: np.ndarray) -> None:
    measure_seat(state, rules, state.own_seat, behaviour)


def ask_coach(state: Seating, rules: Any, seat: int) -> None:
    """Put the coach's action for a seat in the state."""
    put_action(state, seat, coach(state, rules, seat))


def choose_at_random(state: Seating, rules: Any, seat: int) -> None:
    state.seat_actions[seat] = below(state, OUTPUTS)


def push_at_random(state: Seating, rules: Any, seat: int) -> None:
    for output in range(OUTPUTS):
        state.seat_actions[seat, output] = uniform(state, -1.0, 1.0)


def seat_rival(scratch: Scratch, lane: int) -> None:
    """Make the rival ready for the game that begins in a lane."""
    if scratch.rival.is_network:
        load_lane(scratch.rival.bundle, lane, scratch.rival.compiled, 0)


def move_rivals(scratch: Scratch, states: np.ndarray, rules: Any, lanes: np.ndarray) -> None:
    """Put the rival network's action in the state of each of these lanes."""
    if not scratch.rival.is_network:
        return
    bundle = scratch.rival.bundle
    for lane in lanes:
        state = states[lane]
        state.own_seat = 1 - state.own_seat
        observe(state, rules, bundle.observations[:, lane])
        state.own_seat = 1 - state.own_seat
    forward_bundle(bundle, lanes)
    find_largest(bundle, len(scratch.amounts), scratch.choices)
    for lane in lanes:
        state = states[lane]
        action = read_action(bundle, lane, scratch.choices, scratch.amounts)
        put_action(state, 1 - state.own_seat, action)
        state.has_rival = True


@lean_kernel
def put_choice(state: Seating, seat: int, action: int) -> None:
    state.seat_actions[seat] = action


@lean_kernel
def put_amounts(state: Seating, seat: int, action: Any) -> None:
    for output in range(state.seat_actions.shape[1]):
        state.seat_actions[seat, output] = action[output]


@lean_kernel
def score_as_fitness(state: Seating, rules: Any, seat: int) -> float:
    return state.score


@lean_kernel
def measure_nothing(state: Seating, rules: Any, seat: int, behaviour: np.ndarray) -> None:
    pass

"""This module holds the kernels that play episodes, written once for all games.

They are templates. `kernels` compiles a copy for each game, in which the names below stand for
that game's functions. Passing those as arguments would keep the kernels out of numba's cache.
"""

from typing import Any, NamedTuple

import numpy as np

from neatlab.core.compiled import lean_kernel
from neatlab.network.activations import level
from neatlab.network.bundle import Bundle, find_largest, fits, forward_bundle, load_lane, new_bundle
from neatlab.network.compilation import CompiledNetworks
from neatlab.network.lanes import LANES
from neatlab.tasks import observed
from neatlab.tasks.games.kit.state import PLAYING, State
from neatlab.tasks.task import BEATS, STOP

start: Any = None
observe: Any = None
step: Any = None
fitness: Any = None
measure: Any = None
read_action: Any = None  # read_choice or read_amounts
seat_rival: Any = None  # these two do nothing in a game for one; see `two_seats`
move_rivals: Any = None


class Rival(NamedTuple):
    """The opponent in a game for two, who plays in every lane: one network, or else the coach."""

    is_network: bool
    compiled: CompiledNetworks
    bundle: Bundle


class Scratch(NamedTuple):
    """These are the work arrays for episodes that are played side by side, one per SIMD lane."""

    states: np.ndarray  # a game state for each lane, and then one of zeros
    episode_in: np.ndarray  # the index of the episode in each lane
    lanes: np.ndarray  # the lanes' numbers, with the busy lanes first
    choices: np.ndarray  # (1, LANES): each lane's largest output
    amounts: np.ndarray  # one lane's outputs, each in -1..1
    sampled_every: int
    rival: Any  # a Rival, or None in a game for one


class EpisodeArrays(NamedTuple):
    """These arrays have a row per episode: its RESULT, its inputs' SUMS, and its behaviour."""

    results: np.ndarray
    observed: np.ndarray
    behaviours: np.ndarray


def play(
    compiled: CompiledNetworks,
    episodes: np.ndarray,
    rules: Any,
    scratch: Scratch,
    arrays: EpisodeArrays,
    heartbeat: np.ndarray,
) -> None:
    """Play every episode. Consecutive ones whose networks share a topology run side by side."""
    first: Any = np.int64(0)  # a literal 0 would compile the callees twice
    while first < len(episodes):
        bundle = new_bundle(compiled, episodes[first].network)
        end = _end_of_fitting(bundle, compiled, episodes, first)
        play_bundle(bundle, compiled, episodes, first, end, rules, scratch, arrays, heartbeat)
        first = end


def play_bundle(
    bundle: Bundle,
    compiled: CompiledNetworks,
    episodes: np.ndarray,
    waiting: int,
    end: int,
    rules: Any,
    scratch: Scratch,
    arrays: EpisodeArrays,
    heartbeat: np.ndarray,
) -> None:
    """Play episodes[waiting:end] side by side. When one ends, the next takes over its SIMD lane."""
    states, episode_in, lanes = scratch.states, scratch.episode_in, scratch.lanes
    choices, amounts = scratch.choices, scratch.amounts
    busy = 0
    while (busy or waiting < end) and not heartbeat[STOP]:
        while busy < LANES and waiting < end:
            lane = lanes[busy]
            episode_in[lane] = waiting
            load_lane(bundle, lane, compiled, episodes[waiting].network)
            states[lane] = states[LANES]
            begin(states[lane], rules, episodes[waiting].seed)
            seat_rival(scratch, lane)
            busy += 1
            waiting += 1
        for lane in lanes[:busy]:
            inputs = bundle.observations[:, lane]
            observe(states[lane], rules, inputs)
            if states[lane].steps & (scratch.sampled_every - 1) == 0:
                observed.observe(inputs, arrays.observed[episode_in[lane]])
        move_rivals(scratch, states, rules, lanes[:busy])
        forward_bundle(bundle, lanes[:busy])
        find_largest(bundle, len(amounts), choices)
        for place in range(busy - 1, -1, -1):
            lane = lanes[place]
            state, episode = states[lane], episode_in[lane]
            act(state, rules, read_action(bundle, lane, choices, amounts))
            if state.ending != PLAYING or state.steps >= episodes[episode].limit:
                result = arrays.results[episode]
                result.fitness = fitness(state, rules)
                result.score, result.steps = state.score, state.steps
                measure(state, rules, arrays.behaviours[episode])
                heartbeat[BEATS] += 1
                busy -= 1
                lanes[place] = lanes[busy]
                lanes[busy] = lane


def play_until(
    bundle: Bundle, states: np.ndarray, rules: Any, scratch: Scratch, until: int
) -> None:
    """Play `states[0]` with the bundle's first network, until it ends or reaches step `until`."""
    state, choices, amounts = states[0], scratch.choices, scratch.amounts
    if state.steps == 0:
        seat_rival(scratch, 0)
    while state.ending == PLAYING and state.steps < until:
        observe(state, rules, bundle.observations[:, 0])
        move_rivals(scratch, states, rules, scratch.lanes[:1])
        forward_bundle(bundle, scratch.lanes[:1])
        find_largest(bundle, len(amounts), choices)
        act(state, rules, read_action(bundle, 0, choices, amounts))


def begin(state: State, rules: Any, seed: int) -> None:
    """Seed a zeroed state, and start an episode in it."""
    state.seed = seed
    state.random = np.uint64(seed)
    start(state, rules)


def act(state: State, rules: Any, action: Any) -> float:
    reward = step(state, rules, action)
    state.score += reward
    state.steps += 1
    return reward


def act_and_observe(state: State, rules: Any, action: Any, inputs: np.ndarray) -> float:
    """Act, observe and return the reward, in one call: calls from Python cost more than either."""
    reward = act(state, rules, action)
    observe(state, rules, inputs)
    return reward


@lean_kernel
def read_choice(bundle: Bundle, lane: int, choices: np.ndarray, amounts: np.ndarray) -> int:
    return int(choices[0, lane])


@lean_kernel
def read_amounts(bundle: Bundle, lane: int, choices: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    outputs = bundle.values[len(bundle.scaling) + 1 :, lane]
    for index in range(len(amounts)):
        amounts[index] = 2.0 * level(bundle.activations[index], outputs[index]) - 1.0
    return amounts


@lean_kernel
def score_as_fitness(state: State, rules: Any) -> float:
    return state.score


@lean_kernel
def measure_nothing(state: State, rules: Any, behaviour: np.ndarray) -> None:
    pass


@lean_kernel
def seat_nobody(scratch: Scratch, lane: int) -> None:
    pass


@lean_kernel
def move_nobody(scratch: Scratch, states: np.ndarray, rules: Any, lanes: np.ndarray) -> None:
    pass


@lean_kernel
def _end_of_fitting(
    bundle: Bundle, compiled: CompiledNetworks, episodes: np.ndarray, first: int
) -> int:
    for index in range(first + 1, len(episodes)):
        network = episodes[index].network
        if network != episodes[index - 1].network and not fits(bundle, compiled, network):
            return index
    return len(episodes)

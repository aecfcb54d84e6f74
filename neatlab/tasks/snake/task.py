"""Snake as a task: the game and the network in one kernel."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from neatlab.compiled import kernel, lean_kernel
from neatlab.network.forward import cleared_values, forward
from neatlab.network.graphs import span
from neatlab.network.network import Network
from neatlab.network.plans import Plans
from neatlab.tasks.gym_spaces import described
from neatlab.tasks.observed import SUMS, observe
from neatlab.tasks.snake.colours import RAY_COLOURS
from neatlab.tasks.snake.env import SnakeEnv
from neatlab.tasks.snake.game import PLAYING, RAY_COUNT, RAYS, Rules, look, move, new_game, start
from neatlab.tasks.snake.settings import SnakeSettings
from neatlab.tasks.task import (
    BEATS,
    MAX_STEPS,
    RESULT,
    STOP,
    Canvas,
    Played,
    Scene,
    Spec,
    Task,
    Venue,
)

INPUTS = 2 * RAY_COUNT
OBSERVED_EVERY = 16  # moves; a sample is enough for scaling, and costs no speed

_rules_of = lru_cache(maxsize=4)(Rules.of)


class Weights(NamedTuple):
    fruit: float
    move: float
    turn: float
    haste: float


@kernel
def _play(
    plans: Plans, episodes: np.ndarray, rules: Rules, weights: Weights, pulse: np.ndarray
) -> Played:
    results, game, inputs = np.zeros(len(episodes), RESULT), new_game(rules.side), np.zeros(INPUTS)
    state, observed = game.state[0], np.zeros((len(episodes), INPUTS), SUMS)
    for index, episode in enumerate(episodes):
        units = span(plans.units, plans.unit_start, episode.network)
        links = span(plans.links, plans.link_start, episode.network)
        values = cleared_values(INPUTS, len(units))
        outputs = values[INPUTS + 1 : INPUTS + 1 + rules.actions]
        start(game, rules, episode.seed)
        while state.ending == PLAYING and state.moves < episode.limit and not pulse[STOP]:
            look(game, rules, inputs)
            if state.moves % OBSERVED_EVERY == 0:
                observe(inputs, observed[index])
            forward(units, links, plans.scaling, inputs, values)
            move(game, rules, _first_largest(outputs))
        result = results[index]
        result.fitness, result.score = _fitness(state, weights), state.fruit
        result.steps = state.moves
    pulse[BEATS] += 1
    return Played(results, observed)


@lean_kernel
def _first_largest(outputs: np.ndarray) -> int:
    best, largest = 0, outputs[0]
    for index in range(1, len(outputs)):
        if outputs[index] > largest:
            best, largest = index, outputs[index]
    return best


@lean_kernel
def _fitness(state: np.record, weights: Weights) -> float:
    return (
        weights.fruit * state.fruit
        + weights.move * state.moves
        + weights.turn * (state.turned_left + state.turned_right)
        + weights.haste * state.haste
    )


class Snake(Task[SnakeSettings]):
    name = "snake"
    section = SnakeSettings
    venue = Venue.THREADS

    def describe(self) -> Spec:
        environment = SnakeEnv(**vars(self.rules))
        return Spec(
            title=self.title,
            inputs=[f"{ray}: {thing}" for ray in RAYS for thing in ("fruit", "obstacle")],
            outputs=list(RAYS if self.rules.movement == "eight" else RAYS[1::2]),
            observation_space=described(environment.observation_space),
            action_space=described(environment.action_space),
            unit="fruit",
            threshold=None,
            step_limit=MAX_STEPS,
        )

    def play(self, plans: Plans, episodes: np.ndarray, pulse: np.ndarray) -> Played:
        rules = self.rules
        weights = Weights(
            rules.fruit_weight, rules.move_weight, rules.turn_weight, rules.haste_weight
        )
        return _play(plans, episodes, _rules_of(rules), weights, pulse)

    def scene(self) -> Scene:
        return SnakeScene(SnakeEnv("rgb_array", **vars(self.rules)))


class SnakeScene(Scene):
    legend = RAY_COLOURS

    def __init__(self, environment: SnakeEnv) -> None:
        self._environment = environment

    def begin(self, network: Network, seed: int) -> None:
        self.mind, self.ending = network.mind(), None
        self.mind.think(self._environment.reset(seed=seed)[0])

    def advance(self) -> float:
        observation, reward, is_over, _, info = self._environment.step(
            int(self.mind.outputs.argmax())
        )
        self.ending = info["ending"]
        if not is_over:
            self.mind.think(observation)
        return reward

    def draw(self, canvas: Canvas) -> np.ndarray:
        self._environment.canvas = canvas
        return self._environment.render()

    def gauges(self) -> dict[str, str]:
        info = self._environment.info()
        return {name.title(): f"{info[name]:,}" for name in ("fruit", "moves", "energy")}

"""Snake as a task: the game and the network in one kernel."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from neatlab.compiled import kernel, lean_kernel
from neatlab.network.compilation import CompiledNetworks
from neatlab.network.forward import cleared_values, forward
from neatlab.network.graphs import span
from neatlab.network.network import Network
from neatlab.tasks.gym.space_descriptions import described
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
    Backend,
    Canvas,
    Rollouts,
    Scene,
    Spec,
    Task,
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
    compiled: CompiledNetworks,
    episodes: np.ndarray,
    rules: Rules,
    weights: Weights,
    heartbeat: np.ndarray,
) -> Rollouts:
    results = np.zeros(len(episodes), RESULT)
    game = new_game(rules.side)
    inputs = np.zeros(INPUTS)
    state = game.state[0]
    observed = np.zeros((len(episodes), INPUTS), SUMS)
    for index, episode in enumerate(episodes):
        units = span(compiled.units, compiled.unit_start, episode.network)
        links = span(compiled.links, compiled.link_start, episode.network)
        values = cleared_values(INPUTS, len(units))
        outputs = values[INPUTS + 1 : INPUTS + 1 + rules.actions]
        start(game, rules, episode.seed)
        while state.ending == PLAYING and state.moves < episode.limit and not heartbeat[STOP]:
            look(game, rules, inputs)
            if state.moves % OBSERVED_EVERY == 0:
                observe(inputs, observed[index])
            forward(units, links, compiled.scaling, inputs, values)
            move(game, rules, _first_largest(outputs))
        result = results[index]
        result.fitness = _fitness(state, weights)
        result.score = state.fruit
        result.steps = state.moves
    heartbeat[BEATS] += 1
    return Rollouts(results, observed)


@lean_kernel
def _first_largest(outputs: np.ndarray) -> int:
    best = 0
    largest = outputs[0]
    for index in range(1, len(outputs)):
        if outputs[index] > largest:
            best = index
            largest = outputs[index]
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
    backend = Backend.THREADS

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

    def play(
        self, compiled: CompiledNetworks, episodes: np.ndarray, heartbeat: np.ndarray
    ) -> Rollouts:
        rules = self.rules
        weights = Weights(
            rules.fruit_weight, rules.move_weight, rules.turn_weight, rules.haste_weight
        )
        return _play(compiled, episodes, _rules_of(rules), weights, heartbeat)

    def scene(self) -> Scene:
        return SnakeScene(SnakeEnv("rgb_array", **vars(self.rules)))


class SnakeScene(Scene):
    legend = RAY_COLOURS

    def __init__(self, environment: SnakeEnv) -> None:
        self._environment = environment

    def begin(self, network: Network, seed: int) -> None:
        self.controller = network.controller()
        self.ending = None
        self.controller.step(self._environment.reset(seed=seed)[0])

    def advance(self) -> float:
        observation, reward, is_over, _, info = self._environment.step(
            int(self.controller.outputs.argmax())
        )
        self.ending = info["ending"]
        if not is_over:
            self.controller.step(observation)
        return reward

    def draw(self, canvas: Canvas) -> np.ndarray:
        self._environment.canvas = canvas
        return self._environment.render()

    def gauges(self) -> dict[str, str]:
        info = self._environment.info()
        return {name.title(): f"{info[name]:,}" for name in ("fruit", "moves", "energy")}

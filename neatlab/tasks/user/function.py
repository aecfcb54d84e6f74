"""This module makes a task of a user's fitness function. An episode is one seeded call of it."""

import math
from functools import partial
from types import MappingProxyType

import numpy as np

from neatlab.core.errors import Cancelled, EndlessEpisode
from neatlab.network.compilation import CompiledNetworks
from neatlab.network.forward import Controller
from neatlab.network.network import Network
from neatlab.settings.declaration import Effect, Section, setting
from neatlab.tasks import probes
from neatlab.tasks.global_random import PrivateRandomState, globals_were_used, seed_globals
from neatlab.tasks.observed import SUMS
from neatlab.tasks.scenes import Canvas, Scene
from neatlab.tasks.task import (
    MAX_STEPS,
    RESULT,
    Backend,
    Rollouts,
    Spec,
    Task,
    episodes_of,
    new_heartbeat,
)
from neatlab.tasks.user.calling import NetworkFunction
from neatlab.tasks.user.code import missing
from neatlab.tasks.user.fitness_result import FitnessResult
from neatlab.tasks.user.marking import FitnessFunction
from neatlab.tasks.user.watchdog import Watchdog

MOST_REPLAYED_CALLS = 10_000


# fmt: off
class FunctionSettings(Section, name="function", title="Function"):
    id: str = setting(
        "fitness", "Name", "The name of the fitness function.", effect=Effect.NEW_RUN, common=True)
    call_limit: int = setting(
        MAX_STEPS, "Call limit",
        "A network that is called more often than this for one score is never beaten. The run "
        "keeps it, and ends. 0 sets no limit.", 0, 10**12, effect=Effect.RULES)
# fmt: on


class FunctionTask(Task[FunctionSettings]):
    """This task scores networks with a user's function. Each call of a network counts as a step."""

    name = "function"
    section = FunctionSettings
    backend = Backend.PROCESSES
    can_cut_episodes = False
    how_to_measure = (
        'Give neatlab.task measures=["x", "y"], and return (fitness, (x, y)) for a network.'
    )
    general = MappingProxyType(  # a function gets outputs of 0..1, and gives its own inputs
        {"network.output_activation": "sigmoid", "episodes.scale_inputs": "none"}
    )

    @property
    def function(self) -> FitnessFunction:
        functions = self.code.definitions.functions if self.code else {}
        if self.settings.id not in functions:
            raise missing(f'the fitness function "{self.settings.id}"')
        function = functions[self.settings.id]
        if function.together != self.plays_together:
            raise missing(f'"{self.settings.id}" marked with together={self.plays_together}')
        return function

    def describe(self) -> Spec:
        function = self.function
        return Spec.of_function(
            function.inputs,
            function.outputs,
            title=self.title,
            unit="points",
            threshold=function.threshold,
            step_limit=MOST_REPLAYED_CALLS + 1,
            measures=function.measures,
        )

    def check(self, heartbeat: np.ndarray) -> Spec:
        """Test the function on fixed networks. It is exact if it repeats and uses no randomness."""
        spec = self.describe()
        first = self.play_probes(range(probes.COUNT), heartbeat)
        second = first and self.play_probes(range(probes.COUNT), heartbeat)
        if first is None or second is None:
            return spec
        digest = _digest(first)
        repeats = digest == _digest(second)
        is_exact = repeats and not first.used_rng
        spec = spec.with_changes(objectives=list(first.objectives[0]))
        return spec.with_changes(repeats=repeats, is_exact=is_exact, probe_digest=digest)

    def play_probes(
        self, which: range, heartbeat: np.ndarray, seed: int = probes.SEEDS[0]
    ) -> Rollouts | None:
        """Score the fixed test networks. Return None on a failure, which the run will report."""
        networks = probes.networks(len(self.function.inputs), len(self.function.outputs))
        episodes = episodes_of(np.array(which), np.array([seed]), MAX_STEPS)
        try:
            return self.play(networks, episodes, heartbeat)
        except Cancelled:
            raise
        except (Exception, SystemExit):
            return None

    def play(
        self, compiled: CompiledNetworks, episodes: np.ndarray, heartbeat: np.ndarray
    ) -> Rollouts:
        watchdog = Watchdog(heartbeat, self.settings.call_limit, self.seconds_allowed)
        outputs = len(self.function.outputs)
        used_rng = False
        results = np.zeros(len(episodes), RESULT)
        observed = np.zeros((len(episodes), len(compiled.scaling)), SUMS)
        behaviours = np.zeros((len(episodes), len(self.function.measures)))
        objectives: list[dict[str, float]] = [{}] * len(episodes)
        with PrivateRandomState():
            for sharing in self._calls(episodes):
                members = episodes["network"][sharing]
                seed = int(episodes["seed"][sharing[0]])
                networks = [
                    NetworkFunction(Controller(compiled, n, outputs), watchdog.on_call)
                    for n in members
                ]
                try:
                    returned = watchdog.call(partial(self.score, networks, seed), networks, seed)
                except EndlessEpisode as endless:
                    endless.network = int(members[endless.network])
                    raise
                used_rng = used_rng or globals_were_used(seed)
                for episode, result, network in zip(sharing, returned, networks, strict=True):
                    results[episode] = result.fitness, result.fitness, network.calls
                    behaviours[episode] = result.behaviour
                    objectives[episode] = result.objectives
                    observed[episode] = network.observed
        return Rollouts(results, observed, used_rng, behaviours, objectives=objectives)

    def score(self, networks: list[NetworkFunction], seed: int) -> list[FitnessResult]:
        """Seed the global generators, call the fitness function once, and return its results."""
        (network,) = networks
        function = self.function
        seed_globals(seed)
        return [FitnessResult.of(function(network), function.measures)]

    def scene(self) -> Scene:
        return FunctionScene(self)

    def _calls(self, episodes: np.ndarray) -> list[list[int]]:
        """Group the episodes' indices by the call of the fitness function that plays them."""
        if not self.plays_together:
            return [[place] for place in range(len(episodes))]
        seeds = episodes["seed"]
        return [np.flatnonzero(seeds == seed).tolist() for seed in np.unique(seeds)]


def _digest(played: Rollouts) -> str:
    objectives = [value for each in played.objectives for value in each.values()]
    return probes.digest(played.results, played.observed, *objectives)


class FunctionScene(Scene):
    """This scene steps through a fitness function's calls of a network. It has no picture."""

    frames_per_second = 5

    def __init__(self, task: FunctionTask) -> None:
        self._task = task

    def begin(self, network: Network, seed: int) -> None:
        watchdog = Watchdog(new_heartbeat(), self._task.settings.call_limit, math.inf)

        def note(called: NetworkFunction) -> None:
            if len(self._calls) < MOST_REPLAYED_CALLS:
                self._calls.append(called.controller.values.copy())
            watchdog.on_call(called)

        self._calls: list[np.ndarray] = []
        alone = [NetworkFunction(network.controller(), note)]
        try:
            (result,) = watchdog.call(partial(self._task.score, alone, seed), alone, seed)
            self._score = result.fitness
            self._ending = "returned"
        except EndlessEpisode:
            self._score = math.nan
            self._ending = "never beaten"
        self.controller = network.controller()
        self._call = -1
        self.advance()
        self.ending = None

    def advance(self) -> float:
        self._call += 1
        if self._call < len(self._calls):
            self.controller.values[:] = self._calls[self._call]
            return 0.0
        self.ending = self._ending
        return self._score

    def draw(self, canvas: Canvas) -> None:
        return None

    def gauges(self) -> dict[str, str]:
        return {"Call": f"{min(self._call + 1, len(self._calls)):,}", "Score": f"{self._score:.4g}"}

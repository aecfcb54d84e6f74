"""A user's fitness function as a task. An episode is one call, under one global seed."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout

import numpy as np
from numpy.typing import ArrayLike

from neatlab.errors import Cancelled, TaskError
from neatlab.network.forward import Mind
from neatlab.network.network import Network
from neatlab.network.plans import Plans
from neatlab.settings.declaration import Effect, Section, setting
from neatlab.tasks.environment import as_number, seed_globals
from neatlab.tasks.observed import SUMS, observe
from neatlab.tasks.task import BEATS, RESULT, STOP, Canvas, Played, Scene, Spec, Task, Venue
from neatlab.tasks.user_code import function_named

MOST_REPLAYED_CALLS = 10_000


class FunctionSettings(Section, name="function", title="Function"):
    id: str = setting(
        "fitness", "Name", "The name of the fitness function.", effect=Effect.NEW_RUN, common=True
    )


class Brain:
    """A network as a function from inputs to outputs. Recurrent ones remember until `reset`."""

    def __init__(self, mind: Mind, on_call: Callable[[Mind], None] = lambda mind: None) -> None:
        self._mind, self._on_call = mind, on_call
        self.calls, self.observed = 0, np.zeros(mind.inputs, SUMS)

    def __call__(self, inputs: ArrayLike) -> np.ndarray:
        observation = np.array(inputs, np.float64).ravel()
        self._mind.think(observation)
        observe(observation, self.observed)
        self.calls += 1
        self._on_call(self._mind)
        return self._mind.outputs.copy()

    def reset(self) -> None:
        self._mind.forget()


class FunctionTask(Task[FunctionSettings]):
    """A step is one call of the network."""

    name = "function"
    section = FunctionSettings
    venue = Venue.PROCESSES

    @property
    def title(self) -> str:
        return self.rules.id

    def describe(self) -> Spec:
        fitness = function_named(self.rules.id)
        return Spec(
            title=self.title,
            inputs=list(fitness.inputs),
            outputs=list(fitness.outputs),
            observation_space={"kind": "values", "shape": [len(fitness.inputs)]},
            action_space={"kind": "values", "shape": [len(fitness.outputs)]},
            unit="points",
            threshold=fitness.threshold,
            step_limit=MOST_REPLAYED_CALLS + 1,
        )

    def play(self, plans: Plans, episodes: np.ndarray, pulse: np.ndarray) -> Played:
        def beat(_: object) -> None:
            pulse[BEATS] += 1
            if pulse[STOP]:
                raise Cancelled

        outputs, results = (
            len(function_named(self.rules.id).outputs),
            np.zeros(len(episodes), RESULT),
        )
        observed = np.zeros((len(episodes), len(plans.scaling)), SUMS)
        for seed in np.unique(episodes["seed"]).tolist():
            sharing = np.flatnonzero(episodes["seed"] == seed)
            brains = [Brain(Mind(plans, n, outputs), beat) for n in episodes["network"][sharing]]
            scores = self.scores(brains, seed)
            results[sharing] = [
                (s, s, brain.calls) for s, brain in zip(scores, brains, strict=True)
            ]
            observed[sharing] = [brain.observed for brain in brains]
            beat(None)
        return Played(results, observed)

    def scores(self, brains: list[Brain], seed: int) -> list[float]:
        fitness, scores = function_named(self.rules.id), []
        for brain in brains:
            seed_globals(seed)
            scores.append(_checked(fitness(brain)))
        return scores

    def scene(self) -> Scene:
        return FunctionScene(self)


class PopulationTask(FunctionTask):
    """Its function scores many networks in one call."""

    name = "population"
    venue = Venue.CALLER

    def scores(self, brains: list[Brain], seed: int) -> list[float]:
        seed_globals(seed)
        with redirect_stdout(sys.stderr):
            scores = function_named(self.rules.id)(brains)
        if not isinstance(scores, list | tuple | np.ndarray) or len(scores) != len(brains):
            raise TaskError(
                f"{self.rules.id} must return a list with one fitness for each of the "
                f"{len(brains)} networks, but returned {scores!r:.60}."
            )
        return [_checked(score) for score in scores]


class FunctionScene(Scene):
    """No picture: it steps through the network's calls, and then gives the score."""

    frames_per_second = 5

    def __init__(self, task: FunctionTask) -> None:
        self._task = task

    def begin(self, network: Network, seed: int) -> None:
        def note(mind: Mind) -> None:
            if len(self._calls) < MOST_REPLAYED_CALLS:
                self._calls.append(mind.values.copy())

        self._calls: list[np.ndarray] = []
        (self._score,) = self._task.scores([Brain(network.mind(), note)], seed)
        self.mind, self.ending, self._call = network.mind(), None, -1
        self.advance()
        self.ending = None

    def advance(self) -> float:
        self._call += 1
        if self._call < len(self._calls):
            self.mind.values[:] = self._calls[self._call]
            return 0.0
        self.ending = "returned"
        return self._score

    def draw(self, canvas: Canvas) -> None:
        return None

    def gauges(self) -> dict[str, str]:
        return {"Call": f"{min(self._call + 1, len(self._calls)):,}", "Score": f"{self._score:.4g}"}


def _checked(fitness: object) -> float:
    try:
        return as_number(fitness)
    except (TypeError, ValueError):
        raise TaskError(f"A fitness must be one number, but it was {fitness!r:.60}.") from None

"""A person can be a run's scorer. The genomes that they pick score 1, and all others 0.

The picks are thus in each generation's stored results, like any other scores.
"""

import threading
from collections.abc import Callable, Collection

import numpy as np

from neatlab.algorithms.population import NOBODY, Population
from neatlab.algorithms.results import EVALUATION, Results
from neatlab.core.errors import SettingsError
from neatlab.engine.experiment import Experiment
from neatlab.engine.score_source import ScoreSource, TaskEpisodes
from neatlab.engine.setup import Setup
from neatlab.engine.stages.keepers import TrainingKeeper
from neatlab.engine.stages.stage import Plan, Scorer
from neatlab.engine.state import RunState
from neatlab.execution.executors import Executor
from neatlab.tasks.patterns.pictures import NEEDS_A_PERSON
from neatlab.tasks.task import Spec

CLICKS = "pictures.clicks"
# A person is shown a generation, and returns the members that they pick. While they think, the
# event may be set, and they must then raise Cancelled.
Person = Callable[[Setup, Population, threading.Event], Collection[int]]


class BreedAgain(Exception):
    """A person raises this to see the generation bred again, with the edits made meanwhile."""


def source_for(
    experiment: Experiment, executor: Executor, person: Person | None = None
) -> ScoreSource:
    """Return the source of an experiment's scores: its task's episodes, or a person's picks."""
    is_picked = experiment.task.is_scored_by_person
    return PersonsPicks(executor, person) if is_picked else TaskEpisodes(executor)


def picks_in(results: Results) -> tuple[int, ...]:
    """Return the members that were picked."""
    return tuple(np.flatnonzero(results.evaluations["score"]).tolist())


class PersonsPicks(ScoreSource):
    """A score source that repeats any clicks that the settings list, and then asks the person."""

    def __init__(self, executor: Executor, person: Person | None) -> None:
        super().__init__(executor)
        self._person = person

    def check(self, experiment: Experiment, before: Spec | None = None) -> Spec:
        self._require_picks(experiment, 0)
        return experiment.task.describe()

    def review_on_resume(self, state: RunState) -> RunState:
        self._require_picks(state.experiment, state.generation)
        return state

    def scorer(self, setup: Setup, state: RunState) -> Scorer:
        def pick(population: Population) -> Collection[int]:
            self._require_picks(setup.experiment, setup.generation)
            for listed in setup.experiment.settings[CLICKS][setup.generation :]:
                return listed
            assert self._person is not None
            return self._person(setup, population, self.executor.stop)

        return PickScorer(setup, state.inputs, pick)

    def keeper(self, setup: Setup, state: RunState) -> TrainingKeeper:
        return LastPickKeeper(setup, state.keeper)

    def _require_picks(self, experiment: Experiment, generation: int) -> None:
        if self._person is None and generation >= len(experiment.settings[CLICKS]):
            raise SettingsError(NEEDS_A_PERSON)


class PickScorer(Scorer):
    def __init__(
        self, setup: Setup, state: np.ndarray, pick: Callable[[Population], Collection[int]]
    ) -> None:
        super().__init__(setup, state)
        self._pick = pick

    def play(self, population: Population, plan: Plan) -> Results:
        picks = list(self._pick(population))
        if not picks or max(picks) >= population.size:
            raise SettingsError(
                f"{CLICKS}: generation {self.setup.generation} needs one or more places from 0 to "
                f"{population.size - 1}, but got {picks}."
            )
        evaluations = np.zeros(population.size, EVALUATION)
        evaluations[["episodes", "steps", "first_limit"]] = 1
        for field in ("fitness", "score", "first_score"):
            evaluations[field][picks] = 1
        return Results.of(evaluations, np.zeros((population.size, 0), np.float32), self.scaling)


class LastPickKeeper(TrainingKeeper):
    """A keeper whose champion is the newest pick, since a taste cannot be compared over time."""

    def _choose(self, challengers: np.ndarray) -> int:
        member = int(challengers[0])
        if self.champion and self.champion.record.genome == self._population.members["id"][member]:
            return NOBODY
        self._install(member, [0], [1.0])
        return member

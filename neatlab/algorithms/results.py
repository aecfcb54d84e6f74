"""A generation's results are filled in by the stages, told to the search and stored by the run.

A score is the task's own measure of an episode, such as fruit eaten, and is what is reported.
Fitness is what training rewards: the score, with whatever shaping the settings add to it.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from neatlab.algorithms.population import NOBODY

LARGEST = 1e100  # fitness is cut here before it is added up, so that infinity can be compared
# How a member did in training: its mean fitness and score, and its first episode, for replay.
EVALUATION = np.dtype(
    [
        ("fitness", "<f8"),
        ("score", "<f8"),
        ("episodes", "<i4"),
        ("steps", "<i8"),
        ("first_seed", "<i8"),
        ("first_limit", "<i4"),
        ("first_score", "<f8"),
    ]
)


class Results(NamedTuple):
    """A population's fitness, scores and behaviours. Each of these has a row per genome."""

    evaluations: np.ndarray  # EVALUATION rows
    behaviours: np.ndarray  # a column for each of the task's measures
    selection_fitness: np.ndarray  # parents are chosen by it; a ranker may have replaced it
    scaling: np.ndarray  # the SCALING of the inputs that the members played under
    new_champion: int = NOBODY  # the member that has just become the champion
    champion_score: float = -math.inf  # the champion's after this generation, in full episodes
    audit_steps: int = 0  # the steps of episodes that were played twice, short and in full
    lesson: np.ndarray = np.zeros(0, np.float32)  # the biases and weights that a learner has taught
    trajectories: Sequence[Any] = ()  # each training episode's steps, on their way to a learner
    objectives: np.ndarray | None = None  # the task's own after its score, which are not stored

    @classmethod
    def of(cls, evaluations: np.ndarray, behaviours: np.ndarray, scaling: np.ndarray) -> Self:
        """Return results in which parents are chosen by fitness."""
        return cls(evaluations, behaviours, selection_fitness_of(evaluations), scaling)

    def first(self, count: int) -> Self:
        """Return the results of the first `count` members."""
        return self._replace(
            evaluations=self.evaluations[:count],
            behaviours=self.behaviours[:count],
            selection_fitness=self.selection_fitness[:count],
            new_champion=self.new_champion if self.new_champion < count else NOBODY,
        )

    @property
    def measured(self) -> np.ndarray:
        """Return the behaviours, with a further column for each objective after the score."""
        further = [] if self.objectives is None else [self.objectives]
        return np.hstack([self.behaviours, *further])

    @property
    def is_ranked_by_fitness(self) -> bool:
        return np.array_equal(self.selection_fitness, selection_fitness_of(self.evaluations))

    @property
    def fittest_first(self) -> np.ndarray:
        """Return the genomes' indices, the fittest first, whatever parents are chosen by."""
        return (-selection_fitness_of(self.evaluations)).argsort(kind="stable")

    @property
    def lengths(self) -> np.ndarray:
        """Return the mean length of each genome's episodes, in steps."""
        return self.evaluations["steps"] / np.maximum(self.evaluations["episodes"], 1)

    @property
    def limit(self) -> int:
        """Return the number of steps after which the episodes were cut."""
        return int(self.evaluations["first_limit"][0])

    @property
    def steps(self) -> int:
        """Return how many steps training took in all."""
        return int(self.evaluations["steps"].sum()) + self.audit_steps


def has_fitness(evaluations: np.ndarray) -> np.ndarray:
    """Return which members have a fitness. NaN and minus infinity are none, but infinity is one."""
    return evaluations["fitness"] > -math.inf


def selection_fitness_of(evaluations: np.ndarray) -> np.ndarray:
    """Return each member's fitness as a finite number that parents can be chosen by.

    It is lowered where needed, so that a member that was dropped in an early round of racing, or
    has no fitness, ranks behind the others.
    """
    selection_fitness = evaluations["fitness"].clip(-LARGEST, LARGEST)
    episodes = evaluations["episodes"]
    is_scored = has_fitness(evaluations)
    if is_scored.all() and episodes.min() == episodes.max():
        return selection_fitness
    if not is_scored.any():
        return np.zeros(len(evaluations))
    floor = math.inf
    for count in np.unique(episodes[is_scored])[::-1]:
        dropped_together = is_scored & (episodes == count)
        if (top := selection_fitness[dropped_together].max()) >= floor:
            selection_fitness[dropped_together] -= top - _just_below(floor)
        floor = selection_fitness[dropped_together].min()
    selection_fitness[~is_scored] = _just_below(floor)
    return selection_fitness


def _just_below(value: float) -> float:
    return value - 1e-6 * max(abs(value), 1.0)

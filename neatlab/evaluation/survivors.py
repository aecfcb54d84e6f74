"""Keeps a search from settling for giving up at once.

Where every step costs something, the first genomes may do best by ending their episodes at once.
Selection then breeds out the very survivors from which anything better would have to come.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from neatlab.evaluation.scores import comparable, ranks_of
from neatlab.evaluation.training import selection_fitness_of

AT_ONCE = 20  # steps, if that is also at most a tenth of a full episode
PATIENCE = 10  # generations
MARGIN = 0.25  # a score within this share of that for giving up is no progress


class GivingUp(NamedTuple):
    """What giving up scores, and for how many generations in a row it has been the fittest."""

    score: float = math.nan
    streak: int = 0

    @classmethod
    def first_seen(cls, evaluations: np.ndarray, step_limit: int) -> Self:
        """Take the best score among the members of a first generation that ended at once."""
        scores = evaluations["score"][_end_at_once(evaluations, step_limit)]
        scores = scores[np.isfinite(scores)]
        return cls(float(scores.max())) if len(scores) else cls()

    @property
    def has_prevailed(self) -> bool:
        return self.streak >= PATIENCE

    def after(self, evaluations: np.ndarray, step_limit: int) -> Self:
        """Count one more generation. Once giving up has prevailed, that is never forgotten."""
        if math.isnan(self.score):
            return self
        fittest = evaluations[selection_fitness_of(evaluations).argmax()]
        is_alike = abs(fittest["score"] - self.score) <= MARGIN * abs(self.score)
        goes_on = self.has_prevailed or (is_alike and _end_at_once(fittest, step_limit))
        return self._replace(streak=self.streak + 1 if goes_on else 0)

    def survivors_first(self, evaluations: np.ndarray) -> np.ndarray:
        """Return a selection fitness in which members that gave up come last, by their steps."""
        lengths = _lengths(evaluations)
        is_no_better = comparable(evaluations["score"]) <= self.score + MARGIN * abs(self.score)
        gave_up = is_no_better & (lengths < evaluations["first_limit"])
        return np.where(gave_up, ranks_of(lengths) - 1, ranks_of(selection_fitness_of(evaluations)))


def _end_at_once(evaluations: np.ndarray, step_limit: int) -> np.ndarray:
    return _lengths(evaluations) <= min(AT_ONCE, step_limit / 10)


def _lengths(evaluations: np.ndarray) -> np.ndarray:
    return evaluations["steps"] / np.maximum(evaluations["episodes"], 1)

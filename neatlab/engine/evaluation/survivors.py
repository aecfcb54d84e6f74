"""This module keeps a search from settling on genomes that end their episodes at once.

Where every step costs something, the first genomes may do best by ending their episodes at once.
Selection then breeds out the very survivors from which anything better would have to come.
"""

from typing import NamedTuple, Self

import numpy as np

from neatlab.algorithms.results import Results
from neatlab.engine.evaluation.scores import comparable, ranks_of

AT_ONCE = 20  # steps, if that is also at most a tenth of a full episode
PATIENCE = 10  # generations
MARGIN = 0.25  # a score within this share of that for giving up is no progress


class GivingUp(NamedTuple):
    """The score for ending an episode at once, and how many generations it has been the best."""

    score: float | None = None  # None if no member of the first generation gave up
    streak: int = 0

    @classmethod
    def first_seen(cls, results: Results, step_limit: int) -> Self:
        """Record the best score among generation 0's genomes that ended an episode at once."""
        scores = results.evaluations["score"][_end_at_once(results, step_limit)]
        scores = scores[np.isfinite(scores)]
        return cls(float(scores.max())) if len(scores) else cls()

    @property
    def has_prevailed(self) -> bool:
        return self.streak >= PATIENCE

    def after(self, results: Results, step_limit: int) -> Self:
        """Count one more generation in a row if the fittest genome ended its episodes at once.

        Otherwise reset the count, unless it has reached PATIENCE.
        """
        if self.score is None:
            return self
        fittest = results.fittest_first[0]
        gap = abs(results.evaluations["score"][fittest] - self.score)
        gave_up = gap <= MARGIN * abs(self.score) and _end_at_once(results, step_limit)[fittest]
        return self._replace(streak=self.streak + 1 if gave_up or self.has_prevailed else 0)

    def survivors_first(self, results: Results) -> np.ndarray:
        """Return a selection fitness that puts genomes that gave up last, by their steps."""
        assert self.score is not None
        most = self.score + MARGIN * abs(self.score)
        lengths = results.lengths
        gave_up = (comparable(results.evaluations["score"]) <= most) & (lengths < results.limit)
        return np.where(gave_up, ranks_of(lengths) - 1, ranks_of(results.selection_fitness))


def _end_at_once(results: Results, step_limit: int) -> np.ndarray:
    return results.lengths <= min(AT_ONCE, step_limit / 10)

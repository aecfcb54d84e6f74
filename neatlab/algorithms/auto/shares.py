"""Shares the steps between evolution and the learner, by who leads and whether that pays."""

import math
from typing import NamedTuple, Self

LEAST_SHARE = 0.1  # of the steps, for the side that always loses
STANDING_RATE = 0.15
GAIN = 0.05  # the champion's score must rise by this share of its size to count as progress
PATIENCE = 2.5  # a run has stalled at so many times the steps of its last progress
FIRST_STEPS = 200_000  # no run has stalled before it has played so many
FORGETTING = 0.03  # of the steps that each side has had, in a generation


class StepShares(NamedTuple):
    """Both centres play the same start in every generation, whoever's turn it is."""

    standing: float = 0.6  # a moving average of how often the learner's centre does better
    evolution_steps: float = 0.0  # fading sums of the steps of each side's turns
    learner_steps: float = 0.0
    steps: int = 0  # of both sides, in all
    record: float = -math.inf  # the champion's score at its last progress, or since then if lower
    record_steps: int = 0

    @property
    def learner_leads(self) -> bool:
        return self.standing > 0.5

    @property
    def learner_share(self) -> float:
        """The learner has lately had this share of the steps."""
        return self.learner_steps / max(self.learner_steps + self.evolution_steps, 1)

    @property
    def is_learners_turn(self) -> bool:
        """A learner that leads has most of the steps, and ever fewer once the run has stalled.

        The critic also learns from evolution's steps, whereas evolution needs its own.
        """
        stalled_at = max(PATIENCE * self.record_steps, FIRST_STEPS)
        standing = self.standing * (stalled_at / max(self.steps, stalled_at)) ** 2
        return self.learner_share < LEAST_SHARE + (1 - 2 * LEAST_SHARE) * standing

    def after_turn(self, steps: int, was_learners: bool) -> Self:
        return self._replace(
            evolution_steps=(1 - FORGETTING) * self.evolution_steps + steps * (not was_learners),
            learner_steps=(1 - FORGETTING) * self.learner_steps + steps * was_learners,
            steps=self.steps + steps,
        )

    def after_champion(self, score: float) -> Self:
        if math.isfinite(self.record) and score <= self.record + GAIN * abs(self.record):
            return self._replace(record=min(self.record, score))
        return self._replace(record=score, record_steps=self.steps)

    def after_match(self, evolution: float, learner: float) -> Self:
        """Take the fitness of the two centres, on the same start."""
        won = 0.5 if learner == evolution else float(learner > evolution)
        return self._replace(standing=self.standing + STANDING_RATE * (won - self.standing))

"""A run's champion is its best network so far, kept with a record of its scores."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import Field

from neatlab.core.documents import Score, Scored
from neatlab.engine.evaluation.scores import Estimate, mean_score
from neatlab.engine.evaluation.settings import EpisodeSettings
from neatlab.network.network import Network
from neatlab.tasks.task import Spec


class ChampionRecord(Scored, validate_by_name=True, serialize_by_alias=True):
    """A record of a champion's validation scores, and of its test score if it has one.

    `promoted` is the generation in which it became the champion. `scored` is the one in which these
    scores were measured: a later one, if the task's rules have changed or it has played more
    validation episodes since. A run's file keeps the record under that generation.
    """

    genome: int
    promoted: int = Field(validation_alias="crowned", serialization_alias="crowned")
    scored: int
    seeds: list[int]  # the validation episodes, which its challengers must play too
    scores: list[Score]
    fitness: Score
    test: Estimate | None = None  # only a champion that may have solved the task is tested

    @property
    def score(self) -> float:
        return mean_score(self.scores)


@dataclass(frozen=True)
class RunChampion:
    """A run's current champion: its network, and the scores that a challenger must beat."""

    record: ChampionRecord
    network: Network

    def amended(self, **changes: object) -> Self:
        return type(self)(self.record.with_changes(**changes), self.network)

    def with_endless_episode(self, seed: int, generation: int) -> Self:
        """Return the champion with a score of NaN, because its episode on `seed` never ended."""
        return self.amended(seeds=[seed], scores=[math.nan], scored=generation, test=None)

    def has_solved(self, spec: Spec, settings: EpisodeSettings) -> bool:
        if spec.is_exact or settings.solved_by == "validation":
            return spec.threshold is not None and spec.threshold <= self.record.score
        return self.record.test is not None and self.record.test.reaches(spec.threshold)


def rank_of(score: float) -> float:
    """Return the score itself, or minus infinity for NaN, which ranks last."""
    return -math.inf if math.isnan(score) else score


def same_scores(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Return whether two arrays of scores are equal, up to rounding.

    NaN equals minus infinity here, because a file does not tell them apart.
    """
    pairs = zip(ours.tolist(), theirs.tolist(), strict=True)
    return all(math.isclose(rank_of(first), rank_of(second)) for first, second in pairs)


def is_constant(scores: np.ndarray) -> bool:
    return same_scores(scores, np.full(len(scores), scores[0]))

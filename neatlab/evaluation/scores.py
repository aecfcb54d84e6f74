"""Test episodes: fresh and full-length, they give the score that is reported."""

import math
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, ConfigDict

from neatlab.evaluation.arena import Arena
from neatlab.network.document import Document
from neatlab.network.network import Network
from neatlab.streams import Purpose, episode_seeds

TEST_EPISODES = 100


def _nan_for_null(value: Any) -> Any:
    return math.nan if value is None else value


# JSON has no NaN or infinity, so a score that a task spoilt is stored as null.
Score = Annotated[float, BeforeValidator(_nan_for_null)]


class Scored(Document):
    model_config = ConfigDict(allow_inf_nan=True)


class Estimate(Scored):
    """A mean score with its standard error, which is unknown (NaN) after one noisy episode."""

    mean: Score
    error: Score
    episodes: int

    @classmethod
    def of(cls, scores: np.ndarray) -> Self:
        if len(scores) > 1 and math.isfinite(scores[0]) and (scores == scores[0]).all():
            return cls(mean=scores[0], error=0, episodes=len(scores))  # a sum would round
        with np.errstate(invalid="ignore", over="ignore"):
            error = scores.std(ddof=1) / math.sqrt(len(scores)) if len(scores) > 1 else math.nan
            return cls(mean=scores.mean(), error=error, episodes=len(scores))

    @classmethod
    def exact(cls, score: float) -> Self:
        return cls(mean=score, error=0, episodes=1)

    def reaches(self, threshold: float | None) -> bool:
        return threshold is not None and threshold <= self.mean - 2 * self.error < math.inf

    def __str__(self) -> str:
        return _with_error(self.mean, self.error) if self.error > 0 else f"{self.mean:,.6g}"


def _with_error(mean: float, error: float) -> str:
    """With enough decimals to show the error, however small the task's unit."""
    decimals = 1 if error >= 0.1 else min(1 - math.floor(math.log10(error)), 8)
    return f"{mean:,.{decimals}f} ± {error:,.{decimals}f}"


def fresh_seeds(seed: int, generation: int, count: int = TEST_EPISODES) -> np.ndarray:
    return episode_seeds(seed, generation, Purpose.TEST, count)


def tested(arena: Arena, network: Network, generation: int) -> Estimate:
    if not arena.task.has_episodes:
        return Estimate.exact(arena.scores(network, np.zeros(1, np.int64))[0])
    return Estimate.of(arena.scores(network, fresh_seeds(arena.seed, generation)))

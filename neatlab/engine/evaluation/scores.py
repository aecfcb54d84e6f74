"""These functions average, rank and format scores, which may be infinite or NaN."""

import math
import statistics
from collections.abc import Sequence
from typing import Self

import numpy as np

from neatlab.algorithms.results import LARGEST
from neatlab.core.documents import Score, Scored


def comparable(scores: np.ndarray) -> np.ndarray:
    """Return scores that can be added and sorted. NaN, which ranks last, becomes minus infinity."""
    return np.fmax(np.minimum(scores, LARGEST), -math.inf)


def mean_score(scores: Sequence[float]) -> float:
    """Return the exact mean, so that order never matters and a constant is its own mean."""
    if len(scores) == 1 or not all(map(math.isfinite, scores)):
        return sum(scores) / len(scores)
    return float(statistics.mean(scores))


def ranks_of(values: np.ndarray) -> np.ndarray:
    """Return each value's rank, between 0 and 1. Equal values share theirs."""
    ordered = np.sort(values)
    below, up_to = (ordered.searchsorted(values, side) for side in ("left", "right"))
    return (below + up_to) / (2 * len(values))


class Estimate(Scored):
    """A mean score with its standard error, which is unknown (NaN) after one noisy episode."""

    mean: Score
    error: Score
    episodes: int

    @classmethod
    def of(cls, scores: np.ndarray, is_exact: bool = False) -> Self:
        count = len(scores)
        mean = mean_score(scores.tolist())
        if scores.min() == math.inf:
            return cls(mean=mean, error=0, episodes=count)
        if count == 1:
            return cls(mean=mean, error=0 if is_exact else math.nan, episodes=1)
        with np.errstate(invalid="ignore", over="ignore"):
            variance = ((scores - mean) ** 2).sum() / (count - 1)
        return cls(mean=mean, error=math.sqrt(variance) / math.sqrt(count), episodes=count)

    def reaches(self, threshold: float | None) -> bool:
        return threshold is not None and threshold <= self.mean - 2 * self.error

    def __str__(self) -> str:
        return _with_error(self.mean, self.error) if self.error > 0 else f"{self.mean:,.6g}"


def figure(value: float) -> str:
    """Format a number with at least three significant digits, and never with an exponent."""
    is_ordinary = math.isfinite(value) and abs(value) >= 1e-8
    decimals = max(2 - math.floor(math.log10(abs(value))), 0) if is_ordinary else 2
    return f"{value:,.{decimals}f}"


def _with_error(mean: float, error: float) -> str:
    """Format "mean ± error", with enough decimals to show the error however small it is."""
    decimals = 1 if error >= 0.1 else min(1 - math.floor(math.log10(error)), 8)
    return f"{mean:,.{decimals}f} ± {error:,.{decimals}f}"

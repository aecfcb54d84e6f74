"""A network's inputs are scaled by statistics of all that earlier generations observed."""

from typing import NamedTuple, Self

import numpy as np

from neatlab.network.compilation import unscaled
from neatlab.tasks.observed import SAMPLES, SUMS, without_samples

SMALLEST_SPREAD = 1e-6
OUTLYING = 10  # an input has outliers if its standard deviation is so many typical deviations
DEVIATIONS_PER_MAD = 1.4826  # for a normal distribution
MOST_SAMPLED_EPISODES = 32  # in each generation
_SUMMED = "count", "total", "sizes", "squares"

# What a run knows of one input. The last four fields are kept for robust scaling only.
INPUT_STATISTICS = np.dtype(
    [
        *((name, "<f8") for name in _SUMMED),
        ("median", "<f8"),
        ("deviation", "<f8"),  # how far a typical value lies from the median
        ("generations", "<i4"),  # how many generations the median and the deviation rest on
        ("has_outliers", "?"),
    ]
)


class Observations(NamedTuple):
    """The sums and samples of the inputs that a generation's training episodes have seen so far."""

    sums: np.ndarray  # (inputs, 4): the first four fields of SUMS, over all episodes
    sampled: np.ndarray  # (episodes, inputs): the SUMS of the first episodes

    @classmethod
    def none(cls, inputs: int) -> Self:
        return cls(np.zeros((inputs, len(_SUMMED))), np.zeros((0, inputs), SUMS))

    def with_episodes(self, episodes: np.ndarray) -> Self:
        """Add each episode's row of SUMS.

        Rounding depends on the order, so rows are added by episode, whichever worker played them.
        """
        sums = without_samples(episodes)
        room = MOST_SAMPLED_EPISODES - len(self.sampled)
        sampled = np.concatenate([self.sampled, episodes[:room]])
        return type(self)(np.concatenate([self.sums[None], sums]).sum(axis=0), sampled)


def updated_statistics(before: np.ndarray, observed: Observations, method: str) -> np.ndarray:
    """Add a generation's observations to each input's INPUT_STATISTICS, and return the result."""
    statistics = before.copy()
    for column, name in enumerate(_SUMMED):
        statistics[name] += observed.sums[:, column]
    if method == "robust" and len(observed.sampled):
        _follow_samples(statistics, observed.sampled)
        is_outlying = _standard_deviation(statistics) > OUTLYING * statistics["deviation"]
        statistics["has_outliers"] |= is_outlying & (statistics["generations"] > 0)
    return statistics


def scaling_of(statistics: np.ndarray, method: str) -> np.ndarray:
    """Return each input's offset and spread, as SCALING. A constant input gets a spread of 1."""
    scaling = unscaled(len(statistics))
    if method == "none":
        return scaling
    count = np.maximum(statistics["count"], 1)
    if method in ("size", "log"):
        scaling["squashed"] = method == "log"
        spread = statistics["sizes"] / count
    else:
        squashed = scaling["squashed"] = statistics["has_outliers"]
        scaling["offset"] = np.where(squashed, statistics["median"], statistics["total"] / count)
        spread = np.where(squashed, statistics["deviation"], _standard_deviation(statistics))
    scaling["spread"] = np.where(spread > SMALLEST_SPREAD, spread, 1)
    return scaling


def _standard_deviation(statistics: np.ndarray) -> np.ndarray:
    count = np.maximum(statistics["count"], 1)
    return np.sqrt(
        np.maximum(statistics["squares"] / count - (statistics["total"] / count) ** 2, 0)
    )


def _follow_samples(statistics: np.ndarray, sampled: np.ndarray) -> None:
    """Move each input's running median and deviation towards those of a generation's samples.

    They are running means, in which no generation counts as more than one deviation off. Samples
    at the median are left out of the deviation, or an input that is mostly zero would have none.
    """
    is_filled = np.arange(SAMPLES) < sampled["count"][..., None]
    samples = np.where(is_filled, sampled["samples"], np.nan).astype(float)
    samples = samples.transpose(1, 0, 2).reshape(len(statistics), -1)
    with np.errstate(invalid="ignore"):  # a sample may be too large for single precision
        median = _medians(samples)
        distances = np.abs(samples - median[:, None])
    distances[~(distances > SMALLEST_SPREAD)] = np.nan
    deviation = DEVIATIONS_PER_MAD * _medians(distances)
    varies = np.isfinite(deviation)
    reach = np.where(statistics["generations"] > 0, statistics["deviation"], np.inf)
    statistics["generations"] += varies
    for name, found in (("median", median), ("deviation", deviation)):
        move = (found - statistics[name]).clip(-reach, reach)
        statistics[name][varies] += move[varies] / statistics["generations"][varies]


def _medians(rows: np.ndarray) -> np.ndarray:
    """Return each row's lower median, leaving out NaN. NumPy's nanmedian is much slower."""
    middle = np.maximum((~np.isnan(rows)).sum(axis=1) - 1, 0) // 2
    return np.sort(rows, axis=1)[np.arange(len(rows)), middle]

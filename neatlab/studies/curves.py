"""These functions summarise a study's trials as curves over generations, steps or seconds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neatlab.storage.study_file import Trial

BAND_POINTS = 300


class Band(NamedTuple):
    """A band is a curve (`middle`) with a lower and an upper bound at each `x`."""

    x: np.ndarray
    low: np.ndarray
    middle: np.ndarray
    high: np.ndarray


def axis_of(trial: Trial, x_axis: str) -> np.ndarray:
    """Return a trial's x values, one per generation. `x_axis` is "generation" or a curve's name."""
    return np.arange(trial.curves.shape[1]) if x_axis == "generation" else trial.curve(x_axis)


def score_band(trials: Sequence[Trial], x_axis: str) -> Band:
    """Return the quartiles of the champions' validation scores. Short trials repeat their last."""
    scores = [trial.curve("champion_score") for trial in trials]
    axes = [axis_of(trial, x_axis) for trial in trials]
    x = np.unique(np.concatenate(axes)).astype(float)
    x = x if len(x) <= BAND_POINTS else np.linspace(x[0], x[-1], BAND_POINTS)
    held = [s[(a.searchsorted(x, "right") - 1).clip(0)] for s, a in zip(scores, axes, strict=True)]
    return Band(x, *np.quantile(held, (0.25, 0.5, 0.75), axis=0))


def solved_band(trials: Sequence[Trial], x_axis: str, end: float) -> Band:
    """Return the percentage of trials solved by each x, as a step curve with no band around it."""
    ends = np.sort([axis_of(trial, x_axis)[-1] for trial in trials if trial.summary.solved])
    x = np.r_[0, ends.repeat(2), end]
    share = 100 * np.arange(len(ends) + 1).repeat(2) / len(trials)
    return Band(x, share, share, share)

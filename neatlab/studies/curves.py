"""How an arm's trials went, as curves along generations, steps or seconds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neatlab.storage.study_file import Trial

BAND_POINTS = 300


class Band(NamedTuple):
    """A curve, and the band around it."""

    x: np.ndarray
    low: np.ndarray
    middle: np.ndarray
    high: np.ndarray


def axis_of(trial: Trial, x_axis: str) -> np.ndarray:
    """`measure` is "generation" or a curve's name."""
    return np.arange(trial.curves.shape[1]) if x_axis == "generation" else trial.curve(x_axis)


def score_band(trials: Sequence[Trial], x_axis: str) -> Band:
    """The champion's median validation score and its quartiles. An ended trial holds its last."""
    scores = [trial.curve("champion_score") for trial in trials]
    axes = [axis_of(trial, x_axis) for trial in trials]
    x = np.unique(np.concatenate(axes)).astype(float)
    x = x if len(x) <= BAND_POINTS else np.linspace(x[0], x[-1], BAND_POINTS)
    held = [s[(a.searchsorted(x, "right") - 1).clip(0)] for s, a in zip(scores, axes, strict=True)]
    return Band(x, *np.quantile(held, (0.25, 0.5, 0.75), axis=0))


def solved_band(trials: Sequence[Trial], x_axis: str, end: float) -> Band:
    """The percentage of trials that have ended solved, as a staircase with no band."""
    ends = np.sort([axis_of(trial, x_axis)[-1] for trial in trials if trial.summary.solved])
    x = np.r_[0, ends.repeat(2), end]
    share = 100 * np.arange(len(ends) + 1).repeat(2) / len(trials)
    return Band(x, share, share, share)

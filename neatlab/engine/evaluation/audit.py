"""An audit checks whether shortened episodes rank genomes as full episodes do."""

import numpy as np

from neatlab.algorithms.results import LARGEST
from neatlab.engine.evaluation.scores import ranks_of

LEAST_AGREEMENT = 0.3
GIVING_UP, JUST_PAST = 1 / 3, 2  # multiples of the short episodes' limit


def do_short_episodes_mislead(short: np.ndarray, full: np.ndarray, lasted: np.ndarray) -> bool:
    """Return whether fitness in short episodes ranks genomes unlike fitness in full ones.

    Both are from the same starts. `lasted` is the length of each genome's full episode, as a
    multiple of the short limit.
    """
    short, full = _comparable(short), _comparable(full)
    if full.min() == full.max():
        return True  # nothing has confirmed the short ones
    best_short, best_full = lasted[short >= np.percentile(short, 75)], lasted[full.argmax()]
    # Episodes lengthen only while the best reach the limit, so giving up would win for good.
    if best_full >= 1 and best_short.max() < GIVING_UP:
        return True
    # If the best fall just past the limit, its steady growth is about to show that. Full episodes
    # would reward standing still, and not learning to go on.
    if best_short.max() >= 1 and np.median(best_short) < min(JUST_PAST, best_full):
        return False
    return _agreement(short, full) < LEAST_AGREEMENT


def _agreement(short: np.ndarray, full: np.ndarray) -> float:
    """Return how much of the gain from selecting by full episodes the short episodes give too.

    The gain is the covariance of the full fitness with the ranks that are selected by. The share
    is 1 if both rank alike, about 0 if short episodes say nothing, and negative if they mislead.
    """
    centred = full - full.mean()
    return float((ranks_of(short) * centred).sum() / (ranks_of(full) * centred).sum())


def _comparable(fitness: np.ndarray) -> np.ndarray:
    """Return the fitness as finite values in the same order, with NaN among the worst."""
    worst = fitness[np.isfinite(fitness)].min(initial=0)
    return np.nan_to_num(fitness, nan=worst, neginf=worst).clip(-LARGEST, LARGEST)

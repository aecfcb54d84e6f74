"""Adam moves a normal distribution of a fixed shape up the slope that its samples show.

This is the evolution strategy of Salimans et al. (2017). The samples' ranks weigh their noise into
a gradient, and Adam (Kingma and Ba, 2015) follows it. It needs many samples, but it stays on course
where fitness is noisy, and its step cannot collapse into the first optimum that it meets.
"""

import numpy as np

from neatlab.algorithms.strategy.gaussian import Gaussian, Moments
from neatlab.algorithms.strategy.settings import StrategySettings

MOMENTUM = 0.9  # Adam's beta 1
SQUARES_MOMENTUM = 0.99  # Adam's beta 2
EPSILON = 1e-8
AVERAGED_PART = 8  # the centre averages at most about the last eighth of the means so far


def climbed(
    gaussian: Gaussian, noise: np.ndarray, fitness: np.ndarray, settings: StrategySettings
) -> Gaussian:
    """Return the distribution after its samples, one for each row of `noise`, earned `fitness`.

    Samples that are all equally fit show no slope, and leave the distribution as it is.
    """
    if fitness.min() == fitness.max():
        return gaussian
    gradient = np.einsum("k,ki->i", centred_ranks(fitness), noise) / len(fitness)
    old = gaussian.moments if len(gaussian.moments.ages) else Moments.zeros(len(gradient))
    ages = old.ages + 1
    first = MOMENTUM * old.first + (1 - MOMENTUM) * gradient
    second = SQUARES_MOMENTUM * old.second + (1 - SQUARES_MOMENTUM) * gradient**2
    size = np.sqrt(second / (1 - _powers(SQUARES_MOMENTUM, ages)))
    direction = first / (1 - _powers(MOMENTUM, ages)) / (size + EPSILON)

    move = settings.rate * gaussian.step * gaussian.units * direction
    slowing = 1 / (1 + old.ages / settings.halving) if settings.halving else 1.0
    mean = gaussian.mean + slowing * (move - settings.decay * gaussian.mean)
    return gaussian._replace(mean=mean, moments=Moments(first, second, ages))


def _powers(base: float, ages: np.ndarray) -> np.ndarray:
    """Return `base ** ages`, the same to the last bit on every computer.

    NumPy's own power varies with the processor, and a run could then not be rebuilt on another.
    """
    return np.full(int(ages.max()), base).cumprod()[ages.astype(int) - 1]


def centred_ranks(fitness: np.ndarray) -> np.ndarray:
    """Return each rank on a scale from -0.5 for the worst to 0.5. Ties share their mean rank."""
    _, tie, tied = np.unique(fitness, return_inverse=True, return_counts=True)
    ranks = tied.cumsum() - (tied + 1) / 2
    return ranks[tie] / (len(fitness) - 1) - 0.5


def averaging(gaussian: Gaussian, settings: StrategySettings) -> float:
    """Return the share of its old weights that the centre keeps.

    Adam's mean jitters, so the centre is a long average of it. That would lag far behind early in a
    search, so the share starts at 0 and grows with the updates.
    """
    if settings.rule != "adam":
        return settings.averaging
    updates = float(gaussian.moments.ages.max(initial=0))
    return min(settings.averaging, updates / (updates + AVERAGED_PART))

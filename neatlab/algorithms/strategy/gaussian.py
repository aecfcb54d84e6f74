"""A normal distribution that moves towards its fittest samples, and adapts its shape to them.

The step and the scales follow separable CMA-ES (Ros and Hansen, 2008). The correlations follow
MA-ES (Beyer and Sendhoff, 2017), which needs no eigendecomposition. Products go through `einsum`,
because the results of BLAS can depend on its build and its threads.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.strategy.settings import StrategySettings

MOST_CORRELATED = 100  # with more dimensions, correlations are learned too slowly to pay
SMALLEST_SCALE = 0.02
FLAT_GROWTH = 1.3  # of the step, when all samples are equally fit
STEADYING = 0.3
FORGETTING = 0.03  # of correlations, so that noise cannot flatten the shape in a long run


class Moments(NamedTuple):
    """Adam's moving averages of each dimension's gradient, and of that gradient's square.

    `ages` counts the updates that each dimension has had. All are empty before Adam's first.
    """

    first: np.ndarray
    second: np.ndarray
    ages: np.ndarray

    @classmethod
    def zeros(cls, size: int) -> "Moments":
        return cls(np.zeros(size), np.zeros(size), np.zeros(size))


class Gaussian(NamedTuple):
    """A sample is mean + step * units * scales * (mixing @ noise), for standard normal noise.

    `scales` has a root mean square of 1. The rows of `mixing` have length 1; it is empty when
    there are too many dimensions. The paths are fading sums of the mean's moves. The rule of
    `adam.py` keeps the step and the shape as they began, and uses `moments` instead.
    """

    mean: np.ndarray
    step: float
    units: np.ndarray
    scales: np.ndarray
    mixing: np.ndarray
    step_path: np.ndarray
    scale_path: np.ndarray
    moments: Moments = Moments.zeros(0)

    @classmethod
    def around(cls, mean: np.ndarray, step: float, units: np.ndarray) -> "Gaussian":
        size = len(mean)
        mixing = np.eye(size if size <= MOST_CORRELATED else 0)
        return cls(mean, step, units, np.ones(size), mixing, np.zeros(size), np.zeros(size))

    def samples(self, noise: np.ndarray) -> np.ndarray:
        """Return a sample for each row of noise."""
        return self.mean + self.step * self.units * self.moves(noise)

    def moves(self, noise: np.ndarray) -> np.ndarray:
        mixed = np.einsum("ij,kj->ki", self.mixing, noise) if len(self.mixing) else noise
        return self.scales * mixed

    def extended(self, places: np.ndarray, mean: np.ndarray, units: np.ndarray) -> "Gaussian":
        """Return a wider distribution around `mean`, with this one's dimensions at `places`."""
        wider = Gaussian.around(mean, self.step, units)
        wider.scales[places] = self.scales
        wider.step_path[places] = self.step_path
        wider.scale_path[places] = self.scale_path
        if len(wider.mixing):
            wider.mixing[np.ix_(places, places)] = self.mixing
        if len(self.moments.ages):
            wider = wider._replace(moments=Moments.zeros(len(mean)))
            for new, old in zip(wider.moments, self.moments, strict=True):
                new[places] = old
        return wider

    def narrowed(self, is_kept: np.ndarray) -> "Gaussian":
        """Return the distribution in only some of its dimensions. It forgets its correlations."""
        narrower = Gaussian.around(self.mean[is_kept], self.step, self.units[is_kept])
        moments = Moments(*(each[is_kept] if len(each) else each for each in self.moments))
        return narrower._replace(
            scales=self.scales[is_kept],
            step_path=self.step_path[is_kept],
            scale_path=self.scale_path[is_kept],
            moments=moments,
        )


class LearningRates(NamedTuple):
    """The constants that CMA-ES calls c_sigma, d_sigma, c_c, c_1 and c_mu."""

    step_path: float
    damping: float
    scale_path: float
    rank_one: float
    rank_mu: float

    @classmethod
    def of(cls, size: int, parents: float) -> "LearningRates":
        """Return the constants for `size` dimensions and an effective number of parents."""
        step_path = (parents + 2) / (size + parents + 3)
        return cls(
            step_path,
            1 + 2 * max(0.0, math.sqrt((parents - 1) / (size + 1)) - 1) + step_path,
            4 / (size + 4),
            2 / ((size + 1.3) ** 2 + parents),
            2 / parents / (size + math.sqrt(2)) ** 2
            + (1 - 1 / parents) * min(1.0, (2 * parents - 1) / ((size + 2) ** 2 + parents)),
        )

    def of_shape(self, rank_one: float, rank_mu: float) -> tuple[float, float]:
        """Multiply the shape's two rates by these factors, but keep a tenth of the old shape."""
        rank_one *= self.rank_one
        rank_mu *= self.rank_mu
        excess = max((rank_one + rank_mu) / 0.9, 1.0)
        return rank_one / excess, rank_mu / excess


def draw_noise(count: int, size: int, mirrored: bool, rng: Generator) -> np.ndarray:
    """Sample `count` rows of noise. If mirrored, each odd row negates the row before it."""
    noise = rng.standard_normal((count, size))
    if mirrored:
        noise[1::2] = -noise[:-1:2]
    return noise


def recombination_weights(fitness: np.ndarray) -> np.ndarray:
    """Weigh the better half by the logarithm of rank. Tied samples share their weights."""
    parents = len(fitness) // 2
    by_rank = np.zeros(len(fitness))
    by_rank[:parents] = math.log(parents + 1) - np.log(np.arange(1, parents + 1))
    weights = np.empty(len(fitness))
    weights[(-fitness).argsort(kind="stable")] = by_rank / by_rank.sum()
    _, tie, tied = np.unique(fitness, return_inverse=True, return_counts=True)
    return (np.bincount(tie, weights) / tied)[tie]


def updated(
    gaussian: Gaussian, noise: np.ndarray, fitness: np.ndarray, settings: StrategySettings
) -> Gaussian:
    """Return the distribution after its samples, one for each row of `noise`, earned `fitness`."""
    if fitness.min() == fitness.max():
        return _with_step(gaussian, gaussian.step * FLAT_GROWTH, settings)
    size = len(gaussian.mean)
    weights = recombination_weights(fitness)
    rates = LearningRates.of(size, 1 / (weights**2).sum())

    # The mean moves, and the paths follow it.
    moves = gaussian.moves(noise)
    move = np.einsum("k,ki->i", weights, moves)
    mean = (gaussian.mean + gaussian.step * gaussian.units * move) * (1 - settings.decay)
    by_chance = _spread_by_chance(weights, settings.mirrored)
    chosen_noise = np.einsum("k,ki->i", weights, noise)
    step_path = _faded(gaussian.step_path, chosen_noise / by_chance, rates.step_path)
    scale_path = _faded(gaussian.scale_path, move / by_chance, rates.scale_path)

    # The shape stretches along the paths and the chosen samples.
    rank_one, rank_mu = rates.of_shape(settings.scale_rate, settings.scale_rate * (size + 2) / 3)
    scales = np.sqrt(
        (1 - rank_one - rank_mu) * gaussian.scales**2
        + rank_one * scale_path**2
        + rank_mu * np.einsum("k,ki->i", weights, moves**2)
    )
    mixing = gaussian.mixing
    if len(mixing):
        shape_rates = rates.of_shape(settings.correlation_rate, settings.correlation_rate)
        mixing = _remixed(mixing, noise, weights, step_path, shape_rates)
        lengths = np.sqrt((mixing**2).sum(axis=1))
        mixing = mixing / lengths[:, None]
        scales = scales * lengths

    # The step grows if its path is longer than chance would make it.
    usual_length = math.sqrt(size) * (1 - 1 / (4 * size) + 1 / (21 * size**2))
    excess = math.sqrt((step_path**2).sum()) / usual_length - 1
    growth = math.exp(min(rates.step_path / rates.damping * excess, 1.0))
    overall = math.sqrt((scales**2).mean())  # goes into the step, so that its bounds hold
    gaussian = gaussian._replace(
        mean=mean,
        scales=np.maximum(scales / overall, SMALLEST_SCALE),
        mixing=mixing,
        step_path=step_path,
        scale_path=scale_path / overall,
    )
    return _with_step(gaussian, gaussian.step * growth * overall, settings)


def steadied(gaussian: Gaussian, survival: float, settings: StrategySettings) -> Gaussian:
    """Shorten the step if too few samples survived.

    Samples that fail early say little of how to improve, and the step's path does not show that.
    """
    shortfall = settings.survival - survival
    if shortfall <= 0:
        return gaussian
    return _with_step(gaussian, gaussian.step * math.exp(-STEADYING * shortfall), settings)


def _with_step(gaussian: Gaussian, step: float, settings: StrategySettings) -> Gaussian:
    """Return the distribution with this step, held within its bounds, if the step may adapt."""
    if not settings.adapt:
        return gaussian
    return gaussian._replace(step=min(max(step, settings.lowest), settings.highest))


def _spread_by_chance(weights: np.ndarray, mirrored: bool) -> float:
    """Return the standard deviation that the weighted noise would have if fitness were random.

    Mirrored samples cancel in part, which would otherwise pass for a step that is too long.
    """
    count = len(weights)
    squares = float((weights**2).sum())
    pairs = count // 2 if mirrored else 0
    return math.sqrt(squares - 2 * pairs * (1 - squares) / (count * (count - 1)))


def _faded(path: np.ndarray, move: np.ndarray, rate: float) -> np.ndarray:
    return (1 - rate) * path + math.sqrt(rate * (2 - rate)) * move


def _remixed(
    mixing: np.ndarray,
    noise: np.ndarray,
    weights: np.ndarray,
    path: np.ndarray,
    rates: tuple[float, float],
) -> np.ndarray:
    """Stretch the distribution along the path, and along the noise that was chosen."""
    rank_one, rank_mu = rates
    directions = np.vstack([path, noise])
    pulls = np.concatenate([[rank_one], rank_mu * weights]) / 2
    mixed = np.einsum("ij,kj->ki", mixing, directions)
    stretch = np.einsum("ki,kj->ij", pulls[:, None] * mixed, directions)
    forgotten = FORGETTING * pulls.sum() * (np.eye(len(mixing)) - mixing)
    return (1 - pulls.sum()) * mixing + stretch + forgotten

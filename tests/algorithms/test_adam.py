"""The evolution strategy's rule for cheap steps."""

import itertools
import math
import operator

import numpy as np
import pytest
from building import Breeder

from neatlab.algorithms.birth import Relative
from neatlab.algorithms.strategy.adam import _powers, centred_ranks, climbed
from neatlab.algorithms.strategy.gaussian import Gaussian, draw_noise
from neatlab.algorithms.strategy.settings import StrategySettings
from neatlab.engine.experiment import Experiment

ADAM = {"strategy.rule": "adam"}


class PlainWeight:
    """One weight under Adam, as Kingma and Ba's Algorithm 1 has it, with decoupled decay."""

    def __init__(self, value):
        self.value, self.m, self.v, self.t = value, 0.0, 0.0, 0

    def climb(self, gradient, rate, decay):
        self.t += 1
        self.m = 0.9 * self.m + 0.1 * gradient
        self.v = 0.99 * self.v + 0.01 * gradient**2
        m_hat, v_hat = self.m / (1 - 0.9**self.t), self.v / (1 - 0.99**self.t)
        self.value += rate * m_hat / (math.sqrt(v_hat) + 1e-8) - decay * self.value


def plain_gradient(noise, fitness):
    ranks = [
        sum(other < own for other in fitness) + (fitness.count(own) - 1) / 2 for own in fitness
    ]
    weights = [rank / (len(ranks) - 1) - 0.5 for rank in ranks]
    return sum(weight * each for weight, each in zip(weights, noise, strict=True)) / len(noise)


@pytest.mark.parametrize("halving", [0, 4])
def test_the_update_is_that_of_a_plain_version(halving):
    settings = StrategySettings(rule="adam", rate=0.2, decay=0.01, halving=halving)
    units = [1.0, 0.5, 0.0, 2.0]
    ours = Gaussian.around(np.array([0.3, -1, 2, 0]), 0.5, np.array(units))
    theirs = [PlainWeight(value) for value in ours.mean.tolist()]
    rng = np.random.default_rng(1)
    for generation in range(20):
        noise = draw_noise(10, 4, True, rng)
        fitness = np.round(-abs(ours.samples(noise) - 1).sum(axis=1))  # rounding makes ties
        ours = climbed(ours, noise, fitness, settings)
        slowing = halving / (halving + generation) if halving else 1
        for weight, column, unit in zip(theirs, noise.T.tolist(), units, strict=True):
            gradient = plain_gradient(column, fitness.tolist())
            weight.climb(gradient, slowing * 0.2 * 0.5 * unit, slowing * 0.01)
        np.testing.assert_allclose(ours.mean, [weight.value for weight in theirs])


def test_tied_samples_share_their_rank():
    ranks = centred_ranks(np.array([7, -np.inf, 7, 9, 3]))
    assert ranks.tolist() == [0.125, -0.5, 0.125, 0.5, -0.25]


def test_samples_that_are_all_tied_leave_the_mean():
    gaussian = Gaussian.around(np.ones(2), 0.5, np.ones(2))
    noise = draw_noise(4, 2, True, np.random.default_rng(0))
    assert climbed(gaussian, noise, np.zeros(4), StrategySettings()).mean.tolist() == [1, 1]


def test_a_new_gene_takes_a_full_first_step_among_old_ones():
    settings = StrategySettings(rule="adam", rate=0.2, decay=0, halving=1)
    noise, fitness = np.array([[1.0, 1], [-1, -1]]), np.array([1.0, 0])
    old = climbed(Gaussian.around(np.zeros(1), 1, np.ones(1)), noise[:, :1], fitness, settings)
    wider = old.extended(np.array([1]), np.array([0, *old.mean]), np.ones(2))
    np.testing.assert_allclose(climbed(wider, noise, fitness, settings).mean, [0.2, 0.2 + 0.1])


def test_the_step_stays_whatever_the_children_do():
    breeder = Breeder("es", ADAM)
    lengths = np.array([100.0] + [1.0] * 16)
    assert {breeder.step(lengths=lengths).statistics["step"] for _ in range(5)} == {0.6}


def test_the_centre_averages_more_means_as_the_search_ages():
    breeder = Breeder("es", ADAM | {"strategy.averaging": 0.25})
    for kept in (1 / 9, 2 / 10, 0.25, 0.25):
        old = breeder.networks()[0].connections["weight"]
        breeder.step()
        centre, child, twin = (each.connections["weight"] for each in breeder.networks()[:3])
        np.testing.assert_allclose(centre, kept * old + (1 - kept) * (child + twin) / 2)


def test_crossing_twins_by_hand_gives_the_mean_that_the_run_makes_of_them():
    breeder = Breeder("es", ADAM | {"population.size": 3, "strategy.decay": 0})
    twins = [Relative.of(breeder.population, member) for member in (2, 1)]
    operators = breeder.algorithm.operators(breeder.state, 0)
    by_hand = operators.cross(twins, np.random.default_rng(0)).child
    breeder.step(lambda _: np.arange(3))
    _, child, twin = (each.connections["weight"] for each in breeder.networks())
    np.testing.assert_allclose(by_hand.connections["weight"], (child + twin) / 2, atol=1e-4)


@pytest.mark.parametrize(
    ("task", "rule"),
    [("gymnasium", "cma"), ("race", "cma"), ("game", "adam"), ("function", "adam")],
)
def test_the_rule_goes_by_the_kind_of_task(task, rule):
    assert Experiment.general(task, "es").settings["strategy.rule"] == rule


def test_a_game_may_ask_for_the_other_rule():
    assert Experiment.general("flappy", "es").settings["strategy.rule"] == "cma"


def test_powers_are_plain_products_which_every_processor_agrees_on():
    products = list(itertools.accumulate([0.9] * 300, operator.mul))
    assert _powers(0.9, np.arange(300.0, 0, -1)).tolist() == products[::-1]

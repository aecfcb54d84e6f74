"""These tests check the arithmetic of scores, fitness and input scaling."""

import numpy as np
import pytest

from neatlab.algorithms.results import EVALUATION, selection_fitness_of
from neatlab.engine.evaluation.scaling import (
    INPUT_STATISTICS,
    Observations,
    scaling_of,
    updated_statistics,
)
from neatlab.engine.evaluation.scores import Estimate
from neatlab.tasks.observed import SUMS, observe


def test_fitness_that_is_not_finite_keeps_its_order():
    evaluations = np.zeros(5, EVALUATION)
    evaluations["fitness"], evaluations["episodes"] = [np.inf, -1e300, np.nan, 2, -np.inf], 1
    infinite, tiny, nan, two, minus_infinite = selection_fitness_of(evaluations)
    assert np.inf > infinite > two > tiny > nan == minus_infinite > -np.inf


def test_scaling_follows_what_was_observed():
    seen, sums = np.array([[1.0, 5, np.nan], [-3, 5, 2], [5, 5, 4]]), np.zeros(3, SUMS)
    for observation in seen:
        observe(observation, sums)
    observed = Observations.none(3).with_episodes(sums[None])

    def scaling(method):
        statistics = updated_statistics(np.zeros(3, INPUT_STATISTICS), observed, method)
        return scaling_of(statistics, method)[["offset", "spread"]].tolist()

    assert scaling("none") == [(0, 1)] * 3
    assert scaling("size") == [(0, 3), (0, 5), (0, 3)]
    assert scaling("standard") == [(1, pytest.approx(seen[:, 0].std())), (5, 1), (3, 1)]
    assert scaling("robust") == scaling("standard")
    assert scaling("log") == scaling("size")


def test_log_scaling_squashes_every_input():
    assert scaling_of(np.zeros(3, INPUT_STATISTICS), "log")["squashed"].all()


@pytest.mark.parametrize(
    ("mean", "error", "text"),
    [(4847.84, 124.6, "4,847.8 ± 124.6"), (0.74, 0.0441, "0.740 ± 0.044"), (4, 0, "4")],
)
def test_a_score_is_written_with_enough_decimals_for_its_error(mean, error, text):
    assert str(Estimate(mean=mean, error=error, episodes=100)) == text

"""NSGA-II's sorting is checked against pymoo's."""

import numpy as np
import pytest
from pymoo.operators.survival.rank_and_crowding.metrics import get_crowding_function
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting

from neatlab.engine.evaluation.pareto import crowding_of, fronts_of, pareto_ranks


def pymoos_fronts(points):
    return NonDominatedSorting().do(-points, return_rank=True)[1]  # pymoo minimises


@pytest.mark.parametrize("objectives", [2, 3, 5])
@pytest.mark.parametrize("has_ties", [False, True])
def test_the_fronts_are_pymoo_s(objectives, has_ties):
    rng = np.random.default_rng(objectives)
    for size in (1, 2, 7, 150):
        points = rng.normal(0, 2, (size, objectives))
        points = points.round() if has_ties else points
        assert fronts_of(points).tolist() == pymoos_fronts(points).tolist()


@pytest.mark.parametrize("objectives", [2, 3, 5])
def test_the_order_is_that_of_pymoo_s_survival(objectives):
    points = np.random.default_rng(objectives).normal(size=(200, objectives))
    fronts, crowding = pymoos_fronts(points), np.zeros(len(points))
    for front in np.unique(fronts):
        crowding[fronts == front] = get_crowding_function("cd").do(-points[fronts == front])
        assert crowding_of(points[fronts == front]) == pytest.approx(crowding[fronts == front])
    best_first = np.lexsort((-points[:, 0], -crowding, fronts))
    assert (-pareto_ranks(points, demotes_copies=False)).argsort().tolist() == best_first.tolist()


def test_copies_of_one_point_fall_behind_a_dominated_one():
    points = np.array([(5.0, 5), (5, 5), (5, 5), (1, 1)])
    assert pareto_ranks(points, demotes_copies=False).argmin() == 3
    assert pareto_ranks(points, demotes_copies=True).argmin() == 2

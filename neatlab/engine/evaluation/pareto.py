"""These functions sort points as NSGA-II does (Deb, Pratap, Agarwal and Meyarivan, 2002).

`points` has a row for each genome and a column for each objective, and more is always better. One
point dominates another if it is as good in every objective, and better in at least one.
"""

import numpy as np


def fronts_of(points: np.ndarray) -> np.ndarray:
    """Return each point's front. Front 0 is undominated, front 1 is so without it, and so on."""
    distinct, copies = np.unique(points, axis=0, return_inverse=True)
    fronts = np.zeros(len(distinct), np.int64)
    # The rows are sorted, so only a later one can dominate an earlier one.
    for place in range(len(distinct) - 2, -1, -1):
        dominates = (distinct[place + 1 :] >= distinct[place]).all(axis=1)
        fronts[place] = fronts[place + 1 :].max(where=dominates, initial=-1) + 1
    return fronts[copies]


def crowding_of(points: np.ndarray) -> np.ndarray:
    """Return the crowding distance of each point of one front: the gap between its neighbours.

    The gaps are shares of each objective's range, and are averaged. A point at an end of the front
    gets infinity, and a copy of an earlier point gets 0.
    """
    distinct, firsts = np.unique(points, axis=0, return_index=True)
    gaps = np.zeros(len(distinct)) if len(distinct) > 1 else np.full(1, np.inf)
    for values in distinct.T:
        order = values.argsort(kind="stable")
        if span := values[order[-1]] - values[order[0]]:
            gaps[order[1:-1]] += (values[order[2:]] - values[order[:-2]]) / span
            gaps[order[[0, -1]]] = np.inf
    distances = np.zeros(len(points))
    distances[firsts] = gaps / points.shape[1]
    return distances


def pareto_ranks(points: np.ndarray, demotes_copies: bool) -> np.ndarray:
    """Return a whole number for each point, which is larger for a better one.

    An earlier front is better, then a less crowded place in it, and then the first objective. With
    `demotes_copies`, each copy of a point falls one front behind the copy before it.
    """
    fronts = fronts_of(points)
    if demotes_copies:
        kinds = np.unique(points, axis=0, return_inverse=True)[1]
        order = kinds.argsort(kind="stable")
        fronts[order] += np.arange(len(order)) - kinds[order].searchsorted(kinds[order])
    crowding = np.zeros(len(points))
    for front in np.unique(fronts):
        crowding[fronts == front] = crowding_of(points[fronts == front])
    merits = np.column_stack([-fronts, crowding, points[:, 0]])
    return np.unique(merits, axis=0, return_inverse=True)[1]


def is_covered(point: np.ndarray, others: np.ndarray) -> bool:
    """Return whether any of the others dominates a point, or equals it."""
    return bool((others >= point).all(axis=1).any())

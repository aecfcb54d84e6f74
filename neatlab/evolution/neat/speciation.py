"""Sorting children into species, and moving the threshold that separates them."""

import math
from typing import NamedTuple

import numpy as np

from neatlab.compiled import kernel
from neatlab.evolution.neat.distance import Measure, distance_terms
from neatlab.evolution.neat.settings import SpeciationSettings
from neatlab.network.graphs import Graphs, span

# Bounds a generation's time when the threshold is tiny: past it, a child joins the nearest.
MAX_SPECIES = 300
SEARCH_TRIES = 12


class Sorting(NamedTuple):
    """`groups` numbers the old species as their representatives were given, then the new ones."""

    groups: np.ndarray
    species: int  # how many have members
    mean_terms: np.ndarray  # distance to the representative: excess, disjoint, weights


@kernel
def assign(
    children: Graphs, representatives: Graphs, threshold: float, measure: Measure
) -> Sorting:
    """Each child joins the first species within the threshold, or founds a new one."""
    size, old = len(children.node_start) - 1, len(representatives.node_start) - 1
    groups, founders = np.zeros(size, np.int64), np.zeros(size, np.int64)
    members, terms, count = np.zeros(old + size, np.int64), np.zeros(3), old
    for child in range(size):
        genes = span(children.connections, children.connection_start, child)
        nearest, nearest_terms = math.inf, (0.0, 0.0, 0.0)
        for group in range(count):
            graphs, index = (
                (representatives, group) if group < old else (children, founders[group - old])
            )
            theirs = span(graphs.connections, graphs.connection_start, index)
            found = distance_terms(genes, theirs, measure)
            if sum(found) < nearest:
                nearest, nearest_terms, groups[child] = sum(found), found, group
                if nearest < threshold:
                    break
        if nearest >= threshold and count < MAX_SPECIES:
            groups[child], founders[count - old] = count, child
            nearest_terms, count = (0.0, 0.0, 0.0), count + 1
        members[groups[child]] += 1
        for term in range(3):
            terms[term] += nearest_terms[term] / size
    return Sorting(groups, int(np.count_nonzero(members)), terms)


def stepped(threshold: float, species: int, settings: SpeciationSettings) -> float:
    """One step up for too many species, or down for too few."""
    direction = (species > settings.most) - (species < settings.fewest)
    if not direction:
        return threshold
    return _bounded(round(threshold + direction * settings.step, 9), settings)


def searched(
    children: Graphs,
    representatives: Graphs,
    threshold: float,
    measure: Measure,
    settings: SpeciationSettings,
) -> tuple[float, Sorting]:
    """A threshold near the old one that gives the wanted number of species, or else fewer."""
    too_fine, too_coarse, stride = 0.0, math.inf, 1.1
    fallback = None
    for _ in range(SEARCH_TRIES):
        sorting = assign(children, representatives, threshold, measure)
        if settings.fewest <= sorting.species <= settings.most:
            return threshold, sorting
        if sorting.species > settings.most:
            too_fine, following = threshold, threshold * stride
        else:
            too_coarse, following, fallback = threshold, threshold / stride, (threshold, sorting)
        if too_fine and too_coarse < math.inf:
            following = math.sqrt(too_fine * too_coarse)
        if _bounded(following, settings) == threshold:
            return fallback or (threshold, sorting)
        threshold, stride = _bounded(following, settings), stride * stride
    return fallback or (threshold, assign(children, representatives, threshold, measure))


def _bounded(threshold: float, settings: SpeciationSettings) -> float:
    return min(max(threshold, settings.lowest), settings.highest)

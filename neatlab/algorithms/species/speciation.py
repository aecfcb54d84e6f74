"""These functions assign genomes to species, and adapt the compatibility threshold."""

import math
from typing import NamedTuple

import numpy as np

from neatlab.algorithms.species.distance import DistanceCoefficients, distance_terms
from neatlab.algorithms.species.settings import SpeciationSettings
from neatlab.core.compiled import kernel
from neatlab.network.graphs import Graphs, span

# Bounds a generation's time when the threshold is tiny: past it, a child joins the nearest.
MAX_SPECIES = 300
SEARCH_TRIES = 12


class SpeciesAssignment(NamedTuple):
    """Each genome's species, as an index: the old species in their given order, then new ones."""

    groups: np.ndarray
    species: int  # how many have members
    mean_terms: np.ndarray  # distance to the representative: excess, disjoint, weights


@kernel
def assign(
    children: Graphs,
    representatives: Graphs,
    threshold: float,
    coefficients: DistanceCoefficients,
    most: int,
) -> SpeciesAssignment:
    """Put each child in the first species within the threshold, or let it found a new one.

    The assignment is left unfinished as soon as more than `most` species have members.
    """
    size, old = len(children.node_start) - 1, len(representatives.node_start) - 1
    groups, founders = np.zeros(size, np.int64), np.zeros(size, np.int64)
    members = np.zeros(old + size, np.int64)
    terms = np.zeros(3)
    count = old
    living = 0
    for child in range(size):
        genes = span(children.connections, children.connection_start, child)
        nearest = math.inf
        nearest_terms = (0.0, 0.0, 0.0)
        for group in range(count):
            graphs, index = (
                (representatives, group) if group < old else (children, founders[group - old])
            )
            theirs = span(graphs.connections, graphs.connection_start, index)
            found = distance_terms(genes, theirs, coefficients)
            distance = found[0] + found[1] + found[2]  # `sum` is slow to compile
            if distance < nearest:
                nearest = distance
                nearest_terms = found
                groups[child] = group
                if nearest < threshold:
                    break
        if nearest >= threshold and count < MAX_SPECIES:
            groups[child], founders[count - old] = count, child
            nearest_terms = (0.0, 0.0, 0.0)
            count = count + 1
        living += members[groups[child]] == 0
        if living > most:
            break
        members[groups[child]] += 1
        for term in range(3):
            terms[term] += nearest_terms[term] / size
    return SpeciesAssignment(groups, living, terms)


def step_threshold(threshold: float, species: int, settings: SpeciationSettings) -> float:
    """Raise the threshold by a step if there are too many species, or lower it if too few."""
    direction = (species > settings.most) - (species < settings.fewest)
    if not direction:
        return threshold
    return _bounded(round(threshold + direction * settings.step, 9), settings)


def search_threshold(
    children: Graphs,
    representatives: Graphs,
    threshold: float,
    coefficients: DistanceCoefficients,
    settings: SpeciationSettings,
) -> tuple[float, SpeciesAssignment]:
    """Search near the old threshold for one that gives the wanted number of species, or fewer."""
    too_fine = 0.0
    too_coarse = math.inf
    stride = 1.1
    fallback = None
    for _ in range(SEARCH_TRIES):
        sorting = assign(children, representatives, threshold, coefficients, settings.most)
        if settings.fewest <= sorting.species <= settings.most:
            return threshold, sorting
        if sorting.species > settings.most:
            too_fine = threshold
            following = threshold * stride
        else:
            too_coarse = threshold
            following = threshold / stride
            fallback = (threshold, sorting)
        if too_fine and too_coarse < math.inf:
            following = math.sqrt(too_fine * too_coarse)
        if _bounded(following, settings) == threshold:
            break
        threshold = _bounded(following, settings)
        stride = stride * stride
    if fallback:
        return fallback
    return threshold, assign(children, representatives, threshold, coefficients, children.size)


def _bounded(threshold: float, settings: SpeciationSettings) -> float:
    return min(max(threshold, settings.lowest), settings.highest)

"""These kernels measure genetic distance and form species as neat-python does."""

import math
from typing import NamedTuple

import numpy as np

from neatlab.algorithms.genes.crossover import FIRST, seek
from neatlab.algorithms.species.speciation import MAX_SPECIES
from neatlab.core.compiled import kernel, lean_kernel
from neatlab.network.graphs import Graphs


class Compatibility(NamedTuple):
    threshold: float
    disjoint_coefficient: float
    weight_coefficient: float


@kernel
def speciate(
    children: Graphs, order: np.ndarray, old: Graphs, compatibility: Compatibility
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each child's species, each species' representative, and the mean distance's terms.

    Each of the `old` representatives is succeeded by the child that is nearest to it. Then each
    other child, in the given `order`, joins the nearest species within the threshold or founds one.
    """
    groups = np.full(len(order), -1, np.int64)
    representatives = np.zeros(len(order), np.int64)
    terms = np.zeros(2)
    count = len(old.node_start) - 1
    for group in range(count):
        nearest = math.inf
        for child in order:
            if groups[child] < 0:
                distance = sum(distance_terms(old, group, children, child, compatibility))
                if distance < nearest or nearest == math.inf:
                    nearest, representatives[group] = distance, child
        groups[representatives[group]] = group
    for child in order:
        if groups[child] >= 0:
            continue
        nearest = compatibility.threshold if count < MAX_SPECIES else math.inf
        nearest_terms = (0.0, 0.0)
        for group in range(count):
            found = distance_terms(children, representatives[group], children, child, compatibility)
            if sum(found) < nearest:
                nearest, nearest_terms, groups[child] = sum(found), found, group
        if groups[child] < 0:
            groups[child], representatives[count] = count, child
            count += 1
        for term in range(2):
            terms[term] += nearest_terms[term] / len(order)
    return groups, representatives[:count], terms


@lean_kernel
def distance_terms(
    ours: Graphs, first: int, theirs: Graphs, second: int, compatibility: Compatibility
) -> tuple[float, float]:
    """Return what the disjoint genes and the matching genes add to two genomes' distance."""
    nodes = _compare_nodes(
        ours.nodes[ours.node_start[first] : ours.node_start[first + 1]],
        theirs.nodes[theirs.node_start[second] : theirs.node_start[second + 1]],
    )
    connections = _compare_connections(
        ours.connections[ours.connection_start[first] : ours.connection_start[first + 1]],
        theirs.connections[theirs.connection_start[second] : theirs.connection_start[second + 1]],
    )
    return (
        compatibility.disjoint_coefficient * (nodes[0] + connections[0]),
        compatibility.weight_coefficient * (nodes[1] + connections[1]),
    )


@lean_kernel
def _compare_nodes(ours: np.ndarray, theirs: np.ndarray) -> tuple[float, float]:
    there, matching, difference = FIRST, 0, 0.0
    for gene in ours:
        there, is_match = seek(theirs["key"], gene.key, there)
        if is_match:
            other = theirs[there]
            matching += 1
            difference += abs(gene.bias - other.bias) + abs(gene.response - other.response)
            difference += gene.activation != other.activation
    return _per_gene(len(ours), len(theirs), matching, difference)


@lean_kernel
def _compare_connections(ours: np.ndarray, theirs: np.ndarray) -> tuple[float, float]:
    there, matching, difference = FIRST, 0, 0.0
    for gene in ours:
        there, is_match = seek(theirs["innovation"], gene.innovation, there)
        if is_match:
            other = theirs[there]
            matching += 1
            difference += abs(gene.weight - other.weight) + (gene.enabled != other.enabled)
    return _per_gene(len(ours), len(theirs), matching, difference)


@lean_kernel
def _per_gene(ours: int, theirs: int, matching: int, difference: float) -> tuple[float, float]:
    """Return the count of disjoint genes and the matching ones' difference, each per gene."""
    size = max(ours, theirs, 1)
    return (ours + theirs - 2 * matching) / size, difference / size

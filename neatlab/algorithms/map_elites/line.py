"""A child varies along the line between two genomes (Vassiliades and Mouret, 2018)."""

import numpy as np

from neatlab.algorithms.genes.mutation import LARGEST
from neatlab.algorithms.species.distance import DistanceCoefficients, distance_terms
from neatlab.core.compiled import kernel, lean_kernel
from neatlab.network.graphs import Graphs, node_index, span

_LIKENESS = DistanceCoefficients(excess=1.0, disjoint=1.0, weights=1.0, uncounted=0)


@kernel
def most_alike(graphs: Graphs, parents: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """Return a mate for each parent: the most similar other genome in its row of candidates."""
    mates = candidates[:, 0].copy()
    for child, parent in enumerate(parents):
        ours = span(graphs.connections, graphs.connection_start, parent)
        least = np.inf
        for candidate in candidates[child]:
            theirs = span(graphs.connections, graphs.connection_start, candidate)
            excess, disjoint, weights = distance_terms(ours, theirs, _LIKENESS)
            if candidate != parent and excess + disjoint + weights < least:
                least = excess + disjoint + weights
                mates[child] = candidate
    return mates


@kernel
def move_towards(children: Graphs, graphs: Graphs, mates: np.ndarray, amounts: np.ndarray) -> None:
    """Move each child's weights and biases towards its mate's, by its share in `amounts`."""
    for child, mate in enumerate(mates):
        theirs = span(graphs.connections, graphs.connection_start, mate)
        place = 0
        for gene in span(children.connections, children.connection_start, child):
            while place < len(theirs) and theirs[place].innovation < gene.innovation:
                place += 1
            if place < len(theirs) and theirs[place].innovation == gene.innovation:
                gene.weight = _along(gene.weight, theirs[place].weight, amounts[child])
        their_nodes = span(graphs.nodes, graphs.node_start, mate)
        for node in span(children.nodes, children.node_start, child):
            place = node_index(their_nodes, node.key)
            if place >= 0:
                node.bias = _along(node.bias, their_nodes[place].bias, amounts[child])


@lean_kernel
def _along(ours: float, theirs: float, amount: float) -> float:
    return min(max(ours + amount * (theirs - ours), -LARGEST), LARGEST)

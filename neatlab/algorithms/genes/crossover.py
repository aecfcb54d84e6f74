"""In NEAT's crossover a child has its fittest parent's structure, so it cannot gain a cycle."""

from typing import Any

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.genes.rates import Rates
from neatlab.core.compiled import kernel, lean_kernel
from neatlab.network.graphs import Graphs, node_index, span

FIRST: Any = np.int64(0)  # where `seek` begins; a literal 0 would compile it twice


@lean_kernel
def seek(numbers: np.ndarray, wanted: int, place: int) -> tuple[int, bool]:
    """Advance through ascending gene numbers. Return where `wanted` belongs, and if it is there."""
    while place < len(numbers) and numbers[place] < wanted:
        place += 1
    return place, place < len(numbers) and numbers[place] == wanted


@kernel
def cross_connections(
    child: np.ndarray, graphs: Graphs, mates: np.ndarray, rates: Rates, rng: Generator
) -> None:
    """Mix the mates' matching genes into `child`, a copy of the fittest parent's connections."""
    donors = np.ones(len(child), np.int64)
    for mate in mates:
        theirs = span(graphs.connections, graphs.connection_start, mate)
        place = FIRST
        for index, gene in enumerate(child):
            place, is_match = seek(theirs["innovation"], gene.innovation, place)
            if is_match:
                donors[index] += 1
                gene.enabled &= theirs[place].enabled
                if rates.average:
                    gene.weight += (theirs[place].weight - gene.weight) / donors[index]
                elif rng.random() * donors[index] < 1.0:  # leaves every donor equally likely
                    gene.weight = theirs[place].weight
    for gene in child:
        if not gene.enabled:
            gene.enabled = rng.random() >= rates.stay_disabled


@kernel
def cross_nodes(
    child: np.ndarray, graphs: Graphs, mates: np.ndarray, rates: Rates, rng: Generator
) -> None:
    """Mix the mates' matching nodes into `child`. With averaged biases, activations stay."""
    for gene in child:
        donors = 1
        for mate in mates:
            theirs = span(graphs.nodes, graphs.node_start, mate)
            place = node_index(theirs, gene.key)
            if place >= 0:
                donors += 1
                if rates.average:
                    gene.bias += (theirs[place].bias - gene.bias) / donors
                elif rng.random() * donors < 1.0:
                    gene.bias, gene.activation = theirs[place].bias, theirs[place].activation

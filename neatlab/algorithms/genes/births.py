"""A birth in classic NEAT is explained by breeding the child again with the same random numbers.

To learn who gave each gene, the kernel crosses the parents once more in the same way, but with each
parent's weights and biases replaced by its index among the parents.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.birth import BLEND, Birth, Inheritance, Numbering, Operators, Relative
from neatlab.algorithms.genes.breeding import breed
from neatlab.algorithms.genes.innovation import Innovations
from neatlab.algorithms.population import NOBODY, Population
from neatlab.network.graphs import Graphs

ROOM_FOR_ONE_CHILD = 16  # in structural changes
Breed = Callable[..., Graphs]  # a kernel with the arguments of `breed`, for its own kind of rates


def classic_births(
    parents: Population,
    matings: np.ndarray,
    is_spared: np.ndarray,
    rates: Any,
    innovations: Innovations,
    rng: Generator,
    breed: Breed = breed,
) -> Callable[[int], Birth]:
    """Return a function that explains any child's birth. Call this just before `breed`."""
    start = deepcopy((innovations, rng))

    def birth(child: int) -> Birth:
        innovations, rng = deepcopy(start)
        breed(parents.graphs, matings[:child], is_spared[:child], rates, innovations, rng)
        mates = matings[child][matings[child] != NOBODY]
        relatives = [Relative.of(parents, mate) for mate in mates]
        return _birth(relatives, bool(is_spared[child]), rates, innovations, rng, breed)

    return birth


def fresh_innovations(numbering: Numbering) -> Innovations:
    """Return an empty table of innovation numbers, with room for one child that is bred by hand."""
    return Innovations.with_room(ROOM_FOR_ONE_CHILD, *numbering)


@dataclass(frozen=True)
class ClassicOperators(Operators):
    rates: Any
    numbering: Numbering
    breed: Breed = field(default=breed, kw_only=True)

    def cross(self, parents: Sequence[Relative], rng: Generator) -> Birth:
        return _birth(parents, True, self.rates, fresh_innovations(self.numbering), rng, self.breed)

    def mutate(self, parent: Relative, numbering: Numbering, rng: Generator) -> Birth:
        return _birth([parent], False, self.rates, fresh_innovations(numbering), rng, self.breed)


def _birth(
    parents: Sequence[Relative],
    is_spared: bool,
    rates: Any,
    innovations: Innovations,
    rng: Generator,
    breed: Breed,
) -> Birth:
    graphs = Graphs.of([(parent.nodes, parent.connections) for parent in parents])
    mating = np.arange(len(parents)).reshape(1, -1)

    def bred(graphs: Graphs, is_spared: bool, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
        return breed(graphs, mating, np.array([is_spared]), rates, innovations, rng).graph(0)

    if len(parents) == 1:
        return Birth.of_clone(Relative(*bred(graphs, is_spared, rng)), parents[0])
    crossed = bred(graphs, True, deepcopy(rng))
    marked_nodes, marked_connections = bred(_marked(graphs), True, deepcopy(rng))
    child = Relative(*bred(graphs, is_spared, rng))
    marks = marked_nodes["bias"], marked_connections["weight"]
    node_donors, connection_donors = (_donors(each, rates.average) for each in marks)
    inherited = Inheritance("Crossover", *crossed, node_donors, connection_donors, "average")
    return Birth(child, _method(rates.average, is_spared), parents, inherited)


def _marked(graphs: Graphs) -> Graphs:
    """Return copies of the genomes in which every bias and weight is the genome's own index."""
    marked = deepcopy(graphs)
    marked.nodes["bias"] = np.arange(graphs.size).repeat(np.diff(graphs.node_start))
    marked.connections["weight"] = np.arange(graphs.size).repeat(np.diff(graphs.connection_start))
    return marked


def _donors(marks: np.ndarray, is_averaged: bool) -> np.ndarray:
    """Return which parent gave each gene of a marked child. An average above 0 is a blend."""
    return np.where(marks > 0, BLEND, 0) if is_averaged else marks.astype(np.int64)


def _method(is_averaged: bool, is_spared: bool) -> str:
    matching = "is the parents' average" if is_averaged else "comes from one parent at random"
    method = f"Each matching gene {matching}; disjoint and excess genes come only from A."
    return method + " It was not mutated." * is_spared

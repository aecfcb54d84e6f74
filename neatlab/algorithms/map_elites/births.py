"""In a birth of MAP-Elites, a parent moves along the line to a mate, and is then mutated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.birth import Birth, Inheritance, Relative
from neatlab.algorithms.genes.births import ClassicOperators
from neatlab.algorithms.map_elites.line import move_towards
from neatlab.algorithms.population import Population
from neatlab.network.graphs import Graphs


@dataclass(frozen=True)
class LineBirths:
    """A function that explains any child's birth. `parents` and `mates` are indices in `pool`.

    `mutants` gives each child's birth as if it were a clone of the point on its line.
    """

    pool: Population
    parents: np.ndarray
    mates: np.ndarray
    amounts: np.ndarray
    mutants: Callable[[int], Birth]

    def __call__(self, member: int) -> Birth:
        mutant = self.mutants(member)
        parent = Relative.of(self.pool, self.parents[member])
        if self.mates[member] == self.parents[member]:
            return Birth.of_clone(mutant.child, parent)
        mate = Relative.of(self.pool, self.mates[member])
        return _on_line(mutant.child, mutant.parents[0], parent, mate, self.amounts[member])


@dataclass(frozen=True)
class LineOperators(ClassicOperators):
    line: float = 0.0  # the standard deviation of a move

    def cross(self, parents: Sequence[Relative], rng: Generator) -> Birth:
        graphs = Graphs.of([(parent.nodes, parent.connections) for parent in parents])
        moved = graphs.take(np.array([0]))
        amounts = rng.normal(0, self.line, 1)
        move_towards(moved, graphs, np.array([1]), amounts)
        child = Relative(*moved.graph(0))
        return _on_line(child, child, parents[0], parents[1], amounts[0])


def _on_line(
    child: Relative, moved: Relative, parent: Relative, mate: Relative, amount: float
) -> Birth:
    way = "towards" if amount >= 0 else "away from"
    method = f"It has A's genes. Those that match moved {way} B's, by {abs(amount):.0%} of the gap."
    parents = [parent._replace(share=1 - amount), mate._replace(share=amount)]
    inherited = Inheritance.from_mix("Blend", moved, mate, "on the line")
    return Birth(child, method, parents, inherited)

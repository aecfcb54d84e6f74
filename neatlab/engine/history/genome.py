"""A `Genome` is a single genome, taken out of its population's arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from neatlab.algorithms.population import NOBODY, Population


@dataclass(frozen=True)
class Genome:
    id: int
    born: int
    parents: list[int]  # their ids, the fittest first
    nodes: np.ndarray
    connections: np.ndarray

    @classmethod
    def of(cls, population: Population, member: int) -> Self:
        id, born, *_ = population.members[member].tolist()
        parents = [parent for parent in population.parents[member].tolist() if parent != NOBODY]
        return cls(id, born, parents, *population.graphs.graph(member))

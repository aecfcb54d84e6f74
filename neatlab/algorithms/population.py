"""A population is a generation's genomes, with their ids and their parents."""

from typing import NamedTuple

import numpy as np

from neatlab.network.graphs import Graphs
from neatlab.network.network import Network

NOBODY = -1
MAX_POPULATION = 10_000
MAX_POPULATION_GENES = 20_000_000
MEMBER = np.dtype([("id", "<i8"), ("born", "<i4"), ("species", "<i4")])


class Population(NamedTuple):
    """The genomes of one generation. Each is called a member, and is known by its index."""

    members: np.ndarray  # a MEMBER row for each
    parents: np.ndarray  # a row of genome ids for each, the fittest first, padded with NOBODY
    graphs: Graphs

    @property
    def size(self) -> int:
        return len(self.members)

    def network(self, member: int, outputs: int, scaling: np.ndarray) -> Network:
        """Return a member as a network that does not keep the population's arrays alive."""
        nodes, connections = self.graphs.graph(member)
        return Network(outputs, nodes.copy(), connections.copy(), scaling)

    def take(self, indices: np.ndarray) -> "Population":
        return Population(self.members[indices], self.parents[indices], self.graphs.take(indices))


def newborn(first_id: int, count: int, generation: int) -> np.ndarray:
    """Return MEMBER rows for `count` genomes born in this generation, with consecutive ids."""
    members = np.zeros(count, MEMBER)
    members["id"] = np.arange(first_id, first_id + count)
    members["born"] = generation
    return members


def orphans(count: int) -> np.ndarray:
    """Return a table of parents for `count` genomes that have none."""
    return np.full((count, 1), NOBODY, np.int64)


def offspring_identities(
    members: np.ndarray,
    their_parents: np.ndarray,
    matings: np.ndarray,
    is_elite: np.ndarray,
    next_id: int,
    generation: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the MEMBER rows and the parents' ids of a new generation.

    `matings` holds a row of indices into `members` for each child, padded with NOBODY. An elite
    keeps its id, its birth and its parents.
    """
    elites = matings[is_elite, 0]
    children = newborn(next_id, len(matings), generation)
    children[is_elite] = members[elites]
    width = max(matings.shape[1], their_parents.shape[1])
    parents = np.full((len(matings), width), NOBODY, np.int64)
    parents[:, : matings.shape[1]] = np.where(matings == NOBODY, NOBODY, members["id"][matings])
    parents[is_elite, : their_parents.shape[1]] = their_parents[elites]
    return children, parents

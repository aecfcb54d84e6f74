"""Recent parents are kept in memory, so that a champion's ancestors can still be stored.

An ancestor is a first parent: the fittest of a cross, which gives the child its structure.
"""

import numpy as np

from neatlab.algorithms.population import Population
from neatlab.engine.history.genome import Genome

MOST_GENES_HELD = 4_000_000
FEW_GENES = 5_000  # a population this small is cheaper to keep whole than to sift


class Lineage:
    """A lineage holds the parents since the last checkpoint. Older ones are in the run's file."""

    def __init__(self) -> None:
        self._past: list[Population] = []
        self._latest: Population | None = None
        self._genes = 0

    @property
    def is_full(self) -> bool:
        return self._genes > MOST_GENES_HELD

    def follow(self, generation: int, population: Population) -> None:
        """Add a generation, and drop the previous generation's genomes that left no child."""
        if (kept := self._latest) is not None:
            if len(kept.graphs.connections) > FEW_GENES:
                children = population.members["born"] == generation
                is_parent = np.isin(kept.members["id"], population.parents[children, 0])
                kept = kept.take(np.flatnonzero(is_parent))
            self._past.append(kept)
            self._genes += len(kept.graphs.connections)
        self._latest = population

    def ancestors(self, members: np.ndarray, stored: set[int]) -> list[Genome]:
        """Return the ancestors of the newest generation's `members`, back to any stored one."""
        assert self._latest is not None
        wanted = set(self._latest.parents[members, 0].tolist()) - stored
        found = []
        for population in [self._latest, *reversed(self._past)]:
            if not wanted:
                break
            ids = population.members["id"].tolist()
            for id in wanted.intersection(ids):
                found.append(Genome.of(population, ids.index(id)))
                wanted.remove(id)
                wanted.update(parent for parent in found[-1].parents[:1] if parent not in stored)
        return found

    def restart(self) -> None:
        self._past = []
        self._genes = 0

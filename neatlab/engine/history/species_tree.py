"""A run's species form a family tree: which split from which, and when and why each ended."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from neatlab.algorithms.event import SpeciesEnded, SpeciesFounded
from neatlab.algorithms.population import NOBODY
from neatlab.engine.history.history import History


@dataclass
class Branch:
    """A species in the family tree. Its `parent` is NOBODY in generation 0, and None if unknown."""

    species: int
    born: int
    parent: int | None
    sizes: "array[int]" = field(default_factory=lambda: array("i"))  # in each generation it lived
    genomes: int = 0  # the sum of its sizes
    last: int = 0  # the last generation in which it lived
    cause: str = ""  # why it ended


class SpeciesTree:
    """The family tree of a run's species. Updating it reads only the history's new generations."""

    def __init__(self, history: History) -> None:
        import networkx as nx  # slow to import

        self.history = history
        self.branches: dict[int, Branch] = {}
        self.graph: nx.DiGraph[int] = nx.DiGraph()  # from each species to those that split from it
        self._rows_read = 0
        self._events_read = 0

    def catch_up(self) -> None:
        rows = self.history.featured[self._rows_read :]
        self._rows_read += len(rows)
        rows = rows[rows["size"] > 0]  # the others are not their species' best
        for generation, species, size in rows[["generation", "species", "size"]].tolist():
            if species not in self.branches:
                self.branches[species] = Branch(species, generation, None if generation else NOBODY)
                self.graph.add_node(species)
            branch = self.branches[species]
            branch.sizes.append(size)
            branch.genomes += size
            branch.last = generation
        events = [event for _, event in self.history.events[self._events_read :]]
        self._events_read += len(events)
        self.add_splits(event for event in events if isinstance(event, SpeciesFounded))
        for event in events:
            if isinstance(event, SpeciesEnded) and event.species in self.branches:
                self.branches[event.species].cause = event.cause

    def add_splits(self, splits: Iterable[SpeciesFounded]) -> None:
        for split in splits:
            if split.species in self.branches:
                self.branches[split.species].parent = split.parent
                if split.parent in self.branches:
                    self.graph.add_edge(split.parent, split.species)

    def unrecorded(self) -> list[int]:
        """Return the generations that founded a species whose parent species is not known."""
        return sorted({branch.born for branch in self.branches.values() if branch.parent is None})

    def between(self, first: int, last: int) -> list[int]:
        """Return the species that lived in any generation from `first` to `last`."""
        return [
            species
            for species, branch in self.branches.items()
            if branch.born <= last and branch.last >= first
        ]

    def main_line(self, species: list[int], last: int, most: int) -> list[int]:
        """Return the `most` largest species, those alive in `last`, and the ancestors of both."""
        by_size = sorted(species, key=lambda each: -self.branches[each].genomes)
        living = [each for each in species if self.branches[each].last >= last]
        among = set(species)
        kept: set[int] = set()
        for each in by_size[:most] + living:
            line: int | None = each
            while line in among and line not in kept:
                kept.add(line)
                line = self.branches[line].parent
        return sorted(kept)

    def lanes(self, species: list[int], room: int) -> dict[int, int]:
        """Give each species a row in the drawn tree. With more than `room` species, reuse rows."""
        if len(species) > room:
            return self._shared_lanes(species)
        import networkx as nx

        forest = self.graph.subgraph(species)
        roots = sorted(each for each, parents in forest.in_degree if not parents)
        # With the youngest child next to its parent, no lines cross.
        walks = (
            nx.dfs_preorder_nodes(forest, root, sort_neighbors=lambda each: sorted(each)[::-1])
            for root in roots
        )
        return {each: lane for lane, each in enumerate(each for walk in walks for each in walk)}

    def _shared_lanes(self, species: list[int]) -> dict[int, int]:
        """Give each species the free row that is nearest to the row of its parent species."""
        branches = [self.branches[each] for each in sorted(species)]
        span = max(each.last for each in branches) - min(each.born for each in branches)
        gap = 2 + span // 60  # room for the mark of an end, and the next one's number
        lanes: dict[int, int] = {}
        free_from: list[int] = []
        for branch in branches:
            free = np.flatnonzero(np.array(free_from) <= branch.born)
            if len(free):
                wanted = 0 if branch.parent is None else lanes.get(branch.parent, 0)
                lane = int(free[np.abs(free - wanted).argmin()])
            else:
                lane = len(free_from)
                free_from.append(0)
            lanes[branch.species] = lane
            free_from[lane] = branch.last + gap + 1
        return lanes

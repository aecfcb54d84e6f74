"""The archive of MAP-Elites holds the elite, or best genome so far, of each cell of behaviour."""

from typing import NamedTuple

import numpy as np

from neatlab.algorithms.population import Population
from neatlab.algorithms.results import LARGEST
from neatlab.network.graphs import Graphs

REACH = 2  # in cells; an elite is compared with those so near
LEAST_LEAD = 0.001  # as a share of the scores' span, so that every elite keeps a chance
WEARINESS = 2 / 3  # an elite's chance falls with this power of the children that it has had


class Archive(NamedTuple):
    """The elites of a map, with their cells and scores. The arrays are sorted by cell.

    A score of minus infinity marks an elite from before the task's rules changed, which any child
    beats.
    """

    elites: Population
    cells: np.ndarray
    scores: np.ndarray
    children: np.ndarray  # how many children each elite has had

    @classmethod
    def empty(cls, like: Population) -> "Archive":
        none = np.zeros(0, np.int64)
        return cls(like.take(none), none, np.zeros(0), none)

    def with_entries(
        self, population: Population, cells: np.ndarray, scores: np.ndarray
    ) -> tuple["Archive", np.ndarray]:
        """Add the genomes that beat their cell's elite.

        Return the new archive, and the indices of the genomes that were added.
        """
        members = np.flatnonzero(scores > -np.inf)
        all_cells = np.concatenate([self.cells, cells[members]])
        all_scores = np.concatenate([self.scores, scores[members]])
        best_first = np.lexsort((-all_scores, all_cells))  # a tie leaves the elite first
        kept = best_first[np.unique(all_cells[best_first], return_index=True)[1]]
        entrants = population.take(members)
        elites = Population(
            np.concatenate([self.elites.members, entrants.members]),
            np.concatenate([self.elites.parents, entrants.parents]),
            Graphs.joined([self.elites.graphs, entrants.graphs]),
        )
        children = np.concatenate([self.children, np.zeros(len(members), np.int64)])
        archive = Archive(elites.take(kept), all_cells[kept], all_scores[kept], children[kept])
        return archive, members[kept[kept >= len(self.cells)] - len(self.cells)]

    def chances(self, side: int, focus: float) -> np.ndarray:
        """Return each elite's chance to be a parent, which grows with its lead over nearby cells.

        Children land near their parent's cell, so those of a local leader are likeliest to take a
        cell. An empty cell counts as far behind.
        """
        is_scored = self.scores > -np.inf
        shares = np.zeros(len(self.scores))
        if is_scored.any():
            scores = self.scores[is_scored].clip(-LARGEST, LARGEST)
            low, high = np.percentile(scores, [5, 95])  # a few disasters must not set the scale
            shares[is_scored] = ((scores - low) / (high - low or np.ptp(scores) or 1)).clip(-1, 3)
        grid = np.full(side * side, -1.0)
        grid[self.cells[is_scored]] = shares[is_scored]
        padded = np.pad(grid.reshape(side, side), REACH, constant_values=np.inf)
        windows = np.lib.stride_tricks.sliding_window_view(padded, (2 * REACH + 1,) * 2)
        around = windows[np.divmod(self.cells, side)].reshape(len(shares), -1)
        leads = (shares[:, None] - around).clip(min=0).sum(axis=1) + LEAST_LEAD
        claims = (leads / (1 + self.children) ** WEARINESS) ** focus
        return claims / claims.sum()

"""This module counts every behaviour that a run has shown, on a grid of its first two measures."""

from typing import NamedTuple

import numpy as np

from neatlab.core.behaviour import cells_of, filled_ranges
from neatlab.storage.run_file import PAGE, RunFile
from neatlab.tasks.scenes import Footprints

SIDE = 160


class Reached(NamedTuple):
    """A grid of the behaviours of generations `first` to `last`. `newest` are those of `last`."""

    first: int
    last: int
    names: list[str]
    ranges: np.ndarray
    counts: np.ndarray  # by row and column
    newest: np.ndarray

    @property
    def levels(self) -> np.ndarray:
        """Return each cell's shade: 0 for no visit, 1 for one, and one more for each tripling."""
        return np.ceil(np.log(2 * self.counts + 1) / np.log(3) - 1e-9).astype(np.uint8)

    def footprints(self) -> Footprints:
        left, right, top, bottom = self.ranges.ravel().tolist()
        return Footprints((left, top, right - left, bottom - top), SIDE, self.levels.tobytes())


def read_reached(file: RunFile, first: int, last: int, known: Reached | None = None) -> Reached:
    """Count the behaviours of generations `first` to `last`, going on from `known` if possible."""
    measures = list(file.spec_at(last).measures.items())[:2]
    names = [name for name, _ in measures]
    given = [span for _, span in measures] + [(-0.5, 0.5)] * (2 - len(measures))
    reached = known if known and known.first == first and known.last <= last else None
    start = reached.last + 1 if reached else first
    while start <= last:
        end = min(start + PAGE - 1, last)
        each = [_pairs(outcome.results.behaviours) for outcome in file.outcomes(start, end)]
        pairs = np.concatenate(each)
        pairs = pairs[np.isfinite(pairs).all(axis=1)]
        spanned = np.concatenate([reached.ranges.T, pairs]) if reached else pairs
        if reached is None or (filled_ranges(given, spanned) != reached.ranges).any():
            ranges = filled_ranges(given, spanned, leaves_room=True)
            reached = Reached(first, first - 1, names, ranges, np.zeros((SIDE, SIDE), int), pairs)
            if start > first:  # a measure has outgrown the grid, so all is counted again
                start = first
                continue
        visits = np.bincount(cells_of(pairs, reached.ranges, SIDE), minlength=SIDE**2)
        counts = reached.counts + visits.reshape(SIDE, SIDE)
        reached = reached._replace(last=end, counts=counts, newest=each[-1])
        start = end + 1
    assert reached is not None
    return reached


def _pairs(behaviours: np.ndarray) -> np.ndarray:
    """Return each behaviour's first two measures, padded with zero. No measures give no rows."""
    pairs = np.zeros((len(behaviours) if behaviours.size else 0, 2))
    pairs[:, : behaviours.shape[1]] = behaviours[: len(pairs), :2]
    return pairs

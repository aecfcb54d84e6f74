"""A run records its map of behaviours as events, from which any past map can be read back.

The featured rows are the run's list of the genomes that it stores, which include every elite.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from neatlab.algorithms.event import Event
from neatlab.algorithms.results import LARGEST
from neatlab.core.documents import Score, Scored

EMPTY = -1


class MapBegun(Event, kind="map begun"):
    """An empty map of `side` by `side` cells has begun. Its columns go by the first measure."""

    measures: list[str]
    ranges: list[list[float]]
    side: int

    def text(self, unit: str) -> str:
        return f"A map of {self.side} by {self.side} cells begins"


class CellsTaken(Event, kind="cells taken"):
    """These genomes became the elites of these cells, each numbered row * side + column."""

    cells: list[int]
    genomes: list[int]


class MapSummary(Scored):
    """A map's coverage, and its QD score: the sum of its elites' training scores above a floor."""

    cells: int
    coverage: float
    qd_score: Score

    @classmethod
    def of(cls, scores: np.ndarray, side: int, floor: float) -> Self:
        scores = scores[scores > -math.inf].clip(-LARGEST, LARGEST)
        qd_score = math.fsum((scores - floor).clip(min=0).tolist())
        return cls(cells=len(scores), coverage=len(scores) / side**2, qd_score=qd_score)

    def __str__(self) -> str:
        qd_score = f"{self.qd_score:{',.0f' if 1000 <= abs(self.qd_score) < 1e15 else '.4g'}}"
        return f"{self.cells:,} cells ({self.coverage:.1%}), QD score {qd_score}"


class BehaviourMap(NamedTuple):
    """A map at one generation. Each cell has its elite's index in the featured rows, or EMPTY."""

    grid: MapBegun
    elites: np.ndarray

    @property
    def held(self) -> np.ndarray:
        """Return each elite's index in the run's featured rows, in the order of the cells."""
        return self.elites[self.elites != EMPTY]

    def centre(self, row: int, column: int) -> list[float]:
        """Return the two behaviour measures at the centre of a cell."""
        lows, highs = np.transpose(self.grid.ranges)
        shares = (np.array([column, row]) + 0.5) / self.grid.side
        return list((lows + shares * (highs - lows)).tolist())

    def columns(self, featured: np.ndarray) -> dict[str, np.ndarray]:
        """Return a table of the filled cells: their measures, and their elites' scores and ids."""
        centres = np.reshape(
            [self.centre(*at) for at in np.argwhere(self.elites != EMPTY)], (-1, 2)
        )
        own = {field: featured[field][self.held] for field in ("score", "genome", "generation")}
        names = [f"measure {name}" if name in own else name for name in self.grid.measures]
        return dict(zip(names, centres.T, strict=True)) | own


def map_at(
    events: Sequence[tuple[int, Event]], featured: np.ndarray, generation: float
) -> BehaviourMap | None:
    """Return the map as it stood after a generation, or None if the run has no map."""
    cells: list[int] = []
    genomes: list[int] = []
    for at, event in reversed(events):
        if at <= generation and isinstance(event, CellsTaken):
            cells += event.cells
            genomes += event.genomes
        elif at <= generation and isinstance(event, MapBegun):
            taken, newest = np.unique(np.array(cells, np.int64), return_index=True)
            by_id = featured["genome"].argsort(kind="stable")
            found = featured["genome"].searchsorted(np.array(genomes)[newest], sorter=by_id)
            elites = np.full(event.side**2, EMPTY)
            elites[taken] = by_id[found]
            return BehaviourMap(event, elites.reshape(event.side, event.side))
    return None

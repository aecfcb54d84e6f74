"""How a map of behaviours is told in a run's records, and read back from them."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from neatlab.algorithms.event import Event
from neatlab.core.documents import Score, Scored

EMPTY = -1


class MapBegun(Event, kind="map begun"):
    """An empty grid of side by side cells. Its columns go by the first measure."""

    measures: list[str]
    ranges: list[list[float]]
    side: int

    def text(self, unit: str) -> str:
        return f"A map of {self.side} by {self.side} cells begins"


class CellsTaken(Event, kind="cells taken"):
    """Each cell is row * side + column. Its new holder is among the featured genomes."""

    cells: list[int]
    genomes: list[int]


class MapSummary(Scored):
    """`qd_score` adds up the holders' scores in training, each from the map's floor."""

    cells: int
    coverage: float
    qd_score: Score

    @classmethod
    def of(cls, scores: np.ndarray, side: int, floor: float) -> Self:
        scores = scores[scores > -math.inf].clip(-1e100, 1e100)
        qd_score = math.fsum((scores - floor).clip(min=0).tolist())
        return cls(cells=len(scores), coverage=len(scores) / side**2, qd_score=qd_score)

    def __str__(self) -> str:
        qd_score = f"{self.qd_score:{',.0f' if 1000 <= abs(self.qd_score) < 1e15 else '.4g'}}"
        return f"{self.cells:,} cells ({self.coverage:.1%}), QD score {qd_score}"


class BehaviourMap(NamedTuple):
    """`holders` has, by row and column, a place among the run's featured genomes, or EMPTY."""

    grid: MapBegun
    holders: np.ndarray

    @property
    def held(self) -> np.ndarray:
        """The places of all holders, by cell."""
        return self.holders[self.holders != EMPTY]

    def centre(self, row: int, column: int) -> list[float]:
        """A cell's two measures."""
        lows, highs = np.transpose(self.grid.ranges)
        shares = (np.array([column, row]) + 0.5) / self.grid.side
        return list((lows + shares * (highs - lows)).tolist())

    def columns(self, featured: np.ndarray) -> dict[str, np.ndarray]:
        """A table of the cells that are held: their measures, and their holders."""
        centres = np.reshape(
            [self.centre(*at) for at in np.argwhere(self.holders != EMPTY)], (-1, 2)
        )
        own = {field: featured[field][self.held] for field in ("score", "genome", "generation")}
        names = [f"measure {name}" if name in own else name for name in self.grid.measures]
        return dict(zip(names, centres.T, strict=True)) | own


def map_at(
    events: Sequence[tuple[int, Event]], featured: np.ndarray, generation: float
) -> BehaviourMap | None:
    """As it stood after a generation. None if the run has no map."""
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
            holders = np.full(event.side**2, EMPTY)
            holders[taken] = by_id[found]
            return BehaviourMap(event, holders.reshape(event.side, event.side))
    return None

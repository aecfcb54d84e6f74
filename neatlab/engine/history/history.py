"""A history holds a run's records as columns, for plots, tables and reports."""

import math
from array import array
from collections.abc import Iterable

import numpy as np

from neatlab.algorithms.event import Event
from neatlab.engine.evaluation.champion import ChampionRecord
from neatlab.engine.history.events import TaskChanged
from neatlab.engine.history.records import GENOME_ROW, Edit, GenerationRecord


class History:
    """A history holds each statistic by generation, and a run's edits, events and best genomes.

    The records themselves are not kept, so it grows by only a few numbers a generation.
    """

    def __init__(self, records: Iterable[GenerationRecord] = ()) -> None:
        self.last: GenerationRecord | None = None
        self.edits: list[tuple[int, Edit]] = []
        self.events: list[tuple[int, Event]] = []
        self.champion_changes: list[int] = []  # those with a new or newly scored champion
        self.champion: ChampionRecord | None = None
        self._series: dict[str, array[float]] = {}
        self._featured = np.zeros(64, GENOME_ROW)
        self._featured_start = array("q", [0])
        for record in records:
            self.add(record)

    def __len__(self) -> int:
        return len(self._featured_start) - 1

    def add(self, record: GenerationRecord) -> None:
        for name in record.statistics.keys() - self._series.keys():
            self._series[name] = array("d", [math.nan]) * len(self)
        for name, series in self._series.items():
            series.append(record.statistics.get(name, math.nan))
        start = self._featured_start[-1]
        end = start + len(record.featured)
        if end > len(self._featured):
            larger = np.zeros(2 * end, GENOME_ROW)  # the spare half takes no memory until used
            larger[:start] = self._featured[:start]
            self._featured = larger
        self._featured[start:end] = record.featured
        self._featured_start.append(end)
        self.edits += [(record.generation, edit) for edit in record.edits]
        self.events += [(record.generation, event) for event in record.events]
        if record.champion is not None:
            self.champion = record.champion
            self.champion_changes.append(record.generation)
        self.last = record

    @property
    def task_changes(self) -> list[tuple[int, TaskChanged]]:
        return [(at, event) for at, event in self.events if isinstance(event, TaskChanged)]

    @property
    def names(self) -> list[str]:
        return sorted(self._series)

    def series(self, name: str) -> np.ndarray:
        """Return a statistic's value in each generation, or NaN where it has none."""
        return np.array(self._series[name]) if name in self._series else np.full(len(self), np.nan)

    def value(self, name: str, generation: int) -> float:
        return self._series[name][generation] if name in self._series else math.nan

    @property
    def featured(self) -> np.ndarray:
        """Return the GENOME_ROW of each genome that the run stores and lists, by generation."""
        return self._featured[: self._featured_start[-1]]

    @property
    def featured_start(self) -> np.ndarray:
        """Return where each generation's rows begin in `featured`, and then the number of rows."""
        return np.array(self._featured_start)

    def featured_at(self, generation: int) -> np.ndarray:
        start = self._featured_start
        return self._featured[start[generation] : start[generation + 1]]

    def best_at(self, generation: int) -> np.void:
        rows = self.featured_at(generation)
        return rows[rows["rank"].argmin()]

"""Plots the species' shares of the population as stacked bands."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from neatlab.algorithms.algorithm import Feature
from neatlab.engine.history.history import History
from neatlab.exchange.tables import csv_text
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.generation_pane import GenerationPane
from neatlab.gui.widgets.picture_export import PNG_SCALE
from neatlab.gui.widgets.plot import LegendEntry
from neatlab.network.graphs import take_spans

EDGE_SHADE = 0.45
MOST_NAMED = 24


class SharesPane(GenerationPane):
    title = "Species share"
    redraw_order = 2
    needs = Feature.SPECIES
    needs_any_of = ("speciation.enabled",)
    waiting = "Each species will get a band here, as thick as its share of the population."

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._image = pg.ImageItem(axisOrder="row-major")
        self.plot.left.addItem(self._image, ignoreBounds=True)
        self.plot.left.setYRange(0, 100, padding=0)
        self.plot.left_width = 44
        self.edit_marks.hide()  # the marks above the bands are enough
        self.plot.axes["left"].setTicks([[(0, "0"), (50, "50%"), (100, "100%")]])

    def draw(self, x: np.ndarray, seen: slice) -> None:
        self.name_axes("")
        start, end = self.timeline.span()
        box = self.plot.left
        history = self.lab.history
        last = max(min(end, x[-1]), start + (end - start) / 100)
        ratio = PNG_SCALE if self.is_exporting else min(self.devicePixelRatioF(), 2)
        width = max(round(box.width() * ratio * (last - start) / (end - start)), 1)
        generations = np.interp(np.linspace(start, last, width), x, np.arange(len(x)))
        height = max(round(box.height() * ratio), 2)
        pixels = stacked_image(history, generations, height, self.timeline.species_colour)
        self._image.setImage(pixels, autoLevels=False, levels=None)
        self._image.setRect(QRectF(start, 0, last - start, 100))
        self.set_legend([], f"{history.value('species', len(history) - 1):.0f} alive")

    def export_legend(self) -> list[LegendEntry]:
        living = self.lab.history.featured_at(len(self.lab.history) - 1)["species"].tolist()
        return [
            LegendEntry(f"species {species}", self.timeline.species_colour(species), "■")
            for species in living[:MOST_NAMED]
        ]

    def readings(self, generation: int, height: float) -> list[str]:
        row = self._row_at(generation, height)
        share = row["size"] / self.lab.history.value("population", generation)
        return [
            f"Species {row['species']}: {row['size']} genomes, {share:.0%}",
            f"best fitness: {wording.number(row['fitness'])}",
        ]

    def select(self, generation: int, height: float) -> None:
        self.selection.show_row(self._row_at(generation, height))

    def csv(self) -> str:
        names = ["generation", "species", "size"]
        return csv_text(names, self.lab.history.featured[names].tolist())

    def _row_at(self, generation: int, height: float) -> np.void:
        rows = self.lab.history.featured_at(generation)
        tops = rows["size"].cumsum() / rows["size"].sum() * 100
        return rows[min(int(tops.searchsorted(height)), len(rows) - 1)]


def stacked_image(
    history: History, generations: np.ndarray, height: int, colour_of: Callable[[int], str]
) -> np.ndarray:
    """Return an RGB image, bottom row first, with a column for each (fractional) generation."""
    before = generations.astype(int)
    after = np.minimum(before + 1, len(history) - 1)
    sampled = np.unique(np.r_[before, after])
    rows, starts = take_spans(history.featured, history.featured_start, sampled)
    species, bands = np.unique(rows["species"], return_inverse=True)
    # Only the bands alive in one of a column's two generations take part in it.
    sides = []
    for side, weight in ((before, 1 - generations % 1), (after, generations % 1)):
        picked, offsets = take_spans(np.arange(len(rows)), starts, sampled.searchsorted(side))
        columns = np.repeat(np.arange(len(side)), np.diff(offsets))
        sizes = rows["size"][picked]
        shares = sizes * (weight / np.bincount(columns, sizes))[columns]
        sides.append((columns * len(species) + bands[picked], shares))
    cells, places = np.unique(np.r_[sides[0][0], sides[1][0]], return_inverse=True)
    tops = np.bincount(places, np.r_[sides[0][1], sides[1][1]]).cumsum()  # a column adds up to 1
    heights = np.arange(len(generations))[:, None] + (np.arange(height) + 0.5) / height
    found = tops.searchsorted(heights).clip(max=len(cells) - 1)
    rgb = bytes.fromhex("".join(colour_of(each)[1:] for each in species.tolist()))
    colours = np.frombuffer(rgb, np.uint8).reshape(-1, 3)[cells % len(species)]
    # A band darkens towards its edges, which keeps neighbours apart and the edges smooth.
    gaps = np.minimum(tops[found] - heights, heights - np.r_[0, tops][found]) * height
    shade = (EDGE_SHADE + (1 - EDGE_SHADE) * np.minimum(gaps, 1)).astype(np.float32)
    pixels = colours.take(found, axis=0) * shade[:, :, None]
    return np.ascontiguousarray(pixels.astype(np.uint8).swapaxes(0, 1))

"""The species' shares of the population, stacked, drawn as one image."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from neatlab.algorithms.algorithm import Feature
from neatlab.exchange.palette import SPECIES_COLOURS
from neatlab.exchange.tables import csv_text
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.generation_pane import GenerationPane
from neatlab.history.history import History
from neatlab.network.graphs import take_spans

_RGB = np.array([list(bytes.fromhex(colour[1:])) for colour in SPECIES_COLOURS], np.float32)
EDGE_SHADE = 0.45


class SharesPane(GenerationPane):
    title = "Species share"
    needs = Feature.SPECIES
    waiting = "Each species will get a band here, as wide as its share of the population."

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._image = pg.ImageItem(axisOrder="row-major")
        self.plot.left.addItem(self._image, ignoreBounds=True)
        self.plot.left.setYRange(0, 100, padding=0)
        self.plot.axes["left"].setTicks([[(0, "0"), (50, "50%"), (100, "100%")]])

    def draw(self, x: np.ndarray, seen: slice) -> None:
        (start, end) = self.timeline.span()
        box = self.plot.left
        history = self.lab.history
        last = max(min(end, x[-1]), start + (end - start) / 100)
        ratio = min(self.devicePixelRatioF(), 2)
        width = max(round(box.width() * ratio * (last - start) / (end - start)), 1)
        generations = np.interp(np.linspace(start, last, width), x, np.arange(len(x)))
        pixels = stacked_image(history, generations, max(round(box.height() * ratio), 2))
        self._image.setImage(pixels, autoLevels=False, levels=None)
        self._image.setRect(QRectF(start, 0, last - start, 100))
        self.name_axes("")
        self.set_legend([], f"{history.value('species', len(history) - 1):.0f} alive")

    def readings(self, generation: int, height: float) -> list[str]:
        row = self._row_at(generation, height)
        share = row["size"] / self.lab.history.value("population", generation)
        return [
            f"Species {row['species']}: {row['size']} genomes, {share:.0%}",
            f"best fitness: {wording.number(row['fitness'])}",
        ]

    def choose(self, generation: int, height: float) -> None:
        self.selection.show_row(self._row_at(generation, height))

    def csv(self) -> str:
        names = ["generation", "species", "size"]
        return csv_text(names, self.lab.history.featured[names].tolist())

    def _row_at(self, generation: int, height: float) -> np.void:
        rows = self.lab.history.featured_at(generation)
        tops = rows["size"].cumsum() / rows["size"].sum() * 100
        return rows[min(int(tops.searchsorted(height)), len(rows) - 1)]


def stacked_image(history: History, generations: np.ndarray, height: int) -> np.ndarray:
    """RGB rows from the bottom up, with a column for each (fractional) generation."""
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
    colours = _RGB[species[cells % len(species)] % len(_RGB)]
    # A band darkens towards its edges, which keeps neighbours apart and the edges smooth.
    gaps = np.minimum(tops[found] - heights, heights - np.r_[0, tops][found]) * height
    shade = (EDGE_SHADE + (1 - EDGE_SHADE) * np.minimum(gaps, 1)).astype(np.float32)
    pixels = colours.take(found, axis=0) * shade[:, :, None]
    return np.ascontiguousarray(pixels.astype(np.uint8).swapaxes(0, 1))

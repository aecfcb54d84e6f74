"""The map of MAP-Elites: the best genome for each kind of behaviour, coloured by its score."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from neatlab.algorithms.algorithm import Feature
from neatlab.algorithms.map_elites.events import EMPTY, BehaviourMap, MapSummary, map_at
from neatlab.core.behaviour import cells_of
from neatlab.exchange.tables import csv_text
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.models.stage import View
from neatlab.gui.panes.base.plane_pane import PlanePane
from neatlab.gui.widgets.plain import tool_button
from neatlab.gui.widgets.plot import fit

SCALE_GAP, SCALE_WIDTH = 0.03, 0.04  # of the map's width
DARKEST = 3  # the percentile of the scores at which the colours begin


class MapPane(PlanePane):
    """Shows the newest map, or the map of the generation under the mouse on another plot."""

    title = "Map"
    redraw_order = 2
    needs = Feature.MAP

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.map: BehaviourMap | None = None
        self._colours = pg.colormap.get("viridis").getLookupTable(nPts=256, alpha=True)
        self._scale = pg.ImageItem(self._colours[:, None], axisOrder="row-major", levels=None)
        self.plot.right.addItem(self._scale, ignoreBounds=True)
        self.save = tool_button("Save this genome…", self.selection.saving.emit, "link")
        self.extras.addWidget(self.save)
        self.set_body(self.figure)
        self.watch(models.timeline.hovered)

    def refresh(self) -> None:
        history = self.lab.history
        hover = self.models.timeline.hover
        generation = len(history) - 1 if hover is None else hover
        self.map = map_at(history.events, history.featured, generation)
        chosen = self._chosen_cell()
        self.save.setEnabled(chosen is not None)
        waiting = "The best genome for each kind of behaviour will fill a map here."
        if self.show_notice("" if self.map else waiting) or self.map is None:
            return
        grid, elites = self.map
        is_held = elites != EMPTY
        scores = history.featured["score"][self.map.held]
        low, high = np.percentile(scores, [DARKEST, 100]) if len(scores) else (0.0, 1.0)
        pixels = self.blank_cells(grid.side, "band")
        shades = np.interp(scores, [low, high], [0, len(self._colours) - 1])
        pixels[is_held] = self._colours[shades.astype(int)]
        self.show_cells(pixels, grid.ranges)
        self._frame(self.map, low, high)
        size = np.diff(grid.ranges).ravel() / grid.side
        self.outline(chosen and self.map.centre(*chosen), 1.5 * size, "#ff4060")
        summary = MapSummary(
            cells=len(scores),
            coverage=history.value("coverage", generation),
            qd_score=history.value("qd_score", generation),
        )
        self.set_remark(str(summary) if hover is None else f"Generation {hover}: {summary}")

    def readings(self, point: np.ndarray) -> list[str]:
        cell = self._cell_at(point)
        if cell is None or self.map is None:
            return []
        row = self.lab.history.featured[self.map.elites[cell]]
        measured = zip(self.map.grid.measures, self.map.centre(*cell), strict=True)
        return [
            f"Genome {row['genome']} of generation {row['generation']}",
            f"{wording.number(row['score'])} {self.lab.training_unit} in training",
            *(f"{name}: about {value:.3g}" for name, value in measured),
        ]

    def choose(self, point: np.ndarray) -> None:
        if (cell := self._cell_at(point)) is not None:
            self._show(cell)

    def csv(self) -> str:
        assert self.map is not None
        columns = self.map.columns(self.lab.history.featured)
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        return csv_text(list(columns), list(rows))

    def _frame(self, shown: BehaviourMap, low: float, high: float) -> None:
        """Set up the axes, and the colour scale beside the map."""
        (left, right), upward = shown.grid.ranges
        width = right - left
        self.plot.set_span(left, right + (SCALE_GAP + SCALE_WIDTH) * width)
        self.plot.left.setYRange(*upward, padding=0)
        fit(self.plot.right, [np.array([low, high])])
        if low < high:
            self.plot.right.setYRange(low, high, padding=0)
        bottom, top = self.plot.right.viewRange()[1]
        edge = right + SCALE_GAP * width
        self._scale.setRect(QRectF(edge, bottom, SCALE_WIDTH * width, top - bottom))
        across, up = shown.grid.measures
        self.plot.name_axes(up, f"{self.lab.training_unit} in training", across)

    def _chosen_cell(self) -> tuple[int, int] | None:
        origin = self.selection.origin
        if self.map is None or origin is None:
            return None
        elites = self.map.elites
        is_chosen = self.lab.history.featured["genome"][elites] == origin.genome
        found = np.argwhere(is_chosen & (elites != EMPTY)).tolist()
        return (found[0][0], found[0][1]) if found else None

    def _cell_at(self, point: np.ndarray) -> tuple[int, int] | None:
        """Return the row and column of the cell at a point, if it holds an elite."""
        if self.map is None or point[0] > self.map.grid.ranges[0][1]:
            return None
        grid = self.map.grid
        cell = divmod(int(cells_of(point[None], np.array(grid.ranges), grid.side)[0]), grid.side)
        return cell if self.map.elites[cell] != EMPTY else None

    def move_selection(self, right: int, up: int) -> None:
        """Select the next elite in an arrow key's direction, or the best if none is selected."""
        if self.map is None:
            return
        held = np.argwhere(self.map.elites != EMPTY)
        chosen = self._chosen_cell()
        if chosen is None:
            merit = self.lab.history.featured["score"][self.map.elites[tuple(held.T)]]
        else:
            held = held[(held - chosen) @ (up, right) > 0]
            merit = -np.hypot(*(held - chosen).T)
        if len(held):
            self._show(tuple(held[merit.argmax()].tolist()))

    def _show(self, cell: tuple[int, int]) -> None:
        assert self.map is not None
        self.models.stage.show(View.CHAMPION)
        self.selection.show_row(self.lab.history.featured[self.map.elites[cell]])

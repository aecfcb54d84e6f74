"""Plots one generation's behaviours over all that the run has reached."""

import numpy as np
import pyqtgraph as pg

from neatlab.engine.agent import Agent
from neatlab.exchange.tables import csv_text
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.plane_pane import PlanePane
from neatlab.gui.widgets.plot import LegendEntry
from neatlab.runs.reached import Reached
from neatlab.runs.rewind import rebuild_generation
from neatlab.storage.run_file import RunFile

STRONGEST_LEVEL = 5


class BehavioursPane(PlanePane):
    title = "Behaviours"
    redraw_order = 2

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.reached: Reached | None = None
        self.set_body(self.figure)
        self.dots = pg.ScatterPlotItem(size=5, pen=None)
        self.plot.left.addItem(self.dots, ignoreBounds=True)
        self.watch(models.exploration.changed, self.plot.left.sigResized)

    def refresh(self) -> None:
        reached = self.reached = self.models.exploration.reached()
        if self.show_notice(self._why_empty()) or reached is None:
            self.set_legend([])
            return
        levels = self._levels(reached)
        pixels = self.blank_cells(len(levels), "blue")
        strength = 0.35 + 0.65 * (levels / STRONGEST_LEVEL).clip(max=1)
        pixels[..., 3] = 255 * strength * (levels > 0)
        self.show_cells(pixels, reached.ranges.tolist())
        finite = reached.newest[np.isfinite(reached.newest).all(axis=1)]
        self.dots.setData(pos=finite.clip(*reached.ranges.T), brush=self.theme.colour("orange"))
        self.plot.left.invertY(self.lab.draft.experiment.task.measures_are_place)
        self.plot.left.setRange(xRange=reached.ranges[0], yRange=reached.ranges[1], padding=0.02)
        across, upward = [*reached.names, ""][:2]
        self.plot.name_axes(upward, bottom=across)
        self.set_legend(
            [
                LegendEntry(f"generation {reached.last}", "orange", "●"),
                LegendEntry("so far", "blue", "■"),
            ]
        )

    def readings(self, point: np.ndarray) -> list[str]:
        member = self._member_at(point)
        if member is None or self.reached is None:
            return []
        measured = zip(self.reached.names, self.reached.newest[member], strict=False)
        return [f"{name}: {wording.number(value)}" for name, value in measured]

    def choose(self, point: np.ndarray) -> None:
        member = self._member_at(point)
        if member is None or self.reached is None:
            return
        generation = self.reached.last

        def read(file: RunFile) -> Agent:
            past = rebuild_generation(file, generation)
            row = past.genome_rows(len(file.spec.outputs))[member]
            return file.agent_of_row(row, past.genome(row["genome"]))

        self.selection.show_read(read, f"A genome of generation {generation}", generation)

    def csv(self) -> str:
        reached = self.reached
        assert reached is not None
        return csv_text(reached.names, reached.newest[:, : len(reached.names)].tolist())

    def _levels(self, reached: Reached) -> np.ndarray:
        """Return the grid of visits, merged until each cell is at least two pixels wide."""
        levels = reached.levels
        while len(levels) % 2 == 0 and len(levels) > min(self.plot.width(), self.plot.height()) / 2:
            levels = levels.reshape(len(levels) // 2, 2, -1, 2).max(axis=(1, 3))
        return levels

    def _why_empty(self) -> str:
        file = self.lab.file
        if file and not file.spec.measures:
            how = self.lab.draft.experiment.task.how_to_measure
            return f"{file.spec.title} reports no behaviour. {how}"
        if self.reached is None:
            return "How each genome behaved will show here, among all behaviours so far."
        return "" if len(self.reached.newest) else "This generation's behaviours were not stored."

    def _member_at(self, point: np.ndarray) -> int | None:
        if self.reached is None or not len(self.reached.newest):
            return None
        return self.nearest(self.reached.newest.clip(*self.reached.ranges.T), point)

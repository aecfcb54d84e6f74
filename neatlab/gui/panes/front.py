"""This pane shows the Pareto front of a run with several objectives."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QComboBox

from neatlab.algorithms.algorithm import Feature
from neatlab.engine.evaluation.objectives import SIZE
from neatlab.engine.history.front import NO_FRONT, Front, FrontPoint, front_at
from neatlab.exchange.columns import front_columns
from neatlab.exchange.tables import columns_csv
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.models.stage import View
from neatlab.gui.panes.base.plane_pane import PlanePane
from neatlab.gui.widgets.plain import named, tool_button
from neatlab.gui.widgets.plot import LegendEntry, fit
from neatlab.storage.run_file import RunFile

EARLIER = (0.125, 0.25, 0.5)  # the fronts at these shares of the run so far are drawn faintly
WAITING = "The best trade-offs between the objectives will show here."


class FrontPane(PlanePane):
    """Plots the newest front, or that of the generation under the mouse on another plot."""

    title = "Front"
    redraw_order = 2
    needs = Feature.FRONT

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.front = NO_FRONT
        self.across = named(QComboBox(), "Objective across", "Plot the score against this")
        self.across.activated.connect(self.invalidate)
        self.save = tool_button("Save this genome…", self.selection.saving.emit, "link")
        self.extras.addWidget(self.across)
        self.extras.addWidget(self.save)
        self._earlier = [self.plot.add_line(self.plot.left) for _ in EARLIER]
        self._stairs = self.plot.add_line(self.plot.left)
        self._errors = self.plot.add_line(self.plot.left)
        self._goal = pg.InfiniteLine(angle=0)
        self.dots = pg.ScatterPlotItem(size=10)
        self._ring = pg.ScatterPlotItem(size=20, brush=None)
        for item in (self._goal, self.dots, self._ring):
            self.plot.left.addItem(item, ignoreBounds=True)
        self.cursors.append(self._ring)
        self.set_body(self.figure)
        self.watch(models.timeline.hovered)

    @property
    def places(self) -> np.ndarray:
        """Return each point's (x, y) on the plot."""
        return self._places_of(self.front)

    def refresh(self) -> None:
        history, hover = self.lab.history, self.models.timeline.hover
        generation = len(history) - 1 if hover is None else hover
        front = self.front = front_at(history.events, generation) or NO_FRONT
        self._list_objectives()
        chosen = self._chosen()
        self.save.setEnabled(chosen is not None)
        if self.show_notice("" if front.points else WAITING):
            self.set_legend([])
            return
        places = self.places
        colours = ["green" if point.is_solved else "blue" for point in front.points]
        brushes = [self.theme.colour(colour) for colour in colours]
        self.dots.setData(pos=places, brush=brushes, pen=self.plot.pen("card"))
        ringed = places[:0] if chosen is None else places[[chosen]]
        self._ring.setData(pos=ringed, pen=self.plot.pen("orange", 2))
        self._draw_errors()
        self._draw_stairs(self._stairs, front, self.plot.pen("blue", 1.5))
        for line, share in zip(self._earlier, EARLIER, strict=True):
            earlier = front_at(history.events, share * generation) or NO_FRONT
            self._draw_stairs(line, earlier, self.plot.pen("faint"))
        self._frame()
        legend = {"blue": "validated", "green": "solved"}
        entries = [LegendEntry(legend[each], each, "●") for each in legend if each in colours]
        self.set_legend(entries + [LegendEntry("earlier", "faint")] * (len(front.objectives) == 2))
        count = wording.counted(len(front.points), "trade-off")
        self.set_remark(
            f"{count}. Click one to watch it." if hover is None else f"Generation {hover}: {count}"
        )

    def readings(self, point: np.ndarray) -> list[str]:
        if (place := self.nearest(self.places, point)) is None:
            return []
        found = self.front.points[place]
        measured = zip(self.front.names, found.estimates, strict=True)
        return [
            f"Genome {found.genome} of generation {found.generation}",
            *(f"{name}: {estimate}" for name, estimate in measured),
            self._how_it_was_scored(found),
        ]

    def choose(self, point: np.ndarray) -> None:
        if (place := self.nearest(self.places, point)) is not None:
            self._show(self.front.points[place])

    def move_selection(self, right: int, up: int) -> None:
        """Select the next point in an arrow key's direction, or the best if none is selected."""
        if (chosen := self._chosen()) is None:
            ahead = np.arange(1, len(self.front.points) + 1)
        else:
            ahead = (self.places - self.places[chosen]) @ (right, up)
        if (ahead > 0).any():
            self._show(self.front.points[int(np.where(ahead > 0, ahead, np.inf).argmin())])

    def csv(self) -> str:
        return columns_csv(front_columns(self.front))

    @property
    def _column(self) -> int:
        return max(self.across.currentIndex(), 0) + 1

    def _places_of(self, front: Front) -> np.ndarray:
        return front.means[:, [self._column, 0]] if front.points else np.zeros((0, 2))

    def _list_objectives(self) -> None:
        names = self.front.names[1:]
        if names != [self.across.itemText(place) for place in range(self.across.count())]:
            self.across.clear()
            self.across.addItems(names)
        self.across.setVisible(len(names) > 1)

    def _draw_stairs(self, line: pg.PlotCurveItem, front: Front, pen: object) -> None:
        """Draw the edge of what a front of two objectives dominates."""
        has_edge = len(front.objectives) == 2 and front.objectives == self.front.objectives
        x, y = self._places_of(front if has_edge else NO_FRONT).T
        line.setData(x.repeat(2)[:-1], y.repeat(2)[1:], pen=pen)

    def _draw_errors(self) -> None:
        """Draw a bar of two standard errors above and below each score."""
        x, y = self.places.T
        reach = 2 * np.array([point.estimates[0].error for point in self.front.points])
        ends = np.column_stack([y - reach, y + reach]).ravel()
        self._errors.setData(x.repeat(2), ends, connect="pairs", pen=self.plot.pen("muted"))

    def _frame(self) -> None:
        x, y = self.places.T
        threshold = self.lab.file.spec.threshold if self.lab.file else None
        self._goal.setVisible(threshold is not None)
        self._goal.setPos(threshold or 0)
        self._goal.setPen(self.plot.pen("green", is_dashed=True))
        fit(self.plot.left, [y, np.nan_to_num(self._errors.yData, nan=y[0])])
        margin = 0.06 * np.ptp(x) or max(abs(x[0]) / 10, 1)
        self.plot.set_span(x.min() - margin, x.max() + margin)
        across = self.front.objectives[self._column]
        self.plot.axes["bottom"].style["finest"] = int(across == SIZE)
        better = "fewer" if across == SIZE else "more" if across.sign > 0 else "less"
        score = wording.unit_name(self.front.names[0])
        self.plot.name_axes(score, bottom=f"{across.name} ({better} is better)")

    def _how_it_was_scored(self, point: FrontPoint) -> str:
        episodes = point.estimates[0].episodes
        how = f"{'Tested' if point.is_tested else 'Validated'} on {episodes:,} episodes"
        is_exact = self.lab.file is not None and self.lab.file.spec.is_exact and episodes == 1
        return ("Exact" if is_exact else how) + ", and solves the task" * point.is_solved

    def _chosen(self) -> int | None:
        origin = self.selection.origin
        genomes = [point.genome for point in self.front.points]
        return genomes.index(origin.genome) if origin and origin.genome in genomes else None

    def _show(self, point: FrontPoint) -> None:
        self.models.stage.show(View.CHAMPION)
        value, across = point.means[self._column], self.front.objectives[self._column]
        traded = f"{self.front.names[self._column]} at {value:.4g}"
        if across == SIZE:
            traded = wording.counted(round(value), "connection")
        read = partial(RunFile.front_agent, point=point)
        self.selection.show_read(read, f"On the front, with {traded}", point.generation)

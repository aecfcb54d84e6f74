"""The base of plots over the run's generations, with edit marks, a tooltip and selection."""

from itertools import groupby

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, QRectF
from PySide6.QtWidgets import QMenu

from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.models.timeline import X_AXES
from neatlab.gui.panes.base.plot_pane import PlotPane
from neatlab.gui.widgets.edit_strip import EditMark, EditStrip
from neatlab.gui.widgets.plot import TOP_MARGIN

TASK_CHANGED = wording.EditWords("Task", "The task changed")
LABEL_MARGIN = 18
TALL = 260  # a plot of this height has room for a name below its axis


class GenerationPane(PlotPane):
    waiting = ""  # what it will show, said before there is a run
    labels_edits = False  # whether the marks of edits get words

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.timeline = models.timeline
        self.selection = models.selection
        self.set_body(self.figure)
        self.edit_marks = pg.PlotCurveItem(connect="pairs")
        self.edit_strip = EditStrip()
        self.plot.scene().addItem(self.edit_strip)
        self._hover = pg.InfiniteLine()
        self._chosen = pg.InfiniteLine()
        self.cursors += [self._hover, self._chosen]
        for item in (self.edit_marks, self._hover, self._chosen):
            item.setZValue(-1 if item is self.edit_marks else 10)
            self.plot.left.addItem(item, ignoreBounds=True)
        self.plot.left.setMouseEnabled(x=True, y=False)
        self.plot.left.sigRangeChangedManually.connect(self._zoomed)
        self.plot.left.sigResized.connect(self.invalidate)
        self.watch(self.timeline.changed, self.selection.changed)
        self.timeline.hovered.connect(self._place_cursors)

    def draw(self, x: np.ndarray, seen: slice) -> None:
        """Draw the plot. `x` holds each generation's position, and `seen` slices those in view."""
        raise NotImplementedError

    def readings(self, generation: int, height: float) -> list[str]:
        """Return the lines of the tooltip at a point."""
        raise NotImplementedError

    def has_content(self) -> bool:
        return len(self.lab.history) > 0

    def select(self, generation: int, height: float) -> None:
        self.selection.show_generation(generation)

    def choose(self, point: np.ndarray) -> None:
        if (generation := self._generation_at(point)) is not None:
            self.select(generation, point[1])

    def pointed(self, point: np.ndarray | None) -> None:
        generation = self._generation_at(point)
        self.timeline.set_hover(generation)
        lines = []
        if generation is not None and point is not None:
            lines = [f"Generation {generation}", *self.readings(generation, point[1])]
            lines += [f"Edit: {edit.text}" for edit in self._edits().get(generation, [])]
        self.show_readings(lines)

    def refresh(self) -> None:
        if self.show_notice("" if self.has_content() else self.waiting):
            self.set_legend([])
            return
        x = self.timeline.positions(self.lab.history)
        self.plot.axes["bottom"].style["finest"] = int(self.timeline.x_axis != "seconds")
        self.plot.set_span(*self.timeline.span())
        history = self.lab.history
        has_labels = self.labels_edits and (history.edits or history.task_changes)
        self.plot.set_top_margin(self.theme.scaled(LABEL_MARGIN if has_labels else TOP_MARGIN))
        self.draw(x, self.in_view(x))
        self._mark_edits(x)
        self._place_cursors()

    def in_view(self, x: np.ndarray) -> slice:
        first, last = x.searchsorted(self.timeline.span()).tolist()
        return slice(max(first - 1, 0), last + 1)

    def name_axes(self, left: str, right: str = "") -> None:
        is_named = self.plot.height() >= TALL or self.timeline.x_axis != "generation"
        self.plot.axes["bottom"].first_prefix = "" if is_named else "gen. "
        self.plot.name_axes(left, right, X_AXES[self.timeline.x_axis] if is_named else "")
        self.plot.plotItem.layout.activate()

    def redraw(self) -> None:
        self.refresh()

    def fill_menu(self, menu: QMenu, position: QPoint) -> None:
        generation = self._generation_at(self.point_under(self.plot.mapToScene(position)))
        if generation is not None:
            fork = f"Fork from here (generation {generation})"
            menu.addAction(fork, lambda: self.models.library.forking.emit(generation))
        menu.addAction("Show the whole run", lambda: self.timeline.zoom(0, np.inf))
        super().fill_menu(menu, position)

    def move_selection(self, right: int, up: int) -> None:
        if right and self.lab.history:
            last, chosen = len(self.lab.history) - 1, self.selection.generation
            wanted = last if chosen is None else chosen + right
            self.selection.show_generation(min(max(wanted, 0), last))

    def _edits(self) -> dict[int, list[wording.EditWords]]:
        settings = self.lab.draft.experiment.settings
        words = {
            generation: [wording.edit_words(edit, settings) for _, edit in made]
            for generation, made in groupby(self.lab.history.edits, key=lambda pair: pair[0])
        }
        for generation, _ in self.lab.history.task_changes:
            words[generation] = [TASK_CHANGED, *words.get(generation, [])]
        return dict(sorted(words.items()))

    def _mark_edits(self, x: np.ndarray) -> None:
        box = self.plot.left
        (start, end), (low, high) = box.viewRange()
        edits = {at: words for at, words in self._edits().items() if start <= x[at] <= end}
        self.edit_marks.setData(x[list(edits)].repeat(2), np.tile([low, high], len(edits)))
        self.edit_marks.setPen(self.plot.pen("orange", is_dashed=True))
        frame = box.geometry()
        marks = [
            EditMark(
                frame.left() + frame.width() * (x[at] - start) / (end - start),
                wording.edit_summaries(words) if self.labels_edits else (),
            )
            for at, words in edits.items()
        ]
        font = self.plot.font()
        font.setPixelSize(self.theme.scaled(12))
        margin = QRectF(0, 0, self.plot.width(), frame.top())
        self.edit_strip.show_marks(marks, margin, font, self.theme.colour("orange"))

    def _place_cursors(self) -> None:
        if not self.is_shown:
            return
        x = self.timeline.positions(self.lab.history)
        for line, generation, colour in (
            (self._hover, self.timeline.hover, "faint"),
            (self._chosen, self.selection.generation, "text"),
        ):
            line.setVisible(generation is not None and generation < len(x))
            if line.isVisible():
                line.setPos(x[generation])
                line.setPen(self.plot.pen(colour))

    def _generation_at(self, point: np.ndarray | None) -> int | None:
        return None if point is None else self.timeline.generation_at(point[0])

    def _zoomed(self) -> None:
        self.timeline.zoom(*self.plot.left.viewRange()[0])

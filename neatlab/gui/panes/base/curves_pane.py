"""A plot of a run's statistics, declared as a list of curves."""

from typing import Any, ClassVar, NamedTuple

import numpy as np

from neatlab.engine.history.history import History
from neatlab.exchange.tables import csv_text
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.generation_pane import GenerationPane
from neatlab.gui.widgets.plot import LegendEntry, fit, stepped, thinned


class Curve(NamedTuple):
    statistic: str
    name: str  # in the legend
    colour: str
    side: str = "left"
    is_stepped: bool = False
    width: float = 1
    meaning: str = ""  # in the tooltip, where there is room for more than the name


class CurvesPane(GenerationPane):
    """Plots `curves` of the open run, and the first of them for each compared run too."""

    curves: ClassVar[tuple[Curve, ...]]
    undrawn: ClassVar[tuple[Curve, ...]] = ()  # only in the tooltip and the exported numbers
    axis_titles: ClassVar[tuple[str, str]]  # left and right
    from_zero: tuple[str, ...] = ("left", "right")  # the axes that always include zero

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.lines = {curve: self.plot.add_line(self.plot.left) for curve in self.curves}
        for place, line in enumerate(reversed(self.lines.values()), start=1):
            line.setZValue(place)
        self.overlaid: list[Any] = []

    def axis_names(self) -> tuple[str, str]:
        return self.axis_titles

    def shown_curves(self) -> list[Curve]:
        return list(self.curves)

    def side_of(self, curve: Curve) -> str:
        return curve.side

    def plotted(self, values: np.ndarray) -> np.ndarray:
        """Return the heights of the line for a statistic's values."""
        return values

    def backdrop(self, x: np.ndarray, seen: slice, spanned: dict[str, list[np.ndarray]]) -> None:
        """Draw what lies behind the curves, and add the values that each axis must span."""

    def backdrop_legend(self) -> list[LegendEntry]:
        return []

    def has_content(self) -> bool:
        return super().has_content() or bool(self.timeline.overlays)

    def draw(self, x: np.ndarray, seen: slice) -> None:
        spanned: dict[str, list[np.ndarray]] = {"left": [], "right": []}
        shown = self.shown_curves() if len(x) else []
        for curve, line in self.lines.items():
            line.setVisible(curve in shown)
        for curve in shown:
            values = self._trace(self.lines[curve], curve, self.lab.history)
            spanned[self.side_of(curve)].append(values)
        spanned[self.side_of(self.curves[0])] += self._trace_overlays()
        self.backdrop(x, seen, spanned)
        for side, columns in spanned.items():
            fit(self.plot.boxes[side], columns, side in self.from_zero)
        # Where there are two axes, the right one has the colour of its curve.
        right = next((curve.colour for curve in shown if self.side_of(curve) == "right"), "muted")
        self.plot.colour_right_axis(right)
        left_name, right_name = self.axis_names()
        self.name_axes(left_name, right_name if spanned["right"] else "")
        own = [LegendEntry(curve.name, curve.colour) for curve in shown]
        others = [
            LegendEntry(run.name, run.colour)
            for run in self.timeline.overlays.values()
            if self.curves[0].statistic in run.history.names
        ]
        self.set_legend([*own, *self.backdrop_legend(), *others])

    def readings(self, generation: int, height: float) -> list[str]:
        history = self.lab.history
        position = self.timeline.positions(self.lab.history)[generation]
        values = [
            (curve.meaning or curve.name, history.value(curve.statistic, generation))
            for curve in (*self.shown_curves(), *self.undrawn)
        ]
        first = self.curves[0]
        for overlay in self.timeline.overlays.values():
            at = int(self.timeline.positions(overlay.history).searchsorted(position))
            if at < len(overlay.history):
                name = f"{first.meaning or first.name} in {overlay.name}"
                values.append((name, overlay.history.value(first.statistic, at)))
        return [f"{name}: {wording.number(value)}" for name, value in values]

    def csv(self) -> str:
        names = ["env_steps", "seconds", *(c.statistic for c in (*self.curves, *self.undrawn))]
        runs = [("this run", self.lab.history)]
        runs += [(overlay.name, overlay.history) for overlay in self.timeline.overlays.values()]
        rows: list[tuple[Any, ...]] = [
            (run, generation, *(history.value(name, generation) for name in names))
            for run, history in runs
            for generation in range(len(history))
        ]
        return csv_text(["run", "generation", *names], rows)

    def _trace_overlays(self) -> list[np.ndarray]:
        overlays = self.timeline.overlays.values()
        while len(self.overlaid) < len(overlays):
            self.overlaid.append(self.plot.add_line(self.plot.left))
        for place, line in enumerate(self.overlaid):
            line.setVisible(place < len(overlays))
        return [
            self._trace(line, self.curves[0]._replace(colour=overlay.colour), overlay.history)
            for line, overlay in zip(self.overlaid, overlays, strict=False)
        ]

    def _trace(self, line: Any, curve: Curve, history: History) -> np.ndarray:
        x = self.timeline.positions(history)
        seen = self.in_view(x)
        y = self.plotted(history.series(curve.statistic))
        x, y = (stepped if curve.is_stepped else thinned)(x[seen], y[seen])
        if len(x) == 1:  # a short dash, since one point draws nothing
            x = x + np.array([0, self.timeline.extent() / 100])
            y = y.repeat(2)
        self.plot.put(line, self.side_of(curve))
        line.setData(x, y, connect="finite")
        line.setPen(self.plot.pen(curve.colour, curve.width))
        return y

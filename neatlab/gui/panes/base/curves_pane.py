"""A plot of a run's statistics, declared as a list of curves."""

from typing import Any, ClassVar, NamedTuple

import numpy as np

from neatlab.exchange.tables import csv_text
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.generation_pane import GenerationPane
from neatlab.gui.widgets.plot import fit, stepped, thinned
from neatlab.history.history import History


class Curve(NamedTuple):
    statistic: str
    name: str
    colour: str
    side: str = "left"
    is_stepped: bool = False
    width: float = 1


class CurvesPane(GenerationPane):
    """The first curve is also drawn for each run that is ticked for comparison."""

    curves: ClassVar[tuple[Curve, ...]]
    axis_names: ClassVar[tuple[str, str]]
    from_zero: tuple[str, ...] = ("left", "right")  # the axes that include it

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._boxes = {"left": self.plot.left, "right": self.plot.right}
        self.lines = {c: self.plot.add_line(self._boxes[c.side]) for c in reversed(self.curves)}
        self.overlaid: list[Any] = []

    def has_content(self) -> bool:
        return super().has_content() or bool(self.timeline.overlays)

    def draw(self, x: np.ndarray, seen: slice) -> None:
        drawn: dict[str, list[np.ndarray]] = {"left": self.backdrop(x, seen), "right": []}
        for curve, line in self.lines.items():
            drawn[curve.side].append(self._trace(line, curve, self.lab.history))
        first = self.curves[0]
        overlays = list(self.timeline.overlays.values())
        while len(self.overlaid) < len(overlays):
            self.overlaid.append(self.plot.add_line(self._boxes[first.side]))
        for place, line in enumerate(self.overlaid):
            line.setVisible(place < len(overlays))
        for line, overlay in zip(self.overlaid, overlays, strict=False):
            recoloured = first._replace(colour=overlay.colour)
            drawn[first.side].append(self._trace(line, recoloured, overlay.history))
        for side, columns in drawn.items():
            fit(
                self._boxes[side],
                columns,
                side in self.from_zero,
                0.1 if self.labelled_edits else 0,
            )
        self.name_axes(*(name.format(unit=self._unit()) for name in self.axis_names))
        divided = [f" ÷ {d:g}" if (d := self.divisor(c)) != 1 else "" for c in self.curves]
        pairs = zip(self.curves, divided, strict=True)
        legend = [(self._name(curve) + by, curve.colour) for curve, by in pairs]
        self.set_legend(legend + [(overlay.name, overlay.colour) for overlay in overlays])

    def divisor(self, curve: Curve) -> float:
        """What a curve is divided by, so that it can share an axis with a smaller one."""
        return 1

    def backdrop(self, x: np.ndarray, seen: slice) -> list[np.ndarray]:
        """Draw what lies behind the curves, and return the values that the left axis must span."""
        return []

    def readings(self, generation: int, height: float) -> list[str]:
        history = self.lab.history
        position = self.timeline.positions(self.lab.history)[generation]
        values = [
            (self._name(curve), history.value(curve.statistic, generation)) for curve in self.curves
        ]
        for overlay in self.timeline.overlays.values():
            at = int(self.timeline.positions(overlay.history).searchsorted(position))
            if at < len(overlay.history):
                values.append((overlay.name, overlay.history.value(self.curves[0].statistic, at)))
        return [f"{name}: {wording.number(value)}" for name, value in values]

    def csv(self) -> str:
        names = ["env_steps", "seconds", *(curve.statistic for curve in self.curves)]
        runs = [("this run", self.lab.history)]
        runs += [(overlay.name, overlay.history) for overlay in self.timeline.overlays.values()]
        rows: list[tuple[Any, ...]] = [
            (run, generation, *(history.value(name, generation) for name in names))
            for run, history in runs
            for generation in range(len(history))
        ]
        return csv_text(["run", "generation", *names], rows)

    def _trace(self, line: Any, curve: Curve, history: History) -> np.ndarray:
        x = self.timeline.positions(history)
        seen = self.in_view(x)
        y = history.series(curve.statistic) / self.divisor(curve)
        x, y = (stepped if curve.is_stepped else thinned)(x[seen], y[seen])
        if len(x) == 1:  # a short dash, since one point draws nothing
            x = x + np.array([0, self.timeline.extent() / 100])
            y = y.repeat(2)
        line.setData(x, y, connect="finite")
        line.setPen(self.plot.pen(curve.colour, curve.width))
        return y

    def _unit(self) -> str:
        units = {overlay.unit for overlay in self.timeline.overlays.values()}
        return " / ".join(sorted(units | ({self.lab.unit} if self.lab.file else set())))

    def _name(self, curve: Curve) -> str:
        how = "exact" if self.lab.champion and self.lab.champion.spec.is_exact else "validation"
        return curve.name.format(how=how)

"""A themed pyqtgraph plot with an axis on either side, and lines thinned to what can be seen."""

import html
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from neatlab.gui import wording
from neatlab.gui.models.theme import Theme

AXIS_WIDTH = 54  # the same on every plot, so that their shared axis lines up
MOST_BUCKETS = 300


class Axis(pg.AxisItem):
    suffix = ""

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        is_large = max(map(abs, values), default=0) >= 10_000 and spacing >= 500
        return [(wording.compact(v) if is_large else f"{v:.7g}") + self.suffix for v in values]

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        """One level of round ticks, as many as have room for their labels."""
        room = 70 if self.orientation == "bottom" else 26
        least = max(abs(high - low) * room / max(size, 1), self.style["finest"], 1e-12)
        unit = 10 ** math.floor(math.log10(least))
        return [(next(unit * step for step in (1, 2, 5, 10) if unit * step >= least), 0)]


class Plot(pg.PlotWidget):
    """Items go into `left` or `right`, which share the horizontal axis."""

    def __init__(self, theme: Theme) -> None:
        self.axes = {side: Axis(side) for side in ("left", "right", "bottom")}
        for side, axis in self.axes.items():
            axis.style["finest"] = 0
            axis.setStyle(tickLength=3, tickTextOffset=3, hideOverlappingLabels=False)
            axis.enableAutoSIPrefix(False)
            if side != "bottom":
                axis.setWidth(AXIS_WIDTH)
        super().__init__(axisItems=self.axes, enableMenu=False)
        self._theme = theme
        self.left = self.plotItem.vb
        self.right = pg.ViewBox(enableMenu=False)
        self.plotItem.hideButtons()
        self.plotItem.showAxis("right")
        self.plotItem.layout.setContentsMargins(0, 8, 0, 0)
        self.scene().addItem(self.right)
        self.axes["right"].linkToView(self.right)
        for box in (self.left, self.right):
            box.disableAutoRange()
            box.setMouseEnabled(False, False)
        self.right.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.right.setEnabled(False)
        self.right.setZValue(1)
        self.left.sigResized.connect(self._align)
        self.setMinimumSize(160, 70)
        self.restyle()
        theme.changed.connect(self.restyle)

    def restyle(self, scale: float = 0) -> None:
        self.setBackground(self._theme.palette.card)
        for axis in self.axes.values():
            axis.setPen(self._theme.palette.line, width=scale or self.devicePixelRatioF())
            axis.setTextPen(self._theme.palette.muted)

    def name_axes(self, left: str, right: str = "", bottom: str = "") -> None:
        """A side with no name shows no ticks."""
        for side, name in (("left", left), ("right", right), ("bottom", bottom)):
            axis = self.axes[side]
            text = html.escape(name)
            if axis.labelText != text or axis.label.isVisible() != bool(name):
                axis.setLabel(text)
                axis.resizeEvent()  # which centres it
        self.axes["right"].setOpacity(1 if right else 0)  # it keeps its room, so plots line up

    def set_span(self, low: float, high: float) -> None:
        for box in (self.left, self.right):
            box.setXRange(low, high, padding=0)

    def add_line(self, box: Any) -> Any:
        line = pg.PlotCurveItem(antialias=True, connect="finite")
        line.setSegmentedLineMode("on")  # a wide pen is slow on one long path
        box.addItem(line, ignoreBounds=True)
        return line

    def pen(self, colour: str, width: float = 1, is_dashed: bool = False) -> Any:
        style = Qt.PenStyle.DashLine if is_dashed else Qt.PenStyle.SolidLine
        pen = pg.mkPen(
            self._theme.colour(colour), width=width * self.devicePixelRatioF(), style=style
        )
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        return pen

    @contextmanager
    def at_scale(self, scale: float) -> Iterator[None]:
        """Pens count in device pixels, so a picture at another scale needs others meanwhile."""
        pens = {
            item: item.opts["pen"] if isinstance(item, pg.PlotCurveItem) else item.pen
            for item in self.scene().items()
            if isinstance(item, pg.PlotCurveItem | pg.InfiniteLine)
        }
        for item, pen in pens.items():
            scaled = pg.mkPen(pen)
            scaled.setWidthF(pen.widthF() * scale / self.devicePixelRatioF())
            item.setPen(scaled)
        self.restyle(scale)
        try:
            yield
        finally:
            for item, pen in pens.items():
                item.setPen(pen)
            self.restyle()

    def _align(self) -> None:
        self.right.setGeometry(self.left.sceneBoundingRect())


def fit(
    box: Any, columns: Iterable[np.ndarray], from_zero: bool = False, headroom: float = 0
) -> None:
    """Set the vertical range around the finite values."""
    values = np.concatenate([np.zeros(int(from_zero)), *columns])
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (0.0, 1.0)
    if high - low <= 1e-9 * abs(high):
        low, high = low - (not from_zero) * max(abs(low), 1) / 2, high + max(abs(high), 1) / 2
    box.setYRange(low, high + (high - low) * headroom, padding=0.05)


def thinned(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At most a few hundred points that keep every peak and trough, and both ends."""
    if len(x) <= 2 * MOST_BUCKETS:
        return x, y
    size = math.ceil(len(x) / MOST_BUCKETS)
    buckets = np.nan_to_num(y[: len(y) // size * size]).reshape(-1, size)
    firsts = np.arange(len(buckets)) * size
    rest = np.arange(buckets.size - 1, len(x))
    kept = np.unique([0, *firsts + buckets.argmin(1), *firsts + buckets.argmax(1), *rest])
    return x[kept], y[kept]


def stepped(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A line that holds each value until the next."""
    if len(x) < 2:
        return x, y
    changes = np.flatnonzero(np.r_[True, y[1:-1] != y[:-2], True])
    x, y = thinned(x[changes], y[changes])
    return x.repeat(2)[1:], y.repeat(2)[:-1]

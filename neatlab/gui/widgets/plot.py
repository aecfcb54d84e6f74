"""A themed pyqtgraph plot with an axis on either side, and lines thinned to what can be seen."""

import html
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from neatlab.gui import wording
from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.painting import sized_font

AXIS_WIDTH = 54
BARE_EDGE = 14  # in place of an axis: room for half of the last tick's label
OVERHANG = 40  # how far a tick's label may reach past the end of its axis
TOP_MARGIN = 8
MOST_BUCKETS = 300
DASHES = "--"


class LegendEntry(NamedTuple):
    name: str
    colour: str
    mark: str = "—"


class Axis(pg.AxisItem):
    first_prefix = ""  # names the axis where a label would take too much room

    text_size = 12  # in pixels

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        is_large = max(map(abs, values), default=0) >= 10_000 and spacing >= 500
        texts = [wording.compact(value) if is_large else f"{value:.7g}" for value in values]
        return [self.first_prefix + text for text in texts[:1]] + texts[1:]

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        """Return one level of round ticks, as many as have room for their labels."""
        room = max(self.text_size * (4.3 if self.orientation == "bottom" else 2), size / 12)
        least = max(abs(high - low) * room / max(size, 1), self.style["finest"], 1e-12)
        unit = 10 ** math.floor(math.log10(least))
        return [(next(unit * step for step in (1, 2, 5, 10) if unit * step >= least), 0)]


class Plot(pg.PlotWidget):
    """A plot with two view boxes, `left` and `right`, which share the horizontal axis."""

    def __init__(self, theme: Theme) -> None:
        self.axes = {side: Axis(side) for side in ("left", "right", "bottom")}
        for axis in self.axes.values():
            axis.style["finest"] = 0
            axis.setStyle(tickLength=3, tickTextOffset=3, hideOverlappingLabels=OVERHANG)
            axis.enableAutoSIPrefix(False)
        super().__init__(axisItems=self.axes, enableMenu=False)
        self._theme = theme
        self.left = self.plotItem.vb
        self.right = pg.ViewBox(enableMenu=False)
        self.boxes = {"left": self.left, "right": self.right}
        self._right_colour = "muted"
        self.left_width = AXIS_WIDTH  # at the usual size of text
        self.plotItem.hideButtons()
        self.plotItem.showAxis("right")
        self.set_top_margin(TOP_MARGIN)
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
        font = sized_font(self.font(), self._theme.scaled(Axis.text_size))
        for side, axis in self.axes.items():
            axis.text_size = font.pixelSize()
            axis.setTickFont(font)
            axis.label.setFont(font)
            axis.setPen(self._theme.palette.line, width=scale or self.devicePixelRatioF())
            axis.setTextPen(self._theme.colour(self._right_colour if side == "right" else "muted"))

    def colour_right_axis(self, colour: str) -> None:
        if colour != self._right_colour:
            self._right_colour = colour
            self.restyle()

    def set_top_margin(self, height: int) -> None:
        if height != self.plotItem.layout.getContentsMargins()[1]:
            self.plotItem.layout.setContentsMargins(0, height, 0, 0)

    def put(self, item: Any, side: str) -> None:
        """Move an item into the view box of the left or the right axis."""
        if item.parentItem() is not self.boxes[side].childGroup:
            if item.scene():
                item.getViewBox().removeItem(item)
            self.boxes[side].addItem(item, ignoreBounds=True)

    def name_axes(self, left: str, right: str = "", bottom: str = "") -> None:
        """Label the axes. A right axis without a name is hidden."""
        for side, name in (("left", left), ("right", right), ("bottom", bottom)):
            axis = self.axes[side]
            text = html.escape(name)
            if axis.labelText != text or axis.label.isVisible() != bool(name):
                axis.setLabel(text)
                axis.resizeEvent()  # which centres it
        self.axes["right"].setOpacity(1 if right else 0)
        self.axes["left"].setWidth(self._theme.scaled(self.left_width))
        self.axes["right"].setWidth(self._theme.scaled(AXIS_WIDTH if right else BARE_EDGE))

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
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        return pen

    @contextmanager
    def at_scale(self, scale: float) -> Iterator[None]:
        """Scale the pens during an export, since their widths are in device pixels."""
        pens = {
            item: item.opts["pen"] if isinstance(item, pg.PlotCurveItem) else item.pen
            for item in self.scene().items()
            if isinstance(item, pg.PlotCurveItem | pg.InfiniteLine)
        }
        for item, pen in pens.items():
            scaled = pg.mkPen(pen)
            scaled.setWidthF(pen.widthF() * scale / self.devicePixelRatioF())
            item.setPen(scaled)
        dots = [item for item in self.scene().items() if isinstance(item, pg.ScatterPlotItem)]
        for item in dots:
            item.setExportMode(True, {"resolutionScale": scale})
        lines = [item for item in pens if isinstance(item, pg.PlotCurveItem)]
        modes = [line.opts["segmentedLineMode"] for line in lines]
        for line in lines:  # separate segments are quick, but overlap like beads
            line.setSegmentedLineMode("off")
        self.restyle(scale)
        try:
            yield
        finally:
            for item, pen in pens.items():
                item.setPen(pen)
            for line, mode in zip(lines, modes, strict=True):
                line.setSegmentedLineMode(mode)
            for item in dots:
                item.setExportMode(False)
            self.restyle()

    def _align(self) -> None:
        self.right.setGeometry(self.left.sceneBoundingRect())


def fit(box: Any, columns: Iterable[np.ndarray], from_zero: bool = False) -> None:
    """Set the vertical range around the finite values."""
    values = np.concatenate([np.zeros(int(from_zero)), *columns])
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (0.0, 1.0)
    if high - low <= 1e-9 * abs(high):
        low, high = low - (not from_zero) * max(abs(low), 1) / 2, high + max(abs(high), 1) / 2
    box.setYRange(low, high, padding=0.05)


def thinned(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Reduce a line to a few hundred points, keeping its peaks, troughs and both ends."""
    if len(x) <= 2 * MOST_BUCKETS:
        return x, y
    size = math.ceil(len(x) / MOST_BUCKETS)
    buckets = np.nan_to_num(y[: len(y) // size * size]).reshape(-1, size)
    firsts = np.arange(len(buckets)) * size
    rest = np.arange(buckets.size - 1, len(x))
    kept = np.unique([0, *firsts + buckets.argmin(1), *firsts + buckets.argmax(1), *rest])
    return x[kept], y[kept]


def stepped(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the points of a line that holds each value until the next."""
    if len(x) < 2:
        return x, y
    changes = np.flatnonzero(np.r_[True, y[1:-1] != y[:-2], True])
    x, y = thinned(x[changes], y[changes])
    return x.repeat(2)[1:], y.repeat(2)[:-1]

"""Draws a network that can be panned, zoomed and pointed at, and lights it up with its values."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from neatlab.exchange.diagram import Diagram, curve, diagram_of, strengths, strong_connections
from neatlab.gui.models.part import Part
from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.painting import painted, smooth_painter
from neatlab.network.network import Network
from neatlab.runs.ancestry import Genes
from neatlab.tasks.task import Spec

LABEL_GAP = 10
MOST_LIT = 40
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class NetworkView(QWidget):
    """Draws positive weights blue and negative ones orange. Zooming does not scale text."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAccessibleName("Network")
        self._theme = theme
        self.network: Network | None = None
        self.values: dict[int, float] = {}  # by node key
        self.signals = np.zeros(0)  # what each connection carries
        self.chosen: int | None = None  # the key of the output that is acted on
        self.focus: np.ndarray | None = None  # the connections to bring out
        self.picked = Part()  # always shown, and brought out while nothing is pointed at
        self.highlighted = Genes()  # always shown, with a glow
        self.weakest = 0.0
        self.zoom = 1.0
        self.pan = QPointF()
        self.points: dict[int, QPointF] = {}
        self.paths: dict[int, QPainterPath] = {}  # the visible connections, by index
        self._backdrop: QPixmap | None = None
        self.setMinimumSize(120, 80)
        theme.changed.connect(self.lay_out)

    def set_network(self, network: Network, spec: Spec) -> None:
        self.network = network
        self.diagram = diagram_of(network, spec)
        self._strengths = strengths(network) * self.diagram.is_drawn
        self.focus = None
        self.picked = Part()
        self.light({}, np.zeros(0), None)
        self.lay_out()

    def light(self, values: dict[int, float], signals: np.ndarray, chosen: int | None) -> None:
        self.values = values
        self.signals = signals
        self.chosen = chosen
        self.update()

    def highlight(self, genes: Genes) -> None:
        if genes != self.highlighted:
            self.highlighted = genes
            self.lay_out()

    def lay_out(self) -> None:
        self._backdrop = None
        self.update()
        if self.network is None:
            return
        diagram: Diagram = self.diagram
        row_height = self.height() * self.zoom / diagram.rows
        self._radius = min(max(row_height * 0.27, 1.5), 7)
        self._font = QFont(self.font())
        self._font.setPixelSize(round(min(max(row_height * 0.78, 9), self._theme.scaled(12))))
        self._has_labels = row_height >= 9
        left, right, self._group_offset = self._margins()
        width = max(self.width() - left - right, 30)
        height = self.height()

        def point(x: float, y: float) -> QPointF:
            return QPointF(left + x * width, y * height) * self.zoom + self.pan

        self.points = {key: point(place.x, place.y) for key, place in diagram.places.items()}
        self._groups = [(point(0, group.y), group.label) for group in diagram.groups]
        links = self.network.connections
        shown = strong_connections(self.network, self.weakest) | (self.weakest == 0)
        if self.picked.connection is not None:
            shown[self.picked.connection] = True
        is_highlighted = np.isin(links["innovation"], self.highlighted.connections)
        self._glowing = np.flatnonzero(is_highlighted & diagram.is_drawn).tolist()
        shown = (shown | is_highlighted) & diagram.is_drawn
        self.paths = {}
        for index in sorted(np.flatnonzero(shown).tolist(), key=self._strengths.__getitem__):
            self.paths[index] = self._path(links[index])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.network is None:
            return
        if self._backdrop is None or self._backdrop.devicePixelRatio() != self.devicePixelRatioF():
            self._backdrop = painted(self, partial(self._paint_weights, self.network))
        with smooth_painter(self) as painter:
            painter.fillRect(self.rect(), self._theme.colour("card"))
            painter.setOpacity(0.25 if self.focus is not None else 0.55 if self.values else 1)
            painter.drawPixmap(0, 0, self._backdrop)
            painter.setOpacity(1)
            self._paint_lit(painter, self.network)
            self._paint_highlight(painter, self.network)
            self._paint_nodes(painter, self.network)

    def _path(self, link: np.void) -> QPainterPath:
        start, end = self.points[link["source"]], self.points[link["target"]]
        bends = curve((start.x(), start.y()), (end.x(), end.y()), link["recurrent"])
        path = QPainterPath(start)
        path.cubicTo(QPointF(*bends[0]), QPointF(*bends[1]), end)
        return path

    def _margins(self) -> tuple[float, float, float]:
        metrics = QFontMetricsF(self._font)
        places = self.diagram.places.values()

        def widest(labels: list[str]) -> float:
            width = max(map(metrics.horizontalAdvance, labels), default=-LABEL_GAP) + LABEL_GAP
            return min(width, self.width() * 0.3) if self._has_labels else 0

        inputs = widest([place.label for place in places if place.x == 0])
        groups = widest([group.label for group in self.diagram.groups])
        return inputs + groups + 6, widest([p.label for p in places if p.x == 1]) + 8, inputs

    def _paint_weights(self, network: Network, painter: QPainter) -> None:
        for index, path in self.paths.items():
            painter.strokePath(
                path, self._pen(network.connections[index], self._strengths[index], 0.2)
            )

    def _paint_lit(self, painter: QPainter, network: Network) -> None:
        if self.focus is not None:
            sizes = self._strengths
            lit = self.focus
        else:
            sizes = np.abs(self.signals) / max(np.abs(self.signals).max(initial=0), 1e-9)
            lit = sizes.argsort()[-MOST_LIT:]
            lit = lit[sizes[lit] > 0.08]
        for index in lit.tolist():
            if index in self.paths:
                link = network.connections[index]
                least = 0.0 if self.focus is None else 0.8
                painter.strokePath(self.paths[index], self._pen(link, sizes[index], least))

    def _paint_highlight(self, painter: QPainter, network: Network) -> None:
        glow = self._theme.colour("pink")
        for index in self._glowing:
            painter.strokePath(self.paths[index], QPen(glow, 6))
            painter.strokePath(self.paths[index], self._pen(network.connections[index], 0.5, 1))
        painter.setFont(self._font)
        painter.setPen(glow)
        painter.setBrush(glow)
        for key in self.points.keys() & self.highlighted.nodes:
            radius = self._radius * 1.25 + 4
            painter.drawEllipse(self.points[key], radius, radius)
            self._paint_name(painter, key, f"node {key}", "pink")

    def _paint_name(self, painter: QPainter, key: int, name: str, colour: str) -> None:
        """Write a name above a hidden node."""
        metrics = QFontMetricsF(self._font)
        area = QRectF(0, 0, metrics.horizontalAdvance(name) + 4, metrics.ascent())
        above = self._radius * 1.25 + 8 + 5 * (key in self.highlighted.nodes)
        area.moveCenter(self.points[key] - QPointF(0, above))
        painter.fillRect(area, self._theme.colour("card"))
        painter.setPen(self._theme.colour(colour))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, name)

    def _pen(self, link: np.void, strength: float, least_alpha: float) -> QPen:
        if not link["enabled"]:
            return QPen(self._theme.colour("muted"), 1 + least_alpha, Qt.PenStyle.DotLine)
        colour = self._theme.colour("blue" if link["weight"] >= 0 else "orange")
        colour.setAlphaF(least_alpha + (1 - least_alpha) * strength)
        style = Qt.PenStyle.DashLine if link["recurrent"] else Qt.PenStyle.SolidLine
        return QPen(colour, 0.7 + 1.9 * strength, style)

    def _paint_nodes(self, painter: QPainter, network: Network) -> None:
        card, muted = self._theme.colour("card"), self._theme.colour("muted")
        painter.setFont(self._font)
        for key, point in self.points.items():
            value = self.values.get(key, 0.0)
            place = self.diagram.places[key]
            lit = self._theme.colour("blue" if value >= 0 else "orange")
            is_chosen = key == self.chosen
            painter.setPen(QPen(self._theme.colour("green"), 2) if is_chosen else QPen(muted, 1))
            painter.setBrush(_mixed(card, lit, min(abs(value), 1) ** 0.5))
            radius = self._radius * (1 if place.x == 0 else 1.25)
            painter.drawEllipse(point, radius, radius)
            painter.setPen(self._theme.colour("green" if is_chosen else "muted"))
            self._paint_label(painter, point, place.label, LABEL_GAP * (1.2 if place.x else -1))
        painter.setPen(self._theme.colour("text"))
        for point, heading in self._groups:
            self._paint_label(painter, point, heading, -LABEL_GAP - self._group_offset)

    def _paint_label(self, painter: QPainter, point: QPointF, text: str, offset: float) -> None:
        if text and self._has_labels:
            area = QRectF(point.x() + offset - 300 * (offset < 0), point.y() - 10, 300, 20)
            side = Qt.AlignmentFlag.AlignRight if offset < 0 else Qt.AlignmentFlag.AlignLeft
            room = area.right() if offset < 0 else self.width() - area.left()
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(room))
            painter.drawText(area, side | _MIDDLE, shown)


def _mixed(start: QColor, end: QColor, share: float) -> QColor:
    share = share if share >= 0 else 0  # NaN shows as unlit
    ends = np.array([start.getRgbF(), end.getRgbF()])
    return QColor.fromRgbF(*(ends[0] + share * (ends[1] - ends[0])))

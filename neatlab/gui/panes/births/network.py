"""One network of a birth, with its connections in the colours of the parents that gave them."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QWidget

from neatlab.exchange.diagram import strengths
from neatlab.gui.models.theme import Theme
from neatlab.gui.panes.births.genes import MUTATED, GeneId
from neatlab.gui.widgets.network_pointer import PointableNetwork
from neatlab.network.network import Network
from neatlab.tasks.task import Spec

MOST_DRAWN = 600  # connections; the strongest
MOST_NUMBERED = 8  # hidden nodes
FEW_CONNECTIONS = 40
CROWD = 80  # more connections are drawn thinner
SPREAD, SIDESTEP, ZIGZAG = 0.4, 0.28, 0.13  # as parts of the height


class BirthNetwork(PointableNetwork):
    """A hidden network view, which the birth's picture paints on screen and in exports."""

    def __init__(self, theme: Theme, owner: QWidget) -> None:
        super().__init__(theme)
        self.setParent(owner)
        self.hide()
        self.setMinimumSize(1, 1)
        self.colours: Mapping[int, str] = {}  # by innovation number
        self.nudged: Sequence[int] = ()  # the connections that get a dot, likewise

    def set_network(self, network: Network, spec: Spec) -> None:
        ranked = np.sort(strengths(network))
        self.weakest = ranked[-MOST_DRAWN] if len(ranked) > MOST_DRAWN else 0.0
        super().set_network(network, spec)

    def keep_labels(self, of_inputs: bool, of_outputs: bool) -> None:
        """Drop the names of the inputs or outputs, where the row of networks has no room."""
        places = {
            key: place if (of_outputs if place.x else of_inputs) else place._replace(label="")
            for key, place in self.diagram.places.items()
        }
        groups = self.diagram.groups if of_inputs else []
        self.diagram = self.diagram._replace(places=places, groups=groups)

    def spread_out(self) -> None:
        """Spread the nodes over the height. Shift any that is alone in its layer off the lines."""
        places = dict(self.diagram.places)
        reach = max(abs(place.y - 0.5) for place in places.values())
        stretch = max(SPREAD / reach, 1) if reach else 1
        layers = Counter(place.x for place in places.values())
        alone = [key for key, place in places.items() if 0 < place.x < 1 and layers[place.x] == 1]
        old = [key for key in alone if key not in self.highlighted.nodes]
        for key, place in places.items():
            y = 0.5 + (place.y - 0.5) * stretch
            if key in old and len(old) > 1:
                y += ZIGZAG if old.index(key) % 2 else -ZIGZAG
            elif key in alone and key not in old:
                y += math.copysign(SIDESTEP, y - 0.5)
            if key in alone:
                y = min(max(y, 0.5 - SPREAD), 0.5 + SPREAD)
            places[key] = place._replace(y=y)
        groups = [each._replace(y=0.5 + (each.y - 0.5) * stretch) for each in self.diagram.groups]
        self.diagram = self.diagram._replace(places=places, groups=groups)

    def label_room(self) -> float:
        left, right, _ = self._margins()
        return left + right

    def gene_at(self, point: QPointF) -> GeneId | None:
        assert self.network is not None
        part = self.part_at(point)
        if part.connection is not None:
            return GeneId(False, int(self.network.connections["innovation"][part.connection]))
        return None if part.node is None else GeneId(True, part.node)

    def paint(self, painter: QPainter) -> None:
        network = self.network
        assert network is not None
        least_alpha = 0.6 if len(self.paths) <= FEW_CONNECTIONS else 0.12
        for index, path in self.paths.items():
            link = network.connections[index]
            painter.strokePath(path, self._pen(link, self._strengths[index], least_alpha))
        self._paint_new(painter)
        painter.setPen(QPen(self._theme.colour("card"), 1))
        painter.setBrush(self._theme.colour(MUTATED))
        is_nudged = np.isin(network.connections["innovation"], self.nudged) & self.diagram.is_drawn
        for index in np.flatnonzero(is_nudged).tolist():
            along = 0.3 + 0.1 * (index % 5)  # so that the dots of crossing lines stay apart
            painter.drawEllipse(
                self._path(network.connections[index]).pointAtPercent(along), 3.5, 3.5
            )
        self._paint_nodes(painter, network)
        for key in network.nodes["key"][network.outputs :].tolist():
            if key in self.highlighted.nodes:
                self._paint_name(painter, key, f"node {key}", MUTATED)
            elif network.hidden_nodes <= MOST_NUMBERED:
                self._paint_name(painter, key, str(key), "muted")

    def paint_pointed(self, painter: QPainter, gene: GeneId) -> None:
        assert self.network is not None
        pen = QPen(self._theme.colour("text"), 3)
        if not gene.is_node:
            links = self.network.connections
            for link in links[(links["innovation"] == gene.number) & self.diagram.is_drawn]:
                painter.strokePath(self._path(link), pen)
        elif gene.number in self.points:
            painter.setPen(pen)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self.points[gene.number], self._radius + 4, self._radius + 4)

    def _paint_new(self, painter: QPainter) -> None:
        colour = self._theme.colour(MUTATED)
        halo = self._theme.colour(MUTATED)
        halo.setAlphaF(0.3)
        for index in self._glowing:
            painter.strokePath(self.paths[index], QPen(halo, 8))
            painter.strokePath(self.paths[index], QPen(colour, 2.2))
        painter.setPen(QPen(halo, 7))
        painter.setBrush(colour)
        radius = self._radius * 1.25 + 2.5
        for key in self.points.keys() & self.highlighted.nodes:
            painter.drawEllipse(self.points[key], radius, radius)

    def _margins(self) -> tuple[float, float, float]:
        """Return margins that fit the nodes' names, whatever the view's width."""
        metrics = QFontMetricsF(self._font)

        def widest(labels: list[str]) -> float:
            width = max(map(metrics.horizontalAdvance, labels), default=0)
            return min(width + 10, 130) if width and self._has_labels else 0

        places = self.diagram.places.values()
        inputs = widest([place.label for place in places if place.x == 0])
        groups = widest([group.label for group in self.diagram.groups])
        outputs = widest([place.label for place in places if place.x == 1])
        return max(inputs + groups + 4, 10), max(outputs + 4, 12), inputs

    def _pen(self, link: np.void, strength: float, least_alpha: float) -> QPen:
        pen = super()._pen(link, strength, least_alpha)
        pen.setWidthF(pen.widthF() * min(math.sqrt(CROWD / max(len(self.paths), 1)), 1))
        if link["enabled"]:
            colour = self._theme.colour(self.colours[int(link["innovation"])])
            colour.setAlphaF(pen.color().alphaF())
            pen.setColor(colour)
        return pen

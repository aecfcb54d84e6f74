"""Adds the mouse and the keyboard to the network's view: pan, zoom, and values on hover."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainterPathStroker, QWheelEvent
from PySide6.QtWidgets import QToolTip

from neatlab.engine.agent import Agent
from neatlab.gui.models.part import Part, part_name
from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.network_view import NetworkView
from neatlab.gui.widgets.plain import ARROWS, tip
from neatlab.network.activations import ACTIVATIONS

REACH = 9  # pixels
MOST_ZOOM = 60
PAN_STEP = 30  # pixels
_ZOOMS = {"+": 1.25, "=": 1.25, "-": 0.8, "0": 0.0}


class PointableNetwork(NetworkView):
    pointed = Signal(object)  # a Part
    clicked = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._drag_offset: QPointF | None = None
        self._pressed = QPointF()

    def set_agent(self, agent: Agent) -> None:
        self._agent = agent
        self.set_network(agent.network, agent.spec)

    def pick(self, part: Part) -> None:
        if part != self.picked:
            self.picked = part
            self.lay_out()
        self.point_at(Part())

    def part_at(self, point: QPointF) -> Part:
        distances = {key: QLineF(point, at).length() for key, at in self.points.items()}
        if distances and min(distances.values()) <= REACH:
            return Part(node=min(distances, key=distances.__getitem__))
        stroker = QPainterPathStroker()
        stroker.setWidth(6)
        for index, path in reversed(self.paths.items()):
            is_near = path.controlPointRect().adjusted(-3, -3, 3, 3).contains(point)
            if is_near and stroker.createStroke(path).contains(point):
                return Part(connection=index)
        return Part()

    def reading(self, part: Part) -> str:
        assert self.network is not None
        lines = [part_name(part, self._agent)]
        if part.connection is not None:
            link = self.network.connections[part.connection]
            state = ", recurrent" if link["recurrent"] else ""
            state += "" if link["enabled"] else ", disabled"
            lines += [f"weight {link['weight']:.4g}{state}", f"innovation {link['innovation']}"]
            lines += [f"signal {signal:.4g}" for signal in self.signals[part.connection :][:1]]
        for node in self.network.nodes[self.network.nodes["key"] == part.node]:
            lines.append(f"{ACTIVATIONS[node['activation']]}, bias {node['bias']:.4g}")
        if part.node in self.values:
            lines.append(f"value {self.values[part.node]:.4g}")
        return "\n".join(lines)

    def zoom_by(self, factor: float, anchor: QPointF) -> None:
        zoom = min(max(self.zoom * factor, 1), MOST_ZOOM)
        self.pan = anchor - (anchor - self.pan) * (zoom / self.zoom) if zoom > 1 else QPointF()
        self.zoom = zoom
        self.lay_out()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.0015 ** event.angleDelta().y(), event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_by(0, QPointF())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._drag_offset = event.position() - self.pan
            self._pressed = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (
            self._drag_offset is not None
            and (event.position() - self._pressed).manhattanLength() < 4
        ):
            self.clicked.emit(self.part_at(event.position()))
        self._drag_offset = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag_offset is not None:
            self.pan = event.position() - self._drag_offset
            self.lay_out()
        elif self.network is not None:
            part = self.part_at(event.position())
            self.point_at(part)
            text = tip(self.reading(part)) if part != Part() else ""
            QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def leaveEvent(self, event: QEvent) -> None:
        self.point_at(Part())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            right, up = ARROWS[event.key()]
            self.pan += QPointF(-right, up) * PAN_STEP
            self.lay_out()
        elif event.text() in ("[", "]") and self.paths:  # go through the connections
            shown = sorted(self.paths)
            step = 1 if event.text() == "]" else -1
            place = (
                shown.index(self.picked.connection) if self.picked.connection in shown else -step
            )
            self.clicked.emit(Part(connection=shown[(place + step) % len(shown)]))
        elif event.text() in _ZOOMS:
            self.zoom_by(_ZOOMS[event.text()], QPointF(self.rect().center()))
        else:
            super().keyPressEvent(event)

    def point_at(self, part: Part) -> None:
        self.focus = None
        part = part if part != Part() else self.picked
        if part.connection is not None:
            self.focus = np.array([part.connection])
        elif part.node is not None and self.network is not None:
            links = self.network.connections
            self.focus = np.flatnonzero(
                (links["source"] == part.node) | (links["target"] == part.node)
            )
        self.pointed.emit(part)
        self.update()

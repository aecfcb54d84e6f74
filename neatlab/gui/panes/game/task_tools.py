"""Controls that the Champion view shows under the picture of one task only."""

from dataclasses import replace
from typing import ClassVar

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from neatlab.engine.agent import Agent
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.pictures.exporting import export_picture
from neatlab.gui.widgets.plain import (
    Grow,
    eliding_label,
    label,
    move_quietly,
    named,
    row,
    tool_button,
)
from neatlab.gui.widgets.playback_controls import Scrubber
from neatlab.gui.widgets.screen import Screen
from neatlab.network.activations import ACTIVATIONS
from neatlab.runs.ancestry import node_name
from neatlab.tasks.patterns.boxes import SIDES, Boxes, BoxesSettings
from neatlab.tasks.patterns.pictures import Pictures
from neatlab.tasks.scenes import Canvas


class TaskTools(QWidget):
    task: ClassVar[str]

    def __init__(self, models: Models, screen: Screen) -> None:
        super().__init__()
        self._models = models
        self._screen = screen
        self.hint = eliding_label("muted")
        self.hide()

    def refresh(self, agent: Agent, canvas: Canvas, banner: str) -> tuple[Canvas, str]:
        """Follow the agent on show. Return the canvas to draw it on, and the banner over it."""
        raise NotImplementedError


class PictureTools(TaskTools):
    """Shows the picture of the node under the pointer, and exports the whole picture."""

    task = Pictures.name

    def __init__(self, models: Models, screen: Screen) -> None:
        super().__init__(models, screen)
        self.hint.setText("Point at a node to see what it draws.")
        self.export = tool_button("Export…", self._export, "outline")
        self.setLayout(row(Grow(self.hint), self.export))

    def refresh(self, agent: Agent, canvas: Canvas, banner: str) -> tuple[Canvas, str]:
        key, nodes = self._models.playback.node, agent.network.nodes
        if key is None or key not in agent.network.keys:
            return canvas, ""
        activations = [ACTIVATIONS[each] for each in nodes["activation"][nodes["key"] == key]]
        name = ", ".join([wording.capitalised(node_name(key, agent.spec)), *activations])
        return canvas._replace(node=key), name

    def _export(self) -> None:
        if agent := self._models.playback.agent:
            export_picture(self, self._models, agent)


class BoxesTools(TaskTools):
    """Follows the pointer over the pixels, and rewires the genome on show at another size."""

    task = Boxes.name

    def __init__(self, models: Models, screen: Screen) -> None:
        super().__init__(models, screen)
        self._pointer: tuple[float, float] | None = None
        self._original: tuple[Agent, str] | None = None  # with its scores, and its caption
        help = "Let the same small network wire a larger one. Nothing evolves anew."
        self.slider = named(Scrubber(Qt.Orientation.Horizontal), "Pixels a side", help)
        self.slider.setRange(0, len(SIDES) - 1)
        self.slider.setPageStep(1)
        self.slider.setFixedWidth(110)
        self.slider.valueChanged.connect(lambda notch: self._rewire(SIDES[notch]))
        self.pixels = label(role="strong")
        self.pixels.setFixedWidth(models.theme.scaled(60))
        self.setLayout(row(Grow(self.hint), label("Rewire", "muted"), self.slider, self.pixels))
        screen.setMouseTracking(True)
        screen.installEventFilter(self)

    def refresh(self, agent: Agent, canvas: Canvas, banner: str) -> tuple[Canvas, str]:
        side, small = agent.task.settings.side, agent.network.enabled_connections
        self.hint.setText(f"{small} connections wire {side**4:,}. Point at a pixel.")
        self.pixels.setText(f"{side} × {side}")
        move_quietly(self.slider, SIDES.index(side))
        is_wiring = self._models.playback.trace is None and side > SIDES[0]
        return canvas._replace(pointer=self._pointer), "Wiring…" if is_wiring else banner

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.MouseMove, QEvent.Type.Leave) and self.isVisible():
            self._pointer = None
            if isinstance(event, QMouseEvent):
                area = self._screen.image_area
                offset = event.position() - area.topLeft()
                if area.contains(event.position()):
                    self._pointer = offset.x() / area.width(), offset.y() / area.height()
            self._models.playback.changed.emit()
        return False

    def _rewire(self, side: int) -> None:
        selection = self._models.selection
        if (agent := selection.agent) is None:
            return
        if self._original is None or self._original[0].network is not agent.network:
            self._original = agent, selection.caption
        original, caption = self._original
        task = replace(original.task, settings=BoxesSettings(side=side))
        rewired = original.in_world_of(task, original.spec)
        suffix = f", rewired at {side} × {side}" * (rewired is not original)
        selection.show(rewired, caption + suffix, selection.generation)


TASK_TOOLS = PictureTools, BoxesTools

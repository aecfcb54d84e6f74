"""Shows the pictures of a replay, and the buttons that steer it."""

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QSlider, QWidget

from neatlab.gui.models.replay_model import ReplayModel
from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.plain import named, row, tool_button
from neatlab.tasks.task import Canvas

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 32)


class Screen(QWidget):
    """A picture as large as fits, with a banner over it, or else a message."""

    resized = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAccessibleName("Game picture")
        self._theme = theme
        self.image: QImage | None = None
        self.banner = self.message = ""
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(40, 40)

    def canvas(self) -> Canvas:
        size = self.size() * self.devicePixelRatioF()
        return Canvas(size.width(), size.height(), self._theme.palette.is_dark)

    def display(self, picture: np.ndarray | None, banner: str = "", message: str = "") -> None:
        self.image = None
        self.banner = banner
        self.message = message
        if picture is not None:
            height, width, _ = picture.shape
            pixels = picture.tobytes()
            self.image = QImage(
                pixels, width, height, 3 * width, QImage.Format.Format_RGB888
            ).copy()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            area = QRectF(self.rect())
            if self.image is None:
                painter.setPen(self._theme.colour("muted"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(area, flags, self.message)
            else:
                area = self._paint_image(painter, self.image)
            if self.banner:
                self._paint_banner(painter, area)

    def _paint_image(self, painter: QPainter, image: QImage) -> QRectF:
        ratio = self.devicePixelRatioF()
        smooth = Qt.TransformationMode.SmoothTransformation
        fitted = image.scaled(self.size() * ratio, Qt.AspectRatioMode.KeepAspectRatio, smooth)
        size = QSizeF(fitted.size()) / ratio
        left, top = (self.width() - size.width()) // 2, (self.height() - size.height()) // 2
        area = QRectF(left, top, size.width(), size.height())
        painter.drawImage(area, fitted)
        return area

    def _paint_banner(self, painter: QPainter, area: QRectF) -> None:
        width = min(self.fontMetrics().horizontalAdvance(self.banner) + 20, area.width())
        pill = QRectF(area.center().x() - width / 2, area.top() + 12, width, 22)
        shape = QPainterPath()
        shape.addRoundedRect(pill, 11, 11)
        painter.fillPath(shape, self._theme.colour("text"))
        painter.setPen(self._theme.colour("card"))
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, self.banner)


class Transport(QWidget):
    another_seed = Signal()

    def __init__(self, replay_model: ReplayModel, theme: Theme) -> None:
        super().__init__()
        self._replay_model = replay_model
        self._theme = theme
        self.rewind = tool_button("Back to the start", lambda: replay_model.seek(0))
        self.play = tool_button(
            "Play or pause", lambda: replay_model.play(not replay_model.is_playing)
        )
        self.step = tool_button("One step", lambda: replay_model.nudge(1))
        self.dice = tool_button("Another seed", self.another_seed.emit)
        self.scrubber = named(QSlider(Qt.Orientation.Horizontal), "Step of the episode")
        self.scrubber.valueChanged.connect(self._scrubbed)
        self.speed = named(QComboBox(), "Speed", "Speed")
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(1))
        self.speed.currentIndexChanged.connect(self._set_speed)
        theme.adorn(self.rewind, "skip-backward")
        theme.adorn(self.step, "skip-next")
        theme.adorn(self.dice, "dice-5-outline")
        self.setLayout(row(self.rewind, self.play, self.step, self.scrubber, self.speed, self.dice))

    def refresh(self) -> None:
        replay_model = self._replay_model
        self._theme.adorn(self.play, "pause" if replay_model.is_playing else "play")
        self.dice.setEnabled(not all(agent.spec.is_exact for agent in replay_model.agents))
        if replay_model.traces and not self.scrubber.isSliderDown():
            self.scrubber.blockSignals(True)
            self.scrubber.setMaximum(replay_model.steps)
            self.scrubber.setPageStep(max(replay_model.steps // 10, 1))
            self.scrubber.setValue(replay_model.position)
            self.scrubber.blockSignals(False)

    def _scrubbed(self, step: int) -> None:
        self._replay_model.play(False)
        self._replay_model.seek(step)

    def _set_speed(self, index: int) -> None:
        self._replay_model.speed = SPEEDS[index]

"""The buttons, the slider and the speed that control an episode's playback."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QComboBox, QSlider, QStyle, QWidget

from neatlab.gui.models.animation import Animation
from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.plain import label, named, row, tool_button

HANDLE_WIDTH = 12  # as in the style sheet
SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 32)
AUTO_HELP = "Auto plays at the game's own speed, but speeds up while it follows a run."


class Scrubber(QSlider):
    """A slider whose handle jumps to the pointer. Qt's own moves by a page at a click."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(event.button() == Qt.MouseButton.LeftButton)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            x, span = round(event.position().x() - HANDLE_WIDTH / 2), self.width() - HANDLE_WIDTH
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), x, span))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)


class PlaybackControls(QWidget):
    def __init__(
        self, model: Animation, theme: Theme, *extras: QWidget, shows_length: bool = False
    ) -> None:
        super().__init__()
        self._shows_length = shows_length
        self._was_playing = False  # when the scrubber was pressed
        self._model = model
        self._theme = theme
        self.rewind = tool_button("Back to the start", lambda: model.seek(0))
        self.play = tool_button("Play or pause", lambda: model.play(not model.is_playing))
        self.step = tool_button("One step", lambda: model.nudge(1))
        self.scrubber = named(Scrubber(Qt.Orientation.Horizontal), "Step of the episode")
        self.scrubber.valueChanged.connect(self._scrubbed)
        self.scrubber.sliderPressed.connect(self._hold)
        self.scrubber.sliderReleased.connect(self._release)
        self.clock = label(role="muted")
        self.clock.setMinimumWidth(self.fontMetrics().horizontalAdvance("00:00"))
        self.clock.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.speed = named(QComboBox(), "Speed", AUTO_HELP)
        self.speed.addItem("Auto", None)
        self.speed.setMinimumContentsLength(6)
        for speed in SPEEDS:
            self.speed.addItem(f"{speed:g}×", speed)
        self.speed.currentIndexChanged.connect(self._set_speed)
        theme.set_icon(self.rewind, "skip-backward")
        theme.set_icon(self.step, "skip-next")
        buttons = self.rewind, self.play, self.step
        self.setLayout(row(*buttons, self.scrubber, self.clock, self.speed, *extras))

    def refresh(self) -> None:
        model = self._model
        self._theme.set_icon(self.play, "pause" if model.is_playing else "play")
        speed = round(model.speed_now) if model.speed is None else 1
        if self.speed.itemText(0) != (text := f"Auto {speed}×" if speed > 1 else "Auto"):
            self.speed.setItemText(0, text)
        length = f" / {self._time_at(model.steps)}" if self._shows_length and model.steps else ""
        self.clock.setText(self._time_at(model.position) + length)
        if not self.scrubber.isSliderDown():
            self.scrubber.blockSignals(True)
            self.scrubber.setMaximum(model.steps)
            self.scrubber.setPageStep(max(model.steps // 10, 1))
            self.scrubber.setValue(model.position)
            self.scrubber.blockSignals(False)

    def _time_at(self, step: int) -> str:
        minutes, seconds = divmod(int(step / self._model.frames_per_second), 60)
        return f"{minutes}:{seconds:02}"

    def _hold(self) -> None:
        self._was_playing = self._model.is_playing
        self._model.play(False)

    def _release(self) -> None:
        self._model.play(self._was_playing and not self._model.is_over)

    def _scrubbed(self, step: int) -> None:
        self._model.play(False)
        self._model.seek(step)

    def _set_speed(self) -> None:
        self._model.speed = self.speed.currentData()

"""What the game pane's views share."""

from PySide6.QtWidgets import QWidget

from neatlab.gui.models.models import Models
from neatlab.gui.models.show_model import ShowModel
from neatlab.gui.widgets.screen import Screen
from neatlab.tasks.task import Canvas


class GameView(QWidget):
    """A screen for one model's pictures, with its controls."""

    def __init__(self, models: Models, model: ShowModel, picture: Screen) -> None:
        super().__init__()
        self.models = models
        self.model = model
        self.picture = picture

    @property
    def caption(self) -> str:
        return self.models.selection.caption

    @property
    def is_newest(self) -> bool:
        return self.models.selection.is_newest

    def annotated_canvas(self) -> Canvas:
        """The screen's, with the input under the mouse and the places that the run has reached."""
        footprints = self.models.exploration.footprints()
        return self.picture.canvas()._replace(
            input=self.models.playback.input, footprints=footprints
        )

    def follow_live(self) -> None:
        self.models.selection.follow_live()

    def refresh(self) -> None:
        """Bring it up to date with the model, and tell that how large to draw."""
        raise NotImplementedError

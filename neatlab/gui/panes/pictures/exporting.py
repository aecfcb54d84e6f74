"""Exports a bred picture, at the size that the user asks for."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from neatlab.core.errors import FileError
from neatlab.engine.agent import Agent
from neatlab.exchange.picture_file import LARGEST_SIDE, USUAL_SIDE, checked_side, save_picture
from neatlab.gui.models.models import Models
from neatlab.gui.widgets import dialogs


def export_picture(parent: QWidget, models: Models, agent: Agent) -> None:
    def choose_file(typed: str) -> None:
        try:
            side = checked_side(typed)
        except FileError as error:
            models.failed.emit(str(error))
            return

        def save(path: Path) -> None:
            models.job.start(
                lambda context: save_picture(agent.network, path, side, context.report),
                lambda _: models.noted.emit(f"Saved {path}"),
            )

        stem = Path(f"picture-{agent.origin.seed}-{agent.origin.genome}")
        dialogs.choose_target(parent, "Export the picture", stem, {".png": "Picture"}, save)

    prompt = f"Width and height in pixels, up to {LARGEST_SIDE:,}:"
    sides = USUAL_SIDE, LARGEST_SIDE, 1024, 512
    dialogs.ask_choice(parent, prompt, [str(side) for side in sides], choose_file)

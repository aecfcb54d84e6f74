"""Exports what the game pane shows, as a picture, a GIF or a film."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from neatlab.exchange.animation import save_crowd_episode, save_episode
from neatlab.gui.models.job import JobContext
from neatlab.gui.models.models import Models
from neatlab.gui.panes.game.view import GameView
from neatlab.gui.widgets import dialogs
from neatlab.gui.widgets.picture_export import save_image
from neatlab.gui.widgets.screen import image_of

PICTURE_PIXELS = 1920  # enough for a slide
GIF, FILM = {".gif": "Animation"}, {".mp4": "Film"}


def export_image(view: GameView) -> None:
    """Export the visible frame, drawn again at a size that does not depend on the pane's."""
    models = view.models

    def take(frame: Any) -> None:
        image = image_of(getattr(frame.picture, "pixels", frame.picture))  # a crowd's has more

        def save(path: Path) -> None:
            models.save(path, partial(save_image, image, path))

        dialogs.choose_target(view, "Export this picture", Path("game"), {".png": "Picture"}, save)

    view.model.renderer.fetch_again(
        lambda canvas: canvas.enlarged(PICTURE_PIXELS), take, lambda e: models.failed.emit(str(e))
    )


def export_episode(parent: QWidget, models: Models, kinds: dict[str, str] = GIF | FILM) -> None:
    """Export the visible race or population, or else the selected genome's episode."""
    contest = models.stage.contests[models.stage.contest_view]
    crowd = contest if contest.group else models.stage.crowd
    is_dark, bind = models.theme.palette.is_dark, models.lab.code.bind
    if group := crowd.group:
        group = group._replace(agents=[bind(agent) for agent in group.agents])
        colours, names = crowd.colours, contest.names
        noun, whose = crowd.noun, ""

        def write(path: Path, context: JobContext) -> None:
            save_crowd_episode(group, colours, path, context.stop, context.report, is_dark, names)

    elif agent := models.playback.agent:
        episode = models.playback.seed, models.playback.limit
        noun, whose = "episode", f": {models.selection.caption}"

        def write(path: Path, context: JobContext) -> None:
            save_episode(bind(agent), path, episode, context.stop, context.report, is_dark)

    else:
        return
    start = partial(models.film.start, write)
    dialogs.choose_target(parent, f"Export the {noun} on show{whose}", Path(noun), kinds, start)

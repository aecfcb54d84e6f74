"""Exports what the game pane shows."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from neatlab.exchange.animation import save_crowd_gif, save_gif
from neatlab.gui.models.job import JobContext
from neatlab.gui.models.models import Models
from neatlab.gui.panes.game.view import GameView
from neatlab.gui.widgets import dialogs
from neatlab.gui.widgets.picture_export import save_image
from neatlab.gui.widgets.screen import image_of

PICTURE_PIXELS = 1920  # enough for a slide


def export_image(view: GameView) -> None:
    """Export the visible frame, drawn again at a size that does not depend on the pane's."""
    models = view.models

    def take(frame: Any) -> None:
        image = image_of(view.pixels_of(frame))
        title = "Export this picture"
        _export(view, models, title, "game.png", lambda path, _: save_image(image, path))

    view.model.renderer.fetch_enlarged(
        PICTURE_PIXELS, take, lambda error: models.failed.emit(str(error))
    )


def export_gif(parent: QWidget, models: Models) -> None:
    """Export the visible race or population as a GIF, or else the selected genome's episode."""
    contest = models.stage.contests[models.stage.contest_view]
    crowd = contest if contest.group else models.stage.crowd
    playback = models.playback
    is_dark = models.theme.palette.is_dark
    bind = models.lab.code.bind
    if group := crowd.group:
        group = group._replace(agents=[bind(agent) for agent in group.agents])
        colours = crowd.colours
        names = contest.names

        def write_crowd(path: Path, context: JobContext) -> None:
            save_crowd_gif(group, colours, path, context.stop, context.report, is_dark, names)

        noun = "race" if crowd is contest else "population"
        _export(parent, models, f"Export the {noun} on show", f"{noun}.gif", write_crowd)
    elif agent := playback.agent:
        episode = playback.seed, playback.limit

        def write_episode(path: Path, context: JobContext) -> None:
            save_gif(bind(agent), path, episode, context.stop, context.report, is_dark)

        title = f"Export the episode on show: {models.selection.caption}"
        _export(parent, models, title, "episode.gif", write_episode)


def _export(
    parent: QWidget,
    models: Models,
    title: str,
    name: str,
    write: Callable[[Path, JobContext], None],
) -> None:
    def chosen(path: Path) -> None:
        models.job.start(
            lambda context: write(path, context), lambda _: models.noted.emit(f"Saved {path}")
        )

    suffix = Path(name).suffix
    kinds = {suffix: "Animation" if suffix == ".gif" else "Picture"}
    dialogs.choose_target(parent, title, Path(name).with_suffix(""), kinds, chosen)

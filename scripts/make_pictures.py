"""Makes the pictures of the docs from the real window. It needs a display of 1366x768 or more."""

import os
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from neatlab.gui.launch import prepare
from neatlab.gui.models.part import Part
from neatlab.gui.panes import catalogue as panes
from neatlab.gui.window import Window
from neatlab.storage.presets import load_preset

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"


def wait(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def until(holds: Callable[[], object]) -> None:
    while not holds():
        wait(0.05)
    wait(0.4)


def picture_of(widget: QWidget) -> Image.Image:
    return ImageQt.fromqpixmap(widget.grab()).convert("RGB")


def snake(window: Window) -> None:
    """The README's screenshot and animation."""
    lab, playback, frames = window.models.lab, window.models.playback, []
    window.models.theme.choose("dark")
    lab.choose(replace(load_preset("snake"), seed=7))
    for generation in range(120):
        if generation == 60:
            lab.draft.edit({"mutation.add_node": 0.06})
        lab.step()
        while len(lab.history) <= generation:
            wait(0.02)
        if generation % 3 == 2:
            window.models.selection.follow_live()
            until(lambda: playback.traces)
            playback.seek(playback.steps // 3)
            wait(0.5)
            frames.append(picture_of(window).resize((911, 512), Image.Resampling.LANCZOS))
    picture_of(window).save(PICTURES / "snake.png", optimize=True)
    palette = frames[-1].quantize(128)
    frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    frames[0].save(
        PICTURES / "snake.gif", save_all=True, append_images=frames[1:], duration=250, loop=0
    )


def inspection(window: Window) -> None:
    models, layout = window.models, window.panes
    models.theme.choose("light")
    window.commands.test_shown()
    until(lambda: layout.pane(panes.ScoreTestPane).tested)
    models.what_if.pick(Part(node=6))
    models.what_if.switch(False)
    until(lambda: models.what_if.after is not None)
    models.playback.seek(models.playback.steps // 2)
    wait(1)
    picture_of(window).save(PICTURES / "what-if.png", optimize=True)


def lineage(window: Window) -> None:
    models, layout = window.models, window.panes
    models.lab.choose(replace(load_preset("lunar-lander"), seed=1))
    models.lab.start()
    until(lambda: models.lab.can_continue)
    for kind in (panes.LineagePane, panes.AlignmentPane, panes.GridPane, panes.SpeciesPane):
        layout.set_open(kind)
    models.selection.show_generation(10)
    until(lambda: models.background.is_idle)
    layout.pane(panes.AlignmentPane).pin.click()
    models.selection.follow_live()
    until(lambda: layout.pane(panes.GridPane).replay_model.step > 110)
    picture_of(window).save(PICTURES / "lineage.png", optimize=True)


def study(window: Window) -> None:
    window.models.lab.choose(replace(load_preset("paper-xor"), seed=1))
    window.panes.set_open(panes.StudyPane)
    pane = window.panes.pane(panes.StudyPane)
    pane.form.key.setCurrentText("speciation.enabled")
    pane.form.values.setText("true, false")
    pane.form.trials.setText("100")
    pane.view.setCurrentText("share solved")
    pane.begin.click()
    until(lambda: not pane.job.is_busy)
    wait(1)
    until(lambda: window.models.background.is_idle)
    picture_of(window).save(PICTURES / "study.png", optimize=True)


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["NEATLAB_HOME"] = home
        prepare(QApplication())
        window = Window()
        window.show()
        for scene in (snake, inspection, lineage, study):
            scene(window)
        window.close()


main()

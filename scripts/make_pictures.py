"""Make the pictures of the docs from the real window. It needs a display of 1366x768 or more.

Name scenes, such as `breeding`, to make only their pictures.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from neatlab.gui.launch import prepare
from neatlab.gui.models.theme import RESOURCES
from neatlab.gui.window import Window
from neatlab.gui.workspaces import catalogue as panes
from neatlab.storage.presets import load_preset

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"
RACE_SEED = MAZE_SEED = 1
RACE_SCENES = {0: range(0, 100, 5), 6: range(0, 240, 6), 40: range(0, 560, 6)}


def wait(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def until(holds: Callable[[], object], then: float = 0.4) -> None:
    while not holds():
        wait(0.02)
    wait(then)


def picture_of(widget: QWidget) -> Image.Image:
    return ImageQt.fromqpixmap(widget.grab()).convert("RGB")


def save(window: Window, name: str) -> None:
    wait(0.6)
    picture_of(window).save(PICTURES / f"{name}.png", optimize=True)


def gallery(window: Window) -> None:
    window.models.theme.choose("dark")
    until(window.models.compiler.ready.is_set, then=1)
    save(window, "gallery")


def race(window: Window) -> None:
    """Record three generations for the README's animation, and the last for the tour."""
    lab, crowd, frames = window.models.lab, window.models.stage.crowd, []
    window.models.theme.choose("dark")
    changes = {"run.keep_going": True, "run.watch_each": True, "run.watch_first": 0}
    lab.choose(replace(load_preset("race").changed(changes), seed=RACE_SEED))
    window.panes.enter(panes.EVOLVE)
    for generation, steps in RACE_SCENES.items():
        while (count := len(lab.history)) <= generation:
            lab.step()
            until(lambda count=count: len(lab.history) > count, then=0)
        until(lambda: crowd.is_newest and crowd.steps)
        for step in steps:
            crowd.play(False)
            crowd.seek(step)
            until(lambda step=step: crowd.step == min(step, crowd.steps), then=0.12)
            crowd.is_playing = True  # as the buttons look in use
            crowd.changed.emit()
            QApplication.processEvents()
            frames.append(picture_of(window).resize((1025, 576), Image.Resampling.LANCZOS))
    save(window, "evolve")
    sample = Image.new("RGB", (1025, 2 * 576))
    sample.paste(frames[len(frames) // 2])
    sample.paste(frames[-1], (0, 576))
    palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    frames[0].save(
        PICTURES / "race.gif", save_all=True, append_images=frames[1:], duration=60, loop=0
    )
    lab.close()


def watch(window: Window) -> None:
    playback = window.models.playback
    window.models.theme.choose("light")
    window.commands.open(RESOURCES / "champions" / "flappy.json")
    until(lambda: playback.agent and playback.agent.spec.unit == "pipes" and playback.trace)
    playback.play(False)
    playback.seek(700)
    until(lambda: playback.step == 700)
    save(window, "watch")


def explain(window: Window) -> None:
    models = window.models
    models.theme.choose("light")
    models.lab.choose(replace(load_preset("lunar-lander"), seed=1))
    models.lab.start()
    until(lambda: models.lab.can_continue)
    window.panes.enter(panes.EXPLAIN)
    window.panes.set_open(panes.EpisodePane)
    until(lambda: models.playback.agent is models.lab.champion and models.playback.trace)
    models.playback.play(False)
    models.playback.seek(110)
    until(lambda: models.playback.step == 110 and models.background.is_idle)
    save(window, "explain")


def breeding(window: Window) -> None:
    models = window.models
    models.theme.choose("light")
    models.lab.choose(replace(load_preset("xor").changed({"run.pace": 0}), seed=1))
    models.lab.start()
    until(lambda: models.lab.can_continue)
    for pane in (panes.BirthsPane, panes.LineagePane, panes.SpeciesPane):
        window.panes.set_open(pane, workspace=panes.EXPLAIN)
    window.panes.pane(panes.SpeciesPane).switch.buttons["Offspring"].click()
    models.selection.show_row(models.lab.history.featured_at(11)[-1])
    until(lambda: models.background.is_idle)
    until(lambda: models.background.is_idle)
    save(window, "births")
    window.panes.set_open(panes.FamilyTreePane)
    wait(0.5)
    picture_of(window.panes.docks[panes.FamilyTreePane]).save(
        PICTURES / "family-tree.png", optimize=True
    )


def novelty(window: Window) -> None:
    """Picture the maze after equally long searches by fitness and by novelty, side by side."""
    models = window.models
    models.theme.choose("light")
    halves = []
    for weight in (0.0, 1.0):
        changes = {"novelty.weight": weight, "run.generations": 60, "run.keep_going": True}
        maze = load_preset("maze").changed(changes | {"run.watch_first": 0})
        models.lab.choose(replace(maze, seed=MAZE_SEED))
        window.panes.enter(panes.EVOLVE)
        models.lab.start()
        until(lambda: models.lab.can_continue)
        until(lambda: models.playback.agent is models.lab.champion and models.playback.trace, 2)
        models.playback.play(False)
        models.playback.seek(models.playback.steps - 1)
        until(lambda: models.playback.step == models.playback.steps - 1)
        screen = window.panes.pane(panes.GamePane).champion.picture
        assert screen.image is not None
        halves.append(ImageQt.fromqimage(screen.image).convert("RGB"))
    width, height = halves[0].size
    both = Image.new("RGB", (2 * width, height))
    for place, half in enumerate(halves):
        both.paste(half, (place * width, 0))
    both.save(PICTURES / "novelty.png", optimize=True)


def behaviour_map(window: Window) -> None:
    models = window.models
    models.theme.choose("dark")
    models.lab.choose(replace(load_preset("lander-map").changed({"run.generations": 100}), seed=1))
    window.panes.enter(panes.EVOLVE)
    models.lab.start()
    until(lambda: models.lab.can_continue)
    window.panes.pane(panes.MapPane).choose(np.array([0.02, -0.15]))
    until(lambda: models.playback.agent is models.selection.agent and models.playback.trace, 2)
    models.playback.play(False)
    models.playback.seek(models.playback.steps // 2)
    save(window, "map")


def study(window: Window) -> None:
    window.models.lab.choose(replace(load_preset("paper-xor"), seed=1))
    window.panes.set_open(panes.StudyPane)
    pane = window.panes.pane(panes.StudyPane)
    wait(0.5)
    pane.form.variations[0].setting.setCurrentText("Speciation: Form species")
    pane.form.trials.setText("100")
    pane.view.setCurrentText("share solved")
    pane.begin.click()
    until(lambda: not pane.study.job.is_busy)
    wait(1)
    until(lambda: window.models.background.is_idle)
    save(window, "study")


def pictures(window: Window) -> None:
    models = window.models
    models.theme.choose("dark")
    clicks = [[2], [14], [12], [8]]
    models.lab.choose(replace(load_preset("pictures").changed({"pictures.clicks": clicks}), seed=2))
    window.panes.enter(panes.EVOLVE)
    models.lab.start()
    until(lambda: models.picking.is_waiting and models.playback.frame, then=3)
    smaller = picture_of(window).resize((911, 512), Image.Resampling.LANCZOS)  # gradients are dear
    smaller.save(PICTURES / "pictures.png", optimize=True)


def boxes(window: Window) -> None:
    models = window.models
    models.theme.choose("light")
    models.lab.choose(replace(load_preset("boxes").changed({"run.pace": 0}), seed=1))
    window.panes.enter(panes.EVOLVE)
    models.lab.start()
    until(lambda: models.lab.is_solved and models.selection.is_newest, then=1)
    game = window.panes.pane(panes.GamePane)
    game.champion.tools[1].slider.setValue(1)
    until(lambda: models.playback.trace)
    models.playback.nudge(17)
    wait(1)
    picture_of(game).save(PICTURES / "boxes.png", optimize=True)


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["NEATLAB_HOME"] = home
        prepare(QApplication())
        window = Window()
        window.show()
        scenes = gallery, watch, race, explain, breeding, novelty, behaviour_map, study
        for scene in (*scenes, pictures, boxes):
            if scene.__name__ in (sys.argv[1:] or [scene.__name__]):
                scene(window)
        window.close()


main()

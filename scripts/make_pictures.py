"""Make the pictures of the docs from the real window. It needs a display of 1366x768 or more.

Name scenes, such as `breeding`, to make only their pictures.
"""

import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from neatlab.gui.launch import prepare
from neatlab.gui.models.theme import RESOURCES
from neatlab.gui.window import Window
from neatlab.gui.workspaces import catalogue as panes
from neatlab.storage.presets import load_preset

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"
RACE_SEED = MAZE_SEED = 1
WATCH_EACH = {"run.watch_each": True, "run.watch_first": 0}
CREATURE_SCENES = {0: range(0, 54, 3), 80: range(190, 300, 2)}
HIP, BACK, CHEST, HEAD = (-0.7, 0.9), (0, 1.25), (0.6, 0.95), (0.95, 1.7)
STROKES = [
    *pairwise([HIP, BACK, CHEST, HIP, (-0.4, 0.45), (-0.75, 0)]),
    *pairwise([CHEST, (0.35, 0.45), (0.7, 0)]),
    (CHEST, HEAD),
    (HEAD, BACK),
]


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


def crowd_frames(window: Window, generation: int, steps: Iterable[int]) -> Iterator[Image.Image]:
    """Evolve up to a generation, and yield the window at these steps of its episode."""
    lab, crowd = window.models.lab, window.models.stage.crowd
    while (count := len(lab.history)) <= generation:
        lab.step()
        until(lambda count=count: len(lab.history) > count, then=0)
    crowd.skip_to_newest()
    until(lambda: crowd.is_newest and crowd.steps)
    for step in steps:
        crowd.play(False)
        crowd.seek(step)
        until(lambda step=step: crowd.step == min(step, crowd.steps), then=0.12)
        crowd.is_playing = True  # as the buttons look in use
        crowd.changed.emit()
        QApplication.processEvents()
        yield picture_of(window)


def race(window: Window) -> None:
    window.models.theme.choose("dark")
    changes = {"run.keep_going": True} | WATCH_EACH
    window.models.lab.choose(replace(load_preset("race").changed(changes), seed=RACE_SEED))
    window.panes.enter(panes.EVOLVE)
    list(crowd_frames(window, 40, [558]))
    save(window, "evolve")
    window.models.lab.close()


def drawing_frames(window: Window) -> Iterator[Image.Image]:
    """Draw a creature with the mouse, and yield the window as it goes."""
    view, left = window.panes.pane(panes.GamePane).body_editor, Qt.MouseButton.LeftButton
    board = view.board

    def shot() -> Image.Image:
        wait(0.05)
        return picture_of(window)

    for stroke in STROKES:
        start, end = (board.position_of(point).toPoint() for point in stroke)
        QTest.mousePress(board, left, pos=start)
        QTest.mouseMove(board, (start + end) / 2)
        yield shot()
        QTest.mouseRelease(board, left, pos=end)
        yield from [shot()] * 2
    yield from [shot()] * 4
    view.add_muscles.click()
    yield from [shot()] * 8
    QTest.mouseClick(board, left, pos=board.position_of(STROKES[-1][0]).toPoint())
    yield from [shot()] * 14


def creature(window: Window) -> None:
    """Record the README's animation, in which a creature is drawn and then learns to run."""
    lab, stage = window.models.lab, window.models.stage
    window.models.theme.choose("light")
    until(window.models.compiler.ready.is_set)
    lab.choose(replace(load_preset("creature").changed(WATCH_EACH), seed=1))
    window.panes.enter(panes.EVOLVE)
    stage.set_editing(True)
    stage.editing.start_from_blank()
    wait(1)
    frames = list(drawing_frames(window))
    save(window, "creature-editor")
    for generation, steps in CREATURE_SCENES.items():
        frames += crowd_frames(window, generation, steps)
    frames = [frame.resize((1025, 576), Image.Resampling.LANCZOS) for frame in frames]
    sample = Image.fromarray(np.vstack([frames[len(frames) * part // 6 - 1] for part in (2, 3, 6)]))
    palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    frames[0].save(
        PICTURES / "creature.gif", save_all=True, append_images=frames[1:], duration=70, loop=0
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
        for scene in (*scenes, pictures, boxes, creature):
            if scene.__name__ in (sys.argv[1:] or [scene.__name__]):
                scene(window)
        window.close()


main()

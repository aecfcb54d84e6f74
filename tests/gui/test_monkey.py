"""Random use of the real window. Any exception, hang or leak fails the test."""

import random

import pytest
from building import FIXTURES, small
from driver import LEFT
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QMenu, QMessageBox, QWidget

from neatlab.algorithms.registry import ALGORITHMS
from neatlab.core.files import home
from neatlab.exchange.opening import example_champions
from neatlab.gui.models.part import Part
from neatlab.gui.panes.game.pane import GamePane
from neatlab.gui.panes.runs import RunsPane
from neatlab.gui.panes.settings import SHOWN_ELSEWHERE
from neatlab.storage.preset_folders import built_in_presets

# These would only take time, without reaching other code.
MOST = {
    "population.size": 300,
    "episodes.validation": 30,
    "episodes.training": 3,
    "episodes.heats": 2,
}
LEFT_ALONE = ("Quit", "Move to trash", "Run study", "Play the film")


def press_a_button(lab, rng):
    buttons = [
        b for b in lab.window.findChildren(QAbstractButton) if b.isVisible() and b.isEnabled()
    ]
    rng.choice(
        [b for b in buttons if not (hasattr(b, "menu") and b.menu()) and b.text() not in LEFT_ALONE]
    ).click()


def use_a_menu(lab, rng):
    actions = [a for menu in lab.window.menuBar().findChildren(QMenu) for a in menu.actions()]
    action = rng.choice(
        [a for a in actions if a.isVisible() and a.text().replace("&", "") not in LEFT_ALONE]
    )
    action.trigger()


def click_anywhere(lab, rng):
    at = QPoint(rng.randrange(300, 1360), rng.randrange(90, 730))
    widget = lab.window.childAt(at)
    if isinstance(widget, QWidget) and not isinstance(widget, QComboBox | QAbstractButton):
        lab.qtbot.mouseMove(widget, widget.mapFrom(lab.window, at))
        lab.qtbot.mouseClick(widget, LEFT, pos=widget.mapFrom(lab.window, at))


def pick_from_a_list(lab, rng):
    if boxes := [b for b in lab.window.findChildren(QComboBox) if b.isVisible() and b.count()]:
        box = rng.choice(boxes)
        box.setCurrentIndex(rng.randrange(box.count()))
        box.activated.emit(box.currentIndex())


def edit_to_an_extreme(lab, rng):
    key, declaration = rng.choice(list(lab.model.draft.experiment.settings.declared.items()))
    extremes = (
        [declaration.low, MOST.get(key, declaration.high), "?"]
        if declaration.low is not None
        else []
    )
    if key not in (*SHOWN_ELSEWHERE, "run.hang_seconds") and not declaration.hidden:
        lab.row_of(key).commit(rng.choice([*declaration.choices, *extremes] or [True, False]))


def switch_preset(lab, rng):
    quick = ["snake", "snake-ga", "xor", "cartpole", "race", "flappy", "maze", "double-pole"]
    name = rng.choice(quick * 6 + list(built_in_presets()))
    changes = {"harvest.keep": 2} if name.startswith("paper-snake") else {}
    preset = small(name, changes, rng.randrange(99))
    lab.choose(preset.with_algorithm(rng.choice([preset.algorithm_name] * 3 + list(ALGORITHMS))))


def open_a_file(lab, rng):
    runs = sorted(lab.model.file.path.parent.glob("*.neatlab")) if lab.model.file else []
    lab.window.commands.open(
        rng.choice([*runs[-3:], *(FIXTURES / f"version-1{s}" for s in (".json", ".toml", ".x"))])
    )


def press_a_key(lab, rng):
    keys = (
        "Tab",
        "Left",
        "Right",
        "Up",
        "Down",
        "Home",
        "End",
        "Escape",
        "Plus",
        "BracketRight",
        "7",
        "Space",
    )
    widget = lab.window.focusWidget() or lab.window
    lab.qtbot.keyClick(widget, getattr(Qt.Key, f"Key_{rng.choice(keys)}"))


def tinker(lab, rng):
    what_if = lab.models.what_if
    if what_if.copy is not None:
        network = what_if.copy.network
        parts = [Part(node=key) for key in network.keys[network.inputs + 1 :]]
        what_if.pick(
            rng.choice(parts + [Part(connection=n) for n in range(len(network.connections))])
        )


def use_the_stage(lab, rng):
    game = lab.pane(GamePane)
    rng.choice([*game.switch.buttons.values(), game.edit]).click()
    lab.idle()
    screen = game.view.picture
    start, end = (
        QPointF(rng.random() * screen.width(), rng.random() * screen.height()) for _ in "ab"
    )
    lab.drag(screen, start, end)


def show_more(lab, rng):
    docks = lab.window.panes.docks.values()
    if actions := [action for dock in docks for action in dock.more.menu().actions()]:
        rng.choice(actions).trigger()


def make_something(lab, rng):
    lab.window.panes.enter(None)
    lab.idle()
    yours = lab.window.gallery.yours
    rng.choice([*yours.drawings.values(), *yours.cards]).click()
    dismiss_dialogs(lab, rng)
    game = lab.pane(GamePane)
    screen = game.editor.picture
    lab.until(lambda: screen.image or not screen.isVisible() or lab.stage.editing.preview.problem)
    screen = game.view.picture
    stroke = [QPoint(rng.randrange(-50, 900), rng.randrange(-50, 500)) for _ in range(8)]
    lab.qtbot.mousePress(screen, LEFT, pos=stroke[0])
    for position in stroke:
        lab.qtbot.mouseMove(screen, position)
    lab.qtbot.mouseRelease(screen, LEFT, pos=stroke[-1])


def race_some_files(lab, rng):
    quick = [path for path in example_champions() if path.stem in ("race", "maze", "flappy", "xor")]
    lab.window.commands.racing.race(rng.sample([*quick, FIXTURES / "missing.json"], 2))


def compare_runs(lab, rng):
    runs = lab.window.panes.pane(RunsPane).list
    if runs.count():
        runs.item(rng.randrange(runs.count())).setCheckState(rng.choice(list(Qt.CheckState)))


def drive_the_run(lab, rng):
    rng.choice(
        [lab.model.start] * 3
        + [lab.model.pause, lab.model.step, lab.model.stop, lab.model.continue_run]
    )()


def share_a_film(lab, rng):
    """Start a film, which goes on under the next moves, or cancel the one that is being made."""
    if lab.models.film.job.is_busy:
        lab.window.status.film.progress.cancel.click()
    elif lab.toolbar.share.isEnabled():
        lab.toolbar.share.click()
        if dialog := lab.dialog(wait=False):  # in a wait, an earlier move's question could come
            name = dialog.findChild(QLineEdit, "fileNameEdit")
            name.setText(str(home() / f"{rng.getrandbits(64)}.mp4"))
            dialog.accept()


def quit_and_return(lab, rng):
    lab.relaunch()


MOVES = {
    press_a_button: 20,
    use_a_menu: 20,
    click_anywhere: 20,
    pick_from_a_list: 6,
    edit_to_an_extreme: 14,
    switch_preset: 2,
    open_a_file: 2,
    press_a_key: 10,
    tinker: 3,
    use_the_stage: 8,
    show_more: 4,
    make_something: 3,
    race_some_files: 2,
    compare_runs: 2,
    drive_the_run: 12,
    share_a_film: 2,
    quit_and_return: 0.3,
}


@pytest.mark.timeout(1500)
def test_random_use_breaks_nothing(lab, thorough, request):
    rng, generations = random.Random(request.config.getoption("--monkey-seed")), 0
    for move in range(4000):
        if move >= 150 and generations and not thorough:  # chance decides when a run first plays
            break
        rng.choices(list(MOVES), list(MOVES.values()))[0](lab, rng)
        lab.idle(rng.choice((1, 10, 60)))
        generations = max(generations, len(lab.model.history))
        dismiss_dialogs(lab, rng)
    lab.models.film.job.cancel()
    lab.model.close()
    lab.until(lambda: lab.models.background.is_idle)
    dismiss_dialogs(lab, None)
    assert generations > 0


def dismiss_dialogs(lab, rng):
    while dialog := lab.dialog(wait=False):
        if isinstance(dialog, QMessageBox):
            assert "neatlab failed" not in dialog.text()
            assert "raised an exception" not in dialog.text()
        if isinstance(dialog, QMessageBox) and rng and "trash" not in dialog.text():
            rng.choice(dialog.buttons()).click()
        else:
            dialog.reject()

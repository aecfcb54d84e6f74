"""A user draws a track or a maze from nothing, or starts a game, and finds it under Yours."""

import numpy as np
import pytest
from building import small
from driver import FULL_SPEED, LEFT, pixels
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QDesktopServices

from neatlab.gui.commands import making
from neatlab.gui.workspaces import catalogue as panes
from neatlab.storage.champion_file import load_champion
from neatlab.storage.creations import Creation, list_creations, save_creation
from neatlab.storage.presets import load_preset

ROAD, FLOOR, FRUIT = "#626b7a", "#fafbfc", "#f0a020"
TURN = np.linspace(0, 5.8, 60)  # the loop is left open
BEAN = np.column_stack([80 + 60 * np.cos(TURN), 50 + 30 * np.sin(TURN) + 12 * np.cos(2 * TURN)])


def blank_editor(lab, game):
    lab.click(lab.window.gallery.yours.drawings[game])
    editor = lab.pane(panes.GamePane).editor
    lab.until(lambda: lab.stage.editing.preview.frame and lab.stage.renderer.is_idle)
    return editor


def scribble(lab, screen, points):
    first, *rest = (screen.position_of(point).toPoint() for point in points)
    lab.qtbot.mousePress(screen, LEFT, pos=first)
    for position in rest:
        lab.qtbot.mouseMove(screen, position)
    lab.qtbot.mouseRelease(screen, LEFT, pos=position)
    lab.idle()


def has_colour(screen, point, colour):
    at = screen.position_of(point).toPoint()
    return abs(pixels(screen)[at.y(), at.x()] - np.array(QColor(colour).getRgb()[:3])).max() < 20


def cards(lab):
    if lab.window.panes.workspace:
        lab.click(lab.toolbar.task)
    return {card.text().split("\n")[0].strip(): card for card in lab.window.gallery.yours.cards}


def use_menu_of(lab, card, text, reply):
    card.customContextMenuRequested.emit(QPoint())
    lab.menu(text, reply)


@pytest.fixture
def drawn(lab):
    """The editor, with a track that was just drawn freehand."""
    editor = blank_editor(lab, "race")
    assert lab.count(editor.picture, ROAD) < 2000  # only the words of the hint
    scribble(lab, editor.picture, BEAN)
    lab.until(lambda: list_creations()[0].picture_path(True).exists())
    return editor


def test_a_scribble_becomes_a_road_under_the_mouse(lab, drawn):
    beside_the_middle = (BEAN[8:52:2] - (80, 50)) * 0.94 + (80, 50)
    on_road = [has_colour(drawn.picture, point, ROAD) for point in beside_the_middle]
    assert np.mean(on_road) > 0.7  # the rest lie under handles and the middle line
    assert not has_colour(drawn.picture, (80, 50), ROAD)


def test_a_click_on_the_blank_field_draws_nothing(lab):
    scribble(lab, blank_editor(lab, "race").picture, [(80, 50), (80.2, 50)])
    assert (list_creations(), bool(lab.stage.editing.pen)) == ([], True)


def test_undoing_a_scribble_leaves_a_blank_field_and_no_card(lab, drawn):
    lab.click(drawn.undo)
    assert lab.count(drawn.picture, ROAD) < 2000
    assert cards(lab) == {}


def test_a_new_track_leaves_the_last_under_yours(lab, drawn):
    lab.click(drawn.blank)
    scribble(lab, drawn.picture, BEAN * (1, -1) + (0, 100))
    assert list(cards(lab)) == ["Track 2", "Track 1"]


def test_a_named_track_is_there_after_a_relaunch(lab, drawn, fresh_launch):
    (card,) = cards(lab).values()
    assert lab.count(card, ROAD) > 150
    use_menu_of(lab, card, "Rename…", "R&D <b>")
    lab.click(cards(lab)["R&&D <b>"])
    screen = lab.pane(panes.GamePane).editor.picture
    lab.until(lambda: screen.image and has_colour(screen, BEAN[15] - (0, 2), ROAD))
    assert lab.model.draft.experiment.label == "R&D <b>"


def test_a_card_tells_of_its_runs_even_after_an_edit(lab, drawn):
    assert cards(lab)["Track 1"].text().endswith("No runs yet")
    lab.click(cards(lab)["Track 1"])
    lab.model.draft.edit({"run.generations": 1, "population.size": 24} | FULL_SPEED)
    lab.click(lab.toolbar.start)
    lab.until_ended()
    score, path = lab.toolbar.score.text(), lab.model.file.path
    lab.stage.editing.apply({"width": 9})
    lab.run(small("race"), 1)  # on the usual track, so that it is none of the card's
    lab.until(lambda: cards(lab)["Track 1"].text().endswith(f" 1 run · {score} laps"))
    cards(lab)["Track 1"].customContextMenuRequested.emit(QPoint())
    lab.menu(f"Open {path.stem}: {score} laps · 1 gen.")
    lab.until(lambda: lab.model.file.path == path)


def test_the_track_s_editor_leaves_a_blank_creature_alone(lab, drawn):
    """An exception under a simulated click crashes PySide, and so ends all the tests."""
    lab.window.commands.making.draw("creature")
    lab.qtbot.mouseClick(drawn.picture, LEFT)  # it is still on show, until the pane refreshes
    assert lab.stage.editing.editor.handles == ()


def test_a_track_travels_in_its_champion_and_its_preset(lab, drawn, tmp_path):
    lab.type(drawn.name, "Monza")
    lab.model.draft.edit({"run.generations": 1, "population.size": 10} | FULL_SPEED)
    lab.click(lab.toolbar.start)
    lab.until_ended()
    lab.menu("Save champion…", tmp_path / "driver")
    lab.menu("Save settings as a preset…", tmp_path / "mine")
    champion, (kept,) = load_champion(tmp_path / "driver.json"), list_creations()
    assert (kept.name, champion.origin.run.startswith("monza")) == ("Monza", True)
    for task in (champion.task, load_preset(tmp_path / "mine.toml").task):
        assert np.array(task.settings.points).tolist() == kept.settings["points"]


def test_a_maze_begins_empty_and_is_kept_from_its_first_wall(lab):
    screen = blank_editor(lab, "maze").picture
    assert has_colour(screen, (140, 85), FLOOR)  # the preset's has a wall there
    assert list_creations() == []
    lab.drag(screen, screen.position_of((140, 0)), screen.position_of((140, 120)))
    lab.drag(screen, screen.position_of((200, 60)), screen.position_of((200, 170)))
    lab.until(lambda: not has_colour(screen, (140, 85), FLOOR))
    (kept,) = list_creations()
    assert (kept.name, len(kept.settings["walls"])) == ("Maze 1", 4 + 2)


def test_a_creation_is_removed_only_on_request(lab, drawn):
    use_menu_of(lab, cards(lab)["Track 1"], "Remove…", "Cancel")
    use_menu_of(lab, cards(lab)["Track 1"], "Remove…", "Remove")
    assert (cards(lab), list_creations()) == ({}, [])


def test_the_gallery_stays_one_screen(lab):
    for number in range(30):
        save_creation(Creation(name=f"Maze {number}", task="maze"))
    lab.models.yours.reload()
    lab.idle()
    assert len(cards(lab)) == 30
    assert lab.window.size().toTuple() == (1366, 768)
    assert lab.window.gallery.cards["race"].height() > 180


def test_a_new_game_is_written_played_changed_and_loaded_again(lab, tmp_path, monkeypatch):
    path, edited = tmp_path / "fruit-rain.py", []
    monkeypatch.setattr(making, "TEXT_EDITORS", {})
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: edited.append(url.fileName()))
    lab.menu("Start a new game from a template…", path)
    lab.until(lambda: lab.stage.match.frame)
    view, match = lab.pane(panes.GamePane).match, lab.stage.match
    assert (edited, lab.toolbar.task.text().strip()) == ([path.name], "FruitRain")
    assert lab.count(view.picture, FRUIT) > 100

    def basket():
        blue = lab.models.theme.colour("blue").getRgb()[:3]
        return np.argwhere(abs(pixels(view.picture) - np.array(blue)).max(axis=2) < 20)[:, 1]

    before = basket()
    lab.qtbot.keyPress(view, Qt.Key.Key_Left)
    lab.until(lambda: match.step > 8)
    lab.qtbot.keyRelease(view, Qt.Key.Key_Left)
    assert basket().mean() < before.mean() - 30
    path.write_text(path.read_text().replace("parameter(0.16", "parameter(0.32"))
    lab.until(lab.window.status.reload.isVisible)
    lab.click(lab.window.status.reload)
    lab.until(lambda: view.isVisible() and len(basket()) > 1.8 * len(before))
    lab.until(lambda: list_creations()[0].picture_path(True).exists())
    lab.relaunch()
    assert (list(cards(lab)), lab.model.code.offers) == (["FruitRain"], {})
    lab.click(cards(lab)["FruitRain"])
    lab.until(lambda: lab.model.draft.experiment.settings.get("game.width") == 0.32)

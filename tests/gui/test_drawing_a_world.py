"""What a user draws goes as far as it legally can, and is never lost unasked."""

import pytest
from building import small
from PySide6.QtCore import QPointF

from neatlab.gui.workspaces import catalogue as panes
from neatlab.storage.creations import list_creations
from neatlab.storage.presets import load_preset

LEFT_STRAIGHT = 13, 48  # its middle point


def editor(lab):
    game = lab.pane(panes.GamePane)
    lab.click(game.edit)
    lab.until(lambda: game.editor.picture.image and lab.stage.editing.preview.frame)
    return game.editor


def drag_the_straight(lab):
    screen = editor(lab).picture
    start = screen.position_of(LEFT_STRAIGHT)
    lab.drag(screen, start, start + QPointF(50, 0))
    return screen, start + QPointF(50, 0)


@pytest.fixture
def drawn(lab):
    """The points of a track that was edited before Start."""
    lab.choose(small("race"))
    drag_the_straight(lab)
    lab.click(lab.toolbar.task)
    return lab.model.draft.value("race.points")


def test_the_middle_of_a_straight_follows_the_mouse(lab):
    lab.choose(small("race"))
    screen, end = drag_the_straight(lab)
    moved = screen.position_of(lab.model.draft.value("race.points")[25])
    assert (moved - end).manhattanLength() < 3


def test_a_point_stops_at_the_last_legal_place(lab):
    lab.choose(small("race"))
    view = editor(lab)
    screen, rays = view.picture, lab.count(view.picture, "orange")
    lab.drag(screen, screen.position_of((117, 61)), screen.position_of((117, 38)))
    assert 49 < lab.model.draft.value("race.points")[7][1] < 55  # 11 m from the road at 38
    assert lab.pane(panes.GamePane).editor.picture.fault.place == pytest.approx((118, 44), abs=8)
    assert lab.count(screen, "orange") > rays + 200
    assert ("runs into itself" in view.hint.text(), screen.banner) == (True, "")


def test_an_edited_track_survives_choosing_a_method(lab, drawn):
    lab.click(lab.window.gallery.methods.buttons["Evolution strategy"])
    experiment = lab.model.draft.experiment
    assert (experiment.label, experiment.algorithm_name) == ("Track 1", "es")
    assert (
        experiment.settings["race.points"] == drawn != load_preset("race").settings["race.points"]
    )


def test_an_edited_track_is_kept_when_another_game_is_chosen(lab, drawn):
    lab.click(lab.window.gallery.cards["maze"])
    lab.click(lab.window.gallery.yours.cards[0])
    lab.until(lambda: lab.model.draft.experiment.settings.get("race.points") == drawn)


def test_undo_takes_an_edit_out_of_the_kept_track(lab):
    lab.choose(small("race"))
    screen, end = drag_the_straight(lab)
    once = list_creations()
    lab.drag(screen, end, end - QPointF(20, 0))
    assert list_creations() != once
    lab.click(lab.pane(panes.GamePane).editor.undo)
    assert list_creations() == once


def test_a_track_drawn_for_a_saved_champion_is_kept(lab):
    lab.watch("Race")
    drag_the_straight(lab)
    (kept,) = list_creations()
    assert kept.settings["points"][25][0] > LEFT_STRAIGHT[0] + 3


def test_a_track_that_cannot_be_kept_says_so(lab, home):
    home.mkdir(exist_ok=True)
    (home / "yours").touch()
    lab.choose(small("race"))
    drag_the_straight(lab)
    assert "could not be kept" in lab.answer()

"""What a user draws goes as far as it legally can, and is never lost unasked."""

import numpy as np
import pytest
from building import played, small
from PySide6.QtCore import QPointF

from neatlab.gui.workspaces import catalogue as panes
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
    assert lab.stage.editing.fault.place == pytest.approx((118, 44), abs=8)
    assert lab.count(screen, "orange") > rays + 200
    assert ("runs into itself" in view.hint.text(), screen.banner) == (True, "")


def test_a_drawn_track_survives_choosing_its_game_again(lab, drawn):
    lab.click(lab.window.gallery.cards["race"])
    lab.click(lab.window.gallery.methods.buttons["NEAT"])
    assert (
        lab.model.draft.value("race.points") == drawn != load_preset("race").settings["race.points"]
    )


@pytest.mark.parametrize("way", ["another game", "another preset", "a run", "quitting"])
def test_a_drawn_track_is_not_lost_unasked(lab, drawn, way, tmp_path):
    if way == "a run":
        played(small("xor"), 1, tmp_path / "other.neatlab")
    {
        "another game": lab.window.gallery.cards["maze"].click,
        "another preset": lambda: lab.choose(load_preset("race")),
        "a run": lambda: lab.window.commands.open(tmp_path / "other.neatlab"),
        "quitting": lab.window.close,
    }[way]()
    assert "Discard the track that you drew?" in lab.answer("Cancel")
    assert (lab.model.draft.value("race.points"), lab.window.isVisible()) == (drawn, True)


def test_a_drawn_maze_is_discarded_on_request(lab):
    lab.choose(small("maze"))
    screen = editor(lab).picture
    lab.drag(screen, screen.position_of((30, 20)), screen.position_of((30, 60)))
    lab.choose(small("xor"))
    assert "Discard the maze" in lab.answer("Discard")
    assert lab.model.draft.experiment.task_name == "xor"


def test_a_track_that_a_run_holds_needs_no_question(lab, drawn):
    lab.model.draft.edit({"run.generations": 1})
    lab.click(lab.toolbar.start)
    lab.until_ended()
    lab.choose(small("xor"))
    assert lab.model.draft.experiment.task_name == "xor"


def test_a_track_drawn_for_a_saved_champion_is_not_lost_unasked(lab):
    lab.watch("Race")
    drag_the_straight(lab)
    lab.click(lab.pane(panes.GamePane).editor.done)
    lab.menu("Snake")
    assert "Discard the track" in lab.answer("Cancel")
    assert not np.array_equal(lab.selection.agent.task.settings.points[25], LEFT_STRAIGHT)

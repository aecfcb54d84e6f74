"""A creature is drawn with the mouse, is never lost, and evolves."""

import pytest
from building import small
from driver import FULL_SPEED
from PySide6.QtCore import Qt

from neatlab.gui.workspaces import catalogue as panes
from neatlab.storage.creations import list_creations
from neatlab.tasks.games.creature.templates import TEMPLATES

DOG = TEMPLATES["dog"]
LEFT_FOOT, TOP, RIGHT_FOOT = (-0.6, 0), (0, 0.8), (0.6, 0)


def draw(lab, view, tool, *strokes):
    lab.click(view.tools.buttons[tool])
    for stroke in strokes:
        lab.drag(view.board, view.board.position_of(stroke[0]), view.board.position_of(stroke[-1]))


@pytest.fixture
def blank(lab):
    lab.click(lab.window.gallery.yours.drawings["creature"])
    view = lab.window.panes.pane(panes.GamePane).body_editor
    lab.until(view.isVisible)
    return view


def edit_a_run(lab, **changes):
    changes = {f"creature.{field}": value for field, value in changes.items()}
    lab.run(small("creature").changed(changes), 3)
    game = lab.pane(panes.GamePane)
    lab.click(game.edit)
    return game.body_editor


def test_the_panes_get_their_room_back_after_a_drawing(lab):
    lab.choose(small("creature"))
    game = lab.pane(panes.GamePane)
    before = game.width()
    lab.click(game.edit)
    lab.idle(300)  # the docks' sizes are measured once they have settled
    lab.click(game.edit)
    assert game.width() == pytest.approx(before, abs=15)


def test_a_creature_is_drawn_from_blank_and_evolves(lab, blank):
    draw(lab, blank, "Bone", (LEFT_FOOT, TOP), (TOP, RIGHT_FOOT))
    assert not blank.evolve.isEnabled()
    draw(lab, blank, "Muscle", (LEFT_FOOT, RIGHT_FOOT))
    draw(lab, blank, "Head", (TOP,))
    lab.model.draft.edit({"run.generations": 2} | FULL_SPEED)
    lab.click(blank.evolve)
    lab.until_ended()
    body = lab.model.champion.task.settings.chosen_body
    assert body[1:] == (((0, 1), (1, 2)), ((0, 2),), 1)
    assert body.points.ravel() == pytest.approx([*LEFT_FOOT, *TOP, *RIGHT_FOOT], abs=0.03)
    assert lab.model.file.experiment.title == "Creature 1"
    assert "Network" in lab.shown()


def test_a_click_on_a_dashed_line_adds_its_muscle(lab, blank):
    draw(lab, blank, "Bone", (LEFT_FOOT, TOP), (TOP, RIGHT_FOOT))
    draw(lab, blank, "Muscle", ((0, 0),))
    assert lab.model.draft.value("creature.muscles") == ((0, 2),)


def test_a_loose_piece_is_ringed_and_kept(lab, blank):
    draw(lab, blank, "Bone", (LEFT_FOOT, TOP), (TOP, RIGHT_FOOT), ((1, 1), (1.4, 1.4)))
    assert [x for x, _ in blank.board.notes.flaws] == pytest.approx([1, 1.4], abs=0.03)
    assert lab.count(blank.board, "orange") > 300
    drawn = blank.board.body
    lab.click(lab.toolbar.task)
    lab.click(lab.window.gallery.cards["race"])
    lab.click(lab.window.gallery.yours.cards[0])
    lab.until(lambda: blank.isVisible() and blank.board.body == drawn)


def test_start_says_why_an_unfinished_creature_cannot_evolve(lab, blank):
    draw(lab, blank, "Bone", (LEFT_FOOT, TOP))
    lab.click(blank.done)
    lab.click(lab.toolbar.start)
    assert "no muscle" in lab.answer()
    assert (blank.isVisible(), lab.model.is_active, len(blank.board.body.bones)) == (True, False, 1)


def test_undo_takes_back_each_gesture(lab, blank):
    lab.click(blank.tiles["dog"])
    draw(lab, blank, "Move", (DOG.joints[3], (1.2, 1.8)))
    moved = blank.board.body
    at = blank.board.position_of(DOG.joints[0]).toPoint()
    lab.qtbot.mouseClick(blank.board, Qt.MouseButton.RightButton, pos=at)
    assert len(list_creations()[0].settings["joints"]) == 7
    lab.click(blank.undo)
    assert blank.board.body == moved != DOG
    lab.click(blank.undo)
    assert (blank.board.body, list_creations()) == (DOG, [])


def test_drop_it_lets_an_unfinished_body_fall_flat(lab, blank):
    draw(lab, blank, "Bone", ((0, 0.5), (0.5, 1.5)))
    lab.click(blank.drop)
    lab.until(lambda: blank.board.falling and blank.board.falling.joints[1][1] > -0.05)


def test_moving_a_joint_is_an_edit_of_the_run(lab):
    view = edit_a_run(lab)
    draw(lab, view, "Move", (DOG.joints[3], (1.2, 1.8)))
    file = lab.model.file
    lab.model.draft.edit({"run.generations": 5})
    lab.click(lab.toolbar.start)
    lab.until(lambda: len(lab.model.history) == 5)
    assert lab.model.file.path == file.path
    assert lab.model.champion.task.settings.joints[3] == pytest.approx((1.2, 1.8), abs=0.03)


def test_undo_outlasts_the_editor(lab):
    view = edit_a_run(lab)
    draw(lab, view, "Move", (DOG.joints[3], (1.2, 1.8)))
    lab.click(view.done)
    lab.click(lab.pane(panes.GamePane).edit)
    lab.click(view.undo)
    assert view.board.body == DOG


def test_undo_does_not_reach_into_another_creature(lab, blank):
    draw(lab, blank, "Bone", (LEFT_FOOT, TOP))
    lab.choose(small("creature").changed({"creature.body": "frog"}))
    lab.click(lab.pane(panes.GamePane).edit)
    assert not blank.undo.isEnabled()


def test_the_editor_offers_the_body_of_an_earlier_generation(lab):
    view = edit_a_run(lab)
    assert not view.earlier.isVisible()
    draw(lab, view, "Move", (DOG.joints[3], (1.2, 1.8)))
    lab.model.draft.edit({"run.generations": 5})
    lab.click(lab.toolbar.start)
    lab.until(lambda: len(lab.model.history) == 5)
    lab.selection.show_generation(1)
    lab.until(lambda: lab.selection.caption == "Best of generation 1")
    lab.click(lab.pane(panes.GamePane).edit)
    lab.until(view.earlier.isVisible)
    assert view.earlier.text() == "Generation 1"
    lab.click(view.earlier)
    assert (view.board.body, lab.stage.editing.needs_new_run) == (DOG, False)


def test_the_last_undo_does_not_put_the_keyboard_in_the_name(lab, blank):
    draw(lab, blank, "Bone", (LEFT_FOOT, TOP), (TOP, RIGHT_FOOT))
    lab.click(blank.add_muscles)
    lab.model.draft.edit({"run.generations": 1, "population.size": 10} | FULL_SPEED)
    lab.model.set_seed(1)
    lab.click(blank.evolve)
    lab.until_ended()
    lab.click(lab.pane(panes.GamePane).edit)
    draw(lab, blank, "Head", (TOP,))
    lab.click(blank.undo)
    lab.until(lambda: not blank.undo.isEnabled())
    assert lab.window.focusWidget() is blank.board


def test_the_settings_name_no_template_beside_a_drawing(lab, blank):
    rows = {
        key: row for box in lab.pane(panes.SettingsPane).sections for key, row in box.rows.items()
    }
    lab.until(rows["creature.goal"].isVisible)
    assert "creature.body" not in rows or not rows["creature.body"].isVisible()


def test_a_rigid_triangle_is_told_how_to_bend(lab, blank):
    draw(lab, blank, "Bone", (LEFT_FOOT, TOP), (TOP, RIGHT_FOOT), (RIGHT_FOOT, LEFT_FOOT))
    assert "No joint can bend" in blank.board.notes.advice
    draw(lab, blank, "Muscle", (LEFT_FOOT, RIGHT_FOOT))
    lab.until(lambda: "muscle has replaced a bone" in blank.board.notes.advice)


def test_a_new_muscle_offers_a_run_that_keeps_what_was_learned(lab):
    view = edit_a_run(lab)
    old = lab.model.champion.network
    draw(lab, view, "Muscle", (DOG.joints[4], DOG.joints[6]))
    lab.click(view.done)
    assert "keeps what was learned" in lab.answer("Start a new run")
    lab.until(lambda: lab.model.champion and lab.model.champion.network.outputs == 5)
    (founder,) = lab.model.file.experiment.founders
    assert set(old.connections["weight"]) - {0} == set(founder.connections["weight"]) - {0}


def test_an_evolved_body_opens_in_the_editor(lab):
    view = edit_a_run(lab, evolve_body=True)
    lab.until(view.tiles["evolved"].isVisible)
    lab.click(view.tiles["evolved"])
    assert view.board.body[1:] == DOG[1:]
    assert view.board.body.joints != DOG.joints


def test_lineage_shows_the_ancestors_bodies(lab):
    lab.run(small("creature").changed({"creature.evolve_body": True}), 5)
    lab.selection.show_generation(4)
    strip = lab.pane(panes.LineagePane).bodies
    lab.until(lambda: len({tile.body for tile in strip.tiles if tile.isVisible()}) > 1)
    lab.click(strip.tiles[0])
    lab.until_playing("Ancestor born in generation 0")


def test_a_number_key_pulls_its_muscle(lab):
    lab.choose(small("creature"))
    game = lab.pane(panes.GamePane)
    lab.click(game.switch.buttons["Play it"])
    lab.until(lambda: lab.stage.match.frame)
    lab.qtbot.keyPress(game.match, Qt.Key.Key_2)
    lab.until(lambda: lab.stage.match.step > 2)
    assert lab.stage.match.held == {"2"}
    lab.qtbot.keyRelease(game.match, Qt.Key.Key_2)

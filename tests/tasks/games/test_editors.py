"""These tests edit a track and a maze by mouse gestures."""

import numpy as np

from neatlab.tasks.registry import task_from


def edited(task, changes):
    return task_from(task.name, vars(task.settings) | changes)


def test_gestures_edit_the_points_of_a_track():
    oval = task_from("race", {"track": "oval"})
    editor = oval.editor()
    points = editor.handles
    longer = edited(oval, editor.add((90, 84), (90, 88)))
    assert longer.settings.track == "own"
    assert longer.settings.points == (points[0], (90, 88), *points[1:])
    assert edited(longer, longer.editor().erase((91, 88), 3)).settings.points == points
    assert editor.add((80, 50), (80, 50)) == editor.erase((80, 50), 3) == {}
    assert editor.move(3, (900, 50))["points"][3] == [155, 50]
    inner, outer = editor.outline(editor.move(0, points[1]))
    assert np.allclose(np.hypot(*np.subtract(inner, outer).T), 10)


def test_most_small_drags_of_the_circuit_make_a_track():
    race, rng, made = task_from("race", {}), np.random.default_rng(0), 0
    for handle, point in enumerate(race.editor().handles):
        changes = race.editor().move(handle, point + rng.uniform(-5, 5, 2))
        made += not list(
            race.section(
                **vars(race.settings) | {"points": tuple(map(tuple, changes["points"]))}
            ).conflicts()
        )
    assert made >= 24


def test_dragging_the_goal_changes_only_the_goal():
    easy = task_from("maze", {"layout": "easy"})
    editor = easy.editor()
    moved = edited(easy, editor.move(1, (150.4, 30))).settings
    assert (moved.layout, moved.goal) == ("own", (150, 30))
    assert moved.walls == editor.settings.chosen_layout.walls


def test_a_new_wall_stays_inside_the_maze():
    editor = task_from("maze", {"layout": "easy"}).editor()
    assert editor.add((260, 160), (400, 160))["walls"][-1] == (260, 160, 280, 160)
    assert editor.add((20, 20), (21, 21)) == editor.erase((30, 100), 3) == {}

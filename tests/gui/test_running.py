"""Start, pause, step, stop, continue and edit."""

import os
from dataclasses import replace

import pytest
from building import own_workers, played, small, story, thorough_only
from driver import LEFT, cells, pixels
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from neatlab.engine.experiment import Scheduled
from neatlab.exchange.palette import SPECIES_COLOURS
from neatlab.gui.models.open_run import Status
from neatlab.gui.workspaces import catalogue as panes
from neatlab.storage.preset_folders import built_in_presets
from neatlab.storage.presets import load_preset


@pytest.mark.parametrize("theme", ["Dark", *thorough_only("Light")])
def test_start_alone_brings_every_pane_to_life(lab, theme):
    lab.menu(theme)
    assert lab.toolbar.task.text().strip() == "Snake (NEAT)"
    assert lab.window.gallery.isVisible()
    lab.model.set_seed(500)
    lab.click(lab.toolbar.start)
    lab.qtbot.keyClick(lab.toolbar.pace, Qt.Key.Key_End)
    lab.click(lab.pane(panes.GamePane).switch.buttons["Champion"])
    lab.until(lambda: len(lab.model.history) > 60)
    lab.click(lab.toolbar.stop)
    lab.until_ended()
    lab.until_playing("Champion of generation")
    assert float(lab.toolbar.score.text()) > lab.model.history.value("champion_score", 0)
    for kind, colours in (
        (panes.FitnessPane, ("green", "blue")),
        (panes.SharesPane, SPECIES_COLOURS[:1]),
        (panes.ThresholdPane, ("blue", "pink")),
        (panes.ComplexityPane, ("blue", "pink")),
    ):
        plot = lab.pane(kind).plot
        assert min(lab.count(plot, colour) for colour in colours) > 5, kind
    assert lab.count(lab.pane(panes.GamePane).view.picture, "#f0a020") > 20  # the fruit
    assert lab.count(lab.pane(panes.NetworkPane).view, "green") > 20  # the chosen action
    assert (pixels(lab.window).mean() > 128) == (theme == "Light")


def test_edits_in_the_window_give_the_history_of_a_plain_run(lab, tmp_path):
    lab.choose(small("snake", {"run.generations": 9}))
    for generation in range(3):
        lab.menu("Step")
        lab.until(lambda generation=generation: len(lab.model.history) == generation + 1)
    assert (lab.model.status, lab.toolbar.start.text()) == (Status.PAUSED, "Continue")
    lab.set("population.size", 40)
    lab.set("snake.fruit_weight", 3)
    lab.qtbot.keyClick(lab.window, Qt.Key.Key_F5)
    lab.until_ended()
    assert "The limit on generations is reached" in lab.window.status.line.text()
    lab.set("speciation.threshold", 0.8)
    lab.click(lab.toolbar.start)
    lab.until(lambda: len(lab.model.history) == 18 and lab.model.can_continue)
    edits = {3: {"population.size": 40, "snake.fruit_weight": 3}, 9: {"speciation.threshold": 0.8}}
    played(small("snake"), 18, tmp_path / "plain", edits)
    assert story(lab.model.file.path) == story(tmp_path / "plain")
    assert "3\tEdit: Population size 24 → 40" in lab.pane(panes.LogPane).text.toPlainText()
    assert lab.pane(panes.FitnessPane).edit_marks.getData()[0].tolist() == [3, 3, 9, 9]
    assert lab.count(lab.pane(panes.FitnessPane).plot, "orange") > 60


def test_the_wheel_does_not_edit_a_setting(lab):
    row = lab.setting("mutation.add_node")
    slider = row.editors[0]
    turn = QPointF(5, 5), QPointF(), QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton
    QApplication.sendEvent(
        slider,
        QWheelEvent(*turn, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False),
    )
    assert not lab.model.draft.differs("mutation.add_node")


def test_one_drag_is_one_edit(lab, monkeypatch):
    edits = []
    monkeypatch.setattr(lab.model.draft, "_before_edit", edits.append)
    slider = lab.setting("mutation.add_node").editors[0]
    handle = QPoint(
        5 + (slider.width() - 11) * slider.value() // slider.maximum(), slider.height() // 2
    )
    lab.qtbot.mousePress(slider, LEFT, pos=handle)
    for pixel in (5, 10, 200):
        lab.qtbot.mouseMove(slider, handle + QPoint(pixel, 0))
    lab.qtbot.mouseRelease(slider, LEFT, pos=handle + QPoint(200, 0))
    assert edits == [{"mutation.add_node": 1}]


def test_reset_restores_the_preset_s_value(lab):
    lab.set("mutation.add_node", 0.5)
    row = lab.setting("mutation.add_node")
    lab.click(row.reset)
    assert (lab.model.draft.value("mutation.add_node"), row.editors[1].text()) == (0.01, "0.01")


def test_options_need_no_braces(lab):
    lab.choose(load_preset("cartpole"))
    lab.set("environment.options", "sutton_barto_reward = true")
    assert lab.model.draft.value("environment.options") == {"sutton_barto_reward": True}


def test_refused_options_stay_in_their_field(lab):
    lab.choose(load_preset("cartpole"))
    lab.set("environment.options", "{gravity")
    lab.answer()
    row = lab.setting("environment.options")
    assert (row.editors[0].text(), row.note.text()) == ("{gravity", "Not applied")


def test_bad_input_leaves_the_run_going(lab, tmp_path):
    lab.start(small("snake", {"run.pace": 30}))
    lab.set("mutation.add_node", "0,5")
    assert "expected a number from 0 to 1" in lab.answer()
    name = "&amp;.json" if os.name == "nt" else "<b>.json"  # Windows bans < and > in names
    (tmp_path / name).write_text("{}")
    lab.menu("Open…", tmp_path / name)
    assert lab.dialog().textFormat() == Qt.TextFormat.PlainText
    assert f"{name} is not a neatlab champion" in lab.answer()
    lab.choose(load_preset("xor"))
    assert "Stop this run" in lab.answer("Cancel")
    lab.set("network.wiring", 0.5)
    before = len(lab.model.history)
    lab.until(lambda: len(lab.model.history) > before + 2)
    assert lab.model.history.edits == []
    assert lab.setting("network.wiring").note.isVisible()


def test_a_new_run_has_none_of_the_scheduled_values(lab):
    schedule = (Scheduled({"population.size": 9}, generation=1),)
    lab.run(replace(small("xor"), schedule=schedule), 2)
    assert lab.model.draft.value("population.size") == 9
    lab.click(lab.toolbar.new_run)
    lab.until_ended()
    assert lab.model.history.series("population").tolist() == [24, 9]


def test_a_new_run_gets_a_fresh_seed_unless_it_is_locked(lab):
    lab.run(small("xor", seed=200_000), 2)
    seeds = []
    for _ in range(2):
        lab.click(lab.toolbar.new_run)
        lab.until_ended()
        seeds.append(lab.model.file.experiment.seed)
        assert lab.seed_row().field.text() == str(seeds[-1])
        lab.click(lab.seed_row().lock)
    assert 200_000 != seeds[0] == seeds[1]


def test_continue_goes_past_a_solved_task(lab):
    lab.run(small("xor", {"population.size": 150}), 200)
    solved_at = len(lab.model.history)
    assert "The task is solved" in lab.window.status.line.text()
    lab.click(lab.toolbar.start)
    lab.until(lambda: len(lab.model.history) == 200 > solved_at)
    assert "Keep going is on" in lab.window.status.line.text()


def test_a_late_click_on_pause_does_not_continue_a_solved_run(lab, monkeypatch):
    monkeypatch.setattr("neatlab.gui.models.lab.JUST_SOLVED_SECONDS", 10**6)
    lab.run(small("xor", {"population.size": 150}), 200)
    lab.click(lab.toolbar.start)
    assert lab.model.status is Status.ENDED
    picture = lab.pane(panes.GamePane).view.picture
    lab.until(lambda: picture.banner.startswith("Solved in generation"))


def test_every_kind_of_preset_replays_in_the_window(lab, thorough):
    lab.model.workers, seen = 1, set()
    for name in built_in_presets():
        brief = {"environment.step_limit": 4, "harvest.keep": 2, "run.keep_going": True}
        experiment = small(
            name, {k: v for k, v in brief.items() if k in load_preset(name).settings}
        )
        task = experiment.task
        kind = (task.title, experiment.algorithm_name) if thorough else task.name
        if kind not in seen and task.can_play:
            seen.add(kind)
            lab.run(experiment, 2)
            lab.selection.show_generation(1)
            lab.until_playing("Best of generation 1")
            lab.until(lambda: lab.pane(panes.GamePane).view.picture.image is not None)
            assert lab.playback.trace.score == lab.playback.agent.episode.score
            assert pixels(lab.pane(panes.GamePane).view.picture).std(axis=(0, 1)).max() > 5, name


def test_stop_ends_the_workers(lab, fresh_launch):
    lab.start(load_preset("lunar-lander"))
    lab.until(lambda: lab.model.file)
    assert len(own_workers()) >= lab.model.workers
    lab.click(lab.toolbar.stop)
    lab.until_ended()
    assert len(own_workers()) <= 1  # the one that draws


def test_the_genetic_algorithm_has_its_own_plot(lab):
    lab.run(small("snake-ga"), 10)
    assert "Diversity" in lab.shown()
    assert lab.count(lab.pane(panes.DiversityPane).plot, "blue") > 20


def test_a_genome_kept_by_the_harvest_replays(lab):
    harvest = {
        "harvest.keep": 2,
        "harvest.round_length": 3,
        "harvest.keep_above": 0,
        "harvest.final_length": 2,
    }
    lab.run(small("paper-snake-2", harvest), 0)
    assert "its final run is complete" in lab.window.status.line.text()
    pane = lab.pane(panes.GenomesPane)
    pane.scope.setCurrentText("Kept")
    lab.idle()
    assert [row[:2] for row in cells(pane.table)] == [["2", "2"], ["1", "1"]]
    lab.click_row(pane.table, 1)
    lab.until(
        lambda: (
            lab.selection.agent.origin.genome == pane.rows["genome"][0]
            and not lab.selection.is_live
        )
    )
    lab.until_playing()
    assert lab.playback.trace.score == float(cells(pane.table)[1][3])


def test_the_thread_that_compiles_has_as_much_stack_as_a_main_thread(lab):
    lab.start(small("xor"))
    assert lab.model._runner.stackSize() >= 8 * 2**20  # left at 0, it is 512 KB on macOS


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot move a file during a save")
def test_a_run_that_could_not_be_saved_loses_nothing_on_retry(lab, tmp_path):
    lab.start(small("snake", {"run.pace": 30}))
    lab.until(lambda: len(lab.model.history))
    path = lab.model.file.path
    path.rename(tmp_path / "unplugged")
    assert "was moved, deleted or replaced" in lab.dialog().text()
    assert "not saved" in lab.window.status.line.text()
    assert lab.model.status is Status.PAUSED
    (tmp_path / "unplugged").rename(path)
    paused_at = len(lab.model.history)
    lab.answer("Retry")
    lab.until(lambda: len(lab.model.history) > paused_at + 1)
    lab.model.close()
    played(small("snake"), len(lab.model.history), tmp_path / "plain")
    assert story(path) == story(tmp_path / "plain")


def test_an_option_that_the_environment_refuses_is_taken_back(lab):
    lab.model.workers = 1
    lab.start(small("cartpole", {"run.keep_going": True, "run.pace": 30}))
    lab.set("environment.options", "{wind = 3}")
    assert "unexpected keyword argument 'wind'" in lab.answer()
    assert (lab.model.status, lab.model.draft.value("environment.options")) == (Status.RUNNING, {})


def test_a_shortcut_acts_on_a_value_that_is_still_being_typed(lab):
    lab.choose(small("xor"))
    field = lab.setting("population.size").editors[-1]
    for text in ("3x", "37"):
        lab.window.activateWindow()
        field.setFocus()
        lab.until(field.hasFocus)
        field.selectAll()
        lab.qtbot.keyClicks(field, text)
        lab.qtbot.keyClick(field, Qt.Key.Key_F6)
        if text == "3x":
            assert "Size was not changed" in lab.answer()
            assert not lab.model.is_active
    lab.until(lambda: lab.model.history)
    assert lab.model.file.experiment.settings["population.size"] == 37


def test_workers_started_for_a_chosen_environment_serve_its_run(lab, fresh_launch):
    lab.model.workers = 2
    before = set(own_workers())
    lab.choose(small("cartpole", {"run.generations": 0, "run.keep_going": True}))
    lab.until(lambda: len(set(own_workers()) - before) >= 2)
    # A process that draws may start a moment later.
    waiting = set(sorted(set(own_workers()) - before, key=lambda each: each.create_time())[:2])
    lab.click(lab.toolbar.start)
    lab.until(lambda: len(lab.model.history))
    assert waiting <= set(own_workers())
    lab.click(lab.toolbar.stop)
    lab.until_ended()
    assert not waiting & set(own_workers())


def test_idle_workers_end_when_a_game_is_chosen(lab, fresh_launch):
    lab.model.workers = 2
    before = set(own_workers())
    lab.choose(small("lunar-lander"))
    lab.until(lambda: len(set(own_workers()) - before) >= 2)
    waiting = set(own_workers()) - before
    lab.choose(small("snake"))
    assert len(waiting - set(own_workers())) == 2


def test_the_gallery_works_before_the_panes_are_built(lab, fresh_launch):
    layout = lab.window.panes
    built = []
    layout.built.connect(lambda: built.append(True))
    assert lab.window.gallery.isVisible()
    assert not lab.window.findChildren(panes.FitnessPane)
    layout.build_when_idle()
    lab.until(lambda: built)
    assert len(lab.window.findChildren(panes.FitnessPane)) == 1
    assert lab.window.gallery.isVisible()
    assert not lab.shown()

"""Runs that last, the layout, and tasks from outside."""

import os
import sys
from pathlib import Path

import numpy as np
import pytest
from building import FIXTURES, IS_WINE, ROOT, played, small, story
from driver import cells, pixels
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from neatlab.execution.executors import Executor
from neatlab.gui.models.stage import View
from neatlab.gui.workspaces import catalogue as panes
from neatlab.runs.run import Run
from neatlab.storage.library import new_path
from neatlab.storage.run_file import RunFile


def test_after_a_crash_the_next_launch_offers_to_continue(lab, tmp_path):
    run = Run.start(small("snake", {"run.generations": 8}), Executor(), new_path("night"))
    for _ in range(5):
        run.step()
    run.writer.save()
    run.writer.abandon()
    lab.window.commands.offer_recovery()
    assert "night-1 was cut off after 5 generations" in lab.answer("Continue")
    lab.until(lambda: len(lab.model.history) == 8 and lab.model.can_continue)
    played(small("snake"), 8, tmp_path / "whole")
    assert story(lab.model.file.path) == story(tmp_path / "whole")


@pytest.fixture
def parent(lab):
    lab.run(small("snake"), 12)
    original = lab.model.file.path
    lab.click_plot(lab.pane(panes.FitnessPane), 5)
    lab.menu("Fork from here")
    lab.until(lambda: len(lab.model.history) == 6)
    lab.set("mutation.weight_step", 2)
    lab.click(lab.toolbar.start)
    lab.until(lambda: len(lab.model.history) == 12 and lab.model.can_continue)
    return original


def test_a_fork_keeps_its_parent_s_past(lab, parent):
    assert story(lab.model.file.path)[:6] == story(parent)[:6]


def test_a_fork_is_compared_with_its_parent(lab, parent):
    original = parent
    runs = lab.pane(panes.RunsPane)
    lab.until(lambda: runs.list.count() == 2)
    assert f"fork of {original.stem}, generation 5" in runs.list.item(0).text()
    runs.list.item(1).setCheckState(Qt.CheckState.Checked)
    lab.until(lambda: lab.models.timeline.overlays)
    fitness = lab.pane(panes.FitnessPane)
    assert lab.count(fitness.plot, lab.models.timeline.overlays[original].colour) > 30
    step = str(small("snake").settings["mutation.weight_step"])
    assert cells(lab.pane(panes.RunsPane).differences) == [["Weight step", "2", step]]
    runs.x_axis.setCurrentText("steps")
    lab.idle()
    assert (
        fitness.overlaid[0].getData()[0][-1]
        == RunFile(original).records()[-1].statistics["env_steps"]
    )


def test_runs_beside_an_opened_one_are_listed_to_compare(lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    played(small("xor"), 3, tmp_path / "first.neatlab")
    played(small("xor", seed=2), 3, tmp_path / "second")
    lab.window.commands.open(Path("second"))
    runs = lab.pane(panes.RunsPane)
    lab.until(lambda: runs.list.count() == 2)
    for place in range(2):
        runs.list.item(place).setCheckState(Qt.CheckState.Checked)
    lab.until(lambda: len(lab.models.timeline.overlays) == 2)
    assert cells(lab.pane(panes.RunsPane).differences) == [["Seed", "2", "1"]]


@pytest.fixture
def runs(lab):
    for _ in range(3):
        played(small("xor"), 4, new_path("old"), {2: {"population.size": 30}})
    runs = lab.pane(panes.RunsPane)
    lab.until(lambda: runs.list.count() == 3)
    runs.list.setCurrentRow(0)
    return runs


def test_a_run_takes_a_name_or_notes(lab, runs):
    _, rename, annotate, _ = runs.buttons.values()
    for button, text in ((rename, "<b>mine"), (annotate, "a note\nmore")):
        lab.click(button)
        lab.answer(text)
    lines = runs.list.item(0).text().splitlines()
    assert (lines[0], lines[1], lines[-1]) == ("<b>mine", "XOR · NEAT · 4 gen.", "a note")


def test_a_listed_run_opens(lab, runs):
    lab.click(runs.buttons["folder-open-outline"])
    lab.until_playing("Champion")
    assert (len(lab.model.history), lab.model.draft.value("population.size")) == (4, 30)
    assert lab.count(lab.pane(panes.FitnessPane).plot, "orange") > 30


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux's trash can be moved for a test")
def test_runs_are_moved_to_the_trash(lab, runs, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    lab.open(lab.models.library.entries[0].path)
    runs.list.selectAll()
    lab.click(runs.buttons["trash-can-outline"])
    assert "3 runs" in lab.answer("Move to trash")
    assert (runs.list.count(), lab.model.file) == (0, None)
    assert len(list((tmp_path / "Trash" / "files").iterdir())) == 3


def test_settings_are_saved_as_a_preset(lab, home):
    lab.choose(small("snake", {"run.generations": 1}))
    lab.set("mutation.add_node", 0.5)
    lab.menu("Save settings as a preset…", home / "presets" / "Eager")
    lab.click(lab.toolbar.task)
    lab.click(lab.window.gallery.more)
    presets = lab.window.gallery.presets
    assert presets.item(presets.count() - 1).text() == "Eager"
    lab.click_row(presets, presets.count() - 1)
    lab.until(lambda: lab.toolbar.task.text().strip() == "Eager")
    assert lab.model.draft.preset.settings["mutation.add_node"] == 0.5


def test_champions_start_a_run(lab):
    lab.choose(small("snake", {"run.generations": 1}))
    lab.menu("Start from champions…", ROOT / "resources" / "champions" / "snake.json")
    lab.until_ended()
    assert lab.model.champion.test.mean > 30


def test_an_opened_file_of_code_is_not_run(lab):
    lab.window.commands.open(ROOT / "examples" / "catch.py")
    assert "File > Load task" in lab.answer()


def test_a_user_s_task_goes_on_once_it_is_fixed(lab, tmp_path):
    source, path = (ROOT / "examples" / "catch.py").read_text(), tmp_path / "catch.py"
    lab.model.workers = 1
    path.write_text(source.replace("self.row == 10", "1 / 0"))
    lab.menu("Load task…", path)
    lab.until(lambda: lab.toolbar.task.text().strip() == "Catch")
    lab.set("run.generations", 3)
    lab.click(lab.toolbar.start)
    assert "has_landed = 1 / 0" in lab.answer()
    path.write_text(source)
    lab.menu("Load task…", path)
    lab.until(lambda: not lab.models.job.is_busy)
    lab.click(lab.toolbar.start)
    lab.until_playing("Champion")
    lab.until(lambda: lab.count(lab.pane(panes.GamePane).view.picture, "#f0a020") > 200)


def test_loaded_code_runs_only_in_the_workers_of_a_run_that_needs_it(lab, tmp_path):
    path, log = tmp_path / "noisy.py", tmp_path / "pids"
    path.write_text(
        f"import os, neatlab\nprint(os.getpid(), file=open({str(log)!r}, 'a'))\n"
        "@neatlab.task(inputs=1, outputs=1, together=True)\n"
        "def crowd(networks): return [network([1])[0] for network in networks]\n"
    )
    lab.menu("Load task…", path)
    lab.until(lambda: lab.toolbar.task.text().strip() == "crowd")
    lab.run(lab.model.draft.experiment, 2)
    lab.until_playing()
    before = log.read_text()
    lab.run(small("xor"), 2)
    lab.until_playing()
    assert log.read_text() == before
    assert str(os.getpid()) not in before.split()


def test_an_edit_to_a_fork_or_a_paused_run_is_stored_at_once(lab):
    lab.run(small("snake"), 4)
    parent = lab.model.file.path
    lab.menu("Fork from here")
    lab.until(lambda: lab.model.file.path != parent)
    lab.set("population.size", 31)
    fork = lab.model.file.path
    assert RunFile(fork).pending_edits() == {"population.size": 31}
    lab.relaunch()
    lab.window.commands.open(fork)
    lab.until(lambda: lab.model.file)
    assert lab.model.draft.value("population.size") == 31
    lab.model.draft.edit({"run.generations": 9})
    lab.menu("Step")
    lab.until(lambda: len(lab.model.history) == 5)
    assert lab.model.history.value("population", 4) == 31
    lab.set("population.size", 12)
    assert RunFile(fork).pending_edits() == {"population.size": 12}


def test_a_neat_python_config_asks_for_its_task(lab):
    lab.menu("Open…")
    lab.dialog().selectNameFilter(lab.dialog().nameFilters()[-1])
    lab.answer(FIXTURES / "config-feedforward")
    lab.answer("Acrobot-v1")
    assert "num_inputs = 5: Acrobot-v1 has 6" in lab.answer()
    assert lab.model.draft.value("population.size") == 30


def test_any_gymnasium_id_can_be_chosen(lab):
    lab.menu("Gymnasium environment…", "CarRacing-v3")
    lab.click(lab.toolbar.start)
    assert "27,648 numbers" in lab.answer()


def test_a_setting_is_found_by_its_words(lab):
    lab.choose(small("snake"))
    settings = lab.pane(panes.SettingsPane)
    lab.click(settings.switch)
    lab.type(settings.search, "chance node")
    lab.idle()
    rows = [row for fold in settings.sections for row in fold.rows.values() if row.isVisible()]
    assert {"Add node", "Delete node"} <= {row.name.text() for row in rows}
    assert "Mutation rate" not in {row.name.text() for row in rows}


def test_a_generation_is_found_by_its_number(lab):
    lab.run(small("snake"), 22)
    lab.menu("Go to generation…")
    lab.dialog().setIntValue(20)
    lab.dialog().accept()
    lab.until_playing("Best of generation 20")


def test_a_run_is_among_the_recent_files(lab):
    lab.run(small("xor"), 1)
    assert lab.models.recent.paths() == [lab.model.file.path.resolve()]


def test_a_saved_champion_is_among_the_recent_files(lab, fresh_launch, tmp_path):
    lab.run(small("snake"), 2)
    lab.menu("Save champion…", tmp_path / "R&D, č.json")
    lab.relaunch()
    lab.window.menuBar().actions()[0].menu().aboutToShow.emit()
    lab.menu("RD, č.json")
    lab.until_playing("R&D, č")


@pytest.fixture
def typo(lab, fresh_launch, tmp_path):
    """A loaded game whose figures have a typo, after its champion has failed to play."""
    source = (ROOT / "examples" / "bounce.py").read_text()
    path = tmp_path / "bounce.py"
    path.write_text(f"{source}\n    def info(self, state):\n        return stat.missing\n")
    lab.model.workers = 1
    lab.menu("Load task…", path)
    lab.until(lambda: lab.model.draft.experiment.code)
    lab.run(lab.model.draft.experiment.changed({"population.size": 8}), 1)
    lab.stage.show(View.CHAMPION)
    screen = lab.pane(panes.GamePane).champion.picture
    lab.until(lambda: "stat.missing" in screen.message)
    return screen, lambda: path.write_text(source)


def test_a_saved_file_is_offered_for_reloading(lab, typo):
    (screen, mend), offer = typo, lab.window.status.reload
    # The carets of a traceback line up only if it is set flush left.
    assert np.flatnonzero((pixels(screen) != pixels(screen)[0, 0]).any(axis=(0, 2)))[0] < 20
    assert not offer.isVisible()
    mend()
    lab.until(offer.isVisible)
    assert offer.text().startswith("bounce.py")
    lab.click(offer)
    lab.until(lambda: screen.image is not None)
    assert (lab.playback.problem, offer.isVisible()) == ("", False)


@pytest.mark.skipif(IS_WINE, reason="Wine lacks the Courier New of Windows")
def test_a_traceback_is_set_in_a_fixed_font(lab):
    lab.models.failed.emit('File "game.py", line 3\n    stat.missing\n    ^^^^')
    (text,) = [each for each in lab.dialog().findChildren(QLabel) if "^^^^" in each.text()]
    assert text.fontMetrics().horizontalAdvance("iiii") == text.fontMetrics().horizontalAdvance(
        "^^^^"
    )
    lab.answer()

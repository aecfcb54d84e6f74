import shutil

import pytest
from building import FIXTURES, small
from driver import cells, rows_of
from PySide6.QtCore import Qt

from neatlab.gui.workspaces import catalogue as panes
from neatlab.storage.presets import load_preset
from neatlab.storage.study_file import FailedTrial, StudyFile


def vary(form, name, values=None):
    row = form.variations[-1]
    row.setting.setCurrentText(name)
    assert row.key
    if values:
        row.values.setText(values)
    return row


def test_a_study_with_a_bad_value_is_refused(lab, fresh_launch):
    lab.choose(small("xor"))
    lab.menu("Study…")
    pane = lab.pane(panes.StudyPane)
    form = pane.form
    vary(form, "Population: Size", "5, many")
    lab.click(pane.begin)
    assert lab.answer().startswith("Population size: expected a whole number")


def test_a_stopped_study_reopens_with_its_trials(lab, fresh_launch):
    lab.choose(small("xor"))
    lab.menu("Study…")
    pane = lab.pane(panes.StudyPane)
    form = pane.form
    vary(form, "Population: Size", "5, 100")
    for field, text in ((form.trials, 1000), (form.generations, 30), (form.workers, 1)):
        lab.type(field, text)
    assert pane.size_of_plan.text() == "2 arms, 2,000 trials"
    lab.click(pane.begin)
    lab.until(lambda: len(pane.bands) == 2 and pane.status.text().endswith(" left"))
    lab.click(pane.progress.cancel)
    assert min(lab.count(pane.plot, "blue"), lab.count(pane.plot, "orange")) > 20
    path = pane.study.file.path
    lab.relaunch()
    lab.menu("Open…", path)
    pane = lab.window.panes.pane(panes.StudyPane)
    lab.until(lambda: cells(pane.results.statistics))
    _, small_arm, large_arm, *_ = cells(pane.results.statistics)
    assert (small_arm[0], large_arm[0]) == ("Population size 5", "Population size 100")
    assert int(small_arm[1]) + int(large_arm[1]) == len(pane.study.file.trials) < 2000
    assert pane.continue_run.isVisible()


def test_a_trial_repeats_as_a_run(lab, fresh_launch, tmp_path):
    lab.choose(small("snake"))
    pane = lab.pane(panes.StudyPane)
    form, results = pane.form, pane.results
    for field, text in ((form.trials, 1), (form.seconds, 1.5), (form.seed, 7)):
        lab.type(field, text)
    lab.click(pane.begin)
    lab.until(lambda: [row for row in cells(results.trials) if row[2].endswith(" s left")])
    lab.until(lambda: not pane.study.job.is_busy)
    (trial,) = pane.study.file.trials
    assert (trial.summary.seed, trial.summary.stop_reason) == (7, "max_seconds")

    lab.menu("Curves as CSV…", tmp_path / "curves.csv")
    rows = rows_of(tmp_path / "curves.csv")
    assert [float(row["champion_score"]) for row in rows] == trial.curve("champion_score").tolist()
    lab.menu("Statistics as CSV…", tmp_path / "arms.csv")
    (arm,) = rows_of(tmp_path / "arms.csv")
    assert (arm["trials"], arm["first_seed"], arm["run.max_seconds"]) == ("1", "7", "1.5")

    lab.click(results.switch.buttons["Trials"])
    lab.click_row(results.trials, 0)
    lab.click(results.watch)
    lab.until_playing("Snake (NEAT), seed 7")
    watched = lab.selection.agent
    lab.pane(panes.StudyPane)
    lab.click(results.replay)
    lab.until_ended()
    assert len(lab.model.history) == trial.summary.generations
    assert lab.model.champion.network.connections.tolist() == watched.network.connections.tolist()
    assert lab.model.champion.test.mean == trial.summary.champion.score


def test_the_form_offers_the_settings_that_all_arms_share(lab, fresh_launch):
    form = lab.pane(panes.StudyPane).form

    def offered():
        setting = form.variations[-1].setting
        return {setting.itemText(place) for place in range(setting.count())}

    def tick(name):
        (item,) = form.presets.findItems(name, Qt.MatchFlag.MatchExactly)
        item.setCheckState(Qt.CheckState.Checked)
        return offered() & {"Snake: Board size", "Speciation: Form species"}

    assert tick("Snake (genetic algorithm)") == {"Snake: Board size"}
    assert tick("Thesis: XOR") == {"Speciation: Form species"}
    assert "Speciation: Adapt threshold" in offered()


def test_the_form_plans_an_arm_for_each_combination(lab, fresh_launch):
    lab.choose(load_preset("paper-xor"))
    form = lab.pane(panes.StudyPane).form
    vary(form, "Speciation: Form species")
    vary(form, "Population: Size", "10, 20")
    form.steps.setText("5e3")
    arms = form.plan().arms(print)
    assert [arm.name for arm in arms] == [
        f"Thesis: XOR speciation.enabled={species} population.size={size}"
        for species in ("true", "false")
        for size in (10, 20)
    ]
    limits = arms[0].experiment.limits
    assert (limits.generations, limits.max_steps) == (0, 5000)

    form.methods["es"].setChecked(True)
    assert [row.key for row in form.variations] == ["population.size", None]
    form.methods["neat"].setChecked(True)
    methods = [arm.experiment.algorithm_name for arm in form.plan().arms(print)]
    assert methods == ["neat", "neat", "es", "es"]


@pytest.fixture
def old_study(lab, tmp_path):
    path = shutil.copy(FIXTURES / "version-1" / "arms.neatstudy", tmp_path / "old.neatstudy")
    StudyFile(path).add(FailedTrial(1, 2, "Traceback\nValueError: <b>no</b>"))
    lab.window.commands.open(path)
    pane = lab.pane(panes.StudyPane)
    lab.until(lambda: cells(pane.results.statistics))
    return pane


def test_a_study_of_the_command_reads_in_the_window_s_words(old_study):
    pane = old_study
    assert pane.study.arm_labels == ["Extra rounds 0", "Extra rounds 1"]
    assert pane.results.failure.text() == "1 failed. Extra rounds 1, seed 9: ValueError: <b>no</b>"
    assert [row[2] for row in cells(pane.results.trials)] == ["at its limit"] * 4 + ["failed"]


def test_a_study_s_tables_fit_a_small_screen(lab, old_study):
    pane = old_study
    for name, table in (("Statistics", pane.results.statistics), ("Trials", pane.results.trials)):
        lab.click(pane.results.switch.buttons[name])
        assert lab.window.size().toTuple() == (1366, 768)
        assert table.horizontalScrollBar().maximum() == 0
        assert table.columnWidth(0) > 150

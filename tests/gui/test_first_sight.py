"""What the window shows after Start, and what stays a click away."""

import shutil

import pytest
from building import FIXTURES, played, small
from driver import pixels
from PySide6.QtCore import QPoint, QUrl
from PySide6.QtWidgets import QLabel

from neatlab.gui.models import animation, crowd_model
from neatlab.gui.models.stage import View
from neatlab.gui.workspaces import catalogue as panes
from neatlab.storage.presets import load_preset

AROUND_THE_PLOTS = {"Settings", "Game", "Network"}


def setting_names(lab):
    boxes = lab.pane(panes.SettingsPane).sections
    return [row.declaration.key for box in boxes for row in box.rows.values() if row.isVisible()]


def geometry(lab):
    docks = lab.window.panes.docks.values()
    return {dock.pane.title: dock.geometry() for dock in docks if dock.pane.is_shown}


@pytest.mark.parametrize("size", [(1366, 768), (1920, 1080)])
def test_the_stage_gets_about_a_third_of_the_screen(lab, size):
    lab.window.resize(*size)
    lab.menu("Go to Evolve")
    stage = lab.pane(panes.GamePane).view.picture
    assert 0.27 < stage.width() * stage.height() / (size[0] * size[1]) < 0.4


def test_evolve_has_no_row_of_tabs(lab):
    lab.menu("Go to Evolve")
    docks = [dock for dock in lab.window.panes.docks.values() if dock.pane.is_shown]
    tabs = {tab.text() for dock in docks for tab in dock.tabs}
    assert tabs == {"Settings", "Network", "Fitness", "Species share", "Threshold"}


def test_more_brings_any_other_pane_forward(lab):
    lab.menu("Go to Evolve")
    for title, replaced in (("Genomes", "Network"), ("Complexity", "Threshold")):
        lab.more(title)
        assert (title in lab.shown(), replaced in lab.shown()) == (True, False)
        lab.more(replaced)
        assert (title in lab.shown(), replaced in lab.shown()) == (False, True)


@pytest.mark.parametrize(
    ("preset", "method", "changes", "plots"),
    [
        ("snake", "neat", {}, {"Species share", "Threshold"}),
        ("lunar-lander", "neat", {}, {"Species share", "Threshold"}),
        ("race", "neat", {"speciation.enabled": False}, {"Complexity"}),
        ("race", "es", {}, {"Adaptation"}),
        ("xor", "ga", {}, {"Diversity"}),
        ("maze", "map-elites", {}, {"Map", "Coverage"}),
    ],
)
def test_the_plots_fit_the_method(lab, preset, method, changes, plots):
    lab.menu("Go to Evolve")
    lab.choose(load_preset(preset).with_algorithm(method).changed(changes))
    assert lab.shown() == AROUND_THE_PLOTS | {"Fitness"} | plots


def test_another_method_in_between_does_not_move_the_layout(lab):
    lab.menu("Go to Evolve")
    before = geometry(lab)
    for method in ("map-elites", "es", "ga", "neat"):
        lab.choose(load_preset("snake").with_algorithm(method))
        lab.idle(150)
    assert geometry(lab) == before


def test_the_panel_begins_with_the_task_s_settings_before_three_of_the_search(lab):
    lab.choose(load_preset("race"))
    own = {"race.track", "race.width", "race.grip"}
    search = {"population.size", "mutation.perturb_weight", "speciation.threshold"}
    assert set(setting_names(lab)) == own | search | {"speciation.adapt"}
    assert not lab.pane(panes.SettingsPane).seed.isVisible()


def test_an_edited_setting_is_never_out_of_sight(lab):
    lab.model.draft.edit({"mutation.add_node": 0.5})
    lab.idle()
    assert "mutation.add_node" in setting_names(lab)


def test_all_settings_stay_open_after_a_launch(lab, fresh_launch):
    lab.click(lab.pane(panes.SettingsPane).switch)
    lab.relaunch()
    settings = lab.pane(panes.SettingsPane)
    lab.type(settings.seed.field, 77)
    assert (settings.search.isVisible(), lab.model.seed.value) == (True, 77)


def test_a_layout_saved_by_release_0_2_0_gives_way_to_the_new_one(lab, fresh_launch, home):
    lab.quit()
    shutil.copy(FIXTURES / "window-0.2.0.ini", home / "window.ini")
    lab.launch()
    for name in ("Watch", "Explain", "Compare", "Evolve"):
        lab.menu(f"Go to {name}")
    assert lab.shown() == AROUND_THE_PLOTS | {"Fitness", "Species share", "Threshold"}
    assert lab.models.theme.choice == "dark"


def test_snake_s_first_generations_play_in_slow_motion(lab, monkeypatch):
    monkeypatch.setattr(crowd_model, "SLOW_START", crowd_model.SLOW_START._replace(seconds=-0.5))
    monkeypatch.setattr(animation, "END_PAUSE_SECONDS", 0.1)
    crowd, seen = lab.stage.crowd, set()

    def note():
        if crowd.watched:
            seen.add((crowd.shown.generation, len(lab.model.history), crowd.speed_now < 0.5))

    crowd.ticked.connect(note)
    lab.click(lab.toolbar.start)
    assert (lab.toolbar.pace.currentText(), lab.stage.view) == ("Slow start", View.POPULATION)
    lab.until(lambda: len(lab.model.history) > 5)
    crowd.ticked.disconnect(note)
    assert {(0, 1, True), (1, 2, True), (2, 3, True)} <= seen


def test_the_view_stays_when_the_slow_start_ends(lab):
    lab.start(small("race", {"run.watch_first": 1, "run.generations": 3, "race.seconds": 5}))
    lab.stage.crowd.speed = 32
    lab.until_ended()
    assert lab.stage.view is View.POPULATION


def test_a_new_run_keeps_the_view(lab):
    lab.choose(small("race", {"run.watch_first": 1}))
    lab.click(lab.pane(panes.GamePane).switch.buttons["Champion"])
    lab.model.step()
    lab.until_playing()
    lab.menu("New run", "Stop the run")
    assert lab.stage.view is View.CHAMPION


def test_a_saved_run_opens_on_its_champion(lab, tmp_path):
    played(small("race", {"run.watch_first": 3}), 1, path := tmp_path.resolve() / "race.neatlab")
    lab.open(path)
    assert lab.stage.view is View.CHAMPION


@pytest.mark.parametrize("game", ["race", "flappy", "maze", "maze-fitness"])
def test_a_game_begins_with_a_slow_start(lab, game):
    lab.choose(load_preset(game))
    assert lab.toolbar.pace.currentText() == "Slow start"


def test_the_headline_is_always_the_champion(lab):
    lab.choose(small("snake", {"run.generations": 2}))
    lab.menu("Step")
    lab.until(lambda: lab.toolbar.score.text())
    said = [(lab.toolbar.headline.text(), lab.toolbar.score.toolTip().partition(":")[0])]
    lab.click(lab.toolbar.start)
    lab.until_ended()
    said += [(lab.toolbar.headline.text(), lab.toolbar.score.toolTip().partition(":")[0])]
    assert said == [("Champion", "Validation score"), ("Champion", "Test score")]


def test_a_lander_s_score_is_in_points(lab):
    lab.watch("Lunar lander")
    words = [each.text().lower() for each in lab.window.findChildren(QLabel) if each.isVisible()]
    assert [text for text in words if "return" in text] == []
    assert sum("points" in text for text in words) == 3  # the toolbar, the card and the game


def test_each_action_keeps_its_place_in_the_toolbar(lab):
    toolbar = lab.toolbar

    def looks():
        buttons = toolbar.start, toolbar.new_run, toolbar.workspaces
        assert all(button.isVisible() for button in buttons)
        return [button.geometry() for button in buttons], lab.count(toolbar.new_run, "blue") > 200

    first = looks()
    lab.choose(small("xor", {"run.generations": 2}))
    for act in (lab.model.step, lab.model.start, lambda: lab.open(lab.model.file.path)):
        act()
        lab.until(lambda: toolbar.start.text() == "Continue" and lab.models.background.is_idle)
        assert looks() == first


def test_the_gallery_offers_only_methods_that_work(lab):
    def offered():
        return [name for name, one in lab.window.gallery.methods.buttons.items() if one.isEnabled()]

    always = ["NEAT", "Self-tuning", "Evolution strategy", "Genetic algorithm"]
    assert offered() == [*always, "MAP-Elites"]
    lab.choose(load_preset("frozen-lake"))
    assert offered() == always


def test_larger_text_still_fits_a_small_screen(lab, fresh_launch):
    lab.run(small("race"), 2)
    switch = lab.pane(panes.SettingsPane).switch
    before = lab.count(switch, "text")
    lab.menu("Larger text")
    assert lab.count(switch, "text") > 1.4 * before
    lab.relaunch()
    lab.window.resize(1366, 768)
    lab.run(small("snake"), 2)
    for name in panes.WORKSPACES:
        lab.menu(f"Go to {name}")
        assert lab.window.size().toTuple() == (1366, 768)
    assert lab.models.theme.has_large_text
    assert lab.toolbar.score.width() >= lab.toolbar.score.sizeHint().width()


def top_line(manual):
    return manual.text.cursorForPosition(QPoint(30, 20)).block().text()


def test_help_opens_the_lesson(lab):
    lab.menu("A lesson of 90 minutes")
    manual = lab.dialog()
    assert top_line(manual) == "A lesson of 90 minutes"
    manual.close()


def test_the_manual_follows_its_links(lab):
    lab.menu("A lesson of 90 minutes")
    manual = lab.dialog()
    manual.text.anchorClicked.emit(QUrl("tour.md#family-tree"))
    lab.idle()
    assert top_line(manual) == "Family tree"
    assert (pixels(manual.text).std(axis=2) > 25).sum() > 5000  # its picture, in colour
    manual.close()


def test_the_manual_shows_an_example_that_it_links_to(lab):
    lab.menu("A lesson of 90 minutes")
    manual = lab.dialog()
    manual.text.anchorClicked.emit(QUrl("../examples/bounce.py"))
    assert "class Bounce(" in manual.text.toPlainText()
    manual.text.anchorClicked.emit(QUrl("lesson.md"))
    assert top_line(manual) == "A lesson of 90 minutes"
    manual.close()

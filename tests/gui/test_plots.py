"""What the plots show, by their pixels: axes, the goal, marks, compared runs and exports."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from building import RESTLESS, played, small
from driver import cells, pixels
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF
from PySide6.QtWidgets import QMenu

from neatlab.cli import inspecting
from neatlab.engine.evaluation.champion import ChampionRecord
from neatlab.engine.evaluation.scores import Estimate
from neatlab.engine.history.records import Edit
from neatlab.gui import wording
from neatlab.gui.panes.near_miss import near_miss
from neatlab.gui.widgets.edit_strip import EditMark, placed_labels
from neatlab.gui.workspaces import catalogue as panes
from neatlab.runs.choosing import experiment_named
from neatlab.storage.library import new_path
from neatlab.storage.presets import load_preset


def show(lab, experiment, generations, edits=None):
    path = new_path("shown")
    played(experiment, generations, path, edits)
    lab.open(path)
    return path


def near(lab, picture, colour):
    wanted = lab.models.theme.colour(colour).getRgb()[:3]
    return np.abs(picture[..., :3].astype(int) - wanted).sum(axis=2) < 90


def pixel_at(pane, x, y):
    return pane.plot.mapFromScene(pane.plot.left.mapViewToScene(QPointF(x, y)))


def export_by_menu(lab, widget, text, path):
    widget.customContextMenuRequested.emit(QPoint(5, 5))
    (menu,) = [menu for menu in lab.window.findChildren(QMenu) if menu.isVisible()]
    next(action for action in menu.actions() if action.text().startswith(text)).trigger()
    menu.close()
    lab.answer(path)


def test_one_unit_has_one_axis_with_the_goal_on_it(lab):
    show(lab, small("flappy", {"flappy.pipes": 6, "flappy.gap": 12}), 3)
    pane = lab.pane(panes.FitnessPane)
    champion = lab.model.history.value("champion_score", 0)
    green = near(lab, pixels(pane.plot), "green")
    goal, start = pixel_at(pane, 6, 0.95 * 6), pixel_at(pane, 0.5, champion)
    assert green[start.y() - 1 : start.y() + 2, start.x()].any()
    assert green[goal.y() - 1 : goal.y() + 2, goal.x() :].sum() > 15  # past the curves' end
    assert pane.axis_names() == ("pipes", "")
    assert pane.goal_label.toPlainText() == "solved at 5.7"
    show(lab, small("snake"), 3)
    assert pane.axis_names() == ("fitness", "fruit")
    assert not pane.goal.isVisible()


def test_a_goal_that_an_edit_has_moved_begins_at_that_edit(lab):
    show(lab, small("flappy", {"flappy.pipes": 6, "flappy.gap": 12}), 8, {4: {"flappy.pipes": 4}})
    pane = lab.pane(panes.FitnessPane)
    start, end = pane.plot.left.viewRange()[0]
    assert pane.goal_label.toPlainText() == "solved at 3.8"
    assert start + pane.goal.span[0] * (end - start) == pytest.approx(4)


@pytest.mark.parametrize(
    ("score", "unit", "text"),
    [
        (1, "return", "1 point"),
        (-1, "points against you", "-1 point against you"),
        (1.5, "laps", "1.5 laps"),
        (1, "fruit", "1 fruit"),
        (1, "success", "1 success"),
    ],
)
def test_a_score_of_one_has_its_unit_in_the_singular(score, unit, text):
    assert wording.score_text(score, unit) == text


def test_a_lucky_best_is_explained_below_the_plot(lab):
    show(lab, small("flappy", {"flappy.pipes": 1, "episodes.training": 1, "episodes.heats": 0}), 1)
    remark = lab.pane(panes.FitnessPane).remark
    assert remark.isVisible()
    assert remark.text().startswith("Not solved: a genome passed 0.95 in training")


@pytest.mark.parametrize(
    ("tested", "last", "said"),
    [
        (204, None, "the test's 204.0 ± 6.0 may be luck. It takes about 212"),
        (170, None, "passed 200 in validation, but tested at 170.0 ± 6.0"),
        (None, 195, "195.0 ± 6.0 is within chance of 200"),
        (None, 230, "passes 200, but the champion's validation did not"),
        (None, 100, ""),
    ],
)
def test_a_near_miss_is_explained(tested, last, said):
    tested, last = (mean and Estimate(mean=mean, error=6, episodes=100) for mean in (tested, last))
    champion = ChampionRecord(
        genome=1, promoted=0, scored=0, seeds=[1], scores=[150], fitness=150, test=tested
    )
    text = near_miss(200, champion, last, was_lucky=False)
    assert said in text
    assert bool(text) == bool(said)


@pytest.fixture
def edited(lab):
    show(lab, small("xor"), 12, {3: {"population.size": 30}, 8: {"mutation.add_node": 0.5}})
    return lab.pane(panes.FitnessPane)


def test_the_marks_of_edits_cover_no_data(lab, edited):
    pane = edited
    orange = near(lab, pixels(pane.plot), "orange")
    top = round(pane.plot.left.geometry().top())
    marks = [pixel_at(pane, at, 0).x() for at in (3, 8)]
    assert orange[:top].sum() > 100
    assert all(min(abs(x - at) for at in marks) <= 2 for x in np.nonzero(orange[top + 1 :])[1])
    assert pane.edit_strip.labels[0].text.startswith("Add node")


def test_an_export_carries_no_cursor(lab, edited, tmp_path):
    pane = edited
    pane.export(tmp_path / "plain.png")
    lab.selection.show_generation(5)
    lab.models.timeline.set_hover(6)
    lab.idle()
    assert lab.count(pane.plot, "text") > 50
    export_by_menu(lab, pane.plot, "Export", tmp_path / "pointed.png")
    assert (tmp_path / "pointed.png").read_bytes() == (tmp_path / "plain.png").read_bytes()
    assert lab.count(pane.plot, "text") > 50


def test_labels_of_edits_never_meet_each_other_or_a_mark(application):
    rng = np.random.default_rng(0)
    metrics = QFontMetricsF(QFont())
    wordings = ["Population size 24 → 40, Add node 0.1 → 0.5", "2 edits"]
    for _ in range(100):
        xs = np.sort(rng.uniform(50, 325, rng.integers(1, 6))).tolist()
        labels = placed_labels([EditMark(x, wordings) for x in xs], QRectF(0, 0, 339, 18), metrics)
        spans = sorted((left, left + metrics.horizontalAdvance(text)) for left, text in labels)
        assert (np.diff([0, *np.ravel(spans), 339]) >= 0).all()
        assert not any(left <= x <= right for left, right in spans for x in xs)
        assert labels or len(xs) > 2


def test_an_edit_is_named_briefly():
    race, maze = load_preset("race").settings, load_preset("maze-fitness").settings
    points, walls = race["race.points"], maze["maze.walls"]
    for edit, settings, text in (
        (Edit("race.points", points, points[1:]), race, "Track changed"),
        (Edit("maze.walls", walls[:1], ()), maze, "Walls changed"),
        (Edit("episodes.training", 1, 2), race, "Training episodes 1 → 2"),
        (Edit("race.grip", 22, 30), race, "Race grip 22 → 30"),
    ):
        assert wording.edit_words(edit, settings).text == text


@pytest.mark.parametrize(
    ("pipes", "edits", "is_drawn"),
    [(6, None, True), (4, None, False), (6, {2: {"flappy.pipes": 4}}, False)],
)
def test_compared_runs_show_only_a_goal_that_they_share(lab, pipes, edits, is_drawn):
    edited, other = new_path("edited"), new_path("other")
    played(small("flappy", {"flappy.pipes": 6}), 4, edited, edits)
    played(small("flappy", {"flappy.pipes": pipes}), 4, other)
    timeline = lab.models.timeline
    timeline.compare(edited, True)
    timeline.compare(other, True)
    lab.until(lambda: len(timeline.overlays) == 2)
    pane = lab.pane(panes.FitnessPane)
    pixels(pane.plot)
    assert (pane.goal.isVisible() or bool(pane.backdrop_legend())) == is_drawn


def test_only_runs_of_one_task_are_overlaid(lab):
    snake, xor = new_path("snake"), new_path("xor")
    played(small("snake"), 14, snake)
    played(small("xor"), 3, xor)
    runs, timeline = lab.pane(panes.RunsPane), lab.models.timeline
    lab.until(lambda: runs.list.count() == 2)
    runs.list.item(1).setCheckState(Qt.CheckState.Checked)
    lab.until(lambda: timeline.overlays)
    plot, colour = lab.pane(panes.FitnessPane).plot, timeline.overlays[snake].colour
    assert lab.count(plot, colour) > 50
    assert "it is not Snake" in runs.list.item(0).toolTip()
    assert "Snake" not in runs.list.item(0).text()
    assert not runs.list.item(0).flags() & Qt.ItemFlag.ItemIsUserCheckable
    timeline.compare(xor, True)
    lab.until(lambda: lab.models.background.is_idle)
    assert list(timeline.overlays) == [snake]
    lab.run(small("xor"), 2)
    assert (lab.count(lab.pane(panes.FitnessPane).plot, colour), timeline.extent()) == (0, 10)
    runs = lab.pane(panes.RunsPane)
    lab.until(lambda: runs.list.count() == 3)
    assert ["is not" in runs.list.item(row).toolTip() for row in range(3)] == [False, False, True]


def test_species_have_their_own_colours_in_every_pane(lab):
    many = {"population.size": 80, "speciation.fewest": 14, "speciation.most": 18}
    show(lab, small("xor", many | {"speciation.rule": "search", "speciation.lowest": 0.01}), 12)
    living = lab.model.history.featured_at(11)["species"].tolist()
    colours = {species: lab.models.timeline.species_colour(species) for species in living}
    assert len(set(colours.values())) == len(living) > 11
    table = lab.pane(panes.SpeciesPane).table.model()
    firsts = [table.index(row, 0) for row in range(table.rowCount())]
    swatches = {int(at.data()): at.data(Qt.ItemDataRole.DecorationRole).name() for at in firsts}
    assert colours.items() <= swatches.items()
    plot = lab.pane(panes.SharesPane).plot
    assert min(lab.count(plot, colour) for colour in colours.values()) > 0


@pytest.fixture
def lineage(lab):
    show(lab, small("paper-xor", RESTLESS, seed=13), 25)
    lineage = lab.pane(panes.LineagePane)
    lab.until(lambda: len(lineage.listed) > 2)
    return lineage


def test_lineage_marks_new_nodes_in_pink(lab, lineage):
    changes = [ancestor.change for ancestor in lineage.listed]
    pink = lab.models.theme.colour("pink")
    is_pink = [point.brush().color() == pink for point in lineage.marks.points()]
    assert is_pink == ["new node" in change for change in changes]


def test_a_row_of_the_lineage_highlights_its_new_genes(lab, lineage):
    rows = [change for _, change in cells(lineage.table)]
    view = lab.pane(panes.NetworkPane).view
    assert lab.count(view, "pink") == 0
    for start in ("new node", "new connection node"):
        row = next(row for row, change in enumerate(rows) if change.startswith(start))
        lab.click_row(lab.pane(panes.LineagePane).table, row)
        ancestor = lineage.listed[len(rows) - 1 - row]
        lab.until(lambda id=ancestor.genome.id: lab.playback.agent.origin.genome == id)
        view = lab.pane(panes.NetworkPane).view
        ys, xs = np.nonzero(near(lab, pixels(view), "pink"))
        links = ancestor.genome.connections
        link = links[links["innovation"] == ancestor.gained.connections[0]][0]
        at = view.points[ancestor.gained.nodes[0] if start == "new node" else link["source"]]
        assert np.hypot(xs - at.x(), ys - at.y()).min() < 16
    lab.selection.follow_live()
    lab.until(lambda: lab.count(view, "pink") == 0)


def test_the_network_exports_from_its_menu(lab, tmp_path):
    path = show(lab, small("xor", RESTLESS, seed=2), 10)
    lab.until_playing("Champion")
    network = lab.model.champion.network
    view = lab.pane(panes.NetworkPane).view
    export_by_menu(lab, view, "Export picture", tmp_path / "network.png")
    export_by_menu(lab, view, "Export with weights", tmp_path / "network.svg")
    inspecting.export(path, tmp_path / "command.svg", numbers=True)
    inspecting.export(path, tmp_path / "command.png", numbers=True)
    assert (tmp_path / "command.svg").read_text() == (tmp_path / "network.svg").read_text()
    texts = set(ElementTree.parse(tmp_path / "network.svg").getroot().itertext())
    weights = network.connections["weight"][network.connections["enabled"]]
    assert texts >= {f"{weight:.2f}" for weight in weights} | {*map(str, network.nodes["key"])}
    for name in ("network.png", "command.png"):
        with Image.open(tmp_path / name) as picture:
            assert (np.ptp(np.array(picture).astype(int), axis=2) > 30).sum() > 2000, name


def test_an_exported_curve_is_one_smooth_line(lab, tmp_path):
    show(lab, small("xor"), 30)
    lab.pane(panes.FitnessPane).export(tmp_path / "plot.svg")
    blue = lab.models.theme.colour("blue").name()
    groups = ElementTree.parse(tmp_path / "plot.svg").findall(f".//{{*}}g[@stroke='{blue}']")
    assert [
        len(group.findall("{*}polyline") + group.findall("{*}path"))
        for group in groups
        if group.find("{*}text") is None and len(group)
    ] == [1]


def shown_pendulum(lab, has_learner):
    changes = {"environment.step_limit": 50, "learner.enabled": has_learner}
    show(lab, replace(experiment_named("Pendulum-v1").changed(changes), seed=1), 8)
    lab.idle(200)
    return lab.pane(panes.FitnessPane)


def test_fitness_has_a_curve_through_the_learners_values(lab):
    pane = shown_pendulum(lab, has_learner=True)
    learner, evolution = map(lab.model.history.series, ("learner_fitness", "evolution_fitness"))
    apart = np.nanargmax(abs(learner - evolution))  # elsewhere one curve may hide the other
    at = pixel_at(pane, apart, learner[apart])
    pink = near(lab, pixels(pane.plot), "pink")
    assert pink[at.y() - 6 : at.y() + 7, at.x() - 6 : at.x() + 7].any()


def test_fitness_has_no_such_curve_without_a_learner(lab):
    assert lab.count(shown_pendulum(lab, has_learner=False).plot, "pink") == 0

"""Births, breeding by hand, the family tree and the shares of offspring, in the window."""

import csv
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from building import FIXTURES, played, small, story
from driver import cells
from PIL import Image
from PySide6.QtCore import QPointF, Qt

from neatlab.algorithms.registry import ALGORITHMS
from neatlab.experiments.experiment import Experiment
from neatlab.gui.workspaces import catalogue as panes
from neatlab.runs.births import trace_shares
from neatlab.runs.rewind import rebuild_generation
from neatlab.storage.champion_file import load_champion
from neatlab.storage.presets import load_preset


def show(lab, path):
    lab.window.commands.open(path)
    lab.until(lambda: lab.model.file and lab.model.file.path == path)


def select(lab, generation, species):
    rows = lab.model.history.featured_at(generation)
    (row,) = rows[rows["species"] == species]
    lab.selection.show_row(row)
    pane = lab.pane(panes.BirthsPane)
    lab.until(lambda: pane.model.shown and pane.model.shown.birth.child.id == row["genome"])
    return pane


def press(lab, pane, trigger):
    before = pane.model.shown
    trigger()
    lab.until(lambda: pane.model.shown is not before and lab.models.background.is_idle)
    return pane.model.shown.birth


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """The run that docs/breeding.md shows."""
    path = tmp_path_factory.mktemp("breeding") / "xor.neatlab"
    played(replace(load_preset("xor"), seed=1), 14, path)
    return path


def test_the_example_of_the_docs_is_shown_pointed_at_followed_and_exported(lab, example, tmp_path):
    show(lab, example)
    pane = select(lab, 11, 22)
    view, genes = pane.view, pane.view.picture.genes
    assert min(lab.count(view, colour) for colour in ("blue", "green", "pink")) > 150
    for name in ("birth.csv", "birth.svg", "birth.png"):
        pane.export(tmp_path / name)
    rows = [row for row in rows_of(tmp_path / "birth.csv") if row["innovation"]]
    assert [row["origin"] for row in rows] == [*["from B"] * 4, "", "from A", *["mutation"] * 2]
    child = rebuild_generation(lab.model.file, 11).genome(1167)
    assert [float(row["child"]) for row in rows if row["child"]] == [*child.connections["weight"]]
    words = {
        text.strip() for text in ElementTree.parse(tmp_path / "birth.svg").getroot().itertext()
    }
    assert words >= {"A: genome 980", "B: genome 1080", "node 88", "disjoint", "excess", "disabled"}
    with Image.open(tmp_path / "birth.png") as picture:
        assert (np.ptp(np.array(picture).astype(int), axis=2) > 30).sum() > 50_000

    plain = lab.count(view, "text")
    lab.qtbot.keyClick(view, Qt.Key.Key_Right)
    assert "from B" in genes.story(view.pointed)
    assert lab.count(view, "text") > plain + 500
    caption = view.picture.areas[1]
    lab.click(view, (QPointF(caption.center().x(), caption.top() - 20) * view.scale).toPoint())
    lab.until(lambda: pane.model.shown.birth.child.id == 1080)
    lab.until_playing("Genome 1080")


def test_children_made_by_hand_play_are_saved_and_leave_the_run_alone(lab, example, tmp_path):
    show(lab, example)
    before = story(example)
    pane = select(lab, 6, 3)
    fitter = pane.model.shown.birth.child
    assert not pane.cross.isEnabled()
    lab.click(pane.pin)
    weaker = select(lab, 11, 22).model.shown.birth.child
    assert fitter.fitness > weaker.fitness
    crossed = press(lab, pane, lambda: lab.click(pane.cross))
    assert [parent.id for parent in crossed.parents] == [fitter.id, weaker.id]
    assert [*crossed.child.connections["innovation"]] == [*fitter.connections["innovation"]]
    grown = press(lab, pane, pane.until.menu().actions()[0].trigger)
    again = press(lab, pane, lambda: lab.click(pane.again))
    assert len(grown.child.nodes) == len(again.child.nodes) == len(crossed.child.nodes) + 1
    assert grown.child.nodes["key"][-1] < again.child.nodes["key"][-1]
    lab.until_playing("Mutated by hand")
    assert lab.playback.agent.network.connections is again.child.connections
    lab.click(pane.save)
    lab.answer(tmp_path / "child.json")
    saved = load_champion(tmp_path / "child.json").network
    assert [*saved.connections["weight"]] == [*again.child.connections["weight"]]
    assert press(lab, pane, lambda: lab.click(pane.back)) is crossed
    assert press(lab, pane, lambda: lab.click(pane.back)).child is weaker
    assert (lab.selection.origin.genome, pane.back.isVisible()) == (weaker.id, False)
    assert story(example) == before


def test_every_method_shows_its_births_and_breeds_by_hand_if_it_can(lab):
    for name in ALGORITHMS:
        show_and_mutate(lab, name)


def show_and_mutate(lab, name):
    experiment = Experiment.general("xor", name)
    lab.run(replace(experiment.changed({"run.keep_going": True}), seed=1), 4)
    pane = lab.pane(panes.BirthsPane)
    lab.selection.show_generation(3)
    lab.until_playing("Best")
    lab.until(lambda: lab.models.background.is_idle and pane.model.shown)
    birth = pane.model.shown.birth
    assert birth.child.id == lab.selection.origin.genome
    assert lab.count(pane.view, "text") > 200
    assert pane.mutate.isVisible() == (name != "random")
    if pane.mutate.isVisible():
        mutant = press(lab, pane, lambda: lab.click(pane.mutate))
        assert mutant.parents[0] is birth.child
        lab.until_playing("Mutated by hand")


def test_no_genes_are_no_error_and_many_scroll_by_their_strip(lab):
    lab.run(small("xor", {"network.wiring": 0, "network.bias": "input"}), 1)
    view = lab.pane(panes.BirthsPane).view
    lab.until(lambda: view.picture)
    assert (view.picture.genes.genes, lab.count(view, "text") > 100) == ([], True)
    lab.run(small("snake"), 3)
    view = lab.pane(panes.BirthsPane).view
    lab.until(lambda: view.picture.genes.genes)
    chart = view.picture.chart
    end = QPointF(chart.strip.right() - 2, chart.strip.center().y()) + view.picture.chart_corner
    lab.click(view, (end * view.scale).toPoint())
    assert chart.first == len(view.picture.genes.genes) - chart.columns > 80


def test_the_family_tree_of_an_old_run_is_rebuilt_drawn_and_clicked(lab, tmp_path):
    show(lab, shutil.copy(FIXTURES / "version-1" / "options.neatlab", tmp_path / "old.neatlab"))
    pane = lab.pane(panes.FamilyTreePane)
    lab.until(lambda: pane.lanes and not pane.genealogy.job.is_busy)
    pane.export(tmp_path / "tree.csv")
    rows = rows_of(tmp_path / "tree.csv")
    assert all(bool(row["parent"]) == (row["founded"] != "0") for row in rows)
    assert {row["fate"] for row in rows} == {"alive", "stagnated", "died out"}
    colour = lab.models.timeline.species_colour
    assert min(lab.count(pane.plot, colour(species)) for species in pane.lanes) > 0
    branch = max(pane.genealogy.current_tree().branches.values(), key=lambda each: each.genomes)
    generation = (branch.born + branch.last) // 2
    lab.click_plot(pane, generation, pane.lanes[branch.species])
    featured = lab.model.history.featured_at(generation)
    (best,) = featured["genome"][featured["species"] == branch.species]
    lab.until(lambda: lab.selection.origin.genome == best)


def test_the_species_table_shows_the_shares_of_the_selected_generation(lab, example, tmp_path):
    show(lab, example)
    pane = lab.pane(panes.SpeciesPane)
    lab.click(pane.switch.buttons["Offspring"])
    lab.until(lambda: pane.note.text() == "Generation 13 will breed these")
    lab.selection.show_generation(11)
    lab.until(lambda: pane.note.text() == "Generation 11 bred these")
    shares = trace_shares(lab.model.file, 11)
    children = dict(zip(shares.species.tolist(), shares.steps[-1].values.tolist(), strict=True))
    assert {int(row[0]): int(row[-1]) for row in cells(pane.table)} == children
    assert cells(pane.table)[0] == ["0", "68", "2.54", "1.3", "13.3%", "41"]  # as in the docs
    for name in ("shares.csv", "shares.svg"):
        pane.export(tmp_path / name)
    assert sum(float(row["share"]) for row in rows_of(tmp_path / "shares.csv")) == pytest.approx(1)
    assert "13.3%" in (tmp_path / "shares.svg").read_text("utf-8")


def test_no_table_of_genomes_or_species_scrolls_sideways_on_a_small_screen(lab):
    lab.run(small("snake"), 12)
    assert lab.window.width() == 1366
    species = lab.window.panes.pane(panes.SpeciesPane)
    for workspace in (panes.EVOLVE, panes.EXPLAIN):
        lab.window.panes.enter(workspace)
        genomes = lab.pane(panes.GenomesPane)
        assert genomes.table.horizontalScrollBar().maximum() == 0
        assert not any(genomes.table.isColumnHidden(column) for column in range(5))
        for view, last in (("Lives", "Fate"), ("Offspring", "Children")):
            lab.click(lab.pane(panes.SpeciesPane).switch.buttons[view])
            lab.until(lambda last=last: species.table.columns[-1].title == last)
            assert species.table.horizontalScrollBar().maximum() == 0

"""Births, breeding by hand, the family tree and the shares of offspring, in the window."""

import re
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import plain_versions
import pytest
from building import FIXTURES, played, small, story
from driver import cells, rows_of
from PIL import Image
from PySide6.QtCore import QPointF, Qt

from neatlab.algorithms.registry import ALGORITHMS
from neatlab.engine.experiment import Experiment
from neatlab.gui.workspaces import catalogue as panes
from neatlab.runs.births import trace_shares
from neatlab.runs.rewind import rebuild_generation
from neatlab.storage.champion_file import load_champion
from neatlab.storage.presets import load_preset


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


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """The run that docs/lesson.md shows."""
    path = tmp_path_factory.mktemp("breeding") / "xor.neatlab"
    played(replace(load_preset("xor"), seed=1), 14, path)
    return path


@pytest.fixture
def birth(lab, example):
    lab.open(example)
    return select(lab, 11, 22)


def test_the_birth_in_the_docs_is_drawn_in_its_parents_colours(lab, birth):
    assert min(lab.count(birth.view, colour) for colour in ("blue", "green", "pink")) > 150


def test_a_birth_is_exported(lab, birth, tmp_path):
    for name in ("birth.csv", "birth.svg", "birth.png"):
        birth.export(tmp_path / name)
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


def test_an_arrow_key_points_out_a_gene(lab, birth):
    view, genes = birth.view, birth.view.picture.genes
    plain = lab.count(view, "text")
    lab.qtbot.keyClick(view, Qt.Key.Key_Right)
    assert "from B" in genes.story(view.pointed)
    assert lab.count(view, "text") > plain + 500


def test_a_click_on_a_parent_goes_to_its_birth(lab, birth):
    view = birth.view
    caption = view.picture.areas[1]
    lab.click(view, (QPointF(caption.center().x(), caption.top() - 20) * view.scale).toPoint())
    lab.until(lambda: birth.model.shown.birth.child.id == 1080)
    lab.until_playing("Genome 1080")


@pytest.fixture
def mated(lab, example):
    lab.open(example)
    pane = select(lab, 6, 3)
    fitter = pane.model.shown.birth.child
    assert not pane.cross.isEnabled()
    lab.click(pane.pin)
    weaker = select(lab, 11, 22).model.shown.birth.child
    assert fitter.fitness > weaker.fitness
    return pane, fitter, weaker


def test_the_distance_to_a_pinned_mate_is_added_up(mated):
    pane, *genomes = mated
    ours, theirs = ({*each.connections["innovation"].tolist()} for each in genomes)
    total, *terms, _ = map(float, re.findall(r"\d+\.\d+", pane.distance.text()))
    excess, disjoint, matching = map(int, re.findall(r"(\d+) [edm]", pane.distance.text()))
    assert (excess + disjoint, matching) == (len(ours ^ theirs), len(ours & theirs))
    assert 0 < total == pytest.approx(sum(terms), abs=0.002)


def test_a_cross_by_hand_has_the_fitter_parent_s_genes(lab, mated):
    pane, fitter, weaker = mated
    crossed = press(lab, pane, lambda: lab.click(pane.cross))
    assert [parent.id for parent in crossed.parents] == [fitter.id, weaker.id]
    assert [*crossed.child.connections["innovation"]] == [*fitter.connections["innovation"]]


def test_a_child_made_by_hand_is_saved_as_it_plays(lab, birth, tmp_path):
    pane, parent = birth, birth.model.shown.birth
    grown = press(lab, pane, pane.until.menu().actions()[0].trigger)
    again = press(lab, pane, lambda: lab.click(pane.again))
    assert len(grown.child.nodes) == len(again.child.nodes) == len(parent.child.nodes) + 1
    assert grown.child.nodes["key"][-1] < again.child.nodes["key"][-1]
    lab.until_playing("Mutated by hand")
    assert lab.playback.agent.network.connections is again.child.connections
    lab.click(pane.save)
    lab.answer(tmp_path / "child.json")
    saved = load_champion(tmp_path / "child.json").network
    assert [*saved.connections["weight"]] == [*again.child.connections["weight"]]


def test_breeding_by_hand_can_be_taken_back(lab, example, mated):
    (pane, _, weaker), before = mated, story(example)
    crossed = press(lab, pane, lambda: lab.click(pane.cross))
    press(lab, pane, lambda: lab.click(pane.mutate))
    assert press(lab, pane, lambda: lab.click(pane.back)) is crossed
    assert press(lab, pane, lambda: lab.click(pane.back)).child is weaker
    assert (lab.selection.origin.genome, pane.back.isVisible()) == (weaker.id, False)
    assert story(example) == before


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_method_shows_its_births(lab, name):
    experiment = Experiment.general("xor", name)
    lab.run(replace(experiment.changed({"run.keep_going": True}), seed=1), 4)
    pane = lab.pane(panes.BirthsPane)
    lab.selection.show_generation(3)
    lab.until_playing("Best")
    best = lab.model.history.best_at(3)["genome"]
    lab.until(lambda: pane.model.shown and pane.model.shown.birth.child.id == best)
    birth = pane.model.shown.birth
    assert birth.child.id == lab.selection.origin.genome
    assert lab.count(pane.view, "text") > 200
    assert pane.mutate.isVisible() == (name != "random")
    if pane.mutate.isVisible():
        mutant = press(lab, pane, lambda: lab.click(pane.mutate))
        assert mutant.parents[0] is birth.child
        lab.until_playing("Mutated by hand")


def test_a_birth_without_genes_is_no_error(lab):
    lab.run(small("xor", {"network.wiring": 0, "network.bias": "input"}), 1)
    view = lab.pane(panes.BirthsPane).view
    lab.until(lambda: view.isVisible() and view.picture)
    assert (view.picture.genes.genes, lab.count(view, "text") > 100) == ([], True)


def test_many_genes_scroll_by_their_strip(lab):
    lab.run(small("snake"), 3)
    view = lab.pane(panes.BirthsPane).view
    lab.until(lambda: view.picture and len(view.picture.genes.genes) > 80)
    chart = view.picture.chart
    end = QPointF(chart.strip.right() - 2, chart.strip.center().y()) + view.picture.chart_corner
    lab.click(view, (end * view.scale).toPoint())
    assert chart.first == len(view.picture.genes.genes) - chart.columns > 80


@pytest.fixture
def old_tree(lab, tmp_path):
    lab.open(shutil.copy(FIXTURES / "version-1" / "options.neatlab", tmp_path / "old.neatlab"))
    pane = lab.pane(panes.FamilyTreePane)
    lab.until(lambda: pane.lanes and not pane.genealogy.job.is_busy)
    return pane


def test_the_splits_of_an_old_run_are_rebuilt(old_tree, tmp_path):
    old_tree.export(tmp_path / "tree.csv")
    rows = rows_of(tmp_path / "tree.csv")
    assert all(bool(row["parent"]) == (row["founded"] != "0") for row in rows)
    assert {row["fate"] for row in rows} == {"alive", "stagnated", "died out"}


def test_a_click_on_a_species_band_selects_its_best(lab, old_tree):
    pane = old_tree
    colour = lab.models.timeline.species_colour
    assert min(lab.count(pane.plot, colour(species)) for species in pane.lanes) > 0
    branch = max(pane.genealogy.current_tree().branches.values(), key=lambda each: each.genomes)
    generation = (branch.born + branch.last) // 2
    lab.click_plot(pane, generation, pane.lanes[branch.species])
    featured = lab.model.history.featured_at(generation)
    (best,) = featured["genome"][featured["species"] == branch.species]
    lab.until(lambda: lab.selection.origin.genome == best)


def test_the_species_table_shows_the_shares_of_the_selected_generation(lab, example, tmp_path):
    lab.open(example)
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


def test_a_birth_says_why_an_enabled_gene_arrives_disabled(birth, tmp_path):
    birth.export(tmp_path / "birth.svg")
    words = " ".join(
        " ".join(ElementTree.parse(tmp_path / "birth.svg").getroot().itertext()).split()
    )
    assert "usually stays so: here gene 1, disabled in A." in words


def test_a_child_made_by_hand_has_its_fitness(lab, birth):
    child = press(lab, birth, lambda: lab.click(birth.mutate)).child
    network = lab.selection.agent.network
    cases = [(a, b, a ^ b) for a in (0, 1) for b in (0, 1)]
    errors = [plain_versions.forward(network, (a, b), {})[2] - wanted for a, b, wanted in cases]
    assert child.fitness == pytest.approx(4 - sum(error**2 for error in errors))
    assert birth.view.picture.panels[-1].note.startswith("fitness ")

"""The panes that explain a genome, and the exports."""

import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from building import RESTLESS, small
from driver import cells, pixels
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from neatlab.algorithms.neat.distance import DistanceCoefficients, distance_terms
from neatlab.gui.workspaces import catalogue as panes
from neatlab.storage.champion_file import load_champion

SNAKE = small("snake", RESTLESS | {"population.size": 60})


def test_the_episode_is_plotted_with_its_cause_and_a_click_seeks(lab):
    lab.menu("Lunar lander")
    lab.until_playing()
    pane, trace = lab.pane(panes.EpisodePane), lab.playback.trace
    assert "landed" in pane.ending.text()
    assert pane.series["reward"].sum() == pytest.approx(trace.score)
    assert lab.count(pane.plot, "green") > 100
    lab.click_plot(pane, 50)
    lab.until(lambda: abs(lab.playback.step - 50) <= 1 and not lab.playback.is_playing)
    lab.qtbot.keyClick(pane.view, Qt.Key.Key_Down)
    lab.until(lambda: "position: y" in pane.series)
    assert pane.series["position: y"][0] == pytest.approx(1.4, abs=0.03)  # unscaled
    lab.qtbot.keyClick(pane.view, Qt.Key.Key_Down)
    lab.until(lambda: "action" in pane.series)
    assert set(pane.series["action"]) <= {0, 1, 2, 3}


def test_the_histogram_leads_to_the_worst_episode(lab):
    lab.run(SNAKE, 15)
    lab.selection.follow_live()
    lab.menu("Test the genome on show")
    pane = lab.window.panes.pane(panes.ScoreTestPane)
    lab.until(lambda: pane.tested)
    assert pane.bars.opts["height"].sum() == len(pane.scores) == 100
    assert lab.count(pane.plot, "blue") > 500
    lab.click(pane.worst)
    lab.until_playing()
    assert lab.playback.trace.score == pane.scores.min()
    lab.click_plot(pane, pane.edges[-2:].mean())
    lab.until_playing()
    assert lab.playback.trace.score == pane.scores[pane.scores >= pane.edges[-2]].min()


def test_what_if_alters_a_copy_and_simplify_can_be_saved(lab, tmp_path):
    lab.run(SNAKE, 15)
    lab.selection.follow_live()
    lab.until_playing()
    champion, pane, model = lab.model.champion, lab.pane(panes.WhatIfPane), lab.models.what_if
    genes, view = champion.network.connections.tobytes(), lab.pane(panes.NetworkPane).view
    for key in range(0, 14, 2):  # blind it to fruit
        lab.click(view, view.points[key].toPoint())
        lab.click(pane.switch)
    lab.until(lambda: model.after is not None)
    assert model.after.mean() < model.before.mean() / 2
    assert pane.scores[2].text().startswith("-")
    lab.click(pane.undo)
    lab.qtbot.keyClick(view, "]")
    lab.idle()
    pane.weight.setValue(0)
    lab.until_playing("Champion")
    assert lab.playback.agent.network.connections["weight"][model.part.connection] == 0
    lab.click(pane.undo)
    lab.click(pane.simplify)
    lab.until(lambda: model.after is not None)
    lab.click(pane.save)
    lab.answer(tmp_path / "simple.json")
    simple = load_champion(tmp_path / "simple.json")
    assert simple.network.enabled_connections < 0.9 * champion.network.enabled_connections
    assert (simple.test, champion.network.connections.tobytes()) == (None, genes)
    assert model.after.mean() > 0.95 * model.before.mean()


def test_ancestors_are_playable_and_two_genomes_align(lab):
    lab.run(SNAKE, 15)
    lab.selection.follow_live()
    alignment = lab.pane(panes.AlignmentPane)
    lab.click(alignment.pin)
    lineage = lab.pane(panes.LineagePane)
    lab.until(lambda: len(cells(lineage.table)) > 2)
    assert cells(lineage.table)[-1] == ["0", "the first of its line"]
    assert any(change.startswith("new ") for _, change in cells(lineage.table))
    lab.click_row(lineage.table, len(lineage.listed) - 1)
    lab.until_playing("Ancestor born in generation 0")
    lab.pane(panes.AlignmentPane)
    ours, theirs = lab.model.champion.network.connections, lab.playback.agent.network.connections
    distance = sum(distance_terms(ours, theirs, DistanceCoefficients.of(SNAKE.settings, 14, 7)))
    assert alignment.sum.text().startswith(f"Distance {distance:.3f} = ")
    assert len(cells(alignment.table)) == len({*ours["innovation"], *theirs["innovation"]})
    assert {row[1] for row in cells(alignment.table)} >= {"matching", "excess"}


def test_plots_the_network_and_the_episode_export(lab, tmp_path):
    lab.run(SNAKE, 5)
    lab.model.file.annotate(name="=<i>&")
    lab.models.timeline.compare(lab.model.file.path, True)
    lab.selection.show_generation(0)
    lab.until_playing("Best")
    for kind in (panes.SharesPane, panes.EpisodePane, panes.LineagePane, panes.FitnessPane):
        pane = lab.pane(kind)
        lab.until(lambda pane=pane: pane.csv().count("\n") > 1)
        for suffix in ("png", "svg", "csv"):
            pane.choose_export()
            lab.answer(tmp_path / f"{kind.title}.{suffix}")
        with Image.open(tmp_path / f"{kind.title}.png") as picture:
            assert np.array(picture).std() > 5
            assert picture.width > 2 * pixels(pane.plot).shape[1]
    texts = ElementTree.parse(tmp_path / "Fitness.svg").getroot().itertext()
    assert {"=<i>&", "generation"} <= {text.strip() for text in texts}
    rows = list(csv.DictReader((tmp_path / "Fitness.csv").read_text().splitlines()))
    assert [row["run"] for row in rows] == ["this run"] * 5 + ["'=<i>&"] * 5
    lab.pane(panes.NetworkPane).export(tmp_path / "network.svg")
    lab.menu("Export episode…")
    lab.answer(tmp_path / "episode")
    lab.until(lambda: not lab.models.job.is_busy)
    assert ElementTree.parse(tmp_path / "network.svg").findall("{*}circle")
    with Image.open(tmp_path / "episode.gif") as gif:
        assert gif.n_frames == lab.playback.steps + 1


def test_a_genome_of_an_earlier_run_has_no_lineage_in_this_one(lab):
    lab.run(SNAKE, 3)
    lab.selection.follow_live()
    earlier, lineage = lab.selection.agent, lab.pane(panes.LineagePane)
    assert not lineage.notice
    lab.run(SNAKE, 2)
    lab.selection.show(earlier, "as the Test pane would")
    lab.until(lambda: "Select a genome of this run" in lineage.notice)
    assert not any(
        button.isEnabled() for button in lab.window.panes.pane(panes.RunsPane).buttons.values()
    )


def test_an_exported_picture_keeps_the_weight_of_its_lines(lab, tmp_path):
    lab.run(SNAKE, 5)
    pane = lab.pane(panes.FitnessPane)
    on_screen, before = lab.count(pane.plot, "green"), pixels(pane.plot)
    pane.export(tmp_path / "plot.png")
    with Image.open(tmp_path / "plot.png") as picture:
        green = np.array(picture) == lab.models.theme.colour("green").getRgb()[:3]
    assert green.all(axis=2).sum() > 7 * on_screen > 0  # three times as long, and as wide
    lab.until(lambda: (pixels(pane.plot) == before).all())


def test_a_legend_with_no_room_in_the_header_shows_above_the_plot(lab):
    lab.run(SNAKE, 3)
    for kind in (panes.DifferencesPane, panes.WhatIfPane, panes.AlignmentPane):
        lab.pane(kind)
    pane = lab.pane(panes.ThresholdPane)
    (legend,) = [
        x
        for x in lab.window.findChildren(QLabel)
        if x.isVisible() and "threshold" in x.text() and "&nbsp;wanted" in x.text()
    ]
    assert pane.isAncestorOf(legend)

"""The panes that explain a genome, and the exports."""

from xml.etree import ElementTree

import numpy as np
import pytest
from building import RESTLESS, small
from driver import cells, pixels, rows_of
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from neatlab.gui.workspaces import catalogue as panes
from neatlab.storage.champion_file import load_champion

SNAKE = small("snake", RESTLESS | {"population.size": 60})


@pytest.fixture
def episode(lab):
    lab.watch("Lunar lander")
    return lab.pane(panes.EpisodePane)


def test_the_episode_s_rewards_are_plotted_with_its_ending(lab, episode):
    assert "landed" in episode.ending.text()
    assert episode.series["reward"].sum() == pytest.approx(lab.playback.trace.score)
    assert lab.count(episode.plot, "green") > 100


def test_a_click_on_the_episode_seeks(lab, episode):
    lab.click_plot(episode, 50)
    lab.until(lambda: abs(lab.playback.step - 50) <= 1 and not lab.playback.is_playing)


def test_the_episode_offers_what_the_network_saw_or_did(lab, episode):
    pane = episode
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
    pane = lab.window.panes.pane(panes.ChampionPane)
    lab.until(lambda: pane.tested)
    scores = pane.tested.scores
    assert pane.bars.opts["height"].sum() == len(scores) == 100
    assert lab.count(pane.plot, "blue") > 500
    lab.click(pane.worst)
    lab.until_playing()
    assert lab.playback.trace.score == scores.min()
    lab.click_plot(pane, pane.edges[-2:].mean())
    lab.until_playing()
    assert lab.playback.trace.score == scores[scores >= pane.edges[-2]].min()


@pytest.fixture
def what_if(lab):
    lab.run(SNAKE, 15)
    lab.selection.follow_live()
    lab.until_playing()
    return lab.pane(panes.WhatIfPane), lab.models.what_if, lab.pane(panes.NetworkPane).view


def test_switching_inputs_off_lowers_the_copy_s_score(lab, what_if):
    pane, model, view = what_if
    genes = lab.model.champion.network.connections.tobytes()
    for key in range(0, 14, 2):  # blind it to fruit
        lab.click(view, view.points[key].toPoint())
        lab.click(pane.switch)
    lab.until(lambda: model.after is not None)
    assert model.after.mean() < model.before.mean() / 2
    assert pane.scores[2].text().startswith("-")
    assert lab.model.champion.network.connections.tobytes() == genes


def test_a_dragged_weight_plays_in_the_copy(lab, what_if):
    pane, model, view = what_if
    lab.qtbot.keyClick(view, "]")
    lab.idle()
    pane.weight.setValue(0)
    lab.until_playing("Champion")
    assert lab.playback.agent.network.connections["weight"][model.part.connection] == 0
    lab.click(pane.undo)
    assert lab.selection.agent is lab.model.champion


def test_a_simplified_network_is_saved_without_a_score(lab, what_if, tmp_path):
    (pane, model, _), champion = what_if, lab.model.champion
    lab.click(pane.simplify)
    lab.until(lambda: model.after is not None)
    lab.click(pane.save)
    lab.answer(tmp_path / "simple.json")
    simple = load_champion(tmp_path / "simple.json")
    assert simple.network.enabled_connections < 0.9 * champion.network.enabled_connections
    assert simple.test is None
    assert model.after.mean() > 0.95 * model.before.mean()


def test_ancestors_are_playable(lab):
    lab.run(SNAKE, 15)
    lab.selection.follow_live()
    lineage = lab.pane(panes.LineagePane)
    lab.until(lambda: len(cells(lineage.table)) > 2)
    assert cells(lineage.table)[-1] == ["0", "the first of its line"]
    assert any(change.startswith("new ") for _, change in cells(lineage.table))
    lab.click_row(lineage.table, len(lineage.listed) - 1)
    lab.until_playing("Ancestor born in generation 0")


def test_plots_export_with_the_runs_laid_over_them(lab, tmp_path):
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
    rows = rows_of(tmp_path / "Fitness.csv")
    assert [row["run"] for row in rows] == ["this run"] * 5 + ["'=<i>&"] * 5


def test_an_episode_exports_as_a_gif(lab, tmp_path):
    lab.run(SNAKE, 5)
    lab.selection.show_generation(0)
    lab.until_playing("Best")
    lab.menu("Export episode…", tmp_path / "episode")
    lab.until(lambda: not lab.models.film.job.is_busy)
    with Image.open(tmp_path / "episode.gif") as gif:
        assert gif.n_frames == lab.playback.steps + 1


def test_a_genome_of_an_earlier_run_has_no_lineage_in_this_one(lab):
    lab.run(SNAKE, 3)
    lab.selection.follow_live()
    earlier, lineage = lab.selection.agent, lab.pane(panes.LineagePane)
    assert not lineage.notice
    lab.run(SNAKE, 2)
    lab.selection.show(earlier, "as the Test pane would")
    lab.until(lambda: "Select a genome of a run" in lineage.notice)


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
    pane = lab.pane(panes.ThresholdPane)
    pane.distances.trigger()
    lab.idle()
    (legend,) = [
        x
        for x in lab.window.findChildren(QLabel)
        if x.isVisible() and "threshold" in x.text() and "&nbsp;disjoint" in x.text()
    ]
    pane.distances.trigger()
    assert pane.isAncestorOf(legend)

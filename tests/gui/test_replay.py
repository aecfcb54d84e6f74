"""Choosing a genome, watching it, and looking inside it."""

import gymnasium
import numpy as np
import plain_versions
import pytest
from building import RESTLESS, small
from driver import cells, pixels
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from neatlab.gui import wording
from neatlab.gui.models import playback
from neatlab.gui.models.open_run import Status
from neatlab.gui.models.part import Part
from neatlab.gui.workspaces import catalogue as panes
from neatlab.storage.champion_file import load_champion

SNAKE = small("snake", RESTLESS | {"population.size": 60, "network.recurrence": "any"})


def is_playing(lab, row):
    selection, background = lab.selection, lab.models.background
    lab.until(lambda: selection.agent.origin.genome == row["genome"] and background.is_idle)
    lab.until_playing()
    return lab.playback.trace.score == row["first_score"]


def test_a_click_on_a_plot_plays_that_generation(lab):
    lab.run(SNAKE, 20)
    history, genomes = lab.model.history, lab.pane(panes.GenomesPane)
    lab.click_plot(lab.pane(panes.FitnessPane), 7)
    assert is_playing(lab, history.best_at(7))
    assert lab.pane(panes.GamePane).caption.text() == "Best of generation 7"
    assert cells(genomes.table)[genomes.table.currentIndex().row()][0] == "7"
    lab.click_plot(lab.pane(panes.SharesPane), 15, 99.5)
    assert is_playing(lab, history.featured_at(15)[-1])
    lab.click(lab.pane(panes.GamePane).live)
    lab.until_playing("Champion")
    assert lab.playback.agent is lab.model.champion


def test_a_row_of_genomes_plays_a_stored_or_rebuilt_genome(lab):
    lab.run(SNAKE, 20)
    history, genomes = lab.model.history, lab.pane(panes.GenomesPane)
    genomes.table.sortByColumn(3, Qt.SortOrder.AscendingOrder)
    lab.click_row(genomes.table, 0)
    generation = int(history.series("best_fitness").argmin())
    assert is_playing(lab, history.best_at(generation))
    genomes.scope.setCurrentText("One whole generation")
    lab.until(lambda: len(cells(genomes.table)) == 60)
    lab.click_row(genomes.table, 0)
    assert is_playing(lab, genomes.rows[genomes.rows["fitness"].argmin()])


def test_a_row_of_species_plays_its_best(lab):
    lab.run(SNAKE, 20)
    species = lab.pane(panes.SpeciesPane)
    rows = cells(species.table)
    assert sum(int(row[1]) for row in rows) == 60
    assert all((row[1] == "0") == (" in " in row[5]) for row in rows)
    lab.click_row(species.table, 1)
    assert is_playing(lab, species.rows[species.rows["species"] == int(rows[1][0])][0])


def test_the_network_shows_the_forward_pass_at_every_step(lab):
    lab.run(SNAKE, 15)
    lab.selection.follow_live()
    lab.until_playing()
    game, view = lab.pane(panes.GamePane), lab.pane(panes.NetworkPane).view
    network, values, pictures = lab.playback.agent.network, {}, []
    env = gymnasium.make("neatlab/Snake-v0")
    observation, _ = env.reset(seed=lab.playback.seed)
    lab.seek(0)
    for step in range(4):
        lab.until(lambda step=step: lab.playback.step == step)
        before, values = values, plain_versions.forward(network, observation, values)
        assert view.values == values
        carried = [
            (before.get(s, 0) if late else values[s]) * w * on
            for s, w, on, late in network.connections[
                ["source", "weight", "enabled", "recurrent"]
            ].tolist()
        ]
        assert view.signals.tolist() == carried
        pictures.append(pixels(game.view.picture))
        observation, *_ = env.step(view.chosen - 14)
        lab.click(game.view.controls.step)
    game.view.controls.scrubber.setValue(1)
    lab.until(lambda: lab.playback.step == 1)
    assert np.array_equal(pixels(game.view.picture), pictures[1])
    assert not np.array_equal(pictures[1], pictures[2])
    lab.qtbot.mouseMove(view, view.points[6].toPoint())
    lab.until(
        lambda: not np.array_equal(pixels(game.view.picture), pictures[1])
    )  # its ray lights up
    assert view.reading(Part(node=6)).startswith("ahead: fruit\nvalue")


@pytest.fixture
def network(lab):
    lab.watch("Snake")
    return lab.pane(panes.NetworkPane)


def test_the_network_hides_weak_connections(lab, network):
    network.weak.setValue(0)
    assert len(network.view.paths) == len(lab.playback.agent.network.connections)
    network.weak.setValue(25)
    assert len(network.view.paths) < len(lab.playback.agent.network.connections)


def test_hiding_weak_connections_leaves_no_node_floating(lab, network):
    network.weak.setValue(100)
    links = lab.playback.agent.network.connections
    shown, enabled = links[list(network.view.paths)], links[links["enabled"]]
    assert len(shown) < len(enabled) / 4
    assert set(shown["target"]) == set(enabled["target"])
    hidden = set(enabled["source"]) & set(enabled["target"])
    assert hidden
    assert hidden <= set(shown["source"])


def test_an_exported_network_hides_what_the_screen_hides(lab, network, tmp_path):
    network.weak.setValue(100)
    network.export(path := tmp_path / "network.svg")
    lab.until(path.exists)
    assert path.read_text("utf-8").count("<path") == len(network.view.paths)


def test_the_network_zooms(lab, network):
    view = network.view
    spread = view.points[13].y() - view.points[0].y()
    for key, factor in (("+", 1.25), ("0", 1)):
        lab.qtbot.keyClick(view, key)
        assert view.points[13].y() - view.points[0].y() == pytest.approx(factor * spread)


def test_a_pruned_network_plays_alike(lab, network):
    whole = lab.playback.agent
    network.show_pruned()
    lab.until_playing("snake, pruned")
    assert network.view.network.connections["enabled"].all()
    assert lab.playback.trace.score == whole.episode.score


def test_a_dropped_champion_plays_while_evolution_goes_on(lab, tmp_path):
    lab.start(small("snake", {"run.pace": 30}))
    lab.until(lambda: lab.toolbar.save.isEnabled())
    lab.click(lab.toolbar.save)
    lab.answer(tmp_path / "mine")
    saved, data = load_champion(tmp_path / "mine.json"), QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "mine.json")])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    lab.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *keys))
    lab.until_playing("mine")
    assert lab.playback.trace.score == saved.episode.score
    assert lab.model.status is Status.RUNNING


def test_the_dice_plays_another_episode(lab):
    lab.menu("Lunar lander")
    lab.until_playing("lunar-lander")
    lab.until(lambda: lab.count(lab.pane(panes.GamePane).view.picture, "#00a070") > 300)  # its hull
    assert lab.playback.trace.ending == "landed"
    seed = lab.playback.seed
    lab.click(lab.pane(panes.GamePane).champion.dice)
    assert lab.playback.seed != seed


def test_following_waits_for_the_episode_before_it_changes_champion(lab, monkeypatch):
    lab.run(SNAKE, 1)
    lab.until_playing()
    lab.seek(0)
    first = lab.playback.agent
    for _ in range(2):
        lab.set("run.generations", len(lab.model.history) + 8)
        lab.click(lab.toolbar.start)
        lab.until_ended()
    assert lab.playback.agent is first is not lab.model.champion
    monkeypatch.setattr(playback, "FOLLOW_SECONDS", 0.05)
    lab.click(lab.pane(panes.GamePane).view.controls.play)
    lab.until(lambda: lab.playback.agent.origin == lab.model.champion.origin)


def test_without_opengl_only_the_picture_is_missing(lab, fresh_launch, monkeypatch):
    monkeypatch.setenv("MUJOCO_GL", "disable")
    lab.menu("Half cheetah")
    lab.until(lambda: "apt-get install" in lab.pane(panes.GamePane).view.picture.message)
    lab.until(lambda: lab.playback.step > 2)
    assert lab.pane(panes.NetworkPane).view.values


def test_hovering_over_a_plot_shows_values_that_stay(lab):
    lab.run(SNAKE, 6)
    pane = lab.pane(panes.FitnessPane)
    lab.click_plot(pane, 3)
    at = pane.plot.mapFromScene(pane.plot.left.mapViewToScene(QPointF(4, 1)))
    pane.plot.scene().sigMouseMoved.emit(pane.plot.mapToScene(at))
    QApplication.sendEvent(pane.plot.viewport(), QHelpEvent(QEvent.Type.ToolTip, at, at))
    lab.idle(400)
    best = wording.number(lab.model.history.value("best_fitness", 4))
    assert QToolTip.isVisible()
    assert "Generation 4\nchampion" in QToolTip.text()
    assert f"best fitness: {best}" in QToolTip.text()
    QToolTip.hideText()
    lab.until(lambda: not QToolTip.isVisible())

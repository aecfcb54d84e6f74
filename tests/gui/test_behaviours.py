"""The map, the plot of behaviours, and the places that a maze's robots have reached."""

import numpy as np
import pytest
from building import small
from driver import pixels, rows_of
from PySide6.QtCore import Qt

from neatlab.gui.models.stage import View
from neatlab.gui.panes.behaviour_map import MapPane
from neatlab.gui.panes.behaviours import BehavioursPane
from neatlab.gui.panes.game.pane import GamePane
from neatlab.storage.champion_file import load_champion


def test_the_gallery_offers_the_map(lab, fresh_launch):
    lab.click(lab.toolbar.workspaces.buttons["Evolve"])  # remembered with the panes of NEAT
    lab.click(lab.toolbar.task)
    gallery = lab.window.gallery
    lab.click(gallery.methods.buttons["MAP-Elites"])
    lab.click(gallery.cards["lunar-lander"])
    assert lab.model.draft.preset.title == "Every way to land"
    lab.click(lab.toolbar.workspaces.buttons["Evolve"])
    assert {"Map", "Coverage"} <= lab.shown()


@pytest.fixture
def mapped(lab):
    lab.run(small("maze").with_algorithm("map-elites").changed({"map.side": 8}), 6)
    pane = lab.pane(MapPane)
    lab.until(lambda: pane.map is not None and len(pane.map.held) > 10)
    table = pane.map.columns(lab.model.history.featured)
    return pane, table


def test_the_map_draws_its_cells(lab, mapped):
    pane, table = mapped
    assert pane.remark.text().startswith(f"{len(table['score'])} cells")
    brightest = np.abs(pixels(pane.plot).astype(int) - (253, 231, 37)).sum(axis=2) < 12
    assert brightest[:, : brightest.shape[1] * 7 // 10].sum() > 200


def test_a_cell_of_the_map_plays_its_genome(lab, mapped):
    pane, table = mapped
    for place in (table["score"].argmin(), table["score"].argmax()):
        lab.click_plot(pane, table["x"][place], table["y"][place])
        lab.until(lambda: lab.selection.agent.origin.genome == table["genome"][place])  # noqa: B023
        lab.until_playing()
        assert lab.playback.trace.rewards.sum() == pytest.approx(table["score"][place])


def test_a_cell_chosen_by_key_is_saved(lab, mapped, tmp_path):
    pane, table = mapped
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Left):
        before = lab.selection.agent
        lab.qtbot.keyClick(pane.plot, key)
        lab.until(lambda before=before: lab.selection.agent is not before)
    lab.click(pane.save)
    lab.answer(tmp_path / "cell.json")
    genome = load_champion(tmp_path / "cell.json").origin.genome
    assert table["x"][table["genome"] == genome] < table["x"][table["score"].argmax()]


def test_the_map_exports_its_cells(mapped, tmp_path):
    pane, table = mapped
    pane.export(tmp_path / "map.csv")
    rows = rows_of(tmp_path / "map.csv")
    assert [int(row["genome"]) for row in rows] == table["genome"].tolist()


def test_the_map_goes_back_to_the_generation_under_the_mouse(lab, mapped):
    pane, table = mapped
    lab.models.timeline.set_hover(0)
    lab.until(lambda: len(pane.map.held) < len(table["genome"]))


def test_the_maze_shows_every_place_reached_up_to_the_generation_on_show(lab):
    lab.run(small("maze", {"population.size": 80}), 12)
    game = lab.pane(GamePane)
    lab.stage.show(View.CHAMPION)
    lab.until(lambda: lab.playback.canvas and lab.playback.canvas.footprints)

    def bluish():
        lab.seek(1)
        lab.idle(200)
        red, _, blue = np.moveaxis(pixels(game.champion.picture).astype(int), 2, 0)
        return int((blue > red + 35).sum())

    lab.until(lambda: lab.models.exploration.reached().last == 11)
    lab.until_playing()
    at_the_end = bluish()
    lab.selection.show_generation(0)
    lab.until(lambda: lab.models.exploration.reached().last == 0)
    lab.until_playing("Best of generation 0")
    assert at_the_end > 1.5 * bluish() > 0

    pane = lab.pane(BehavioursPane)
    lab.until(lambda: pane.reached is not None and lab.count(pane.plot, "orange") > 100)
    lonely = pane.reached.newest[:, 0].argmax()
    lab.click_plot(pane, *pane.reached.newest[lonely])
    lab.until_playing("A genome of generation 0")
    assert pane.reached.newest[lab.selection.agent.origin.genome, 0] == pytest.approx(
        pane.reached.newest[lonely, 0], abs=8
    )


def test_a_task_without_a_behaviour_says_what_to_add(lab):
    lab.run(small("cartpole"), 1)
    pane = lab.pane(BehavioursPane)
    lab.until(lambda: "environment.measures" in pane.notice)
    lab.set("novelty.weight", 1)
    lab.click(lab.toolbar.start)
    assert "reports no behaviour" in lab.answer()

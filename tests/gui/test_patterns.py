"""Breeding pictures, and rewiring a substrate, in the window."""

from dataclasses import replace

import numpy as np
import pytest
from building import ROOT, story
from driver import LEFT, pixels
from PIL import Image
from PySide6.QtCore import QPointF, Qt

from neatlab.gui.workspaces import catalogue as panes
from neatlab.storage.presets import load_preset
from neatlab.tasks.patterns.painting import paint, paint_node


class Grid:
    """The Pictures pane of a run that has just started."""

    def __init__(self, lab):
        self.lab, self.model = lab, lab.models.picking
        lab.start(replace(load_preset("pictures"), seed=1))
        self.pane = lab.window.panes.pane(panes.PicturesPane)
        self.until(0)

    def until(self, generation, is_past=False):
        def is_shown():
            grid = self.model.grid
            is_there = grid and (grid.generation, bool(grid.picked)) == (generation, is_past)
            is_listed = self.pane.strip.count() > generation and not self.pane.notice
            return is_there and is_listed and len(self.model.pictures[0]) == self.pane.view.side

        self.lab.until(lambda: is_shown() and (is_past or self.model.is_waiting))

    def click(self, member):
        self.lab.click(self.pane.view, self.pane.view.area_of(member).center().toPoint())

    def breed(self, *members):
        for member in members:
            generation = self.model.grid.generation
            self.click(member)
            self.until(generation + 1)
            self.lab.until(lambda count=generation + 2: self.pane.strip.count() == count)

    def go_back(self, generation):
        self.lab.click_row(self.pane.strip, generation)
        self.until(generation, is_past=True)

    def parents(self):
        agents = [each for each in self.model.grid.agents if each.origin.born]
        return {parent for agent in agents for parent in agent.origin.parents}


@pytest.fixture
def grid(lab):
    return Grid(lab)


def test_a_click_fills_the_grid_with_that_picture_s_children(grid):
    grid.breed(4)
    assert (grid.parents(), grid.pane.view.notes) == ({4}, {4: "Parent"})
    left, top, side, _ = map(int, grid.pane.view.area_of(9).getRect())
    shown = pixels(grid.pane.view)[top : top + side, left : left + side].astype(int)
    assert np.median(np.abs(shown - paint(grid.model.grid.agents[9].network, side))) <= 1


def test_ticked_pictures_breed_together(grid, lab):
    view = grid.pane.view
    lab.click(view, view.tick_area(2).center().toPoint())
    at = view.area_of(6).center().toPoint()
    lab.qtbot.mouseClick(view, LEFT, Qt.KeyboardModifier.ControlModifier, at)
    lab.click(grid.pane.breed)
    grid.until(1)
    assert grid.parents() == {2, 6}


def test_the_keyboard_picks_too(grid, lab):
    grid.pane.view.pointed = None
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Return):
        lab.qtbot.keyClick(grid.pane.view, key)
    grid.until(1)
    assert grid.parents() == {1}


def test_the_slider_breeds_the_grid_again_and_the_run_keeps_what_was_seen(grid, lab):
    grid.breed(4)
    tame = grid.model.grid
    grid.pane.slider.setValue(grid.pane.slider.maximum())
    lab.until(lambda: grid.model.grid is not tame)
    grid.until(1)
    seen = grid.model.grid.agents[0].network.connections
    grid.breed(0)
    assert lab.model.champion.network.connections.tobytes() == seen.tobytes()
    assert seen.tobytes() != tame.agents[0].network.connections.tobytes()


def test_another_click_in_a_past_generation_branches(grid, lab):
    grid.breed(4, 7, 1)
    original = lab.model.file.path
    grid.go_back(1)
    assert grid.pane.view.notes == {4: "Parent", 7: "Your pick"}
    grid.click(2)
    lab.until(lambda: lab.model.file.path != original)
    grid.until(2)
    assert (grid.parents() - {4}, len(story(original))) == ({15 + 2}, 3)


def test_a_stopped_run_goes_on_with_the_same_grid(grid, lab):
    grid.breed(4)
    before, path = np.array(grid.model.pictures), lab.model.file.path
    lab.click(lab.toolbar.stop)
    grid.until(0, is_past=True)
    grid.click(4)
    grid.until(1)
    assert np.array_equal(grid.model.pictures, before)
    assert lab.model.file.path == path


def test_a_run_that_is_stopped_before_any_click_offers_to_continue(grid, lab):
    lab.click(lab.toolbar.stop)
    lab.until(lambda: grid.pane.notice.startswith("Press Continue"))
    lab.click(lab.toolbar.start)
    grid.until(0)


def test_pointing_at_a_node_shows_its_picture(grid, lab):
    grid.breed(4)
    lab.until_playing()
    screen, network = lab.pane(panes.GamePane).view.picture, lab.pane(panes.NetworkPane).view
    lab.qtbot.mouseMove(network, network.points[6].toPoint())

    def shows_node():
        picture = lab.playback.frame.picture
        wanted = picture is not None and paint_node(lab.playback.agent.network, 6, len(picture))
        return np.array_equal(picture, wanted) and screen.banner.startswith("Node 6, ")

    lab.until(shows_node)
    lab.qtbot.mouseMove(network, network.rect().topLeft())
    lab.until(lambda: not screen.banner)


def test_a_picture_is_exported_at_the_typed_size(grid, lab, tmp_path):
    grid.breed(4)
    lab.until_playing()
    export = lab.pane(panes.GamePane).champion.tools[0].export
    lab.click(export)
    lab.answer("huge")
    assert "1 to 4,096 pixels" in lab.answer()
    lab.click(export)
    lab.answer("333")
    lab.answer(tmp_path / "mine.png")
    lab.until(lambda: not lab.models.job.is_busy)
    assert np.array_equal(Image.open(tmp_path / "mine.png"), paint(lab.model.champion.network, 333))


@pytest.fixture
def boxes(lab):
    lab.window.commands.open(ROOT / "resources" / "champions" / "boxes.json")
    lab.until_playing("boxes")
    view = lab.pane(panes.GamePane).champion
    lab.until(lambda: view.tools[1].isVisible() and view.picture.image)
    return view


def test_the_slider_rewires_the_same_network(boxes, lab):
    saved = lab.selection.agent
    boxes.tools[1].slider.setValue(1)
    lab.until_playing("boxes, rewired at 33 × 33")
    assert lab.playback.agent.network is saved.network
    assert "wire 1,185,921" in boxes.tools[1].hint.text()
    assert -0.6 < lab.playback.trace.score != saved.test.mean
    boxes.tools[1].slider.setValue(0)
    assert lab.selection.agent is saved


def test_the_pointer_reaches_the_picture_of_the_weights(boxes, lab):
    area = boxes.picture.image_area
    at = area.topLeft() + QPointF(0.1 * area.width(), 0.5 * area.height())
    lab.qtbot.mouseMove(boxes.picture, at.toPoint())
    lab.until(lambda: lab.playback.canvas.pointer)
    assert lab.playback.canvas.pointer == pytest.approx((0.1, 0.5), abs=0.02)

"""The pane of the Pareto front."""

import pytest
from building import small
from driver import rows_of
from PySide6.QtCore import Qt

from neatlab.gui.panes.front import FrontPane
from neatlab.storage.champion_file import load_champion


@pytest.fixture
def pane(lab):
    lab.run(small("race", {"objectives.size": True}), 12)
    pane = lab.pane(FrontPane)
    lab.until(lambda: len(pane.front.points) > 1)
    return pane


def test_the_front_is_offered_only_with_several_objectives(lab):
    lab.choose(small("race"))
    lab.menu("Go to Evolve")
    assert "Front" not in lab.shown()
    lab.model.draft.edit({"objectives.size": True})
    lab.until(lambda: "Front" in lab.shown())


def test_a_click_on_the_front_plays_that_genome(lab, pane):
    assert lab.count(pane.plot, "blue") > 100
    for connections, laps in pane.places[[-1, 0]]:
        lab.click_plot(pane, connections, laps)
        lab.until_playing(f"On the front, with {connections:g} conn")
        assert lab.playback.agent.network.enabled_connections == connections
        assert lab.playback.trace.rewards.sum() == pytest.approx(laps)


def test_a_genome_chosen_by_key_is_saved_with_its_score(lab, pane, tmp_path):
    lab.click_plot(pane, *pane.places[0])
    lab.until_playing("On the front")
    lab.qtbot.keyClick(pane.plot, Qt.Key.Key_Left)
    connections, laps = pane.places[1]
    lab.until_playing(f"On the front, with {connections:g} conn")
    lab.click(pane.save)
    lab.answer(tmp_path / "small.json")
    saved = load_champion(tmp_path / "small.json")
    assert (saved.network.enabled_connections, saved.validation.mean) == (connections, laps)


def test_pointing_at_a_generation_shows_its_front(lab, pane, tmp_path):
    lab.models.timeline.set_hover(0)
    lab.until(lambda: pane.remark.text().startswith("Generation 0"))
    pane.export(tmp_path / "front.csv")
    assert {row["generation"] for row in rows_of(tmp_path / "front.csv")} == {"0"}


def test_a_function_s_three_objectives_are_plotted_in_pairs(lab, tmp_path):
    (tmp_path / "aims.py").write_text(
        "import neatlab\n"
        "@neatlab.task(inputs=1, outputs=1)\n"
        "def aims(network):\n"
        "    x = float(network([1.0])[0])\n"
        "    return {'x': x, 'rest': 1 - x, '<b>twice': -2 * x}\n"
    )
    lab.window.commands.tasks.load([str(tmp_path / "aims.py")])
    lab.until(lambda: lab.model.draft.experiment.task.title == "aims")
    lab.run(small(lab.model.draft.experiment, {"population.size": 60}), 2)
    pane = lab.pane(FrontPane)
    assert lab.model.draft.experiment.algorithm_name == "neat"
    pane.across.setFocus()
    lab.qtbot.keyClick(pane.across, Qt.Key.Key_Down)
    lab.idle()
    across, up = pane.places.T
    assert (len(up) > 20, across.tolist()) == (True, (-2 * up).tolist())

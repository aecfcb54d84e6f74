import neat as neat_python
import onnxruntime
import pytest
from neat.export import export_network_json
from scripting import config_of, script_run

from neatlab.gui import wording
from neatlab.gui.panes.champion import ChampionPane
from neatlab.gui.workspaces.catalogue import COMPARE, EVOLVE, EXPLAIN, WATCH
from neatlab.storage.run_file import RunFile


@pytest.fixture
def population(lab, tmp_path):
    population = script_run(tmp_path)
    lab.window.commands.open(population.path)
    lab.until(lambda: lab.playback.problem == wording.ONLY_IN_SCRIPT)
    return population


def test_a_script_s_run_shows_training_scores(lab, population):
    for workspace in (EVOLVE, EXPLAIN, COMPARE, WATCH):
        lab.window.panes.enter(workspace)
        lab.idle(100)
    origin = lab.pane(ChampionPane)
    assert lab.toolbar.score.text() == wording.number(population.best_genome.fitness)
    assert origin.method.text().startswith("Training score")
    assert not origin.test.isVisible()

    lab.selection.show_generation(2)
    lab.until(lambda: lab.selection.caption == "Best of generation 2")
    best = RunFile(population.path).records()[2].statistics["best_fitness"]
    assert lab.selection.agent.training.mean == best


def test_a_script_s_champion_exports_as_onnx(lab, population, tmp_path):
    lab.window.commands.saving.save_champion()
    lab.answer(tmp_path / "winner.onnx")
    assert onnxruntime.InferenceSession(tmp_path / "winner.onnx").get_inputs()[0].shape[1] == 2


def test_a_script_s_run_cannot_be_continued(lab, population):
    assert not lab.toolbar.start.isEnabled()
    assert not lab.model.can_continue
    assert RunFile(population.path).meta()["stop_reason"] == "generations"


def test_an_exported_network_plays_the_task_that_is_chosen_for_it(lab, tmp_path):
    config = config_of(tmp_path, neat_python)
    genome = next(iter(neat_python.Population(config, seed=1).population.values()))
    network = neat_python.nn.FeedForwardNetwork.create(genome, config)
    export_network_json(network, str(tmp_path / "winner.json"))
    lab.window.commands.open(tmp_path / "winner.json")
    lab.answer("flappy")
    assert "has 2 inputs and 1 outputs, but Flappy has" in lab.answer()
    lab.window.commands.open(tmp_path / "winner.json")
    lab.answer("xor")
    lab.until(lambda: lab.playback.trace)
    controller = lab.playback.agent.network.controller()
    assert (lab.playback.agent.spec.title, controller.inputs) == ("XOR", 2)
    assert lab.playback.agent.network.nodes["bias"][0] == pytest.approx(genome.nodes[0].bias)

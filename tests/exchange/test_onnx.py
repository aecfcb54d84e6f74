import json
import runpy
import sys
from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest
from building import network_of, random_network

from neatlab.core.errors import FileError
from neatlab.exchange.exports import export
from neatlab.exchange.opening import example_champions
from neatlab.network.activations import ACTIVATIONS
from neatlab.storage.champion_file import load_champion

CHAMPIONS = {path.stem: load_champion(path) for path in example_champions()}


def check_against_forward_pass(agent, steps, tmp_path):
    """Compare the model with neatlab on `steps`, of the shape (steps, episodes, inputs)."""
    export(agent, tmp_path / "model.onnx")
    onnx.checker.check_model(tmp_path / "model.onnx", full_check=True)
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    memory = {
        each.name: np.zeros((steps.shape[1], each.shape[1])) for each in session.get_inputs()[1:]
    }
    controllers = [agent.network.controller() for _ in range(steps.shape[1])]
    for rows in steps:
        outputs, levels, *remembered = session.run(None, {"inputs": rows} | memory)
        memory = dict(zip(memory, remembered, strict=True))
        for place, controller in enumerate(controllers):
            if not agent.task.remembers:
                controller.reset()
            controller.step(rows[place])
            np.testing.assert_allclose(outputs[place], controller.outputs, rtol=1e-9, atol=1e-9)
            np.testing.assert_allclose(levels[place], controller.levels, atol=1e-9)
    return session


@pytest.mark.parametrize("task", ["flappy", "xor"])
def test_random_networks_give_the_same_outputs(task, tmp_path):
    rng, with_memory = np.random.default_rng(0), 0
    for _ in range(20):
        agent = replace(CHAMPIONS[task], network=random_network(rng))
        session = check_against_forward_pass(agent, rng.normal(size=(4, 3, 3)), tmp_path)
        with_memory += len(session.get_inputs()) == 2
    assert 5 < with_memory < 20


def test_every_activation_exports_exactly_at_any_size(tmp_path):
    nodes = [(1 + place, 0.0, name) for place, name in enumerate(ACTIVATIONS)]
    network = network_of(1, len(nodes), nodes, [(0, key, 1.0) for key, *_ in nodes])
    agent = replace(CHAMPIONS["flappy"], network=network)
    sizes = np.geomspace(1e-3, 1e7, 40)
    sums = np.concatenate([sizes, -sizes, [0]])
    check_against_forward_pass(agent, sums.reshape(1, -1, 1), tmp_path)
    export(agent, tmp_path / "policy.py")
    policy = runpy.run_path(str(tmp_path / "policy.py"))
    controller = network.controller()
    for total in sums.tolist():
        controller.step(np.array([total]))
        values = [policy["activate"](name, total) for name in ACTIVATIONS]
        assert values == controller.outputs.tolist()
        assert list(map(policy["level"], ACTIVATIONS, values)) == controller.levels.tolist()


@pytest.mark.parametrize("name", CHAMPIONS)
def test_each_example_champion_exports_with_its_names(name, tmp_path):
    agent = CHAMPIONS[name]
    steps = np.random.default_rng(0).normal(size=(3, 2, agent.network.inputs))
    described = check_against_forward_pass(agent, steps, tmp_path).get_modelmeta()
    assert json.loads(described.custom_metadata_map["outputs"]) == agent.spec.outputs


def test_without_the_extra_the_message_names_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(FileError, match=r"install\.py onnx"):
        export(CHAMPIONS["xor"], tmp_path / "model.onnx")

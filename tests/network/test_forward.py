from itertools import pairwise

import numpy as np
import plain_versions
import pytest
from building import network_of, random_network

from neatlab.network.document import NetworkDocument
from neatlab.network.pruning import pruned


def outputs_of(network, observations):
    controller = network.controller()
    return [
        (controller.step(observation), controller.outputs.tolist())[1]
        for observation in observations
    ]


@pytest.mark.parametrize("seed", range(40))
def test_every_node_has_the_value_that_the_plain_version_gives(seed):
    rng = np.random.default_rng(seed)
    network, expected = random_network(rng), {}
    network.check()
    controller = network.controller()
    for observation in rng.normal(size=(4, 3)):
        expected = plain_versions.forward(network, observation, expected)
        controller.step(observation)
        assert dict(zip(network.keys, controller.values.tolist(), strict=True)) == expected


def test_a_node_without_inputs_gives_the_activation_of_its_bias():
    nodes = [(1, 0.0, "identity"), (2, 0.5, "tanh"), (9, 2.0, "relu")]
    network = network_of(1, 2, nodes, [(9, 1, 3.0)])
    assert outputs_of(network, np.ones((1, 1))) == [[6.0, pytest.approx(np.tanh(0.5))]]


def test_a_recurrent_loop_accumulates_up_to_the_clamp():
    network = network_of(1, 1, [(1, 0.0, "identity")], [(0, 1, 1.0), (1, 1, 10.0, True, True)])
    outputs = outputs_of(network, np.ones((400, 1)))
    assert outputs[:3] == [[1.0], [11.0], [111.0]]
    assert outputs[-1] == [1e6]
    assert outputs_of(network, np.ones((1, 1))) == [[1.0]]


@pytest.fixture
def cases():
    rng = np.random.default_rng(0)
    return [(random_network(rng), rng.normal(size=(4, 3))) for _ in range(40)]


def test_pruning_keeps_the_outputs(cases):
    for network, observations in cases:
        assert outputs_of(pruned(network), observations) == outputs_of(network, observations)
    assert any(len(pruned(network).nodes) < len(network.nodes) for network, _ in cases)


def test_storing_keeps_the_outputs(cases):
    for network, observations in cases:
        stored = NetworkDocument.model_validate_json(NetworkDocument.of(network).model_dump_json())
        assert outputs_of(stored.network(), observations) == outputs_of(network, observations)


def test_rescaling_keeps_the_outputs(cases):
    for (network, observations), (other, _) in pairwise(cases):
        scaling = np.append(other.scaling[:-1], network.scaling[-1])  # the last input is squashed
        rescaled = outputs_of(network.rescaled(scaling), observations)
        np.testing.assert_allclose(rescaled, outputs_of(network, observations), atol=1e-9)

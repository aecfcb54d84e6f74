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


def test_a_loop_remembers_until_it_is_cleared_and_stays_finite():
    network = network_of(1, 1, [(1, 0.0, "identity")], [(0, 1, 1.0), (1, 1, 10.0, True, True)])
    outputs = outputs_of(network, np.ones((400, 1)))
    assert outputs[:3] == [[1.0], [11.0], [111.0]]
    assert outputs[-1] == [1e6]
    assert outputs_of(network, np.ones((1, 1))) == [[1.0]]


def test_an_observation_of_the_wrong_size_is_refused():
    with pytest.raises(ValueError, match="expected 3 inputs, but got 2"):
        random_network(np.random.default_rng(0)).controller().step(np.zeros(2))


def test_pruning_rescaling_and_storing_keep_the_behaviour():
    rng, removed = np.random.default_rng(0), 0
    for _ in range(40):
        network, observations = random_network(rng), rng.normal(size=(4, 3))
        expected = outputs_of(network, observations)
        assert outputs_of(pruned(network), observations) == expected
        removed += len(network.nodes) - len(pruned(network).nodes)
        text = NetworkDocument.of(network).model_dump_json()
        assert (
            outputs_of(NetworkDocument.model_validate_json(text).network(), observations)
            == expected
        )
        scaling = random_network(rng).scaling
        scaling[-1] = network.scaling[-1]  # which is squashed
        rescaled = network.rescaled(scaling)
        np.testing.assert_allclose(outputs_of(rescaled, observations), expected, atol=1e-9)
    assert removed > 0

"""A small network wires a large one."""

import math

import numpy as np
import pytest
from building import network_of

from neatlab import NeatlabError, Substrate
from neatlab.tasks.user.calling import NetworkFunction


def function_of(inputs, nodes, links):
    return NetworkFunction(network_of(inputs, len(nodes), nodes, links).controller())


def offset():
    """Return a network that answers with the target's place less the source's."""
    return function_of(3, [(3, 0, "identity")], [(2, 3, 1)])


def test_a_weight_grows_with_the_answer_beyond_a_dead_zone():
    (weights,) = Substrate(offset(), [[0], [-5, -0.6, -0.2, 0.1, 0.6, 1]]).weights
    assert weights[0].tolist() == pytest.approx([-3, -1.5, 0, 0, 1.5, 3])


@pytest.mark.parametrize(("input", "expected"), [*enumerate([0.3, 0.4, 0.9, 1, 0.6, 0.6])])
def test_the_inputs_are_the_source_the_target_and_their_difference(input, expected):
    network = function_of(6, [(6, 0, "identity")], [(input, 6, 1)])
    (weights,) = Substrate(network, [[(0.3, 0.4)], [(0.9, 1.0)]]).weights
    assert weights.item() == pytest.approx(3 * (expected - 0.2) / 0.8)


def test_a_sigmoid_output_gives_negative_weights_too():
    network = function_of(3, [(3, 0, "sigmoid")], [(2, 3, 100)])
    assert Substrate(network, [[0], [-1, 0, 1]]).weights[0].tolist() == [[-3, 0, 3]]


def test_each_pair_of_layers_can_have_its_own_output():
    network = function_of(3, [(3, 1, "identity"), (4, -0.6, "identity")], [])
    large = Substrate(network, [[-1, 1], [0], [0]])
    assert large([0.1, 0.2]).tolist() == pytest.approx([-1.5 * math.tanh(0.9)])


def test_a_large_layer_is_wired_and_called_as_a_matrix_product():
    sources, targets = np.linspace(-1, 1, 300), np.linspace(-1, 1, 170)
    answers = (targets - sources[:, None]).clip(-1, 1)
    weights = np.sign(answers) * (np.abs(answers) - 0.2).clip(0) * 3 / 0.8
    table = np.random.default_rng(0).normal(size=(4, 300))
    large = Substrate(offset(), [sources, targets])
    np.testing.assert_allclose(large(table), table @ weights, atol=1e-9)


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ([np.zeros(10**6)] * 2, "1,000,000,000,000 connections, which is past the limit of 10,000"),
        ([np.zeros(2500)] * 3, "12,500,000 connections"),
        ([[0]], "at least two layers"),
        (5, "at least two layers"),
        ([[0], []], "Layer 1 of the substrate must list finite"),
        ([[math.nan], [0]], "Layer 0"),
        ([[(0, 1), (0,)], [0]], "Layer 0"),
        ([[0], [(0, 1)]], "have 1, 2"),
        ([[(0, 1)], [(0, 1)]], "2-D substrate needs 6 inputs"),
    ],
)
def test_bad_layers_are_refused_before_the_network_is_asked(layers, message):
    network = offset()
    with pytest.raises(NeatlabError, match=message):
        Substrate(network, layers)
    assert network.calls == 0


def test_a_network_with_too_many_outputs_is_refused():
    network = function_of(3, [(3, 0, "tanh"), (4, 0, "tanh")], [])
    with pytest.raises(NeatlabError, match="This one has 2"):
        Substrate(network, [[0], [0]])


def test_values_for_another_first_layer_are_refused():
    with pytest.raises(NeatlabError, match=r"2 neurons, but .* shape \(3,\)"):
        Substrate(offset(), [[0, 1], [0]])([1, 2, 3])

import pickle
from dataclasses import replace

import numpy as np
import pytest
from building import network_of, random_network

from neatlab.network.activations import ACTIVATIONS
from neatlab.network.table import BLOCK
from neatlab.tasks.user.calling import NetworkFunction


@pytest.mark.parametrize("seed", range(24))
def test_a_table_gives_what_its_rows_give_one_after_another(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng)
    if seed % 3:
        forward = network.connections[~network.connections["recurrent"]]
        network = replace(network, connections=forward)
    whole, singly = NetworkFunction(network.controller()), NetworkFunction(network.controller())
    for count in (0, 1, BLOCK + 3):
        rows = rng.normal(size=(3, count)).T
        expected = np.reshape([singly(row) for row in rows], (count, 2))
        np.testing.assert_allclose(whole(rows), expected, atol=1e-11)
    assert whole.observed.tobytes() == singly.observed.tobytes()
    assert whole.activate([1, 2, 3]) == singly.activate([1, 2, 3])
    assert whole.calls == 4


def test_each_activation_is_right_to_rounding_at_any_size():
    nodes = [(1 + place, 0.0, name) for place, name in enumerate(ACTIVATIONS)]
    network = network_of(1, len(nodes), nodes, [(0, key, 1.0) for key, *_ in nodes])
    function = NetworkFunction(network.controller())
    sizes = np.geomspace(1e-9, 1e9, 999)
    rows = np.concatenate([sizes, -sizes, [0, np.inf, -np.inf, np.nan]]).reshape(-1, 1)
    np.testing.assert_allclose(function(rows), [function(row) for row in rows], rtol=0, atol=5e-16)


@pytest.fixture
def function():
    return NetworkFunction(random_network(np.random.default_rng(1), 4, 3).controller())


def test_any_other_shape_is_one_set_of_inputs(function):
    outputs = function(np.ones((2, 2)))
    function.reset()
    listed = function.activate([1, 1, 1, 1])
    assert (type(listed), listed) == (list, outputs.tolist())
    with pytest.raises(ValueError, match="expected 4 inputs, but got 15"):
        function(np.ones((5, 3)))


def test_outputs_are_a_plain_array_with_a_lists_index(function):
    outputs = function(np.ones(4))
    assert outputs.index(max(outputs)) == outputs.argmax()
    assert {type(outputs * 2), type(pickle.loads(pickle.dumps(outputs)))} == {np.ndarray}
    assert type(outputs.sum()) is np.float64

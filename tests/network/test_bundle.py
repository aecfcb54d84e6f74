from dataclasses import replace

import numpy as np
import pytest
from building import network_of, random_network
from playing import plans_of

from neatlab.network.bundle import find_largest, fits, forward_bundle, load_lane, new_bundle
from neatlab.network.lanes import LANES


def reweighted(network, rng):
    nodes, connections = network.nodes.copy(), network.connections.copy()
    nodes["bias"] = rng.normal(size=len(nodes))
    connections["weight"] = rng.normal(size=len(connections)) * 10.0 ** rng.integers(7)
    return replace(network, nodes=nodes, connections=connections)


@pytest.mark.parametrize("seed", range(30))
def test_each_lane_has_the_very_values_of_its_network_alone(seed):
    rng = np.random.default_rng(seed)
    first = random_network(rng, outputs=3)
    networks = [reweighted(first, rng) for _ in range(LANES)]
    compiled, choices = plans_of(networks), np.zeros((1, LANES))
    bundle, controllers = new_bundle(compiled, 0), [network.controller() for network in networks]
    for lane in range(LANES):
        assert fits(bundle, compiled, lane)
        load_lane(bundle, lane, compiled, lane)
    for step in range(6):
        bundle.observations[:] = rng.normal(size=(3, LANES))
        if step == 2:
            bundle.observations[0, :2] = np.nan, np.inf
        if step == 4:
            load_lane(bundle, 0, compiled, 5)
            controllers[0] = networks[5].controller()
        forward_bundle(bundle, np.arange(LANES))
        find_largest(bundle, 3, choices)
        for lane, controller in enumerate(controllers):
            controller.step(bundle.observations[:, lane].copy())
            np.testing.assert_array_equal(
                bundle.values[: len(controller.values), lane], controller.values
            )
            assert choices[0, lane] == controller.outputs.argmax()


def test_only_networks_that_are_wired_alike_fit():
    nodes, links = [(2, 0.0, "tanh"), (7, 0.0, "relu")], [(0, 2, 1.0), (1, 7, 1.0), (7, 2, 1.0)]
    variants = [
        (nodes, links),
        (nodes, [*links, (1, 2, 1.0, False, False)]),  # a disabled link is none
        (nodes, [(1, 2, 1.0), *links[1:]]),
        (nodes, [*links[:2], (7, 2, 1.0, True, True)]),
        (nodes, links[:2]),
        ([nodes[0], (7, 0.0, "sine")], links),
        (nodes[:1], links[:1]),
    ]
    compiled = plans_of([network_of(2, 1, *variant) for variant in variants])
    found = [fits(new_bundle(compiled, 0), compiled, index) for index in range(len(variants))]
    assert found == [True, True, False, False, False, False, False]

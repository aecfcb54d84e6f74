import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from building import RESTLESS, played

from neatlab.algorithms.species.neat import Neat
from neatlab.core.errors import SettingsError
from neatlab.engine.experiment import Experiment
from neatlab.engine.fitting import check_fit
from neatlab.network.activations import ABS, SIGMOID
from neatlab.network.compilation import unscaled
from neatlab.network.network import MAX_CONNECTIONS, Network

XOR = Experiment.of("xor", "neat")


def first_genomes(inputs, outputs, changes, rng):
    experiment = XOR.changed(changes)
    names = {"inputs": ["in"] * inputs, "outputs": ["out"] * outputs}
    check_fit(experiment, XOR.task.describe().model_copy(update=names))
    return Neat(experiment.settings, inputs, outputs).begin((), rng).population.graphs


@pytest.mark.parametrize("wiring", [0, 0.3, 1])
@pytest.mark.parametrize("bias", ["node", "input"])
def test_the_draws_are_biases_then_all_weights_then_all_chances(wiring, bias):
    rng, plain = np.random.default_rng(1), np.random.default_rng(1)
    changes = {"population.size": 9, "network.wiring": wiring, "network.bias": bias}
    graphs = first_genomes(5, 3, changes, rng)
    pairs = [(source, target) for source in range(-(bias == "input"), 5) for target in (5, 6, 7)]
    plain.standard_normal((9, 3))
    weights = plain.standard_normal((9, len(pairs)))
    wired = plain.random(weights.shape) < wiring
    expected = [(pair, *pairs[pair], weights[genome, pair]) for genome, pair in np.argwhere(wired)]
    assert graphs.connections[["innovation", "source", "target", "weight"]].tolist() == expected
    assert np.diff(graphs.connection_start).tolist() == wired.sum(axis=1).tolist()
    assert rng.random() == plain.random()


@pytest.mark.parametrize(("inputs", "outputs"), [(1000, 200), (1000, 19)])
def test_an_unwired_population_takes_no_memory_for_its_pairs(inputs, outputs):
    changes = {"population.size": 1000, "network.wiring": 0}
    first_genomes(2, 1, changes, np.random.default_rng(1))  # loads the kernels
    tracemalloc.start()
    graphs = first_genomes(inputs, outputs, changes, np.random.default_rng(1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(graphs.connections) == 0
    assert peak < 40e6


@pytest.mark.parametrize(("wiring", "expected"), [(0.001, 200), (0.1, MAX_CONNECTIONS)])
def test_a_wide_network_gets_its_share_of_connections_within_the_limit(wiring, expected):
    changes = {"population.size": 20, "network.wiring": wiring}
    graphs = first_genomes(1000, 200, changes, np.random.default_rng(1))
    counts = np.diff(graphs.connection_start)
    assert counts.mean() == pytest.approx(expected, rel=0.05)
    assert counts.max() <= MAX_CONNECTIONS
    links = graphs.connections[: counts[0]]
    assert (np.diff(links["innovation"]) > 0).all()
    assert (links["innovation"] == links["source"] * 200 + links["target"] - 1000).all()


def test_too_many_connections_are_refused_by_their_real_count():
    with pytest.raises(SettingsError, match=r"150 genomes of 40,000 connections.*network settings"):
        first_genomes(1000, 200, {"network.wiring": 0.2}, np.random.default_rng(1))


@pytest.mark.parametrize("breeding", ["classic", "adaptive"])
@pytest.mark.parametrize("direct", [True, False])
@pytest.mark.parametrize("bias", ["node", "input"])
def test_the_first_genomes_can_have_a_layer_of_hidden_nodes(breeding, direct, bias):
    changes = {"network.first_hidden": 3, "network.direct": direct, "network.bias": bias}
    changes |= {"population.breeding": breeding, "network.hidden_activation": "abs"}
    nodes, links = first_genomes(2, 1, changes, np.random.default_rng(1)).graph(0)
    assert nodes[["key", "activation"]].tolist() == [(2, SIGMOID), (3, ABS), (4, ABS), (5, ABS)]
    biases = [-1] if bias == "input" else []
    expected = {(source, hidden) for source in (*biases, 0, 1) for hidden in (3, 4, 5)}
    expected |= {(source, 2) for source in (*biases, *(0, 1) * direct, 3, 4, 5)}
    assert sorted(links[["source", "target"]].tolist()) == sorted(expected)
    assert len(set(links["weight"][links["target"] > 2])) == 3 * (2 + len(biases))

    experiment = replace(XOR.changed(changes | RESTLESS | {"population.size": 30}), seed=1)
    graphs = played(experiment, 8).state.search.population.graphs
    for member in range(graphs.size):
        Network(1, *graphs.graph(member), unscaled(2)).check()

"""Probes are the fixed networks and seeds with which a task is tested before a run."""

import hashlib
from typing import Any

import numpy as np

from neatlab.network.activations import SIGMOID
from neatlab.network.compilation import CompiledNetworks, compile_networks, unscaled
from neatlab.network.graphs import CONNECTION, NODE, Graphs
from neatlab.tasks.observed import SUMS, without_samples

COUNT = 4
SEEDS = (4, 8, 12)  # no run trains, validates or tests on these seeds
MOST_INPUTS_EACH = 16


def networks(inputs: int, outputs: int) -> CompiledNetworks:
    """Return fixed random networks with no hidden node. Their outputs of 0..1 suit any task."""
    rng = np.random.default_rng(0)
    fan_in = min(inputs, MOST_INPUTS_EACH)
    graphs = []
    for _ in range(COUNT):
        nodes = np.zeros(outputs, NODE)
        nodes["key"] = inputs + np.arange(outputs)
        nodes["activation"] = SIGMOID
        nodes["bias"] = rng.normal(0, 0.3, outputs)
        connections = np.zeros(outputs * fan_in, CONNECTION)
        connections["source"] = np.ravel([rng.choice(inputs, fan_in, False) for _ in nodes])
        connections["target"] = nodes["key"].repeat(fan_in)
        connections["weight"] = rng.normal(0, 0.5, len(connections))
        connections["enabled"] = True
        graphs.append((nodes, connections))
    return compile_networks(Graphs.of(graphs), unscaled(inputs))


def digest(*arrays: Any) -> str:
    """Return a short hash of test episodes. Observation samples are left out, as in stored runs."""
    parts = [
        without_samples(each) if each.dtype == SUMS else each for each in map(np.asarray, arrays)
    ]
    data = b"|".join(part.tobytes() for part in parts)
    return hashlib.sha256(data).hexdigest()[:16]

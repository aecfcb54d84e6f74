"""Changes to a copy of a network: one part at a time, or all that makes no difference."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from neatlab.evaluation.scores import Estimate
from neatlab.network.network import Network
from neatlab.network.pruning import pruned


def with_connections(network: Network, which: np.ndarray | int, **fields: object) -> Network:
    connections = network.connections.copy()
    for field, value in fields.items():
        connections[field][which] = value
    return replace(network, connections=connections)


def carriers(network: Network, key: int) -> np.ndarray:
    """The connections that switch a node off: those that leave it, and an output's inputs."""
    links, is_output = network.connections, 0 <= key - network.inputs < network.outputs
    return np.flatnonzero((links["source"] == key) | ((links["target"] == key) & is_output))


def simplified(
    network: Network, scores: Callable[[Network], np.ndarray], report: Callable[[float], None]
) -> Network:
    """Drop connections, the weakest first, while the mean score stays within one standard error
    of the original's. `scores` must play the same seeds every time."""
    network = pruned(network)
    original = Estimate.of(scores(network))
    floor = original.mean - np.nan_to_num(original.error)
    weakest_first = np.abs(network.connections["weight"]).argsort(kind="stable")
    for done, index in enumerate(weakest_first.tolist()):
        report(done / len(weakest_first))
        candidate = with_connections(network, index, enabled=False)
        if scores(candidate).mean() >= floor:
            network = candidate
    return pruned(network)

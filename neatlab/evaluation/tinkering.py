"""Changes to a copy of a network: one part at a time, or all that makes no difference."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from neatlab.evaluation.scores import Estimate
from neatlab.network.network import Network
from neatlab.network.pruning import pruned

Scorer = Callable[[Network], np.ndarray]  # plays the same seeds every time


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
    network: Network, choosing: Scorer, checking: Scorer, report: Callable[[float], None]
) -> Network:
    """Drop connections, the weakest first, while the mean score stays within one standard error
    of the original's.

    So many choices can fit the luck of the `choosing` seeds. The last of them are therefore
    taken back until the result holds on the `checking` seeds too.
    """
    network = pruned(network)
    floor, dropped = _floor(choosing(network)), list[int]()

    def without(indices: list[int]) -> Network:
        return with_connections(network, np.array(indices, int), enabled=False)

    weakest_first = np.abs(network.connections["weight"]).argsort(kind="stable")
    for done, index in enumerate(weakest_first.tolist()):
        report(done / len(weakest_first))
        if choosing(without([*dropped, index])).mean() >= floor:
            dropped.append(index)
    floor = _floor(checking(network))
    while dropped and not checking(without(dropped)).mean() >= floor:
        report(1)
        dropped = dropped[: len(dropped) * 9 // 10]
    return pruned(without(dropped))


def _floor(scores: np.ndarray) -> float:
    estimate = Estimate.of(scores)
    return estimate.mean - np.nan_to_num(estimate.error)

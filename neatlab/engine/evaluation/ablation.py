"""Ablation removes parts from a copy of a network, and measures how its score changes."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from neatlab.engine.evaluation.scores import Estimate
from neatlab.network.network import Network
from neatlab.network.pruning import pruned

Scorer = Callable[[Network], np.ndarray]  # plays the same seeds every time
TOLERATED_LOSS = 0.05  # as a share of the score's size
FEWEST_EPISODES, MOST_EPISODES = 100, 2000  # of a comparison


class Verdict(Enum):
    HOLDS = auto()
    WORSE = auto()
    UNSURE = auto()


class Comparison(NamedTuple):
    """The scores of a network and of a changed copy, on the same seeds."""

    before: np.ndarray
    after: np.ndarray

    @property
    def change(self) -> Estimate:
        with np.errstate(invalid="ignore"):
            return Estimate.of(self.after - self.before)

    @property
    def verdict(self) -> Verdict:
        """Say whether the changed copy keeps the original's score, at two standard errors.

        The score holds if no loss is seen and one above TOLERATED_LOSS is ruled out.
        """
        change = self.change
        doubt = 2 * np.nan_to_num(change.error)
        if change.mean + doubt < 0:
            return Verdict.WORSE
        if change.mean - doubt >= -TOLERATED_LOSS * abs(self.before.mean()):
            return Verdict.HOLDS
        return Verdict.UNSURE


def episodes_needed(scores: np.ndarray) -> int:
    """Return how many episodes a comparison needs to see TOLERATED_LOSS at five standard errors.

    `scores` is a sample of the original network's scores.
    """
    with np.errstate(all="ignore"):
        count = 2 * (5 * scores.std() / (TOLERATED_LOSS * scores.mean())) ** 2
    return int(np.nan_to_num(count).clip(FEWEST_EPISODES, MOST_EPISODES).round(-2))


def with_connections(network: Network, which: np.ndarray | int, **fields: object) -> Network:
    connections = network.connections.copy()
    for field, value in fields.items():
        connections[field][which] = value
    return replace(network, connections=connections)


def carriers(network: Network, key: int) -> np.ndarray:
    """Return the indices of the connections to disable in order to remove a node.

    These are its outgoing connections and, for an output node, its incoming ones too.
    """
    links = network.connections
    is_output = 0 <= key - network.inputs < network.outputs
    return np.flatnonzero((links["source"] == key) | ((links["target"] == key) & is_output))


def simplify(
    network: Network, choosing: Scorer, confirming: Scorer, report: Callable[[float], None]
) -> Network:
    """Drop the weakest connections while the score stays within a standard error of the original.

    So many choices overfit the `choosing` seeds. The later ones are therefore taken back, by
    bisection, until the `confirming` seeds show no loss. The result is fitted to both sets, and
    only a `Comparison` on other seeds can say how good it is.
    """
    network = pruned(network)

    def without(indices: list[int]) -> Network:
        return with_connections(network, np.array(indices, int), enabled=False)

    estimate = Estimate.of(choosing(network))
    floor = estimate.mean - np.nan_to_num(estimate.error)
    dropped: list[int] = []
    weakest_first = np.abs(network.connections["weight"]).argsort(kind="stable")
    for done, index in enumerate(weakest_first.tolist()):
        report(0.7 * done / len(weakest_first))
        if choosing(without([*dropped, index])).mean() >= floor:
            dropped.append(index)

    before = confirming(network)
    safe = 0
    harmful = len(dropped) + 1
    count = len(dropped)
    while count > safe:
        report(1 - 0.3 * (harmful - safe) / (len(dropped) + 1))
        if _shows_no_loss(Comparison(before, confirming(without(dropped[:count])))):
            safe = count
        else:
            harmful = count
        count = (safe + harmful) // 2
    return pruned(without(dropped[:safe]))


def _shows_no_loss(comparison: Comparison) -> bool:
    """Return whether the copy scores as well, by a strict test that is likely to pass again."""
    change = comparison.change
    is_level = change.mean >= -np.nan_to_num(change.error)
    return bool(is_level) and comparison.verdict is Verdict.HOLDS

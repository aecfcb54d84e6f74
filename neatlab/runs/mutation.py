"""A mutation is found by comparing a child with the genes that it inherited."""

from typing import NamedTuple, Self

import numpy as np

from neatlab.algorithms.birth import Birth
from neatlab.runs.ancestry import Genes


class Mutation(NamedTuple):
    """The genes that mutation added to a child, removed from it or altered.

    `changed` genes have a new weight or bias. `switched` ones have a new activation or enabled
    flag.
    """

    new: Genes = Genes()
    lost: Genes = Genes()
    changed: Genes = Genes()
    switched: Genes = Genes()
    new_alone: tuple[int, ...] = ()  # the new connections that did not come with a new node

    @classmethod
    def of(cls, birth: Birth) -> Self:
        before, after = birth.inherited, birth.child
        if before is None:
            return cls()
        nodes = _differences(before.nodes, after.nodes, "key", "bias", "activation")
        links = _differences(
            before.connections, after.connections, "innovation", "weight", "enabled"
        )
        new, lost, changed, switched = map(Genes, nodes, links)
        ends = after.connections[["innovation", "source", "target"]]
        added = ends[np.isin(ends["innovation"], new.connections)].tolist()
        alone = tuple(number for number, *pair in added if not set(pair) & set(new.nodes))
        return cls(new, lost, changed, switched, alone)

    @property
    def is_empty(self) -> bool:
        return self == Mutation()


def _differences(
    before: np.ndarray, after: np.ndarray, identity: str, number: str, switch: str
) -> list[tuple[int, ...]]:
    """Return the ids of the genes that are new, lost, changed in `number`, and in `switch`."""
    both, old, new = np.intersect1d(before[identity], after[identity], return_indices=True)
    found = (
        np.setdiff1d(after[identity], both),
        np.setdiff1d(before[identity], both),
        both[before[number][old] != after[number][new]],
        both[before[switch][old] != after[switch][new]],
    )
    return [tuple(genes.tolist()) for genes in found]

"""What mutation did in a birth: the difference between the child and what it inherited."""

from typing import NamedTuple, Self

import numpy as np

from neatlab.algorithms.birth import Birth
from neatlab.runs.ancestry import Genes


class Mutation(NamedTuple):
    """`changed` have another weight or bias. `switched` are nodes with another activation, and
    connections that were enabled or disabled."""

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
    """The genes that are new, that are lost, whose number differs, and whose switch does."""
    both, old, new = np.intersect1d(before[identity], after[identity], return_indices=True)
    found = (
        np.setdiff1d(after[identity], both),
        np.setdiff1d(before[identity], both),
        both[before[number][old] != after[number][new]],
        both[before[switch][old] != after[switch][new]],
    )
    return [tuple(genes.tolist()) for genes in found]

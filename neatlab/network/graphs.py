"""Genomes and networks of every algorithm hold their nodes and connections in these flat arrays.

Inputs have the keys 0..I-1 and no node of their own, outputs the next O keys, and hidden nodes
those above. A graph's nodes are sorted by key, and its connections by innovation number.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neatlab.core.compiled import kernel, lean_kernel

BIAS_INPUT = -1  # the source key of an input that is always 1

NODE = np.dtype([("key", "<i4"), ("born", "<i4"), ("bias", "<f8"), ("activation", "u1")])
CONNECTION = np.dtype(
    [
        ("innovation", "<i4"),
        ("source", "<i4"),
        ("target", "<i4"),
        ("born", "<i4"),
        ("weight", "<f8"),
        ("enabled", "?"),
        ("recurrent", "?"),  # reads what its source held one step earlier
    ]
)


class Graphs(NamedTuple):
    """This holds many graphs in flat arrays. Graph i has nodes[node_start[i]:node_start[i + 1]]."""

    nodes: np.ndarray
    node_start: np.ndarray
    connections: np.ndarray
    connection_start: np.ndarray

    @classmethod
    def of(cls, graphs: Sequence[tuple[np.ndarray, np.ndarray]]) -> "Graphs":
        nodes, connections = zip(*graphs, strict=True)
        return cls(
            concatenated(nodes),
            starts([len(part) for part in nodes]),
            concatenated(connections),
            starts([len(part) for part in connections]),
        )

    @classmethod
    def joined(cls, parts: Sequence["Graphs"]) -> "Graphs":
        return cls(
            concatenated([part.nodes for part in parts]),
            starts(np.concatenate([np.diff(part.node_start) for part in parts])),
            concatenated([part.connections for part in parts]),
            starts(np.concatenate([np.diff(part.connection_start) for part in parts])),
        )

    @property
    def size(self) -> int:
        return len(self.node_start) - 1

    def graph(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        return (
            self.nodes[self.node_start[index] : self.node_start[index + 1]],
            self.connections[self.connection_start[index] : self.connection_start[index + 1]],
        )

    def take(self, indices: np.ndarray) -> "Graphs":
        return Graphs(
            *take_spans(self.nodes, self.node_start, indices),
            *take_spans(self.connections, self.connection_start, indices),
        )


def concatenated(tables: Sequence[np.ndarray]) -> np.ndarray:
    """Join arrays of one structured type. NumPy would copy field by field, 30 times as slowly."""
    (dtype,) = {table.dtype for table in tables}
    return np.frombuffer(bytearray().join([table.tobytes() for table in tables]), dtype)


def starts(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    """Return the offset of each of some consecutive spans, and then the end of the last."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=offsets[1:])
    return offsets


def take_spans(
    items: np.ndarray, start: np.ndarray, indices: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the chosen spans of a flat array, joined, and their offsets in the new array."""
    lengths = start[indices + 1] - start[indices]
    new_start = starts(lengths)
    shifts = np.repeat(start[indices] - new_start[:-1], lengths)
    return items.take(np.arange(new_start[-1]) + shifts), new_start


@kernel
def span(items: np.ndarray, start: np.ndarray, index: int) -> np.ndarray:
    return items[start[index] : start[index + 1]]


@lean_kernel
def node_index(nodes: np.ndarray, key: int) -> int:
    """Return the index of the node with this key, or -1 for an input or an unknown key."""
    low = 0
    high = len(nodes)
    while low < high:
        middle = (low + high) // 2
        if nodes[middle].key < key:
            low = middle + 1
        else:
            high = middle
    return low if low < len(nodes) and nodes[low].key == key else -1


@kernel
def enabled_counts(graphs: Graphs) -> np.ndarray:
    counts = np.zeros(len(graphs.connection_start) - 1, np.int64)
    for index in range(len(counts)):
        for connection in span(graphs.connections, graphs.connection_start, index):
            counts[index] += connection.enabled
    return counts

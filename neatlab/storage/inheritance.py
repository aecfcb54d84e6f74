"""A genome's genes are packed without what it has inherited from its line of first parents.

With no line, they are its NODES and then its CONNECTIONS rows. With one, they are the number of
connections, the same rows without bias and weight, a bit for each of those numbers that says
whether it differs from the parent's, and the ones that do. zlib's preset dictionary is then the
line's biases and weights, followed by the parent's rows without theirs.
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from neatlab.storage.layouts import CONNECTION_PLACES, CONNECTIONS, NODE_PLACES, NODES, deflated

_COUNT_BYTES = 4
_BITS = np.dtype("<u8")  # numbers are compared by these, so that -0.0 and NaN stay as they are


class SplitGenes(NamedTuple):
    """A genome's genes, split into their structure and their biases and weights."""

    structure: bytes
    keys: np.ndarray  # one for each gene
    numbers: np.ndarray  # each gene's bias or weight

    @classmethod
    def of(cls, nodes: np.ndarray, connections: np.ndarray) -> Self:
        numbers = np.concatenate([nodes["bias"], connections["weight"]], dtype="<f8").view(_BITS)
        structure = NODE_PLACES.pack(nodes) + CONNECTION_PLACES.pack(connections)
        return cls(structure, _keys(nodes, connections), numbers)

    def numbers_at(self, keys: np.ndarray) -> np.ndarray:
        """Return each of these genes' bias or weight, or a neighbour's where a gene is absent."""
        order = self.keys.argsort(kind="stable")
        return self.numbers[order.take(self.keys.searchsorted(keys, sorter=order), mode="clip")]


def pack_genes(
    nodes: np.ndarray, connections: np.ndarray, line: Sequence[SplitGenes]
) -> tuple[bytes, SplitGenes]:
    """Compress genes against ancestors', eldest first. Return the bytes and the split genes."""
    own = SplitGenes.of(nodes, connections)
    if not line:
        return deflated(NODES.pack(nodes) + CONNECTIONS.pack(connections)), own
    is_new = own.numbers != line[-1].numbers_at(own.keys)
    count = len(connections).to_bytes(_COUNT_BYTES, "little")
    parts = count, own.structure, np.packbits(is_new).tobytes(), own.numbers[is_new].tobytes()
    return deflated(b"".join(parts), _dictionary(line)), own


def unpack_genes(
    packed: bytes, node_count: int, line: Sequence[SplitGenes]
) -> tuple[np.ndarray, np.ndarray]:
    if not line:
        split = node_count * NODES.stored.itemsize
        genes = zlib.decompress(packed)
        return NODES.unpack(genes[:split]), CONNECTIONS.unpack(genes[split:])
    data = zlib.decompressobj(zdict=_dictionary(line)).decompress(packed)
    count = int.from_bytes(data[:_COUNT_BYTES], "little")
    data = data[_COUNT_BYTES:]
    split = node_count * NODE_PLACES.stored.itemsize
    bits_start = split + count * CONNECTION_PLACES.stored.itemsize
    nodes = NODE_PLACES.unpack(data[:split])
    connections = CONNECTION_PLACES.unpack(data[split:bits_start])
    numbers = line[-1].numbers_at(_keys(nodes, connections))
    bits = np.frombuffer(data, np.uint8, -(-len(numbers) // 8), bits_start)
    is_new = np.unpackbits(bits, count=len(numbers)).view(bool)
    numbers[is_new] = np.frombuffer(data[bits_start + len(bits) :], _BITS)
    nodes["bias"], connections["weight"] = np.split(numbers.view("<f8"), [node_count])
    return nodes, connections


def _keys(nodes: np.ndarray, connections: np.ndarray) -> np.ndarray:
    return np.concatenate([-1 - nodes["key"], connections["innovation"]])


def _dictionary(line: Sequence[SplitGenes]) -> bytes:
    return b"".join([*(each.numbers.tobytes() for each in line), line[-1].structure])

"""Scripts use these functions on lists of (source, target) pairs, mostly to draw networks."""

from collections import defaultdict
from collections.abc import Collection, Iterable

Pair = tuple[int, int]


def creates_cycle(connections: Iterable[Pair], test: Pair) -> bool:
    """Return whether one more connection would close a cycle."""
    source, target = test
    return target in _upstream([source], connections)


def required_for_output(
    inputs: Collection[int], outputs: Collection[int], connections: Iterable[Pair]
) -> set[int]:
    """Return the outputs and the hidden nodes that lead to them."""
    return _upstream(outputs, connections).difference(inputs)


def feed_forward_layers(
    inputs: Collection[int], outputs: Collection[int], connections: Collection[Pair]
) -> tuple[list[set[int]], set[int]]:
    """Return the layers of nodes in order of evaluation, and the set of nodes that outputs need.

    Nodes with no incoming connection form the first layer. Nodes behind a cycle are in no layer.
    """
    required = required_for_output(inputs, outputs, connections)
    sources = _sources(connections)
    unfed = {node for node in required if not sources[node]}
    layers = [unfed] if unfed else []
    waiting = required - unfed
    while layer := {node for node in waiting if waiting.isdisjoint(sources[node])}:
        layers.append(layer)
        waiting -= layer
    return layers, required


def _sources(connections: Iterable[Pair]) -> defaultdict[int, list[int]]:
    sources = defaultdict(list)
    for source, target in connections:
        sources[target].append(source)
    return sources


def _upstream(nodes: Iterable[int], connections: Iterable[Pair]) -> set[int]:
    """Return the given nodes and every node that has a path to one of them."""
    sources = _sources(connections)
    found: set[int] = set()
    newest = set(nodes)
    while newest:
        found |= newest
        newest = {source for node in newest for source in sources[node]} - found
    return found

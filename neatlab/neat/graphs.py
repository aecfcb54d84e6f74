"""Questions about a list of (source, target) pairs, which scripts ask in order to draw networks."""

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
    """Return the required nodes in layers that read only earlier ones, and then all as one set.

    The nodes that nothing feeds are a layer of their own. Those behind a cycle are in no layer.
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
    """Return these nodes and all that lead to them."""
    sources = _sources(connections)
    found: set[int] = set()
    newest = set(nodes)
    while newest:
        found |= newest
        newest = {source for node in newest for source in sources[node]} - found
    return found

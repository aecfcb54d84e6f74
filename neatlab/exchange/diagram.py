"""This module lays a network's nodes out in layers, for the window and for SVG files."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from neatlab.network.graphs import BIAS_INPUT
from neatlab.network.network import Network
from neatlab.tasks.task import Spec

Point = tuple[float, float]
GROUP_GAP = 0.45  # between two groups of inputs, in rows
ALWAYS_SHOWN = 8  # the strongest connections; a small network is readable whole, and needs them all


class Place(NamedTuple):
    """A place is a node's position in the unit square. Inputs have x = 0, and outputs x = 1."""

    x: float
    y: float
    label: str = ""


class Diagram(NamedTuple):
    places: dict[int, Place]
    groups: list[Place]  # the headings of groups of inputs
    rows: float  # how many rows the tallest column takes
    is_drawn: np.ndarray  # for each connection; those of inherited traits are left out with them


def diagram_of(network: Network, spec: Spec) -> Diagram:
    import networkx as nx  # slow to import, and not needed until there is a network

    names = dict(enumerate(spec.inputs))
    if (network.connections["source"] == BIAS_INPUT).any():
        names[BIAS_INPUT] = "bias"
    places, groups, rows = _inputs(names)
    actions = spec.outputs[: len(spec.outputs) - spec.traits]
    for index, name in enumerate(actions):
        places[network.inputs + index] = Place(1, (index + 0.5) / len(actions), name)
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(network.nodes["key"].tolist())
    forward = network.connections[~network.connections["recurrent"]]
    graph.add_edges_from(forward[["source", "target"]].tolist())
    hidden = graph.subgraph(network.nodes["key"][network.outputs :].tolist())
    layers = list(nx.topological_generations(hidden))
    for depth, layer in enumerate(layers, start=1):
        heights = _spread([_mean_height(nx.all_neighbors(graph, key), places) for key in layer])
        for key, height in zip(layer, heights, strict=True):
            places[key] = Place(depth / (len(layers) + 1), height)
    links, keys = network.connections, list(places)
    is_drawn = np.isin(links["source"], keys) & np.isin(links["target"], keys)
    return Diagram(places, groups, max(rows, len(actions), *map(len, layers)), is_drawn)


def curve(start: Point, end: Point, is_recurrent: bool) -> tuple[Point, Point]:
    """Return the two control points of a connection's Bézier curve, in pixels."""
    (x0, y0), (x1, y1) = start, end
    if start == end:
        return (x0 + 26, y0 - 32), (x0 - 26, y0 - 32)
    if is_recurrent or x1 <= x0:
        return (x0 - 10, y0 - 36), (x1 - 44, y1 - 24)
    return (x0 + (x1 - x0) * 0.45, y0), (x1 - (x1 - x0) * 0.45, y1)


def points_on(corners: Sequence[Point], shares: np.ndarray) -> np.ndarray:
    """Return the points at these shares of the way along a cubic Bézier curve."""
    done, rest = shares[:, None], 1 - shares[:, None]
    return np.hstack([rest**3, 3 * rest**2 * done, 3 * rest * done**2, done**3]) @ np.array(corners)


def strengths(network: Network) -> np.ndarray:
    """Return each weight's magnitude from 0 to 1, capped so that outliers do not hide the rest."""
    sizes = np.abs(network.connections["weight"])
    live = sizes[network.connections["enabled"] & (sizes > 0)]
    return np.minimum(sizes / np.quantile(live, 0.97), 1) if len(live) else np.zeros(len(sizes))


def strong_connections(network: Network, weakest: float) -> np.ndarray:
    """Return which enabled connections to draw, if those below a strength of `weakest` are hidden.

    Each node keeps its strongest way in, and a hidden one its strongest way out, or it would float.
    """
    links, sizes = network.connections, strengths(network)
    is_shown = sizes >= weakest
    enabled = np.flatnonzero(links["enabled"])
    ranked = enabled[(-sizes[enabled]).argsort(kind="stable")]
    is_shown[ranked[:ALWAYS_SHOWN]] = True
    from_hidden = ranked[links["source"][ranked] >= network.inputs + network.outputs]
    for end, among in ("target", ranked), ("source", from_hidden):
        is_shown[among[np.unique(links[end][among], return_index=True)[1]]] = True
    return is_shown & links["enabled"]


def _inputs(names: dict[int, str]) -> tuple[dict[int, Place], list[Place], float]:
    places: dict[int, Place] = {}
    groups = []
    row = 0.0
    for heading, members in groupby(names, key=lambda key: names[key].rpartition(": ")[0]):
        first = row = row + GROUP_GAP if places else row
        for key in members:
            places[key] = Place(0, row + 0.5, names[key].rpartition(": ")[2])
            row += 1
        if heading:
            groups.append(Place(0, (first + row) / 2, heading))
    scaled = {key: place._replace(y=place.y / row) for key, place in places.items()}
    return scaled, [group._replace(y=group.y / row) for group in groups], row


def _mean_height(neighbours: Iterable[int], places: dict[int, Place]) -> float:
    """Return the mean height of those of a node's neighbours that already have a position."""
    heights = [places[other].y for other in neighbours if other in places]
    return sum(heights) / len(heights) if heights else 0.5


def _spread(wanted: list[float]) -> list[float]:
    """Space a layer's nodes out near the wanted heights, in order, or evenly if it is full."""
    ranks = np.argsort(np.argsort(np.round(wanted, 6), kind="stable"))
    evenness = min(len(wanted) / 8 + 0.25, 1)
    return ((ranks + 0.5) / len(wanted) * evenness + np.array(wanted) * (1 - evenness)).tolist()

"""This module defines the immutable network, which all algorithms and files share."""

from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

import numpy as np

from neatlab.network.activations import ACTIVATIONS
from neatlab.network.compilation import CompiledNetworks, compile_networks
from neatlab.network.forward import Controller
from neatlab.network.graphs import BIAS_INPUT, Graphs

MAX_INPUTS = 1_000
MAX_OUTPUTS = 256
MAX_NODES = 1_500
MAX_CONNECTIONS = 20_000


@dataclass(frozen=True, eq=False)
class Network:
    """A network has NODE and CONNECTION records (see `graphs`), and a SCALING for each input."""

    outputs: int
    nodes: np.ndarray
    connections: np.ndarray
    scaling: np.ndarray

    @property
    def inputs(self) -> int:
        return len(self.scaling)

    @property
    def hidden_nodes(self) -> int:
        return len(self.nodes) - self.outputs

    @property
    def enabled_connections(self) -> int:
        return int(self.connections["enabled"].sum())

    @property
    def keys(self) -> list[int]:
        """Return the keys of the inputs, the bias and the nodes, in a controller's order."""
        return [*range(self.inputs), BIAS_INPUT, *self.nodes["key"].tolist()]

    @cached_property
    def compiled(self) -> CompiledNetworks:
        return compile_networks(Graphs.of([(self.nodes, self.connections)]), self.scaling.copy())

    def controller(self) -> Controller:
        return Controller(self.compiled, 0, self.outputs)

    def order(self) -> list[int]:
        """Return the node keys in topological order. Disabled connections count, recurrent not."""
        feeders: dict[int, list[int]] = {key: [] for key in self.nodes["key"].tolist()}
        ends = self.connections[["source", "target", "recurrent"]].tolist()
        for source, target, recurrent in ends:
            if source in feeders and not recurrent:
                feeders[target].append(source)
        return list(TopologicalSorter(feeders).static_order())

    def rescaled(self, scaling: np.ndarray) -> "Network":
        """Return a network that computes the same function under another input scaling.

        The two differ by rounding. If a scaling squashes an input, they agree only near its median.
        """
        nodes, connections = self.nodes.copy(), self.connections.copy()
        from_input = (connections["source"] >= 0) & (connections["source"] < self.inputs)
        fed = connections[from_input]
        old, new = self.scaling[fed["source"]], scaling[fed["source"]]
        shifts = fed["enabled"] * fed["weight"] * (new["offset"] - old["offset"]) / old["spread"]
        np.add.at(nodes["bias"], np.searchsorted(nodes["key"], fed["target"]), shifts)
        connections["weight"][from_input] *= new["spread"] / old["spread"]
        return replace(self, nodes=nodes, connections=connections, scaling=scaling)

    def check(self) -> None:
        """Raise ValueError, with the reason, unless the kernels can run this network."""
        keys = self.nodes["key"]
        links = self.connections
        outputs = list(range(self.inputs, self.inputs + self.outputs))
        if keys[: self.outputs].tolist() != outputs or (np.diff(keys) <= 0).any():
            raise ValueError(
                f"its nodes must be the outputs {outputs[0]} to {outputs[-1]} and then the "
                "hidden nodes, each key once"
            )
        if (self.nodes["activation"] >= len(ACTIVATIONS)).any():
            raise ValueError("a node has an unknown activation")
        offsets, spreads = self.scaling["offset"], self.scaling["spread"]
        numbers = np.concatenate([self.nodes["bias"], links["weight"], offsets, spreads])
        if not np.isfinite(numbers).all() or (spreads <= 0).any():
            raise ValueError("its numbers must be finite, and each input's spread above zero")
        if not (np.isin(links["source"], self.keys) & np.isin(links["target"], keys)).all():
            raise ValueError("a connection enters an input, or names a node that does not exist")
        if (links["recurrent"] & (links["source"] < self.inputs)).any():
            raise ValueError("a recurrent connection starts at an input")
        if len(set(links[["source", "target", "recurrent"]].tolist())) < len(links):
            raise ValueError("a connection is listed twice")
        try:
            self.order()
        except CycleError as error:
            cycle = " → ".join(map(str, error.args[1]))
            raise ValueError(f"connections that are not recurrent form the cycle {cycle}") from None

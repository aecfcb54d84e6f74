"""An encoding turns a row of integer codes into a layered network, and back.

Each code is one weight or bias. A code k of n bits stands for k / (2ⁿ - 1) of the weights' range.
The float encoding uses as many bits as a double holds, and its operators treat each code as one
number.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

import numpy as np

from neatlab.algorithms.ga.settings import GaNetworkSettings
from neatlab.network.activations import ACTIVATIONS
from neatlab.network.graphs import CONNECTION, NODE, Graphs, starts
from neatlab.network.network import Network

FLOAT_BITS = 52


def to_gray(numbers: np.ndarray) -> np.ndarray:
    return numbers ^ (numbers >> 1)


def from_gray(codes: np.ndarray) -> np.ndarray:
    for shift in (1, 2, 4, 8, 16):
        codes = codes ^ (codes >> shift)
    return codes


@dataclass(frozen=True)
class Encoding:
    """A layered network as a row of codes: each node's incoming weights, and then any biases."""

    settings: GaNetworkSettings
    inputs: int
    outputs: int

    @property
    def bits(self) -> int:
        return FLOAT_BITS if self.settings.encoding == "float" else self.settings.bits

    @property
    def widths(self) -> tuple[int, ...]:
        return self.inputs, *self.settings.layers, self.outputs

    @property
    def connection_count(self) -> int:
        return sum(before * after for before, after in pairwise(self.widths))

    @property
    def length(self) -> int:
        return self.connection_count + self.settings.biases * sum(self.widths[1:])

    @cached_property
    def template(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the nodes and connections that all genomes share, with zero weights and biases."""
        first_hidden = self.inputs + self.outputs
        bounds = first_hidden + starts(self.settings.layers)
        hidden = [range(*span) for span in pairwise(bounds)]
        layers = [range(self.inputs), *hidden, range(self.inputs, first_hidden)]
        ends = [end for before, after in pairwise(layers) for end in product(after, before)]
        connections = np.zeros(len(ends), CONNECTION)
        connections["innovation"] = np.arange(len(ends))
        connections["enabled"] = True
        connections["target"], connections["source"] = np.transpose(ends)
        nodes = np.zeros(sum(self.widths[1:]), NODE)
        nodes["key"] = self.inputs + np.arange(len(nodes))
        nodes["activation"] = ACTIVATIONS.index(self.settings.hidden_activation)
        nodes["activation"][: self.outputs] = ACTIVATIONS.index(self.settings.output_activation)
        return nodes, connections

    def fractions(self, codes: np.ndarray) -> np.ndarray:
        """Return where each integer-coded weight lies in the weights' range, from 0 to 1."""
        whole = from_gray(codes) if self.settings.encoding == "gray" else codes
        return whole / (2**self.bits - 1)

    def graphs(self, codes: np.ndarray) -> Graphs:
        low, high = self.settings.lowest, self.settings.highest
        size = len(codes)
        numbers = low + self.fractions(codes) * (high - low)
        nodes, connections = (part.take(np.tile(range(len(part)), size)) for part in self.template)
        connections["weight"] = numbers[:, : self.connection_count].ravel()
        if self.settings.biases:
            nodes["bias"] = numbers[:, self.connection_count :].ravel()
        steps = np.arange(size + 1)
        return Graphs(
            nodes, steps * (len(nodes) // size), connections, steps * self.connection_count
        )

    def codes(self, nodes: np.ndarray, connections: np.ndarray) -> np.ndarray:
        """Return a network's weights and biases as the nearest codes. Its topology must match."""
        low, high = self.settings.lowest, self.settings.highest
        numbers = self._numbers(nodes, connections)
        steps = np.rint((numbers - low) / (high - low) * (2**self.bits - 1))
        whole = steps.astype(np.int64).clip(0, 2**self.bits - 1)
        return to_gray(whole) if self.settings.encoding == "gray" else whole

    def misfit(self, network: Network) -> str | None:
        nodes, connections = self.template
        shape = ["source", "target", "enabled", "recurrent"]
        if network.connections[shape].tolist() != connections[shape].tolist():
            layers = "-".join(map(str, self.widths))
            return f"it is not a fully connected {layers} network. Check network.layers"
        if network.nodes["activation"].tolist() != nodes["activation"].tolist():
            return "it has other activations. Check those of the network section"
        if network.nodes["bias"].any() and not self.settings.biases:
            return "its nodes have biases. Set network.biases to true"
        numbers = self._numbers(network.nodes, network.connections)
        low, high = numbers.min(), numbers.max()
        if low < self.settings.lowest - 1e-9 or high > self.settings.highest + 1e-9:
            return f"its weights span {low:.3g} to {high:.3g}. Widen network.lowest and highest"
        return None

    def _numbers(self, nodes: np.ndarray, connections: np.ndarray) -> np.ndarray:
        return np.concatenate([connections["weight"], nodes["bias"]])[: self.length]

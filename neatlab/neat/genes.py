"""Scripts read genes under neat-python's node keys.

In those keys the inputs are -1, -2 and so on, the outputs begin at 0, and the hidden nodes follow.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from neatlab.algorithms.neat_python.expression import NODE_GENE
from neatlab.algorithms.neat_python.rates import activation_code
from neatlab.algorithms.neat_python.settings import ACTIVATION_NAMES
from neatlab.neat.coverage import NotCovered
from neatlab.network.activations import ACTIVATIONS
from neatlab.network.graphs import BIAS_INPUT, CONNECTION

_THEIR_ACTIVATIONS = {ours: theirs for theirs, ours in ACTIVATION_NAMES.items()}


class ReadOnlyDict(dict[Any, Any]):
    """This dict refuses changes, since they would not reach the engine's own arrays."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise NotCovered.of("Changing a genome's genes or a species' members")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


class _Gene:
    key: Any

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self) and name in type(self).__annotations__:
            raise NotCovered.of(f"Setting a gene's {name}")
        super().__setattr__(name, value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Gene) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.key)

    def __lt__(self, other: "_Gene") -> bool:
        return self.key < other.key

    def __repr__(self) -> str:
        shown = (f"{name}={value}" for name, value in vars(self).items())
        return f"{type(self).__name__}({', '.join(shown)})"


@dataclass(eq=False, repr=False)
class DefaultNodeGene(_Gene):
    key: int
    bias: float
    response: float
    activation: str
    aggregation: str
    time_constant: float = 1.0  # only a CTRNN would read it


@dataclass(eq=False, repr=False)
class DefaultConnectionGene(_Gene):
    """This is a connection gene. If `recurrent`, it reads its source's value of the step before."""

    key: tuple[int, int]
    innovation: int
    weight: float
    enabled: bool
    recurrent: bool


def script_key(key: int, inputs: int) -> int:
    if key == BIAS_INPUT:  # only neatlab's own settings can add a bias input
        return -1 - inputs
    return -1 - key if key < inputs else key - inputs


def node_genes(nodes: np.ndarray, inputs: int) -> Mapping[int, DefaultNodeGene]:
    """Return node genes by key. Nodes of neatlab's own NEAT have no response, so they report 1."""
    genes = []
    for key, _, bias, activation, *responses in nodes.tolist():
        name = _THEIR_ACTIVATIONS.get(ACTIVATIONS[activation], ACTIVATIONS[activation])
        response = responses[0] if responses else 1.0
        genes.append(DefaultNodeGene(script_key(key, inputs), bias, response, name, "sum"))
    return ReadOnlyDict((gene.key, gene) for gene in genes)


def connection_genes(
    connections: np.ndarray, inputs: int
) -> Mapping[tuple[Any, ...], DefaultConnectionGene]:
    """Return genes by (source, target). A recurrent twin is at (source, target, "recurrent")."""
    columns = ["source", "target", "innovation", "weight", "enabled", "recurrent"]
    genes = [
        DefaultConnectionGene((script_key(source, inputs), script_key(target, inputs)), *rest)
        for source, target, *rest in connections[columns].tolist()
    ]
    forward = {gene.key for gene in genes if not gene.recurrent}
    return ReadOnlyDict(
        ((*gene.key, "recurrent") if gene.recurrent and gene.key in forward else gene.key, gene)
        for gene in genes
    )


def gene_arrays(
    nodes: Mapping[int, DefaultNodeGene],
    connections: Mapping[Any, DefaultConnectionGene],
    inputs: int,
    feed_forward: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Convert genes that neat-python pickled to arrays. The caller must validate the arrays."""
    for node in nodes.values():
        if node.aggregation != "sum":
            raise NotCovered.of(f"The aggregation {node.aggregation}")
        if node.activation not in ACTIVATION_NAMES:
            raise NotCovered.of(f"The activation {node.activation}")
    node_rows = [
        (key + inputs, 0, node.bias, activation_code(node.activation), node.response)
        for key, node in sorted(nodes.items())
    ]
    rows = []
    for number, ((source, target), gene) in enumerate(connections.items()):
        if source < -inputs:
            raise ValueError(f"it reads more than {inputs} inputs")
        ends = -1 - source if source < 0 else source + inputs, target + inputs
        rows.append((number, *ends, 0, gene.weight, gene.enabled, source >= 0 and not feed_forward))
    return np.array(node_rows, NODE_GENE), np.array(rows, CONNECTION)

"""Genes as scripts read them, under neat-python's keys.

There the inputs are -1, -2 and so on, the outputs begin at 0, and the hidden nodes follow.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, NoReturn

from neatlab.exchange.neat_python_config import ACTIVATION_NAMES
from neatlab.neat.coverage import NotCovered
from neatlab.network.activations import ACTIVATIONS
from neatlab.network.graphs import BIAS_INPUT
from neatlab.network.network import Network

_THEIR_ACTIVATIONS = {ours: theirs for theirs, ours in ACTIVATION_NAMES.items()}


class ReadOnlyDict(dict[Any, Any]):
    """A view of what the engine holds. A change to it would have no effect, and so is refused."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise NotCovered.of("Changing a genome's genes or a population's members")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


class _Gene:
    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self):
            raise NotCovered.of(f"Setting a gene's {name}")
        super().__setattr__(name, value)

    def __str__(self: Any) -> str:
        shown = (f"{field.name}={getattr(self, field.name)}" for field in fields(self))
        return f"{type(self).__name__}({', '.join(shown)})"


@dataclass(order=True)
class DefaultNodeGene(_Gene):
    key: int
    bias: float
    response: float
    activation: str
    aggregation: str


@dataclass(order=True)
class DefaultConnectionGene(_Gene):
    """A `recurrent` one reads what its source held one step earlier."""

    key: tuple[int, int]
    innovation: int
    weight: float
    enabled: bool
    recurrent: bool


def their_key(key: int, inputs: int) -> int:
    if key == BIAS_INPUT:  # a config has none, but neatlab's settings can add it
        return -1 - inputs
    return -1 - key if key < inputs else key - inputs


def node_genes(network: Network) -> Mapping[int, DefaultNodeGene]:
    genes = []
    for key, bias, activation in network.nodes[["key", "bias", "activation"]].tolist():
        name = _THEIR_ACTIVATIONS.get(ACTIVATIONS[activation], ACTIVATIONS[activation])
        genes.append(DefaultNodeGene(their_key(key, network.inputs), bias, 1.0, name, "sum"))
    return ReadOnlyDict((gene.key, gene) for gene in genes)


def connection_genes(network: Network) -> Mapping[tuple[Any, ...], DefaultConnectionGene]:
    """Of two that join the same nodes, the recurrent is at (source, target, "recurrent")."""
    columns = ["source", "target", "innovation", "weight", "enabled", "recurrent"]
    genes = [
        DefaultConnectionGene(
            (their_key(source, network.inputs), their_key(target, network.inputs)), *rest
        )
        for source, target, *rest in network.connections[columns].tolist()
    ]
    forward = {gene.key for gene in genes if not gene.recurrent}
    return ReadOnlyDict(
        ((*gene.key, "recurrent") if gene.recurrent and gene.key in forward else gene.key, gene)
        for gene in genes
    )

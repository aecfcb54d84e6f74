"""This module gives a network a JSON form, for champions and presets, and validates it."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from neatlab.core.documents import Document
from neatlab.network.activations import ACTIVATIONS, Activation, UncutActivation
from neatlab.network.compilation import SCALING
from neatlab.network.graphs import BIAS_INPUT, CONNECTION, NODE
from neatlab.network.network import MAX_CONNECTIONS, MAX_INPUTS, MAX_NODES, MAX_OUTPUTS, Network

Key = Annotated[int, Field(ge=BIAS_INPUT, lt=2**29)]


class _Input(Document):
    offset: float
    spread: float
    squashed: bool = False


class _Node(Document):
    key: Key
    born: Key
    bias: float
    activation: Activation | UncutActivation


class _Connection(Document):
    innovation: Key
    source: Key
    target: Key
    born: Key
    weight: float
    enabled: bool
    recurrent: bool


class NetworkDocument(Document):
    inputs: list[_Input] = Field(min_length=1, max_length=MAX_INPUTS)
    outputs: int = Field(ge=1, le=MAX_OUTPUTS)
    nodes: list[_Node] = Field(max_length=MAX_NODES)
    connections: list[_Connection] = Field(max_length=MAX_CONNECTIONS)

    @classmethod
    def of(cls, network: Network) -> Self:
        nodes = _rows(network.nodes)
        return cls.model_validate(
            {
                "inputs": _rows(network.scaling),
                "outputs": network.outputs,
                "nodes": [node | {"activation": ACTIVATIONS[node["activation"]]} for node in nodes],
                "connections": _rows(network.connections),
            }
        )

    def network(self) -> Network:
        nodes = [(n.key, n.born, n.bias, ACTIVATIONS.index(n.activation)) for n in self.nodes]
        return Network(
            self.outputs,
            np.array(sorted(nodes), NODE),
            np.array([tuple(vars(link).values()) for link in self.connections], CONNECTION),
            np.array([tuple(vars(item).values()) for item in self.inputs], SCALING),
        )

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        self.network().check()
        return self


def _rows(table: np.ndarray) -> list[dict]:
    return [dict(zip(table.dtype.names or (), row, strict=True)) for row in table.tolist()]

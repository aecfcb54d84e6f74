"""This module exports a network as an ONNX model that computes one step for a batch of inputs.

It computes in float64, as neatlab does: in float32, outputs near 1 would tie, and give other
actions. Only this file needs the `onnx` extra.
"""

import json
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from neatlab.engine.agent import Agent
from neatlab.network import activations
from neatlab.network.activations import ACTIVATIONS, CENTRED, LARGEST_SUM, UNCUT_IDENTITY
from neatlab.network.graphs import BIAS_INPUT
from neatlab.network.network import Network
from neatlab.network.pruning import pruned

OPSET = 17
IR_VERSION = 8  # the oldest that has this opset, so that old runtimes load it

Source = tuple[int, bool]  # a key, and whether it is read a step late


class _OnnxGraph:
    """This collects ONNX operators. A string argument names a tensor; others are constants."""

    def __init__(self) -> None:
        self.operators: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *arguments: Any, name: str = "", **attributes: Any) -> str:
        name = name or f"{operator.lower()}_{len(self.operators)}"
        names = [each if isinstance(each, str) else self._add_constant(each) for each in arguments]
        self.operators.append(helper.make_node(operator, names, [name], **attributes))
        return name

    def add_clip(self, tensor: str, bound: float) -> str:
        return self.add("Clip", tensor, -bound, bound)

    def add_logistic(self, negated: str) -> str:
        """Add 1 / (1 + exp(x)) as separate operators, since runtimes approximate their Sigmoid."""
        return self.add("Div", 1.0, self.add("Add", 1.0, self.add("Exp", negated)))

    def add_bell(self, tensor: str, steepness: float) -> str:
        return self.add("Exp", self.add("Mul", self.add("Mul", tensor, tensor), -steepness))

    def add_elu(self, tensor: str, alpha: float) -> str:
        below = self.add("Sub", self.add("Exp", self.add("Min", tensor, 0.0)), 1.0)
        return self.add("Add", self.add("Max", tensor, 0.0), self.add("Mul", below, alpha))

    def add_softplus(self, tensor: str) -> str:
        return self.add("Log", self.add("Add", 1.0, self.add("Exp", tensor)))

    def _add_constant(self, value: Any) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name


_FORMULAS: dict[str, Callable[[_OnnxGraph, str], str]] = {
    "sigmoid": lambda g, x: g.add_logistic(g.add_clip(g.add("Mul", x, -4.9), 700.0)),
    "tanh": lambda g, x: g.add("Tanh", x),
    "relu": lambda g, x: g.add("Max", x, 0.0),
    "identity": lambda g, x: x,
    "sine": lambda g, x: g.add("Sin", x),
    "gauss": lambda g, x: g.add_bell(x, 1.0),
    "clamped": lambda g, x: g.add_clip(x, 1.0),
    "abs": lambda g, x: g.add("Abs", x),
    "steep_sigmoid": lambda g, x: g.add_logistic(g.add_clip(g.add("Mul", x, -5.0), 60.0)),
    "steep_tanh": lambda g, x: g.add("Tanh", g.add("Mul", x, 2.5)),
    "steep_sine": lambda g, x: g.add("Sin", g.add_clip(g.add("Mul", x, 5.0), 60.0)),
    "steep_gauss": lambda g, x: g.add_bell(g.add_clip(x, 3.4), 5.0),
    "uncut_identity": lambda g, x: x,
    "uncut_relu": lambda g, x: g.add("Max", x, 0.0),
    "uncut_abs": lambda g, x: g.add("Abs", x),
    "elu": lambda g, x: g.add_elu(x, 1.0),
    "lelu": lambda g, x: g.add("Max", x, g.add("Mul", x, activations.LEAK)),
    "selu": lambda g, x: g.add("Mul", g.add_elu(x, activations.SELU_ALPHA), activations.SELU_SCALE),
    "softplus": lambda g, x: g.add(
        "Mul", g.add_softplus(g.add_clip(g.add("Mul", x, 5.0), 60.0)), 0.2
    ),
    "inv": lambda g, x: g.add("Where", g.add("Equal", x, 0.0), 0.0, g.add("Div", 1.0, x)),
    "log": lambda g, x: g.add("Log", g.add("Max", x, activations.SMALLEST_LOGGED)),
    "exp": lambda g, x: g.add("Exp", g.add_clip(x, 60.0)),
    "hat": lambda g, x: g.add("Max", g.add("Sub", 1.0, g.add("Abs", x)), 0.0),
    "square": lambda g, x: g.add("Mul", x, x),
    "cube": lambda g, x: g.add("Mul", g.add("Mul", x, x), x),
}


class _Columns:
    """This is a growing ONNX tensor, with a column for each node value computed so far."""

    def __init__(self, graph: _OnnxGraph, tensor: str, sources: list[Source]) -> None:
        self._graph = graph
        self._tensor = tensor
        self._places = {source: place for place, source in enumerate(sources)}

    def append(self, tensor: str, sources: list[Source]) -> None:
        self._tensor = self._graph.add("Concat", self._tensor, tensor, axis=1)
        for source in sources:
            self._places[source] = len(self._places)

    def gather(self, sources: list[Source], name: str = "") -> str:
        places = np.array([self._places[source] for source in sources], np.int64)
        return self._graph.add("Gather", self._tensor, places, name=name, axis=1)


def onnx_model(agent: Agent) -> ModelProto:
    """Return a model from `inputs` (and `memory`) to `outputs`, `levels` (and `next_memory`)."""
    network = pruned(agent.network)
    links = network.connections
    remembered = np.unique(links["source"][links["recurrent"]]).tolist()
    graph = _OnnxGraph()
    takes = [_matrix("inputs", network.inputs)]
    gives = [_matrix("outputs", network.outputs), _matrix("levels", network.outputs)]

    centred = graph.add("Sub", "inputs", network.scaling["offset"])
    scaled = graph.add("Div", centred, network.scaling["spread"])
    if network.scaling["squashed"].any():
        size = graph.add("Log", graph.add("Add", graph.add("Abs", scaled), 1.0))
        squashed = graph.add("Mul", graph.add("Sign", scaled), size)
        scaled = graph.add("Where", network.scaling["squashed"], squashed, scaled)
    columns = _Columns(graph, scaled, _undelayed(list(range(network.inputs))))
    if remembered:
        takes.append(_matrix("memory", len(remembered)))
        memory = "memory" if agent.task.remembers else graph.add("Mul", "memory", 0.0)
        columns.append(memory, [(key, True) for key in remembered])
    for layer in _layers(network):
        _add_layer(graph, columns, network, layer)

    outputs = network.nodes[: network.outputs]
    is_masked = agent.spec.is_masked
    values = columns.gather(_undelayed(outputs["key"].tolist()), "" if is_masked else "outputs")
    if is_masked:
        takes.append(_matrix("mask", network.outputs))
        graph.add("Where", graph.add("Greater", "mask", 0.0), values, -np.inf, name="outputs")
    is_centred = np.isin(outputs["activation"], CENTRED).astype(np.float64)
    levels = graph.add("Div", graph.add("Add", values, is_centred), 1 + is_centred)
    graph.add("Clip", levels, 0.0, 1.0, name="levels")
    if remembered:
        gives.append(_matrix("next_memory", len(remembered)))
        columns.gather(_undelayed(remembered), "next_memory")

    model = helper.make_model(
        helper.make_graph(graph.operators, "network", takes, gives, graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="neatlab",
    )
    described = agent.spec.model_dump(
        include={"title", "inputs", "outputs", "observation_space", "action_space"}
    )
    helper.set_model_props(model, {key: json.dumps(value) for key, value in described.items()})
    return model


def _layers(network: Network) -> list[np.ndarray]:
    """Return groups of nodes that share a depth and an activation, in the order of evaluation."""
    forward = network.connections[~network.connections["recurrent"]]
    depths: dict[int, int] = {}
    for key in network.order():
        sources = forward["source"][forward["target"] == key].tolist()
        depths[key] = 1 + max((depths.get(source, 0) for source in sources), default=0)
    layers = defaultdict(list)
    for place, (key, activation) in enumerate(network.nodes[["key", "activation"]].tolist()):
        layers[depths[key], activation].append(place)
    return [network.nodes[layers[depth]] for depth in sorted(layers)]


def _add_layer(graph: _OnnxGraph, columns: _Columns, network: Network, nodes: np.ndarray) -> None:
    links = network.connections[np.isin(network.connections["target"], nodes["key"])]
    biases = nodes["bias"].copy()
    # A layer that reads nothing still needs a column, to give it the rows of the batch.
    weights: dict[Source, np.ndarray] = defaultdict(lambda: np.zeros(len(nodes)))
    for source, target, weight, lags in links[["source", "target", "weight", "recurrent"]].tolist():
        row = biases if source == BIAS_INPUT else weights[source, lags]
        row[nodes["key"].searchsorted(target)] += weight
    sources = list(weights) or _undelayed([0])
    matrix = np.array([weights[source] for source in sources])
    sums = graph.add("Add", graph.add("MatMul", columns.gather(sources), matrix), biases)
    activation = nodes["activation"][0]
    if activation < UNCUT_IDENTITY:
        sums = graph.add_clip(sums, LARGEST_SUM)
    columns.append(
        _FORMULAS[ACTIVATIONS[activation]](graph, sums), _undelayed(nodes["key"].tolist())
    )


def _undelayed(keys: list[int]) -> list[Source]:
    return [(key, False) for key in keys]


def _matrix(name: str, columns: int) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.DOUBLE, ["rows", columns])

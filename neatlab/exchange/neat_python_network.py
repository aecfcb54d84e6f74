"""This module turns neat-python's JSON export into a network that gives the same outputs."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, StrictInt, TypeAdapter, ValidationError

from neatlab.algorithms.neat_python.settings import ACTIVATION_NAMES
from neatlab.core.documents import Document
from neatlab.core.errors import FileError
from neatlab.core.files import stem_as_text
from neatlab.engine.agent import Agent, Origin
from neatlab.network.activations import ACTIVATIONS, IDENTITY
from neatlab.network.compilation import unscaled
from neatlab.network.graphs import CONNECTION, NODE
from neatlab.network.network import MAX_CONNECTIONS, MAX_INPUTS, MAX_NODES, MAX_OUTPUTS, Network
from neatlab.tasks.registry import task_from
from neatlab.tasks.script import ScriptTask

IMPORTED = "neat-python"  # the algorithm in such a network's origin
_Name = Annotated[str, Field(max_length=100)]


class _Exported(Document, extra="ignore"):
    pass


class _ExportedFunction(_Exported):
    name: _Name
    custom: bool = False


class _ExportedNode(_Exported):
    id: StrictInt
    activation: _ExportedFunction
    aggregation: _ExportedFunction
    bias: float
    response: float


class _ExportedConnection(_Exported):
    source: StrictInt = Field(alias="from")
    target: StrictInt = Field(alias="to")
    weight: float
    enabled: bool


class _ExportedTopology(_Exported):
    input_keys: list[StrictInt] = Field(min_length=1, max_length=MAX_INPUTS)
    output_keys: list[StrictInt] = Field(min_length=1, max_length=MAX_OUTPUTS)


class _ExportedNetwork(_Exported):
    format_version: _Name
    network_type: _Name
    topology: _ExportedTopology
    nodes: list[_ExportedNode] = Field(max_length=MAX_INPUTS + MAX_NODES)
    connections: list[_ExportedConnection] = Field(max_length=MAX_CONNECTIONS)


def is_exported_network(text: str) -> bool:
    with suppress(ValidationError):
        return "network_type" in TypeAdapter(dict[str, Any]).validate_json(text)
    return False


def imported_agent(text: str, path: Path) -> Agent:
    """Parse an exported network. It has no score, and its task has only input and output counts."""
    try:
        network = _network(_ExportedNetwork.model_validate_json(text))
    except ValidationError as error:
        found = error.errors()[0]
        place = ".".join(map(str, found["loc"]))
        raise FileError(
            f"{path} is not a network as neat-python exports it, or is too large. "
            f"At {place}: {found['msg']}."
        ) from None
    except ValueError as error:
        raise FileError(f"The neat-python network in {path} cannot be used: {error}.") from None
    rules = {"id": stem_as_text(path), "inputs": network.inputs, "outputs": network.outputs}
    task = task_from(ScriptTask.name, rules)
    origin = Origin(
        run=path.name, algorithm=IMPORTED, seed=0, generation=0, genome=0, born=0, parents=[]
    )
    return Agent(task, task.describe(), network, origin)


def exported_network(document: dict[str, Any]) -> Network:
    """Return the network that a document in neat-python's export format describes."""
    return _network(_ExportedNetwork.model_validate(document))


def _network(exported: _ExportedNetwork) -> Network:
    """Build the network, with responses folded into weights. An unlisted output always holds 0."""
    _check_kind(exported)
    inputs = exported.topology.input_keys
    outputs = exported.topology.output_keys
    listed = {node.id: node for node in exported.nodes}
    if len(listed) < len(exported.nodes) or len({*inputs, *outputs}) < len(inputs + outputs):
        raise ValueError("two of its nodes have the same id")
    for id in inputs:
        listed.pop(id, None)
    keys = {id: key for key, id in enumerate(dict.fromkeys([*inputs, *outputs, *listed]))}
    if len(keys) - len(inputs) > MAX_NODES:
        raise ValueError(f"it has more than the limit of {MAX_NODES:,} nodes")

    nodes = [
        (key, 0, listed[id].bias, _activation(listed[id]))
        if id in listed
        else (key, 0, 0, IDENTITY)
        for id, key in keys.items()
        if key >= len(inputs)
    ]
    is_recurrent = exported.network_type == "recurrent"
    connections: list[tuple[Any, ...]] = []
    for link in exported.connections:
        if not link.enabled or (is_recurrent and link.source not in keys):
            continue
        if link.source not in keys or link.target not in listed:
            raise ValueError(
                f"the connection from {link.source} to {link.target} enters an input, or names a "
                "node that is not listed"
            )
        ends = keys[link.source], keys[link.target]
        weight = link.weight * listed[link.target].response
        lags = is_recurrent and ends[0] >= len(inputs)  # only inputs arrive without delay
        connections.append((len(connections), *ends, 0, weight, True, lags))

    genes = np.array(nodes, NODE), np.array(connections, CONNECTION)
    network = Network(len(outputs), *genes, unscaled(len(inputs)))
    network.check()
    return network


def _check_kind(exported: _ExportedNetwork) -> None:
    if exported.format_version.partition(".")[0] != "1":
        raise ValueError(f"its format is {exported.format_version!r}, and neatlab reads 1.x")
    if exported.network_type not in ("feedforward", "recurrent"):
        raise ValueError(
            f"its type is {exported.network_type!r}, and neatlab has only feedforward and "
            "recurrent networks"
        )


def _activation(node: _ExportedNode) -> int:
    if node.aggregation.custom or node.aggregation.name != "sum":
        raise ValueError(
            f"node {node.id} has the aggregation {node.aggregation.name!r}, and nodes here only "
            "have the built-in sum"
        )
    if node.activation.custom or node.activation.name not in ACTIVATION_NAMES:
        raise ValueError(
            f"node {node.id} has the activation {node.activation.name!r}, and neatlab has only "
            f"the built-in {', '.join(ACTIVATION_NAMES)}"
        )
    return ACTIVATIONS.index(ACTIVATION_NAMES[node.activation.name])

"""A script's checkpoint is stored as compressed arrays and JSON."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from neatlab.algorithms.neat_python.expression import NODE_GENE, has_responses
from neatlab.algorithms.population import MEMBER
from neatlab.core.documents import Document
from neatlab.core.errors import FileError
from neatlab.core.files import refuse_binary, replacing
from neatlab.exchange.neat_python_config import ConfigLine
from neatlab.network.compilation import unscaled
from neatlab.network.graphs import CONNECTION, NODE, Graphs
from neatlab.network.network import MAX_INPUTS, MAX_OUTPUTS, Network
from neatlab.storage.checkpoints import pack_state, unpack_state
from neatlab.storage.run_file import UNDECODABLE

MOST_LISTED = 20  # an error message names at most this many checkpoints


class CheckpointFacts(Document):
    """This is a checkpoint's JSON. The script counts `generation`, the run `run_generation`."""

    format: Literal["neatlab checkpoint 1"] = "neatlab checkpoint 1"
    run: str
    run_id: str
    run_generation: int = Field(ge=0)
    generation: int = Field(ge=0)
    inputs: int = Field(ge=1, le=MAX_INPUTS)
    outputs: int = Field(ge=1, le=MAX_OUTPUTS)
    config_path: str
    config: dict[str, ConfigLine]
    settings: dict[str, Any]
    created: dict[int, int]
    improved: dict[int, int]
    random_state: tuple[int, tuple[int, ...], float | None]


class Checkpoint(NamedTuple):
    """A checkpoint holds a scored generation. Each array ends with the best genome so far.

    `attributes` holds the bytes of what the script has set on its genomes and its config.
    """

    facts_json: str
    members: np.ndarray
    fitness: np.ndarray
    graphs: Graphs
    attributes: np.ndarray = np.zeros(0, np.uint8)

    @property
    def facts(self) -> CheckpointFacts:
        return CheckpointFacts.model_validate_json(self.facts_json)


def write_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_bytes(pack_state(checkpoint))


def read_checkpoint(path: Path) -> Checkpoint:
    try:
        refuse_binary(path)
        data = path.read_bytes()
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}.{_neighbours(path)}") from error
    try:
        checkpoint = unpack_state(data, Checkpoint)
        _check(checkpoint)
    except UNDECODABLE as error:
        raise FileError(f"{path} is not a checkpoint of neatlab.neat, or is damaged.") from error
    return checkpoint


def _check(checkpoint: Checkpoint) -> None:
    """Raise ValueError for malformed arrays, since compiled code would read them unchecked."""
    _, members, fitness, graphs, _ = checkpoint
    facts = checkpoint.facts
    node = NODE_GENE if has_responses(graphs) else NODE
    kinds = [array.dtype for array in (members, fitness, *graphs)]
    if kinds != [MEMBER, np.float64, node, np.int64, CONNECTION, np.int64]:
        raise ValueError("an array is of another type")
    if not 2 < len(members) == len(fitness) == graphs.size == len(graphs.connection_start) - 1:
        raise ValueError("the arrays differ in length")
    for place in range(graphs.size):
        Network(facts.outputs, *graphs.graph(place), unscaled(facts.inputs)).check()


def _neighbours(path: Path) -> str:
    stem = path.name.rstrip("0123456789")
    found = [each.name for each in path.parent.glob("*") if each.name.startswith(stem)]
    names = sorted(found, key=lambda name: (len(name), name))
    if not (stem and names):
        return ""
    if len(names) > MOST_LISTED:
        names[MOST_LISTED // 2 : -MOST_LISTED // 2] = ["..."]
    return (
        f" There are: {', '.join(names)}. Each is named after the last generation that it scored."
    )

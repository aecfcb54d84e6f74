"""These layouts fix each field on disk, so that the engine's own types are free to grow.

Arrays are packed and little-endian. A field that a file lacks is read as zero, or as its default.
"""

import zlib
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from neatlab.algorithms.population import MEMBER, Population
from neatlab.algorithms.results import EVALUATION
from neatlab.engine.evaluation.scaling import INPUT_STATISTICS
from neatlab.engine.history.records import GENOME_ROW
from neatlab.network.compilation import SCALING
from neatlab.network.graphs import CONNECTION, NODE

EFFORT = 3  # zlib's level. Its usual 6 takes up to twice as long here, and saves 2%.


class ArrayLayout(NamedTuple):
    stored: np.dtype
    engine: np.dtype

    def pack(self, rows: np.ndarray) -> bytes:
        return converted(rows, self.stored).tobytes()

    def unpack(self, data: bytes) -> np.ndarray:
        return converted(np.frombuffer(bytearray(data), self.stored), self.engine)

    def compress(self, rows: np.ndarray) -> bytes:
        """Compress all rows' first bytes, then their second and so on: like bytes pack better."""
        table = np.frombuffer(self.pack(rows), np.uint8).reshape(-1, self.stored.itemsize)
        return deflated(table.T.tobytes()) if rows.size else b""

    def decompress(self, data: bytes) -> np.ndarray:
        planes = np.frombuffer(data and zlib.decompress(data), np.uint8)
        return self.unpack(planes.reshape(self.stored.itemsize, -1).T.tobytes())


def packed_fields(text: str) -> np.dtype:
    return np.dtype([tuple(field.split(":")) for field in text.split()])


_EVALUATION = (
    "fitness:<f8 score:<f8 episodes:<i4 steps:<i8 first_seed:<i8 first_limit:<i4 first_score:<f8"
)
EVALUATIONS = ArrayLayout(packed_fields(_EVALUATION), EVALUATION)
GENOME_ROWS = ArrayLayout(
    packed_fields(
        "generation:<i4 genome:<i8 born:<i4 species:<i4 size:<i4 stale:<i4 rank:<i4 "
        f"hidden_nodes:<i4 connections:<i4 {_EVALUATION}"
    ),
    GENOME_ROW,
)
MEMBERS = ArrayLayout(packed_fields("id:<i8 born:<i4 species:<i4"), MEMBER)
NODES = ArrayLayout(packed_fields("key:<i4 born:<i4 bias:<f8 activation:u1"), NODE)
CONNECTIONS = ArrayLayout(
    packed_fields("innovation:<i4 source:<i4 target:<i4 born:<i4 weight:<f8 enabled:? recurrent:?"),
    CONNECTION,
)
NODE_PLACES = ArrayLayout(packed_fields("key:<i4 born:<i4 activation:u1"), NODE)
CONNECTION_PLACES = ArrayLayout(
    packed_fields("innovation:<i4 source:<i4 target:<i4 born:<i4 enabled:? recurrent:?"), CONNECTION
)
SCALINGS = ArrayLayout(packed_fields("offset:<f8 spread:<f8 squashed:?"), SCALING)
_SUMS = "count:<f8 total:<f8 sizes:<f8 squares:<f8"
INPUT_SUMS = ArrayLayout(
    packed_fields(f"{_SUMS} median:<f8 deviation:<f8 generations:<i4 has_outliers:?"),
    INPUT_STATISTICS,
)
BEHAVIOURS = ArrayLayout(np.dtype("<f4"), np.dtype("<f4"))  # member by member
SELECTION = ArrayLayout(np.dtype("<f8"), np.dtype("<f8"))
LESSON = ArrayLayout(np.dtype("<f4"), np.dtype("<f4"))
ARRAYS = EVALUATIONS, GENOME_ROWS, MEMBERS, NODES, CONNECTIONS, SCALINGS, INPUT_SUMS

# These fields of JSON objects are stored.
SPEC_FIELDS = {
    *("title", "inputs", "outputs", "observation_space", "action_space", "unit", "threshold"),
    *("step_limit", "is_exact", "repeats", "ends", "interaction", "code_digest", "probe_digest"),
    *("measures", "is_masked", "coach", "objectives", "traits", "code_modules"),
}
CHAMPION_RECORD_FIELDS = {"genome", "promoted", "scored", "seeds", "scores", "fitness", "test"}


def converted(rows: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """Convert a structured array to another dtype by field name. Missing fields are zero."""
    if rows.dtype == dtype:
        return rows
    result = np.zeros(rows.shape, dtype)
    for name in set(dtype.names or ()) & set(rows.dtype.names or ()):
        result[name] = rows[name]
    return result


def json_of(document: BaseModel, fields: set[Any]) -> str:
    return document.model_dump_json(include=fields)


def fingerprint(population: Population) -> int:
    """Return a CRC-32 of a population, which shows whether a rebuilt generation is the original."""
    nodes, node_start, connections, connection_start = population.graphs
    parts = (
        converted(population.members, MEMBERS.stored),
        converted(nodes, NODES.stored),
        node_start,
        converted(connections, CONNECTIONS.stored),
        connection_start,
    )
    checksum = 0
    for part in parts:
        checksum = zlib.crc32(part.view(np.uint8).data, checksum)
    return checksum


def deflated(data: bytes, dictionary: bytes = b"") -> bytes:
    """Compress with zlib, in a window no larger than the data, as a full one is slower to clear."""
    window_bits = min(max((len(dictionary) + len(data)).bit_length(), 9), 15)
    packer = zlib.compressobj(EFFORT, wbits=window_bits, memLevel=window_bits - 7, zdict=dictionary)
    return packer.compress(data) + packer.flush()

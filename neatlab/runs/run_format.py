"""The tables of a run file, and how each thing is laid out in them. See docs/formats.md."""

import io
import json
import typing
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from neatlab.evaluation.championship import Title
from neatlab.evaluation.training import TRIED
from neatlab.evolution.algorithm import NOBODY, Population
from neatlab.network.graphs import CONNECTION, NODE
from neatlab.network.plans import SCALING
from neatlab.runs.database import Format
from neatlab.runs.records import LISTED, Edit, Outcome, Record
from neatlab.tasks.observed import SUMS

SUFFIX = ".neatlab"
RUN = Format(
    "run",
    application_id=int.from_bytes(b"NEAT"),
    version=1,
    schema="""
    CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE generations (
        generation INTEGER PRIMARY KEY, statistics TEXT NOT NULL, featured BLOB NOT NULL,
        edits TEXT, events TEXT, title TEXT, solved INTEGER NOT NULL, ending TEXT);
    CREATE TABLE outcomes (
        generation INTEGER PRIMARY KEY, fingerprint INTEGER NOT NULL, tried BLOB NOT NULL,
        crowned INTEGER NOT NULL, scaling BLOB NOT NULL, observed BLOB NOT NULL);
    CREATE TABLE specs (generation INTEGER PRIMARY KEY, spec TEXT NOT NULL);
    CREATE TABLE tests (generation INTEGER PRIMARY KEY, test TEXT NOT NULL);
    CREATE TABLE checkpoints (generation INTEGER PRIMARY KEY, state BLOB NOT NULL);
    CREATE TABLE genomes (
        id INTEGER PRIMARY KEY, born INTEGER NOT NULL, parents TEXT NOT NULL,
        nodes INTEGER NOT NULL, genes BLOB NOT NULL);
    """,
)

Row = tuple[Any, ...]


@dataclass(frozen=True)
class Genome:
    id: int
    born: int
    parents: list[int]
    nodes: np.ndarray
    connections: np.ndarray

    @classmethod
    def of(cls, population: Population, member: int) -> "Genome":
        id, born, _ = population.members[member].tolist()
        parents = [parent for parent in population.parents[member].tolist() if parent != NOBODY]
        return cls(id, born, parents, *population.graphs.graph(member))


def genome_row(genome: Genome) -> Row:
    genes = _deflated(genome.nodes.tobytes() + genome.connections.tobytes())
    return genome.id, genome.born, str(genome.parents), len(genome.nodes), genes


def genome_from(row: Row) -> Genome:
    id, born, parents, count, genes = row
    genes = bytearray(zlib.decompress(genes))
    nodes = np.frombuffer(genes, NODE, count)
    connections = np.frombuffer(genes[nodes.nbytes :], CONNECTION)
    return Genome(id, born, json.loads(parents), nodes, connections)


def record_row(record: Record) -> Row:
    return (
        record.generation,
        json.dumps(record.statistics),
        record.featured.tobytes(),
        json.dumps([edit._asdict() for edit in record.edits]) if record.edits else None,
        json.dumps(record.events) if record.events else None,
        record.title.model_dump_json() if record.title else None,
        record.solved,
        record.ending,
    )


def record_from(row: Row) -> Record:
    generation, statistics, featured, edits, events, title, solved, ending = row
    return Record(
        generation,
        json.loads(statistics),
        np.frombuffer(featured, LISTED),
        edits_from(edits),
        tuple(json.loads(events)) if events else (),
        Title.model_validate_json(title) if title else None,
        bool(solved),
        ending,
    )


def edits_from(text: str | None) -> tuple[Edit, ...]:
    def as_parsed(value: Any) -> Any:
        return tuple(value) if isinstance(value, list) else value

    edits = json.loads(text) if text else []
    return tuple(Edit(**{name: as_parsed(value) for name, value in e.items()}) for e in edits)


def outcome_row(generation: int, outcome: Outcome) -> Row:
    return (
        generation,
        outcome.fingerprint,
        _deflated(outcome.tried.tobytes()),
        outcome.crowned,
        outcome.scaling.tobytes(),
        outcome.observed.tobytes(),
    )


def outcome_from(row: Row) -> Outcome:
    _, fingerprint, tried, crowned, scaling, observed = row
    return Outcome(
        fingerprint,
        np.frombuffer(zlib.decompress(tried), TRIED).copy(),
        crowned,
        np.frombuffer(scaling, SCALING).copy(),
        np.frombuffer(observed, SUMS),
    )


def state_bytes(state: Any) -> bytes:
    """An algorithm's state as a zlib-compressed .npz archive, with one array for each leaf."""
    archive = io.BytesIO()
    np.savez(archive, allow_pickle=False, **dict(_leaves(state, "")))
    return _deflated(archive.getvalue())


def state_from(data: bytes, state_type: Any) -> Any:
    with np.load(io.BytesIO(zlib.decompress(data)), allow_pickle=False) as archive:
        return _assembled(state_type, archive, "")


def _deflated(data: bytes) -> bytes:
    """Quickly. Clearing zlib's usual tables would take longer than a small genome does."""
    packer = zlib.compressobj(1, wbits=min(max(len(data).bit_length(), 9), 15), memLevel=4)
    return packer.compress(data) + packer.flush()


def _leaves(state: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in state._asdict().items():
        if isinstance(value, tuple):
            yield from _leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _assembled(kind: Any, archive: Any, path: str) -> Any:
    if issubclass(kind, tuple):
        hints, prefix = typing.get_type_hints(kind), f"{path}." if path else ""
        return kind(
            **{name: _assembled(own, archive, prefix + name) for name, own in hints.items()}
        )
    return archive[path] if kind is np.ndarray else kind(archive[path])

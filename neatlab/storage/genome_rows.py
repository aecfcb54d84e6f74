"""A genome is stored as a row that holds only how its genes differ from its ancestors'."""

import json
from collections.abc import Iterator

from neatlab.engine.history.genome import Genome
from neatlab.storage.inheritance import SplitGenes, pack_genes, unpack_genes
from neatlab.storage.tables import Damage, Row, Tables

LONGEST_CHAIN = 64  # the most genomes to unpack in order to read one
MOST_BYTES = 32_000  # of a parent's genes; zlib looks no further back
MOST_ANCESTORS = 10  # the most that one genome's packed genes refer to

Line = tuple[SplitGenes, ...]  # a genome's nearest ancestors, the eldest first


def pack_genome(genome: Genome, line: Line) -> tuple[Row, Line]:
    """Pack a genome against `line`, its ancestors. Return its row and its children's line."""
    nearest = line[-MOST_ANCESTORS:]
    packed, own = pack_genes(genome.nodes, genome.connections, nearest)
    row = genome.id, genome.born, str(genome.parents), len(genome.nodes), packed, len(nearest)
    goes_on = len(line) + 1 < LONGEST_CHAIN and len(own.structure) <= MOST_BYTES
    return row, (*line, own) if goes_on else ()


def read_genome(tables: Tables, id: int) -> Genome | None:
    rows = []
    needed = 0  # how many more ancestors must be read
    for row in _rows_backwards(tables, id):
        rows.append(row)
        needed = max(needed - 1, row[-1])
        if not needed:
            break
    return _unpacked(rows[::-1])[-1] if rows else None


def read_ancestry(tables: Tables, id: int) -> list[Genome]:
    """Return a genome with its stored line of first parents, the eldest first."""
    return _unpacked(list(_rows_backwards(tables, id))[::-1])


def _rows_backwards(tables: Tables, id: int) -> Iterator[Row]:
    while rows := [row for row in tables.rows("genomes", "id = ?", id) if row[0] == id]:
        yield rows[0]
        parents = json.loads(rows[0][2])
        if not parents or parents[0] >= id:
            return
        id = parents[0]


def _unpacked(rows: list[Row]) -> list[Genome]:
    """Unpack the rows of genomes, each of which is the child of the one before it."""
    genomes = []
    line: list[SplitGenes] = []
    for id, born, parents, count, packed, ancestors in rows:
        if ancestors > len(line):
            raise Damage(f"an ancestor of genome {id} is missing")
        nodes, connections = unpack_genes(packed, count, line[len(line) - ancestors :])
        line = [*line, SplitGenes.of(nodes, connections)][-MOST_ANCESTORS:]
        genomes.append(Genome(id, born, json.loads(parents), nodes, connections))
    return genomes

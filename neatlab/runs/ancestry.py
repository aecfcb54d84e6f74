"""A genome's ancestry is its line of first parents, with the structure that each gained or lost."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from neatlab.engine.history.genome import Genome
from neatlab.runs.rewind import rebuild_generation
from neatlab.storage.run_file import RunFile
from neatlab.tasks.task import Spec


class Genes(NamedTuple):
    nodes: tuple[int, ...] = ()  # by key
    connections: tuple[int, ...] = ()  # by innovation number


class Ancestor(NamedTuple):
    genome: Genome
    change: str  # empty if only weights and biases differ from the parent's
    gained: Genes = Genes()


def trace_ancestors(
    file: RunFile, id: int, generation: int, report: Callable[[float], None] = lambda share: None
) -> list[Ancestor]:
    """Return a genome's line of first parents, from the eldest down to the genome itself.

    A champion's line is stored. For another genome, any missing parents are rebuilt.
    """
    line: list[Genome] = []
    last = generation
    while True:
        report(1 - generation / max(last, 1))
        line = (file.ancestry(id) or [_rebuilt(file, id, generation)]) + line
        if not line[0].parents or line[0].born == 0:
            break
        id = line[0].parents[0]
        generation = line[0].born - 1
    descendants = [descendant(parent, child, file.spec) for parent, child in pairwise(line)]
    return [Ancestor(line[0], "the first of its line"), *descendants]


def _rebuilt(file: RunFile, id: int, generation: int) -> Genome:
    """Return a genome of this generation, or of an earlier one, before a learner's turns."""
    while id not in (past := rebuild_generation(file, generation)).population.members["id"]:
        generation -= 1
    return past.genome(id)


def descendant(parent: Genome, child: Genome, spec: Spec) -> Ancestor:
    """Return the child as an `Ancestor`, with the nodes and connections it gained and lost."""
    gained = _only_in(child, parent)
    lost = _only_in(parent, child)
    changes = [f"new {name}" for name in _names(gained, child, spec)]
    changes += [f"lost {name}" for name in _names(lost, parent, spec)]
    return Ancestor(child, ", ".join(changes), gained)


def node_name(key: int, spec: Spec) -> str:
    names = [*spec.inputs, *spec.outputs]
    return "bias" if key < 0 else names[key] if key < len(names) else f"node {key}"


def connection_name(link: np.void, spec: Spec) -> str:
    return f"{node_name(link['source'], spec)} → {node_name(link['target'], spec)}"


def _only_in(genome: Genome, other: Genome) -> Genes:
    keys = np.setdiff1d(genome.nodes["key"], other.nodes["key"])
    numbers = np.setdiff1d(genome.connections["innovation"], other.connections["innovation"])
    return Genes(tuple(keys.tolist()), tuple(numbers.tolist()))


def _names(genes: Genes, genome: Genome, spec: Spec) -> list[str]:
    """Name these genes in words, leaving out the connections of any node that is named."""
    links = genome.connections[np.isin(genome.connections["innovation"], genes.connections)]
    alone = links[~np.isin(links["source"], genes.nodes) & ~np.isin(links["target"], genes.nodes)]
    nodes = [node_name(key, spec) for key in genes.nodes]
    return nodes + [f"connection {connection_name(link, spec)}" for link in alone]

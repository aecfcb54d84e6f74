"""A genome's line of first parents, with the structure that each added or lost."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from neatlab.history.genome import Genome
from neatlab.runs.rewind import rebuild_generation
from neatlab.storage.run_file import RunFile
from neatlab.tasks.task import Spec


class Ancestor(NamedTuple):
    genome: Genome
    change: str  # empty if only its numbers differ from its parent's


def trace_ancestors(
    file: RunFile, id: int, generation: int, report: Callable[[float], None] = lambda share: None
) -> list[Ancestor]:
    """The eldest first, down to a member of this generation. A champion's line is stored; where
    another's is not, the missing parents are rebuilt."""
    line: list[Genome] = []
    last = generation
    while True:
        report(1 - generation / max(last, 1))
        line = (file.ancestry(id) or [rebuild_generation(file, generation).genome(id)]) + line
        if not line[0].parents or line[0].born == 0:
            break
        id = line[0].parents[0]
        generation = line[0].born - 1
    changes = [_change(parent, child, file.spec) for parent, child in pairwise(line)]
    return [Ancestor(*pair) for pair in zip(line, ["the first of its line", *changes], strict=True)]


def node_name(key: int, spec: Spec) -> str:
    names = [*spec.inputs, *spec.outputs]
    return "bias" if key < 0 else names[key] if key < len(names) else f"node {key}"


def connection_name(link: np.void, spec: Spec) -> str:
    return f"{node_name(link['source'], spec)} → {node_name(link['target'], spec)}"


def _change(parent: Genome, child: Genome, spec: Spec) -> str:
    parts = []
    for sign, has, lacks in (("+", child, parent), ("−", parent, child)):
        keys = np.setdiff1d(has.nodes["key"], lacks.nodes["key"])
        links = has.connections
        links = links[~np.isin(links["innovation"], lacks.connections["innovation"])]
        alone = links[~np.isin(links["source"], keys) & ~np.isin(links["target"], keys)]
        parts += [f"{sign} node {key}" for key in keys.tolist()]
        parts += [f"{sign} {connection_name(link, spec)}" for link in alone]
    return ", ".join(parts)

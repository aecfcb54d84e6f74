"""The genes of a script's genomes lie together in flat arrays, and are compiled together."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from neatlab.algorithms.neat_python.expression import express
from neatlab.algorithms.neat_python.settings import NetworkKind
from neatlab.network.compilation import CompiledNetworks, compile_networks, unscaled
from neatlab.network.graphs import Graphs


@dataclass
class GenePool:
    """A pool holds the genes of many genomes, and the networks compiled from them.

    During scoring, each kind of network that the script makes leaves an empty file in
    `kinds_folder`. So the run learns which kind to save, even from the script's own processes.
    """

    genes: Graphs
    inputs: int
    outputs: int
    compiled: dict[NetworkKind, CompiledNetworks] = field(default_factory=dict)
    kinds_folder: str = ""

    def networks(self, kind: NetworkKind) -> CompiledNetworks:
        if self.kinds_folder:
            _note_kind(self.kinds_folder, kind)
        if kind not in self.compiled:
            self.compiled[kind] = compile_networks(express(self.genes, kind), unscaled(self.inputs))
        return self.compiled[kind]


@lru_cache
def _note_kind(folder: str, kind: NetworkKind) -> None:
    with suppress(OSError):  # a pickled genome may outlive the folder
        Path(folder, kind).touch()

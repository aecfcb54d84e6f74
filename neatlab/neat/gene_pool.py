"""The flat arrays that hold the genes of many genomes, and the networks that are made of them."""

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
    """While a script scores these genomes, `kinds_folder` names a folder.

    Each kind of network that the script makes leaves an empty file there. So the run learns which
    kind it must save, even if the script makes its networks in processes of its own.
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

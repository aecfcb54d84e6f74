"""A genome as a script holds it: a place in a generation's flat arrays, and a fitness."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple, Self

from neatlab.neat.coverage import NotCovered, PartlyCovered
from neatlab.neat.genes import DefaultConnectionGene, DefaultNodeGene, connection_genes, node_genes
from neatlab.network.compilation import CompiledNetworks, unscaled
from neatlab.network.graphs import Graphs
from neatlab.network.network import Network
from neatlab.network.pruning import pruned
from neatlab.storage.layouts import CONNECTIONS, NODES

_DERIVED = ("pool", "place", "nodes", "connections")


class GenePool(NamedTuple):
    """The genes that some genomes share, and the same compiled."""

    graphs: Graphs
    compiled: CompiledNetworks
    outputs: int

    @classmethod
    def of(cls, network: Network) -> Self:
        graphs = Graphs.of([(network.nodes, network.connections)])
        return cls(graphs, network.compiled, network.outputs)


class DefaultGenome(PartlyCovered):
    """A script may add attributes of its own. A pickle or a copy holds only this one's genes."""

    known_as = "genome"

    def __init__(self, key: int, pool: GenePool | None = None, place: int = 0) -> None:
        if pool is None:
            raise NotCovered.of("Making a genome with neat.DefaultGenome(key)")
        self.key = key
        self.fitness: Any = None
        self.pool = pool
        self.place = place

    @property
    def network(self) -> Network:
        nodes, connections = self.pool.graphs.graph(self.place)
        return Network(self.pool.outputs, nodes, connections, self.pool.compiled.scaling)

    @cached_property
    def nodes(self) -> Mapping[int, DefaultNodeGene]:
        return node_genes(self.network)

    @cached_property
    def connections(self) -> Mapping[tuple[Any, ...], DefaultConnectionGene]:
        return connection_genes(self.network)

    def size(self) -> tuple[int, int]:
        """How many nodes and enabled connections it has."""
        network = self.network
        return len(network.nodes), network.enabled_connections

    def get_pruned_copy(self, genome_config: object) -> Self:
        """Without the genes that cannot reach an output."""
        return type(self)(self.key, GenePool.of(pruned(self.network)))

    def __str__(self) -> str:
        lines = [f"Key: {self.key}", f"Fitness: {self.fitness}", "Nodes:"]
        lines += [f"\t{key} {gene}" for key, gene in self.nodes.items()]
        lines.append("Connections:")
        lines += [f"\t{gene}" for gene in sorted(self.connections.values())]
        return "\n".join(lines)

    def __getstate__(self) -> tuple[Any, ...]:
        """The genes are packed as in a run's file, so that later versions can read them."""
        network = self.network
        own = {name: value for name, value in vars(self).items() if name not in _DERIVED}
        genes = NODES.pack(network.nodes), CONNECTIONS.pack(network.connections)
        return own, network.inputs, network.outputs, *genes

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        own, inputs, outputs, nodes, connections = state
        genes = NODES.unpack(nodes), CONNECTIONS.unpack(connections)
        vars(self).update(own)
        self.pool = GenePool.of(Network(outputs, *genes, unscaled(inputs)))
        self.place = 0

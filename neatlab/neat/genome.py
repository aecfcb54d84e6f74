"""A script's genome holds its fitness, and points to its genes in the generation's arrays."""

from collections.abc import Mapping
from typing import Any, NamedTuple, NoReturn, Self

import numpy as np

from neatlab.algorithms.neat_python.expression import (
    as_genes,
    has_responses,
    with_responses_in_weights,
)
from neatlab.core.errors import SettingsError
from neatlab.neat.coverage import NotCovered, PartlyCovered
from neatlab.neat.gene_pool import GenePool
from neatlab.neat.genes import (
    DefaultConnectionGene,
    DefaultNodeGene,
    ReadOnlyDict,
    connection_genes,
    gene_arrays,
    node_genes,
)
from neatlab.neat.graphs import required_for_output
from neatlab.neat.mixture import refuse_original
from neatlab.network.compilation import unscaled
from neatlab.network.graphs import Graphs
from neatlab.network.network import Network
from neatlab.storage.layouts import CONNECTIONS, NODES

GeneLocation = tuple[GenePool, int]  # the pool that holds a genome's genes, and its index there


class _Genes(NamedTuple):
    nodes: Mapping[int, DefaultNodeGene]
    connections: Mapping[tuple[Any, ...], DefaultConnectionGene]


def _refuse_genes(*_: object) -> NoReturn:
    raise NotCovered.of("Changing a genome's genes")


class DefaultGenome(PartlyCovered):
    """A script may set any attribute on a genome. A pickle or a copy holds only its own genes.

    A genome that neat-python pickled has no location until a config gives its number of inputs.
    """

    __slots__ = ("_neatlab_genes", "_neatlab_location")
    _known_as = "genome"

    def __init__(self, key: int, location: GeneLocation | None = None) -> None:
        if location is None:
            raise NotCovered.of("Making a genome with neat.DefaultGenome(key)")
        self.key = key
        self.fitness: Any = None
        self._neatlab_location: GeneLocation | None = location
        self._neatlab_genes: _Genes | None = None

    nodes = property(lambda self: _genes_of(self).nodes, _refuse_genes)
    connections = property(lambda self: _genes_of(self).connections, _refuse_genes)

    def size(self) -> tuple[int, int]:
        """Return the genome's numbers of nodes and of enabled connections."""
        if self._neatlab_location is None:
            return len(self.nodes), sum(gene.enabled for gene in self.connections.values())
        pool, place = self._neatlab_location
        nodes, connections = pool.genes.graph(place)
        return len(nodes), int(connections["enabled"].sum())

    def get_pruned_copy(self, genome_config: Any) -> Self:
        """Return a copy without disabled connections, and without genes that reach no output."""
        pool, place = location_of(self, genome_config)
        nodes, connections = pool.genes.graph(place)
        pairs = connections[["source", "target"]].tolist()
        outputs = nodes["key"][: pool.outputs].tolist()
        needed = list(required_for_output(range(pool.inputs), outputs, pairs))
        is_kept = connections["enabled"] & np.isin(connections["target"], needed)
        genes = Graphs.of([(nodes[np.isin(nodes["key"], needed)], connections[is_kept])])
        return type(self)(self.key, (GenePool(genes, pool.inputs, pool.outputs), 0))

    def __str__(self) -> str:
        lines = [f"Key: {self.key}", f"Fitness: {self.fitness}", "Nodes:"]
        lines += [f"\t{key} {gene}" for key, gene in self.nodes.items()]
        lines.append("Connections:")
        lines += [f"\t{gene}" for gene in sorted(self.connections.values())]
        return "\n".join(lines)

    def __getstate__(self) -> Any:
        """Pack the genes as a run's file does, so that later versions can read the pickle."""
        if self._neatlab_location is None:
            return vars(self) | _genes_of(self)._asdict()
        pool, place = self._neatlab_location
        nodes, connections = pool.genes.graph(place)
        packed = NODES.pack(nodes), CONNECTIONS.pack(connections)
        responses = nodes["response"].tolist() if has_responses(pool.genes) else []
        return vars(self), pool.inputs, pool.outputs, *packed, pool.kinds_folder, *responses

    def __setstate__(self, state: Any) -> None:
        self._neatlab_location = self._neatlab_genes = None
        if isinstance(state, dict):  # as neat-python pickles it
            self._neatlab_genes = _Genes(*(ReadOnlyDict(state[name]) for name in _Genes._fields))
            vars(self).update({name: state[name] for name in state if name not in _Genes._fields})
            return
        own, inputs, outputs, nodes, connections = state[:5]
        genes = Graphs.of([(NODES.unpack(nodes), CONNECTIONS.unpack(connections))])
        if responses := state[6:]:
            genes = as_genes(genes)
            genes.nodes["response"] = responses
        vars(self).update(own)
        self._neatlab_location = GenePool(genes, inputs, outputs, {}, *state[5:6]), 0


def location_of(genome: DefaultGenome, config: Any = None) -> GeneLocation:
    """Return the genome's pool and its index there. Only neat-python's pickles need `config`."""
    if type(genome) is not DefaultGenome:
        refuse_original(genome)
        raise NotCovered.of(f"A genome of the class {type(genome).__name__}")
    if genome._neatlab_location is None:
        inputs, outputs = config.num_inputs, config.num_outputs
        try:
            genes = gene_arrays(*_genes_of(genome), inputs, config.feed_forward)
            Network(outputs, *genes, unscaled(inputs)).check()
        except ValueError as error:
            raise SettingsError(f"Genome {genome.key} does not fit the config: {error}.") from None
        genome._neatlab_location = GenePool(Graphs.of([genes]), inputs, outputs), 0
    return genome._neatlab_location


def relocate(genome: DefaultGenome, location: GeneLocation) -> None:
    """Point a genome at another copy of its genes."""
    genome._neatlab_location = location


def founder_of(genome: DefaultGenome, config: Any) -> Network:
    """Return a genome as a network to start a run from, with responses folded into weights."""
    pool, place = location_of(genome, config)
    Network(pool.outputs, *pool.genes.graph(place), unscaled(pool.inputs)).check()
    genes = pool.genes.take(np.array([place]))
    if has_responses(genes):
        genes = with_responses_in_weights(genes)
    return Network(pool.outputs, *genes.graph(0), unscaled(pool.inputs))


def _genes_of(genome: DefaultGenome) -> _Genes:
    if genome._neatlab_genes is None:
        pool, place = location_of(genome)
        nodes, connections = pool.genes.graph(place)
        genome._neatlab_genes = _Genes(
            node_genes(nodes, pool.inputs), connection_genes(connections, pool.inputs)
        )
    return genome._neatlab_genes

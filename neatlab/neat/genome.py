"""A genome as a script holds it: a place in a generation's flat arrays, and a fitness."""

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
from neatlab.neat.mixture import refuse_neat_pythons
from neatlab.network.compilation import unscaled
from neatlab.network.graphs import Graphs
from neatlab.network.network import Network
from neatlab.storage.layouts import CONNECTIONS, NODES

Seat = tuple[GenePool, int]  # where a genome's genes lie


class _Genes(NamedTuple):
    nodes: Mapping[int, DefaultNodeGene]
    connections: Mapping[tuple[Any, ...], DefaultConnectionGene]


def _refuse_genes(*_: object) -> NoReturn:
    raise NotCovered.of("Changing a genome's genes")


class DefaultGenome(PartlyCovered):
    """All in its `__dict__` is the script's. A pickle or a copy holds only this genome's genes.

    A genome that neat-python pickled has no seat until a config says how many inputs it has.
    """

    __slots__ = ("_neatlab_genes", "_neatlab_seat")
    _known_as = "genome"

    def __init__(self, key: int, seat: Seat | None = None) -> None:
        if seat is None:
            raise NotCovered.of("Making a genome with neat.DefaultGenome(key)")
        self.key = key
        self.fitness: Any = None
        self._neatlab_seat: Seat | None = seat
        self._neatlab_genes: _Genes | None = None

    nodes = property(lambda self: _genes_of(self).nodes, _refuse_genes)
    connections = property(lambda self: _genes_of(self).connections, _refuse_genes)

    def size(self) -> tuple[int, int]:
        """Return how many nodes and enabled connections it has."""
        if self._neatlab_seat is None:
            return len(self.nodes), sum(gene.enabled for gene in self.connections.values())
        pool, place = self._neatlab_seat
        nodes, connections = pool.genes.graph(place)
        return len(nodes), int(connections["enabled"].sum())

    def get_pruned_copy(self, genome_config: Any) -> Self:
        """Return a copy without the disabled connections, and the genes that reach no output."""
        pool, place = seat_of(self, genome_config)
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
        """The genes are packed as in a run's file, so that later versions can read them."""
        if self._neatlab_seat is None:
            return vars(self) | _genes_of(self)._asdict()
        pool, place = self._neatlab_seat
        nodes, connections = pool.genes.graph(place)
        packed = NODES.pack(nodes), CONNECTIONS.pack(connections)
        responses = nodes["response"].tolist() if has_responses(pool.genes) else []
        return vars(self), pool.inputs, pool.outputs, *packed, pool.kinds_folder, *responses

    def __setstate__(self, state: Any) -> None:
        self._neatlab_seat = self._neatlab_genes = None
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
        self._neatlab_seat = GenePool(genes, inputs, outputs, {}, *state[5:6]), 0


def seat_of(genome: DefaultGenome, config: Any = None) -> Seat:
    """Return where the genes lie. Only a genome that neat-python pickled needs the config."""
    if type(genome) is not DefaultGenome:
        refuse_neat_pythons(genome)
        raise NotCovered.of(f"A genome of the class {type(genome).__name__}")
    if genome._neatlab_seat is None:
        inputs, outputs = config.num_inputs, config.num_outputs
        try:
            genes = gene_arrays(*_genes_of(genome), inputs, config.feed_forward)
            Network(outputs, *genes, unscaled(inputs)).check()
        except ValueError as error:
            raise SettingsError(f"Genome {genome.key} does not fit the config: {error}.") from None
        genome._neatlab_seat = GenePool(Graphs.of([genes]), inputs, outputs), 0
    return genome._neatlab_seat


def move(genome: DefaultGenome, seat: Seat) -> None:
    """Give a genome another place that holds the same genes."""
    genome._neatlab_seat = seat


def founder_of(genome: DefaultGenome, config: Any) -> Network:
    """Return a genome as a run's first generation takes it, with its responses in its weights."""
    pool, place = seat_of(genome, config)
    Network(pool.outputs, *pool.genes.graph(place), unscaled(pool.inputs)).check()
    genes = pool.genes.take(np.array([place]))
    if has_responses(genes):
        genes = with_responses_in_weights(genes)
    return Network(pool.outputs, *genes.graph(0), unscaled(pool.inputs))


def _genes_of(genome: DefaultGenome) -> _Genes:
    if genome._neatlab_genes is None:
        pool, place = seat_of(genome)
        nodes, connections = pool.genes.graph(place)
        genome._neatlab_genes = _Genes(
            node_genes(nodes, pool.inputs), connection_genes(connections, pool.inputs)
        )
    return genome._neatlab_genes

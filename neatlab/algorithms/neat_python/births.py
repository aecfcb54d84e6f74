"""A birth under neat-python's rules is shown with each genome as the network that it makes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numpy.random import Generator

from neatlab.algorithms.birth import Birth, Numbering, Relative
from neatlab.algorithms.genes.births import ClassicOperators
from neatlab.algorithms.neat_python.expression import as_genes, express
from neatlab.algorithms.neat_python.settings import NetworkKind
from neatlab.network.graphs import Graphs


def expressed_birth(birth: Birth, kind: NetworkKind) -> Birth:
    def expressed(genome: Any) -> Any:
        networks = express(Graphs.of([(genome.nodes, genome.connections)]), kind)
        return genome._replace(nodes=networks.nodes, connections=networks.connections)

    parents = [expressed(parent) for parent in birth.parents]
    return Birth(expressed(birth.child), birth.method, parents, expressed(birth.inherited))


@dataclass(frozen=True)
class NeatPythonOperators(ClassicOperators):
    """Operators for breeding by hand. They get networks, so each node's response starts at 1."""

    kind: NetworkKind = "feed_forward"

    def cross(self, parents: Sequence[Relative], rng: Generator) -> Birth:
        return expressed_birth(super().cross([*map(_with_responses, parents)], rng), self.kind)

    def mutate(self, parent: Relative, numbering: Numbering, rng: Generator) -> Birth:
        return expressed_birth(super().mutate(_with_responses(parent), numbering, rng), self.kind)


def _with_responses(genome: Relative) -> Relative:
    return genome._replace(nodes=as_genes(Graphs.of([(genome.nodes, genome.connections)])).nodes)

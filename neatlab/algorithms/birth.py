"""A birth records how a genome was made: its parents, their genes, and its mutations."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.population import NOBODY, Population

BLEND = -1  # the donor of a gene that no one parent gave


class Relative(NamedTuple):
    """A parent or a child in a birth. A genome that the user bred by hand has no id."""

    nodes: np.ndarray
    connections: np.ndarray
    id: int = NOBODY
    born: int = 0
    fitness: float = math.nan  # the run adds it, since an algorithm may be told novelty instead
    share: float = math.nan  # its weight, if the child is a weighted mean
    role: str = ""  # if it is no ordinary parent

    @classmethod
    def of(cls, population: Population, member: int) -> Self:
        id, born, *_ = population.members[member].tolist()
        return cls(*population.graphs.graph(member), id, born)


class Inheritance(NamedTuple):
    """A child's genes before mutation, each with the index of the parent that gave it, or BLEND."""

    name: str  # the step that gave these genes, such as "Crossover"
    nodes: np.ndarray
    connections: np.ndarray
    node_donors: np.ndarray
    connection_donors: np.ndarray
    blend: str = ""  # describes the genes whose donor is BLEND

    @classmethod
    def from_one(cls, name: str, genome: Relative, donor: int = 0, blend: str = "") -> Self:
        """Return an inheritance in which all of the genome's genes come from one parent."""
        node_donors = np.full(len(genome.nodes), donor)
        connection_donors = np.full(len(genome.connections), donor)
        return cls(name, genome.nodes, genome.connections, node_donors, connection_donors, blend)

    @classmethod
    def from_mix(cls, name: str, genome: Relative, mate: Relative, blend: str) -> Self:
        """Return an inheritance of a parent's genes, blended where its mate has them too."""
        shares_node = np.isin(genome.nodes["key"], mate.nodes["key"])
        shares_link = np.isin(genome.connections["innovation"], mate.connections["innovation"])
        node_donors = np.where(shares_node, BLEND, 0)
        connection_donors = np.where(shares_link, BLEND, 0)
        return cls(name, genome.nodes, genome.connections, node_donors, connection_donors, blend)


class Birth(NamedTuple):
    """A record of how a child was made. Where `child` differs from `inherited`, it has mutated."""

    child: Relative
    method: str  # a sentence or two
    parents: Sequence[Relative] = ()
    inherited: Inheritance | None = None  # None if nothing came before the child

    @classmethod
    def of_clone(cls, child: Relative, parent: Relative) -> Self:
        method = "It is a copy of one parent, then mutated."
        return cls(child, method, [parent], Inheritance.from_one("Copy", parent))


class Numbering(NamedTuple):
    """The next unused innovation number and node key."""

    innovation: int = 0
    key: int = 0


class Operators(ABC):
    """A run's crossover and mutation, for the user to apply by hand without changing the run."""

    numbering = Numbering()  # as it stands in the run

    @abstractmethod
    def cross(self, parents: Sequence[Relative], rng: Generator) -> Birth:
        """Cross two parents, of which the first is the fitter. Do not mutate the child."""

    @abstractmethod
    def mutate(self, parent: Relative, numbering: Numbering, rng: Generator) -> Birth:
        """Mutate a copy of the parent. New genes take their numbers from `numbering`."""

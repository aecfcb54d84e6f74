"""How a genome was made: from which parents, with which genes of each, and what mutation did."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.population import NOBODY, Population

BLEND = -1  # the donor of a gene that no one parent gave


class Relative(NamedTuple):
    """A genome that takes part in a birth. One that was made by hand has no id."""

    nodes: np.ndarray
    connections: np.ndarray
    id: int = NOBODY
    born: int = 0
    fitness: float = math.nan  # the run adds it, since an algorithm may be told novelty instead
    share: float = math.nan  # of a weighted mean
    role: str = ""  # if it is no ordinary parent

    @classmethod
    def of(cls, population: Population, member: int) -> Self:
        id, born, *_ = population.members[member].tolist()
        return cls(*population.graphs.graph(member), id, born)


class Inheritance(NamedTuple):
    """A child before mutation. A donor is the place of the parent that gave a gene, or BLEND."""

    name: str  # of the step that gave it, such as "Crossover"
    nodes: np.ndarray
    connections: np.ndarray
    node_donors: np.ndarray
    connection_donors: np.ndarray
    blend: str = ""  # what a gene is whose donor is BLEND

    @classmethod
    def from_one(cls, name: str, genome: Relative, donor: int = 0, blend: str = "") -> Self:
        """These genes, all with one donor."""
        node_donors = np.full(len(genome.nodes), donor)
        connection_donors = np.full(len(genome.connections), donor)
        return cls(name, genome.nodes, genome.connections, node_donors, connection_donors, blend)

    @classmethod
    def from_mix(cls, name: str, genome: Relative, mate: Relative, blend: str) -> Self:
        """The first parent's genes, of which those that the mate has too are blends."""
        shares_node = np.isin(genome.nodes["key"], mate.nodes["key"])
        shares_link = np.isin(genome.connections["innovation"], mate.connections["innovation"])
        node_donors = np.where(shares_node, BLEND, 0)
        connection_donors = np.where(shares_link, BLEND, 0)
        return cls(name, genome.nodes, genome.connections, node_donors, connection_donors, blend)


class Birth(NamedTuple):
    """Whatever differs between `inherited` and `child` is the work of mutation."""

    child: Relative
    method: str  # a sentence or two
    parents: Sequence[Relative] = ()
    inherited: Inheritance | None = None  # None if nothing came before the child

    @classmethod
    def of_clone(cls, child: Relative, parent: Relative) -> Self:
        method = "It is a copy of one parent, then mutated."
        return cls(child, method, [parent], Inheritance.from_one("Copy", parent))


class Numbering(NamedTuple):
    """The first innovation number and the first node key that are still free."""

    innovation: int = 0
    key: int = 0


class Operators(ABC):
    """A run's crossover and mutation, to use by hand. They change nothing in the run."""

    numbering = Numbering()  # as it stands in the run

    @abstractmethod
    def cross(self, parents: Sequence[Relative], rng: Generator) -> Birth:
        """Crossover without mutation, of two parents. The fitter is first."""

    @abstractmethod
    def mutate(self, parent: Relative, numbering: Numbering, rng: Generator) -> Birth:
        """Mutation without crossover. New genes take their numbers from `numbering`."""

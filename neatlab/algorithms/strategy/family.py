"""A family is a centre genome and the children sampled around it, which give the next centre."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.population import NOBODY, Population, offspring_identities
from neatlab.algorithms.strategy.adam import averaging, climbed
from neatlab.algorithms.strategy.gaussian import Gaussian, draw_noise, steadied, updated
from neatlab.algorithms.strategy.settings import StrategySettings
from neatlab.network.graphs import BIAS_INPUT, Graphs

MOST_PARENTS_LISTED = 32
ABOUT_AS_LONG = 0.9


class Units(NamedTuple):
    """The standard deviation of each kind of number in a genome, at a step of 1."""

    weight: float
    node_bias: float
    bias_input: float

    @classmethod
    def of(cls, settings: StrategySettings, inputs: int, has_node_biases: bool = True) -> "Units":
        weight = 1 / math.sqrt(inputs + 1)
        bias = weight * settings.bias_scale
        return cls(weight, bias if has_node_biases else 0.0, bias)

    def each(self, nodes: np.ndarray, connections: np.ndarray) -> np.ndarray:
        """Return the unit of each of a genome's numbers. A disabled connection's is zero."""
        weights = np.where(connections["source"] == BIAS_INPUT, self.bias_input, self.weight)
        biases = np.full(len(nodes), self.node_bias)
        return np.concatenate([biases, weights * connections["enabled"]])


class Family(NamedTuple):
    """A centre genome, the distribution that its children are sampled from, and their noise.

    `nodes` and `connections` are the centre, which is a moving average of the distribution's means.
    The distribution has a dimension for each of the centre's biases, and then for each weight.
    `parents` holds the members of the last population that the centre came from, fittest first.
    A centre with only one parent is a copy of that member, or a new start if the parent is NOBODY.
    """

    nodes: np.ndarray
    connections: np.ndarray
    gaussian: Gaussian
    parents: np.ndarray
    noise: np.ndarray = np.zeros((0, 0))  # a row for each child
    survival: float = 1.0  # the share of the children that lasted about as long as the centre

    @classmethod
    def of(cls, graphs: Graphs, member: int, step: float, units: Units) -> "Family":
        """Start a family whose centre is one member of a population."""
        nodes, connections = graphs.graph(member)
        mean = numbers_of(nodes, connections)
        gaussian = Gaussian.around(mean, step, units.each(nodes, connections))
        return cls(nodes, connections, gaussian, np.array([member]))

    def with_step(self, step: float) -> "Family":
        return self._replace(gaussian=self.gaussian._replace(step=step))

    def with_children(self, count: int, settings: StrategySettings, rng: Generator) -> "Family":
        noise = draw_noise(count, len(self.gaussian.mean), settings.mirrored, rng)
        return self._replace(noise=noise)

    def children(self) -> Graphs:
        return with_numbers(self.nodes, self.connections, self.gaussian.samples(self.noise))

    def recombined(
        self, centre: int, children: np.ndarray, fitness: np.ndarray, settings: StrategySettings
    ) -> "Family":
        """Return the family after it has learned from its children.

        `centre` and `children` are places in `fitness`, which covers the whole population.
        """
        if len(children) == 1 and fitness[children[0]] > fitness[centre]:
            return self.moved_to(int(children[0]), *self.children().graph(0))
        if len(children) < 2:
            return self._replace(parents=np.array([centre]))
        gaussian = self._learned(fitness[children], settings)
        old = numbers_of(self.nodes, self.connections)
        average = gaussian.mean + averaging(gaussian, settings) * (old - gaussian.mean)
        nodes, connections = with_numbers(self.nodes, self.connections, average[None]).graph(0)
        ranked = children[(-fitness[children]).argsort(kind="stable")]
        count = min(max(len(children) // 2, 2), MOST_PARENTS_LISTED)
        return Family(nodes, connections, gaussian, ranked[:count])

    def grown(self, nodes: np.ndarray, connections: np.ndarray, units: Units) -> "Family":
        """Return the family with a child's structure. New genes keep the child's values."""
        is_kept = np.isin(self.connections["innovation"], connections["innovation"])
        if not is_kept.all():
            gaussian = self.gaussian.narrowed(np.r_[np.ones(len(self.nodes), bool), is_kept])
            pruned = Family(self.nodes, self.connections[is_kept], gaussian, self.parents)
            return pruned.grown(nodes, connections, units)
        if (len(nodes), len(connections)) == (len(self.nodes), len(self.connections)):
            return self
        node_places = nodes["key"].searchsorted(self.nodes["key"])
        connection_places = connections["innovation"].searchsorted(self.connections["innovation"])
        places = np.concatenate([node_places, len(nodes) + connection_places])
        mean = numbers_of(nodes, connections)
        average = mean.copy()
        mean[places] = self.gaussian.mean
        average[places] = numbers_of(self.nodes, self.connections)
        gaussian = self.gaussian.extended(places, mean, units.each(nodes, connections))
        nodes, connections = with_numbers(nodes, connections, average[None]).graph(0)
        return Family(nodes, connections, gaussian, self.parents)

    def moved_to(self, member: int, nodes: np.ndarray, connections: np.ndarray) -> "Family":
        """Return the family centred on a member, which must have the same genes as its centre."""
        gaussian = self.gaussian._replace(mean=numbers_of(nodes, connections))
        return Family(nodes, connections, gaussian, np.array([member]))

    def _learned(self, fitness: np.ndarray, settings: StrategySettings) -> Gaussian:
        """Return the distribution after its children, two or more, have earned this fitness."""
        if settings.rule == "adam":
            return climbed(self.gaussian, self.noise, fitness, settings)
        have_failed = settings.shorten_after_failure and self.survival < settings.survival
        gaussian = self.gaussian
        if not (have_failed and np.ptp(fitness) == 0):
            gaussian = updated(gaussian, self.noise, fitness, settings)
        return steadied(gaussian, self.survival, settings)


def population_of(
    families: Sequence[Family],
    children: Sequence[Graphs],
    last: Population,
    next_id: int,
    generation: int,
) -> Population:
    """Return a population that lists every family's centre, and then each family's children."""
    rows = np.full((len(families), max(len(family.parents) for family in families)), NOBODY)
    for row, family in zip(rows, families, strict=True):
        row[: len(family.parents)] = family.parents
    matings = np.concatenate([rows, rows.repeat([brood.size for brood in children], axis=0)])
    is_unchanged = np.zeros(len(matings), bool)
    is_unchanged[: len(families)] = (rows != NOBODY).sum(axis=1) == 1
    members, parents = offspring_identities(
        last.members, last.parents, matings, is_unchanged, next_id, generation
    )
    centres = Graphs.of([(family.nodes, family.connections) for family in families])
    return Population(members, parents, Graphs.joined([centres, *children]))


def children_of(families: Sequence[Family]) -> list[np.ndarray]:
    """Return the places of each family's children in the population."""
    counts = [len(family.noise) for family in families]
    return np.split(len(families) + np.arange(sum(counts)), np.cumsum(counts)[:-1])


def with_survival(families: Sequence[Family], lengths: np.ndarray | None) -> tuple[Family, ...]:
    """Note in each family what share of its children lasted about as long as its centre.

    `lengths` holds the length of each member's episodes, or is None if those are not known.
    """
    if lengths is None:
        return tuple(families)
    broods = children_of(families)
    lasted = [lengths[own] >= ABOUT_AS_LONG * lengths[centre] for centre, own in enumerate(broods)]
    return tuple(
        family._replace(survival=float(own.mean())) if len(own) else family
        for family, own in zip(families, lasted, strict=True)
    )


def centre_first(families: Sequence[Family], fitness: np.ndarray) -> np.ndarray:
    """Order the members by fitness, but put the best of the centres that have just moved first.

    The fittest child was often only lucky, and a centre has averaged that luck away.
    """
    ranked = (-fitness).argsort(kind="stable")
    moved = [centre for centre, family in enumerate(families) if len(family.parents) > 1]
    first = ranked[np.isin(ranked, moved)][:1]
    return np.concatenate([first, ranked[~np.isin(ranked, first)]])


def with_numbers(nodes: np.ndarray, connections: np.ndarray, numbers: np.ndarray) -> Graphs:
    """Copy a genome for each row of `numbers`, which holds biases and then weights."""
    node_rows = nodes[None].repeat(len(numbers), axis=0)
    connection_rows = connections[None].repeat(len(numbers), axis=0)
    node_rows["bias"] = numbers[:, : len(nodes)]
    connection_rows["weight"] = numbers[:, len(nodes) :]
    places = np.arange(len(numbers) + 1, dtype=np.int64)
    return Graphs(
        node_rows.ravel(), places * len(nodes), connection_rows.ravel(), places * len(connections)
    )


def numbers_of(nodes: np.ndarray, connections: np.ndarray) -> np.ndarray:
    """Return a genome's biases, and then its weights."""
    return np.concatenate([nodes["bias"], connections["weight"]])

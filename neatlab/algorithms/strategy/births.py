"""This module explains an evolution strategy's births, and offers its breeding by hand.

A family is a centre genome and the children sampled around it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.birth import BLEND, Birth, Inheritance, Numbering, Operators, Relative
from neatlab.algorithms.population import NOBODY, Population
from neatlab.algorithms.strategy.adam import averaging, centred_ranks
from neatlab.algorithms.strategy.family import Family, Units, children_of, numbers_of, with_numbers
from neatlab.algorithms.strategy.gaussian import recombination_weights
from neatlab.algorithms.strategy.settings import StrategySettings
from neatlab.network.graphs import Graphs

MEAN = "Mean"
WEIGHTED = "weighted mean"
CLIMBED = "moved by Adam"
KEPT = "kept from before"
BLENDS = {"cma": WEIGHTED, "adam": CLIMBED}


@dataclass(frozen=True)
class FamilyBirths:
    """A function that gives the birth of each member of `population`, which `families` bred.

    `last_families`, `last` and `fitness` belong to the generation before. At the start of a run,
    `fitness` is empty.
    """

    families: Sequence[Family]
    population: Population
    last_families: Sequence[Family]
    last: Population
    fitness: np.ndarray
    settings: StrategySettings

    def __call__(self, member: int) -> Birth:
        child = Relative.of(self.population, member)
        if member < len(self.families):
            return self._centre(self.families[member], child)
        broods = children_of(self.families)
        family = next(
            own for own, brood in zip(self.families, broods, strict=True) if member in brood
        )
        parents, inherited, source = self._mean(family)
        method = f"It was drawn at a step of {family.gaussian.step:.2g} around {source}."
        return Birth(child, method, parents, inherited)

    def _mean(self, family: Family) -> tuple[list[Relative], Inheritance, str]:
        """Return the parents of a family's mean, its genes, and words for where it came from."""
        genes = with_numbers(family.nodes, family.connections, family.gaussian.mean[None])
        mean = Relative(*genes.graph(0))
        listed = family.parents[family.parents != NOBODY]
        if not len(listed):
            return [], Inheritance.from_one(MEAN, mean, BLEND, "new start"), "a new start"
        first = Relative.of(self.last, listed[0])
        if _are_alike(first, mean):
            return [first], Inheritance.from_one("Copy", first), "one parent"
        if len(listed) == 1:
            source = "a mean that stayed put, as its centre A had no children to learn from"
            return [first], Inheritance.from_one(MEAN, mean, BLEND, KEPT), source
        centre, chosen = self._chosen(listed[0])
        if not chosen:
            source = "a mean that stayed put, as all the last children ranked alike"
            return [first], _blended(MEAN, mean, centre, 0, KEPT), source
        inherited = _blended(MEAN, mean, centre, 0, BLENDS[self.settings.rule])
        return chosen, inherited, self._mean_in_words(chosen)

    def _mean_in_words(self, chosen: Sequence[Relative]) -> str:
        parents = f"the {len(chosen)} best children" if len(chosen) > 1 else "the best child"
        if self.settings.rule == "adam":
            return (
                f"the last mean, which Adam has moved towards {parents} of the last centre and "
                "away from the worst"
            )
        decay = f", less {self.settings.decay:.1%} of decay" * bool(self.settings.decay)
        return f"the weighted mean of {parents} of the last centre{decay}"

    def _centre(self, family: Family, child: Relative) -> Birth:
        if len(family.parents) < 2:
            return Birth(child, "It is the centre that a search starts from, and has no parents.")
        centre, chosen = self._chosen(family.parents[0])
        kept = averaging(family.gaussian, self.settings)
        method = f"It is a centre, which is not mutated: {kept:.0%} of the last centre, and "
        if chosen:
            method += f"{1 - kept:.0%} of {self._mean_in_words(chosen)}."
        else:
            method += "the rest of a mean that stayed put, as all its children ranked alike."
        parents = [centre._replace(share=kept, role="last centre")]
        parents += [parent._replace(share=parent.share * (1 - kept)) for parent in chosen]
        if not chosen and len(child.connections) > len(centre.connections):
            parents.append(Relative.of(self.last, family.parents[0]))
        inherited = _blended("Centre", child, centre, 1, BLENDS[self.settings.rule])
        return Birth(child, method, parents, inherited)

    def _chosen(self, fittest: int) -> tuple[Relative, list[Relative]]:
        """Return the centre that bred a member, and the children that its mean moved towards."""
        broods = children_of(self.last_families)
        place = next(place for place, brood in enumerate(broods) if fittest in brood)
        centre = Relative.of(self.last, place)
        fitness = self.fitness[broods[place]]
        if fitness.min() == fitness.max():
            return centre, []
        if self.settings.rule == "adam":  # its mean is no mix of the children, so none has a share
            shares = np.where(centred_ranks(fitness) > 0, math.nan, 0.0)
        else:
            shares = recombination_weights(fitness)
        return centre, [
            Relative.of(self.last, broods[place][each])._replace(share=shares[each])
            for each in (-fitness).argsort(kind="stable")
            if shares[each] != 0
        ]


@dataclass(frozen=True)
class FamilyOperators(Operators):
    """Crossover and mutation by hand. If given, `grow` samples children that may gain genes."""

    families: Sequence[Family]
    population: Population
    units: Units
    settings: StrategySettings
    grow: Callable[[Family, Numbering, Generator], Graphs] | None = None
    numbering: Numbering = Operators.numbering

    def cross(self, parents: Sequence[Relative], rng: Generator) -> Birth:
        """Combine two parents by the strategy's update, as if they were children of one centre."""
        if self.settings.rule == "adam":
            return self._climbed(*parents)
        shares = recombination_weights(np.arange(4.0, 0, -1))[:2]
        first, second = parents
        mean = Relative(
            _mixed(first.nodes, second.nodes, "key", "bias", shares[1]),
            _mixed(first.connections, second.connections, "innovation", "weight", shares[1]),
        )
        inherited = Inheritance.from_mix(MEAN, mean, second, WEIGHTED)
        method = "Each matching gene is a mean that is weighted by rank; the others come from A."
        weighed = [first._replace(share=shares[0]), second._replace(share=shares[1])]
        return Birth(mean, method, weighed, inherited)

    def mutate(self, parent: Relative, numbering: Numbering, rng: Generator) -> Birth:
        family = self._around(parent).with_children(1, self.settings, rng)
        children = self.grow(family, numbering, rng) if self.grow else family.children()
        method = f"It was drawn at a step of {family.gaussian.step:.2g} around one parent."
        return Birth.of_clone(Relative(*children.graph(0)), parent)._replace(method=method)

    def _climbed(self, first: Relative, second: Relative) -> Birth:
        """Take Adam's first step from halfway between two parents, as if they were a mirrored pair.

        That step is equally long for every gene, however much the parents differ in it.
        """
        nodes = _mixed(first.nodes, second.nodes, "key", "bias", 0.5)
        connections = _mixed(first.connections, second.connections, "innovation", "weight", 0.5)
        middle = numbers_of(nodes, connections)
        direction = np.sign(numbers_of(first.nodes, first.connections) - middle)
        length = self.settings.rate * self._around(first).gaussian.step
        moved = middle + length * self.units.each(nodes, connections) * direction
        mean = Relative(*with_numbers(nodes, connections, moved[None]).graph(0))
        method = (
            "Each matching gene starts halfway between the two, and Adam moves it one step "
            "towards A, the fitter. The others come from A."
        )
        inherited = Inheritance.from_mix(MEAN, mean, second, CLIMBED)
        return Birth(mean, method, [first, second], inherited)

    def _around(self, parent: Relative) -> Family:
        """Return a family centred on a genome, with what the genome's own family has learned.

        A genome that belongs to no family of this generation borrows from the first.
        """
        ids = self.population.members["id"]
        homes = [
            family
            for centre, (family, brood) in enumerate(
                zip(self.families, children_of(self.families), strict=True)
            )
            if parent.id == ids[centre] or parent.id in ids[brood]
        ]
        family = (homes or self.families)[0]
        if homes or _have_same_genes(family, parent):
            grown = family.grown(parent.nodes, parent.connections, self.units)
            return grown.moved_to(NOBODY, parent.nodes, parent.connections)
        graphs = Graphs.of([(parent.nodes, parent.connections)])
        return Family.of(graphs, 0, family.gaussian.step, self.units)


def _have_same_genes(family: Family, genome: Relative) -> bool:
    return np.array_equal(family.nodes["key"], genome.nodes["key"]) and np.array_equal(
        family.connections["innovation"], genome.connections["innovation"]
    )


def _are_alike(one: Relative, other: Relative) -> bool:
    return np.array_equal(one.nodes, other.nodes) and np.array_equal(
        one.connections, other.connections
    )


def _blended(
    name: str, genome: Relative, centre: Relative, fittest: int, blend: str
) -> Inheritance:
    """Mark the genes that the last centre had as blends, and the rest as its fittest child's."""
    had_node = np.isin(genome.nodes["key"], centre.nodes["key"])
    had_connection = np.isin(genome.connections["innovation"], centre.connections["innovation"])
    node_donors = np.where(had_node, BLEND, fittest)
    connection_donors = np.where(had_connection, BLEND, fittest)
    return Inheritance(
        name, genome.nodes, genome.connections, node_donors, connection_donors, blend
    )


def _mixed(
    ours: np.ndarray, theirs: np.ndarray, identity: str, number: str, their_share: float
) -> np.ndarray:
    """Return the genes `ours`, each moved `their_share` of the way to its match in `theirs`."""
    _, here, there = np.intersect1d(ours[identity], theirs[identity], return_indices=True)
    mixed = ours.copy()
    mixed[number][here] += their_share * (theirs[number][there] - ours[number][here])
    return mixed

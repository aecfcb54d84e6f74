"""In adaptive breeding, each species is a Gaussian around a centre, with its own step size.

A species' family is its centre genome and the children sampled around it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neatlab.algorithms.population import Population
from neatlab.algorithms.species.offspring import apportion
from neatlab.algorithms.species.settings import PopulationSettings
from neatlab.algorithms.strategy.family import Family, Units, children_of, with_survival
from neatlab.algorithms.strategy.settings import StrategySettings

FEWEST_CHILDREN = 4  # with fewer a species learns too little, so it gets none
STANDING_RATE = 0.15
INHERITED = 0.5  # a new species' share of its parent's standing, so that luck cannot put it first
CLAIM_BEHIND = 0.1  # a species' share of children, relative to the one ranked ahead of it


class Niche(NamedTuple):
    """An adaptive species.

    `standing` is a moving average of the share of the population that the species' centre beats.
    """

    species: int
    family: Family
    standing: float = 0.5


def scored_niches(niches: Sequence[Niche], lengths: np.ndarray | None) -> tuple[Niche, ...]:
    families = with_survival([niche.family for niche in niches], lengths)
    return tuple(niche._replace(family=own) for niche, own in zip(niches, families, strict=True))


def next_niches(
    niches: Sequence[Niche],
    population: Population,
    fitness: np.ndarray,
    units: Units,
    settings: StrategySettings,
    crosses: bool,
) -> list[Niche]:
    """Update each species' centre and step size from a scored population. Return them by id.

    A family learns from all the children that it bred, whichever species they joined, and takes the
    structure of its fittest child. Unless `crosses` is set, it takes that child's weights too. A
    new species is centred on its fittest member, and starts from what that member's family had
    learned.
    """
    beaten = np.sort(fitness).searchsorted(fitness) / len(fitness)
    children = children_of([niche.family for niche in niches])
    places = {niche.species: place for place, niche in enumerate(niches)}
    following = []
    for species in np.unique(population.members["species"]).tolist():
        if species in places:
            centre = places[species]
            niche = niches[centre]
            family = niche.family.recombined(centre, children[centre], fitness, settings)
            fittest = int(family.parents[0])
            genome = population.graphs.graph(fittest)
            family = family.grown(*genome, units)
            if not crosses and fittest != centre:
                family = family.moved_to(fittest, *genome)
        else:
            members = np.flatnonzero(population.members["species"] == species)
            centre = int(members[fitness[members].argmax()])
            niche = next(each for each, own in zip(niches, children, strict=True) if centre in own)
            genome = population.graphs.graph(centre)
            family = niche.family.grown(*genome, units).moved_to(centre, *genome)
            niche = niche._replace(standing=INHERITED * niche.standing)
        standing = niche.standing + STANDING_RATE * (float(beaten[centre]) - niche.standing)
        following.append(Niche(species, family, standing))
    return following


def child_claims(species: int, settings: PopulationSettings) -> np.ndarray:
    """Return each species' relative share of the children, from the best species to the worst."""
    return CLAIM_BEHIND ** (settings.pressure * np.arange(species))


def child_counts(species: int, settings: PopulationSettings) -> np.ndarray:
    """Return each species' number of children, from the best species to the worst."""
    claims = child_claims(species, settings)
    total = settings.size - len(claims)
    rests = apportion(claims, total) < FEWEST_CHILDREN
    rests[0] = False
    return apportion(np.where(rests, 0, claims), total)

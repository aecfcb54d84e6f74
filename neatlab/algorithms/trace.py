"""What an algorithm notes of one generation's breeding, when it is asked to."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from neatlab.algorithms.birth import Birth, Relative
from neatlab.algorithms.population import NOBODY, Population


class ShareStep(NamedTuple):
    """One figure for each species, on the way from its fitness to its children."""

    name: str
    values: np.ndarray  # NaN for a species that was removed before this step
    meaning: str
    is_fraction: bool = False


class OffspringShares(NamedTuple):
    """How the scored species shared the next generation. The last step counts their children."""

    species: np.ndarray
    steps: list[ShareStep]
    rule: str


@dataclass
class BreedingTrace:
    """`begin` and `ask` fill it in. That draws nothing from their random stream."""

    births: Callable[[int], Birth] | None = None  # of each newborn, by its place in the population
    shares: OffspringShares | None = None

    def birth(self, population: Population, member: int) -> Birth:
        """Where no births are noted, a member is random, or a mutant of a founder beside it."""
        if self.births:
            return self.births(member)
        child = Relative.of(population, member)
        parent = population.parents[member, 0]
        if parent == NOBODY:
            return Birth(child, "It was drawn at random, and has no parents.")
        founder = population.members["id"].tolist().index(parent)
        return Birth.of_clone(child, Relative.of(population, founder))

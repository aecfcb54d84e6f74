"""A trace holds an algorithm's notes on how it bred one generation, made only on request."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from neatlab.algorithms.birth import Birth, Relative
from neatlab.algorithms.population import NOBODY, Population


class ShareStep(NamedTuple):
    """One step in sharing out offspring, such as mean fitness, with a value for each species."""

    name: str
    values: np.ndarray  # NaN for a species that was removed before this step
    meaning: str
    is_fraction: bool = False


class OffspringShares(NamedTuple):
    """The steps by which species shared the next generation. The last one counts their children."""

    species: np.ndarray
    steps: list[ShareStep]
    rule: str


@dataclass
class BreedingTrace:
    """Notes that an algorithm makes as it breeds. Making them uses no random numbers."""

    births: Callable[[int], Birth] | None = None  # explains a genome's birth, given its index
    shares: OffspringShares | None = None

    def birth(self, population: Population, member: int) -> Birth:
        """Return how a genome was made. Without notes, it is random or a saved network's mutant."""
        if self.births:
            return self.births(member)
        child = Relative.of(population, member)
        parent = population.parents[member, 0]
        if parent == NOBODY:
            return Birth(child, "It was drawn at random, and has no parents.")
        founder = population.members["id"].tolist().index(parent)
        return Birth.of_clone(child, Relative.of(population, founder))

"""This module defines what NEAT needs from a way of breeding, such as classic or adaptive."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.birth import Operators
from neatlab.algorithms.results import Results
from neatlab.algorithms.species.state import NeatState
from neatlab.algorithms.trace import BreedingTrace
from neatlab.network.graphs import Graphs
from neatlab.network.network import Network
from neatlab.settings.values import Settings


class Brood(NamedTuple):
    """A new generation that has not been assigned to species yet."""

    state: NeatState
    representatives: Graphs  # a genome of each of the state's species, to measure distances from
    homes: np.ndarray  # the species that bred each member, or NOBODY
    may_adapt: bool = True  # the threshold may move while they are assigned


@dataclass(frozen=True)
class Breeding(ABC):
    """A way to breed each generation's genomes. The caller assigns them to species."""

    settings: Settings
    inputs: int
    outputs: int
    trace: BreedingTrace | None = None

    @property
    def pruning(self) -> float:
        """Return the chance that a child loses a connection because small networks are wanted."""
        is_wanted = self.settings.get("objectives.size") and self.settings["mutation.structural"]
        return self.settings["objectives.pruning"] if is_wanted else 0.0

    @staticmethod
    @abstractmethod
    def unused() -> Iterator[str]:
        """Yield the keys of NEAT's settings that have no effect on this way of breeding."""

    @abstractmethod
    def begin(self, founders: Sequence[Network], rng: Generator) -> Brood: ...

    @abstractmethod
    def ask(
        self, state: NeatState, generation: int, edited: Collection[str], rng: Generator
    ) -> Brood: ...

    @abstractmethod
    def tell(self, state: NeatState, generation: int, results: Results) -> NeatState:
        """Note whether the population has made progress. Its species have been updated already."""

    @abstractmethod
    def operators(self, state: NeatState, generation: int) -> Operators: ...

    def likely_best(self, state: NeatState, selection_fitness: np.ndarray) -> np.ndarray:
        return (-selection_fitness).argsort(kind="stable")

    def statistics(self, state: NeatState) -> dict[str, float]:
        return {}

"""The species of one generation, as scripts and their reporters read them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from neatlab.neat.checkpoint_file import Checkpoint
from neatlab.neat.coverage import PartlyCovered
from neatlab.neat.genes import ReadOnlyDict
from neatlab.neat.genome import DefaultGenome


@dataclass(frozen=True)
class Species(PartlyCovered):
    """Its `key` is the number that the window shows."""

    known_as: ClassVar[str] = "species"
    adjusted_fitness: ClassVar[None] = None

    key: int
    created: int
    last_improved: int
    members: Mapping[int, DefaultGenome]

    @property
    def fitness(self) -> float | None:
        """That of its best, by which its progress is judged."""
        return max((each for each in self.get_fitnesses() if each is not None), default=None)

    def get_fitnesses(self) -> list[float]:
        return [genome.fitness for genome in self.members.values()]


@dataclass
class DefaultSpeciesSet(PartlyCovered):
    """`ids` holds each genome's species. `created` and `improved` hold generations, by species."""

    known_as: ClassVar[str] = "population.species"

    genomes: Sequence[DefaultGenome]
    ids: np.ndarray
    created: dict[int, int]
    improved: dict[int, int]
    make_checkpoint: Callable[[], Checkpoint]  # a Checkpointer is given nothing else that could

    @cached_property
    def species(self) -> Mapping[int, Species]:
        found = []
        for id, created in self.created.items():
            members = [self.genomes[place] for place in np.flatnonzero(self.ids == id).tolist()]
            by_key = ReadOnlyDict({genome.key: genome for genome in members})
            found.append(Species(id, created, self.improved[id], by_key))
        return ReadOnlyDict((each.key, each) for each in found)

    @cached_property
    def genome_to_species(self) -> Mapping[int, int]:
        keys = [genome.key for genome in self.genomes]
        return ReadOnlyDict(zip(keys, self.ids.tolist(), strict=True))

    def get_species_id(self, individual_id: int) -> int:
        return self.genome_to_species[individual_id]

    def get_species(self, individual_id: int) -> Species:
        return self.species[self.get_species_id(individual_id)]

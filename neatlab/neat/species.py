"""Scripts and their reporters read a generation's species through these classes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from neatlab.neat.checkpoint_file import Checkpoint
from neatlab.neat.coverage import PartlyCovered
from neatlab.neat.genes import ReadOnlyDict
from neatlab.neat.genome import DefaultGenome
from neatlab.neat.math_util import stat_functions


@dataclass(eq=False)
class Species(PartlyCovered):
    """This is one species of a generation. Its `key` is the number that the window shows."""

    _known_as: ClassVar[str] = "species"
    adjusted_fitness: ClassVar[None] = None

    key: int
    created: int
    last_improved: int
    members: Mapping[int, DefaultGenome]
    fitness_history: list[float]
    _measure: str  # the config's species_fitness_func

    @property
    def fitness(self) -> float | None:
        """Return the fitness that decides stagnation. Before scoring, return the previous value."""
        if None not in (fitnesses := self.get_fitnesses()):
            return stat_functions[self._measure](fitnesses)
        return self.fitness_history[-1] if self.fitness_history else None

    def get_fitnesses(self) -> list[float]:
        return [genome.fitness for genome in self.members.values()]


@dataclass(eq=False)
class DefaultSpeciesSet(PartlyCovered):
    """This holds a generation's species, and makes the checkpoints that a `Checkpointer` saves.

    `ids` has each genome's species. `created` and `improved` map a species to a generation.
    """

    _known_as: ClassVar[str] = "population.species"

    genomes: Sequence[DefaultGenome]
    ids: np.ndarray
    measure: str
    created: dict[int, int]
    improved: dict[int, int]
    make_checkpoint: Callable[[], Checkpoint | None]  # None until a generation is scored
    history: dict[int, list[float]] = field(default_factory=dict)

    @cached_property
    def species(self) -> Mapping[int, Species]:
        found = []
        for id, created in self.created.items():
            members = [self.genomes[place] for place in np.flatnonzero(self.ids == id).tolist()]
            by_key = ReadOnlyDict({genome.key: genome for genome in members})
            history = self.history.setdefault(id, [])
            found.append(Species(id, created, self.improved[id], by_key, history, self.measure))
        return ReadOnlyDict((each.key, each) for each in found)

    @cached_property
    def genome_to_species(self) -> Mapping[int, int]:
        keys = [genome.key for genome in self.genomes]
        return ReadOnlyDict(zip(keys, self.ids.tolist(), strict=True))

    def get_species_id(self, individual_id: int) -> int:
        return self.genome_to_species[individual_id]

    def get_species(self, individual_id: int) -> Species:
        return self.species[self.get_species_id(individual_id)]

    def speciate(self, config: object, population: object, generation: int) -> None:
        """Do nothing, since `run` assigns the script's genomes to species before scoring them."""

    def __getstate__(self) -> dict[str, Any]:
        """Include a checkpoint in the pickle, so `Population(config, initial_state)` can resume."""
        return vars(self) | {"make_checkpoint": self.make_checkpoint()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        checkpoint = state.get("make_checkpoint")
        vars(self).update(state, make_checkpoint=lambda: checkpoint)

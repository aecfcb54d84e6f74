"""One generation as a script sees it: its genomes, their species, and the fitness it gives them."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Self

import numpy as np

from neatlab.errors import TaskError
from neatlab.neat.checkpoint_file import Checkpoint
from neatlab.neat.genes import ReadOnlyDict
from neatlab.neat.genome import DefaultGenome, GenePool
from neatlab.neat.species import DefaultSpeciesSet
from neatlab.tasks.user.appraisal import checked_fitness


class ScriptGeneration:
    """An elite is the same object as in the generation `before`, with the fitness that it had."""

    def __init__(
        self,
        number: int,
        members: np.ndarray,
        pool: GenePool,
        before: Self | None,
        make_checkpoint: Callable[[], Checkpoint],
    ) -> None:
        self.number = number
        self.members = members
        self.pool = pool
        self.fitness: list[float] = []  # once the script has given it
        keys = members["id"].tolist()
        self.genomes = [DefaultGenome(key, pool, place) for place, key in enumerate(keys)]
        ids = np.unique(members["species"]).tolist()
        created = dict.fromkeys(ids, number)
        improved = dict.fromkeys(ids, number)
        if before is not None:
            for place in np.flatnonzero(np.isin(members["id"], before.members["id"])).tolist():
                self.genomes[place] = before.by_key[keys[place]]
            for id in created.keys() & before.species.created.keys():
                created[id] = before.species.created[id]
                improved[id] = before.species.improved[id]
        self.species: DefaultSpeciesSet = DefaultSpeciesSet(
            self.genomes, members["species"], created, improved, make_checkpoint
        )

    @cached_property
    def by_key(self) -> Mapping[int, DefaultGenome]:
        return ReadOnlyDict(zip(self.members["id"].tolist(), self.genomes, strict=True))

    def collect_fitness(self) -> None:
        """Read what the script has set, and leave it in each genome as a plain number."""
        if unset := [genome.key for genome in self.genomes if genome.fitness is None]:
            raise TaskError(
                f"The function set no fitness for genome {unset[0]}: {len(unset):,} of the "
                f"{len(self.genomes):,} have none. It must set genome.fitness for every genome."
            )
        for genome in self.genomes:
            if type(genome.fitness) not in (float, int):
                genome.fitness = checked_fitness(genome.fitness)
        self.fitness = [genome.fitness for genome in self.genomes]

    def note_progress(self, featured: np.ndarray) -> None:
        """Take each species' last improvement from the rows of its record."""
        for id, stale in featured[["species", "stale"]].tolist():
            self.species.improved[id] = self.number - stale
        vars(self.species).pop("species", None)  # the script may have read them before

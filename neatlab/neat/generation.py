"""A script sees a generation as genome objects, their species, and the fitness it gives them."""

from collections.abc import Callable
from typing import Self

import numpy as np

from neatlab.algorithms.neat_python.reproduction import SPECIES_FITNESS
from neatlab.core.errors import TaskError
from neatlab.neat.checkpoint_file import Checkpoint
from neatlab.neat.gene_pool import GenePool
from neatlab.neat.genome import DefaultGenome, relocate
from neatlab.neat.species import DefaultSpeciesSet
from neatlab.network.graphs import Graphs
from neatlab.tasks.user.fitness_result import checked_fitness


class ScriptGeneration:
    """This holds one generation's genomes. Elites keep their objects and fitness from `before`."""

    def __init__(
        self,
        number: int,
        members: np.ndarray,
        pool: GenePool,
        before: Self | None,
        species_fitness_func: str,
        make_checkpoint: Callable[[], Checkpoint | None],
    ) -> None:
        self.number = number
        self.number_in_run = 0  # set when scored; the run's file may begin later than the script
        self.members = members
        self.pool = pool
        self.fitness: list[float] = []  # empty until the script has scored the generation
        self.keys: list[int] = members["id"].tolist()
        self.genomes = [DefaultGenome(key, (pool, place)) for place, key in enumerate(self.keys)]
        ids = np.unique(members["species"]).tolist()
        self.species: DefaultSpeciesSet = DefaultSpeciesSet(
            self.genomes,
            members["species"],
            species_fitness_func,
            dict.fromkeys(ids, number),
            dict.fromkeys(ids, number),
            make_checkpoint,
        )
        if before is not None:
            self._inherit(before)
        self.by_key = dict(zip(self.keys, self.genomes, strict=True))  # the script may change it

    @property
    def is_changed(self) -> bool:
        """Return whether the script has added genomes to the population, or removed any."""
        return list(self.by_key.values()) != self.genomes

    @property
    def best(self) -> DefaultGenome:
        ranks = np.fmax(np.array(self.fitness, np.float64), -np.inf)  # NaN ranks last
        return self.genomes[ranks.argmax()]

    def matches(self, members: np.ndarray, genes: Graphs) -> bool:
        pairs = zip((members, *genes), (self.members, *self.pool.genes), strict=True)
        return all(np.array_equal(*pair) for pair in pairs)

    def collect_fitness(self) -> None:
        """Read the fitness that the script has set on each genome, and make it a plain number."""
        if unset := [genome.key for genome in self.genomes if genome.fitness is None]:
            raise TaskError(
                f"The function set no fitness for genome {unset[0]}: {len(unset):,} of the "
                f"{len(self.genomes):,} have none. It must set genome.fitness for every genome."
            )
        for genome in self.genomes:
            if type(genome.fitness) not in (float, int):
                genome.fitness = checked_fitness(genome.fitness)
        self.fitness = [genome.fitness for genome in self.genomes]

    @np.errstate(all="ignore")  # a fitness may be infinite
    def note_progress(self, featured: np.ndarray) -> None:
        """Update each species' fitness history, and its last improvement from the record."""
        species = self.species
        fitness = np.array(self.fitness, np.float64)
        for id, stale in featured[["species", "stale"]].tolist():
            species.improved[id] = self.number - stale
            newest = SPECIES_FITNESS[species.measure](fitness[species.ids == id])
            species.history.setdefault(id, []).append(float(newest))
        vars(species).pop("species", None)  # the script may have read them before

    def _inherit(self, before: Self) -> None:
        _, places, old_places = np.intersect1d(
            self.members["id"], before.members["id"], assume_unique=True, return_indices=True
        )
        for place, old_place in zip(places.tolist(), old_places.tolist(), strict=True):
            self.genomes[place] = before.genomes[old_place]
            relocate(self.genomes[place], (self.pool, place))
        species, old = self.species, before.species
        for id in species.created.keys() & old.created.keys():
            species.created[id], species.improved[id] = old.created[id], old.improved[id]
            species.history[id] = old.history.get(id, [])

"""`StatisticsReporter` keeps each generation's fitnesses and its best genome."""

import csv
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from os import PathLike
from pathlib import Path
from typing import Any

from neatlab.engine.evaluation.champion import rank_of
from neatlab.neat.config import Config
from neatlab.neat.genome import DefaultGenome
from neatlab.neat.math_util import mean, median2, stdev
from neatlab.neat.reporting import BaseReporter, Members
from neatlab.neat.species import DefaultSpeciesSet

FileName = str | PathLike[str]


class StatisticsReporter(BaseReporter):
    """This records {species: {genome key: fitness}} per generation in `generation_statistics`."""

    def __init__(self) -> None:
        self.most_fit_genomes: list[DefaultGenome] = []
        self.generation_statistics: list[dict[int, dict[int, float]]] = []

    def post_evaluate(
        self,
        config: Config,
        population: Members,
        species: DefaultSpeciesSet,
        best_genome: DefaultGenome,
    ) -> None:
        self.most_fit_genomes.append(copy(best_genome))
        self.generation_statistics.append(
            {
                id: dict(zip(each.members, each.get_fitnesses(), strict=True))
                for id, each in species.species.items()
            }
        )

    def get_fitness_stat(self, f: Callable[[list[float]], Any]) -> list[Any]:
        return [
            f([fitness for members in generation.values() for fitness in members.values()])
            for generation in self.generation_statistics
        ]

    def get_fitness_mean(self) -> list[float]:
        return self.get_fitness_stat(mean)

    def get_fitness_stdev(self) -> list[float]:
        return self.get_fitness_stat(stdev)

    def get_fitness_median(self) -> list[float]:
        return self.get_fitness_stat(median2)

    def best_genome(self) -> DefaultGenome:
        return self.best_genomes(1)[0]

    def best_genomes(self, n: int) -> list[DefaultGenome]:
        return _best_first(self.most_fit_genomes)[:n]

    def best_unique_genomes(self, n: int) -> list[DefaultGenome]:
        """Return the `n` best distinct genomes, each with its fitness when it last led."""
        return _best_first({genome.key: genome for genome in self.most_fit_genomes}.values())[:n]

    def get_species_sizes(self) -> list[list[int]]:
        """Return a row for each generation, with a column for each species that ever lived."""
        return self._by_species(len, 0)

    def get_species_fitness(self, null_value: Any = "") -> list[list[Any]]:
        return self._by_species(mean, null_value)

    def save(self) -> None:
        self.save_genome_fitness()
        self.save_species_count()
        self.save_species_fitness()

    def save_genome_fitness(
        self, delimiter: str = " ", filename: FileName = "fitness_history.csv"
    ) -> None:
        best = [genome.fitness for genome in self.most_fit_genomes]
        _write_rows(zip(best, self.get_fitness_mean(), strict=True), delimiter, filename)

    def save_species_count(
        self, delimiter: str = " ", filename: FileName = "speciation.csv"
    ) -> None:
        _write_rows(self.get_species_sizes(), delimiter, filename)

    def save_species_fitness(
        self,
        delimiter: str = " ",
        null_value: Any = "NA",
        filename: FileName = "species_fitness.csv",
    ) -> None:
        _write_rows(self.get_species_fitness(null_value), delimiter, filename)

    def _by_species(self, measure: Callable[[Any], Any], absent: Any) -> list[list[Any]]:
        ids = sorted({id for generation in self.generation_statistics for id in generation})
        return [
            [measure(generation[id].values()) if id in generation else absent for id in ids]
            for generation in self.generation_statistics
        ]


def _best_first(genomes: Iterable[DefaultGenome]) -> list[DefaultGenome]:
    return sorted(genomes, key=lambda genome: -rank_of(genome.fitness))


def _write_rows(rows: Iterable[Sequence[Any]], delimiter: str, filename: FileName) -> None:
    with Path(filename).open("w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)

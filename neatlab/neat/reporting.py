"""A population tells its reporters of each event in a run. `StdOutReporter` prints the events."""

import time
from collections.abc import Mapping
from typing import Any

from neatlab.neat.config import Config
from neatlab.neat.genome import DefaultGenome
from neatlab.neat.math_util import mean, stdev
from neatlab.neat.species import DefaultSpeciesSet, Species

Members = Mapping[int, DefaultGenome]


class BaseReporter:
    """A script's reporter inherits from this class, and overrides the events that it wants."""

    def start_generation(self, generation: int) -> None:
        """React just before a generation is scored."""

    def post_evaluate(
        self,
        config: Config,
        population: Members,
        species: DefaultSpeciesSet,
        best_genome: DefaultGenome,
    ) -> None:
        """React once every genome has its fitness. `best_genome` is this generation's best."""

    def end_generation(
        self, config: Config, population: Members, species_set: DefaultSpeciesSet
    ) -> None:
        """React to a generation's end without a solution. `population` is the next generation."""

    def found_solution(self, config: Config, generation: int, best: DefaultGenome) -> None:
        """React when the fitness threshold is reached, or a run without a threshold ends."""

    def species_stagnant(self, sid: int, species: Species) -> None:
        """React when a species is removed for making no progress."""

    def info(self, msg: str) -> None:
        """React to a message from the script. neatlab itself sends none."""

    def post_reproduction(
        self, config: Config, population: Members, species: DefaultSpeciesSet
    ) -> None:
        """Do nothing. As in neat-python, this event is never sent."""

    def complete_extinction(self) -> None:
        """React when every species has been removed for making no progress."""


class ReporterSet:
    """This passes each event on to every reporter that has a method for the event."""

    def __init__(self) -> None:
        self.reporters: list[Any] = []

    def add(self, reporter: Any) -> None:
        self.reporters.append(reporter)

    def remove(self, reporter: Any) -> None:
        self.reporters.remove(reporter)

    def info(self, msg: str) -> None:
        self.tell("info", msg)

    def tell(self, event: str, *arguments: Any) -> None:
        for reporter in list(self.reporters):
            if hasattr(reporter, event):
                getattr(reporter, event)(*arguments)


class StdOutReporter(BaseReporter):
    def __init__(self, show_species_detail: bool) -> None:
        self.show_species_detail = show_species_detail
        self.generation = 0
        self.generation_start_time = time.time()
        self.generation_times: list[float] = []  # the seconds that the last ten generations took
        self.num_extinctions = 0

    def start_generation(self, generation: int) -> None:
        self.generation = generation
        self.generation_start_time = time.time()
        print(f"\nGeneration {generation}")

    def post_evaluate(
        self,
        config: Config,
        population: Members,
        species: DefaultSpeciesSet,
        best_genome: DefaultGenome,
    ) -> None:
        fitness = [genome.fitness for genome in population.values()]
        nodes, connections = best_genome.size()
        print(
            f"Training fitness: best {best_genome.fitness:.6g}, mean {mean(fitness):.6g}, "
            f"standard deviation {stdev(fitness):.6g}\n"
            f"Best genome: {best_genome.key}, of species {species.get_species_id(best_genome.key)}"
            f"; nodes {nodes}, connections {connections}\n"
            f"{len(population)} genomes in {len(species.species)} species"
        )

    def end_generation(
        self, config: Config, population: Members, species_set: DefaultSpeciesSet
    ) -> None:
        if self.show_species_detail:
            print(f"{'species':>9}{'age':>6}{'fitness':>13}{'stagnant':>10}{'next size':>11}")
            for each in species_set.species.values():
                if each.fitness_history:
                    age = self.generation - each.created
                    stale = self.generation - each.last_improved
                    fitness = each.fitness_history[-1]
                    print(f"{each.key:9}{age:6}{fitness:13.6g}{stale:10}{len(each.members):11}")
        seconds = time.time() - self.generation_start_time
        self.generation_times = [*self.generation_times[-9:], seconds]
        print(f"It took {seconds:.3f} s")

    def complete_extinction(self) -> None:
        self.num_extinctions += 1
        print("Every species has died out")

    def found_solution(self, config: Config, generation: int, best: DefaultGenome) -> None:
        if not config.no_fitness_termination:
            print(f"\nGeneration {generation} reaches the fitness threshold, in training.")

    def species_stagnant(self, sid: int, species: Species) -> None:
        if self.show_species_detail:
            print(f"Species {sid} made no progress, and was removed")

    def info(self, msg: str) -> None:
        print(msg)

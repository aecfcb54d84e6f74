"""The reporter that saves checkpoints, and restores a population from one."""

import time
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from neatlab.neat.checkpoint_file import read_checkpoint, write_checkpoint
from neatlab.neat.config import Config
from neatlab.neat.genome import DefaultGenome
from neatlab.neat.population import Population
from neatlab.neat.reporting import BaseReporter
from neatlab.neat.species import DefaultSpeciesSet


class Checkpointer(BaseReporter):
    """Saves when either interval has passed. A file is named after the last scored generation."""

    def __init__(
        self,
        generation_interval: int | None = 100,
        time_interval_seconds: float | None = None,
        filename_prefix: str | PathLike[str] = "neat-checkpoint-",
    ) -> None:
        self.generation_interval = generation_interval
        self.time_interval_seconds = time_interval_seconds
        self.filename_prefix = filename_prefix
        self.current_generation = 0
        self.last_generation_checkpoint = -1
        self.last_time_checkpoint = time.time()

    def start_generation(self, generation: int) -> None:
        self.current_generation = generation

    def post_evaluate(
        self,
        config: Config,
        population: Mapping[int, DefaultGenome],
        species: DefaultSpeciesSet,
        best_genome: DefaultGenome,
    ) -> None:
        waits = (
            (self.current_generation - self.last_generation_checkpoint, self.generation_interval),
            (time.time() - self.last_time_checkpoint, self.time_interval_seconds),
        )
        if any(interval is not None and waited >= interval for waited, interval in waits):
            self.save_checkpoint(config, population, species, self.current_generation)
            self.last_generation_checkpoint = self.current_generation
            self.last_time_checkpoint = time.time()

    def save_checkpoint(
        self,
        config: Config,
        population: Mapping[int, DefaultGenome],
        species_set: DefaultSpeciesSet,
        generation: object,
    ) -> None:
        """Save the last scored generation. `generation` only ends the file's name."""
        path = Path(f"{self.filename_prefix}{generation}")
        print(f"Saving checkpoint to {path}")
        write_checkpoint(species_set.make_checkpoint(), path)

    @staticmethod
    def restore_checkpoint(
        filename: str | PathLike[str], new_config: Config | None = None
    ) -> Population:
        """A population that goes on from there, in a run of its own."""
        return Population.restored(read_checkpoint(Path(filename)), new_config)

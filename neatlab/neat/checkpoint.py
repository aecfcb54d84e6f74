"""A script saves and restores its population with the `Checkpointer` reporter."""

import random
import time
from os import PathLike
from pathlib import Path

from neatlab.core.errors import SettingsError
from neatlab.neat.checkpoint_file import read_checkpoint, write_checkpoint
from neatlab.neat.config import Config
from neatlab.neat.pickled_checkpoint import read_pickled_checkpoint
from neatlab.neat.population import Population
from neatlab.neat.reporting import BaseReporter, Members
from neatlab.neat.species import DefaultSpeciesSet


class Checkpointer(BaseReporter):
    """This reporter saves the last scored generation whenever either interval has passed."""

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

    def end_generation(
        self, config: Config, population: Members, species_set: DefaultSpeciesSet
    ) -> None:
        waits = (
            (self.current_generation - self.last_generation_checkpoint, self.generation_interval),
            (time.time() - self.last_time_checkpoint, self.time_interval_seconds),
        )
        if any(interval is not None and waited >= interval for waited, interval in waits):
            self.save_checkpoint(config, population, species_set, self.current_generation)
            self.last_generation_checkpoint = self.current_generation
            self.last_time_checkpoint = time.time()

    def save_checkpoint(
        self,
        config: Config,
        population: Members,
        species_set: DefaultSpeciesSet,
        generation: object,
    ) -> None:
        """Save the last scored generation. `generation` is used only in the file's name."""
        path = Path(f"{self.filename_prefix}{generation}")
        if (checkpoint := species_set.make_checkpoint()) is None:
            raise SettingsError("There is nothing to checkpoint until run has scored a generation.")
        print(f"Saving checkpoint to {path}")
        write_checkpoint(checkpoint, path)

    @staticmethod
    def restore_checkpoint(
        filename: str | PathLike[str], new_config: Config | None = None
    ) -> Population:
        """Return a population that continues from a checkpoint, in a new run file."""
        if state := read_pickled_checkpoint(Path(filename)):
            generation, config, population, species_set, random_state = state
            restored = Population(new_config or config, (population, species_set, generation))
            random.setstate(random_state)
            return restored
        return Population.restored(read_checkpoint(Path(filename)), new_config)

"""`ThreadedEvaluator` scores genomes in several threads, as neat-python did up to version 0.92."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from neatlab.neat.config import Config
from neatlab.neat.genome import DefaultGenome
from neatlab.neat.parallel import GenomeFunction


class ThreadedEvaluator:
    def __init__(self, num_workers: int, eval_function: GenomeFunction) -> None:
        self.num_workers = num_workers
        self.eval_function = eval_function

    def evaluate(self, genomes: Sequence[tuple[int, DefaultGenome]], config: Config) -> None:
        """Set each genome's fitness to what the function returns for it."""
        members = [genome for _, genome in genomes]
        with ThreadPoolExecutor(self.num_workers) as threads:
            scores = threads.map(self.eval_function, members, [config] * len(members))
            for genome, fitness in zip(members, scores, strict=True):
                genome.fitness = fitness

    def start(self) -> None:
        """Do nothing, since each generation has its own threads."""

    stop = start

"""A task, the place where it is played, and the run's seed: all that episodes need."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neatlab.evaluation.executors import Executor, episodes_of
from neatlab.evaluation.settings import EpisodeSettings
from neatlab.network.network import Network
from neatlab.network.plans import Plans
from neatlab.tasks.task import Played, Spec, Task


@dataclass
class Arena:
    """`steps` counts every step played here."""

    task: Task[Any]
    spec: Spec
    settings: EpisodeSettings
    executor: Executor
    seed: int
    steps: int = 0

    def play(self, plans: Plans, networks: np.ndarray, seeds: np.ndarray, limit: int) -> Played:
        """The results have a row per network and a column per seed."""
        played = self.executor.play(self.task, plans, episodes_of(networks, seeds, limit))
        self.steps += int(played.results["steps"].sum())
        return played._replace(results=played.results.reshape(len(networks), -1))

    def scores(self, network: Network, seeds: np.ndarray) -> np.ndarray:
        """One network's scores in full-length episodes."""
        played = self.play(network.plans, np.zeros(1, np.int64), seeds, self.spec.step_limit)
        return played.results["score"][0]

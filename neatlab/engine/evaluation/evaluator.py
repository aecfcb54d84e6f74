"""The evaluator plays networks on a run's task, and counts the steps that this costs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from neatlab.algorithms.results import LARGEST
from neatlab.core.errors import TaskError
from neatlab.engine.evaluation.scaling import Observations
from neatlab.engine.evaluation.settings import EpisodeSettings
from neatlab.execution.executors import Executor
from neatlab.network.compilation import CompiledNetworks, compile_networks
from neatlab.network.graphs import Graphs
from neatlab.network.network import Network
from neatlab.tasks.objectives import check_same
from neatlab.tasks.seats import opponents_met
from neatlab.tasks.task import RESULT, Spec, Task, Trajectory, episodes_of

MOST_SUMS_AT_ONCE = 1_000_000  # episodes times inputs, at 64 bytes each


class RandomnessDetected(Exception):
    """A task that seemed deterministic has used a random number, or has given another score."""


@dataclass
class Evaluator:
    """An evaluator plays a generation's episodes, counts their steps and sums what they observe."""

    task: Task[Any]
    spec: Spec
    settings: EpisodeSettings
    executor: Executor
    seed: int
    steps: int = 0
    observed: Observations | None = None
    # If the task records its steps, the trajectory of each EPISODE is kept here.
    trajectories: dict[tuple[int, int, int], Trajectory] = field(default_factory=dict)

    @property
    def measured(self) -> int:
        """Return how many numbers an episode measures: its behaviour, and further objectives."""
        return len(self.spec.measures) + len(self.spec.objectives[1:])

    def is_training_exact(self, limit: int) -> bool:
        """Return whether training episodes of this length give each genome's true score."""
        return self.spec.is_exact and limit == self.spec.step_limit and not self.task.plays_together

    def play(
        self, compiled: CompiledNetworks, networks: np.ndarray, seeds: np.ndarray, limit: int
    ) -> np.ndarray:
        """Play each network (row) on each seed (column), and return a table of RESULT."""
        return self._play(compiled, networks, seeds, limit, observes=False)[0]

    def play_training(
        self, compiled: CompiledNetworks, networks: np.ndarray, seeds: np.ndarray, limit: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Play training episodes and sum their observations. Return results and behaviours."""
        return self._play(compiled, networks, seeds, limit, observes=True)

    def play_in_full(
        self, compiled: CompiledNetworks, networks: np.ndarray, seeds: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Play each network on its own seed, at full length. Return results and behaviours."""
        played = self._play(compiled, networks, seeds[:, None], self.spec.step_limit, False)
        return played[0][:, 0], played[1][:, 0]

    def scores(self, network: Network, seeds: np.ndarray) -> np.ndarray:
        """Return a network's score in a full-length episode on each seed."""
        return self.play(network.compiled, np.arange(1), seeds, self.spec.step_limit)["score"][0]

    def scores_together(self, first: Network, second: Network, seeds: np.ndarray) -> np.ndarray:
        """Play two networks together in each episode, and return a row of scores for each."""
        both = first, second.rescaled(first.scaling)
        compiled = compile_networks(
            Graphs.of([(each.nodes, each.connections) for each in both]), first.scaling
        )
        return self.play(compiled, np.arange(2), seeds, self.spec.step_limit)["score"]

    def _play(
        self,
        compiled: CompiledNetworks,
        networks: np.ndarray,
        seeds: np.ndarray,
        limit: int,
        observes: bool,
    ) -> tuple[np.ndarray, np.ndarray]:
        episodes = episodes_of(networks, seeds, limit)
        results = np.empty(len(episodes), RESULT)
        behaviours = np.zeros((len(episodes), self.measured))
        measures = len(self.spec.measures)
        for batch in self._batches(episodes, seeds.shape[-1]):
            played = self.executor.play(self.task, compiled, episodes[batch])
            if played.used_rng and self.spec.is_exact:
                raise RandomnessDetected
            results[batch] = played.results
            if played.trajectories:
                keys = episodes[batch].tolist()
                self.trajectories.update(zip(keys, played.trajectories, strict=True))
            if played.behaviours is not None:
                behaviours[batch, :measures] = played.behaviours
            if self.spec.objectives or any(played.objectives):
                behaviours[batch, measures:] = self._checked(played.objectives)[:, 1:]
            if observes and played.observed is not None:
                so_far = self.observed or Observations.none(len(self.spec.inputs))
                self.observed = so_far.with_episodes(played.observed)
        self.steps += int(results["steps"].sum())
        shape = len(networks), seeds.shape[-1]
        return results.reshape(shape), behaviours.reshape(*shape, self.measured)

    def _checked(self, objectives: Sequence[Mapping[str, float]]) -> np.ndarray:
        """Return the episodes' objectives as a table. Refuse any that changed, or is not finite."""
        for each in objectives:
            check_same(each, self.spec.objectives)
        table = np.array([list(each.values()) for each in objectives])
        for episode, place in np.argwhere(~np.isfinite(table))[:1]:
            raise TaskError(
                f'"{self.spec.objectives[place]}" was {table[episode, place]} in an episode. Each '
                "of several objectives must be a finite number, to be traded against the others."
            )
        return table.clip(-LARGEST, LARGEST)

    def _batches(self, episodes: np.ndarray, seeds: int) -> list[slice] | list[np.ndarray]:
        """Split the episodes into batches whose observations take little memory."""
        count = len(episodes)
        most = MOST_SUMS_AT_ONCE // len(self.spec.inputs)
        if len(opponents := self.task.opponents) > 1:  # games against one opponent run side by side
            order = opponents_met(episodes["seed"], opponents).argsort(kind="stable")
            return [order[first : first + most] for first in range(0, count, most)]
        if not self.task.plays_together or count <= most:
            return [slice(first, first + most) for first in range(0, count, most)]
        return [np.arange(column, count, seeds) for column in range(seeds)]

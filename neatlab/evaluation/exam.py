"""Scores a saved network on fresh episodes, outside any run."""

from typing import Any

import numpy as np

from neatlab.errors import SettingsError
from neatlab.evaluation.executors import Executor, episodes_of
from neatlab.evaluation.scores import fresh_seeds
from neatlab.network.network import Network
from neatlab.streams import MAX_SEED
from neatlab.tasks.task import Spec, Task

MAX_EPISODES = 100_000


def exam_seeds(task: Task[Any], seed: int, count: int) -> np.ndarray:
    """Test seeds of a generation that no run reaches, so no run has been stopped by them."""
    return fresh_seeds(seed, MAX_SEED, count if task.has_episodes else 1)


def exam_scores(
    executor: Executor, task: Task[Any], network: Network, seeds: np.ndarray, limit: int
) -> np.ndarray:
    episodes = episodes_of(np.zeros(1, np.int64), seeds, limit)
    return executor.play(task, network.plans, episodes).results["score"]


def check_network_fits(network: Network, spec: Spec) -> None:
    if (network.inputs, network.outputs) != (len(spec.inputs), len(spec.outputs)):
        raise SettingsError(
            f"This network has {network.inputs} inputs and {network.outputs} outputs, but "
            f"{spec.title} has {len(spec.inputs)} and {len(spec.outputs)} under these settings."
        )

"""A test plays fresh, full-length episodes, and gives the score that is reported to the user."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from neatlab.core.errors import SettingsError
from neatlab.core.streams import MAX_SEED, Purpose, episode_seeds
from neatlab.engine.evaluation.champion import is_constant
from neatlab.engine.evaluation.scores import Estimate
from neatlab.execution.executors import Executor
from neatlab.network.network import Network
from neatlab.tasks.task import Spec, Task, episodes_of
from neatlab.tasks.user.code import missing

TEST_EPISODES = 100
MAX_EPISODES = 100_000
BATCH = 20  # episodes between two reports of progress
OUTSIDE_A_RUN = MAX_SEED  # a generation that no run reaches, so no run was stopped by its seeds


class TestResult(NamedTuple):
    seeds: np.ndarray
    scores: np.ndarray
    estimate: Estimate


def fresh_seeds(
    seed: int, generation: int = OUTSIDE_A_RUN, count: int = TEST_EPISODES
) -> np.ndarray:
    return episode_seeds(seed, generation, Purpose.TEST, count)


def play_test(
    executor: Executor,
    task: Task[Any],
    spec: Spec,
    network: Network,
    seeds: np.ndarray,
    report: Callable[[float], None] | None = None,
) -> TestResult:
    """Test a network on these seeds. On a deterministic task, return only one seed's score.

    If only a short check has found the task deterministic, the first hundred seeds must all give
    the same score to confirm that.
    """
    proof = min(len(seeds), TEST_EPISODES) if spec.probe_digest else 1
    is_exact = spec.is_exact and (proof > 1 or not spec.probe_digest)
    scores = np.zeros(0)
    while len(scores) < len(seeds):
        if report:
            report(len(scores) / len(seeds))
        size = BATCH if report else TEST_EPISODES
        remaining = seeds[len(scores) : proof if is_exact else None]
        episodes = episodes_of(np.arange(1), remaining[:size], spec.step_limit)
        played = executor.play(task, network.compiled, episodes)
        scores = np.concatenate([scores, played.results["score"]])
        is_exact = is_exact and not played.used_rng and is_constant(scores)
        if is_exact and len(scores) == proof:
            return TestResult(seeds[:1], scores[:1], Estimate.of(scores[:1], is_exact=True))
    return TestResult(seeds, scores, Estimate.of(scores))


def check_saved_task(executor: Executor, task: Task[Any], saved: Spec, network: Network) -> Spec:
    """Describe a saved network's task as it is now, and refuse if the network no longer fits it."""
    require_code(task, saved)
    spec = executor.check(task)
    check_network_fits(network, spec)
    return spec.with_changes(is_exact=spec.is_exact and saved.is_exact)


def require_code(task: Task[Any], saved: Spec) -> None:
    """Refuse a user's task whose code is not loaded, as its id might name another task."""
    if saved.code_digest and task.code is None:
        raise missing(f'the code of "{saved.title}"', saved.code_modules)


def check_network_fits(network: Network, spec: Spec) -> None:
    if (network.inputs, network.outputs) != (len(spec.inputs), len(spec.outputs)):
        raise SettingsError(
            f"This network has {network.inputs} inputs and {network.outputs} outputs, but "
            f"{spec.title} has {len(spec.inputs)} and {len(spec.outputs)} under these settings."
        )

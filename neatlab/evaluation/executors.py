"""One interface to wherever episodes are played. No result depends on who plays it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from neatlab.errors import Cancelled
from neatlab.evaluation.cluster import ClusterWorkers
from neatlab.evaluation.workers import Workers, task_errors, worker_pulse
from neatlab.network.plans import Plans
from neatlab.tasks import user_code
from neatlab.tasks.task import EPISODE, STOP, Played, Spec, Task, Venue


def episodes_of(networks: np.ndarray, seeds: np.ndarray, limit: int) -> np.ndarray:
    """Each network on each seed, network by network. `seeds` is one row, or one per network."""
    episodes = np.empty((len(networks), seeds.shape[-1]), EPISODE)
    episodes["network"], episodes["seed"], episodes["limit"] = networks[:, None], seeds, limit
    return episodes.ravel()


class Executor:
    """Plays on the calling thread. `cancel` may come from any thread, and is final."""

    def __init__(self, pulse: np.ndarray | None = None) -> None:
        self._pulse = np.zeros(2, np.int64) if pulse is None else pulse
        self._stop = threading.Event()

    def describe(self, task: Task[Any]) -> Spec:
        with task_errors():
            if task.venue is Venue.CALLER:
                user_code.install(user_code.adopted())
            return task.describe()

    def play(self, task: Task[Any], plans: Plans, episodes: np.ndarray) -> Played:
        parts = self._play_parts(task, plans, episodes)
        if self._stop.is_set():
            raise Cancelled
        if len(parts) == 1:
            return parts[0]
        observed = [part.observed for part in parts if part.observed is not None]
        results = np.concatenate([part.results for part in parts])
        return Played(results, np.concatenate(observed) if observed else None)

    def cancel(self) -> None:
        self._stop.set()
        self._pulse[STOP] = 1

    def allow_silence(self, seconds: float) -> None:
        """How long a worker may show no progress."""

    def close(self) -> None:
        """End any workers. They start again when needed."""

    def _play_parts(self, task: Task[Any], plans: Plans, episodes: np.ndarray) -> list[Played]:
        with task_errors():
            return [task.play(plans, episodes, self._pulse)]


class ThreadExecutor(Executor):
    def __init__(self, workers: int) -> None:
        super().__init__()
        self._workers = workers
        self._pool: ThreadPoolExecutor | None = None

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown()
            self._pool = None

    def _play_parts(self, task: Task[Any], plans: Plans, episodes: np.ndarray) -> list[Played]:
        self._pool = self._pool or ThreadPoolExecutor(self._workers, "neatlab-episodes")
        parts = shrinking_parts(episodes, self._workers)
        return list(self._pool.map(lambda part: task.play(plans, part, self._pulse), parts))


class ProcessExecutor(Executor):
    """Plays in worker processes: on this machine, or on a cluster."""

    def __init__(self, workers: int, cluster: str | None) -> None:
        super().__init__()
        self._workers = workers_at(cluster, workers, self._stop)

    def describe(self, task: Task[Any]) -> Spec:
        return self._workers.call(task.describe)

    def allow_silence(self, seconds: float) -> None:
        self._workers.hang_seconds = seconds

    def close(self) -> None:
        self._workers.close()

    def _play_parts(self, task: Task[Any], plans: Plans, episodes: np.ndarray) -> list[Played]:
        self._workers.open()
        jobs = parcels(task, plans, episodes, self._workers.count)
        played = dict(self._workers.each(play_in_worker, jobs))
        return [played[index] for index in range(len(jobs))]


def workers_at(cluster: str | None, count: int, stop: threading.Event) -> Workers:
    return ClusterWorkers(cluster, stop) if cluster else Workers(count, stop)


def executor_for(task: Task[Any], workers: int, cluster: str | None = None) -> Executor:
    if task.venue is Venue.PROCESSES or (cluster and task.venue is Venue.THREADS):
        return ProcessExecutor(workers, cluster)
    return ThreadExecutor(workers) if task.venue is Venue.THREADS and workers > 1 else Executor()


def shrinking_parts(episodes: np.ndarray, workers: int) -> list[np.ndarray]:
    """Large parts first and small ones last, so that few are sent and the workers end together."""
    if workers == 1:
        return [episodes]
    smallest, parts = max(len(episodes) // (24 * workers), 1), []
    while len(episodes):
        size = max(len(episodes) // (2 * workers), smallest)
        parts.append(episodes[:size])
        episodes = episodes[size:]
    return parts


def parcels(
    task: Task[Any], plans: Plans, episodes: np.ndarray, workers: int
) -> list[tuple[Task[Any], Plans, np.ndarray]]:
    """The episodes in parts, each with only the networks that it needs."""
    jobs = []
    for part in shrinking_parts(episodes.copy(), workers):
        needed, part["network"] = np.unique(part["network"], return_inverse=True)
        jobs.append((task, plans.take(needed), part))
    return jobs


def play_in_worker(task: Task[Any], plans: Plans, episodes: np.ndarray) -> Played:
    return task.play(plans, episodes, worker_pulse())

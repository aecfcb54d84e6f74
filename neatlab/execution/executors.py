"""An executor plays episodes on threads or in processes. Its choice never changes a result."""

import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np

from neatlab.core.errors import Cancelled, EndlessEpisode
from neatlab.execution.cluster import ClusterWorkers
from neatlab.execution.compiling import compiling_seconds
from neatlab.execution.worker_process import task_errors, worker_heartbeat
from neatlab.execution.workers import Timeouts, Workers
from neatlab.network.compilation import CompiledNetworks
from neatlab.network.lanes import LANES
from neatlab.tasks import probes
from neatlab.tasks.task import STOP, Backend, Rollouts, Spec, Task, episodes_of, new_heartbeat
from neatlab.tasks.user.code import UserCode


class Executor:
    """An executor that plays on the calling thread. Any thread may `cancel` it, for good."""

    def __init__(
        self, heartbeat: np.ndarray | None = None, stop: threading.Event | None = None
    ) -> None:
        self.stop = stop or threading.Event()
        self.timeouts = Timeouts()
        self._heartbeat = new_heartbeat() if heartbeat is None else heartbeat

    def clock(self) -> float:
        """Return a time in seconds that stands still while kernels are being compiled."""
        return time.perf_counter() - compiling_seconds()

    def describe(self, task: Task[Any]) -> Spec:
        with task_errors():
            return task.describe()

    def check(self, task: Task[Any], across_processes: bool = False) -> Spec:
        """Describe a task, with what a few trial episodes show about its randomness.

        Random numbers that a user's file samples on import are noticed only with
        `across_processes`.
        """
        spec = self._check(self._timed(task), across_processes)
        if task.code is None:
            return spec
        return spec.with_changes(code_digest=task.code.digest, code_modules=task.code.modules)

    def play(self, task: Task[Any], compiled: CompiledNetworks, episodes: np.ndarray) -> Rollouts:
        parts = self._play_parts(self._timed(task), compiled, episodes)
        if self.stop.is_set():
            raise Cancelled
        if len(parts) == 1:
            return parts[0]
        return Rollouts(
            np.concatenate([part.results for part in parts]),
            _joined([part.observed for part in parts]),
            any(part.used_rng for part in parts),
            _joined([part.behaviours for part in parts]),
            [trajectory for part in parts for trajectory in part.trajectories],
            [objectives for part in parts for objectives in part.objectives],
        )

    def cancel(self) -> None:
        self.stop.set()
        self._heartbeat[STOP] = 1

    def close(self) -> None:
        """End any workers. They start again when needed."""

    def _timed(self, task: Task[Any]) -> Task[Any]:
        seconds = self.timeouts.seconds_allowed
        return task if task.can_cut_episodes else replace(task, seconds_allowed=seconds)

    def _check(self, task: Task[Any], across_processes: bool) -> Spec:
        with task_errors():
            return task.check(self._heartbeat)

    def _play_parts(
        self, task: Task[Any], compiled: CompiledNetworks, episodes: np.ndarray
    ) -> list[Rollouts]:
        with task_errors():
            return [task.play(compiled, episodes, self._heartbeat)]


class ThreadExecutor(Executor):
    def __init__(self, workers: int) -> None:
        super().__init__()
        self._workers = workers
        self._pool: ThreadPoolExecutor | None = None

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown()
            self._pool = None

    def _play_parts(
        self, task: Task[Any], compiled: CompiledNetworks, episodes: np.ndarray
    ) -> list[Rollouts]:
        self._pool = self._pool or ThreadPoolExecutor(self._workers, "neatlab-episodes")
        fewest = min(LANES, math.ceil(len(episodes) / self._workers))  # games play so many at once
        parts = shrinking_parts(episodes, self._workers, fewest)
        return list(self._pool.map(lambda part: task.play(compiled, part, self._heartbeat), parts))


class ProcessExecutor(Executor):
    """An executor that plays in worker processes, on this machine or on a cluster."""

    def __init__(
        self,
        workers: int,
        cluster: str | None,
        stop: threading.Event | None,
        may_show: bool = False,
    ) -> None:
        super().__init__(stop=stop)
        self._workers = workers_at(cluster, workers, self.stop, may_show=may_show)
        self._workers_compiling = 0.0  # seconds

    def clock(self) -> float:
        return super().clock() - self._workers_compiling

    def describe(self, task: Task[Any]) -> Spec:
        return self._workers_for(task).call(task.describe)

    def close(self) -> None:
        self._workers.close()

    def _workers_for(self, task: Task[Any]) -> Workers:
        self._workers.serve(task.code)
        self._workers.timeouts = self.timeouts
        self._workers.open()
        return self._workers

    def _check(self, task: Task[Any], across_processes: bool) -> Spec:
        if not (across_processes and task.code and task.code.imports):
            return _check_in(self._workers_for(task), task)
        with closing(Workers(1, self.stop, task.code)) as other, ThreadPoolExecutor(1) as thread:
            other.timeouts = self.timeouts
            started = thread.submit(other.call, task.describe)
            spec = _check_in(self._workers_for(task), task)
            started.result()
            is_same = not spec.probe_digest or spec == other.call(check_in_worker, task)
        return spec if is_same else spec.with_changes(repeats=False, is_exact=False)

    def _play_parts(
        self, task: Task[Any], compiled: CompiledNetworks, episodes: np.ndarray
    ) -> list[Rollouts]:
        workers = self._workers_for(task)
        parts = shrinking_parts(episodes.copy(), workers.count)
        members = []  # the networks that each part needs; only those are sent with it
        for part in parts:
            needed, renumbered = np.unique(part["network"], return_inverse=True)
            part["network"] = renumbered
            members.append(needed)
        jobs = [(task, compiled.take(own), part) for own, part in zip(members, parts, strict=True)]
        played: list[Rollouts] = []
        compiling = 0.0  # the longest, since the workers compile side by side
        try:
            for answer, seconds in workers.each(play_in_worker, jobs):
                played.append(answer)
                compiling = max(compiling, seconds)
        except EndlessEpisode as endless:
            endless.network = int(members[len(played)][endless.network])
            raise
        self._workers_compiling += compiling
        return played


def workers_at(
    cluster: str | None,
    count: int,
    stop: threading.Event,
    code: UserCode | None = None,
    may_show: bool = False,
) -> Workers:
    return ClusterWorkers(cluster, stop, code) if cluster else Workers(count, stop, code, may_show)


def executor_for(
    task: Task[Any], workers: int, cluster: str | None = None, stop: threading.Event | None = None
) -> Executor:
    """Return the executor that suits a task. Setting `stop` ends any wait for worker processes."""
    if task.plays_together:  # it needs all its networks in one place, and may draw its game
        is_callers = task.code is None or task.code.objects is not None
        return Executor() if is_callers else ProcessExecutor(1, None, stop, may_show=True)
    if task.backend is Backend.PROCESSES or (cluster and task.backend is Backend.THREADS):
        return ProcessExecutor(workers, cluster, stop)
    return (
        ThreadExecutor(workers) if task.backend is Backend.THREADS and workers > 1 else Executor()
    )


def shrinking_parts(episodes: np.ndarray, workers: int, fewest: int = 1) -> list[np.ndarray]:
    """Split episodes into ever smaller parts, so that few are sent and workers finish together."""
    if workers == 1:
        return [episodes]
    smallest = max(len(episodes) // (24 * workers), fewest)
    parts = []
    while len(episodes):
        size = max(len(episodes) // (2 * workers), smallest)
        parts.append(episodes[:size])
        episodes = episodes[size:]
    return parts


def rehearse(task: Task[Any]) -> None:
    """Play one step of a task, so that this process loads its packages and kernels."""
    spec = task.describe()
    networks = probes.networks(len(spec.inputs), len(spec.outputs))
    task.play(networks, episodes_of(np.arange(1), np.arange(1), 1), new_heartbeat())


def play_in_worker(
    task: Task[Any], compiled: CompiledNetworks, episodes: np.ndarray
) -> tuple[Rollouts, float]:
    """Play the episodes. Return their results, and the seconds spent compiling."""
    before = compiling_seconds()
    rollouts = task.play(compiled, episodes, worker_heartbeat())
    return rollouts, compiling_seconds() - before


def check_in_worker(task: Task[Any]) -> Spec:
    return task.check(worker_heartbeat())


def _joined(parts: list[np.ndarray | None]) -> np.ndarray | None:
    given = [part for part in parts if part is not None]
    return np.concatenate(given) if given else None


def _check_in(workers: Workers, task: Task[Any]) -> Spec:
    workers.call(task.describe)  # starting is given more time than playing is
    return workers.call(check_in_worker, task)

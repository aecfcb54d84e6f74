"""Worker processes report a crash, are ended when they hang, and end with their parent."""

import math
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from multiprocessing import Pipe
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import loky

from neatlab.core.errors import Cancelled, OutOfTime, TaskError
from neatlab.execution.pools import environment_for, interrupts_held, kill_pool, new_pool
from neatlab.execution.worker_process import Answer, run_job
from neatlab.tasks.task import STOP, new_heartbeat
from neatlab.tasks.user.code import UserCode

MAX_WORKERS = 256
POLL_SECONDS = 0.05
HANG_SECONDS = 120.0
START_SECONDS = 60.0  # at least, for new workers to import their packages
HEAD_START_SECONDS = 0.3  # jobs that this process finishes so soon start no worker
LEAST_SILENCE = 8.0  # seconds; a shorter one is no hang, even once the time is up

Jobs = Sequence[tuple[Any, ...]]


class Timeouts(NamedTuple):
    """How long a worker may show no progress, and how long work may last under a time limit."""

    hang_seconds: float = HANG_SECONDS
    seconds_allowed: float = math.inf


def all_cores() -> int:
    return loky.cpu_count()


class Workers:
    """A pool of worker processes that starts on first use, and again after `close` or a crash.

    Its workers load the user's `code`. Unless `may_show` is set, games open no window in them.
    A worker whose memory has grown much is replaced between jobs, unless it `holds_state`.
    """

    def __init__(
        self,
        count: int,
        stop: threading.Event,
        code: UserCode | None = None,
        may_show: bool = False,
        holds_state: bool = False,
    ) -> None:
        self.count = count
        self.stop = stop
        self.code = code
        self.timeouts = Timeouts()
        self.listen: Callable[[bytes], None] = lambda message: None  # gets the jobs' messages
        self._environment = environment_for(may_show, holds_state)
        self._pool: Any = None

    def start(self, function: Callable[..., Answer], *arguments: Any) -> list[Future[Answer]]:
        """Give each worker the same job, and return the futures without waiting."""
        return self._submit(function, [arguments] * self.count)

    def call(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        (answer,) = self.each(function, [arguments])
        return answer

    def each(self, function: Callable[..., Answer], jobs: Jobs) -> Iterator[Answer]:
        """Yield the jobs' results in order. After an error, kill the jobs still under way."""
        waiting: list[Future[Answer]] = []
        try:
            waiting += self._submit(function, jobs)
            while waiting:
                self._wait_for(waiting[0])
                yield waiting.pop(0).result()
        except BrokenExecutor as error:
            self.close()
            raise TaskError(
                "A worker process died: its task crashed, or it was killed or ran out of memory."
            ) from error
        finally:
            if waiting:
                self.close()

    def attempt_each(
        self, function: Callable[..., Answer], jobs: Jobs, here: Callable[..., Answer] | None = None
    ) -> Iterator[tuple[int, Answer | TaskError]]:
        """Yield (index, result or failure) as the jobs end.

        Each job has a process to itself, so a crash or a hang harms no other job. If the jobs
        can do neither, this process may take one worker's place, and begin at once. It then calls
        `here` with a heartbeat, a stop event and the job's arguments.
        """
        stop, heartbeat = _Either(self.stop), new_heartbeat()
        pools = [Workers(1, stop, self.code) for _ in range(self.count - bool(here))]
        idle: SimpleQueue[Callable[..., Answer]] = SimpleQueue()
        if here:
            idle.put(partial(here, heartbeat, stop))

        def enlist(pool: Workers) -> None:
            pool.timeouts = self.timeouts
            pool.listen = self.listen
            if here and not stop.wait(HEAD_START_SECONDS):
                with suppress(TaskError, Cancelled):  # its first job will meet the same
                    pool.call(int)  # no job should wait for a worker that is still starting
            idle.put(partial(pool.call, function))

        def attempt(job: tuple[Any, ...]) -> Answer | TaskError:
            call = idle.get()
            try:
                return call(*job)
            except TaskError as failure:
                return failure
            finally:
                idle.put(call)

        threads = ThreadPoolExecutor(self.count, "neatlab-workers")
        try:
            for pool in pools:
                threads.submit(enlist, pool)
            places = {threads.submit(attempt, job): index for index, job in enumerate(jobs)}
            for future in _as_completed(places, stop):
                yield places[future], future.result()
        finally:
            stop.set()
            heartbeat[STOP] = 1
            threads.shutdown(cancel_futures=True)
            for pool in pools:
                pool.close()

    def serve(self, code: UserCode | None) -> None:
        """Restart the workers if the user's code has changed."""
        if code is not self.code:
            self.close()
            self.code = code

    def open(self) -> None:
        if self._pool is not None:
            return
        if self.stop.is_set():
            raise Cancelled
        parcel = self.code.parcel if self.code else None
        self._has_answered = False
        self._lifeline = Pipe()  # our end, and the one that the workers share
        self._pool = new_pool(self.count, self._lifeline[1], parcel, self._environment)

    def close(self) -> None:
        if self._pool is not None:
            pool = self._pool
            self._pool = None
            kill_pool(pool)
            for end in self._lifeline:
                end.close()

    def _submit(self, function: Callable[..., Answer], jobs: Jobs) -> list[Future[Answer]]:
        self.open()
        with interrupts_held():
            return [self._pool.submit(run_job, function, job) for job in jobs]

    def _wait_for(self, future: Future[Answer]) -> None:
        since = time.monotonic()
        while not self.stop.is_set():
            while self._lifeline[0].poll():
                if message := self._lifeline[0].recv_bytes():
                    self.listen(message)
                since = time.monotonic()
            if wait([future], POLL_SECONDS).done:
                self._has_answered = True
                return
            self._check_silence(time.monotonic() - since)
        raise Cancelled

    def _check_silence(self, seconds: float) -> None:
        if not self._has_answered and seconds < START_SECONDS:
            return
        if seconds > self.timeouts.hang_seconds:
            raise TaskError(
                f"A worker made no progress for {seconds:.0f} s, and was ended. "
                "If one step of this task can take so long, raise run.hang_seconds."
            )
        if seconds > max(self.timeouts.seconds_allowed, LEAST_SILENCE):
            raise OutOfTime(f"The task made no progress for {seconds:.0f} s, and the time is up.")


def _as_completed(
    futures: Collection[Future[Answer]], stop: threading.Event
) -> Iterator[Future[Answer]]:
    """Yield each future as it ends. On Windows, a wait with no timeout would hold up Ctrl+C."""
    ended: SimpleQueue[Future[Answer]] = SimpleQueue()
    for future in futures:
        future.add_done_callback(ended.put)
    left = len(futures)
    while left:
        try:
            yield ended.get(timeout=POLL_SECONDS)
            left -= 1
        except Empty:
            if stop.is_set():
                raise Cancelled from None


class _Either(threading.Event):
    """An event that also counts as set when its parent event is."""

    def __init__(self, other: threading.Event) -> None:
        super().__init__()
        self._other = other

    def is_set(self) -> bool:
        return super().is_set() or self._other.is_set()

"""This module runs jobs on a Dask cluster that the user names. Nothing here listens on a port."""

import logging
import multiprocessing
import pickle
import platform
import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from functools import partial
from importlib import metadata
from queue import Empty, SimpleQueue
from typing import Any
from uuid import uuid4

from neatlab.core.errors import Cancelled, SettingsError, TaskError
from neatlab.execution.worker_process import Answer
from neatlab.execution.workers import POLL_SECONDS, Jobs, Timeouts, Workers
from neatlab.tasks.user.code import UserCode

CONNECT_SECONDS = 5
PACKAGES = ("neatlab", "numpy", "numba", "gymnasium", "box2d", "mujoco")

MOST_IDLE_RUNS = 3  # a Dask worker keeps the idle processes of so many runs

# On a Dask worker: its processes that have no job, by the key of their code, the newest last.
_idle: dict[str, list[Workers]] = {}
_idle_guard = threading.Lock()


class ClusterWorkers(Workers):
    """A pool on a Dask cluster. A lost worker's jobs go to the others, so results do not change."""

    def __init__(self, address: str, stop: threading.Event, code: UserCode | None) -> None:
        super().__init__(1, stop, code)
        self._address = address
        self._client: Any = None
        self._topic = f"neatlab-{uuid4().hex}"  # under which Dask passes on what jobs post

    def each(self, function: Callable[..., Answer], jobs: Jobs) -> Iterator[Answer]:
        ended: dict[int, Answer | TaskError] = {}
        with closing(self.attempt_each(function, jobs)) as attempts:
            for index in range(len(jobs)):
                while index not in ended:
                    ended.update([next(attempts)])
                if isinstance(answer := ended.pop(index), TaskError):
                    raise answer
                yield answer

    def attempt_each(
        self, function: Callable[..., Answer], jobs: Jobs, here: object = None
    ) -> Generator[tuple[int, Answer | TaskError], None, None]:
        """Yield (index, result or failure) as the jobs end. None of them is played `here`."""
        self.open()
        from distributed import KilledWorker

        done: SimpleQueue[Any] = SimpleQueue()
        key = self.code.key if self.code else ""
        waiting = {}
        try:
            for index, job in enumerate(jobs):
                sealed = pickle.dumps((function, job))  # only a worker with the code can open it
                future = self._client.submit(
                    _attempt, sealed, key, self._parcel, self.timeouts, self._topic, pure=False
                )
                waiting[future.key] = index, future
                future.add_done_callback(done.put)
            while waiting:
                index, future = waiting.pop(self._next(done).key)
                yield index, future.result()
        except (KilledWorker, OSError, CancelledError) as error:
            raise TaskError(f"The cluster at {self._address} lost a job: {error}") from error
        finally:
            if waiting:
                self.close()

    def open(self) -> None:
        if self._client is not None:
            return
        try:
            from distributed import Client
            from distributed.comm import get_address_host_port
        except ImportError:
            raise SettingsError(
                "A cluster needs Dask: python3 scripts/install.py cluster"
            ) from None
        parcel = self.code.parcel if self.code else None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we report what matters
        try:
            get_address_host_port(self._address)  # a client with a malformed one hangs at exit
            self._client = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
            self.count = self._checked_workers()
            self._client.subscribe_topic(self._topic, lambda event: self.listen(event[1]))
            self._parcel = parcel and self._client.submit(bytes, parcel, pure=False)  # sent once
        except (OSError, ValueError, RuntimeError, ImportError) as error:
            self.close()
            raise SettingsError(
                f"Cannot use the cluster at {self._address}: {error}. Check the address, and that "
                "its scheduler and workers run, with the same packages as here."
            ) from None

    def close(self) -> None:
        if self._client is not None:
            client = self._client
            self._client = None
            with suppress(OSError):
                client.close(timeout=1)

    def _checked_workers(self) -> int:
        found = self._client.run(versions)
        if not found:
            raise ValueError("it has no workers")
        for worker, theirs in found.items():
            for name, ours in versions().items():
                if theirs.get(name) != ours:
                    raise ValueError(
                        f"{worker} has {name} {theirs.get(name)}, and here it is {ours}"
                    )
        return sum(self._client.nthreads().values())

    def _next(self, done: SimpleQueue[Any]) -> Any:
        checked = time.monotonic()
        while not self.stop.is_set():
            with suppress(Empty):
                return done.get(timeout=POLL_SECONDS)
            if time.monotonic() - checked > min(CONNECT_SECONDS, self.timeouts.hang_seconds):
                checked = time.monotonic()
                if self._client.status != "running" or not self._client.nthreads():
                    raise TaskError(f"The cluster at {self._address} has no workers left.")
        raise Cancelled


def _attempt(sealed: bytes, key: str, parcel: bytes | None, timeouts: Timeouts, topic: str) -> Any:
    """Run a job in a child of the Dask worker, so that two runs' code never shares a process."""
    from distributed import get_worker

    multiprocessing.current_process().daemon = False  # a daemon may have no children
    with _idle_guard:
        process = _idle[key].pop() if _idle.get(key) else None
    process = process or Workers(1, _Unwanted(), UserCode.from_parcel(parcel) if parcel else None)
    process.timeouts = timeouts
    process.listen = partial(get_worker().log_event, topic)
    try:
        return process.call(_open_and_run, sealed)
    except TaskError as failure:
        return failure
    finally:
        _keep(key, process)


def _open_and_run(sealed: bytes) -> Any:
    function, arguments = pickle.loads(sealed)
    return function(*arguments)


def _keep(key: str, process: Workers) -> None:
    with _idle_guard:
        _idle[key] = [*_idle.pop(key, ()), process]
        unwanted = [each for old in list(_idle)[:-MOST_IDLE_RUNS] for each in _idle.pop(old)]
    for each in unwanted:
        each.close()


class _Unwanted(threading.Event):
    """An event that counts as set once this thread's job is cancelled. Dask would let it run on."""

    def is_set(self) -> bool:
        from distributed import get_worker

        worker = get_worker()
        return worker.state.tasks[worker.get_current_task()].state == "cancelled"


def versions() -> dict[str, str]:
    python = ".".join(platform.python_version_tuple()[:2])
    return {"Python": python} | {package: metadata.version(package) for package in PACKAGES}

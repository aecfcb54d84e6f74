"""Workers on a Dask cluster that the user names. Nothing here listens on a port."""

import logging
import multiprocessing
import platform
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from queue import Empty, SimpleQueue
from typing import Any

from neatlab.errors import Cancelled, SettingsError, TaskError
from neatlab.evaluation.workers import POLL_SECONDS, Answer, Workers, guarded
from neatlab.tasks import user_code

CONNECT_SECONDS = 5
PACKAGES = ("neatlab", "numpy", "numba", "gymnasium", "box2d", "mujoco")

_idle: SimpleQueue[Workers] = SimpleQueue()  # on a Dask worker: its processes that have no job


class ClusterWorkers(Workers):
    """Dask gives a lost worker's jobs to the others, so the history stays the same."""

    def __init__(self, address: str, stop: threading.Event) -> None:
        super().__init__(1, stop)
        self._address = address
        self._client: Any = None

    def each(
        self, function: Callable[..., Answer], jobs: Sequence[tuple[Any, ...]]
    ) -> Iterator[tuple[int, Answer]]:
        self.open()
        from distributed import KilledWorker

        done: SimpleQueue[Any] = SimpleQueue()
        codes, waiting = self._codes, {}
        try:
            for index, job in enumerate(jobs):
                future = self._client.submit(
                    _Job(function, job, codes, self.hang_seconds), pure=False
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
        self._codes = user_code.adopted()
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we report what matters
        try:
            get_address_host_port(self._address)  # a client with a malformed one hangs at exit
            self._client = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
            self.count = self._checked_workers()
        except (OSError, ValueError, RuntimeError, ImportError) as error:
            self.close()
            raise SettingsError(
                f"Cannot use the cluster at {self._address}: {error}. Check the address, and that "
                "its scheduler and workers run, with the same packages as here."
            ) from None

    def close(self) -> None:
        if self._client is not None:
            client, self._client = self._client, None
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
            if time.monotonic() - checked > min(CONNECT_SECONDS, self.hang_seconds):
                checked = time.monotonic()
                if self._client.status != "running" or not self._client.nthreads():
                    raise TaskError(f"The cluster at {self._address} has no workers left.")
        raise Cancelled


@dataclass
class _Job:
    """Runs in a child of the Dask worker, whose own threads draw from the global generators."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    codes: tuple[user_code.Code, ...]
    hang_seconds: float

    def __call__(self) -> Any:
        multiprocessing.current_process().daemon = False  # a daemon may have no children
        try:
            process = _idle.get_nowait()
        except Empty:
            process = Workers(1, threading.Event())
        process.hang_seconds, process.stop = self.hang_seconds, _Unwanted()
        try:
            return process.call(guarded, self.function, self.arguments, self.codes)
        finally:
            _idle.put(process)


class _Unwanted(threading.Event):
    """Set once nobody waits for this thread's job, which Dask itself would let run to its end."""

    def is_set(self) -> bool:
        from distributed import get_worker

        worker = get_worker()
        return worker.state.tasks[worker.get_current_task()].state == "cancelled"


def versions() -> dict[str, str]:
    python = ".".join(platform.python_version_tuple()[:2])
    return {"Python": python} | {package: metadata.version(package) for package in PACKAGES}

"""These functions start and kill loky's pools of processes, alike on every system."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from multiprocessing import resource_tracker
from typing import Any

import loky
from loky.backend import resource_tracker as loky_tracker

OPEN_FILES = 10_000  # enough for the most workers, and within what macOS allows
DRAIN_SECONDS = 0.05
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    "PYTHONHASHSEED": "0",  # the order of a set of strings is a source of chance too
    "PYTHONSAFEPATH": "1",  # a random.py in the working folder must not run
}
_UNSEEN = {"SDL_VIDEODRIVER": "offscreen", "SDL_AUDIODRIVER": "dummy"}
_NEVER_REPLACED = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"}
# A worker's first lines. They are text, since a function of ours would first import the package,
# and on Windows a Ctrl+C would land in that. The collector would take a fifth of the import's time.
_WORKER_START = """
import gc, signal
signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
gc.disable()
from neatlab.execution.worker_process import become_worker
gc.freeze()
gc.enable()
become_worker(lifeline, code)
"""

_starting = threading.Lock()


def environment_for(may_show: bool, holds_state: bool) -> dict[str, str]:
    """Return the environment variables of a pool's workers. `Workers` explains the options."""
    return _ENVIRONMENT | ({} if may_show else _UNSEEN) | (_NEVER_REPLACED if holds_state else {})


def new_pool(count: int, lifeline: Any, code: bytes | None, environment: dict[str, str]) -> Any:
    with _starting:
        _raise_file_limit()
        _start_trackers()
    names = {"lifeline": lifeline, "code": code}
    return loky.ProcessPoolExecutor(
        count, initializer=exec, initargs=(_WORKER_START, names), env=environment
    )


def kill_pool(pool: Any) -> None:
    jobs = pool._call_queue
    pool.shutdown(kill_workers=True)
    _release_feeder(jobs)


def _release_feeder(jobs: Any) -> None:
    """End loky's feeder thread, which would wait for ever to send a large job to dead workers."""
    if sys.platform == "win32":  # a worker that was killed as it started leaves the pipe open
        with suppress(EOFError, OSError):
            while jobs._thread and jobs._thread.is_alive():
                if jobs._reader.poll(DRAIN_SECONDS):
                    jobs._reader.recv_bytes()
    jobs._reader.close()


@cache
def _raise_file_limit() -> None:
    """Raise the limit on open files. A pool needs a dozen or more, and macOS allows only 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, OPEN_FILES)), hard))


@cache
def _start_trackers() -> None:
    """Start the processes that free semaphores after a hard kill, with their warnings silenced."""
    quiet = {"PYTHONWARNINGS": "ignore", "PYTHONSAFEPATH": "1"}
    before = {name: os.environ[name] for name in quiet if name in os.environ}
    os.environ.update(quiet)
    try:
        if sys.platform != "win32":
            resource_tracker.ensure_running()
        loky_tracker.ensure_running()
    finally:
        for name in quiet:
            del os.environ[name]
        os.environ.update(before)


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Block Ctrl+C. New workers inherit the block, which protects them until they can ignore it."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)

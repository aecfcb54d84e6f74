"""Worker processes that report their death, are given up on when they hang, and die with us."""

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from multiprocessing import Pipe, resource_tracker
from pathlib import Path
from pickle import PicklingError
from typing import Any, TypeVar

import gymnasium
import loky
import numpy as np

from neatlab.errors import Cancelled, NeatlabError, TaskError
from neatlab.tasks import user_code
from neatlab.tasks.task import BEATS
from neatlab.tasks.user_code import Code

Answer = TypeVar("Answer")

MAX_WORKERS = 256
POLL_SECONDS = 0.05
BEAT_SECONDS = 0.25
HANG_SECONDS = 120.0
START_SECONDS = 60.0  # at least, for new workers to import their packages
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
}
_OWN_FOLDERS = f"{Path(__file__).parents[1]}{os.sep}", f"{Path(gymnasium.__file__).parent}{os.sep}"

_pulse = np.zeros(2, np.int64)


def all_cores() -> int:
    return loky.cpu_count()


def worker_pulse() -> np.ndarray:
    """In a worker: the pulse that its parent watches."""
    return _pulse


@contextmanager
def task_errors() -> Iterator[None]:
    """Turn what a task raises into a TaskError that shows the frames of the task's own code."""
    try:
        yield
    except (NeatlabError, Cancelled):
        raise
    except (Exception, SystemExit) as error:
        report = traceback.TracebackException.from_exception(error)
        theirs = [frame for frame in report.stack if not frame.filename.startswith(_OWN_FOLDERS)]
        theirs = [frame for frame in theirs if Path(frame.filename).name != "contextlib.py"]
        report.stack = traceback.StackSummary.from_list(theirs or list(report.stack))
        raise TaskError(f"The task raised an exception.\n\n{''.join(report.format())}") from error


class Workers:
    """A pool that starts on first use, and again after `close` or a crash."""

    def __init__(self, count: int, stop: threading.Event) -> None:
        self.count = count
        self.hang_seconds = HANG_SECONDS
        self.stop = stop
        self._pool: Any = None

    def call(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        ((_, answer),) = self.each(function, [arguments])
        return answer

    def each(
        self, function: Callable[..., Answer], jobs: Sequence[tuple[Any, ...]]
    ) -> Iterator[tuple[int, Answer]]:
        """(index, answer) as the jobs end. Jobs still under way after an error are killed."""
        waiting: dict[Future[Answer], int] = {}
        try:
            self.open()
            with _interrupts_held():
                for index, job in enumerate(jobs):
                    waiting[self._pool.submit(guarded, function, job, self._codes)] = index
            while waiting:
                for future in self._some_done(waiting):
                    yield waiting.pop(future), future.result()
        except PicklingError as error:
            self.close()
            raise TaskError(
                "The task holds something that cannot be sent to a worker, such as an open file. "
                "Make that inside the function, or mark the function with together=True."
            ) from error
        except BrokenExecutor as error:
            self.close()
            raise TaskError(
                "A worker process died: its task crashed, or it was killed or ran out of memory."
            ) from error
        finally:
            if waiting:
                self.close()

    def close(self) -> None:
        if self._pool is not None:
            pool, self._pool = self._pool, None
            pool.shutdown(kill_workers=True)
            for end in self._lifeline:
                end.close()

    def open(self) -> None:
        if self._pool is not None:
            return
        self._has_answered, self._codes = False, user_code.adopted()
        self._lifeline = Pipe()  # our end, and the one that the workers share
        self._pool = loky.ProcessPoolExecutor(
            self.count,
            initializer=_become_worker,
            initargs=(self._lifeline[1],),
            env=_ENVIRONMENT,
        )

    def _some_done(self, waiting: dict[Future[Answer], int]) -> set[Future[Answer]]:
        since = time.monotonic()
        while not self.stop.is_set():
            while self._lifeline[0].poll():
                self._lifeline[0].recv_bytes()
                since = time.monotonic()
            if done := wait(waiting, POLL_SECONDS, FIRST_COMPLETED).done:
                self._has_answered = True
                return done
            allowed = max(self.hang_seconds, 0 if self._has_answered else START_SECONDS)
            if time.monotonic() - since > allowed:
                raise TaskError(
                    f"A worker made no progress for {allowed:g} s, and was ended. "
                    "If one step of this task can take so long, raise run.hang_seconds."
                )
        raise Cancelled


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers that start meanwhile inherit this, and so miss a Ctrl+C until they can ignore it."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # started later, by loky, it would lift the hold
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _become_worker(lifeline: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    sys.stdout = sys.stderr  # a task's prints must not spoil --json
    threading.Thread(target=_keep_in_touch, args=(lifeline,), daemon=True).start()


def _keep_in_touch(lifeline: Any) -> None:
    """Tell the parent of progress, and end this process once the parent is gone."""
    reported = 0
    with suppress(EOFError, OSError):
        while not lifeline.poll(BEAT_SECONDS):
            if _pulse[BEATS] != reported:
                reported = _pulse[BEATS]
                lifeline.send_bytes(b"")
    os._exit(1)


def guarded(
    function: Callable[..., Answer], arguments: tuple[Any, ...], codes: tuple[Code, ...]
) -> Answer:
    """One job, in a worker."""
    with task_errors():
        user_code.install(codes)
        return function(*arguments)

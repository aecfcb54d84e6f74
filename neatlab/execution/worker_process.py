"""This code runs inside a worker process."""

import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import gymnasium
import numpy as np
from numba.core import event

from neatlab.core.errors import Cancelled, NeatlabError, TaskError
from neatlab.tasks.task import BEATS, new_heartbeat
from neatlab.tasks.user.code import adopt_code

Answer = TypeVar("Answer")

BEAT_SECONDS = 0.25
_PLUMBING = (
    f"{Path(__file__).parents[1]}{os.sep}",
    f"{Path(gymnasium.__file__).parent}{os.sep}",
    f"{Path(os.__file__).with_name('importlib')}{os.sep}",
    str(Path(os.__file__).with_name("contextlib.py")),
    str(Path(os.__file__).with_name("functools.py")),
    "<frozen ",
)

_heartbeat = new_heartbeat()
_progress = b""


def worker_heartbeat() -> np.ndarray:
    """Return the counter by which the parent process sees that this worker makes progress."""
    return _heartbeat


def post_progress(message: bytes) -> None:
    """Leave a message for the parent's `Workers.listen`, to be sent with the next heartbeat.

    A newer message replaces one that has not been sent yet.
    """
    global _progress
    _progress = message
    _heartbeat[BEATS] += 1


def become_worker(lifeline: Any, code: bytes | None) -> None:
    if sys.stderr is None:  # pythonw, which IDLE runs scripts with, has no streams
        sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    os.dup2(sys.stderr.fileno(), 1)  # what a task prints, even from C, must not spoil --json
    sys.stdout = sys.stderr
    os.environ.pop("PYTHONSAFEPATH", None)  # a program that the task starts runs as usual
    if sys.platform != "linux" and os.environ.get("SDL_VIDEODRIVER") == "offscreen":
        # Only Linux's SDL is sure to have that driver. `putenv` tells SDL and not `os.environ`,
        # since environments such as highway-env draw nothing if they find "dummy" there.
        os.putenv("SDL_VIDEODRIVER", "dummy")
    event.register("numba:run_pass", _CompilingBeats())
    threading.Thread(target=_keep_in_touch, args=(lifeline,), daemon=True).start()
    if code is not None:
        adopt_code(code)


def run_job(function: Callable[..., Answer], arguments: tuple[Any, ...]) -> Answer:
    post_progress(b"")  # clear the previous job's message
    with task_errors():
        return function(*arguments)


@contextmanager
def task_errors() -> Iterator[None]:
    """Turn what a task raises into a TaskError that shows the frames of the task's own code."""
    try:
        yield
    except (NeatlabError, Cancelled):
        raise
    except (Exception, SystemExit) as error:
        report = traceback.TracebackException.from_exception(error)
        theirs = [frame for frame in report.stack if not frame.filename.startswith(_PLUMBING)]
        report.stack = traceback.StackSummary.from_list(theirs or list(report.stack))
        raise TaskError(f"The task raised an exception.\n\n{''.join(report.format())}") from error


class _CompilingBeats(event.Listener):
    """A listener that counts compiling as progress, so that a long compilation is not a hang."""

    def on_start(self, _: object) -> None:
        _heartbeat[BEATS] += 1

    on_end = on_start


def _keep_in_touch(lifeline: Any) -> None:
    """Tell the parent of progress, and end this process once the parent is gone."""
    reported = 0
    with suppress(EOFError, OSError):
        while not lifeline.poll(BEAT_SECONDS):
            if _heartbeat[BEATS] != reported:
                reported = _heartbeat[BEATS]
                lifeline.send_bytes(_progress)
    os._exit(1)

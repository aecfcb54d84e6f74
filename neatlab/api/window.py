"""A script opens the window in a separate process."""

import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from neatlab.exchange.opening import open_file
from neatlab.tasks.task import Task
from neatlab.tasks.user.code import UserCode

_code_by_file: dict[Path, UserCode | None] = {}


def remember_code(path: Path, task: Task[Any]) -> None:
    """Keep a task's code, to hand it to any window that this script opens on the file `path`."""
    # A script's own function that scores the whole population cannot leave the script's process.
    stays_here = task.plays_together and task.code is not None and task.code.objects is not None
    _code_by_file[path] = None if stays_here else task.code


def show(path: str | Path, imports: Iterable[str | Path] = ()) -> subprocess.Popen[bytes]:
    """Open a run, study, champion or preset in the window."""
    open_file(Path(path))
    options = [word for name in imports for word in ("--import", str(name))]
    if not options and Path(path).resolve() in _code_by_file:
        return follow(path)
    return _start_window(path, options, b"")


def follow(path: str | Path) -> subprocess.Popen[bytes]:
    """Open the window on a run that this process writes, and pass it the user's task code."""
    code = _code_by_file.get(Path(path).resolve())
    return _start_window(path, ["--piped-code"], code.parcel if code else b"")


def _start_window(path: str | Path, options: list[str], piped: bytes) -> subprocess.Popen[bytes]:
    """Start the window in its own process group, so that Ctrl+C in the script leaves it open."""
    command = [sys.executable, "-P", "-m", "neatlab", "window", *options, "--", str(path)]
    with tempfile.TemporaryFile() as source:  # a pipe would block until the window reads it
        source.write(piped)
        source.seek(0)
        return subprocess.Popen(
            command,
            stdin=source,
            stdout=subprocess.DEVNULL,
            start_new_session=True,  # which Windows ignores
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

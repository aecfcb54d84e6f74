"""Opens the window from a script, as a process of its own."""

import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from neatlab.exchange.opening import open_file
from neatlab.tasks.user.code import UserCode

# The code that this script has given to each run, and that a window may run too.
code_by_run: dict[Path, UserCode | None] = {}


def show(path: str | Path, imports: Iterable[str | Path] = ()) -> subprocess.Popen[bytes]:
    """Open a run, study, champion or preset in the window."""
    open_file(Path(path))
    options = [word for name in imports for word in ("--import", str(name))]
    if not options and Path(path).resolve() in code_by_run:
        return follow(path, code_by_run[Path(path).resolve()])
    return _start_window(path, options, b"")


def follow(path: str | Path, code: UserCode | None = None) -> subprocess.Popen[bytes]:
    """Open the window on a run that this process writes. With its `code`, the window can play a
    user's task, and continue it."""
    return _start_window(path, ["--piped-code"], code.parcel if code else b"")


def _start_window(path: str | Path, options: list[str], piped: bytes) -> subprocess.Popen[bytes]:
    """It has a session of its own, so that a Ctrl+C meant for the run leaves it open."""
    command = [sys.executable, "-P", "-m", "neatlab", "window", *options, "--", str(path)]
    with tempfile.TemporaryFile() as source:  # a pipe would hold us up until the window reads it
        source.write(piped)
        source.seek(0)
        return subprocess.Popen(
            command, stdin=source, stdout=subprocess.DEVNULL, start_new_session=True
        )

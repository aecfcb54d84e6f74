"""Opens the window from a script."""

import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from neatlab.exchange.opening import open_file

# The files that this script has named in `imports`, by the run that needed them.
imports_by_run: dict[Path, list[str]] = {}


def show(path: str | Path, imports: Iterable[str | Path] = ()) -> subprocess.Popen[bytes]:
    """Open a run, champion or preset in the window, which is a process of its own."""
    open_file(Path(path))
    options = [word for name in imports for word in ("--import", str(name))]
    options = options or imports_by_run.get(Path(path).resolve(), [])
    command = [sys.executable, "-P", "-m", "neatlab", "window", *options, "--", str(path)]
    return subprocess.Popen(command)

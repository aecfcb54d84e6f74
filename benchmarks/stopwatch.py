"""These functions time an action through each interface: a command, a script or the window."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from window import delays_until, opened

from neatlab.gui.window import Window


def command(*words: object, **environment: str) -> float:
    return _process("-m", "neatlab", *words, **environment)


def script(line: str, *values: object) -> float:
    """Time a line of Python, in which each {} stands for one of the values."""
    literals = (repr(str(each) if isinstance(each, Path) else each) for each in values)
    return _process("-c", f"import neatlab; {line.format(*literals)}")


def click(action: Callable[[], object], is_done: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    delays_until(is_done)
    return time.perf_counter() - began


@contextmanager
def window_on(file: Path | None = None) -> Iterator[Window]:
    """Open a new window on a run or a champion, or else on the gallery."""
    window = opened()
    window.models.failed.connect(lambda message: sys.exit(message))
    if file:
        click(lambda: window.commands.open(file), lambda: window.models.playback.frame)
    else:
        window.panes.enter(None)
    yield window
    window.quit_unasked()


def new_file(suffix: str) -> Path:
    return Path(tempfile.mkdtemp(dir=os.environ["NEATLAB_HOME"])) / f"file{suffix}"


def copy_of(path: Path) -> Path:
    return Path(shutil.copy(path, new_file(path.suffix)))


def _process(*arguments: object, **environment: str) -> float:
    began = time.perf_counter()
    words = [sys.executable, *map(str, arguments)]
    subprocess.run(words, check=True, capture_output=True, env=os.environ | environment)
    return time.perf_counter() - began

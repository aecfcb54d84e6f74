"""This module finds the tasks in a user's files. A worker runs them, so a crash is harmless."""

import threading
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from neatlab.execution.workers import Workers
from neatlab.tasks.user.code import UserCode, discover
from neatlab.tasks.user.sources import read_import


def load_code(names: Iterable[str | Path], stop: threading.Event | None = None) -> UserCode | None:
    """Read a user's files and modules, and find their tasks. Return None if there are no names."""
    imports = tuple(map(read_import, names))
    if not imports:
        return None
    code = UserCode(imports)
    with closing(Workers(1, stop or threading.Event(), code)) as worker:
        return code.with_discovery(*worker.call(discover, code))

"""Finds the tasks in a user's files. They run in a worker, so a fault cannot take us down."""

import threading
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from neatlab.execution.workers import Workers
from neatlab.tasks.user.code import UserCode, discover
from neatlab.tasks.user.sources import read_import


def load_code(names: Iterable[str | Path], stop: threading.Event | None = None) -> UserCode | None:
    """The files and modules as they are now. With no names, there is no code."""
    imports = tuple(map(read_import, names))
    if not imports:
        return None
    code = UserCode(imports)
    with closing(Workers(1, stop or threading.Event(), code)) as worker:
        return code.with_discovery(*worker.call(discover, code))

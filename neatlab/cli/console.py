"""Messages and progress go to standard error, and results to standard output."""

import os
import shlex
import signal
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from neatlab.tasks.user.code import UserCode

INTERRUPTED = 130

# Users' text stays text: no markup, and no line is folded.
messages = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
results = Console(markup=False, emoji=False, highlight=False)


def progress_bar() -> Progress:
    description = TextColumn("{task.description}", markup=False)
    columns = SpinnerColumn(), BarColumn(16), TimeElapsedColumn(), description
    return Progress(*columns, console=messages, transient=True, disable=not messages.is_terminal)


def command_line(*words: object, code: UserCode | None) -> str:
    """A command as it can be pasted into this system's shell, with the code that is loaded."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["neatlab", *map(str, words), *(code.import_options if code else ())])


@contextmanager
def interrupts_call(cancel: Callable[[], None]) -> Iterator[None]:
    """Ctrl+C and a polite kill ask the work to stop, so that it never stops halfway."""
    numbers = signal.SIGINT, signal.SIGTERM
    before = [signal.signal(number, lambda *_: cancel()) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)

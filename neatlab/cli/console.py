"""Messages and progress go to standard error, and results to standard output."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

from rich.console import Console
from typer import Option

INTERRUPTED = 130

Json = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]

# Markup is off so that users' text is printed as it is. Messages are never wrapped.
messages = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
results = Console(markup=False, emoji=False, highlight=False)


@contextmanager
def interrupts_call(cancel: Callable[[], None]) -> Iterator[None]:
    """Make Ctrl+C and SIGTERM call `cancel`, so that work is never cut off halfway through."""
    numbers = signal.SIGINT, signal.SIGTERM
    before = [signal.signal(number, lambda *_: cancel()) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)

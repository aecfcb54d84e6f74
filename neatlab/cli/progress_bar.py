"""A long command shows a progress bar in a terminal, and may log its progress elsewhere."""

import time

from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from neatlab.cli.console import messages

LOG_SECONDS = 10


def progress_bar() -> Progress:
    description = TextColumn("{task.description}", markup=False)
    columns = SpinnerColumn(), BarColumn(16), TimeElapsedColumn(), description
    return Progress(*columns, console=messages, transient=True, disable=not messages.is_terminal)


class LogTimer:
    """This spaces out the lines of progress where there is no terminal to draw a bar on."""

    def __init__(self) -> None:
        self._logged = time.monotonic()

    def is_due(self) -> bool:
        """Return whether it is time for a line, and if so, begin to wait for the next."""
        now = time.monotonic()
        if is_due := now - self._logged >= LOG_SECONDS:
            self._logged = now
        return is_due

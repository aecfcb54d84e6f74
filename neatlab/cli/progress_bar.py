"""A long command shows this progress bar when it runs in a terminal."""

from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from neatlab.cli.console import messages


def progress_bar() -> Progress:
    description = TextColumn("{task.description}", markup=False)
    columns = SpinnerColumn(), BarColumn(16), TimeElapsedColumn(), description
    return Progress(*columns, console=messages, transient=True, disable=not messages.is_terminal)

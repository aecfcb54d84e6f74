"""This module holds `neatlab window`, which opens the desktop window."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from neatlab.cli import options
from neatlab.core.errors import NeatlabError
from neatlab.exchange.neat_python import is_config
from neatlab.exchange.neat_python_config import read_config
from neatlab.exchange.opening import open_file
from neatlab.gui.desktop import obstacle
from neatlab.tasks.user.sources import read_import


def window(
    file: Annotated[
        Path | None, typer.Argument(help="A preset, run, champion, study or config.")
    ] = None,
    imports: options.Imports = None,
    piped_code: Annotated[bool, typer.Option("--piped-code", hidden=True)] = False,
) -> None:
    """Open the window. This is what `neatlab [FILE]` does."""
    names = [read_import(name).name for name in imports or ()]
    if file:
        read = read_config if is_config(file) else open_file
        read(file)  # a bad file is reported in the terminal, before the window opens
    if reason := obstacle():
        raise NeatlabError(reason)
    from neatlab.gui.launch import launch  # importing Qt could crash before that check

    launch(file, names, sys.stdin.buffer.read() if piped_code else None)
